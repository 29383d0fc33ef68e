//! Looking after single faces, and the ways of naming them.

use serde_json::json;

use crate::sandbox::{Sandbox, picture, stranger};

#[test]
fn faces_are_listed_relabelled_merged_and_removed() {
    let sandbox = Sandbox::with_gallery(3, 2);
    let ids = |name| {
        let faces = sandbox.run(&format!("list g.db {name} --json")).expect(0).objects();
        Vec::from_iter(faces.iter().map(|face| face["id"].as_i64().unwrap()))
    };
    let listed = sandbox.run("list g.db p1").expect(0).out;
    let size = picture(1, 0).size();
    let ending = format!("0.pgm\t{}x{}+0+0", size.width, size.height);
    assert!(listed.starts_with("3\t") && listed.lines().next().unwrap().ends_with(&ending));

    sandbox.run("rename g.db --face 3 p0").expect(0);
    assert_eq!((ids("p0"), ids("p1")), (vec![1, 2, 3], vec![4]));
    sandbox.run("rename g.db p2 p1").expect(2).says(&["--merge"]);
    sandbox.run("rename g.db p2 p1 --merge").expect(0);
    sandbox.run("remove g.db --face 4 99").expect(2).says(&["no face has the id 99"]);
    sandbox.run("remove g.db --face 4 1").expect(0);
    assert_eq!((ids("p0"), ids("p1")), (vec![2, 3], vec![5, 6]));
    for wrong in
        ["list g.db p2", "rename g.db p0", "rename g.db --face 2 p0 p1", "remove g.db p0 --face 2"]
    {
        assert_eq!(sandbox.run(wrong).expect(2).out, "");
    }
}

#[test]
fn a_photo_unlike_the_others_is_pointed_out_with_its_id() {
    let sandbox = Sandbox::with_gallery(2, 3);
    sandbox.save("odd.pgm", &stranger());
    let run = sandbox.run("enroll g.db odd.pgm --name p0 --aligned --json").expect(0);
    let summary = run.says(&["odd.pgm: is unlike the other photos of \"p0\"", "--face 7"]).object();
    assert_eq!(
        summary["doubts"],
        json!([{"path": "odd.pgm", "id": 7, "name": "p0", "like": null}])
    );
}

#[test]
fn names_come_from_files_in_either_width_and_are_never_unknown() {
    let sandbox = Sandbox::new();
    for (person, name) in (0..).zip(["Ada", "Ｂｏ", "Bo", "unknown"]) {
        sandbox.save(&format!("known/{name}.pgm"), &picture(person, 0));
    }
    sandbox.run("enroll g.db known --aligned").expect(2).says(&["--by-file-name"]);
    let run = sandbox.run("enroll g.db known --aligned --by-file-name").expect(2);
    run.says(&["unknown.pgm: \"unknown\" is what strangers are called"]);
    assert_eq!(sandbox.run("list g.db").out, "Ada\t1 photo\nBo\t2 photos\n");
}

#[test]
fn only_one_persons_photos_are_printed_and_tagged() {
    let sandbox = Sandbox::with_gallery(2, 2);
    let run = sandbox.run("identify g.db people --aligned --only p1 --xmp").expect(0);
    let paths = run.says(&["added 2 names"]).out.replace('\\', "/");
    assert_eq!(paths, "people/p1/0.pgm\npeople/p1/1.pgm\n");
    assert_eq!(sandbox.files("people/p0"), ["0.pgm", "1.pgm"]);
    assert_eq!(sandbox.files("people/p1"), ["0.pgm", "0.xmp", "1.pgm", "1.xmp"]);
    sandbox.run("identify g.db people --aligned --only p7").expect(2).says(&["nobody called"]);

    sandbox.run("rename g.db p1 <Bo&>").expect(0);
    sandbox.write("people/p0/0.xmp", "<broken");
    let run = sandbox.run("identify g.db people --aligned --xmp").expect(2);
    run.says(&["0.xmp", "is tagged \"p1\" and stays so", "added 1 name "]);
    assert_eq!(sandbox.read("people/p0/0.xmp"), b"<broken");
}

#[test]
fn a_name_that_the_font_cannot_write_is_drawn_as_a_number() {
    let sandbox = Sandbox::with_gallery(2, 1);
    sandbox.run("rename g.db p1 李").expect(0);
    let run = sandbox.run("identify g.db people --aligned --draw out --json").expect(0);
    let found = run.says(&["#1 stands for 李"]).objects();
    assert_eq!((found[0].get("drawn_as"), &found[1]["drawn_as"]), (None, &json!("#1")));
}
