//! A trained recipe.

use std::sync::Arc;

use gaborface_tensor::{Matrix, simd};

use crate::calibration::Threshold;
use crate::crop::{Crop, Cropper};
use crate::error::{Error, FaceProblem, Result, require};
use crate::face::Face;
use crate::methods::Learned;
use crate::methods::curvature::CurvatureModel;
use crate::methods::method::Encoder;
use crate::open_set::{Evidence, Likeness, OpenSetRule, TransferRule, rate_of_each};
use crate::recipe::Recipe;
use crate::sources::Extractor;
use crate::stored::Stored;
use crate::summary::{Note, TrainingSummary};
use crate::templates::{Rows, Templates};

/// The most faces whose features are held at once, and the most values in one set of those.
const BATCH_FACES: usize = 1024;
const BATCH_VALUES: usize = 1 << 26;

/// A trained recipe. It turns faces into templates, and templates into scores. Clones share what
/// was learned.
#[derive(Debug, Clone)]
pub struct Model {
    recipe: Recipe,
    pub(crate) stored: Arc<Stored>,
    cropper: Cropper,
    extractors: Vec<Extractor>,
}

impl Model {
    pub(crate) fn new(recipe: Recipe, stored: Stored) -> Result<Self> {
        let extractors = recipe.method.extractors(recipe.input(), &stored.learned)?;
        let model = Self { cropper: recipe.cropper()?, recipe, stored: stored.into(), extractors };
        require(model.dimensions() > 0, "nothing was learned for it")?;
        require(
            model.stored.rule.is_none_or(|rule| rule.is_finite()),
            "its thresholds are not numbers",
        )?;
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

    /// The sets of features that the model takes from a crop.
    pub fn extractors(&self) -> &[Extractor] {
        &self.extractors
    }

    /// The parts of a model of the curvature method.
    pub fn curvature(&self) -> Option<&CurvatureModel> {
        if let Learned::Curvature(model) = &self.stored.learned { Some(model) } else { None }
    }

    /// The number of values in a template.
    pub fn dimensions(&self) -> usize {
        self.encoder().dimensions()
    }

    /// The length of a template's [bytes](Templates::to_bytes).
    pub fn template_bytes(&self) -> usize {
        self.encoder().no_rows().bytes_each()
    }

    /// The face as this model's features see it.
    pub fn crop<'a>(&self, face: impl Into<Face<'a>>) -> Result<Crop<'a>, FaceProblem> {
        self.cropper.crop(face.into())
    }

    /// One template for each face. Crops and features are computed in batches, and not kept.
    pub fn templates<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
    ) -> Result<Templates> {
        let faces: Vec<Face<'a>> = faces.into_iter().map(Into::into).collect();
        let mut templates = self.no_templates();
        let longest = self.extractors.iter().map(Extractor::output_len).fold(1, usize::max);
        let at_once = (BATCH_VALUES / longest).clamp(1, BATCH_FACES);
        let encode = |batch| {
            let crops = self.cropper.crop_all(batch)?;
            self.encoder().encode(&self.extractors, &Vec::from_iter(crops.iter().map(Crop::face)))
        };
        for (index, batch) in faces.chunks(at_once).enumerate() {
            let as_given = |error: Error| error.renumbered(|face| index * at_once + face);
            templates.rows.append(&encode(batch).map_err(as_given)?)?;
        }
        Ok(templates)
    }

    /// Reads back templates that this model made and [`Templates::to_bytes`] wrote. The bytes do
    /// not say which model made them, so store them with it.
    pub fn templates_from_bytes(
        &self,
        each: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Templates> {
        let mut templates = self.no_templates();
        each.into_iter().try_for_each(|bytes| templates.rows.push_bytes(bytes.as_ref()))?;
        Ok(templates)
    }

    /// The templates of no faces, to [append](Templates::append) to.
    pub fn no_templates(&self) -> Templates {
        Templates { rows: self.encoder().no_rows(), model: self.stored.fingerprint }
    }

    /// A row of scores for each probe, with a column for each gallery face. Higher means more
    /// alike. A score depends on its two faces and the model alone.
    pub fn scores(&self, probes: &Templates, gallery: &Templates) -> Result<Matrix> {
        self.encoder().scores(self.rows(probes)?, self.rows(gallery)?)
    }

    /// The score at or above which two faces count as one person, set so that a stranger passes
    /// it with probability `false_alarm_rate` against any of `gallery_faces` faces.
    ///
    /// It holds for photos like those that the model was calibrated on. An [`Index`](crate::Index)
    /// sets thresholds that hold on any.
    pub fn threshold(&self, false_alarm_rate: f64, gallery_faces: usize) -> Result<Threshold> {
        if !(false_alarm_rate > 0.0 && false_alarm_rate <= 0.5) {
            return Err(Error::Rate(false_alarm_rate));
        }
        let pair_rate = rate_of_each(false_alarm_rate, gallery_faces);
        let (measured, people) = (self.stored.calibration.as_ref(), self.summary().people);
        let threshold = self.recipe.method.learner().threshold(measured, people, pair_rate);
        threshold.filter(|threshold| threshold.score.is_finite()).ok_or(Error::NotCalibrated)
    }

    /// A checksum of what it learned from. Models that share it make the same templates.
    pub fn fingerprint(&self) -> u32 {
        self.stored.fingerprint
    }

    /// Whether it is a general model, as the built-in one is, and was not adapted to anyone's photos.
    pub fn is_general(&self) -> bool {
        self.stored.rule.is_some() && !self.summary().notes.iter().any(Note::is_adaptation)
    }

    /// The constants of its thresholds, if it was tried on several kinds of photo.
    pub fn open_set_rule(&self) -> Option<&OpenSetRule> {
        self.stored.rule.as_ref()
    }

    pub(crate) fn transfer_rule(&self, reach: f32) -> TransferRule {
        self.recipe.method.learner().transfer_rule(reach)
    }

    /// How like one person each probe is, and the place of the nearest of the person's `photos`.
    pub(crate) fn evidence(
        &self,
        probes: &Templates,
        photos: &Templates,
        pooled: Option<&Templates>,
    ) -> Result<Vec<(usize, Evidence)>> {
        let (scores, (centroid, consistency)) = (self.scores(probes, photos)?, photos.centroid());
        let pooled = pooled.map(|pooled| self.scores(probes, pooled)).transpose()?;
        let evidence = |(probe, scores): (usize, &[f32])| {
            let place = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            let (place, direction) = (place.unwrap_or(0), probes.direction(probe));
            let cosine = |other: &[f32]| simd::dot(&direction, other);
            let nearest =
                Likeness { cosine: cosine(&photos.direction(place)), score: scores[place] };
            let score = pooled.as_ref().map_or(nearest.score, |scores| scores[(probe, 0)]);
            let pooled = Likeness { cosine: cosine(&centroid), score };
            (place, Evidence { pooled, nearest, consistency, others: 0.0 })
        };
        Ok(scores.iter_rows().enumerate().map(evidence).collect())
    }

    pub(crate) fn encoder(&self) -> &dyn Encoder {
        self.stored.learned.encoder()
    }

    /// The rows of `templates`, if this model made them.
    pub(crate) fn rows<'a>(&self, templates: &'a Templates) -> Result<&'a Rows> {
        templates.of_model(self.stored.fingerprint)
    }
}
