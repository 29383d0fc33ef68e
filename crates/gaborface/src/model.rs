use gaborface_subspace::linalg;
use gaborface_tensor::Matrix;
use serde::{Deserialize, Serialize};

use crate::calibration::Calibration;
use crate::compact::Compact;
use crate::curvature::CurvatureModel;
use crate::error::require;
use crate::face::checked;
use crate::holistic::HolisticModel;
use crate::maps::MapExtractor;
use crate::stacked::StackedModel;
use crate::templates::Rows;
use crate::whitened::WhitenedModel;
use crate::{
    Error, Extractor, Face, Method, Recipe, Result, Templates, Threshold, TrainingSummary,
};

/// The most faces whose features are held at once, and the most values in one set of those.
const BATCH_FACES: usize = 1024;
const BATCH_VALUES: usize = 1 << 26;

/// A trained recipe. It turns faces into templates, and templates into scores.
#[derive(Debug, Clone)]
pub struct Model {
    recipe: Recipe,
    pub(crate) stored: Stored,
    extractors: Vec<Extractor>,
    map_extractors: Vec<MapExtractor>,
}

/// What a model's file holds beside the recipe. Its layout is part of the file format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub summary: TrainingSummary,
    pub calibration: Option<Calibration>,
    pub learned: Learned,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Learned {
    Holistic(HolisticModel),
    Curvature(CurvatureModel),
    Stacked(StackedModel),
    Whitened(WhitenedModel),
}

impl Model {
    pub(crate) fn new(recipe: Recipe, stored: Stored) -> Result<Self> {
        let (extractors, map_extractors) = match (&recipe.method, &stored.learned) {
            (Method::Holistic(method), Learned::Holistic(model)) => {
                model.classifier.check()?;
                (method.extractors(&recipe)?, vec![])
            }
            (Method::Curvature(method), Learned::Curvature(model)) => {
                (model.extractors(method, &recipe)?, vec![])
            }
            (Method::Stacked(method), Learned::Stacked(_)) => (vec![], method.extractors(&recipe)?),
            (Method::Whitened(method), Learned::Whitened(_)) => {
                (vec![], method.extractors(&recipe)?)
            }
            _ => return Err(Error::recipe("its method is not the one that was trained")),
        };
        let model = Self { recipe, stored, extractors, map_extractors };
        require(model.dimensions() > 0, "nothing was learned for it")?;
        Ok(model)
    }

    /// The recipe that was trained.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// What the model was trained on, and the choices that training made.
    pub fn summary(&self) -> &TrainingSummary {
        &self.stored.summary
    }

    /// The parts of a model of the curvature method.
    pub fn curvature(&self) -> Option<&CurvatureModel> {
        if let Learned::Curvature(model) = &self.stored.learned { Some(model) } else { None }
    }

    /// The number of values in a template.
    pub fn dimensions(&self) -> usize {
        match &self.stored.learned {
            Learned::Holistic(model) => model.dimensions(),
            Learned::Curvature(model) => model.dimensions(),
            Learned::Stacked(model) => model.dimensions(),
            Learned::Whitened(model) => model.dimensions(),
        }
    }

    /// The length of a template's [bytes](Templates::to_bytes).
    pub fn template_bytes(&self) -> usize {
        self.no_templates().bytes_each()
    }

    /// One template for each face. Features are computed in batches, and not kept.
    pub fn templates<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
    ) -> Result<Templates> {
        self.templates_of_checked(&checked(faces, self.recipe.crop.size)?)
    }

    pub(crate) fn templates_of_checked(&self, faces: &[Face<'_>]) -> Result<Templates> {
        let mut templates = self.no_templates();
        let (plain, maps) = (&self.extractors, &self.map_extractors);
        let lengths = plain.iter().map(Extractor::output_len);
        let longest = lengths.chain(maps.iter().map(MapExtractor::output_len)).fold(1, usize::max);
        let at_once = (BATCH_VALUES / longest).clamp(1, BATCH_FACES);
        for (index, batch) in faces.chunks(at_once).enumerate() {
            let rows = match &self.stored.learned {
                Learned::Holistic(model) => model.templates(plain, batch).map(Rows::Real),
                Learned::Curvature(model) => model.templates(plain, batch).map(Rows::Real),
                Learned::Stacked(model) => model.templates(maps, batch).map(Rows::Compact),
                Learned::Whitened(model) => model.templates(maps, batch).map(Rows::Compact),
            };
            let rows = rows.map_err(|error| error.renumbered(|face| index * at_once + face))?;
            templates.append(&Templates(rows))?;
        }
        Ok(templates)
    }

    /// Reads back templates that this model made and [`Templates::to_bytes`] wrote.
    pub fn templates_from_bytes(
        &self,
        each: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Templates> {
        let mut templates = self.no_templates();
        each.into_iter().try_for_each(|bytes| templates.push_bytes(bytes.as_ref()))?;
        Ok(templates)
    }

    /// The templates of no faces, to [append](Templates::append) to.
    pub fn no_templates(&self) -> Templates {
        Templates(match self.stored.learned {
            Learned::Holistic(_) | Learned::Curvature(_) => {
                Rows::Real(Matrix::zeros(0, self.dimensions()))
            }
            Learned::Stacked(_) | Learned::Whitened(_) => {
                Rows::Compact(Compact::empty(self.dimensions()))
            }
        })
    }

    /// A row of scores for each probe, with a column for each gallery face. Higher means more
    /// alike. A score depends on its two faces and the model alone.
    pub fn scores(&self, probes: &Templates, gallery: &Templates) -> Result<Matrix> {
        let dimensions = self.dimensions();
        match &self.stored.learned {
            Learned::Holistic(_) => {
                Ok(linalg::inner_products(probes.real(dimensions)?, gallery.real(dimensions)?)?)
            }
            Learned::Curvature(model) => model.scores(probes, gallery),
            Learned::Stacked(_) | Learned::Whitened(_) => {
                probes.compact(dimensions)?.scores(gallery.compact(dimensions)?)
            }
        }
    }

    /// The score at or above which two faces count as one person, set so that a stranger passes
    /// it with probability `false_alarm_rate` against any of `gallery_faces` faces.
    pub fn threshold(&self, false_alarm_rate: f64, gallery_faces: usize) -> Result<Threshold> {
        crate::calibration::threshold(self, false_alarm_rate, gallery_faces)
    }
}
