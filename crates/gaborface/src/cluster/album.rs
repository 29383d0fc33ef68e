//! An album's faces, and their groups.

use std::cmp::Reverse;

use gaborface_tensor::{Watcher, simd};

use super::group::Group;
use super::linkage::{Linkage, USUAL_RATE};
use super::merging;
use crate::error::{Refusal, Result};
use crate::index::{Identification, Index, Route};
use crate::model::Model;
use crate::templates::Templates;
use crate::watching::report;

/// Photos whose faces are searched for at once.
const BATCH: usize = 256;

/// The templates of unlabelled photos, to be grouped by person. It holds no pixels.
///
/// Groups err towards purity on any kind of photo, so one person may have several. Two faces of one
/// photo never share a group. Time grows with the square of the faces, and memory with their number.
///
/// ```
/// use gaborface::{Album, Portrait, Recipe, Route};
/// use gaborface_synth::{Person, Shot};
///
/// let model = Recipe::builtin("quick")?.untrained()?;
/// let face = |shot| Portrait::new(Person::new(1).crop(&Shot::new(shot, 0.02)).view(), None);
/// let mut album = Album::new(&model);
/// album.add_photo(&model.templates([&face(1)?])?, Route::WholeCrop)?;
/// album.add_photo(&model.templates([&face(2)?, &face(3)?])?, Route::WholeCrop)?;
///
/// let found = album.cluster(None)?;
/// assert_eq!((found.groups[0].faces.len(), found.alone.len()), (2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Album {
    model: Model,
    templates: Templates,
    /// For each face, the first face of its photo.
    photos: Vec<usize>,
    routes: Vec<Route>,
    rate: f64,
}

/// The faces of an [`Album`], numbered as they were added. Each is in one place.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clustering {
    /// The groups of two faces or more, largest first.
    pub groups: Vec<Cluster>,
    /// The faces that stand alone.
    pub alone: Vec<usize>,
    /// The faces that an index named.
    pub known: Vec<usize>,
}

/// Faces of one person.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cluster {
    /// The most typical first, so that any mistakes tend to come last.
    pub faces: Vec<usize>,
    /// An enrolled person, if more of the group's faces were named as them and left out than remain.
    pub resembles: Option<String>,
}

impl Album {
    /// The default of [`at_rate`](Self::at_rate).
    pub const USUAL_RATE: f64 = USUAL_RATE;

    /// An empty album, for templates of `model`.
    pub fn new(model: &Model) -> Self {
        let (model, templates) = (model.clone(), model.no_templates());
        Self { model, templates, photos: Vec::new(), routes: Vec::new(), rate: USUAL_RATE }
    }

    /// Sets how often a stranger of the most confusable kind may pass for a group's person, in one
    /// comparison: above 0, and at most 0.5. A higher rate gives larger groups, and more mistakes.
    #[must_use]
    pub fn at_rate(self, rate: f64) -> Self {
        Self { rate, ..self }
    }

    /// Adds all the `faces` of one photo, which came by this `route`.
    pub fn add_photo(&mut self, faces: &Templates, route: Route) -> Result<()> {
        self.templates.append(faces)?;
        self.photos.resize(self.templates.len(), self.photos.len());
        self.routes.extend((!self.routes.contains(&route)).then_some(route));
        Ok(())
    }

    /// Groups every face.
    pub fn cluster(&self, watcher: Option<&Watcher<'_>>) -> Result<Clustering> {
        self.cluster_named(&vec![None; self.photos.len()], watcher)
    }

    /// The same without the faces that `known` names. It must have the album's model.
    pub fn cluster_unknown(
        &self,
        known: &Index,
        watcher: Option<&Watcher<'_>>,
    ) -> Result<Clustering, Refusal> {
        self.routes.iter().try_for_each(|&route| known.check_route(route))?;
        let photos = Vec::from_iter(self.photos.chunk_by(usize::eq).map(<[usize]>::len));
        let mut names = Vec::new();
        for batch in photos.chunks(BATCH) {
            report(watcher, "naming", names.len(), self.photos.len())?;
            let faces = Vec::from_iter(names.len()..names.len() + batch.iter().sum::<usize>());
            let mut found = known.search(&self.templates.select(&faces))?.into_iter();
            for &count in batch {
                let mut photo = Vec::from_iter(found.by_ref().take(count));
                Identification::keep_one_of_each_name(&mut photo);
                names.extend(photo.iter().map(|face| face.name));
            }
        }
        Ok(self.cluster_named(&names, watcher)?)
    }

    /// Faces with `names` are grouped too, since they hold their person's other faces together.
    fn cluster_named(
        &self,
        names: &[Option<&str>],
        watcher: Option<&Watcher<'_>>,
    ) -> Result<Clustering> {
        let has_crops = self.routes.contains(&Route::WholeCrop);
        let route = if has_crops { Route::WholeCrop } else { Route::Landmarks };
        let linkage = Linkage::new(&self.model, route, self.rate)?;
        let mut found = Clustering::default();
        for group in merging::groups(&linkage, &self.templates, &self.photos, watcher)? {
            let (known, faces): (Vec<usize>, Vec<usize>) = self
                .most_typical_first(&group)
                .into_iter()
                .partition(|&face| names[face].is_some());
            let mut named = Vec::from_iter(known.iter().filter_map(|&face| names[face]));
            named.sort_unstable();
            let usual = named.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
            let resembles =
                usual.filter(|same| same.len() > faces.len()).map(|same| same[0].into());
            found.known.extend(known);
            match faces.len() {
                ..2 => found.alone.extend(faces),
                _ => found.groups.push(Cluster { faces, resembles }),
            }
        }
        found
            .groups
            .sort_by_cached_key(|one| (Reverse(one.faces.len()), one.faces.iter().min().copied()));
        found.alone.sort_unstable();
        found.known.sort_unstable();
        Ok(found)
    }

    fn most_typical_first(&self, group: &Group) -> Vec<usize> {
        let sum = group.sum(&self.templates);
        let ranked = |&face: &usize| (simd::dot(&sum, &self.templates.direction(face)), face);
        let mut faces = Vec::from_iter(group.faces.iter().map(ranked));
        faces.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        faces.into_iter().map(|(_, face)| face).collect()
    }
}
