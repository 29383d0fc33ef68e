//! The crate as its users see it.

mod damage;
mod folders;
mod formats;
mod lists;
mod vectors;
mod writing;

use std::fs;
use std::path::{Path, PathBuf};

/// One of the images that `images/make.py` writes, all of the same picture.
fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/images").join(name)
}

/// The name and content of each of those images.
fn fixtures() -> Vec<(String, Vec<u8>)> {
    let names = fs::read_dir(fixture("")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap()).filter(|name| name != "make.py");
    let all: Vec<_> = names.map(|name| (name.clone(), fs::read(fixture(&name)).unwrap())).collect();
    assert_eq!(all.len(), 28);
    all
}

fn mean_difference(a: &[u8], b: &[u8]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}
