//! Galleries that a released version wrote must open, score as they did, and take more people.

use std::fs;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use gaborface::{Face, Landmarks, Model};
use gaborface_gallery::{
    Enrolled, Eyes, FaceSource, Gallery, Image, ModelChoice, Point, Portrait, SCHEMA_VERSION,
    SearchParams, Size,
};
use gaborface_synth::{Person, Shot};

const PHOTO: Size = Size::new(48, 56);
const EYES: Eyes = Eyes::new(Point::new(15.5, 23.0), Point::new(32.0, 23.5));
const PEOPLE: [(&str, usize); 2] = [("Ada", 2), ("Zo\u{eb} O'Brien", 1)];

fn folder(version: i32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/gallery-schema-{version}"))
}

fn portrait(pixels: &[u8], eyes: Option<Eyes>) -> Portrait {
    Portrait::new(Image::new(pixels.to_vec(), PHOTO).unwrap().view(), eyes).unwrap()
}

/// An enrolled photo of Ada, another of her, and one of a stranger.
fn probes(folder: &Path) -> Vec<Portrait> {
    let pixels = fs::read(folder.join("probes.grey")).unwrap();
    pixels.chunks(PHOTO.area()).map(|pixels| portrait(pixels, Some(EYES))).collect()
}

/// Each probe's score for each person, then the threshold.
fn outcome(gallery: &Gallery, probes: &[Portrait]) -> Vec<f32> {
    let identifier = gallery.identifier(SearchParams::default()).unwrap();
    let scores = |probe| {
        let found = identifier.identify(probe).unwrap().candidates;
        PEOPLE.map(|(name, _)| found.iter().find(|one| one.name == name).unwrap().score)
    };
    probes.iter().flat_map(scores).chain([identifier.threshold().score]).collect()
}

fn exercise(folder: &Path) {
    let (scratch, probes) = (tempfile::tempdir().unwrap(), probes(folder));
    let copy = scratch.path().join("copy.db");
    fs::write(&copy, fs::read(folder.join("family.db")).unwrap()).unwrap();
    let mut gallery = Gallery::open(&copy).unwrap();
    gallery.check().unwrap();
    let people = gallery.people().unwrap();
    assert!(people.iter().map(|person| (person.name.as_str(), person.photos)).eq(PEOPLE));

    let text = fs::read_to_string(folder.join("scores.txt")).unwrap();
    let expected: Vec<f32> = text.lines().map(|line| line.parse().unwrap()).collect();
    let found = outcome(&gallery, &probes);
    assert_eq!(found.len(), expected.len());
    // Instruction sets round differently, which can move a quantised value by one step.
    let is_close = |index: usize| (found[index] - expected[index]).abs() < 1e-3;
    let threshold = found.len() - 1;
    assert!((0..threshold).all(is_close), "{found:?}, not {expected:?}");
    assert!(found[threshold] > expected[threshold] - 1e-3, "a threshold may only become safer");
    assert!(
        fs::read(&copy).unwrap() == fs::read(folder.join("family.db")).unwrap(),
        "reading wrote"
    );

    let outcomes = gallery.enroll([("Ada", probes[0].clone()), ("Cy", probes[2].clone())]).unwrap();
    assert!(matches!(outcomes[..], [Ok(Enrolled::Already), Ok(Enrolled::Added)]));
    gallery.check().unwrap();
    let identifier = gallery.identifier(SearchParams::default()).unwrap();
    let best = |probe| identifier.identify(probe).unwrap().candidates[0].name;
    assert!(probes.iter().map(best).eq(["Ada", "Ada", "Cy"]));
}

#[test]
fn stored_galleries_open_score_as_they_did_and_grow() {
    (1..=SCHEMA_VERSION).for_each(|version| exercise(&folder(version)));
}

#[test]
fn a_stored_gallery_with_a_trained_model_keeps_its_scores_and_moves_to_the_built_in_one() {
    let (scratch, probes) = (tempfile::tempdir().unwrap(), probes(&folder(1)));
    let copy = scratch.path().join("copy.db");
    fs::write(&copy, fs::read(folder(1).join("trained.db")).unwrap()).unwrap();
    let mut gallery = Gallery::open(&copy).unwrap();
    let model = Model::load(folder(1).join("../model-format-1/best.model")).unwrap();
    let own = model.templates([&probes[0]]).unwrap();
    let (found, expected) =
        (outcome(&gallery, &probes)[0], model.scores(&own, &own).unwrap()[(0, 0)]);
    assert!((found / expected - 1.0).abs() < 5e-3, "{found}, not {expected}");

    gallery.enroll([("Cy", probes[2].clone())]).unwrap();
    let nobody = Vec::<(&str, Portrait)>::new();
    gallery.enroll_with(nobody, ModelChoice::Trained(gaborface_general::model())).unwrap();
    gallery.check().unwrap();
    let identifier = gallery.identifier(SearchParams::default()).unwrap();
    assert_eq!(identifier.identify(&probes[2]).unwrap().name, Some("Cy"));
}

#[test]
fn schema_1_migrates_whole_or_not_at_all() {
    let scratch = tempfile::tempdir().unwrap();
    let copy = scratch.path().join("copy.db");
    fs::write(&copy, fs::read(folder(1).join("family.db")).unwrap()).unwrap();
    // Names that version 1 took, and that nobody can be given now.
    let db = rusqlite::Connection::open(&copy).unwrap();
    for (face, name) in [(1, "Ａｄａ"), (3, "unknown")] {
        let template = "SELECT template FROM faces WHERE id = ?";
        let template: Vec<u8> = db.query_row(template, [face], |row| row.get(0)).unwrap();
        let sum = crc32fast::hash(&[name.as_bytes(), &template].concat());
        db.execute("UPDATE faces SET name = ?, checksum = ? WHERE id = ?", (name, sum, face))
            .unwrap();
    }
    let (before, mut gallery) = (fs::read(&copy).unwrap(), Gallery::open(&copy).unwrap());
    let sources = gallery.faces("Ada").unwrap().into_iter().map(|face| face.source);
    assert_eq!(Vec::from_iter(sources), [None, None]);

    gallery.watch(|step| if step.stage == "saving" { Break(()) } else { Continue(()) });
    gallery.rename("unknown", "Cy").unwrap_err();
    assert!(fs::read(&copy).unwrap() == before);

    gallery.watch(|_| Continue(()));
    gallery.rename("unknown", "Cy").unwrap();
    let people = gallery.people().unwrap();
    assert!(people.iter().map(|one| (one.name.as_str(), one.photos)).eq([("Ada", 2), ("Cy", 1)]));
    gallery.check().unwrap();
}

/// Raising `SCHEMA_VERSION` calls for a new fixture beside the old: run this with
/// `GABORFACE_WRITE_FIXTURES=1`. Otherwise it checks that a new one would pass.
#[test]
fn a_tiny_gallery_is_made() {
    let scratch = tempfile::tempdir().unwrap();
    let writing = std::env::var_os("GABORFACE_WRITE_FIXTURES").is_some();
    let out = if writing { folder(SCHEMA_VERSION) } else { scratch.path().join("fixture") };
    fs::create_dir(&out).expect("fixtures that exist are never written again");

    let photo = |who, shot| Person::new(who).render(&Shot::new(shot, 0.3), PHOTO, EYES).into_vec();
    fs::write(out.join("probes.grey"), [photo(1, 1), photo(1, 4), photo(3, 5)].concat()).unwrap();
    let mut gallery = Gallery::open_or_create(out.join("family.db")).unwrap();
    let colour = |pixels: &[u8]| {
        Image::new(Vec::from_iter(pixels.iter().map(|&v| [v, v / 2, v / 3])), PHOTO).unwrap()
    };
    let faces = [(0, photo(1, 1)), (0, photo(1, 2)), (1, photo(2, 3))].map(|(who, pixels)| {
        let (colour, grey) = (colour(&pixels), Image::new(pixels, PHOTO).unwrap());
        let landmarks = Landmarks { eyes: EYES, points: Some([EYES.left(); 5]) };
        let face = Face::from(&grey).with_colour(colour.view()).with_landmarks(Some(landmarks));
        let source = FaceSource { path: "/photos/a.jpg".into(), bounds: [6.0, 5.0, 36.0, 48.0] };
        (PEOPLE[who].0, Portrait::of(face).unwrap(), Some(source))
    });
    // The built-in model would make the file large.
    gallery.enroll_from(faces, ModelChoice::Learn).unwrap();
    let scores = outcome(&gallery, &probes(&out));
    let lines: String = scores.iter().map(|value| format!("{value}\n")).collect();
    fs::write(out.join("scores.txt"), lines).unwrap();
    exercise(&out);
}
