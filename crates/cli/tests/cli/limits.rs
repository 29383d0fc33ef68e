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

#[test]
fn a_file_on_which_its_decoder_panics_is_refused_alone() {
    // A TIFF of 20×20 pixels in three planes of 16×16 tiles, which all share their bytes.
    let entries: [(u16, u32, u32); 11] = [
        (256, 1, 20),
        (257, 1, 20),
        (258, 1, 8),
        (259, 1, 1),
        (262, 1, 2),
        (277, 1, 3),
        (284, 1, 2),
        (322, 1, 16),
        (323, 1, 16),
        (324, 12, 8),
        (325, 12, 56),
    ];
    let mut tiff = b"II*\0\x68\x01\0\0".to_vec();
    tiff.extend(
        [[104u32; 12], [256; 12]].as_flattened().iter().flat_map(|word| word.to_le_bytes()),
    );
    tiff.extend((0..=255).chain([entries.len() as u8, 0]));
    for (tag, count, value) in entries {
        let kind = if count == 1 { 3 } else { 4 };
        tiff.extend(
            [kind << 16 | u32::from(tag), count, value].map(u32::to_le_bytes).as_flattened(),
        );
    }
    tiff.extend([0; 4]);

    let sandbox = Sandbox::with_gallery(1, 1);
    sandbox.write("planar.tif", tiff);
    let run = sandbox.run("identify g.db planar.tif people --aligned").expect(2);
    assert!(!run.err.contains("panic") && run.out.lines().count() == 1, "{run:?}");
    run.says(&["planar.tif: ", "its decoder failed", "magick"]);
}

#[cfg(target_os = "linux")]
#[test]
fn under_any_cap_on_memory_training_succeeds_or_is_refused() {
    let sandbox = Sandbox::with_people(12, 3);
    let train = sandbox.command("");
    let status = |megabytes: u32| {
        let script = format!("ulimit -v {}; exec \"$0\" \"$@\"", megabytes * 1024);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script]).arg(train.get_program()).current_dir(sandbox.path(""));
        shell
            .args("train people --aligned --recipe best -o m".split(' '))
            .env("RAYON_NUM_THREADS", "2");
        let run = crate::sandbox::Run::of(&mut shell);
        assert!(
            run.status == Some(0) || run.status == Some(2) && run.err.contains("GB"),
            "{run:?}"
        );
        run.status == Some(0)
    };
    // The least cap that is accepted is the one at which the estimate matters most.
    let least = (150..2000).step_by(25).position(status);
    assert!(least.is_some_and(|refusals| refusals > 0));
}
