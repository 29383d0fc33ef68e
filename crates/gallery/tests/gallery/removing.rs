use std::collections::HashSet;

use gaborface_gallery::Cause;

use crate::{Fixture, face};

#[test]
fn removal_erases_the_name_the_pixels_the_templates_and_what_was_learned() {
    let mut fixture = Fixture::new(3, 2);
    let without = fixture.gallery.model().unwrap().to_bytes().unwrap();
    fixture.gallery.enroll((0..3).map(|shot| ("Wilhelmina", face(7, shot)))).unwrap();
    let pieces: HashSet<Vec<u8>> = {
        let db = rusqlite::Connection::open(&fixture.path).unwrap();
        let hers = "SELECT template, pixels, fingerprint FROM faces JOIN portraits ON face = id
                    WHERE name = 'Wilhelmina'";
        let mut query = db.prepare(hers).unwrap();
        let blobs = query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap);
        let blobs = blobs.flat_map(|(a, b, c): (Vec<u8>, Vec<u8>, Vec<u8>)| [a, b, c]);
        let varied = |piece: &Vec<u8>| piece.iter().collect::<HashSet<_>>().len() > 10;
        blobs
            .flat_map(|blob| blob.as_chunks::<16>().0.to_vec())
            .map(Vec::from)
            .filter(varied)
            .collect()
    };
    let traces = |bytes: Vec<u8>| {
        bytes.windows(16).filter(|at| at.starts_with(b"Wilhelmina") || pieces.contains(*at)).count()
    };
    assert!(traces(fixture.bytes()) > 500);

    assert_eq!(fixture.gallery.remove(["Wilhelmina"]).unwrap(), 3);
    assert_eq!(traces(fixture.bytes()), 0);
    assert!(fixture.gallery.model().unwrap().to_bytes().unwrap() == without);
    assert_eq!(std::fs::read_dir(fixture.folder.path()).unwrap().count(), 1);
}

#[test]
fn one_wrong_name_removes_nobody() {
    let mut fixture = Fixture::new(2, 1);
    let error = fixture.gallery.remove(["person 0", "Person 1"]).unwrap_err();
    assert!(matches!(error.cause, Cause::NoSuchPerson(_)));
    assert_eq!(fixture.names().len(), 2);
}

#[test]
fn an_emptied_gallery_can_be_filled_again() {
    let mut fixture = Fixture::new(2, 1);
    assert_eq!(fixture.gallery.remove(["person 0", "person 1", "person 0"]).unwrap(), 2);
    assert_eq!(fixture.gallery.model().unwrap().summary().faces, 0);
    fixture.gallery.enroll([("Ada", face(0, 0))]).unwrap();
    assert_eq!(fixture.best(&face(0, 9)).0, "Ada");
}
