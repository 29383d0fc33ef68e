use std::fs;

use gaborface_io::{Cause, Entry, parse_list, read_text};
use gaborface_tensor::{Eyes, Point};

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let eyes = Some(Eyes::new(Point::new(1.5, 2.0), Point::new(30.0, 4.0)));
    let expected = [
        Entry { path: "in/a.jpg".into(), label: Some("O'Brien, Ada".into()), eyes },
        Entry { path: "in/b.jpg".into(), label: None, eyes: None },
    ];
    for text in [
        "path,label,eye1_x,eye1_y,eye2_x,eye2_y\na.jpg,\"O'Brien, Ada\",1.5,2,30,4\nb.jpg\n",
        "Our photos\n\nLabel;Path;Eye1 X;Eye1 Y;Eye2 X;Eye2 Y;note\n;;\nO'Brien, Ada; a.jpg ;30;4;1,5;2;x\n;b.jpg;;;;",
        "file\tname\tleft_eye_x\tleft_eye_y\tright_eye_x\tright_eye_y\r\na.jpg\tO'Brien, Ada\t1.5\t2\t30\t4\t\r\nb.jpg",
    ] {
        assert_eq!(parse_list("in/list", text).unwrap(), expected, "{text}");
    }
}

#[test]
fn opencv_lists_need_no_header() {
    let entries = parse_list("list", "Cargo.toml;0\n\nsrc\\lib.rs;1;Bo\n").unwrap();
    assert_eq!(
        entries[1],
        Entry { path: "src/lib.rs".into(), label: Some("1".into()), eyes: None }
    );
    assert_eq!(parse_list("elsewhere/list", "A title\nCargo.toml,0").unwrap()[0], entries[0]);
}

#[test]
fn a_doubtful_line_is_named() {
    let eyes = "path;eye1_x;eye1_y;eye2_x;eye2_y\n\n";
    for (text, expected) in [
        ("path,label\na.jpg,Smith, Ada", "line 2: 3 fields"),
        ("path,label\n,ada", "line 2: there is no path"),
        ("path,eye1_x,eye1_y,eye2x", "line 1: eyes need four columns"),
        ("a.jpg\nb.jpg,ada", "line 1: neither an image nor a list"),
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
    for bytes in [&b"\xE9\n"[..], b"a\0b\0"] {
        assert!(matches!(read(bytes).unwrap_err().cause, Cause::NotText));
    }
}
