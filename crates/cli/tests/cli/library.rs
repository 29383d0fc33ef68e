//! A program that uses the libraries gets the command's answers.

use gaborface_gallery::{Gallery, SearchParams};
use gaborface_photos::Finder;
use gaborface_synth::{Person, Shot};
use gaborface_tensor::{Eyes, Point, Size};
use serde_json::Value;

use crate::sandbox::{Run, Sandbox, data};

/// Enrols `ada.jpg` and `bo.jpg` and identifies `new.jpg`, by the command and by `finder`.
fn assert_same_answers(sandbox: &Sandbox, finder: &Finder, run: impl Fn(&str) -> Run) {
    let mut gallery = Gallery::open_or_create(sandbox.path("mine.db")).unwrap();
    for name in ["ada", "bo"] {
        run(&format!("enroll g.db --name {name} {name}.jpg")).expect(0);
        let face = finder.subject(&sandbox.path(&format!("{name}.jpg"))).unwrap();
        gallery.enroll([(name, face.portrait)]).unwrap();
    }
    let printed = run("identify g.db new.jpg --json").expect(0).object();
    let identifier = gallery.identifier(SearchParams::default()).unwrap();
    let [face] = &finder.faces(&sandbox.path("new.jpg")).unwrap()[..] else { panic!("not one") };
    let answer = identifier.identify(&face.portrait).unwrap();

    assert_eq!((answer.candidates[0].name, answer.name), ("ada", printed["name"].as_str()));
    let score = |candidate: &Value| candidate["score"].as_f64().unwrap() as f32;
    let scores: Vec<_> = printed["candidates"].as_array().unwrap().iter().map(score).collect();
    assert_eq!(scores, answer.candidates.iter().map(|one| one.score).collect::<Vec<_>>());
}

fn with_photos(render: impl Fn(Person, &Shot) -> gaborface_tensor::Image<u8>) -> Sandbox {
    let sandbox = Sandbox::new();
    for (shot, (name, person)) in (0..).zip([("ada.jpg", 1), ("bo.jpg", 2), ("new.jpg", 1)]) {
        let grey = render(Person::new(person), &Shot::new(shot, 0.1));
        let tinted = grey.view().map(|grey| [grey, grey - grey / 6, grey - grey / 4]);
        gaborface_io::save_rgb(sandbox.path(name), tinted.view()).unwrap();
    }
    sandbox
}

#[test]
fn crops_get_the_commands_scores() {
    let sandbox = with_photos(|person, shot| person.crop(shot));
    let run = |arguments: &str| sandbox.run(&format!("{arguments} --aligned"));
    assert_same_answers(&sandbox, &Finder::for_crops(), run);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn faces_in_large_photos_get_the_commands_scores() {
    let eyes = Eyes::new(Point::new(900.0, 700.0), Point::new(1100.0, 710.0));
    let sandbox = with_photos(|person, shot| person.render(shot, Size::new(2400, 1800), eyes));
    let weights = data("models/yunet_s_640_640.onnx");
    let run = |line: &str| Run::of(sandbox.command(line).env("GABORFACE_DETECTOR", &weights));
    assert_same_answers(&sandbox, &Finder::from_weights(&weights).unwrap(), run);
}

/// The detector and a portrait can be used without `gaborface-photos`, on grey pixels.
#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn a_program_of_the_lower_crates_finds_the_same_grey_face() {
    use gaborface_detect::{Detector, Photo};
    use gaborface_gallery::Portrait;

    let weights = data("models/yunet_s_640_640.onnx");
    let detector = Detector::new(&std::fs::read(&weights).unwrap()).unwrap();
    let eyes = Eyes::new(Point::new(110.0, 80.0), Point::new(150.0, 84.0));
    let grey = Person::new(1).render(&Shot::new(0, 0.0), Size::new(256, 192), eyes);
    let eyes = detector.faces(Photo::grey(grey.view())).unwrap()[0].eyes;
    let portrait = Portrait::new(grey.view(), Some(eyes)).unwrap();
    let found = Finder::from_weights(weights).unwrap().subject(&grey).unwrap();
    assert_eq!(found.portrait.parts().grey, portrait.parts().grey);
}
