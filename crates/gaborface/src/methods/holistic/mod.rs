//! The method of Tan and Triggs, "Fusing Gabor and LBP feature sets for kernel-based face
//! recognition" (2007), and the variants that the paper compares it with.
//!
//! Each feature set is reduced by PCA ([`Reduction`]). The sets are scaled and joined (eq. 3),
//! projected by a [`Discriminant`] (eq. 8), and compared by their cosine (eq. 9).
//!
//! Everything after PCA needs only inner products with the training faces. So a study can reduce
//! each set once, and fit many a [`Classifier`] on the results.

mod classifier;
mod discriminant;
mod reduction;

pub use classifier::{Classifier, Fusion};
pub use discriminant::Discriminant;
pub use gaborface_subspace::InnerProducts;
pub use reduction::{ReducedSet, Reduction};

use gaborface_subspace::Components;
use serde::{Deserialize, Serialize};

use super::method::{Encoder, Fitted, Learner, TrainingSet};
use crate::error::{Error, Result};
use crate::face::Face;
use crate::sources::{self, Extractor, Features, Input};
use crate::templates::Rows;

/// Settings of the holistic method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Holistic {
    /// The feature sets.
    pub features: Vec<Features>,
    /// What each set's PCA keeps.
    #[serde(default)]
    pub pca: Components,
    /// Where the sets are joined.
    #[serde(default)]
    pub fusion: Fusion,
    /// The projection that is learned from the labels.
    #[serde(default)]
    pub discriminant: Discriminant,
}

impl Learner for Holistic {
    type Learned = HolisticModel;

    fn check(&self, input: Input) -> Result<()> {
        self.pca.check().map_err(Error::recipe)?;
        self.discriminant.check()?;
        self.all_extractors(input).map(drop)
    }

    fn extractors(&self, input: Input, learned: &HolisticModel) -> Result<Vec<Extractor>> {
        learned.classifier.check()?;
        self.all_extractors(input)
    }

    /// The features; a Gram matrix and half a factor for each set; their sum, with its factor in
    /// `f64`; and the coefficients.
    fn training_bytes(&self, input: Input, faces: f64, people: f64) -> Result<f64> {
        let features: usize = self.all_extractors(input)?.iter().map(Extractor::output_len).sum();
        let per_pair = 6.0 * self.features.len() as f64 + 12.0;
        Ok(faces * (4.0 * features as f64 + per_pair * faces + 12.0 * people))
    }

    fn train(&self, input: Input, set: &TrainingSet<'_>) -> Result<Fitted<HolisticModel>> {
        set.require_people(2)?;
        if matches!(self.discriminant, Discriminant::Lda { .. }) {
            set.require_repeats()?;
        }
        let (mut reductions, mut reduced) = (Vec::new(), Vec::new());
        for (index, extractor) in self.all_extractors(input)?.iter().enumerate() {
            set.report("features", index, self.features.len())?;
            let features = extractor.extract_checked(&set.faces)?;
            set.report("PCA", index, self.features.len())?;
            let (reduction, training) = Reduction::fit(features, self.pca)?;
            reductions.push(reduction);
            reduced.push(training);
        }
        set.report("discriminant", 0, 1)?;
        let reduced: Vec<&ReducedSet> = reduced.iter().collect();
        let (classifier, note) =
            Classifier::fit(&reduced, &set.labels, self.fusion, &self.discriminant)?;
        Ok(Fitted { learned: HolisticModel { reductions, classifier }, note, calibration: None })
    }
}

impl Holistic {
    fn all_extractors(&self, input: Input) -> Result<Vec<Extractor>> {
        sources::extractors("features", &self.features, input)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct HolisticModel {
    reductions: Vec<Reduction>,
    classifier: Classifier,
}

impl Encoder for HolisticModel {
    fn dimensions(&self) -> usize {
        self.classifier.dimensions()
    }

    fn encode(&self, extractors: &[Extractor], faces: &[Face<'_>]) -> Result<Rows> {
        let reduce = |(reduction, extractor): (&Reduction, &Extractor)| {
            reduction.apply(extractor.extract_checked(faces)?.view())
        };
        let sets =
            self.reductions.iter().zip(extractors).map(reduce).collect::<Result<Vec<_>>>()?;
        self.classifier.templates(&sets.iter().collect::<Vec<_>>()).map(Rows::Real)
    }
}
