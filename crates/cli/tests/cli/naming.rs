use gaborface_synth::{Person, Shot};
use gaborface_tensor::{Eyes, Image, Point, Size};
use serde_json::json;

use crate::sandbox::{Run, Sandbox, picture, stranger};

#[test]
fn people_get_their_names_and_a_stranger_gets_none() {
    let sandbox = Sandbox::with_gallery(2, 3);
    sandbox.save("known.pgm", &picture(1, 9));
    sandbox.save("stranger.pgm", &stranger());
    let run = sandbox.run("identify g.db known.pgm stranger.pgm --aligned --json --top 2");
    let found = run.expect(0).says(&["higher scores mean more alike", "built-in"]).objects();
    assert_eq!((&found[0]["path"], &found[0]["name"]), (&json!("known.pgm"), &json!("p1")));
    assert_eq!(found[0]["candidates"][1]["name"], "p0");
    assert_eq!(found[1].get("name"), Some(&json!(null)));
    assert!(found[1]["candidates"][0]["score"].as_f64() < found[1]["threshold"].as_f64());

    let text = sandbox.run("identify g.db stranger.pgm people/p0/0.pgm --aligned").expect(0);
    assert!(text.says(&["0.pgm: this very picture"]).out.starts_with("stranger.pgm\tunknown\t"));
}

#[test]
fn bad_files_are_named_and_the_rest_are_processed() {
    let sandbox = Sandbox::with_people(2, 1);
    sandbox.write("people/p0/3.pgm", "");
    sandbox.write("people/p0/notes.txt", "not a photo");
    sandbox.save("people/p1/blank.pgm", &Image::filled(Size::new(64, 64), 7));
    sandbox.save("people/p1/copy.pgm", &picture(0, 0));
    sandbox.save("people/loose.pgm", &picture(3, 0));
    let run = sandbox.run("enroll g.db people missing --aligned").expect(2);
    let faults = ["3.pgm: the file is empty", "blank.pgm", "copy.pgm", "loose.pgm", "missing"];
    assert!(!run.says(&faults).err.contains("notes.txt"));
    assert_eq!(sandbox.enrolled(), 2);

    let run = sandbox.run("identify g.db people/p1/blank.pgm people/p1/0.pgm --aligned --json");
    let found = run.expect(2).objects();
    assert!(found[0]["error"].as_str().unwrap().contains("blank") && found[0]["name"].is_null());
    assert_eq!(found[1]["name"], "p1");
    let run = sandbox.run("verify people/p1/blank.pgm people/p1/0.pgm --aligned").expect(2);
    assert_eq!(run.says(&["blank.pgm: the face is blank"]).out, "");
}

#[test]
fn nothing_is_made_or_scored_without_its_inputs() {
    let sandbox = Sandbox::with_people(1, 1);
    let photo = "people/p0/0.pgm";
    for (arguments, cause) in [
        (format!("identify g.db {photo} --aligned"), "g.db: there is no gallery"),
        (format!("verify {photo} {photo} --aligned --model m"), "m: "),
        (format!("verify {photo} gone.jpg --aligned"), "gone.jpg"),
        (format!("verify {photo} people --aligned"), "people: this is a folder"),
        (format!("verify {photo} {photo} --far 1"), "0.01 or 1%"),
        (format!("enroll g.db {photo} --aligned"), "--name"),
        (format!("enroll {photo} people --aligned"), "not a gaborface gallery"),
        (format!("info {photo}"), "neither a model nor a gallery"),
        ("enroll g.db people".into(), "absent.onnx"),
    ] {
        assert_eq!(sandbox.run(&arguments).expect(2).says(&[cause]).out, "");
    }
    assert_eq!(sandbox.files(""), ["people"]);
}

#[test]
fn eyes_from_a_list_need_no_detector() {
    let sandbox = Sandbox::new();
    let mut list = "path,label,eye1_x,eye1_y,eye2_x,eye2_y\n".to_owned();
    for (person, name) in (0..).zip(["<script>", "=1+1", "../x"]) {
        let photo = |shot, x| {
            let eyes = Eyes::new(Point::new(x, 90.0), Point::new(x + 50.0, 94.0));
            Person::new(person).render(&Shot::new(shot + person, 0.1), Size::new(240, 200), eyes)
        };
        sandbox.save(&format!("old/{person}.pgm"), &photo(10, 70.0));
        sandbox.save(&format!("new/{person}.pgm"), &photo(20, 120.0));
        list += &format!("{person}.pgm,{name},70,90,120,94\n");
    }
    sandbox.write("old/list.csv", &list);
    sandbox.write("new/list.csv", list.replace("70,90,120", "120,90,170"));
    sandbox.run("enroll g.db old/list.csv").expect(0);
    let found = sandbox.run("identify g.db new/list.csv --json --draw drawn").expect(0).objects();
    let best: Vec<_> = found.iter().map(|face| &face["candidates"][0]["name"]).collect();
    assert_eq!(best, ["<script>", "=1+1", "../x"]);
    assert_eq!(sandbox.files(""), ["drawn", "g.db", "new", "old"]);
    assert_eq!(sandbox.run("info g.db --json").expect(0).object()["built_in"], true);
    sandbox
        .run("identify g.db new/0.pgm --aligned")
        .expect(2)
        .says(&["g.db: ", "leave out --aligned"]);
    sandbox.run("enroll g.db --learn").expect(0).says(&["`quick`", "in place of the built-in"]);
    sandbox.run("enroll g.db --model general").expect(0).says(&["now uses the built-in"]);

    sandbox.write("new/list.csv", list.replace("70,90,120", "270,90,320"));
    sandbox.run("identify g.db new/list.csv").expect(2).says(&["outside this 240×200 photo"]);
}

#[test]
fn a_landscape_photo_is_no_crop() {
    let sandbox = Sandbox::with_gallery(2, 1);
    let face = picture(0, 0);
    let (width, height) = (face.size().width, face.size().height);
    let pixel = |x, y| face.view().at(x % width, y % height);
    sandbox.save("room.pgm", &gaborface::Image::from_fn(gaborface::Size::new(320, 240), pixel));
    for command in ["identify g.db", "enroll g.db --name Ada", "verify people/p0/0.pgm"] {
        let run = sandbox.run(&format!("{command} room.pgm --aligned"));
        run.expect(2).says(&["room.pgm: a 320×240 image", "leave out --aligned"]);
    }
}

#[test]
fn a_photo_saved_again_is_not_enrolled_again() {
    let sandbox = Sandbox::with_gallery(2, 1);
    let (before, colour) = (sandbox.read("g.db"), picture(0, 0).view().map(|grey| [grey; 3]));
    gaborface_io::save_rgb(sandbox.path("people/p0/again.jpg"), colour.view()).unwrap();
    let summary = sandbox.run("enroll g.db people --aligned --json").expect(0).object();
    assert_eq!(summary, json!({"added": 0, "already": 3, "photos": 2, "people": 2}));
    assert!(sandbox.read("g.db") == before);
}

#[test]
fn people_are_listed_renamed_and_removed() {
    let sandbox = Sandbox::with_gallery(2, 2);
    Run::of(sandbox.command("rename g.db p0").arg("Pat O'Brien")).expect(0);
    sandbox.run("remove g.db p0").expect(2).says(&["nobody called \"p0\""]);
    sandbox.run("remove g.db p1").expect(0);
    let listed = sandbox.run("list g.db --json").expect(0).object();
    assert_eq!(listed, json!({"name": "Pat O'Brien", "photos": 2}));
    let info = sandbox.run("info g.db --json").expect(0).object();
    assert_eq!((&info["training_people"], &info["learns"]), (&json!(1), &json!(true)));
}

#[test]
fn verify_gives_a_score_a_threshold_and_a_decision() {
    let sandbox = Sandbox::with_people(1, 2);
    sandbox.save("people/p1/0.pgm", &stranger());
    let verify = |other, status| {
        let arguments = format!("verify people/p0/0.pgm people/{other}.pgm --aligned --json");
        let verdict = sandbox.run(&arguments).expect(status).says(&["built-in"]).object();
        let [score, threshold] = ["score", "threshold"].map(|key| verdict[key].as_f64().unwrap());
        assert_eq!((verdict["same"] == true, score >= threshold), (status == 0, status == 0));
        assert_eq!(verdict["verdict"] == "same", status == 0);
        score
    };
    let (itself, same, different) = (verify("p0/0", 0), verify("p0/1", 0), verify("p1/0", 1));
    assert!(itself > same && same > different);
}

#[test]
fn every_subcommand_has_examples_and_completions() {
    let sandbox = Sandbox::new();
    let script = sandbox.run("completions bash").expect(0).out;
    let names =
        "enroll identify cluster verify list rename remove train features detect explain eval info";
    for name in names.split(' ') {
        let help = sandbox.run(&format!("{name} --help")).expect(0).out;
        assert!(help.contains("Example") && script.contains(name), "{name}");
    }
}
