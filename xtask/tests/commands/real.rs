use serde_json::Value;

use crate::{Desk, metric};

fn gabor_lbp_on(protocol: &str) -> Value {
    let desk = Desk::new();
    let (_, results) = desk.results(desk.command(protocol).output().unwrap());
    assert_eq!(results["warnings"], Value::Array(Vec::new()));
    results["runs"][0].clone()
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn gabor_lbp_identifies_orl_from_two_images() {
    assert!(metric(&gabor_lbp_on("orl"), "rank1") >= 0.885);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn gabor_lbp_identifies_yale_b_in_the_harshest_light() {
    let run = gabor_lbp_on("yaleb");
    assert!(
        metric(&run, "rank1_subset4") >= 0.99 && metric(&run, "rank1_subset5") >= 0.983,
        "{run}"
    );
}
