//! Ordinary photos, through the detector that users download.

use std::fs;
use std::path::PathBuf;

use gaborface_io::{Photos, read_grey, save_rgb};
use gaborface_tensor::{Image, Size};
use serde_json::Value;

use crate::sandbox::{Run, Sandbox, data};

pub fn run(sandbox: &Sandbox, arguments: &str) -> Run {
    let weights = data("models/yunet_s_640_640.onnx");
    Run::of(sandbox.command(arguments).env("GABORFACE_DETECTOR", weights))
}

fn portrait(name: &str) -> Image<u8> {
    read_grey(data(&format!("photos/{name}/{name}_0001.jpg"))).unwrap()
}

pub fn numbers(value: &Value) -> Vec<f64> {
    match value.as_array() {
        Some(values) => values.iter().flat_map(numbers).collect(),
        None => vec![value.as_f64().unwrap()],
    }
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn three_photos_each_identify_three_more() {
    let (sandbox, mut probes) = (Sandbox::new(), Vec::<(PathBuf, String)>::new());
    let entries = Photos::gather([data("photos")]).entries;
    for person in entries.chunk_by(|a, b| a.label == b.label) {
        let name = person[0].label.clone().unwrap();
        for (number, entry) in person.iter().enumerate() {
            let path = format!("{}/{name}/{number}.jpg", if number < 3 { "old" } else { "new" });
            sandbox.write(&path, fs::read(&entry.path).unwrap());
            probes.extend((number >= 3).then(|| (path.into(), name.clone())));
        }
    }
    let refused = run(&sandbox, "enroll g.db old").err.lines().count();
    let found = run(&sandbox, "identify g.db new --json").objects();

    // A probe counts by its first face, the largest, and a probe with none is a miss.
    let rate = |key: &str| {
        let is_right = |(path, name): &&(PathBuf, String)| {
            let face = found.iter().find(|face| *path == *face["path"].as_str().unwrap());
            face.and_then(|face| face.pointer(key)).is_some_and(|given| given == name)
        };
        probes.iter().filter(is_right).count() as f64 / probes.len() as f64
    };
    let (rank1, named) = (rate("/candidates/0/name"), rate("/name"));
    println!("rank-1 {rank1:.3}; rightly named {named:.3}; not enrolled {refused}");
    assert!(probes.len() == 240 && rank1 >= 0.9 && named >= 0.5);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn a_group_is_identified_face_by_face_but_never_enrolled() {
    let (sandbox, names) = (Sandbox::new(), ["Al_Gore", "Bill_Gates"]);
    let photos = names.map(portrait);
    for (name, photo) in names.iter().zip(&photos) {
        sandbox.save(&format!("people/{name}/1.pgm"), photo);
    }
    let pair = Image::from_fn(Size::new(500, 250), |x, y| photos[x / 250].view().at(x % 250, y));
    sandbox.save("people/Both/pair.pgm", &pair);
    sandbox.save("people/Nobody/wall.pgm", &Image::from_fn(Size::new(99, 99), |x, _| x as u8));
    let faults = ["pair.pgm: shows 2 faces of similar size", "wall.pgm: no face"];
    run(&sandbox, "enroll g.db people").expect(2).says(&faults);
    assert_eq!(sandbox.enrolled(), 2);

    let mut found = run(&sandbox, "identify g.db people/Both --json").expect(0).objects();
    found.sort_by_key(|face| numbers(&face["box"])[0] as i64);
    assert!(found.iter().map(|face| &face["name"]).eq(&names));

    sandbox.save("stranger.pgm", &portrait("Angelina_Jolie"));
    let found = run(&sandbox, "identify g.db stranger.pgm --json").expect(0).objects();
    assert!(found.iter().all(|face| face["name"].is_null()));
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn resized_copies_are_enrolled_once_and_under_one_name() {
    let (sandbox, photo) = (Sandbox::new(), portrait("Al_Gore"));
    for (name, side) in [("Al/a.pgm", 250), ("Al/b.pgm", 200), ("Al/c.pgm", 600), ("Bo/d.pgm", 300)]
    {
        let copy = gaborface_preprocess::resize(photo.view(), Size::new(side, side)).unwrap();
        sandbox.save(&format!("people/{name}"), &copy);
    }
    run(&sandbox, "enroll g.db people").expect(2).says(&["d.pgm: this picture is enrolled as"]);
    assert_eq!(sandbox.enrolled(), 1);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn a_huge_jpeg_gives_the_eyes_of_a_small_one() {
    let (sandbox, small) = (Sandbox::new(), portrait("Al_Gore"));
    let eyes = |image: &Image<u8>| {
        save_rgb(sandbox.path("a.jpg"), image.view().map(|grey| [grey; 3]).view()).unwrap();
        numbers(&run(&sandbox, "detect a.jpg --json").expect(0).objects()[0]["eyes"])
    };
    let (expected, side) = (eyes(&small), Size::new(3000, 3000));
    assert!(expected[0] < expected[2]);
    // Within 5% of the distance between the eyes: once enlarged, and once lost in a large frame.
    let enlarged = eyes(&gaborface_preprocess::resize(small.view(), side).unwrap());
    let framed = eyes(&Image::from_fn(side, |x, y| small.view().at(x.min(249), y.min(249))));
    for ((expected, enlarged), framed) in expected.iter().zip(enlarged).zip(framed) {
        assert!(((enlarged + 0.5) / 12.0 - 0.5 - expected).abs() < 2.0, "{enlarged} {expected}");
        assert!((framed - expected).abs() < 2.0, "{framed} {expected}");
    }
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn one_studio_person_lends_her_name_to_nobody_in_a_group() {
    let (sandbox, entries) = (Sandbox::new(), Photos::gather([data("kinds/essex")]).entries);
    let people: Vec<_> = entries.chunk_by(|a, b| a.label == b.label).take(12).collect();
    for (number, entry) in people[2][..3].iter().enumerate() {
        sandbox.write(&format!("one/Ada/{number}.jpg"), fs::read(&entry.path).unwrap());
    }
    let tiles =
        Vec::from_iter(people.iter().map(|own| gaborface_io::read_rgb(&own[5].path).unwrap()));
    let pixel = |x: usize, y: usize| tiles[y / 200 * 6 + x / 180].view().at(x % 180, y % 200);
    save_rgb(sandbox.path("group.jpg"), Image::from_fn(Size::new(1080, 400), pixel).view())
        .unwrap();
    for model in ["", " --learn"] {
        run(&sandbox, &format!("enroll g.db one{model}")).expect(0);
        let found = run(&sandbox, "identify g.db group.jpg --json").expect(0).objects();
        let named = found.iter().filter(|face| face["name"] == "Ada");
        let columns = Vec::from_iter(named.map(|face| numbers(&face["box"])[0] as usize / 180));
        assert_eq!((found.len(), columns), (12, vec![2]), "{model}");
    }
}
