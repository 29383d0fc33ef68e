use std::fs;
use std::io::Write;

use gaborface_io::{AtomicFile, Cause, NpyWriter, read_rgb, save_rgb, write_file};
use tempfile::TempDir;

use crate::{fixture, mean_difference};

#[test]
fn a_file_is_replaced_only_on_commit() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("model");
    write_file(&path, "old").unwrap();
    for (commit, expected) in [(false, "old"), (true, "new")] {
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"new").unwrap();
        if commit {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
    assert!(AtomicFile::create(&folder).is_err());
    assert!(AtomicFile::create(folder.path().join("no/folder")).is_err());
}

#[cfg(unix)]
#[test]
fn a_file_is_private_and_a_link_to_it_survives() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = TempDir::new().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "old").unwrap();
    symlink(&file, &link).unwrap();
    write_file(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn saved_images_read_back() {
    let folder = TempDir::new().unwrap();
    let image = read_rgb(fixture("colour.png")).unwrap();
    for (name, tolerance) in [("a.png", 0.0), ("a.JPEG", 2.0)] {
        save_rgb(folder.path().join(name), image.view()).unwrap();
        let saved = read_rgb(folder.path().join(name)).unwrap();
        assert!(
            mean_difference(saved.as_slice().as_flattened(), image.as_slice().as_flattened())
                <= tolerance
        );
    }
    let error = save_rgb(folder.path().join("a.doc"), image.view()).unwrap_err();
    assert!(matches!(error.cause, Cause::OutputFormat));
}

#[test]
fn an_array_has_numpys_layout_and_appears_only_when_finished() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.npy");
    let mut writer = NpyWriter::create(&path, 2).unwrap();
    writer.push(&[1.0, -2.0]).unwrap();
    assert!(matches!(writer.push(&[1.0]).unwrap_err().cause, Cause::RowLength { .. }));
    assert!(!path.exists());
    assert_eq!(writer.finish().unwrap(), 1);

    let bytes = fs::read(path).unwrap();
    let start = b"\x93NUMPY\x01\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2)} ";
    assert!(bytes.starts_with(start));
    assert_eq!(bytes[127..], *b"\n\0\0\x80\x3F\0\0\0\xC0");
}
