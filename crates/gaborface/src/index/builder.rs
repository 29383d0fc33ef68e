//! Filling an index.

use std::collections::HashMap;

use rayon::prelude::*;

use super::chunks::{CHUNK, Chunks};
use super::people::{Index, Person, Route, SearchParams};
use crate::error::{Error, Result};
use crate::face::Face;
use crate::model::Model;
use crate::templates::Templates;

/// Gathers stored templates into an [`Index`].
#[derive(Debug)]
pub struct IndexBuilder {
    model: Model,
    places: HashMap<String, usize>,
    people: Vec<Person>,
    photos: Chunks,
    owners: Vec<(usize, i64)>,
}

impl Index {
    /// Enrols each face under its name.
    pub fn new<'a>(
        model: &Model,
        faces: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Face<'a>>)>,
        params: SearchParams,
    ) -> Result<Self> {
        let (names, faces): (Vec<_>, Vec<Face<'_>>) =
            faces.into_iter().map(|(name, face)| (name, face.into())).unzip();
        let mut routes: Vec<Route> = faces.iter().map(Route::of).collect();
        routes.dedup();
        Self::of_templates(model, &names, &model.templates(faces)?, &routes, params)
    }

    /// Enrols each template under its name. Their faces came by these `routes`.
    pub fn of_templates(
        model: &Model,
        names: &[impl AsRef<str>],
        templates: &Templates,
        routes: &[Route],
        params: SearchParams,
    ) -> Result<Self> {
        model.rows(templates)?;
        if names.len() != templates.len() {
            return Err(Error::LabelCount { labels: names.len(), faces: templates.len() });
        }
        let mut builder = IndexBuilder::new(model);
        for (face, name) in names.iter().enumerate() {
            builder.push(name.as_ref(), face as i64, &templates.to_bytes(face))?;
        }
        builder.finish(routes, params)
    }
}

impl IndexBuilder {
    /// A builder for templates of `model`.
    pub fn new(model: &Model) -> Self {
        let (places, people, photos, owners) = Default::default();
        Self { model: model.clone(), places, people, photos, owners }
    }

    /// Adds a template's [bytes](Templates::to_bytes). Candidates give the `key` back.
    pub fn push(&mut self, name: &str, key: i64, template: &[u8]) -> Result<()> {
        self.photos.open(&self.model).rows.push_bytes(template)?;
        let person = self.places.get(name).copied().unwrap_or_else(|| {
            let (photos, neighbour) = Default::default();
            self.people.push(Person { name: name.into(), photos, neighbour });
            self.places.insert(name.into(), self.people.len() - 1);
            self.people.len() - 1
        });
        self.people[person].photos.push(self.owners.len());
        self.owners.push((person, key));
        Ok(())
    }

    /// Pools each person's photos, whose faces came by these `routes`.
    pub fn finish(self, routes: &[Route], params: SearchParams) -> Result<Index> {
        let Self { model, people, photos, owners, .. } = self;
        if people.is_empty() {
            return Err(Error::NobodyEnrolled);
        }
        let calibrated = model.threshold(params.false_alarm_rate, people.len())?;
        let add = |mut sum: Vec<f32>, more: Vec<f32>| {
            sum.iter_mut().zip(more).for_each(|(sum, value)| *sum += value);
            sum
        };
        let zeros = || vec![0.0; model.dimensions()];
        let pool = |people: &[Person]| {
            let (mut chunk, mut sum) = (model.no_templates(), zeros());
            for person in people {
                let (pooled, centroid) = photos.select(&model, &person.photos)?.pooled()?;
                chunk.append(&pooled)?;
                sum = add(sum, centroid);
            }
            Ok((chunk, sum))
        };
        let to_pool = if model.encoder().pools() { &people[..] } else { &[] };
        let (pooled, sums): (Vec<_>, Vec<_>) =
            to_pool.par_chunks(CHUNK).map(pool).collect::<Result<_>>()?;
        Ok(Index {
            pooled: model.encoder().pools().then_some(Chunks(pooled)),
            sum_of_centroids: sums.into_iter().fold(zeros(), add),
            params: SearchParams { top: params.top.max(1), ..params },
            routes: routes.into(),
            usual_consistency: Default::default(),
            model,
            people,
            photos,
            owners,
            calibrated,
        })
    }
}
