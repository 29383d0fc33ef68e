//! `benchmark`, and the rows of `features` that go into it.

use std::collections::HashSet;

use gaborface::{Image, Model, Size};
use gaborface_io::{NpyWriter, read_vectors};
use serde_json::Value;

use crate::sandbox::{Sandbox, picture};

const PAGE: &str = include_str!("../../../../docs/benchmark.md");

fn save_vectors(sandbox: &Sandbox, name: &str, rows: impl IntoIterator<Item = Vec<f32>>) {
    let rows = Vec::from_iter(rows);
    let mut array = NpyWriter::create(sandbox.path(name), rows[0].len()).unwrap();
    rows.iter().for_each(|row| array.push(row).unwrap());
    array.finish().unwrap();
}

/// Vectors that tell whom each photo that `features` prints shows.
fn save_oracle(sandbox: &Sandbox, photos: &str) {
    let rows = sandbox.run(&format!("features {photos} --aligned --kind crop -o c.npy --json"));
    let labels =
        rows.objects().into_iter().filter_map(|row| row["label"].as_str().map(String::from));
    let one_hot = |label: String| (0..20).map(|at| f32::from(label == format!("p{at}"))).collect();
    save_vectors(sandbox, "v.npy", labels.map(one_hot));
}

fn listed(sandbox: &Sandbox, file: &str) -> Vec<String> {
    String::from_utf8(sandbox.read(file)).unwrap().lines().map(String::from).collect()
}

fn rate(results: &Value, run: usize, key: &str) -> f64 {
    results["runs"][run]["metrics"][key].as_f64().unwrap()
}

#[test]
fn the_worked_example_runs_on_rendered_faces() {
    let sandbox = Sandbox::with_people(8, 3);
    let blocks =
        |language| PAGE.split("```").filter_map(move |block: &str| block.strip_prefix(language));
    sandbox.write("gabor-hog.toml", blocks("toml\n").next().unwrap());
    for line in blocks("sh\n").next().unwrap().replace("\\\n", " ").lines() {
        let words = Vec::from_iter(line.split(" > ").next().unwrap().split_whitespace());
        match words[..] {
            // In place of scikit-image: the vertical gradient of the exported crops, on a grid.
            ["python", ..] => {
                let file = sandbox.read("crops.npy");
                assert!(String::from_utf8_lossy(&file[..128]).contains("(24, 128, 128)"));
                let gradient = |crop: &[u8]| {
                    let step = |at: usize| f32::from(crop[at]) - f32::from(crop[at - 512]);
                    (512..crop.len()).step_by(7).map(step).collect()
                };
                save_vectors(&sandbox, "hog.npy", file[128..].chunks(128 * 128).map(gradient));
            }
            ["gaborface", command, ..] => {
                let rounds = if command == "benchmark" { " --rounds 1" } else { "" };
                sandbox.run(&format!("{} --aligned{rounds}", words[1..].join(" "))).expect(0);
            }
            _ => panic!("{line}"),
        }
    }
    let results: Value = serde_json::from_slice(&sandbox.read("results/results.json")).unwrap();
    for (run, name) in
        ["gabor-lbp", "curvature", "best", "gabor-hog", "hog"].into_iter().enumerate()
    {
        assert_eq!(results["runs"][run]["recipe"], name);
        assert!(rate(&results, run, "rank1") > 0.3 && rate(&results, run, "eer") < 0.4, "{name}");
        assert!(results["runs"][run]["intervals"]["dir_at_0.1"].is_array());
    }
    for figure in ["results.tex", "detection-error-trade-off.svg", "open-set-identification.csv"] {
        assert!(sandbox.path("results/figures").join(figure).is_file(), "{figure}");
    }
}

#[test]
fn copies_are_left_out_and_a_photo_without_a_face_is_a_failure() {
    let sandbox = Sandbox::with_people(2, 2);
    sandbox.save("copy.pgm", &picture(0, 0).view().map(|grey| grey.saturating_sub(2)));
    sandbox.save("blank.pgm", &Image::filled(Size::new(64, 64), 7));
    sandbox.write(
        "list.csv",
        "path,label,role\nblank.pgm,p1,probe\ncopy.pgm,p0,probe\npeople/p0/0.pgm,p0,gallery\n\
         people/p0/1.pgm,p0,probe\npeople/p1/0.pgm,p1,Gallery\npeople/p1/1.pgm,p1,probe\n",
    );
    save_oracle(&sandbox, "list.csv");
    let command = "benchmark list.csv --aligned --vectors v=v.npy --out out --json";
    let results = sandbox.run(command).expect(0).object();
    assert_eq!(rate(&results, 0, "rank1"), 2.0 / 3.0);
    assert!(results["warnings"].to_string().contains("copy.pgm (as people/p0/0.pgm)"));
    assert!(results["runs"][0]["failures"].to_string().contains("blank.pgm"));

    sandbox.run(&format!("{command} --split people")).expect(2).says(&["gives roles"]);
    save_vectors(&sandbox, "v.npy", [vec![1.0]]);
    sandbox.run(command).expect(2).says(&["v.npy", "1 rows", "5 faces"]);
    sandbox.write("out/report.html", "mine");
    sandbox.run("benchmark list.csv --aligned --out out").expect(2).says(&["would be lost"]);
    sandbox.write("list.csv", "path,label,role\ncopy.pgm,p0,test\n");
    sandbox.run("benchmark list.csv --aligned --out out").expect(2).says(&["line 2", "probe"]);
}

#[test]
fn splits_follow_their_seed_and_fusion_finds_the_better_system() {
    let sandbox = Sandbox::with_people(16, 3);
    sandbox.save("people/p0/again.pgm", &picture(0, 0));
    save_oracle(&sandbox, "people");
    let noise = |row: usize| (0..9).map(|col| ((row * 9 + col).pow(2) as f32).sin()).collect();
    save_vectors(&sandbox, "n.npy", (0..49).map(noise));
    let run = |options: &str| {
        let command =
            "benchmark people --aligned --vectors n=n.npy --vectors v=v.npy --out out --json";
        let results = sandbox.run(&format!("{command} --rounds 1 {options}")).expect(0).object();
        let sides = ["probes", "gallery"]
            .map(|side| listed(&sandbox, &format!("out/scores/v/round-1-{side}.txt")));
        (results, sides.concat())
    };
    let (results, tested) = run("--split people --fuse n+v --recipe eigenfaces");
    let people: HashSet<_> = tested.iter().map(|path| path.split(['/', '\\']).nth(1)).collect();
    assert_eq!((people.len(), tested.len()), (8, 24));
    assert_eq!(results["runs"][0]["training"], serde_json::json!({"faces": 24, "people": 8}));
    assert_eq!([2, 3].map(|run| rate(&results, run, "dir_at_0.1")), [1.0; 2]);
    assert_eq!(results["runs"][1]["significantly_worse"]["rank1"], true);
    assert_eq!(run("--split people").1, tested);
    assert_ne!(run("--split people --seed 1").1, tested);
    assert_eq!(run("--split photos").1.len(), 48);
}

#[test]
fn the_rows_of_a_model_and_their_cohorts_reproduce_its_scores() {
    let sandbox = Sandbox::with_people(16, 2);
    sandbox.run("train people --aligned --recipe best -o m").expect(0);
    let run = sandbox.run("features people/p0 --aligned --model m -o f.npy --json");
    let printed = run.expect(0).says(&["cohort"]).objects();
    let rows = read_vectors(sandbox.path("f.npy")).unwrap();
    let cosine: f64 = rows.row(0).iter().zip(rows.row(1)).map(|(a, b)| f64::from(a * b)).sum();
    let z = |row: usize, cosine: f64| {
        let [mean, deviation] =
            ["cohort_mean", "cohort_deviation"].map(|key| printed[row][key].as_f64().unwrap());
        (cosine - mean) / deviation
    };
    let score =
        ((z(0, cosine) + z(1, cosine)) / 2.0).min(z(0, 1.0).min(z(1, 1.0)) - (1.0 - cosine));

    let (model, faces) = (Model::load(sandbox.path("m")).unwrap(), [picture(0, 0), picture(0, 1)]);
    let templates = model
        .templates(faces.iter().map(|face| gaborface::Face::from(face).with_landmarks(None)))
        .unwrap();
    let expected = f64::from(model.scores(&templates, &templates).unwrap()[(0, 1)]);
    assert!((score - expected).abs() < 1e-3, "{score} against {expected}");
}
