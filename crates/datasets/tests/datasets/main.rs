//! The open databases' layouts, and the parsers. FERET's and FRGC's layouts are tested on the
//! rehearsals, in `xtask`.

mod lfw;
mod parsers;
mod real;
mod whole_images;

use std::fs;
use std::path::Path;

fn put(folder: impl AsRef<Path>, name: &str, content: &str) {
    let path = folder.as_ref().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
