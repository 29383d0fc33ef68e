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
    let arguments = ["strangers", "--only", "built-in", "--draws", "20", "--json"];
    let results: Value =
        serde_json::from_slice(&command.args(arguments).output().unwrap().stdout).unwrap();
    let rate = |row: &Value, key: &str| row[key].as_f64().unwrap();
    for row in results["rows"].as_array().unwrap() {
        // So few draws support only a loose bound.
        assert!(rate(row, "strangers_named") <= 0.04, "{row}");
        let is_usual = row["faces"] != "fgnet" && row["photos_each"] == 3 && row["people"] != 50;
        assert!(!is_usual || rate(row, "own_named") >= 0.5, "{row}");
    }
    for row in results["verify"].as_array().unwrap() {
        assert!(rate(row, "strangers_same") <= 0.02, "{row}");
    }
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn an_albums_groups_are_pure_on_every_kind() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = command.args(["albums", "--only", "built-in", "--json"]).output().unwrap();
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    let rows = results["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 8);
    for row in rows {
        let recall = match row["faces"].as_str().unwrap() {
            "lfw-test" => 0.5,
            "gatech" | "essex" => 0.8,
            _ => 0.1,
        };
        assert!(row["precision"].as_f64() >= Some(0.95), "{row}");
        assert!(row["recall"].as_f64() >= Some(recall), "{row}");
    }
}
