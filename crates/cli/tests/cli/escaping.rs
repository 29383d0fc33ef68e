//! People's and files' names stay text wherever they are written.

use crate::sandbox::Sandbox;

#[test]
fn labels_neither_compute_nor_command_a_terminal() {
    let sandbox = Sandbox::with_people(1, 1);
    let labels = ["=1+1", "-1", "O'Brien", "a\tb\u{1b}[2J\u{9b}"];
    sandbox.write("list", labels.map(|label| format!("people/p0/0.pgm;{label}\n")).concat());
    let rows = sandbox.run("features list --aligned -o f.npy").expect(0).out;
    let printed = rows.lines().map(|row| row.splitn(3, '\t').last().unwrap());
    assert!(printed.eq(["'=1+1", "-1", "O'Brien", r"a\tb\u{1b}[2J\u{9b}"]), "{rows}");

    let run = sandbox.run("features list --aligned -o f.npy --json").expect(0);
    assert!(run.objects().iter().map(|row| &row["label"]).eq(&labels));
    assert!(!run.out.contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn labels_that_differ_by_a_slip_are_pointed_out() {
    let sandbox = Sandbox::with_people(1, 2);
    sandbox.write("list", "people/p0/0.pgm;Ada\npeople/p0/1.pgm;ada.\n");
    let run = sandbox.run("enroll g.db list --aligned").expect(0);
    run.says(&[r#""Ada" and "ada." count as two people"#]);
}

#[cfg(unix)]
#[test]
fn a_files_name_forges_no_line_and_no_markup() {
    let sandbox = Sandbox::with_gallery(1, 1);
    let name = "<script>\nb.jpg\tAda\u{1b}[2J";
    sandbox.save(name, &crate::sandbox::picture(0, 1));
    sandbox.write(&format!("{name}.png"), "");
    let run = sandbox.run(&format!("identify g.db {name} {name}.png --aligned")).expect(2);
    assert!(run.out.starts_with("<script>\\nb.jpg\\tAda\\u{1b}[2J\tp0\t"), "{run:?}");
    assert_eq!((run.out.lines().count(), run.err.lines().count()), (1, 2));

    sandbox.run(&format!("explain {name} --aligned -o page.html")).expect(0);
    let page = String::from_utf8(sandbox.read("page.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));
}

#[cfg(unix)]
#[test]
fn a_photo_with_the_longest_name_gets_its_copy() {
    let (sandbox, name) = (Sandbox::with_gallery(1, 1), "a".repeat(255));
    sandbox.save(&name, &crate::sandbox::picture(0, 1));
    sandbox.run(&format!("identify g.db {name} --aligned --draw out")).expect(0);
    assert_eq!(sandbox.files("out").len(), 1);
}
