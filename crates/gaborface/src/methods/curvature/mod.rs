//! The method of Arar, Gao, Ekenel and Akarun, "Selection and combination of local Gabor
//! classifiers for robust face verification" (2012).
//!
//! Each wavelet gives one [`BlockClassifier`]. SFFS picks some of them, their scores are fused by
//! a Gaussian log-likelihood ratio (LLR), and PLSR joins that with a local DCT classifier.
//!
//! Scores of the faces that trained a classifier are far too good to fit anything on. So a quarter
//! of the training people are held out for SFFS, LLR and PLSR, and the chosen classifiers are then
//! fitted again on everyone. Wavelets are trained one at a time, which bounds the memory.

mod classifier;
mod model;
mod selection;

pub use classifier::BlockClassifier;
pub use model::CurvatureModel;
pub use selection::{Selection, SelectionStep};

use std::f64::consts::PI;

use gaborface_dct::DctParams;
use gaborface_gabor::{Blocks, Wavelet};
use gaborface_subspace::LdaParams;
use serde::{Deserialize, Serialize};

use super::method::{Fitted, Learner, TrainingSet};
use crate::error::{Error, Result, require};
use crate::held_out::Split;
use crate::memory;
use crate::sources::{Extractor, Features, Input};
use crate::summary::Note;
use selection::Joining;

/// Settings of the curvature method. A wavelet is written as its curvature and σ / π.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Curvature {
    /// The wavelets that SFFS chooses from.
    pub wavelets: Vec<(f64, f64)>,
    /// The wavelets whose scores are summed when there are too few people to hold some out. If
    /// there are none, those of `wavelets` are.
    #[serde(default)]
    pub fallback: Vec<(f64, f64)>,
    /// The blocks, and the cells in them.
    #[serde(default)]
    pub blocks: Blocks,
    /// Each block's PCLDA.
    pub classifier: LdaParams,
    /// The local DCT classifier's features, if there is to be one.
    pub dct: Option<DctParams>,
}

impl Curvature {
    /// The block features of one wavelet.
    pub fn features(&self, (curvature, sigma_over_pi): (f64, f64)) -> Features {
        let wavelet = Wavelet::new(sigma_over_pi * PI, curvature);
        Features::GaborBlocks { wavelet, blocks: self.blocks }
    }

    /// That of the DCT, and that of a wavelet with the most filters. Planning every wavelet would
    /// slow the loading of a model that uses only a few.
    fn largest_extractors(&self, input: Input) -> Result<Vec<Extractor>> {
        let curved = self.wavelets.iter().chain(&self.fallback).find(|wavelet| wavelet.0 != 0.0);
        let wavelet = self.features(*curved.unwrap_or(&self.wavelets[0]));
        let all = self.dct.map(Features::Dct).into_iter().chain([wavelet]);
        all.map(|features| features.extractor(input)).collect()
    }

    /// The wavelets' features, then the DCT's if `joining` takes its score.
    fn features_in_use(&self, wavelets: &[(f64, f64)], joining: &Joining) -> Vec<Features> {
        let dct = self.dct.filter(|_| joining.takes_dct()).map(Features::Dct);
        wavelets.iter().map(|&wavelet| self.features(wavelet)).chain(dct).collect()
    }
}

impl Learner for Curvature {
    type Learned = CurvatureModel;

    fn check(&self, input: Input) -> Result<()> {
        require((1..=64).contains(&self.wavelets.len()), "give from 1 to 64 `wavelets`")?;
        require(self.fallback.len() <= 64, "give at most 64 wavelets as the `fallback`")?;
        self.classifier.check().map_err(Error::in_key("classifier"))?;
        for (key, wavelets) in [("wavelets", &self.wavelets), ("fallback", &self.fallback)] {
            for &(curvature, sigma_over_pi) in wavelets {
                let wavelet = Wavelet::new(sigma_over_pi * PI, curvature);
                wavelet.validate().map_err(Error::in_key(key))?;
            }
        }
        self.largest_extractors(input).map(drop)
    }

    fn extractors(&self, input: Input, learned: &CurvatureModel) -> Result<Vec<Extractor>> {
        let expected = learned.wavelets.len() + usize::from(learned.joining.takes_dct());
        let features = self.features_in_use(&learned.wavelets, &learned.joining);
        let agree = features.len() == expected && learned.classifiers.len() == expected;
        require(agree, "its classifiers are not the ones that were trained")?;
        features.iter().map(|features| features.extractor(input)).collect()
    }

    /// One classifier's features, its blocks' LDAs, and the held-out faces' scores with each other.
    fn training_bytes(&self, input: Input, faces: f64, _people: f64) -> Result<f64> {
        let one = |extractor: &Extractor| {
            let (length, blocks) = (extractor.output_len() as f64, extractor.regions().area());
            let each_block = memory::lda_bytes(faces, length / blocks as f64);
            4.0 * faces * length + memory::at_once(blocks) * each_block
        };
        let largest = self.largest_extractors(input)?.iter().map(one).fold(0.0, f64::max);
        Ok(largest + 4.0 * (faces / 4.0).powi(2))
    }

    fn train(&self, input: Input, set: &TrainingSet<'_>) -> Result<Fitted<CurvatureModel>> {
        set.require_people(2)?;
        set.require_repeats()?;
        let (wavelets, joining, note) = if self.wavelets.len() == 1 && self.dct.is_none() {
            (self.wavelets.clone(), Joining::Sum, None)
        } else if let Some((split, pairs)) = Split::for_choosing(&set.labels) {
            let candidates: Vec<_> = self.wavelets.iter().map(|&one| self.features(one)).collect();
            let trial = selection::Trial::new(input, &self.classifier, set, &split, &pairs);
            let (chosen, joining) = trial.select(&candidates, self.dct.map(Features::Dct))?;
            let wavelets: Vec<_> = chosen.into_iter().map(|index| self.wavelets[index]).collect();
            (wavelets.clone(), joining, Some(Note::WaveletsChosen(wavelets)))
        } else {
            let fixed = if self.fallback.is_empty() { &self.wavelets } else { &self.fallback };
            (fixed.clone(), Joining::Sum, Some(Note::SumRule(fixed.clone())))
        };
        let features = self.features_in_use(&wavelets, &joining);
        let fit = |(index, one)| {
            set.report("chosen classifiers", index, features.len())?;
            BlockClassifier::fit_checked(input, one, &self.classifier, set)
        };
        let classifiers = features.iter().enumerate().map(fit).collect::<Result<_>>()?;
        Ok(Fitted {
            learned: CurvatureModel { wavelets, classifiers, joining },
            note,
            calibration: None,
        })
    }
}
