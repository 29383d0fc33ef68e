use std::fs;

use gaborface_io::{Cause, Entry, Photos, parse_list, read_text};
use gaborface_tensor::{Eyes, Point};

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let eyes = Some(Eyes::new(Point::new(1.5, 2.0), Point::new(30.0, 4.0)));
    let expected = [
        Entry { eyes, ..Entry::new("in/a.jpg", Some("O'Brien, Ada".into())) },
        Entry::new("in/b.jpg", None),
    ];
    for text in [
        "path,label,eye1_x,eye1_y,eye2_x,eye2_y\na.jpg,\"O'Brien, Ada\",1.5,2,30,4\nb.jpg\n",
        "File;export.csv\npath;label;eye1_x;eye1_y;eye2_x;eye2_y\na.jpg;O'Brien, Ada;1,500;2,0;30;4\nb.jpg",
        "Our photos\n\nLabel;Path;Eye1 X;Eye1 Y;Eye2 X;Eye2 Y;note\n;;\nO'Brien, Ada; a.jpg ;30;4;1,5;2;x\n;b.jpg;;;;",
        "file\tname\tleft_eye_x\tleft_eye_y\tright_eye_x\tright_eye_y\r\na.jpg\tO'Brien, Ada\t1.5\t2\t30\t4\t\r\nb.jpg",
    ] {
        assert_eq!(parse_list("in/list", text).unwrap(), expected, "{text}");
    }
}

#[test]
fn opencv_lists_need_no_header() {
    let entries = parse_list("list", "Cargo.toml;0\n\nsrc\\lib.rs;1;Bo\n").unwrap();
    assert_eq!(entries[1], Entry::new("src/lib.rs", Some("1".into())));
    assert_eq!(parse_list("elsewhere/list", "A title\nCargo.toml,0").unwrap()[0], entries[0]);

    let labels = |text| -> Vec<_> {
        parse_list("list", text).unwrap().into_iter().map(|entry| entry.label).collect()
    };
    assert_eq!(labels("a.jpg\nb.jpg"), [None, None]);
    assert_eq!(
        labels("a.jpg, \"Ada\"\nb.jpg,ImageFile"),
        [Some("Ada".into()), Some("ImageFile".into())]
    );
}

#[test]
fn accents_in_a_path_may_be_spelt_either_way() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Zo\u{eb}.jpg", "Jose\u{301}.jpg"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let entries = parse_list(folder.path().join("list"), "Zoe\u{308}.jpg\nJos\u{e9}.jpg").unwrap();
    assert!(entries[0].path.exists() && entries[1].path.exists());
}

#[test]
fn a_doubtful_line_is_named() {
    let eyes = "path;eye1_x;eye1_y;eye2_x;eye2_y\n\n";
    for (text, expected) in [
        ("path,label\na.jpg,Smith, Ada", "line 2: 3 fields"),
        ("path,label\n,ada", "line 2: there is no path"),
        ("path,eye1_x,eye1_y,eye2x", "line 1: eyes need four columns"),
        ("a.jpg,Smith, Ada", "line 1: neither an image nor a list"),
        ("path,label\na.jpg,\"Ada\nb.jpg,Bo", "line 2: a path or a label runs on"),
        (&format!("{eyes}a.jpg;1.234;2,5;3;4"), "line 3: `1.234` may be thousands"),
        (&format!("{eyes}a.jpg;1;2;3"), "line 3: an eye coordinate is missing"),
        (&format!("{eyes}a.jpg;1;2;3;NaN"), "line 3: `NaN`"),
        (&format!("{eyes}a.jpg;1,234;2;3;4"), "line 3: `1,234` may be thousands"),
    ] {
        let message = parse_list("list", text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn text_is_decoded_by_its_byte_order_mark_or_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        read_text(&file)
    };
    for bytes in [
        &b"\xC3\xA9\n"[..],
        b"\xEF\xBB\xBF\xC3\xA9\r\n",
        b"\xFF\xFE\xE9\0\r\0",
        b"\xFE\xFF\0\xE9\0\n",
    ] {
        assert_eq!(read(bytes).unwrap(), "é\n");
    }
    assert!(matches!(read(b"a\r\n\xE9").unwrap_err().cause, Cause::NotText { line: 2 }));
    assert!(matches!(read(b"a\0b\0").unwrap_err().cause, Cause::Nul { line: 1 }));
}

#[test]
fn a_utf_16_list_with_zero_bytes_side_by_side_is_still_a_list() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes: Vec<u8> = "\u{feff}a.jpg;一".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(&file, bytes).unwrap();
    assert_eq!(Photos::gather([&file]).entries[0].label.as_deref(), Some("一"));
}
