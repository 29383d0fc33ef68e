//! What is too large is refused before it is read.

use crate::sandbox::Sandbox;

#[test]
fn an_image_over_the_limit_is_named_and_the_rest_are_processed() {
    let sandbox = Sandbox::with_gallery(1, 1);
    sandbox.write("huge", "P5 14143 14143 255\n");
    let run = sandbox.run("identify g.db huge people --aligned").expect(2);
    assert_eq!(run.says(&["huge: ", "200 megapixels"]).out.lines().count(), 1);
}

#[test]
fn a_training_set_beyond_memory_is_refused_before_any_photo_is_read() {
    let sandbox = Sandbox::with_people(1, 1);
    let rows = (0..300_000).map(|row| format!("people/p0/0.pgm;{}\n", row / 2));
    sandbox.write("list", rows.collect::<String>());
    // Without --aligned, this would fail for want of a detector if it got that far.
    sandbox.run("train list --recipe gabor-lbp -o m").expect(2).says(&["300000 faces", "GB"]);
}

#[test]
fn a_model_beyond_a_gallerys_limit_is_refused_before_it_is_read() {
    let sandbox = Sandbox::with_people(1, 1);
    std::fs::File::create(sandbox.path("m")).unwrap().set_len(1_000_000_001).unwrap();
    sandbox.run("enroll g.db people --model m").expect(2).says(&["m: ", "1000000001", "1 GB"]);
    assert_eq!(sandbox.files(""), ["m", "people"]);
}
