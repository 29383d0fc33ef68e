//! The names, lists and eyes of a FERET stand-in.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use gaborface_datasets::feret::{parse_coordinates, parse_names};
use gaborface_io::read_text;
use gaborface_tensor::{Eyes, Point};

use crate::rehearsal::pick;

/// CSU annotated this many training images itself, and put them last in its file.
const ANNOTATED_BY_CSU: usize = 5;

#[derive(Default)]
pub(super) struct Lists {
    /// fa, fb, fc, dup1 and dup2.
    pub(super) tested: [Vec<String>; 5],
    pub(super) training: Vec<String>,
    /// Where each image's eyes are.
    pub(super) eyes: BTreeMap<String, Eyes>,
    /// The training images for which NIST gives no eyes.
    pub(super) unannotated: Vec<String>,
}

impl Lists {
    /// The real lists and eyes, from the folder of CSU's files.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let list = |name: &str| -> Result<Vec<String>> {
            let path = folder.join(format!("{name}.srt"));
            Ok(parse_names(&path, &read_text(&path)?)?)
        };
        let path = folder.join("coords.3368");
        let coordinates = read_text(&path)?;
        let names = parse_names(&path, &coordinates)?;
        Ok(Self {
            tested: [
                list("feret_gallery")?,
                list("fafb")?,
                list("fafc")?,
                list("dup1")?,
                list("dup2")?,
            ],
            training: list("trainingcd")?,
            eyes: parse_coordinates(&path, &coordinates)?.into_iter().collect(),
            unannotated: names.into_iter().rev().take(ANNOTATED_BY_CSU).collect(),
        })
    }

    /// Lists that overlap as the real ones do, with subjects on both sides of 700 and of 740.
    pub(super) fn invent(people: usize) -> Self {
        let mut lists = Self::default();
        let [fa, fb, fc, dup1, dup2] = &mut lists.tested;
        for person in 0..people {
            let name = |ending| format!("{:05}{ending}", 690 + 30 * person);
            let (neutral, expressive) = match person % 3 {
                0 => (name("fa010_930101"), name("fb010_930101")),
                1 => (name("fa011d_930202"), name("fb011d_930202")),
                _ => {
                    fc.push(name("bk010_960303"));
                    (name("ba010_960303"), name("bj010_960303"))
                }
            };
            if person % 2 == 0 {
                lists.training.extend([neutral.clone(), expressive.clone(), name("fa010_940404")]);
                dup1.push(name("fa010_940404"));
            } else {
                dup1.push(name("fb001_970505"));
                dup2.push(name("fb001_970505"));
            }
            if person < 2 {
                lists.unannotated.push(name("fa010_941201"));
                lists.training.push(name("fa010_941201"));
            }
            fa.push(neutral);
            fb.push(expressive);
        }
        let names = lists.tested.iter().flatten().chain(&lists.training);
        lists.eyes = names.map(|name| (name.clone(), invent_eyes(name))).collect();
        lists
    }
}

/// Some of the real coordinates end in a half, too.
fn invent_eyes(name: &str) -> Eyes {
    let vary = |count| pick(name, count) as f32 / 2.0;
    Eyes::new(
        Point::new(90.0 + vary(19), 160.0 + vary(17)),
        Point::new(155.0 + vary(23), 160.0 + vary(13)),
    )
}
