//! The rules of docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

use toml::Table;

use crate::imports::Modules;
use crate::{files_in, root};

/// The crates whose files may not import each other in a circle.
const WITHOUT_CIRCLES: [&str; 4] = ["gaborface", "gallery", "protocol", "xtask"];

/// The crates that compute and do nothing else.
const ALGORITHMS: [&str; 11] = [
    "tensor",
    "preprocess",
    "gabor",
    "lbp",
    "dct",
    "gradient",
    "maps",
    "subspace",
    "kdcv",
    "fusion",
    "synth",
];

/// The code map's rows, in order: each crate, and those that it may build on.
fn code_map() -> Vec<(String, Vec<String>)> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let row = |line: &str| {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        let below = cells[cells.len() - 2].split_terminator(", ").chain(["tensor"]);
        (cells[1].replace('`', ""), below.map(String::from).collect())
    };
    let table = page.lines().skip_while(|line| !line.starts_with("| Crate |")).skip(2);
    table.take_while(|line| line.starts_with('|')).map(row).collect()
}

fn folder(name: &str) -> PathBuf {
    if name == "xtask" { root().join(name) } else { root().join("crates").join(name) }
}

/// The packages in one table of a crate's manifest.
fn declared(name: &str, table: &str) -> Vec<String> {
    let manifest: Table =
        fs::read_to_string(folder(name).join("Cargo.toml")).unwrap().parse().unwrap();
    let targets = manifest.get("target").and_then(|targets| targets.as_table());
    let by_target = targets.into_iter().flatten().map(|(_, target)| target.get(table));
    let tables = by_target.chain([manifest.get(table)]).flatten();
    tables.flat_map(|table| table.as_table().unwrap().keys().cloned()).collect()
}

fn source(folder: &Path) -> String {
    files_in(folder, "rs").iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

/// A crate's code without its tests and comments.
fn shipped_code(name: &str) -> String {
    let sources = folder(name).join("src");
    let mut code = String::new();
    for file in files_in(&sources, "rs") {
        if !file.strip_prefix(&sources).unwrap().to_string_lossy().contains("tests") {
            let text = fs::read_to_string(file).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            code.extend(lines.filter(|line| !line.trim_start().starts_with("//")));
        }
    }
    code
}

#[test]
fn every_crate_builds_only_on_those_that_the_code_map_gives_it_from_the_rows_above() {
    let map = code_map();
    assert_eq!(map.len(), fs::read_dir(root().join("crates")).unwrap().count() + 1);
    for (row, (name, allowed)) in map.iter().enumerate() {
        for package in declared(name, "dependencies") {
            let below = package.strip_prefix("gaborface-").unwrap_or(&package);
            let is_above = map[..row].iter().any(|(earlier, _)| earlier == below);
            let is_allowed = is_above && allowed.iter().any(|allowed| allowed == below);
            assert!(is_allowed || !package.starts_with("gaborface"), "{name} builds on {package}");
        }
    }
}

#[test]
fn no_files_of_a_crate_import_each_other_in_a_circle() {
    for name in WITHOUT_CIRCLES {
        let circle = Modules::read(&folder(name).join("src")).circle();
        assert_eq!(circle, None, "in {name}");
    }
}

#[test]
fn libraries_print_nothing_and_algorithms_open_nothing() {
    let printing = ["print!", "println!", "dbg!", "stdout()", "stderr()"];
    let opening = [" fs::", "(fs::", "std::fs", "File::", "std::path", "std::net", "std::process"];
    let front_ends = ["cli", "terminal", "xtask"];
    for (name, _) in code_map().iter().filter(|(name, _)| !front_ends.contains(&name.as_str())) {
        let code = shipped_code(name);
        let is_algorithm = ALGORITHMS.contains(&name.as_str());
        for word in printing.iter().chain(opening.iter().filter(|_| is_algorithm)) {
            assert!(!code.contains(word), "{name} uses {word}");
        }
    }
}

#[test]
fn every_declared_dependency_is_used() {
    let mut unused = Vec::new();
    for (name, _) in code_map() {
        let [mut library, tests, examples] =
            ["src", "tests", "examples"].map(|part| source(&folder(&name).join(part)));
        let mut everything = [&*library, &tests, &examples].concat();
        // Files from elsewhere: modules, and pages whose examples are run as tests.
        for (opening, code) in [("#[path = \"", &mut library), ("include_str!(\"", &mut everything)]
        {
            let paths = code.split(opening).skip(1).filter_map(|rest| rest.split('"').next());
            let files = paths.map(|path| folder(&name).join("src").join(path));
            let texts: String = files.filter_map(|file| fs::read_to_string(file).ok()).collect();
            code.push_str(&texts);
        }
        for (table, code) in [("dependencies", &library), ("dev-dependencies", &everything)] {
            let is_used = |package: &String| {
                // That package's library has another name.
                let library = package.trim_start_matches("kamadak-").replace('-', "_");
                code.contains(&format!("{library}::"))
            };
            let idle = declared(&name, table).into_iter().filter(|package| !is_used(package));
            unused.extend(idle.map(|package| format!("{name}: {package}")));
        }
    }
    assert_eq!(unused, [""; 0]);
}
