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

/// The name and content of each of those images that has the picture's own size.
fn fixtures() -> Vec<(String, Vec<u8>)> {
    let names = fs::read_dir(fixture("")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let names = names.filter(|name| name != "make.py" && !name.starts_with("enlarged"));
    let all: Vec<_> = names.map(|name| (name.clone(), fs::read(fixture(&name)).unwrap())).collect();
    assert_eq!(all.len(), 32);
    all.into_iter().filter(|(name, _)| cfg!(feature = "heic") || !name.ends_with(".heic")).collect()
}

fn mean_difference(a: &[u8], b: &[u8]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}
