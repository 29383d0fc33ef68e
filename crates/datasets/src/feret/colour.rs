//! Color FERET: two DVDs, with a folder for each person.

use std::path::Path;

use gaborface_tensor::Size;

use super::annotations::Catalogue;
use super::{Layout, List};
use crate::locate::{at_most_one, files_below, nearest_file, search};
use crate::{Database, Error};

pub(super) fn layout(folder: &Path, lists: Option<&Path>) -> Result<Layout, Error> {
    let has_dvds =
        |folder: &Path| folder.join("dvd1/data/images").is_dir().then(|| folder.to_owned());
    let root = at_most_one(search(folder, has_dvds), Database::Feret)?
        .ok_or_else(|| Database::Feret.lacks("the colour images (dvd1/data/images)", folder))?;

    // Other folders of `data` hold reduced copies under the same names.
    let parts = ["dvd1", "dvd2"].map(|dvd| {
        ["images", "ground_truths/name_value"].map(|part| root.join(dvd).join("data").join(part))
    });
    let files: Vec<_> = parts.as_flattened().iter().flat_map(|part| files_below(part)).collect();
    let catalogue = Catalogue::new(&root, &files, &["ppm.bz2", "ppm"], "txt");

    let partitions = root.join("dvd1/doc/partitions");
    let list_folder = lists.unwrap_or(&partitions);
    let list = |name| {
        let file = format!("{name}.txt");
        let path = nearest_file(list_folder, &[&file])
            .ok_or_else(|| Database::Feret.lacks(file, list_folder))?;
        Ok(List { name, path, published: None })
    };
    let lists = ["fa", "fb", "dup1", "dup2"].into_iter().map(list).collect::<Result<_, Error>>()?;
    Ok(Layout { root, lists, other_lists: Vec::new(), image_size: Size::new(512, 768), catalogue })
}
