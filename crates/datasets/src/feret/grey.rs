//! Grey FERET: the two CDs inside NIST's download, or loose images with CSU's lists.

use std::path::{Path, PathBuf};

use gaborface_tensor::Size;

use super::annotations::Catalogue;
use super::lists::{GREY_LISTS, GreyList};
use super::{Layout, List};
use crate::locate::{at_most_one, files_below, name, nearest_file, search, subfolders};
use crate::{Database, Error};

const IMAGE_EXTENSIONS: [&str; 6] = ["tif.bz2", "tif", "tiff", "pgm", "png", "jpg"];
/// CSU's coordinate file, in version 5.0 and later.
const COORDINATE_FILES: [&str; 2] = ["coords.3368", "all.coords"];

pub(super) fn layout(folder: &Path, lists: Option<&Path>) -> Result<Layout, Error> {
    let has_cds = |folder: &Path| {
        [folder.to_owned(), folder.join("dvd2")].into_iter().find(|dvd| !cds(dvd).is_empty())
    };
    let dvd = at_most_one(search(folder, has_cds), Database::Feret)?;
    let root = dvd.clone().unwrap_or_else(|| folder.to_owned());
    let mut files = match &dvd {
        Some(dvd) => cds(dvd).iter().flat_map(|cd| files_below(cd)).collect(),
        None => files_below(folder),
    };
    // CSU's system keeps aligned crops under the same names, in folders called `norm…`.
    files.retain(|file| {
        !file.parent().is_some_and(|parent| parent != root && name(parent).starts_with("norm"))
    });
    let mut catalogue = Catalogue::new(&root, &files, &IMAGE_EXTENSIONS, "gnd");
    if !catalogue.has_images() {
        let wanted = "the grey images (dvd2/gray_feret_cd1 and gray_feret_cd2)";
        return Err(Database::Feret.lacks(wanted, folder));
    }

    let list_folder = list_folder(folder, &files, lists).ok_or_else(|| {
        let wanted =
            "the lists (partitions/by_previously_reported/feret, or CSU's feret_gallery.srt)";
        Database::Feret.lacks(wanted, lists.unwrap_or(folder))
    })?;
    let coordinates = COORDINATE_FILES.map(|file| list_folder.join(file));
    if let Some(path) = coordinates.iter().find(|path| path.is_file()) {
        catalogue.use_coordinates(path)?;
    }
    let lists = test_lists(&list_folder)?;
    let other_lists = other_lists(folder, &list_folder, files);
    Ok(Layout { root, lists, other_lists, image_size: Size::new(256, 384), catalogue })
}

fn cds(dvd: &Path) -> Vec<PathBuf> {
    let is_cd = |folder: &PathBuf| name(folder).to_lowercase().starts_with("gray_feret_cd");
    subfolders(dvd).into_iter().filter(is_cd).collect()
}

/// The folder of the test lists. It is known by its `dup2` list, because the CDs also hold a
/// `gallery.names` that is only a software sample.
fn list_folder(folder: &Path, files: &[PathBuf], named: Option<&Path>) -> Option<PathBuf> {
    let [.., dup2] = &GREY_LISTS;
    let nist = |files: &[PathBuf]| {
        let mut candidates = files.iter().filter(|file| name(file).starts_with(dup2.nist));
        let is_official = |file: &&PathBuf| {
            file.parent().is_some_and(|parent| parent.ends_with("by_previously_reported/feret"))
        };
        let anywhere = candidates.clone().next().filter(|_| named.is_some());
        candidates.find(is_official).or(anywhere).cloned()
    };
    let list = match named {
        Some(named) => nist(&files_below(named)),
        None => nist(files),
    };
    let list = list.or_else(|| nearest_file(named.unwrap_or(folder), &csu_places(dup2.csu)))?;
    list.parent().map(Path::to_owned)
}

fn csu_places(list: &str) -> [String; 2] {
    [list.to_owned(), format!("imagelists/{list}")]
}

fn test_lists(folder: &Path) -> Result<Vec<List>, Error> {
    let files = files_below(folder);
    let find = |list: &GreyList| {
        let is_nist = |name: &str| name.starts_with(list.nist) && name.ends_with(".names");
        let mut beside = files.iter().filter(|file| file.parent() == Some(folder));
        let path = beside.find(|file| is_nist(name(file)) || name(file) == list.csu);
        let path =
            path.ok_or_else(|| Database::Feret.lacks(format!("the {} list", list.name), folder))?;
        Ok(List { name: list.name, path: path.clone(), published: Some(list.published) })
    };
    GREY_LISTS.iter().map(find).collect()
}

/// The files that might list the training CD.
fn other_lists(folder: &Path, list_folder: &Path, files: Vec<PathBuf>) -> Vec<PathBuf> {
    let is_list = |file: &PathBuf| {
        [".names", ".srt"].iter().any(|extension| name(file).ends_with(extension))
            || file.iter().any(|part| part == "partitions")
    };
    let mut lists: Vec<_> =
        files.into_iter().chain(files_below(list_folder)).filter(is_list).collect();
    lists.extend(nearest_file(folder, &csu_places("trainingcd.srt")));
    lists
}
