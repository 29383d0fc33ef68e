//! Commands whose reader or whose user does not wait for them.

use std::process::Stdio;

use crate::Desk;

#[test]
fn closed_pipes_cost_no_results_and_no_exit_status() {
    let desk = Desk::new();
    for (line, status) in [("demo --recipe small.toml", 0), ("demo --recipe absent", 2)] {
        let closed = || std::io::pipe().unwrap().1;
        let mut command = desk.command(line);
        command.stdin(Stdio::null()).stdout(closed()).stderr(closed());
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
    assert!(desk.read("out/results.json").contains("\"complete\": true"));
}

#[test]
fn old_results_do_not_outlive_their_scores() {
    let desk = Desk::new();
    desk.run("demo --recipe small.toml");
    // The next command stops when it has replaced only some of the scores.
    let obstacle = desk.path("out/scores/small/all-identification.mask");
    std::fs::remove_file(&obstacle).unwrap();
    std::fs::create_dir(&obstacle).unwrap();
    assert!(desk.refusal("demo --recipe small.toml").contains("all-identification.mask"));
    assert!(desk.read("out/results.json").contains("\"complete\": false"));
    assert!(desk.read("out/report.html").contains("unfinished"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_while_scores_are_written_leaves_only_whole_files() {
    use std::os::unix::process::ExitStatusExt;

    let desk = Desk::new();
    let mut command = desk.command("demo --recipe small.toml --recipe curvature");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let scores = desk.path("out/scores/small");
    while !scores.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let kill = std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status();
    assert!(kill.unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(signal_hook::consts::SIGINT));

    assert_eq!(std::fs::read_dir(scores).unwrap().count(), 5);
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 3);
    assert!(desk.read("out/results.json").contains("\"complete\": false"));
}
