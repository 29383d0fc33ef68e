//! Where data is found, and where work is kept.

use std::path::{Path, PathBuf};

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
