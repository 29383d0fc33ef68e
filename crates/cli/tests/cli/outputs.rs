use gaborface::{Features, Recipe};
use serde_json::json;

use crate::sandbox::{Sandbox, picture, stranger};

#[test]
fn features_are_the_librarys_in_the_order_printed() {
    let sandbox = Sandbox::with_people(2, 1);
    sandbox.write("people/p0/damaged.png", "?");
    let rows = sandbox.run("features people --aligned --kind lbp -o f.npy").expect(2).out;
    assert!(
        rows.lines().map(|row| (&row[..1], &row[row.len() - 2..])).eq([("0", "p0"), ("1", "p1")])
    );
    let extractor = Recipe::builtin("gabor-lbp").unwrap().extractor(&Features::lbp()).unwrap();
    let expected = extractor.extract(&[picture(0, 0), picture(1, 0)]).unwrap().into_vec();
    let expected: Vec<u8> = expected.into_iter().flat_map(f32::to_le_bytes).collect();
    assert!(sandbox.read("f.npy").ends_with(&expected));

    for kind in ["", " --kind gabor", " --kind curvature", " --kind dct"] {
        sandbox.run(&format!("features people/p1 --aligned -o f.npy{kind}")).expect(0);
        let file = sandbox.read("f.npy");
        assert!(file.len() > 4000 && String::from_utf8_lossy(&file).contains("'shape': (1, "));
    }
}

#[test]
fn an_output_replaces_only_an_earlier_one_of_its_own_kind() {
    let sandbox = Sandbox::with_gallery(2, 1);
    sandbox.write("scores", "ada ada 1 0.9\nbo ada 1 0.1\n");
    let writers = [
        ("features people --aligned --output", "features"),
        ("train people --aligned --recipe quick --output", "model"),
        ("explain people/p0/0.pgm --aligned --output", "why.html"),
        ("eval scores --report", "report.html"),
    ];
    for (arguments, output) in writers {
        // As `mktemp` leaves it.
        sandbox.write(output, "");
        (0..2).for_each(|_| drop(sandbox.run(&format!("{arguments} {output}")).expect(0)));
    }
    sandbox.write("index.html", "<!DOCTYPE html>\n<title>Scores in the cup</title>");
    sandbox.write("mine.npy", b"\x93NUMPY\x01\0v\0{'descr': '<f4', 'shape': (0, 2), }  \n");
    let others = ["index.html", "mine.npy", "scores", "g.db", "people/p0/0.pgm"];
    for (arguments, own) in writers {
        let victims = writers.iter().map(|writer| writer.1).chain(others);
        for victim in victims.filter(|&victim| victim != own) {
            let before = sandbox.read(victim);
            sandbox.run(&format!("{arguments} {victim}")).expect(2).says(&["would be lost"]);
            assert!(sandbox.read(victim) == before);
        }
    }
    sandbox.run("eval scores --report fig.pdf").expect(2).says(&["fig.pdf", ".html"]);
    sandbox.run("features people --aligned -o f.csv").expect(2).says(&["f.csv", ".npy"]);
    assert!(!sandbox.path("fig.pdf").exists() && !sandbox.path("f.csv").exists());
}

#[test]
fn drawn_copies_keep_their_folders_and_replace_only_their_own_earlier_selves() {
    let sandbox = Sandbox::with_gallery(2, 2);
    let copy_of = |photo: &str| {
        let run = sandbox.run(&format!("identify g.db {photo} --aligned --draw out --json"));
        run.expect(0).object()["copy"].as_str().unwrap().replace('\\', "/")
    };
    sandbox.save("2019/IMG_1.jpg", &picture(0, 1));
    sandbox.save("2020/IMG_1.jpg", &stranger());
    sandbox.save("2020/IMG_1.png", &picture(1, 1));
    sandbox.write("out/2019/IMG_1.faces.jpg", "somebody's own");
    let copies =
        ["out/2019/IMG_1-2.faces.jpg", "out/2020/IMG_1.faces.jpg", "out/2020/IMG_1-2.faces.jpg"];
    for _ in 0..2 {
        assert_eq!(["2019", "2019/../2020/IMG_1.jpg", "2020/IMG_1.png"].map(copy_of), copies);
    }
    assert_eq!(sandbox.tree("out").len(), 4);
    assert_eq!(sandbox.read("out/2019/IMG_1.faces.jpg"), b"somebody's own");

    let corner = |name| gaborface_io::read_rgb(sandbox.path(name)).unwrap().view().at(1, 1);
    let [[r, _, b], [stranger_r, _, stranger_b], _] = copies.map(corner);
    assert!(b > r && stranger_r > stranger_b);
}

#[test]
fn drawn_copies_are_never_input() {
    let sandbox = Sandbox::with_gallery(2, 1);
    for _ in 0..2 {
        let run = sandbox.run("identify g.db people --aligned --draw people").expect(0);
        assert_eq!(run.out.lines().count(), 2);
    }
    let (photo, copy) = ("people/p0/0.pgm", "people/p0/0.faces.jpg");
    let run = sandbox.run(&format!("identify g.db {photo} {copy} --aligned")).expect(0);
    assert_eq!(run.says(&["left out 1 file"]).out.lines().count(), 1);

    sandbox.write("renamed.jpg", sandbox.read(copy));
    for copy in [copy, "renamed.jpg"] {
        for arguments in ["enroll new.db --name Ada", &format!("verify {photo}")] {
            sandbox.run(&format!("{arguments} {copy} --aligned")).expect(2).says(&["--draw wrote"]);
        }
    }
}

#[test]
fn explain_shows_each_stage_and_keeps_names_as_text() {
    let sandbox = Sandbox::with_people(1, 1);
    sandbox.save("a&b.pgm", &stranger());
    let page = |photos| {
        sandbox.run(&format!("explain {photos} --aligned --output page.html")).expect(0);
        String::from_utf8(sandbox.read("page.html")).unwrap()
    };
    let (one, two) = (page("a&b.pgm"), page("a&b.pgm people/p0/0.pgm"));
    assert!(one.contains("a&amp;b.pgm") && !one.contains("a&b") && !one.contains("agree"));
    assert!(two.contains("different people") && two.contains("Where the faces agree"));
    assert_eq!(two.matches("<img").count(), 2 * one.matches("<img").count() + 2);
}

#[test]
fn eval_needs_only_the_scores() {
    let sandbox = Sandbox::new();
    sandbox.write("scores", "ada ada 1 0.9\nbo ada 1 0.1\nbo bo 2 0.8\nada bo 2 0.2\n");
    let run = sandbox.run("eval scores --json --report r.html").expect(0).says(&["too few"]);
    let expected = json!({
        "eer": 0.0, "auc": 1.0, "rank1": 1.0, "vr_at_0.001": 1.0, "vr_at_0.01": 1.0,
        "genuine": 2, "impostor": 2,
    });
    assert!(expected.as_object().unwrap().iter().all(|(key, value)| run.object()[key] == *value));
    assert!(String::from_utf8(sandbox.read("r.html")).unwrap().contains("<svg"));
    let reversed = sandbox.run("eval scores --json --distance").expect(0).says(&["--distance"]);
    assert_eq!(reversed.object()["auc"], 0.0);
    sandbox.write("scores", "");
    assert_eq!(sandbox.run("eval scores").expect(2).says(&["scores"]).out, "");
}

#[test]
fn eval_overlays_files_and_replaces_only_its_own_figures() {
    let sandbox = Sandbox::new();
    sandbox.write("<a>", "ada ada 1 0.9\nbo ada 1 0.1\nada cy 2 0.3\n");
    sandbox.write("b", "1 0.9\n1 nan\n-1 0.1\n");
    let files = sandbox.run("eval <a> b --json --figures f").expect(0).objects();
    assert_eq!(
        (&files[1]["failures"]["genuine"], &files[0]["intervals"]["eer"]),
        (&json!(1), &json!([0.0, 0.0]))
    );
    let plot = String::from_utf8(sandbox.read("f/verification.svg")).unwrap();
    assert!(plot.contains(">&lt;a&gt;<") && plot.contains(">b<"));
    assert!(sandbox.path("f/open-set-identification.csv").is_file());

    sandbox.write("genuine", "0.9\n");
    sandbox.write("impostor", "0.1\n");
    let run = sandbox.run("eval --genuine genuine --impostor impostor --json --figures f");
    assert_eq!(run.expect(0).object()["eer"], 0.0);
    assert!(!sandbox.path("f/open-set-identification.csv").exists());
    sandbox.write("f/identification.svg", "mine");
    sandbox.run("eval <a> --figures f").expect(2).says(&["identification.svg", "would be lost"]);
    assert_eq!(sandbox.read("f/identification.svg"), b"mine");
}
