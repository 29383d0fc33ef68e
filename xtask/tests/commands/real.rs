use std::process::Command;

use serde_json::Value;

use crate::{Desk, metric};

fn run(line: &str) -> Value {
    let desk = Desk::new();
    let (_, results) = desk.results(desk.command(line).output().unwrap());
    assert_eq!(results["warnings"], Value::Array(Vec::new()));
    results["runs"][0].clone()
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn gabor_lbp_identifies_orl_from_two_images() {
    assert!(metric(&run("orl"), "rank1") >= 0.885);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn gabor_lbp_identifies_yale_b_in_the_harshest_light() {
    let run = run("yaleb");
    assert!(
        metric(&run, "rank1_subset4") >= 0.99 && metric(&run, "rank1_subset5") >= 0.983,
        "{run}"
    );
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn best_learns_from_80_images_and_holds_up_in_harsh_light() {
    assert!(metric(&run("orl --recipe best"), "rank1") >= 0.915);
    assert!(metric(&run("yaleb --recipe best"), "rank1_subset5") >= 0.983);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn best_verifies_held_out_training_people() {
    assert!(metric(&run("lfw-validation --recipe best"), "vr_at_0.001") >= 0.55);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn small_galleries_seldom_name_a_stranger() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = command.args(["strangers", "--draws", "4", "--json"]).output().unwrap();
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    let rows = results["rows"].as_array().unwrap();
    // So few draws support only the mean over all settings.
    let mean =
        |key| rows.iter().map(|row| row[key].as_f64().unwrap()).sum::<f64>() / rows.len() as f64;
    assert!(mean("strangers_named") <= 0.02 && mean("own_named") >= 0.7, "{results}");
}
