//! Kills, interrupts, full disks, closed pipes and two writers.

use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::sandbox::{Run, Sandbox, picture, stranger};

const OLD: u64 = 2;
const NEW: u64 = 14;
const ENROL_MORE: &str = "enroll g.db more --aligned";

/// A gallery of `OLD` photos, and a folder that would bring it to `NEW`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_gallery(OLD, 1);
    for photo in OLD..NEW {
        sandbox.save(&format!("more/q{}/{photo}.pgm", photo / 2), &picture(10 + photo / 2, photo));
    }
    sandbox
}

/// Starts the command, and returns once it is changing the gallery or has ended.
fn start_changing(sandbox: &Sandbox, arguments: &str) -> Child {
    let mut child = sandbox.command(arguments).spawn().unwrap();
    while !sandbox.path("g.db-journal").exists() && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_micros(200));
    }
    child
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_or_the_new_state() {
    const KILLS: u32 = 10;
    let sandbox = sandbox();
    let state = || sandbox.run("identify g.db people/p0 --aligned --json").expect(0).out;
    let mut caught_midway = 0;
    for change in [ENROL_MORE, "remove g.db q1 p1"] {
        let (before, old) = (sandbox.read("g.db"), state());
        let (mut child, start) = (start_changing(&sandbox, change), Instant::now());
        assert!(child.wait().unwrap().success());
        let (duration, after, new) = (start.elapsed(), sandbox.read("g.db"), state());
        assert_ne!(old, new);

        let restore = |bytes: &[u8]| {
            std::fs::remove_file(sandbox.path("g.db-journal")).ok();
            sandbox.write("g.db", bytes);
        };
        for kill in 0..KILLS {
            restore(&before);
            let mut child = start_changing(&sandbox, change);
            sleep(duration * kill / KILLS);
            child.kill().unwrap();
            child.wait().unwrap();
            caught_midway += u32::from(sandbox.path("g.db-journal").exists());
            assert!([&old, &new].contains(&&state()));
            sandbox.run("info g.db").expect(0);
        }
        restore(&after);
    }
    assert!(caught_midway > 0);
}

#[test]
fn processes_can_start_and_fill_one_gallery_at_once() {
    let sandbox = Sandbox::with_people(3, 2);
    let enrol = |person| format!("enroll g.db people/p{person} --name p{person} --aligned");
    let children = [0, 1, 2, 0].map(|person| sandbox.command(&enrol(person)).spawn().unwrap());
    for child in children {
        Run::from(child.wait_with_output().unwrap()).expect(0);
    }
    assert_eq!(sandbox.enrolled(), 6);
    assert_eq!(sandbox.run("info g.db --json").expect(0).object()["training_faces"], 6);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_state() {
    let sandbox = sandbox();
    let before = sandbox.read("g.db");
    // Room for none of the change, for part of its journal, and for part of its pages.
    for bytes in [0, 20_000, before.len() + 50_000] {
        let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" {ENROL_MORE}", bytes / 512);
        let mut shell = sandbox.program("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_gaborface")]);
        Run::of(&mut shell).expect(2).says(&["g.db", "free space"]);
        assert_eq!(sandbox.enrolled(), OLD);
        assert!(sandbox.read("g.db") == before);
    }
    sandbox.run(ENROL_MORE).expect(0);
    assert_eq!(sandbox.enrolled(), NEW);
}

#[cfg(unix)]
fn signal(sandbox: &Sandbox, name: &str, child: Child) -> Run {
    sandbox.program("sh").args(["-c", &format!("kill -{name} {}", child.id())]).output().unwrap();
    child.wait_with_output().unwrap().into()
}

#[cfg(unix)]
#[test]
fn a_signal_during_a_change_leaves_no_journal() {
    for name in ["INT", "TERM"] {
        let sandbox = sandbox();
        let run = signal(&sandbox, name, start_changing(&sandbox, ENROL_MORE));
        assert_eq!(sandbox.files(""), ["g.db", "more", "people"]);
        // On a busy machine the signal may come too late.
        assert_eq!(sandbox.enrolled(), if run.err.contains("interrupted") { OLD } else { NEW });
    }
}

#[cfg(unix)]
#[test]
fn a_signal_while_copies_are_written_leaves_only_whole_ones() {
    let sandbox = sandbox();
    for name in ["INT", "TERM"].repeat(3) {
        std::fs::create_dir(sandbox.path("out")).unwrap();
        let identify = format!("identify g.db {}--aligned --draw out", "more ".repeat(5));
        let mut child = sandbox.command(&identify).spawn().unwrap();
        while sandbox.tree("out").is_empty() && child.try_wait().unwrap().is_none() {
            sleep(Duration::from_micros(200));
        }
        signal(&sandbox, name, child);
        for file in sandbox.tree("out") {
            assert!(file.ends_with(".faces.jpg"), "{file}");
            gaborface_io::read_rgb(sandbox.path(&file)).unwrap();
        }
        std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let sandbox = Sandbox::with_gallery(2, 1);
    sandbox.save("stranger.pgm", &stranger());
    for (arguments, status) in [
        ("list g.db", 0),
        ("completions zsh", 0),
        ("features people --aligned -o f.npy", 0),
        ("identify g.db people --aligned --draw out", 0),
        ("verify people/p0/0.pgm stranger.pgm --aligned", 1),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let run = Run::of(sandbox.command(arguments).stdout(writer)).expect(status);
        assert!(!run.err.contains("error") && !run.err.contains("panic"), "{run:?}");
    }
    assert!(sandbox.path("f.npy").exists());
    assert_eq!(sandbox.tree("out").len(), 2);
}
