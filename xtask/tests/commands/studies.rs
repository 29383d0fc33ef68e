use std::fs;

use serde_json::Value;

use crate::{Desk, metric};

fn variant<'a>(results: &'a Value, study: &str, name: &str) -> &'a Value {
    let variants = results["studies"][study].as_array().unwrap();
    variants.iter().find(|variant| variant["variant"] == name).unwrap()
}

#[test]
fn each_study_of_the_first_paper_agrees_with_a_plain_run() {
    let desk = Desk::new();
    let (table, results) =
        desk.run("demo --recipe small.toml --study table1,pca-energy,fusion,kernels,cpu-time");
    let rank1 = |study, name| metric(variant(&results, study, name), "rank1");
    for (study, name) in [
        ("table1", "Gabor + LBP, KDCV"),
        ("pca-energy", "100%"),
        ("fusion", "Gabor + LBP, feature level"),
        ("kernels", "Gaussian of width 4"),
    ] {
        // Rounding may move one probe of the 200.
        assert!(
            (rank1(study, name) - metric(&results["runs"][0], "rank1")).abs() < 0.006,
            "{name}"
        );
    }
    assert!(rank1("pca-energy", "50%") < rank1("pca-energy", "100%"));
    let rows = results["studies"]["table1"].as_array().unwrap();
    assert_eq!(rows.len(), 20);
    assert!(rows.iter().any(|row| row["significantly_worse"]["rank1"] == true));
    let seconds =
        |name| variant(&results, "cpu-time", name)["cpu_seconds"]["features_and_pca"].as_f64();
    assert!(seconds("Gabor + LBP") >= seconds("Gabor"));
    assert!(table.contains("FRGC 90.6") && desk.read("out/report.html").contains("Study: fusion"));
}

#[test]
fn the_wavelet_study_follows_the_selection_of_its_run() {
    let desk = Desk::new();
    let recipe = r#"
        name = "curved"
        crop = { size = [32, 48], eye_distance = 16.0, eye_row = 18.0 }
        [method]
        kind = "curvature"
        wavelets = [[0.0, 0.5], [0.0, 1.0], [0.1, 0.5]]
        blocks = { block = 16, cell = 8 }
        classifier = { components = 30, discriminants = 20 }
        dct = { block = 8, coefficients = 10, skip = 1, region = [16, 16] }
    "#;
    fs::write(desk.path("curved.toml"), recipe).unwrap();
    let (_, results) = desk.run("demo --recipe curved.toml --study wavelets");
    let (study, run) = (&results["studies"]["wavelets"], &results["runs"][0]);
    let singles = study["wavelets"].as_array().unwrap().iter().map(|one| metric(one, "rank1"));
    let best = singles.fold(0.0, f64::max);
    let blocks: Vec<[f64; 2]> = serde_json::from_value(study["blocks"]["rates"].clone()).unwrap();
    assert!(
        blocks.len() == 3 && blocks.as_flattened().iter().all(|&rate| 0.0 < rate && rate < best)
    );
    assert!(!study["selection"]["path"].as_array().unwrap().is_empty());
    assert_eq!(study["with_dct"], run["metrics"]);
    assert!(study["without_dct"]["rank1"].as_f64() > Some(0.3));
    assert!(run["notes"][0].as_str().unwrap().contains("wavelets chosen"));
    assert!(desk.read("out/report.html").contains("The path of SFFS"));
}
