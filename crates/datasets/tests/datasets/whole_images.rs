use std::fs;

use gaborface_datasets::{Error, Orl, YaleB};
use tempfile::TempDir;

use crate::put;

fn put_orl(folder: &TempDir, name: &str) {
    for image in 0..30 {
        put(folder, &format!("{name}/s{}/{}.pgm", image / 10 + 1, image % 10 + 1), "");
    }
    put(folder, &format!("{name}/README"), "");
}

#[test]
fn orl_is_found_from_above_and_within_but_not_from_beside_or_twice() {
    let folder = TempDir::new().unwrap();
    put_orl(&folder, "att_faces");
    for start in ["", "att_faces", "att_faces/s2"] {
        assert_eq!(Orl::open(folder.path().join(start)).unwrap().samples[9].id, "s1/10");
    }
    put(&folder, "other/notes", "");
    assert!(matches!(Orl::open(folder.path().join("other")), Err(Error::NotFound { .. })));
    put_orl(&folder, "orl");
    assert!(matches!(Orl::open(&folder), Err(Error::Ambiguous { .. })));
}

#[test]
fn orl_splits_wrap_round_and_keep_a_missing_image() {
    let folder = TempDir::new().unwrap();
    put_orl(&folder, "orl");
    fs::remove_file(folder.path().join("orl/s2/3.pgm")).unwrap();
    let orl = Orl::open(&folder).unwrap();
    assert_eq!(orl.splits[9].training, [0, 9, 10, 19, 20, 29]);
    assert!(orl.splits.iter().all(|split| split.probes.len() == 24));
    assert_eq!(orl.preflight.missing_files, ["s2/3"]);
    let warnings = orl.preflight.warnings();
    assert_eq!(warnings[1], "people: 3, but the published protocol has 40");
    assert!(warnings[2].contains("cannot be compared with published"));
}

#[test]
fn yale_is_divided_by_light_and_tells_litter_and_bad_files_from_missing_ones() {
    let folder = TempDir::new().unwrap();
    let file = |person, ending| format!("CroppedYale/yaleB0{person}/yaleB0{person}_P00{ending}");
    let lights =
        ["A+000E+00.pgm", "A-025E+00.pgm", "A-035E+40.pgm", "A+070E+00.pgm", "A+130E+20.pgm"];
    for person in [1, 2] {
        for ending in lights.iter().chain(&["_Ambient.pgm", ".info"]) {
            put(&folder, &file(person, *ending), "");
        }
    }
    let path = |ending| folder.path().join(file(2, ending));
    fs::rename(path(lights[3]), path("A+070E+00.pgm.bad")).unwrap();
    fs::remove_file(path(lights[4])).unwrap();
    let yale = YaleB::open(&folder).unwrap();
    assert_eq!(yale.subsets.map(|subset| subset.len()), [2, 2, 2, 1, 2]);
    assert_eq!(yale.preflight.missing_files, ["yaleB02_P00A+130E+20"]);
    assert!(yale.preflight.to_string().contains("cannot be compared with published"));

    put(&folder, "CroppedYale/yaleB01/yaleB01_P01A+000E+00.pgm", "");
    assert!(matches!(YaleB::open(&folder), Err(Error::WrongEdition { .. })));
}
