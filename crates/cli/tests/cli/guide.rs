//! The shell examples of `docs/guide.md`, replayed from the page.

use std::fs;
use std::process::Command;

use gaborface_io::Photos;

use crate::sandbox::{Run, Sandbox, data, picture};

const GUIDE: &str = include_str!("../../../../docs/guide.md");

const CROWD: usize = 12;

/// Lays out the guide's files from `photo(person, shot)`, and runs each line after `adapt`.
fn replay(photo: impl Fn(usize, usize) -> Vec<u8>, adapt: impl Fn(&str, &mut Command)) {
    let sandbox = Sandbox::new();
    let family = ["people/Ada", "people/Bo"].map(String::from).into_iter();
    let crowd = (0..CROWD).map(|person| format!("crowd/{person}"));
    for (person, folder) in (1..).zip(family.chain(crowd)) {
        (0..2).for_each(|shot| sandbox.write(&format!("{folder}/{shot}.jpg"), photo(person, shot)));
    }
    for (name, person, shot) in [("a.jpg", 0, 0), ("b.jpg", 0, 1), ("holiday/beach.jpg", 1, 2)] {
        sandbox.write(name, photo(person, shot));
    }
    sandbox.write("scores.csv", "probe_subject_id,bio_ref_subject_id,score\na,a,0.9\na,b,0.1\n");

    let blocks = GUIDE.split("```").filter_map(|block| block.strip_prefix("sh\n"));
    for line in blocks.flat_map(str::lines) {
        let words = line.split('#').next().unwrap().trim().strip_prefix("gaborface ").unwrap();
        let mut command = sandbox.command(&words.replace("holiday/*", "holiday/beach"));
        adapt(words.split(' ').next().unwrap(), &mut command);
        let run = Run::of(&mut command);
        assert!(
            run.status == Some(0) || run.status == Some(1) && words.starts_with("verify"),
            "{line}: {run:?}"
        );
    }
    assert_eq!(sandbox.run("list family.db").out, "Ada\t2 photos\nCyrus\t2 photos\n");
    for output in
        ["named/holiday/beach.faces.jpg", "why.html", "faces.model", "lbp.npy", "scores.html"]
    {
        assert!(sandbox.path(output).is_file(), "{output}");
    }
}

#[test]
fn the_guide_runs_on_rendered_crops() {
    let photo = |person, shot| {
        let colour = picture(person as u64, shot as u64).view().map(|grey| [grey; 3]);
        gaborface_io::encode_rgb("a.jpg", colour.view()).unwrap()
    };
    replay(photo, |name, command| {
        if !["list", "rename", "remove", "info", "eval"].contains(&name) {
            command.arg("--aligned");
        }
    });
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn the_guide_runs_as_written() {
    let photos = Photos::gather([data("orl")]).entries;
    let people: Vec<_> = photos.chunk_by(|a, b| a.label == b.label).collect();
    let photo = |person: usize, shot: usize| fs::read(&people[person][shot].path).unwrap();
    replay(photo, |_, command| {
        command.env("GABORFACE_DETECTOR", data("models/yunet_s_640_640.onnx"));
    });
}
