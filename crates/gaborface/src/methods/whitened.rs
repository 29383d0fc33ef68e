//! The method of the recipe `quick`: a descriptor that works with no training, improved by
//! whatever can be learned from the faces at hand.
//!
//! Each set of maps should have [centre-surround subtraction](crate::MapFeatures::surround), so that strangers
//! correlate little, and about equally in any kind of photo. The left half of the face and the
//! mirrored right half are added. Training then removes part of the mean, and damps the ways in
//! which one person's faces differ. The score is a cosine.
//!
//! LDA and KDCV keep people − 1 dimensions, so with two people every stranger would score ±1. This
//! method keeps them all.

use gaborface_subspace::{Whitening, WhiteningParams, linalg};
use gaborface_tensor::{Labels, Matrix, MatrixView, Size, simd};
use serde::{Deserialize, Serialize};

use super::method::{Encoder, Fitted, Learner, TrainingSet};
use crate::calibration::{Basis, Calibration, ImpostorScores, Threshold};
use crate::compact::Compact;
use crate::error::{Result, require, require_within};
use crate::face::Face;
use crate::open_set::TransferRule;
use crate::sources::{self, Extractor, Features, Input, in_rows};
use crate::templates::Rows;

/// For calibration, the people are split into at most this many groups, each left out in turn.
const FOLDS: usize = 5;

/// Beyond this, the integer product of two templates could overflow.
const LONGEST_TEMPLATE: usize = 250_000;

/// Settings of the whitened method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Whitened {
    /// The side of a cell, in pixels.
    pub cell: usize,
    /// With P people, P / (P + this) of their mean is removed. The mean of a few people is mostly
    /// their own looks.
    pub mean_prior: f64,
    /// A direction is damped where the variance within people is well above `noise_floor` +
    /// `noise_prior` / (faces − people). Descriptors have unit length.
    pub noise_floor: f64,
    /// See `noise_floor`.
    pub noise_prior: f64,
    /// The most directions to damp.
    pub directions: usize,
    /// What strangers score, for when there are too few people to measure it.
    pub strangers: StrangerPrior,
    /// The sets of features, which are maps unless they give another `kind`.
    pub maps: Vec<Features>,
}

/// Built-in constants for the threshold. A pair of strangers is taken to exceed level + slope ·
/// ln(0.01 / p) with probability p. The level falls from `plain` to `centred` as more of the mean
/// is removed: with the cube of the share that is left, which fits measurements.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrangerPrior {
    /// The score that 1% of strangers' pairs exceed with none of the mean removed.
    pub plain: f64,
    /// The same with all of it removed.
    pub centred: f64,
    /// The rise in score for each factor of e by which pairs become rarer.
    pub slope: f64,
    /// The constants count as much as the measurements of this many people.
    pub people: f64,
}

impl Learner for Whitened {
    type Learned = WhitenedModel;

    fn check(&self, input: Input) -> Result<()> {
        let StrangerPrior { plain, centred, slope, people } = self.strangers;
        require_within("mean_prior", self.mean_prior, 1e-9..=1e9)?;
        require_within("noise_floor", self.noise_floor, 1e-9..=1e9)?;
        require_within("noise_prior", self.noise_prior, 1e-9..=1e9)?;
        require_within("directions", self.directions, 1..=LONGEST_TEMPLATE)?;
        require_within("plain", plain, -1.0..=1.0)?;
        require_within("centred", centred, -1.0..=1.0)?;
        require_within("slope", slope, 1e-9..=1.0)?;
        require_within("people", people, 1e-9..=1e9)?;
        require(
            descriptor_length(&self.all_extractors(input)?) <= LONGEST_TEMPLATE,
            &format!(
                "a template would have over {LONGEST_TEMPLATE} values; use a smaller crop `size`, \
                 a larger `cell`, or fewer `maps`"
            ),
        )
    }

    fn extractors(&self, input: Input, _: &WhitenedModel) -> Result<Vec<Extractor>> {
        self.all_extractors(input)
    }

    /// The descriptors with the copies that whitening makes, and their covariance.
    fn training_bytes(&self, input: Input, faces: f64, _people: f64) -> Result<f64> {
        let length = descriptor_length(&self.all_extractors(input)?) as f64;
        Ok(24.0 * faces * length + 16.0 * faces.min(length).powi(2))
    }

    fn train(&self, input: Input, set: &TrainingSet<'_>) -> Result<Fitted<WhitenedModel>> {
        set.report("features", 0, 1)?;
        let descriptors = descriptors(&self.all_extractors(input)?, &set.faces)?;
        set.report("calibration", 0, 1)?;
        let calibration = self.calibrate(descriptors.view(), &set.labels)?;
        set.report("whitening", 0, 1)?;
        let learned = self.fit(descriptors.view(), &set.labels, set.labels.classes())?;
        Ok(Fitted { learned, note: None, calibration })
    }

    fn calibrates_itself(&self) -> bool {
        true
    }

    /// Its whitening draws the enrolled photos together, so they are more consistent than new ones.
    fn transfer_rule(&self, _reach: f32) -> TransferRule {
        TransferRule { safe: 0.46, base: 0.4, slope: 0.75, by_nearest: true }
    }

    /// The measured threshold, blended with the built-in one.
    fn threshold(
        &self,
        measured: Option<&Calibration>,
        people: usize,
        rate: f64,
    ) -> Option<Threshold> {
        let StrangerPrior { plain, centred, slope, people: worth } = self.strangers;
        let level = centred + (plain - centred) * (1.0 - self.centring(people)).powi(3);
        let built_in = level + slope * (0.01 / rate).ln();
        let (measured, people) = measured.map_or((built_in, 0), |measured| {
            (measured.score_exceeded_with(rate), measured.people())
        });
        // The evidence grows with the number of pairs of people.
        let trust = (1.0 + (worth / people as f64).powi(2)).recip();
        let basis = if trust >= 0.5 { Basis::Calibrated { people } } else { Basis::BuiltIn };
        Some(Threshold { score: (built_in + trust * (measured - built_in)) as f32, basis })
    }
}

impl Whitened {
    fn all_extractors(&self, input: Input) -> Result<Vec<Extractor>> {
        sources::extractors("maps", &self.maps, Input { cell: self.cell, ..input })
    }

    /// The share of the mean of `people` that is removed.
    fn centring(&self, people: usize) -> f64 {
        people as f64 / (people as f64 + self.mean_prior)
    }

    /// Centres as for `people`, who may be more than those of `labels`.
    fn fit(
        &self,
        descriptors: MatrixView<'_>,
        labels: &Labels,
        people: usize,
    ) -> Result<WhitenedModel> {
        let mut centre = vec![0.0; descriptors.cols()];
        for faces in labels.members() {
            let weight = (self.centring(people) / (faces.len() * labels.classes()) as f64) as f32;
            for descriptor in faces.iter().map(|&face| descriptors.row(face)) {
                centre.iter_mut().zip(descriptor).for_each(|(sum, value)| *sum += weight * value);
            }
        }
        let freedom = (labels.len() - labels.classes()).max(1) as f64;
        let noise_variance = self.noise_floor + self.noise_prior / freedom;
        let params = WhiteningParams::new(noise_variance, self.directions);
        Ok(WhitenedModel { centre, whitening: params.fit(descriptors, labels)? })
    }

    /// Each group of people in turn plays the strangers, against a model and a gallery of the rest.
    fn calibrate(
        &self,
        descriptors: MatrixView<'_>,
        labels: &Labels,
    ) -> Result<Option<Calibration>> {
        let people = labels.classes();
        if people < 3 {
            return Ok(None);
        }
        let mut impostors = ImpostorScores::default();
        for fold in 0..FOLDS.min(people) {
            let (strangers, enrolled): (Vec<usize>, Vec<usize>) =
                (0..labels.len()).partition(|&face| labels.ids()[face] % FOLDS == fold);
            let model = self.fit(
                descriptors.select_rows(&enrolled).view(),
                &labels.select(&enrolled),
                people,
            )?;
            let templates = |faces: &[usize]| {
                model.finish(descriptors.select_rows(&ImpostorScores::thinned(faces)))
            };
            impostors.extend(templates(&strangers)?.scores(&templates(&enrolled)?)?.into_vec());
        }
        Ok(impostors.into_calibration(people, people * (people - 1) / 2))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct WhitenedModel {
    centre: Vec<f32>,
    whitening: Whitening,
}

impl Encoder for WhitenedModel {
    fn dimensions(&self) -> usize {
        self.centre.len()
    }

    fn no_rows(&self) -> Rows {
        Rows::Compact(Compact::empty(self.dimensions()))
    }

    fn encode(&self, extractors: &[Extractor], faces: &[Face<'_>]) -> Result<Rows> {
        self.finish(descriptors(extractors, faces)?).map(Rows::Compact)
    }
}

impl WhitenedModel {
    fn finish(&self, mut descriptors: Matrix) -> Result<Compact> {
        for descriptor in descriptors.iter_rows_mut() {
            descriptor.iter_mut().zip(&self.centre).for_each(|(value, centre)| *value -= centre);
        }
        Compact::quantise(self.whitening.transform(descriptors.view())?.view())
    }
}

fn left_half(grid: Size) -> Size {
    Size::new(grid.width.div_ceil(2), grid.height)
}

fn half_length(extractor: &Extractor) -> usize {
    left_half(extractor.regions()).area() * extractor.channels()
}

fn descriptor_length(extractors: &[Extractor]) -> usize {
    extractors.iter().map(half_length).sum()
}

/// Unit vectors, to which every set of features adds equally.
fn descriptors(extractors: &[Extractor], faces: &[Face<'_>]) -> Result<Matrix> {
    let mut descriptors = in_rows(faces, descriptor_length(extractors), || {
        let mut workers: Vec<_> = extractors.iter().map(Extractor::mirroring_worker).collect();
        let mut both = Vec::new();
        move |face: Face<'_>, mut row: &mut [f32]| {
            for (extractor, extract) in extractors.iter().zip(&mut workers) {
                let part;
                (part, row) = row.split_at_mut(half_length(extractor));
                both.resize(2 * extractor.output_len(), 0.0);
                extract(face, &mut both)?;
                fold_halves(&both, extractor.regions().height, part);
            }
            Ok(())
        }
    })?;
    linalg::normalise_rows(&mut descriptors);
    Ok(descriptors)
}

/// Adds the start of each of the `rows` of a face's features to that of its mirror image's.
fn fold_halves(both: &[f32], rows: usize, out: &mut [f32]) {
    let (own, mirrored) = both.split_at(both.len() / 2);
    let halves = own.chunks(own.len() / rows).zip(mirrored.chunks(own.len() / rows));
    for (out, (left, right)) in out.chunks_mut(out.len() / rows).zip(halves) {
        out.iter_mut().zip(left.iter().zip(right)).for_each(|(out, (a, b))| *out = a + b);
    }
    simd::normalise(out);
}
