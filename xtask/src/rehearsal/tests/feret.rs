use std::fs;

use gaborface_datasets::feret::{Options, TrainingSource};
use gaborface_datasets::{Error, Feret};
use gaborface_io::read_grey;
use tempfile::TempDir;

use super::{badly_cropped, written};
use crate::rehearsal::feret::plan;
use crate::rehearsal::{FeretLayout, Scale, pick, portrait, write_feret};

fn rehearse(layout: FeretLayout, people: usize) -> (TempDir, Feret) {
    let folder = TempDir::new().unwrap();
    let options = write_feret(folder.path(), layout, Scale::Invented(people)).unwrap();
    let feret = Feret::open(&folder, &options).unwrap();
    assert!(feret.preflight.is_complete());
    (folder, feret)
}

/// The name, size and number unseen in training of each probe set.
fn probe_counts(feret: &Feret) -> Vec<(&str, usize, usize)> {
    feret.probes.iter().map(|set| (set.name, set.all.len(), set.unseen.len())).collect()
}

#[test]
fn nists_tree_is_read_past_its_decoys_and_every_kind_of_tiff_is_exact() {
    let (_folder, feret) = rehearse(FeretLayout::Nist, 15);
    assert_eq!(feret.gallery.len(), 15);
    assert_eq!(
        probe_counts(&feret),
        [("fb", 15, 7), ("fc", 5, 5), ("dup1", 15, 7), ("dup2", 7, 7)]
    );
    assert_eq!(feret.training.len(), 15 + 8 + 8);
    assert_eq!(feret.preflight.skipped_training, ["00690fa010_941201", "00720fa010_941201"]);
    assert!(matches!(feret.training_source, TrainingSource::Listed(_)));
    assert!(!feret.preflight.is_as_published());

    for sample in &feret.samples {
        let image = read_grey(&sample.path).unwrap();
        assert!(image == portrait(&sample.id, image.size(), sample.eyes.unwrap()), "{}", sample.id);
    }
    let kinds: std::collections::HashSet<_> =
        feret.samples.iter().map(|sample| pick(&sample.id, 18)).collect();
    assert!([0, 3, 6, 9, 12, 15].iter().all(|palette| kinds.contains(palette)), "{kinds:?}");
}

#[test]
fn csus_files_give_eyes_that_nist_lacks() {
    let (folder, feret) = rehearse(FeretLayout::Csu, 3);
    let from_within = Feret::open(folder.path().join("data/FERET"), &Options::default()).unwrap();
    assert_eq!(from_within.samples[0], feret.samples[0]);
    assert_eq!(probe_counts(&feret), [("fb", 3, 1), ("fc", 1, 1), ("dup1", 3, 1), ("dup2", 1, 1)]);
    assert_eq!((feret.training.len(), feret.preflight.skipped_training.len()), (9, 0));
    assert_eq!(badly_cropped(&feret.samples), [""; 0]);
}

#[test]
fn colour_feret_is_another_protocol_and_never_passes_for_the_grey_one() {
    let (folder, feret) = rehearse(FeretLayout::Colour, 3);
    assert_eq!(probe_counts(&feret), [("fb", 3, 1), ("dup1", 3, 1), ("dup2", 1, 1)]);
    assert_eq!(
        feret.preflight.notes,
        ["Color FERET is a different protocol from the published, grey one"]
    );
    assert_eq!(badly_cropped(&feret.samples), [""; 0]);
    assert!(matches!(Feret::open(&folder, &Options::default()), Err(Error::NotFound { .. })));
}

#[test]
fn the_copy_is_found_from_above_and_within_and_trains_on_fa_without_a_list() {
    let folder = written(plan(FeretLayout::Nist, Scale::Invented(3)).unwrap().0.hollow());
    for start in [
        "",
        "colorferet",
        "colorferet/colorferet/dvd2",
        "colorferet/colorferet/dvd2/gray_feret_cd1/data/images",
    ] {
        let feret = Feret::open(folder.path().join(start), &Options::default()).unwrap();
        assert_eq!(
            (&feret.training, feret.training_source),
            (&feret.gallery, TrainingSource::GalleryOnly)
        );
        assert!(feret.preflight.to_string().contains("training on fa alone"));
    }
}

#[test]
fn a_probe_without_a_file_or_eyes_stays_and_is_named() {
    let folder = written(plan(FeretLayout::Nist, Scale::Invented(3)).unwrap().0.hollow());
    let data = folder.path().join("colorferet/colorferet/dvd2/gray_feret_cd2/data");
    fs::remove_file(data.join("images/00720fb011d_930202.tif.bz2")).unwrap();
    fs::remove_file(data.join("ground_truths/name_value/00750bj010_960303.gnd")).unwrap();
    let feret = Feret::open(&folder, &Options::default()).unwrap();
    assert_eq!(feret.probes[0].all.len(), 3);
    assert_eq!(feret.preflight.missing_files, ["00720fb011d_930202"]);
    assert_eq!(feret.preflight.missing_eyes, ["00750bj010_960303"]);
}

#[test]
fn data_images_wins_and_any_other_clash_or_a_wrong_size_stops_the_run() {
    let folder = written(plan(FeretLayout::Nist, Scale::Invented(3)).unwrap().0.hollow());
    let data = folder.path().join("colorferet/colorferet/dvd2/gray_feret_cd2/data");
    let open = || Feret::open(&folder, &Options::default());
    let (before, name) = (open().unwrap().samples, "00720fb011d_930202");
    for (place, pixel) in [("thumbnails", 1), ("smaller", 2)] {
        fs::create_dir_all(data.join(place)).unwrap();
        fs::write(data.join(format!("{place}/{name}.tif.bz2")), format!("P2 1 1 255 {pixel}\n"))
            .unwrap();
    }
    assert_eq!(open().unwrap().samples, before);
    fs::remove_file(data.join(format!("images/{name}.tif.bz2"))).unwrap();
    assert!(matches!(open(), Err(Error::Clash { .. })));
    fs::remove_dir_all(data.join("smaller")).unwrap();
    assert!(matches!(open(), Err(Error::ImageSize { .. })));
}
