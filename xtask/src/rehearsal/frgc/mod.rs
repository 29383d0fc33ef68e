//! Stand-ins for FRGC, with the canvas and the coordinates scaled down.

mod recordings;
mod xml;

use std::path::Path;

use anyhow::{Result, ensure};
use gaborface_datasets::frgc::{Options, Version};
use gaborface_eval::files::bee;
use gaborface_eval::{MASK_GENUINE, MASK_IMPOSTOR, MASK_UNUSED};
use gaborface_tensor::Matrix;
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder};

use self::recordings::{Recording, Recordings};
use super::tree::Tree;
use super::{Scale, pick, portrait};

/// EXIF data that asks for a quarter turn, which FRGC's coordinates ignore.
const QUARTER_TURN: &[u8] = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";

/// Where a copy keeps `BEE_DIST`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Placement {
    /// In `FRGC-2.0-dist`, beside `nd1`.
    #[default]
    Inside,
    /// There too, with its content further down, in `linux/FRGC`.
    Linux,
    /// Beside `FRGC-2.0-dist`.
    Sibling,
    /// Beside a `FRGC-2.0-dist` that holds another.
    Doubled,
}

/// Which form of FRGC to imitate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrgcLayout {
    /// Which experiment.
    pub version: Version,
    /// Where the lists are.
    pub placement: Placement,
    /// Whether version 2 has its mask files. Only mask III follows the real one's rule.
    pub masks: bool,
}

impl Default for FrgcLayout {
    fn default() -> Self {
        Self { version: Version::Two, placement: Placement::Inside, masks: true }
    }
}

/// Writes a stand-in into `folder`, which must be new, empty or an earlier rehearsal, and returns
/// the options that read it.
pub fn write_frgc(folder: &Path, layout: FrgcLayout, scale: Scale<'_>) -> Result<Options> {
    plan(layout, scale)?.write(folder)?;
    Ok(Options { version: layout.version, ..Options::default() })
}

pub(super) fn plan(layout: FrgcLayout, scale: Scale<'_>) -> Result<Tree> {
    let recordings = match scale {
        Scale::Invented(people) => Recordings::invent(people, layout.version),
        Scale::Full(folder) => {
            ensure!(
                layout.version == Version::Two,
                "the lists of FRGC 1.0 are not public; rehearse it at the small size"
            );
            Recordings::read(&folder.join("pyvision"))?
        }
    };
    let (images, bee) = match layout.placement {
        Placement::Inside => ("FRGC-2.0-dist", "FRGC-2.0-dist/BEE_DIST"),
        Placement::Linux => ("FRGC-2.0-dist", "FRGC-2.0-dist/BEE_DIST/linux/FRGC"),
        Placement::Sibling => ("FRGC-2.0-dist", "BEE_DIST"),
        Placement::Doubled => ("FRGC-2.0-dist/FRGC-2.0-dist", "BEE_DIST"),
    };
    let (number, [targets, queries]) = match layout.version {
        Version::One => ("1.0", ["Gallery", "Probe"]),
        Version::Two => ("2.0", ["Target", "Query"]),
    };

    let mut tree = Tree::default();
    let home = format!("{bee}/FRGC{number}");
    let sets = [
        (targets, &recordings.targets),
        (queries, &recordings.queries),
        ("Training", &recordings.training),
    ];
    for (role, set) in sets {
        let file = format!("{home}/signature_sets/experiments/FRGC_Exp_{number}.4_{role}.xml");
        tree.text(file, xml::signature_set(set));
    }
    let all = || sets.iter().flat_map(|(_, set)| set.iter());
    tree.text(format!("{home}/metadata/FRGC_{number}_Metadata.xml"), xml::metadata(all()));
    all().for_each(|recording| add_image(&mut tree, images, recording.clone()));
    tree.text(
        format!("{images}/nd1/Fall2003range/{}.ppm", recordings.targets[0].name()),
        "P3 1 1 255 0 0 0\n",
    );
    if layout.masks && layout.version == Version::Two {
        add_masks(&mut tree, &format!("{home}/Experiment4/output"), &recordings);
    }
    Ok(tree)
}

fn add_image(tree: &mut Tree, folder: &str, recording: Recording) {
    // Some copies differ from their lists in the case of the extension.
    let variant = pick(recording.name(), 8);
    let file =
        if variant == 0 { recording.file.replace(".jpg", ".JPG") } else { recording.file.clone() };
    tree.file(format!("{folder}/{file}"), move || {
        let image = portrait(recording.name(), recording.canvas, recording.eyes);
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 90);
        if variant == 1 {
            encoder.set_exif_metadata(QUARTER_TURN.to_vec())?;
        }
        let (width, height) = (image.size().width as u32, image.size().height as u32);
        encoder.write_image(image.as_slice(), width, height, ExtendedColorType::L8)?;
        Ok(bytes)
    });
}

/// The masks are stand-ins too: I pairs within a semester, II within the year, and III across.
fn add_masks(tree: &mut Tree, folder: &str, recordings: &Recordings) {
    let traits = |set: &[Recording]| -> Vec<_> {
        let of = |recording: &Recording| {
            (crc32fast::hash(recording.subject.as_bytes()), recording.file.contains("Spring2004"))
        };
        set.iter().map(of).collect()
    };
    // Whether a pair is used, by whether its query and its target are from spring.
    let rules = [
        ("I", [[true, false], [false, true]]),
        ("II", [[true; 2]; 2]),
        ("III", [[false; 2], [true, false]]),
    ];
    for (numeral, is_used) in rules {
        let (queries, targets) = (traits(&recordings.queries), traits(&recordings.targets));
        tree.file(format!("{folder}/mask{numeral}.mtx"), move || {
            let mut mask = Matrix::zeros(queries.len(), targets.len());
            for (row, &(person, spring)) in
                mask.as_mut_slice().chunks_mut(targets.len()).zip(&queries)
            {
                for (entry, &(other, other_spring)) in row.iter_mut().zip(&targets) {
                    *entry = match (
                        is_used[usize::from(spring)][usize::from(other_spring)],
                        person == other,
                    ) {
                        (false, _) => MASK_UNUSED,
                        (true, true) => MASK_GENUINE,
                        (true, false) => MASK_IMPOSTOR,
                    };
                }
            }
            let mut bytes = Vec::new();
            bee::write_mask(
                &mut bytes,
                mask.view(),
                "/elsewhere/target.xml",
                "/elsewhere/query.xml",
            )?;
            Ok(bytes)
        });
    }
}
