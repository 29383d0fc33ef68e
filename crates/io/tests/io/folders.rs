use std::fs;
use std::path::Path;

use gaborface_io::{Cause, Photos, read_grey};
use tempfile::TempDir;

use crate::fixture;

fn folder_with(photos: &[&str], others: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let photo = fs::read(fixture("grey.jpg")).unwrap();
    let others = others.iter().map(|(name, text)| (name, text.as_bytes()));
    for (name, bytes) in photos.iter().map(|name| (name, &photo[..])).chain(others) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// Each photo as `label:path`.
fn listing(root: &Path) -> Vec<String> {
    let photos = Photos::gather([root]);
    assert!(photos.problems.is_empty(), "{:?}", photos.problems);
    let describe = |entry: gaborface_io::Entry| {
        let path = entry.path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        format!("{}:{path}", entry.label.unwrap_or_default())
    };
    photos.entries.into_iter().map(describe).collect()
}

#[test]
fn subfolders_label_images_of_any_name_and_litter_is_ignored() {
    let photos = [
        "王 芳/a b.JPG",
        "ada/2020/no extension",
        "ada/1.txt",
        "loose.png",
        "ada/._1.jpg",
        ".trash/1.jpg",
        "__MACOSX/1.jpg",
    ];
    let folder = folder_with(
        &photos,
        &[
            ("ada/notes", "P1 is the first"),
            ("Thumbs.db", ""),
            ("ada/cv.pdf", "%PDF-1.7"),
            ("ada/3.pgm", ""),
        ],
    );
    let expected = [
        "ada:ada/1.txt",
        "ada:ada/2020/no extension",
        "ada:ada/3.pgm",
        ":loose.png",
        "王 芳:王 芳/a b.JPG",
    ];
    assert_eq!(listing(folder.path()), expected);
    assert!(
        read_grey(folder.path().join("ada/3.pgm"))
            .unwrap_err()
            .to_string()
            .contains("3.pgm: the file is empty")
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_never_in_circles() {
    let folder = folder_with(&["people/ada/1.jpg", "elsewhere/1.jpg"], &[]);
    let link = |target, name| std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    link("../elsewhere", "people/bo");
    link("1.jpg", "people/ada/again.jpg");
    link("..", "people/ada/up");
    link(".", "people/ada/here");
    link("..", "people/outside");
    link("gone", "people/ada/notes.txt");
    link("itself", "people/itself");
    let people = folder.path().join("people");
    assert_eq!(listing(&people), ["ada:ada/1.jpg", "bo:bo/1.jpg"]);

    link("gone", "people/ada/2.jpg");
    assert_eq!(Photos::gather([&people]).problems[0].path, people.join("ada/2.jpg"));
}

#[cfg(unix)]
#[test]
fn names_that_are_not_utf_8_stay_different() {
    use std::os::unix::ffi::OsStrExt;
    let names = [b"Jos\xE9", b"Jos\xE8"].map(|name| std::ffi::OsStr::from_bytes(name));
    assert_eq!(names.map(gaborface_io::legible), ["Jos%E9", "Jos%E8"]);
}

#[test]
fn a_bad_path_is_named_and_the_others_are_kept() {
    let folder =
        folder_with(&["a.jpg"], &[("empty/notes.txt", "hello"), ("list.csv", "path\na.jpg\n")]);
    let photos = Photos::gather(
        ["gone.jpg", "a.jpg", "empty", "empty/notes.txt", "list.csv"]
            .map(|name| folder.path().join(name)),
    );
    let causes: Vec<_> = photos.problems.iter().map(|problem| &problem.cause).collect();
    assert!(
        matches!(causes[..], [Cause::Read(_), Cause::NoPhotos, Cause::List { line: 1, .. }]),
        "{causes:?}"
    );
    assert_eq!(photos.entries.len(), 2);
    assert_eq!(photos.entries[0], photos.entries[1]);
}

#[test]
fn bins_snapshots_and_sidecars_are_skipped_also_under_a_pattern() {
    let litter = ["#recycle", "$RECYCLE.BIN", "@Recently-Snapshot", "@GMT-2020.01.01-00.00.00"];
    let photos = litter.map(|bin| format!("{bin}/Bo/1.jpg"));
    let photos: Vec<&str> =
        photos.iter().map(|path| &**path).chain(["Ada/1.jpg", "Cy/1.jpg"]).collect();
    let folder = folder_with(
        &photos,
        &[("Ada/1.xmp", "<x/>"), ("Ada/1.jpg.XMP", ""), ("Ada/1.AAE", "<x/>")],
    );
    assert_eq!(listing(folder.path()), ["Ada:Ada/1.jpg", "Cy:Cy/1.jpg"]);

    let all_in =
        |name| fs::read_dir(folder.path().join(name)).unwrap().map(|one| one.unwrap().path());
    for (photos, count) in
        [(Photos::gather_people(all_in("")), 2), (Photos::gather(all_in("Ada")), 1)]
    {
        assert_eq!((photos.entries.len(), photos.problems.len()), (count, 0));
    }
    let alone = |name| Photos::gather([folder.path().join(name)]);
    assert_eq!(alone("#recycle").entries.len(), 1);
    assert!(matches!(alone("Ada/1.xmp").problems[0].cause, Cause::Sidecar));
}

#[test]
fn a_flat_folder_can_be_labelled_by_file_name() {
    let names = ["Ada.JPG", "B. Okri", "J. R. Doe.png", "guests/guest 2.pgm.bz2"];
    let photos = Photos::gather_by_file_name([folder_with(&names, &[("Ada.xmp", "")]).path()]);
    let labels: Vec<_> = photos.entries.into_iter().flat_map(|entry| entry.label).collect();
    assert_eq!(labels, ["Ada", "B. Okri", "J. R. Doe", "guest 2"]);
}

#[test]
fn a_header_is_understood_or_blamed() {
    let headers = [("0", "file,name"), ("1", "Bild,Wer"), ("2", "path,who")];
    let lists = headers.map(|(name, header)| (name, format!("{header}\na.jpg,Ada")));
    let folder = folder_with(&["a.jpg"], &lists.each_ref().map(|(name, text)| (*name, &**text)));
    let people = |name| Photos::gather_people([folder.path().join(name)]);
    assert_eq!(people("0").entries[0].label.as_deref(), Some("Ada"));
    for photos in ["1", "2"].map(people) {
        assert!(photos.entries.is_empty() && photos.problems[0].to_string().contains("header"));
    }
    assert_eq!(Photos::gather([folder.path().join("2")]).entries.len(), 1);
}
