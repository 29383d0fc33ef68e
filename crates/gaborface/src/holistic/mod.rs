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
use gaborface_tensor::Matrix;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::training::TrainingSet;
use crate::{Error, Extractor, Face, Features, Note, Recipe, Result};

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

impl Holistic {
    pub(crate) fn check(&self, recipe: &Recipe) -> Result<()> {
        require((1..=16).contains(&self.features.len()), "give from 1 to 16 feature sets")?;
        self.pca.check().map_err(Error::recipe)?;
        self.discriminant.check()?;
        self.extractors(recipe).map(drop)
    }

    pub(crate) fn extractors(&self, recipe: &Recipe) -> Result<Vec<Extractor>> {
        self.features.iter().map(|features| recipe.extractor(features)).collect()
    }

    /// The features; a Gram matrix and half a factor for each set; their sum, with its factor in
    /// `f64`; and the coefficients.
    pub(crate) fn training_bytes(&self, recipe: &Recipe, faces: f64, people: f64) -> Result<f64> {
        let features: usize = self.extractors(recipe)?.iter().map(Extractor::output_len).sum();
        let per_pair = 6.0 * self.features.len() as f64 + 12.0;
        Ok(faces * (4.0 * features as f64 + per_pair * faces + 12.0 * people))
    }

    pub(crate) fn train(
        &self,
        recipe: &Recipe,
        set: &TrainingSet<'_>,
    ) -> Result<(HolisticModel, Option<Note>)> {
        set.require_people(recipe, 2)?;
        if matches!(self.discriminant, Discriminant::Lda { .. }) {
            set.require_repeats(recipe)?;
        }
        let (mut reductions, mut reduced) = (Vec::new(), Vec::new());
        for (index, extractor) in self.extractors(recipe)?.iter().enumerate() {
            set.report("features", index, self.features.len());
            let features = extractor.extract_checked(&set.faces)?;
            set.report("PCA", index, self.features.len());
            let (reduction, training) = Reduction::fit(features, self.pca)?;
            reductions.push(reduction);
            reduced.push(training);
        }
        set.report("discriminant", 0, 1);
        let reduced: Vec<&ReducedSet> = reduced.iter().collect();
        let (classifier, note) =
            Classifier::fit(&reduced, &set.labels, self.fusion, &self.discriminant)?;
        Ok((HolisticModel { reductions, classifier }, note))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct HolisticModel {
    reductions: Vec<Reduction>,
    pub classifier: Classifier,
}

impl HolisticModel {
    pub fn dimensions(&self) -> usize {
        self.classifier.dimensions()
    }

    pub fn templates(&self, extractors: &[Extractor], faces: &[Face<'_>]) -> Result<Matrix> {
        let reduce = |(reduction, extractor): (&Reduction, &Extractor)| {
            reduction.apply(extractor.extract_checked(faces)?.view())
        };
        let sets =
            self.reductions.iter().zip(extractors).map(reduce).collect::<Result<Vec<_>>>()?;
        self.classifier.templates(&sets.iter().collect::<Vec<_>>())
    }
}
