use std::fs;
use std::ops::Range;

use gaborface_gallery::{Cause, Gallery, SearchParams};
use rusqlite::Connection;

use crate::Fixture;

#[test]
fn other_files_are_refused_by_name_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("notes"), "not a database, but long enough to be read as one").unwrap();
    fs::write(path("byte"), "x").unwrap();
    Connection::open(path("other")).unwrap().execute_batch("CREATE TABLE faces (x)").unwrap();
    for name in ["notes", "byte", "other"] {
        let before = fs::read(path(name)).unwrap();
        let error = Gallery::open_or_create(path(name)).unwrap_err();
        assert!(matches!(error.cause, Cause::NotAGallery) && error.to_string().contains(name));
        assert_eq!(fs::read(path(name)).unwrap(), before);
    }
    assert!(matches!(Gallery::open(folder.path()).unwrap_err().cause, Cause::NotAGallery));
    assert!(matches!(Gallery::open(path("absent")).unwrap_err().cause, Cause::Missing));
    assert!(!path("absent").exists());
}

#[test]
fn a_later_version_is_refused_by_number() {
    let fixture = Fixture::new(1, 1);
    Connection::open(&fixture.path).unwrap().pragma_update(None, "user_version", 7).unwrap();
    let error = Gallery::open_or_create(&fixture.path).unwrap_err();
    assert!(matches!(error.cause, Cause::LaterVersion { found: 7 }));
}

#[test]
fn damage_is_refused_or_changes_no_score() {
    let (fixture, probe) = (Fixture::new(2, 1), crate::face(0, 9));
    let (whole, expected) = (fixture.bytes(), fixture.best(&probe));
    let path = fixture.folder.path().join("damaged.db");
    let score = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let identifier = Gallery::open(&path)?.identifier(SearchParams::default())?;
        let best = identifier.identify(&probe).unwrap().candidates[0];
        Ok::<_, gaborface_gallery::Error>((best.name.to_owned(), best.score))
    };
    assert!(matches!(score(&whole[..whole.len() / 2]).unwrap_err().cause, Cause::Damaged(_)));

    let mut refused = 0;
    for place in (0..whole.len()).step_by(whole.len() / 101) {
        let mut bytes = whole.clone();
        bytes[place] ^= 1;
        match score(&bytes) {
            Ok(found) => assert_eq!(found, expected, "byte {place}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 5);
}

/// Where the page of a table or an index that has only one lies in the file.
fn page(fixture: &Fixture, name: &str) -> Range<usize> {
    let query = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?";
    let db = Connection::open(&fixture.path).unwrap();
    let (number, size): (u32, u32) = db.query_row(query, [name], |row| row.try_into()).unwrap();
    ((number - 1) * size) as usize..(number * size) as usize
}

#[test]
fn a_name_that_is_altered_in_the_index_is_never_used() {
    let fixture = Fixture::new(2, 1);
    let (mut bytes, index) = (fixture.bytes(), page(&fixture, "faces_by_name"));
    let name = bytes[index.clone()].windows(8).position(|name| name == b"person 1").unwrap();
    bytes[index.start + name + 7] = b'7';
    fs::write(&fixture.path, bytes).unwrap();
    let mut gallery = Gallery::open(&fixture.path).unwrap();
    assert_eq!(gallery.people().unwrap()[1].name, "person 1");
    assert!(matches!(gallery.check().unwrap_err().cause, Cause::Damaged(_)));
    // Relearning writes every name again.
    let error = gallery.enroll([("Ada", crate::face(7, 0))]).unwrap_err();
    assert!(matches!(error.cause, Cause::Damaged(_)));
}

#[test]
fn a_lost_row_is_noticed() {
    let fixture = Fixture::new(2, 1);
    let mut bytes = fixture.bytes();
    let count_of_rows = page(&fixture, "faces").start + 4;
    assert_eq!(std::mem::replace(&mut bytes[count_of_rows], 1), 2);
    fs::write(&fixture.path, bytes).unwrap();
    let error = Gallery::open(&fixture.path).unwrap().identifier(SearchParams::default());
    assert!(matches!(error.unwrap_err().cause, Cause::Damaged(_)));
}

#[test]
fn a_full_check_finds_an_altered_portrait() {
    let fixture = Fixture::new(2, 1);
    fixture.gallery.check().unwrap();
    let alter = "UPDATE portraits SET pixels = zeroblob(length(pixels)) WHERE face = 2";
    Connection::open(&fixture.path).unwrap().execute_batch(alter).unwrap();
    assert!(matches!(fixture.gallery.check().unwrap_err().cause, Cause::Damaged(_)));
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_a_gallery() {
    use std::os::unix::fs::PermissionsExt;

    let fixture = Fixture::new(1, 1);
    let touched = fixture.folder.path().join("touched");
    fs::write(&touched, "").unwrap();
    Gallery::open_or_create(&touched).unwrap();
    for path in [&fixture.path, &touched] {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
