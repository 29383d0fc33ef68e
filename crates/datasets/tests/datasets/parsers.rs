use std::path::Path;

use gaborface_datasets::feret::{parse_coordinates, parse_ground_truth, parse_names};
use gaborface_datasets::frgc::{parse_metadata, parse_signature_set};
use gaborface_tensor::{Eyes, Point};

const EYES: Eyes = Eyes::new(Point::new(99.5, 171.0), Point::new(161.0, 170.0));
const NAMES: &str =
    "Training\nname\nimages\\09001FA010_930101.tif.bz2,x\n\n09002 09002_930202_fa_a.ppm\n";
const COORDINATES: &str = "09001fa010_930101\t99.5 171   161 170   130 205 131 238\n";
const GROUND_TRUTH: &str = "note\nleft_eye_coords= 161 170\nright_eye_coordinates=99.5 171\n";
const SET: &str = r#"<b:set xmlns:b="x"><b:biometric-signature name="S1">
<b:presentation name="R1" file-name="a&amp;b.jpg"/></b:biometric-signature></b:set>"#;
const METADATA: &str = r#"<Any><Recording recording_id="R1">
<LeftEyeCenter x="99.5" y="171"/><RightEyeCenter x="161" y="170"/></Recording>
<Recording recording_id="R2"><LeftEyeCenter x="1" y="2"/></Recording></Any>"#;

fn path() -> &'static Path {
    Path::new("file")
}

#[test]
fn each_format_is_read() {
    assert_eq!(parse_names(path(), NAMES).unwrap(), ["09001fa010_930101", "09002_930202_fa_a"]);
    assert_eq!(parse_coordinates(path(), COORDINATES).unwrap()["09001fa010_930101"], EYES);
    assert_eq!(parse_ground_truth(path(), GROUND_TRUTH).unwrap(), Some(EYES));
    assert_eq!(parse_signature_set(path(), SET).unwrap()[0].file, "a&b.jpg");
    assert_eq!(parse_metadata(path(), METADATA).unwrap(), [("R1".to_owned(), EYES)].into());
}

#[test]
fn coordinates_are_read_as_spreadsheets_save_them() {
    for text in [
        "name,x1,y1,x2,y2\n09001fa010_930101, 99.5, 171, 161, 170,,,,\n,,,,\n",
        r#""09001fa010_930101","99.5","171","161","170""#,
        "09001fa010_930101;99,5;171;161;170",
    ] {
        assert_eq!(parse_coordinates(path(), text).unwrap()["09001fa010_930101"], EYES);
    }
}

#[test]
fn a_file_that_lists_nothing_is_refused() {
    assert!(parse_signature_set(path(), METADATA).is_err() && parse_metadata(path(), SET).is_err());
    assert!(parse_names(path(), "A title").is_err() && parse_coordinates(path(), "").is_err());
}

#[test]
fn faults_are_named_by_line() {
    let errors = [
        parse_names(path(), "09001fa010_930101\n09001fa010_930102 09001fb10_930101").err(),
        parse_names(path(), "09001fa010_930101\n9001fb010_930101").err(),
        parse_coordinates(path(), "\n09001fa010_930101 99,5 171 161 170").err(),
        parse_names(path(), "A title\n9001fb010_930101\n09001fa010_930101").err(),
        parse_coordinates(path(), "\n09001fa010_930101,,171,161,170,130,205,131,238").err(),
        parse_coordinates(path(), "\n09001fa010_930101 171 161 170 130 205 131 238").err(),
        parse_coordinates(path(), "\n09001fa010_930101,\"99,5\",\"171,5\"").err(),
        parse_coordinates(path(), &format!("{COORDINATES}09001fa010_930101 1 2 3 4")).err(),
        parse_coordinates(path(), &format!("A title\nmisspelt 1 2 3 4\n{COORDINATES}")).err(),
        parse_ground_truth(path(), "\nleft_eye_coords= 161 inf").err(),
        parse_ground_truth(path(), "\nleft_eye_coords= 161 3e38").err(),
        parse_signature_set(path(), SET.strip_suffix("</b:set>").unwrap()).err(),
        parse_signature_set(path(), &SET.replace("file-name", "file")).err(),
    ];
    for message in errors.map(|error| error.unwrap().to_string()) {
        assert!(message.starts_with("file: line 2: "), "{message}");
    }
}

#[test]
fn an_unknown_eye_and_a_nameless_presentation_are_read() {
    assert_eq!(
        parse_ground_truth(path(), &GROUND_TRUTH.replace("161 170", "unknown")).unwrap(),
        None
    );
    let set = parse_signature_set(path(), &SET.replace(r#" name="R1""#, "")).unwrap();
    assert_eq!(set[0].recording, "a&b");
}
