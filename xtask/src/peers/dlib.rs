//! dlib's pretrained ResNet on our protocols. It is given whole photos, as its users give them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use gaborface::{Eyes, Image, Labels, Matrix, Size};
use gaborface_protocol::{
    self as protocol, Error, Faces, Recogniser, Reporter, TrialData, TrialScores,
};
use rayon::prelude::*;
use serde_json::json;

use super::environment::Packages;
use super::{Array, Peer};

/// The recogniser. It learns nothing, so each image's description serves every trial.
#[derive(Default)]
pub struct Dlib(RefCell<Descriptions>);

/// By sample.
type Descriptions = HashMap<usize, Description>;

struct Description {
    /// Whether dlib's own detector found the face.
    is_detected: bool,
    values: Vec<f32>,
}

impl Recogniser for Dlib {
    fn name(&self) -> String {
        "dlib".into()
    }

    fn settings(&self) -> protocol::Result<String> {
        Ok("# dlib_face_recognition_resnet_model_v1 after dlib's HOG detector and five-point \
            alignment, without jitter.\n# A score is minus the Euclidean distance.\n"
            .into())
    }

    fn check(&self, _: &Labels) -> protocol::Result<()> {
        let blank = Image::filled(Size::new(16, 16), [0; 3]);
        let trial =
            Peer::spawn(Packages::DLIB, 1).and_then(|mut peer| describe(&mut peer, &blank, None));
        trial.map(drop).map_err(|error| Error::Recogniser(error.into()))
    }

    fn run(&self, data: &TrialData<'_>, progress: Reporter<'_>) -> protocol::Result<TrialScores> {
        let (mut known, mut wanted) = (self.0.borrow_mut(), data.test_samples());
        let trials = data.faces.trials()?;
        wanted.extend(trials.iter().flat_map(TrialData::test_samples));
        wanted.retain(|sample| !known.contains_key(sample));
        wanted.sort_unstable();
        wanted.dedup();
        let new = describe_all(data.faces, &wanted, progress);
        known.extend(new.map_err(|error| Error::Recogniser(error.into()))?);
        let [probes, gallery] = [&data.probes, &data.gallery]
            .map(|split| Vec::from_iter(split.samples.iter().map(|sample| &known[sample].values)));
        let scores = Matrix::from_fn(probes.len(), gallery.len(), |row, col| {
            let differences = probes[row].iter().zip(gallery[col]).map(|(a, b)| a - b);
            -differences.map(|difference| difference * difference).sum::<f32>().sqrt()
        });
        let mut notes =
            vec!["pretrained with labelled outside data, and not on this training set".into()];
        let (missed, all) = (known.values().filter(|one| !one.is_detected).count(), known.len());
        notes.extend((missed > 0).then(|| {
            format!(
                "its detector missed {missed} of {all} test faces, so it was told where they are"
            )
        }));
        Ok(TrialScores { notes, ..scores.into() })
    }
}

/// Describes the faces of `samples`. dlib works on one thread, so each of ours has a Python process and
/// a share of the faces.
fn describe_all(
    faces: &Faces<'_>,
    samples: &[usize],
    progress: Reporter<'_>,
) -> Result<Descriptions> {
    let (started, total) = (AtomicUsize::new(0), samples.len());
    let describe_share = |share: &[usize]| {
        let mut peer = Peer::spawn(Packages::DLIB, 1)?;
        let describe_one = |&sample: &usize| {
            progress.step("descriptors", started.fetch_add(1, Ordering::Relaxed), total)?;
            let (photo, eyes) = faces.photo(sample)?;
            Ok((sample, describe(&mut peer, &photo, eyes)?))
        };
        share.iter().map(describe_one).collect::<Result<Vec<_>>>()
    };
    let shares = samples.par_chunks(total.div_ceil(rayon::current_num_threads()).max(1));
    Ok(shares.map(describe_share).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn describe(peer: &mut Peer, photo: &Image<[u8; 3]>, eyes: Option<Eyes>) -> Result<Description> {
    let Size { width, height } = photo.size();
    let photo = Array::shaped("photo", &[height, width, 3], photo.as_slice().as_flattened());
    let eyes = eyes.map(|eyes| [eyes.left(), eyes.right()].map(|eye| [eye.x, eye.y]));
    let mut values = peer.call("embeddings.resnet", &json!({"eyes": eyes}), &[photo])?;
    Ok(Description { is_detected: values.remove(0) == 1.0, values })
}
