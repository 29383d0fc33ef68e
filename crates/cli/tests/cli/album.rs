//! Grouping an album, and the walk of `docs/album.md`, replayed from the page.

use std::fs;

use gaborface_io::{Photos, read_rgb, save_rgb};
use gaborface_synth::{Person, Shot};
use gaborface_tensor::{Image, Size};
use serde_json::{Value, json};

use crate::real::{numbers, run};
use crate::sandbox::{Run, Sandbox, data, stranger};

const WALK: &str = include_str!("../../../../docs/album.md");

/// Four crops of one person, three of another, and a stranger.
fn rendered_album() -> Sandbox {
    let sandbox = Sandbox::new();
    for (shot, person) in (0..).zip([2, 1, 1, 2, 1, 2, 1]) {
        let name = if shot == 1 { "album/a&b's.pgm".into() } else { format!("album/{shot}.pgm") };
        sandbox.save(&name, &Person::new(person).crop(&Shot::new(shot, 0.15)));
    }
    sandbox.save("album/stranger.pgm", &stranger());
    sandbox
}

fn groups(run: Run) -> Value {
    run.expect(0).objects().iter().map(|face| face["group"].clone()).collect()
}

#[test]
fn groups_become_folders_that_are_renamed_and_enrolled() {
    let sandbox = rendered_album();
    let cluster = |more: &str| sandbox.run(&format!("cluster album --aligned --json{more}"));
    assert_eq!(groups(cluster(" --output album/groups")), json!([1, 1, 1, 1, 2, 2, 2, null]));
    assert_eq!(sandbox.files("album/groups"), ["group-01", "group-02", "index.html"]);
    let page = String::from_utf8(sandbox.read("album/groups/index.html")).unwrap();
    assert_eq!(page.matches("<img ").count(), 7);

    fs::rename(sandbox.path("album/groups/group-01"), sandbox.path("album/groups/Ada")).unwrap();
    let before = sandbox.tree("album");
    cluster(" --output album/groups").expect(2).says(&["is not empty"]);
    assert_eq!(sandbox.tree("album"), before);

    sandbox.run("enroll g.db album/groups --aligned").expect(0).says(&["such as \"group-02\""]);
    sandbox.run("remove g.db group-02").expect(0);
    let listed = sandbox.run("list g.db Ada --json").objects();
    assert!(listed.iter().all(|face| face["source"].as_str().unwrap().ends_with(".pgm")));
    let rest = cluster(" --gallery g.db").says(&["left out 7 files", "4 left out as known"]);
    assert_eq!(groups(rest), json!([1, 1, 1, null]));
}

/// One album photo's people, side by side. Person 0 is in the most, then 1, then 2.
const PHOTOS: [&[usize]; 9] = [&[0, 1], &[0], &[0], &[1, 2, 0], &[0, 1], &[1], &[2, 0], &[2], &[3]];
const NAMES: [&str; 3] = ["Ada", "Bo", "Cy"];
const TILE: Size = Size::new(180, 200);

fn real_album() -> Sandbox {
    let (sandbox, entries) = (Sandbox::new(), Photos::gather([data("kinds/essex")]).entries);
    let people = Vec::from_iter(entries.chunk_by(|a, b| a.label == b.label));
    fs::create_dir(sandbox.path("album")).unwrap();
    for (shot, shown) in PHOTOS.into_iter().enumerate() {
        let tiles =
            Vec::from_iter(shown.iter().map(|&one| read_rgb(&people[one][shot].path).unwrap()));
        let size = Size::new(TILE.width * tiles.len(), TILE.height);
        let photo = Image::from_fn(size, |x, y| tiles[x / TILE.width].view().at(x % TILE.width, y));
        save_rgb(sandbox.path(&format!("album/IMG_{shot}.jpg")), photo.view()).unwrap();
    }
    sandbox.save("album/wall.pgm", &Image::from_fn(TILE, |x, _| x as u8));
    sandbox
}

#[cfg(unix)]
#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn the_walk_leads_from_an_unsorted_folder_to_tagged_photos() {
    let sandbox = real_album();
    let photos = sandbox.tree("album");
    let originals = Vec::from_iter(photos.iter().map(|path| sandbox.read(path)));
    let blocks = WALK.split("```").filter_map(|block| block.strip_prefix("sh\n"));
    for line in blocks.flat_map(str::lines) {
        let words = line.split('#').next().unwrap().trim();
        match words.strip_prefix("gaborface ") {
            Some(arguments) => run(&sandbox, arguments),
            None => Run::of(sandbox.program("sh").args(["-c", words])),
        }
        .expect(0);
    }
    assert!(photos.iter().map(|path| sandbox.read(path)).eq(originals));

    for (shot, shown) in PHOTOS.into_iter().enumerate() {
        let photo = gaborface_io::ImageFile::open(sandbox.path(&format!("album/IMG_{shot}.jpg")));
        let mut tags = gaborface_xmp::read_faces(&photo.unwrap()).unwrap();
        tags.sort_by(|a, b| a.bounds[0].total_cmp(&b.bounds[0]));
        let expected = shown.iter().map(|&person| NAMES.get(person).unwrap_or(&"Di"));
        assert!(tags.iter().map(|tag| &tag.name).eq(expected), "{shot}: {tags:?}");
    }
    let people = |gallery| sandbox.run(&format!("list {gallery}")).out.lines().count();
    assert_eq!((people("family.db"), people("tagged.db")), (4, 4));
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn a_printed_box_enrols_that_face_and_a_wrong_name_is_pointed_out() {
    let sandbox = real_album();
    let wall = run(&sandbox, "detect album/wall.pgm").expect(0);
    assert_eq!(wall.says(&["no face was found in"]).out, "");
    assert_eq!(run(&sandbox, "detect album/IMG_3.jpg --smallest-face 190").expect(0).out, "");

    run(&sandbox, "enroll g.db album/IMG_6.jpg --name Ada").expect(2).says(&["--box"]);
    run(&sandbox, "enroll g.db album/IMG_1.jpg album/IMG_2.jpg --name Ada").expect(0);
    let printed = run(&sandbox, "identify g.db album/IMG_6.jpg").expect(0).out;
    let place = printed.lines().find(|line| line.contains("\tAda\t")).unwrap().split('\t').nth(2);
    let enroll = format!("enroll g.db album/IMG_6.jpg --name Bo --box {}", place.unwrap());
    run(&sandbox, &enroll).expect(0).says(&["enrolled as \"Bo\", but looks like \"Ada\""]);
    let face = sandbox.run("list g.db Bo --json").object();
    assert_eq!(numbers(&face["box"])[0] as usize / TILE.width, 1);
}
