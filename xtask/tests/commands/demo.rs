use std::fs;

use gaborface::{Model, Recipe};
use gaborface_eval::files::Summary;

use crate::{Desk, SMALL, metric};

#[test]
fn the_demo_compares_methods_on_faces_that_it_says_are_rendered() {
    let desk = Desk::new();
    let (table, results) = desk.run("demo");
    let runs = results["runs"].as_array().unwrap();
    assert_eq!((&results["protocol"], &runs[0]["recipe"]), (&"demo".into(), &"gabor-lbp".into()));
    let (fused, eigenfaces) = (metric(&runs[0], "rank1"), metric(&runs[4], "rank1"));
    assert!(fused > 0.6 && fused > eigenfaces + 0.2, "{table}");
    assert!(runs[0]["seconds"]["total"].as_f64() > runs[0]["seconds"]["features"].as_f64());
    let report = desk.read("out/report.html");
    assert!(table.contains("faces are rendered") && report.contains("faces are rendered"));
    assert!(report.contains("data:image/png"));
}

#[test]
fn the_files_repeat_the_figures_the_recipe_and_the_model() {
    let desk = Desk::new();
    let (printed, results) = desk.run("demo --recipe small.toml --save-model model --json");
    assert_eq!(printed, desk.read("out/results.json"));
    let (run, scores) = (&results["runs"][0], desk.path("out/scores/small"));
    let mask = scores.join("all-identification.mask");
    for (file, mask) in [("all.mtx", Some(&*mask)), ("all-identification.txt", None)] {
        let summary = Summary::of_file(&scores.join(file), mask, false).unwrap();
        assert!((summary.rank1.unwrap() - metric(run, "rank1")).abs() < 1e-12);
        assert!(
            (summary.eer - run["tests"]["identification"]["eer"].as_f64().unwrap()).abs() < 1e-12
        );
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            assert_eq!(fs::metadata(scores.join(file)).unwrap().mode() & 0o077, 0);
        }
    }
    let model = Model::load(desk.path("model")).unwrap();
    assert_eq!(model.recipe(), &Recipe::from_toml(run["settings"].as_str().unwrap()).unwrap());
    assert!(model.threshold(0.01, 1).is_ok());
}

#[test]
fn recipes_of_one_name_stay_apart_and_inside_the_output_folder() {
    let desk = Desk::new();
    fs::write(desk.path("odd.toml"), SMALL.replace("small", "../<b>")).unwrap();
    let (_, results) = desk.run("demo --recipe odd.toml --recipe odd.toml --threads 1");
    assert_eq!(results["runs"][1]["recipe"], "../<b>-2");
    assert_eq!(fs::read_dir(desk.path("out/scores")).unwrap().count(), 2);
    assert!(!desk.read("out/report.html").contains("<b>"));
}

#[test]
fn mistakes_are_refused_before_any_training() {
    let desk = Desk::new();
    fs::write(desk.path("typo.toml"), SMALL.replace("stride", "strid")).unwrap();
    for (line, cause) in [
        ("demo --recipe small.toml --recipe gabor-lpb", "one of: gabor-lbp"),
        ("demo --recipe small.toml --recipe typo.toml", "typo.toml"),
        ("demo --recipe typo.toml", "unknown field `strid`"),
        ("demo --save-model no/such/folder/model", "cannot save the model"),
        ("demo --recipe gabor --recipe lbp --save-model model", "exactly one --recipe"),
        ("demo --recipe small.toml --save-model typo.toml", "typo.toml is not a model"),
        ("feret --rehearse --recipe typo.toml", "typo.toml"),
        ("orl", "AT&T Laboratories Cambridge"),
        ("yaleb --data nowhere", "UC San Diego"),
        ("lfw-open", "UMass"),
        ("feret", "NIST"),
        ("frgc-exp4", "Notre Dame"),
    ] {
        let message = desk.refusal(line);
        assert!(message.contains(cause), "{line}: {message}");
        assert!(!desk.path("out/results.json").exists() && !desk.path("out/rehearsal").exists());
    }
}
