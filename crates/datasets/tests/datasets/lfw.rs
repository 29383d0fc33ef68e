use std::fs;

use gaborface_datasets::lfw::Edition;
use gaborface_datasets::{Error, LfwFolds, LfwOpen};
use tempfile::TempDir;

use crate::put;

const GREY: &str = "P2 1 1 255 9\n";
const COLOUR: &str = "P3 1 1 255 9 0 0\n";

fn copy(editions: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (edition, content) in editions {
        for (name, images) in [("Ada", 22), ("Bo", 1), ("Cy", 2), ("Di", 1)] {
            (1..=images).for_each(|image| {
                put(&folder, &format!("{edition}/{name}/{name}_{image:04}.jpg"), content)
            });
        }
    }
    put(&folder, "peopleDevTrain.txt", "2\nAda\t22\nBo\t1\n");
    put(&folder, "peopleDevTest.txt", "2\nCy\t2\nDi\t1\n");
    put(&folder, "people.txt", "2\n2\nAda\t22\nBo\t1\n2\nCy\t2\nDi\t1\n");
    put(&folder, "pairs.txt", "2\t1\nAda\t1\t22\nAda\t2\tBo\t1\nCy\t1\t2\nCy\t1\tDi\t1\n");
    folder
}

#[test]
fn the_open_split_is_found_from_above_and_within() {
    let folder = copy(&[("lfw", COLOUR), ("lfw2", GREY)]);
    for start in ["", "lfw2", "lfw2/Ada"] {
        let lfw = LfwOpen::open(folder.path().join(start), None).unwrap();
        assert_eq!((lfw.training.len(), lfw.gallery, lfw.probes), (20, vec![20, 22], vec![21]));
        assert!(
            lfw.samples[0].path.ends_with("lfw2/Ada/Ada_0001.jpg")
                && lfw.preflight.notes.is_empty()
        );
    }
}

#[test]
fn the_original_photos_are_taken_if_they_are_asked_for_or_alone() {
    let all = copy(&[("lfw", COLOUR), ("lfw2", GREY), ("lfw_funneled", COLOUR)]);
    let alone = copy(&[("lfw", COLOUR)]);
    for (folder, wanted) in [(&all, Some(Edition::Original)), (&alone, None)] {
        let lfw = LfwOpen::open(folder, wanted).unwrap();
        assert_eq!((lfw.edition, lfw.samples[0].eyes), (Edition::Original, None));
        assert!(
            lfw.samples[0].path.ends_with("lfw/Ada/Ada_0001.jpg") && lfw.preflight.is_complete()
        );
    }
    let aligned = copy(&[("lfw2", GREY), ("lfw-deepfunneled", COLOUR)]);
    let error = LfwFolds::open(aligned, Some(Edition::Original)).unwrap_err();
    assert!(matches!(error, Error::WrongEdition { .. }), "{error}");
}

#[test]
fn other_editions_are_refused_or_flagged() {
    let error = LfwOpen::open(copy(&[("lfw-a", COLOUR)]), None).unwrap_err();
    assert!(matches!(error, Error::WrongEdition { .. }), "{error}");
    let notes = LfwOpen::open(copy(&[("lfw", GREY)]), None).unwrap().preflight.notes;
    assert!(notes[0].contains("only because its images are grey"));
}

#[test]
fn folds_keep_their_pairs_and_never_share_a_person() {
    let folder = copy(&[("lfw-a", GREY)]);
    fs::remove_file(folder.path().join("lfw-a/Ada/Ada_0022.jpg")).unwrap();
    let lfw = LfwFolds::open(&folder, None).unwrap();
    assert_eq!((lfw.folds[0].images.len(), lfw.folds[1].images.len()), (22, 3));
    for fold in &lfw.folds {
        assert_eq!(fold.pairs.iter().map(|pair| pair.same).collect::<Vec<_>>(), [true, false]);
    }
    assert_eq!(lfw.preflight.missing_files, ["Ada_0022"]);

    put(&folder, "pairs.txt", "2\t1\nAda\t1\tCy\t1\n");
    assert!(
        LfwFolds::open(&folder, None)
            .unwrap_err()
            .to_string()
            .contains("line 2: the pair is not within one fold")
    );
}

#[test]
fn a_header_is_passed_over_and_a_repeated_or_unknown_person_is_refused() {
    let folder = copy(&[("lfw-a", GREY)]);
    put(&folder, "peopleDevTest.txt", "Test people\r\nname,images\r\nCy,2\r\nDi,1\r\n");
    assert_eq!(LfwOpen::open(&folder, None).unwrap().test.len(), 3);
    for (list, problem) in [
        ("Cy 2\nAda 1\n", "line 2: `Ada` has been listed before"),
        ("Cy 2\nCy 2\n", "line 2: `Cy` has been listed before"),
        ("", "line 1: nobody is listed"),
    ] {
        put(&folder, "peopleDevTest.txt", list);
        assert!(
            LfwOpen::open(&folder, None).unwrap_err().to_string().contains(problem),
            "{problem}"
        );
    }
    put(&folder, "pairs.txt", "Ada 1 BO 1\n");
    assert!(
        LfwFolds::open(&folder, None)
            .unwrap_err()
            .to_string()
            .contains("`BO` is not in people.txt")
    );
}
