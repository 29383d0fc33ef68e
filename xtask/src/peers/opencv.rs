//! OpenCV's recognisers on our protocols: our crops go in, and a trial's scores come out.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use gaborface::{Labels, Matrix, Recipe};
use serde_json::json;

use super::{Array, Peer};
use crate::faces::Cast;
use crate::protocol::{Pairing, Protocol, Role, Trial};

/// OpenCV's eigensolver takes cubic time, and hours for the 5,000 images of LFW.
const MOST_TRAINING_IMAGES: usize = 600;

/// The recognisers of OpenCV's module `face`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Recogniser {
    /// Local binary pattern histograms
    Lbph,
    /// Eigenfaces
    Eigen,
    /// Fisherfaces
    Fisher,
}

/// What a recogniser made of a trial.
pub(crate) struct Attempt {
    /// The trial's whole matrix.
    pub scores: Matrix,
    /// Who the faces that it trained on are.
    pub trained_on: Labels,
    /// What the reader must be told.
    pub notes: Vec<String>,
}

impl Recogniser {
    fn name(self) -> String {
        self.to_possible_value().expect("no recogniser is hidden").get_name().to_owned()
    }

    /// A recipe for its name and its crop alone: that of `gabor-lbp`, with no lighting step.
    pub(crate) fn stand_in(self) -> Result<Recipe> {
        let grey = crate::recipes::load("grey", false)?;
        Ok(Recipe { name: format!("opencv-{}", self.name()), lighting: None, ..grey })
    }

    /// What a report shows in place of a recipe's text.
    pub(crate) fn settings(self) -> String {
        let name = self.name();
        format!("# OpenCV's {name} recogniser with its defaults, on the crops of gabor-lbp.\n")
    }

    /// Trains on the usable faces of `trial`, which are `cast`, and scores them.
    pub(crate) fn attempt(
        self,
        protocol: &Protocol,
        trial: &Trial,
        cast: &Cast<'_>,
    ) -> Result<Attempt> {
        let (rows, columns) = (&cast.probes, &cast.gallery);
        let mut arrays = vec![
            Array::faces("probes", rows.faces.iter().copied()),
            Array::faces("gallery", columns.faces.iter().copied()),
        ];
        let wanted = Matrix::from_fn(rows.faces.len(), columns.faces.len(), |row, col| {
            u8::from(is_used(protocol, trial, rows.places[row], columns.places[col]))
        });
        let (mut trained_on, mut notes) = (cast.labels.select(&[]), Vec::new());
        if self == Self::Lbph {
            arrays.push(Array::matrix("wanted", &wanted));
        } else {
            let kept = first_people(&cast.labels, MOST_TRAINING_IMAGES);
            trained_on = cast.labels.select(&kept);
            let training = kept.iter().map(|&face| cast.training.faces[face]);
            arrays.extend([Array::faces("training", training), Array::labels(&trained_on)]);
            notes.extend((kept.len() < cast.labels.len()).then(|| {
                format!(
                    "trained on the first people only, up to {MOST_TRAINING_IMAGES} images, \
                     since OpenCV's eigensolver is too slow for them all"
                )
            }));
        }
        let function = format!("recognisers.{}", self.name());
        let mut peer = Peer::start(&function, rayon::current_num_threads(), &json!({}), &arrays)?;
        peer.prepare()?;
        peer.run(1)?;
        let scores = Matrix::new(peer.digest()?, wanted.rows(), wanted.cols())?;
        let is_sound = !scores.as_slice().iter().any(|score| score.is_nan());
        ensure!(is_sound, "OpenCV could not learn from these training images: it gave NaN");
        Ok(Attempt { scores: cast.with_failures(scores), trained_on, notes })
    }
}

/// Whether any figure or threshold rests on this entry of the trial's matrix.
fn is_used(protocol: &Protocol, trial: &Trial, row: usize, col: usize) -> bool {
    if trial.role == Role::Threshold {
        return row == col;
    }
    protocol.tests.iter().any(|test| match &test.pairing {
        Pairing::All => true,
        Pairing::Triangle => row < col,
        Pairing::Mask(mask) => mask[(row, col)] != 0,
    })
}

/// The faces of as many of the first people as fit whole into `most` images.
fn first_people(labels: &Labels, most: usize) -> Vec<usize> {
    let mut total = 0;
    let fits = |faces: &Vec<usize>| {
        total += faces.len();
        total <= most
    };
    labels.members().into_iter().take_while(fits).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn people_are_kept_whole_and_in_order() {
        let labels = Labels::new(["a", "b", "a", "b", "b", "c"]);
        assert_eq!(first_people(&labels, 4), [0, 2]);
        assert_eq!(first_people(&labels, 6), [0, 2, 1, 3, 4, 5]);
    }
}
