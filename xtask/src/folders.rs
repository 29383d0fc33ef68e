//! Where data is found, and where work is kept.

use std::path::{Path, PathBuf};

use gaborface_photos::{Finder, WeightsError};

use crate::progress::tell;

/// Names the folder that holds the databases.
pub const DATA_VARIABLE: &str = "GABORFACE_DATA";

/// A folder under `$GABORFACE_DATA`, if that is set.
pub fn under_data(name: &str) -> Option<PathBuf> {
    let root = std::env::var_os(DATA_VARIABLE).filter(|root| !root.is_empty())?;
    Some(Path::new(&root).join(name))
}

/// A folder under the workspace's `target/xtask`.
pub fn work_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("xtask").join(name)
}

/// The detector with these `weights`, or those under `$GABORFACE_DATA`, or else the published ones.
pub fn finder(weights: Option<&Path>) -> Result<Finder, WeightsError> {
    let beside_the_data = under_data("models/yunet_s_640_640.onnx").filter(|file| file.exists());
    match weights.or(beside_the_data.as_deref()) {
        Some(weights) => Finder::from_weights(weights),
        None => Finder::published_with(|notice| tell(format_args!("{notice}\n"))),
    }
}
