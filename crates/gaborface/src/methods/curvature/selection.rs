//! Fitting SFFS, LLR and PLSR on the scores of held-out training people.

use gaborface_fusion::{Llr, LlrParams, Moments, Plsr, PlsrParams, ScoreFusion, Sffs};
use gaborface_subspace::{LdaParams, linalg};
use gaborface_tensor::Matrix;
use serde::{Deserialize, Serialize};

use super::classifier::BlockClassifier;
use crate::error::{Error, Result};
use crate::held_out::{PairScores, Pairs, Split};
use crate::methods::method::TrainingSet;
use crate::sources::{Features, Input};

/// SFFS maximises the verification rate at this false-accept rate.
const CRITERION_FAR: f64 = 1e-3;

/// How the wavelets were chosen. Every rate is the verification rate at 0.1% false accepts on
/// held-out training people. It is what the choice maximised, so it flatters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// The rate of each of the recipe's wavelets alone.
    pub single_rates: Vec<f64>,
    /// The moves of SFFS.
    pub path: Vec<SelectionStep>,
}

/// One move of SFFS.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SelectionStep {
    /// The wavelets in the set after the move, as indices into the recipe's.
    pub wavelets: Vec<usize>,
    /// The rate of their LLR.
    pub rate: f64,
}

/// How the classifiers' scores become one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Joining {
    Sum,
    Learned { llr: Llr, plsr: Option<Plsr>, selection: Selection },
}

impl Joining {
    pub fn takes_dct(&self) -> bool {
        matches!(self, Self::Learned { plsr: Some(_), .. })
    }
}

/// The training faces, split so that classifiers can be tried on people whom they have not seen.
pub(super) struct Trial<'a> {
    input: Input,
    params: &'a LdaParams,
    kept: TrainingSet<'a>,
    held_out: TrainingSet<'a>,
    split: &'a Split,
    pairs: &'a Pairs,
}

impl<'a> Trial<'a> {
    pub fn new(
        input: Input,
        params: &'a LdaParams,
        set: &TrainingSet<'a>,
        split: &'a Split,
        pairs: &'a Pairs,
    ) -> Self {
        let (kept, held_out) = (set.select(&split.kept), set.select(&split.held_out));
        Self { input, params, kept, held_out, split, pairs }
    }

    /// The places of the chosen `wavelets`, and how to join their scores.
    pub fn select(
        &self,
        wavelets: &[Features],
        dct: Option<Features>,
    ) -> Result<(Vec<usize>, Joining)> {
        let try_wavelet = |(index, wavelet)| {
            self.kept.report("wavelets", index, wavelets.len())?;
            self.scores(wavelet)
        };
        let scores = wavelets.iter().enumerate().map(try_wavelet).collect::<Result<Vec<_>>>()?;

        self.kept.report("SFFS", 0, 1)?;
        let candidates = Candidates::new(scores)?;
        let found = Sffs::default().select::<Error>(wavelets.len(), |subset| {
            candidates.fuse(subset)?.1.rate_at(CRITERION_FAR)
        })?;
        let (llr, fused) = candidates.fuse(&found.subset)?;
        let plsr = dct.map(|dct| fit_plsr(&fused, &self.scores(&dct)?)).transpose()?;

        let single_rates = candidates.scores.iter().map(|scores| scores.rate_at(CRITERION_FAR));
        let step = |step: gaborface_fusion::Step| SelectionStep {
            wavelets: step.subset,
            rate: step.value,
        };
        let selection = Selection {
            single_rates: single_rates.collect::<Result<_>>()?,
            path: found.path.into_iter().map(step).collect(),
        };
        Ok((found.subset, Joining::Learned { llr, plsr, selection }))
    }

    fn scores(&self, features: &Features) -> Result<PairScores> {
        let classifier =
            BlockClassifier::fit_checked(self.input, features, self.params, &self.kept)
                .map_err(|error| error.renumbered(|face| self.split.kept[face]))?;
        let features = features.extractor(self.input)?.extract_checked(&self.held_out.faces);
        let features =
            features.map_err(|error| error.renumbered(|face| self.split.held_out[face]))?;
        Ok(self.pairs.pick(linalg::gram(classifier.templates(features)?.view()).view()))
    }
}

/// Every wavelet's held-out scores. Their moments serve all subsets.
struct Candidates {
    scores: Vec<PairScores>,
    genuine: Moments,
    impostor: Moments,
}

impl Candidates {
    fn new(scores: Vec<PairScores>) -> Result<Self> {
        let (mut genuine, mut impostor) =
            (Moments::new(scores.len())?, Moments::new(scores.len())?);
        genuine.add(&scores.iter().map(|one| &one.genuine[..]).collect::<Vec<_>>())?;
        impostor.add(&scores.iter().map(|one| &one.impostor[..]).collect::<Vec<_>>())?;
        Ok(Self { scores, genuine, impostor })
    }

    fn fuse(&self, subset: &[usize]) -> Result<(Llr, PairScores)> {
        let (genuine, impostor) = (self.genuine.select(subset)?, self.impostor.select(subset)?);
        let llr = LlrParams::default().fit_moments(&genuine, &impostor)?;
        let fuse = |side: fn(&PairScores) -> &[f32]| -> Result<Vec<f32>> {
            let columns: Vec<&[f32]> = subset.iter().map(|&one| side(&self.scores[one])).collect();
            let mut fused = vec![0.0; side(&self.scores[0]).len()];
            llr.fuse_into(&columns, &mut fused)?;
            Ok(fused)
        };
        let fused =
            PairScores { genuine: fuse(|one| &one.genuine)?, impostor: fuse(|one| &one.impostor)? };
        Ok((llr, fused))
    }
}

/// Regresses 1 for a genuine pair, and 0 for an impostor, on the two scores.
fn fit_plsr(llr: &PairScores, dct: &PairScores) -> Result<Plsr> {
    let genuine = llr.genuine.iter().zip(&dct.genuine);
    let pairs = genuine.chain(llr.impostor.iter().zip(&dct.impostor));
    let scores = Matrix::from_rows(pairs.map(|(&llr, &dct)| [llr, dct]))?;
    let targets: Vec<f32> =
        (0..scores.rows()).map(|pair| f32::from(pair < llr.genuine.len())).collect();
    Ok(PlsrParams::default().fit(scores.view(), &targets)?)
}
