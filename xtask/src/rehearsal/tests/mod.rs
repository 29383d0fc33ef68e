//! The real readers, on the stand-ins.

mod feret;
mod frgc;
mod full_size;

use std::fs;

use gaborface_datasets::Sample;
use gaborface_preprocess::Geometry;
use gaborface_protocol::{Framing, crops};
use tempfile::TempDir;

use super::tree::Tree;
use super::*;

/// The samples whose crop is not their face, upright.
fn badly_cropped(samples: &[Sample]) -> Vec<&str> {
    let geometry = Geometry::SQUARE;
    let crops =
        crops::load(samples, Framing::Eyes, &geometry, None, Default::default()).unwrap().images;
    let is_face = |sample: &Sample, crop: &Image<u8>| {
        let name = sample.path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let face = portrait(name, geometry.size, geometry.eyes());
        let pixels = crop.as_slice().iter().zip(face.as_slice());
        // The noise differs, by a few grey levels.
        pixels.map(|(a, b)| usize::from(a.abs_diff(*b))).sum::<usize>() < 9 * geometry.size.area()
    };
    let bad = samples
        .iter()
        .zip(&crops)
        .filter(|(sample, crop)| !is_face(sample, crop.as_ref().unwrap()));
    bad.map(|(sample, _)| &*sample.id).collect()
}

fn written(tree: Tree) -> TempDir {
    let folder = TempDir::new().unwrap();
    tree.write(folder.path()).unwrap();
    folder
}

#[test]
fn only_an_earlier_rehearsal_is_replaced() {
    let tree = |path| {
        let mut tree = Tree::default();
        tree.text(path, "text");
        tree
    };
    let folder = written(tree("old/a"));
    let path = |name| folder.path().join(name);
    tree("new/a").write(folder.path()).unwrap();
    assert!(!path("old").exists() && is_rehearsal(&path("new")));

    fs::write(path("new/thesis"), "mine").unwrap();
    let error = tree("other").write(folder.path()).unwrap_err().to_string();
    assert!(error.contains("thesis is no part of a rehearsal"), "{error}");
    assert!(path("new/a").exists() && path("new/thesis").exists() && !path("other").exists());

    fs::remove_file(path("new/thesis")).unwrap();
    fs::write(path("REHEARSAL.txt"), "My own notes\nnew/a").unwrap();
    assert!(tree("other").write(folder.path()).is_err() && !is_rehearsal(folder.path()));
}
