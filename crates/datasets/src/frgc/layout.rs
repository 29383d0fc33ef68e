//! Finding the images and the lists, which copies keep in several places.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Version;
use crate::locate::{at_most_one, files_below, nearest_file, search, stem_and_extensions};
use crate::names::bare;
use crate::{Database, Error};

pub(super) struct Images {
    nd1: PathBuf,
    /// The stills by name, gathered once a file is not where it is listed.
    by_name: OnceCell<HashMap<String, PathBuf>>,
}

impl Images {
    pub(super) fn find(folder: &Path) -> Result<Self, Error> {
        let has_nd1 = |folder: &Path| {
            let places = ["nd1", "FRGC-2.0-dist/nd1", "FRGC-2.0-dist/FRGC-2.0-dist/nd1"];
            let renamed =
                || ["Fall2003", "Spring2003"].iter().any(|semester| folder.join(semester).is_dir());
            let nd1 = places.iter().map(|place| folder.join(place)).find(|nd1| nd1.is_dir());
            nd1.or_else(|| renamed().then(|| folder.to_owned()))
        };
        let nd1 = at_most_one(search(folder, has_nd1), Database::Frgc)?
            .ok_or_else(|| Database::Frgc.lacks("the images (FRGC-2.0-dist/nd1)", folder))?;
        Ok(Self { nd1, by_name: OnceCell::new() })
    }

    pub(super) fn root(&self) -> &Path {
        &self.nd1
    }

    /// The file that a signature set calls `listed`. Copies differ in the case of the extension.
    pub(super) fn path(&self, listed: &str) -> PathBuf {
        let as_listed = self.nd1.join(listed.strip_prefix("nd1/").unwrap_or(listed));
        if as_listed.is_file() {
            return as_listed;
        }
        let by_name = self.by_name.get_or_init(|| {
            let still = |file: PathBuf| {
                let (stem, extension) = stem_and_extensions(&file);
                (extension == "jpg").then(|| stem.to_lowercase()).map(|stem| (stem, file))
            };
            files_below(&self.nd1).into_iter().filter_map(still).collect()
        });
        by_name.get(&bare(listed)).cloned().unwrap_or(as_listed)
    }
}

pub(super) struct Lists {
    pub(super) targets: PathBuf,
    pub(super) queries: PathBuf,
    pub(super) training: PathBuf,
    pub(super) metadata: PathBuf,
    pub(super) masks: [Option<PathBuf>; 3],
}

impl Lists {
    /// Looks in the `named` folder if there is one, else around the database's `folder` and `nd1`.
    pub(super) fn find(
        named: Option<&Path>,
        folder: &Path,
        nd1: &Path,
        version: Version,
    ) -> Result<Self, Error> {
        let (number, [targets, queries]) = match version {
            Version::One => ("1.0", ["Gallery", "Probe"]),
            Version::Two => ("2.0", ["Target", "Query"]),
        };
        let set = |role| format!("FRGC_Exp_{number}.4_{role}.xml");
        let homes = ["", "FRGC", "BEE_DIST/FRGC", "BEE_DIST/linux/FRGC/FRGC"];
        let homes = homes
            .map(|home| if home.is_empty() { String::new() } else { format!("{home}{number}/") });
        let look = |start: &Path, usual: &str, file: &str| {
            let mut places = homes.clone().map(|home| format!("{home}{usual}/{file}")).to_vec();
            places.push(file.to_owned());
            nearest_file(start, &places)
        };

        let sets = "signature_sets/experiments";
        let file = set(targets);
        let targets = match named {
            Some(named) => look(named, sets, &file),
            None => look(folder, sets, &file).or_else(|| look(nd1, sets, &file)),
        };
        let targets = targets.ok_or_else(|| {
            Database::Frgc.lacks(format!("BEE_DIST with {file}"), named.unwrap_or(folder))
        })?;

        let home = targets.parent().unwrap_or(folder);
        let required = |usual, file: String| {
            look(home, usual, &file).ok_or_else(|| Database::Frgc.lacks(file, home))
        };
        let mask = |numeral| {
            let file = format!("mask{numeral}.mtx");
            (version == Version::Two).then(|| look(home, "Experiment4/output", &file)).flatten()
        };
        Ok(Self {
            queries: required(sets, set(queries))?,
            training: required(sets, set("Training"))?,
            metadata: required("metadata", format!("FRGC_{number}_Metadata.xml"))?,
            masks: ["I", "II", "III"].map(mask),
            targets,
        })
    }
}
