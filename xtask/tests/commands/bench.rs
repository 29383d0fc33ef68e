//! The benchmark, on rows that need no Python.

use crate::Desk;

#[test]
fn chosen_rows_are_measured_and_compared() {
    let desk = Desk::new();
    let (printed, results) = desk.run("bench kdcv-threads --scale 0.01 --json");
    assert_eq!(printed, desk.read("out/results.json"));
    let [row] = &results["rows"].as_array().unwrap()[..] else { panic!("{results}") };
    assert_eq!(
        [&row["name"], &row["peer"], &row["same"]],
        ["kdcv-threads", "one thread", "values"]
    );
    let number = |key: &str| row[key].as_f64().unwrap();
    assert!((number("ratio") * number("seconds") / number("peer_seconds") - 1.0).abs() < 1e-9);
    assert!(desk.read("out/results.md").contains("| kdcv-threads | 500 templates | 2 |"));
}

#[test]
fn mistakes_are_named() {
    let desk = Desk::new();
    assert!(desk.refusal("bench lbq").contains("no row `lbq`; give any of: lighting, lbp,"));
    assert!(desk.refusal("bench --scale 1e9").contains("--scale must be"));
    assert!(desk.refusal("bench cli-list").contains("needs --gaborface"));
    for line in ["bench lighting", "demo --opencv lbph --recipe small.toml", "demo --peer dlib"] {
        let desk = Desk::new();
        let output = desk.command(line).env("GABORFACE_PEER_PYTHON", "absent").output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(String::from_utf8(output.stderr).unwrap().contains("cannot run absent"), "{line}");
    }
}
