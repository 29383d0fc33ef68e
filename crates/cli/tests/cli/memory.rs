//! What `eval` expects to need, against what it takes.

use std::fs;
use std::time::Duration;

use gaborface_eval::files::bee;
use gaborface_tensor::Matrix;

use crate::sandbox::{Run, Sandbox};

const LINES: usize = 600_000;

fn limited(sandbox: &Sandbox, arguments: &str, megabytes: f64) -> Run {
    let script = format!("ulimit -v {:.0}; exec \"$0\" {arguments}", megabytes / 1.024e-3);
    let mut shell = sandbox.program("sh");
    Run::of(shell.env("RAYON_NUM_THREADS", "32").args([
        "-c",
        &script,
        env!("CARGO_BIN_EXE_gaborface"),
    ]))
}

/// The most megabytes that the command is seen to hold.
fn peak(sandbox: &Sandbox, arguments: &str) -> f64 {
    let mut child = sandbox.command(arguments).env("RAYON_NUM_THREADS", "2").spawn().unwrap();
    let mut kilobytes = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let figure = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
        kilobytes = figure.map_or(kilobytes, |figure| figure.parse().unwrap());
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success());
    kilobytes * 1.024e-3
}

fn assert_estimate_holds(sandbox: &Sandbox, arguments: &str) {
    let refusal = limited(sandbox, arguments, 60.0).expect(2).says(&["scores: ", "ulimit -v"]).err;
    let figure = refusal.split(' ').skip_while(|&word| word != "about").nth(1);
    let estimate: f64 = figure.unwrap().parse().unwrap();
    // The program itself takes under 15 MB.
    let taken = peak(sandbox, arguments);
    println!("{estimate} MB expected, {taken:.0} MB taken");
    assert!((taken - 15.0..4.0 * taken).contains(&estimate), "{estimate} against {taken}");
    // The tightest limit that is accepted, and one that leaves room for more threads.
    for spare in [1.0, 150.0] {
        limited(sandbox, arguments, 2.0 * estimate + spare).expect(0);
    }
}

fn score(index: usize) -> f32 {
    (index * 7919 % 1_000_003) as f32 / 1e6 + 0.5e-6
}

#[test]
fn the_estimate_holds_for_lists_of_every_shape() {
    let shapes: [fn(usize) -> String; 4] = [
        |i| format!("g{} g{} probe{}", i % 800, i / 800, i / 800),
        |i| format!("g{} g{} probe{}", usize::from(i == 0), 0, i % 9),
        |i| format!("g{} g{} probe{}", i / 2 + i % 2, i / 2, i / 2),
        |i| format!("g{} g{} probe{i}", 2 * i, 2 * i + i % 2),
    ];
    for (shape, ending) in shapes.into_iter().zip(["\n", "\n", "\r\n", "\n"]) {
        let sandbox = Sandbox::new();
        let lines = (0..LINES).map(|i| format!("{} {}{ending}", shape(i), score(i)));
        sandbox.write("scores", lines.collect::<String>());
        assert_estimate_holds(&sandbox, "eval scores --report r.html");
    }
}

#[test]
fn the_estimate_holds_for_matrices_of_every_shape() {
    for (rows, cols, people) in [(3000, 3000, 500), (1200, 1200, 2), (LINES, 2, 2)] {
        let (sandbox, pairs) = (Sandbox::new(), 0..rows * cols);
        let entry = |i| if i / cols % people == i % cols % people { 0xFF } else { 0x7F };
        let mask = Matrix::new(pairs.clone().map(entry).collect(), rows, cols).unwrap();
        let scores = Matrix::new(pairs.map(score).collect(), rows, cols).unwrap();
        let file = |name| std::io::BufWriter::new(fs::File::create(sandbox.path(name)).unwrap());
        bee::write_scores(file("scores"), scores.view(), "", "").unwrap();
        bee::write_mask(file("mask"), mask.view(), "", "").unwrap();
        assert_estimate_holds(&sandbox, "eval scores --mask mask --report r.html");
    }
}
