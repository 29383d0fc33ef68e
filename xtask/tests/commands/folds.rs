use std::fmt::Write;
use std::fs;

use gaborface::Size;
use gaborface_datasets::lfw::ALIGNED_EYES;
use gaborface_eval::files::Summary;
use gaborface_io::{read_grey, save_rgb};
use gaborface_synth::{Person, Shot};

use crate::{Desk, files_in, metric};

const FOLDS: u64 = 4;
const PEOPLE_EACH: u64 = 8;
const ODD_NAME: &str = "O'Brien&lt=1+1";

/// Folds of people with three images. The first `scrambled` folds' images show anybody.
fn write_lfw(desk: &Desk, scrambled: u64) {
    let (mut people, mut pairs) = (format!("{FOLDS}\n"), format!("{FOLDS} {PEOPLE_EACH}\n"));
    for fold in 0..FOLDS {
        writeln!(people, "{PEOPLE_EACH}").unwrap();
        let name = |place: u64| format!("{ODD_NAME}_{fold}_{}", place % PEOPLE_EACH);
        for place in 0..PEOPLE_EACH {
            let (own, next, person) = (name(place), name(place + 1), fold * PEOPLE_EACH + place);
            writeln!(people, "{own} 3").unwrap();
            writeln!(pairs, "{own} 1 2\n{own} 3 {next} 1").unwrap();
            fs::create_dir_all(desk.path(format!("lfw2/{own}"))).unwrap();
            for number in 1..=3 {
                let seed = 10 * person + number;
                let face = Person::new(if fold < scrambled { 1000 + seed } else { person });
                let image = face.render(&Shot::new(seed, 0.2), Size::new(250, 250), ALIGNED_EYES);
                let file = desk.path(format!("lfw2/{own}/{own}_{number:04}.jpg"));
                fs::write(file, [b"P5 250 250 255\n", image.as_slice()].concat()).unwrap();
            }
        }
    }
    fs::write(desk.path("people.txt"), people).unwrap();
    fs::write(desk.path("pairs.txt"), pairs).unwrap();
}

#[test]
fn a_fold_does_not_reach_its_own_threshold() {
    let desk = Desk::new();
    // Fold 1's threshold comes from fold 2's pairs, which are the second half of this matrix.
    let run = |scrambled| {
        write_lfw(&desk, scrambled);
        let (_, results) = desk.run("lfw --data . --recipe small.toml");
        let file = desk.path("out/scores/small/thresholds-1-2.mtx");
        let scores = gaborface_eval::files::bee::load_scores(file, false).unwrap();
        let second_fold = (scores.rows() / 2..scores.rows()).map(|pair| scores[(pair, pair)]);
        (results["runs"][0].clone(), second_fold.collect::<Vec<_>>())
    };
    let ((clean, threshold_scores), (scrambled, same_scores)) = (run(0), run(1));
    assert_eq!(threshold_scores, same_scores);
    assert!(metric(&clean, "accuracy") > 0.75);
    assert!(metric(&scrambled, "accuracy") < metric(&clean, "accuracy"));
    assert!(metric(&scrambled, "standard_error") > 0.0);
    assert_eq!(clean["training"]["people"], (FOLDS - 1) * PEOPLE_EACH);
    assert_eq!(clean["tests"]["pairs"]["impostor_pairs"], FOLDS * PEOPLE_EACH);
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn faces_are_found_in_original_photos_once_and_a_photo_without_one_is_a_failure() {
    let desk = Desk::new();
    write_lfw(&desk, 0);
    fs::rename(desk.path("lfw2"), desk.path("lfw")).unwrap();
    let photos = files_in(&desk.path("lfw"), "jpg");
    for (number, file) in photos.iter().enumerate() {
        let tint = |grey: u8| {
            if number == 0 { [90, 80, 70] } else { [grey, grey - grey / 8, grey - grey / 4] }
        };
        save_rgb(file, read_grey(file).unwrap().view().map(tint).view()).unwrap();
    }
    let line = "lfw --data . --cache landmarks --recipe small.toml";
    let [(table, first), (_, second)] =
        [(); 2].map(|()| desk.results(desk.command(line).output().unwrap()));
    let (first, second) = (&first["runs"][0], &second["runs"][0]);
    assert!(
        table.starts_with("LFW's original photos") && metric(first, "accuracy") > 0.7,
        "{table}"
    );
    assert!(first["failures"].to_string().contains("no face was found"));
    assert!(first["cached_crops"] == 0 && second["cached_crops"].as_u64() > Some(80));
    assert_eq!(first["metrics"], second["metrics"]);
}

#[test]
fn names_stay_text_and_the_scores_can_be_evaluated_without_the_images() {
    let desk = Desk::new();
    write_lfw(&desk, 0);
    let (table, _) = desk.run("lfw --data . --recipe small.toml --with-faces");
    assert!(table.starts_with("LFW-a, ten folds") && table.contains("label-free outside data"));
    assert!(desk.refusal("lfw --data . --original").contains("not the original colour photos"));
    assert!(desk.read("out/scores/small/fold-1-probes.txt").contains(ODD_NAME));
    let report = desk.read("out/report.html");
    assert!(report.contains("Brien&amp;lt=1+1") && !report.contains("Brien&lt"));

    fs::remove_dir_all(desk.path("lfw2")).unwrap();
    let file = |name| desk.path("out/scores/small").join(name);
    let listed = Summary::of_file(&file("fold-1-pairs.txt"), None, false).unwrap();
    let matrix = Summary::of_file(&file("fold-1.mtx"), Some(&file("fold-1-pairs.mask")), false);
    assert!(listed.auc > 0.8 && listed.auc == matrix.unwrap().auc);
}
