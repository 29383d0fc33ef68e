use std::fs;
use std::path::PathBuf;

use gaborface_datasets::{Feret, Frgc};
use gaborface_eval::files::bee;
use xtask::rehearsal::{self, DISCLAIMER, FeretLayout, FrgcLayout, Scale};

use crate::{Desk, metric};

const FEW: Scale<'_> = Scale::Invented(8);

#[test]
fn every_rehearsal_gives_its_figures_and_says_that_they_mean_nothing() {
    let rehearsals: [(&str, &[&str]); 4] = [
        (
            "feret --rehearse",
            &["rank1_fb", "rank1_fc", "rank1_dup1", "rank1_dup2", "rank1_dup1_unseen"],
        ),
        ("feret --colour --data colour --no-cache", &["rank1_fb", "rank1_dup1", "rank1_dup2"]),
        ("frgc-exp4 --rehearse", &["roc1_vr_at_0.001", "roc2_vr_at_0.001", "roc3_vr_at_0.001"]),
        ("frgc-exp4 --version 1 --rehearse", &["rank1"]),
    ];
    let desk = Desk::new();
    // Colour images are slow to compress.
    rehearsal::write_feret(&desk.path("colour"), FeretLayout::Colour, Scale::Invented(4)).unwrap();
    for (command, keys) in rehearsals {
        let (table, results) = desk.run(&format!("{command} --recipe small.toml"));
        let (run, report) = (&results["runs"][0], desk.read("out/report.html"));
        assert!(keys.iter().all(|key| metric(run, key) > 0.05), "{table}");
        assert!(table.contains(DISCLAIMER) && report.contains(DISCLAIMER));
        assert_eq!(results["disclaimer"], DISCLAIMER);
        assert_eq!(table.contains("Tan and Triggs"), !command.contains("colour"));
        assert!(!report.contains("data:image/png"));
    }
}

#[test]
fn lost_test_images_are_failures_and_cached_crops_are_used_again() {
    let desk = Desk::new();
    let options = rehearsal::write_feret(&desk.path("copy"), FeretLayout::Nist, FEW).unwrap();
    let feret = Feret::open(desk.path("copy"), &options).unwrap();
    let fc: Vec<&PathBuf> = feret.probes[1].all.iter().map(|&at| &feret.samples[at].path).collect();
    let line = "feret --data copy --cache crops --recipe small.toml";
    let (table, whole) = desk.run(line);
    assert!(table.lines().next().unwrap().contains("fa alone: not the paper's training set"));
    assert!(table.contains(DISCLAIMER) && metric(&whole["runs"][0], "rank1_fc") > 0.0);

    fs::remove_file(fc[0]).unwrap();
    fs::write(fc[1], [&b"P5 256 384 255\n"[..], &[128; 256 * 384]].concat()).unwrap();
    fc[2..].iter().for_each(|file| fs::write(file, "not an image").unwrap());
    let (table, damaged) = desk.run(&format!("{line} --with-faces"));
    let (before, after) = (&whole["runs"][0], &damaged["runs"][0]);
    assert_eq!(after["failures"].as_array().unwrap().len(), fc.len());
    assert!(after["failures"][1].as_str().unwrap().contains("blank"));
    assert!(table.contains("count as failures"));
    assert_eq!(metric(after, "rank1_fc"), 0.0);
    assert_eq!(metric(after, "rank1_fb"), metric(before, "rank1_fb"));
    assert_eq!(after["tests"]["fc"]["genuine_pairs"], fc.len());
    assert!(before["cached_crops"] == 0 && after["cached_crops"].as_u64() > Some(0));
    assert!(desk.read("out/report.html").contains("data:image/png"));

    let message = desk.refusal("feret --data copy --no-cache --recipe curvature");
    assert!(message.contains("--training-list") && message.contains("trainingcd.srt"), "{message}");
}

#[test]
fn roc_3_is_the_same_from_the_semesters_and_a_wrong_mask_is_refused() {
    let desk = Desk::new();
    let options = rehearsal::write_frgc(&desk.path("copy"), FrgcLayout::default(), FEW).unwrap();
    let frgc = Frgc::open(desk.path("copy"), &options).unwrap();
    let line = "frgc-exp4 --data copy --cache crops --training all --recipe small.toml";
    let (_, masked) = desk.run(line);
    let matrix = bee::load_scores(desk.path("out/scores/small/all.mtx"), false).unwrap();
    assert_eq!((matrix.rows(), matrix.cols()), (frgc.queries.len(), frgc.targets.len()));

    let masks = frgc.masks.map(Option::unwrap);
    fs::write(&masks[0], b"M2\nt\nq\nMB 1 1 xV4\x12\n\xff").unwrap();
    assert!(desk.refusal(line).contains("maskI.mtx"));
    masks.iter().for_each(|mask| fs::remove_file(mask).unwrap());
    let (table, unmasked) = desk.run(line);
    let (with, without) = (&masked["runs"][0], &unmasked["runs"][0]);
    assert_eq!(with["tests"]["roc3"], without["tests"]["roc3"]);
    assert_eq!(without["tests"]["roc3"]["genuine_pairs"], frgc.roc3.unwrap().genuine);
    assert!(without["metrics"]["roc1_vr_at_0.001"].is_null() && table.contains("no ROC I"));
}
