//! The ROC and the CMC.

use gaborface_eval::{Comparisons, OperatingPoint, Pairs};
use gaborface_tensor::Matrix;
use pyo3::prelude::*;

use crate::arrays::{self, Array, Output};
use crate::errors::{Failure, Result};
use crate::stored;
use crate::threads::detached;

#[pyclass(frozen, module = "gaborface._core")]
pub struct Roc(pub gaborface_eval::Roc);

#[pymethods]
impl Roc {
    #[new]
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        stored::from_bytes(bytes).map(Self)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (stored::to_bytes(&self.0),)
    }

    fn eer(&self) -> f64 {
        self.0.eer()
    }

    fn auc(&self) -> f64 {
        self.0.auc()
    }

    fn counts(&self) -> (usize, usize) {
        (self.0.genuine_count(), self.0.impostor_count())
    }

    fn at_far(&self, far: f64) -> Result<(f64, f64, f32, bool)> {
        let OperatingPoint { rate, far, threshold, too_few_impostors, .. } = self.0.at_far(far)?;
        Ok((rate, far, threshold, too_few_impostors))
    }

    /// A row of false accept rate and verification rate for each corner.
    fn points<'py>(&self, py: Python<'py>) -> Result<Output<'py, f64>> {
        let corners = py.detach(|| Vec::from_iter(self.0.points().map(|at| [at.far, at.vr])));
        let rows = corners.len();
        Ok(arrays::matrix(py, Matrix::new(corners.into_flattened(), rows, 2)?))
    }
}

#[pyfunction]
pub fn roc_of_lists(py: Python<'_>, genuine: Array<f32>, impostor: Array<f32>) -> Result<Roc> {
    let (genuine, impostor) = (genuine.values(), impostor.values());
    detached(py, || Ok(Roc(gaborface_eval::Roc::new(genuine, impostor)?)))
}

#[pyfunction]
pub fn roc_of_labels(py: Python<'_>, is_genuine: Array<bool>, scores: Array<f32>) -> Result<Roc> {
    if is_genuine.shape() != scores.shape() {
        let (labels, scores) = (is_genuine.shape(), scores.shape());
        let shapes = format!("the labels have the shape {labels:?} and the scores {scores:?}");
        return Err(Failure::input(shapes + "; give one label for each score"));
    }
    let (is_genuine, scores) = (is_genuine.values(), scores.values());
    detached(py, || {
        let genuine_count = is_genuine.iter().filter(|&&is_genuine| is_genuine).count();
        // Impostors fill from the front and genuine scores after them, with no branch to mispredict.
        let impostor_count = scores.len() - genuine_count;
        let (mut sorted, mut next) = (vec![0.0; scores.len()], [0, impostor_count]);
        for (&is_genuine, &score) in is_genuine.iter().zip(scores) {
            let place = if is_genuine { next[1] } else { next[0] };
            sorted[place] = score;
            next = [next[0] + usize::from(!is_genuine), next[1] + usize::from(is_genuine)];
        }
        let (impostor, genuine) = sorted.split_at(impostor_count);
        Ok(Roc(gaborface_eval::Roc::new(genuine, impostor)?))
    })
}

/// Without a `gallery`, the probes were compared with themselves, and `within` are the pairs to count.
fn comparisons<'a>(
    scores: &'a Array<f32>,
    probes: &Array<usize>,
    gallery: Option<&Array<usize>>,
    within: Pairs<'a>,
) -> Result<Comparisons<'a>> {
    let columns = gallery.unwrap_or(probes).values();
    let all = Comparisons::new(scores.matrix()?, probes.values(), columns)?;
    Ok(if gallery.is_some() { all } else { all.with_pairs(within)? })
}

#[pyfunction]
pub fn roc_of_matrix(
    py: Python<'_>,
    scores: Array<f32>,
    probes: Array<usize>,
    gallery: Option<Array<usize>>,
) -> Result<Roc> {
    let pairs = comparisons(&scores, &probes, gallery.as_ref(), Pairs::UpperTriangle)?;
    detached(py, || Ok(Roc(pairs.roc()?)))
}

#[pyfunction]
pub fn cmc<'py>(
    py: Python<'py>,
    scores: Array<f32>,
    probes: Array<usize>,
    gallery: Option<Array<usize>>,
) -> Result<Output<'py, f64>> {
    let pairs = comparisons(&scores, &probes, gallery.as_ref(), Pairs::OffDiagonal)?;
    Ok(arrays::vector(py, detached(py, || Ok(pairs.cmc()?.rates().to_vec()))?))
}
