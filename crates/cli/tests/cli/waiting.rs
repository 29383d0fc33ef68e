//! A gallery that another process holds.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use rusqlite::Connection;

use crate::sandbox::Sandbox;

const READ: &str = "BEGIN; SELECT count(*) FROM faces";

/// Holds the gallery by `lock`, and starts a change that has said that it waits.
fn blocked(sandbox: &Sandbox, lock: &str, signals: &str) -> (Connection, Child) {
    let other = Connection::open(sandbox.path("g.db")).unwrap();
    other.execute_batch(lock).unwrap();
    let mut command = sandbox.program("env");
    command.args([signals, env!("CARGO_BIN_EXE_gaborface"), "remove", "g.db", "p0"]);
    let (mut child, mut said) = (command.spawn().unwrap(), String::new());
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
    assert!(said.starts_with("waiting for another process that is using g.db"), "{said}");
    (other, child)
}

fn send(sandbox: &Sandbox, signal: i32, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(sandbox.program("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_change_says_that_it_waits_and_a_signal_undoes_it() {
    let sandbox = Sandbox::with_gallery(2, 1);
    for lock in [READ, "BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"] {
        for signal in [1, 2, 15] {
            let (other, mut child) = blocked(&sandbox, lock, "--default-signal");
            send(&sandbox, signal, &child);
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            drop(other);
            assert_eq!(sandbox.files(""), ["g.db", "people"]);
            assert_eq!(sandbox.enrolled(), 2);
        }
    }
}

#[test]
fn ignored_signals_stay_ignored() {
    let sandbox = Sandbox::with_gallery(2, 1);
    let (other, mut child) = blocked(&sandbox, READ, "--ignore-signal=HUP,INT");
    [1, 2].into_iter().for_each(|signal| send(&sandbox, signal, &child));
    drop(other);
    assert!(child.wait().unwrap().success());
    assert_eq!(sandbox.enrolled(), 1);
}
