//! Stand-ins for FERET.

mod encode;
mod lists;

use std::path::Path;

use anyhow::{Result, ensure};
use gaborface_datasets::feret::{Edition, Options};
use gaborface_tensor::{Eyes, Point, Size};

use self::lists::Lists;
use super::tree::Tree;
use super::{Scale, portrait};

const GREY_SIZE: Size = Size::new(256, 384);
const COLOUR_SIZE: Size = Size::new(512, 768);
const NIST_PARTITIONS: &str = "colorferet/colorferet/dvd2/gray_feret_cd2/partitions";

/// Which form of FERET to imitate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum FeretLayout {
    /// The grey CDs inside NIST's download.
    #[default]
    Nist,
    /// Loose grey images, with CSU's lists and coordinates.
    Csu,
    /// Color FERET.
    Colour,
}

/// Writes a stand-in into `folder`, which must be new, empty or an earlier rehearsal, and returns
/// the options that read it.
pub fn write_feret(folder: &Path, layout: FeretLayout, scale: Scale<'_>) -> Result<Options> {
    let (tree, training_list) = plan(layout, scale)?;
    tree.write(folder)?;
    Ok(Options {
        edition: if layout == FeretLayout::Colour { Edition::Colour } else { Edition::Grey },
        // The real list is found by its digest.
        training_list: matches!(scale, Scale::Invented(_)).then(|| folder.join(training_list)),
        ..Options::default()
    })
}

/// The files, and the path of the training list among them.
pub(super) fn plan(layout: FeretLayout, scale: Scale<'_>) -> Result<(Tree, String)> {
    let lists = match scale {
        Scale::Invented(people) => Lists::invent(people),
        Scale::Full(folder) => {
            ensure!(
                layout != FeretLayout::Colour,
                "Color FERET's lists are not public; rehearse it at the small size"
            );
            Lists::read(&folder.join("csu-faceideval-5.0"))?
        }
    };
    Ok(match layout {
        FeretLayout::Nist => nist(&lists),
        FeretLayout::Csu => csu(&lists),
        FeretLayout::Colour => colour(&lists),
    })
}

fn lines<'a>(names: impl IntoIterator<Item = &'a String>, line: impl Fn(&str) -> String) -> String {
    names.into_iter().map(|name| line(name)).collect()
}

fn add_tiff(tree: &mut Tree, folder: &str, name: &str, eyes: Eyes) {
    let name = name.to_owned();
    tree.file(format!("{folder}/{name}.tif.bz2"), move || {
        encode::bzip2(&encode::tiff(&portrait(&name, GREY_SIZE, eyes), &name)?)
    });
}

/// In NIST's files the left eye is the subject's, on the right of the image.
fn eye_lines(eyes: Eyes, key_ending: &str) -> String {
    let line = |side, eye: Point| format!("{side}_eye_{key_ending}{} {}\n", eye.x, eye.y);
    line("left", eyes.right()) + &line("right", eyes.left())
}

fn nist(lists: &Lists) -> (Tree, String) {
    let mut tree = Tree::default();
    let dvd = "colorferet/colorferet/dvd2";
    for (name, &eyes) in &lists.eyes {
        let data = format!("{dvd}/gray_feret_cd{}/data", if &name[..5] < "00700" { 1 } else { 2 });
        add_tiff(&mut tree, &format!("{data}/images"), name, eyes);
        let points = match lists.unannotated.iter().position(|other| other == name) {
            Some(index) if index % 2 == 0 => "left_eye_coords= \nright_eye_coords= \n".to_owned(),
            Some(_) => String::new(),
            None => eye_lines(eyes, "coords= "),
        };
        let ground_truth = format!("# {name}\nid= {}\n{points}nose_tip_coords= 1 2\n", &name[..5]);
        tree.text(format!("{data}/ground_truths/name_value/{name}.gnd"), ground_truth);
        tree.text(format!("{data}/ground_truths/xml/{name}.gnd.xml"), "<Recordings/>\n");
    }

    let files = [
        "gallery",
        "probe_fafb_expression",
        "probe_fafc_diffcamera_diffillum",
        "probe_dup1_temporal_zero_to_34_months",
        "probe_dup2_at_least_18_months",
    ];
    for (file, names) in files.iter().zip(&lists.tested) {
        let list = lines(names, |name| format!("{name}\r\n"));
        tree.text(format!("{NIST_PARTITIONS}/by_previously_reported/feret/{file}.names"), list);
        // Lists of like names that are not the protocol's.
        let decoy = format!("{}\n", lists.training[0]);
        tree.text(format!("{NIST_PARTITIONS}/by_facial_expression/{file}.names"), &decoy);
        tree.text(format!("{dvd}/gray_feret_cd1/test/{file}.names"), decoy);
    }
    // NIST's download may have no such list.
    let training = format!("{NIST_PARTITIONS}/training_cd.names");
    tree.text(&training, lines(&lists.training, |name| format!("{name}\n")));
    (tree, training)
}

fn csu(lists: &Lists) -> (Tree, String) {
    let mut tree = Tree::default();
    let mut coordinates = String::new();
    for (name, &eyes) in &lists.eyes {
        add_tiff(&mut tree, "data/FERET/source", name, eyes);
        let (left, right) = (eyes.left(), eyes.right());
        let rest = if lists.unannotated.contains(name) { "" } else { "   1 2   3 4   " };
        coordinates += &format!("{name}   {} {}\t{} {}{rest}\n", left.x, left.y, right.x, right.y);
    }
    tree.text("imagelists/coords.3368", coordinates);
    tree.text(format!("data/FERET/normSep2002pgm/{}.pgm", lists.tested[0][0]), "P2 1 1 255 0\n");

    let files = ["feret_gallery", "fafb", "fafc", "dup1", "dup2", "trainingcd"];
    for (file, names) in files.iter().zip(lists.tested.iter().chain([&lists.training])) {
        let people = names.chunk_by(|a, b| a[..5] == b[..5]);
        let list: String = people.map(|names| names.join(".sfi \t") + ".sfi \n").collect();
        tree.text(format!("imagelists/{file}.srt"), list);
    }
    (tree, "imagelists/trainingcd.srt".to_owned())
}

fn colour(lists: &Lists) -> (Tree, String) {
    let rename = |grey: &str| {
        let pose = if matches!(&grey[5..7], "fa" | "ba") { "fa" } else { "fb" };
        let letter = if grey.len() > 17 { "_a" } else { "" };
        format!("{}_{}_{pose}{letter}", &grey[..5], &grey[grey.len() - 6..])
    };
    let mut tree = Tree::default();
    let [fa, fb, fc, dup1, dup2] = &lists.tested;
    for (grey, &eyes) in lists.eyes.iter().filter(|(name, _)| !fc.contains(name)) {
        let (name, subject) = (rename(grey), &grey[..5]);
        let data = format!("colorferet/dvd{}/data", if subject < "00740" { 1 } else { 2 });
        let eyes = eyes.map(|eye| Point::new(2.0 * eye.x, 2.0 * eye.y));
        let points = if lists.unannotated.contains(grey) {
            String::new()
        } else {
            eye_lines(eyes, "coordinates=")
        };
        let truths = format!("{data}/ground_truths/name_value/{subject}");
        tree.text(format!("{truths}/{name}.txt"), format!("glasses=No\n{points}"));
        if fa.contains(grey) {
            tree.text(format!("{truths}/{subject}.txt"), format!("id=cfrS{subject}\n"));
        }
        tree.file(format!("{data}/thumbnails/{subject}/{name}.ppm.bz2"), || {
            encode::bzip2(b"P3 1 1 255 0 0 0\n")
        });
        tree.file(format!("{data}/images/{subject}/{name}.ppm.bz2"), move || {
            encode::bzip2(&encode::ppm(&portrait(&name, COLOUR_SIZE, eyes)))
        });
    }
    let line = |grey: &str| format!("{} {}.ppm\n", &grey[..5], rename(grey));
    for (file, names) in [("fa", fa), ("fb", fb), ("dup1", dup1), ("dup2", dup2)] {
        tree.text(format!("colorferet/dvd1/doc/partitions/{file}.txt"), lines(names, line));
    }
    tree.text("training.txt", lines(&lists.training, line));
    (tree, "training.txt".to_owned())
}
