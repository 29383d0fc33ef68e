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
fn no_output_replaces_an_input_a_photo_or_a_gallery() {
    let sandbox = Sandbox::with_gallery(2, 1);
    sandbox.write("list.csv", "people/p0/0.pgm;Ada\n");
    sandbox.write("a.HEIC", "\0\0\0\x18ftypheic");
    for (arguments, victim) in [
        ("features people --aligned --output", "a.HEIC"),
        ("features list.csv --aligned --output", "people/../list.csv"),
        ("features people/p0 --aligned --output", "people/p1/0.pgm"),
        ("train people --aligned --recipe quick --output", "g.db"),
        ("explain people/p0/0.pgm --aligned --output", "people/p0/0.pgm"),
        ("eval list.csv --report", "list.csv"),
    ] {
        let before = sandbox.read(victim);
        sandbox.run(&format!("{arguments} {victim}")).expect(2).says(&["another output"]);
        assert!(sandbox.read(victim) == before);
    }
}

#[test]
fn drawn_copies_never_clash_with_each_other_or_an_input() {
    let sandbox = Sandbox::with_gallery(2, 1);
    sandbox.save("out/0.faces.jpg", &stranger());
    let input = sandbox.read("out/0.faces.jpg");
    sandbox.run("identify g.db people out --aligned --draw out").expect(0);
    let expected = ["0-2.faces.jpg", "0-3.faces.jpg", "0.faces.faces.jpg", "0.faces.jpg"];
    assert_eq!(sandbox.files("out"), expected);
    assert!(sandbox.read("out/0.faces.jpg") == input);

    let corner = |name| gaborface_io::read_rgb(sandbox.path(name)).unwrap().view().at(1, 1);
    let ([r, _, b], [stranger_r, _, stranger_b]) =
        (corner("out/0-2.faces.jpg"), corner("out/0.faces.faces.jpg"));
    assert!(b > r && stranger_r > stranger_b);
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
    assert_eq!(run.object(), expected);
    assert!(String::from_utf8(sandbox.read("r.html")).unwrap().contains("<svg"));
    assert_eq!(sandbox.run("eval scores --json --distance").expect(0).object()["auc"], 0.0);
    sandbox.write("scores", "");
    assert_eq!(sandbox.run("eval scores").expect(2).says(&["scores"]).out, "");
}
