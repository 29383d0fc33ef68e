//! OpenCV's recognisers on our protocols: our crops go in, and a trial's scores come out.

use gaborface::{Labels, Matrix};
use gaborface_protocol::{Error, Recogniser, Reporter, Result, Training, TrialData, TrialScores};
use serde_json::json;

use super::environment::{Packages, python};
use super::{Array, Peer};

/// OpenCV's eigensolver takes cubic time, and hours for the 5,000 images of LFW.
const MOST_TRAINING_IMAGES: usize = 600;

/// The recognisers of OpenCV's module `face`.
pub enum OpenCv {
    /// Local binary pattern histograms.
    Lbph,
    /// Eigenfaces.
    Eigen,
    /// Fisherfaces.
    Fisher,
}

impl OpenCv {
    fn function(&self) -> &'static str {
        match self {
            Self::Lbph => "lbph",
            Self::Eigen => "eigen",
            Self::Fisher => "fisher",
        }
    }
}

impl Recogniser for OpenCv {
    fn name(&self) -> String {
        format!("opencv-{}", self.function())
    }

    fn settings(&self) -> Result<String> {
        let name = self.function();
        Ok(format!("# OpenCV's {name} recogniser with its defaults, on the crops of gabor-lbp.\n"))
    }

    fn check(&self, _: &Labels) -> Result<()> {
        python(Packages::CLASSICAL).map(drop).map_err(|error| Error::Recogniser(error.into()))
    }

    fn run(&self, data: &TrialData<'_>, _: Reporter<'_>) -> Result<TrialScores> {
        let (probes, gallery) = (data.crops(&data.probes)?, data.crops(&data.gallery)?);
        let is_trained = !matches!(self, Self::Lbph);
        let learned = if is_trained { data.crops(&data.training)? } else { Vec::new() };
        let mut arrays = vec![Array::faces("probes", &probes), Array::faces("gallery", &gallery)];
        let wanted = Matrix::from_fn(probes.len(), gallery.len(), |row, col| {
            u8::from(data.is_used(row, col))
        });
        let (mut training, mut notes) = (Training::default(), Vec::new());
        if !is_trained {
            arrays.push(Array::matrix("wanted", &wanted));
        } else {
            let kept = first_people(&data.labels, MOST_TRAINING_IMAGES);
            let labels = data.labels.select(&kept);
            (training.faces, training.people) = (labels.len(), labels.classes());
            let faces = kept.iter().map(|&face| &learned[face]);
            arrays.extend([Array::faces("training", faces), Array::labels(&labels)]);
            notes.extend((kept.len() < data.labels.len()).then(|| {
                format!(
                    "trained on the first people only, up to {MOST_TRAINING_IMAGES} images, \
                     since OpenCV's eigensolver is too slow for them all"
                )
            }));
        }
        let function = format!("recognisers.{}", self.function());
        let scores = Peer::spawn(Packages::CLASSICAL, rayon::current_num_threads())
            .and_then(|mut peer| peer.call(&function, &json!({}), &arrays))
            .map_err(|error| Error::Recogniser(error.into()))?;
        let scores = Matrix::new(scores, probes.len(), gallery.len())?;
        Ok(TrialScores { training, notes, ..scores.into() })
    }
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
