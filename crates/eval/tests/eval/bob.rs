use gaborface_eval::files::bob::{self, Layout, Record};

#[test]
fn awkward_names_keep_who_matches_whom() {
    let names = [
        "=1+1",
        "'=1+1",
        "@x",
        "-a",
        "a b",
        "a%20b",
        "a",
        "a ",
        "a '",
        " a",
        "",
        "'",
        "%",
        "#a",
        "007",
        "7",
        "x,\"y\"\nz",
        "李",
        "\u{feff}a",
        "a\0",
        "a\rb",
        "a\nb",
        "x,probe_subject_id,y",
        "<script>",
        "../x",
        "O'Brien",
    ];
    let mut records = Vec::new();
    for probe in names {
        records.extend(names.map(|gallery| Record {
            gallery_person: gallery,
            gallery_label: gallery,
            probe_person: probe,
            probe_label: probe,
            score: if probe == gallery { 0.1f32.next_up() } else { f32::NEG_INFINITY },
        }));
    }
    for layout in [Layout::FourColumns, Layout::FiveColumns, Layout::Csv] {
        let mut file = Vec::new();
        bob::write(&mut file, layout, records.iter().copied()).unwrap();
        let list = bob::read(&file, false).unwrap();
        assert_eq!(list.genuine(), names.map(|_| 0.1f32.next_up()));
        assert_eq!(list.cmc().unwrap().hits(), names.map(|_| true));
        let text = String::from_utf8(file).unwrap();
        let separator = if layout == Layout::Csv { ',' } else { ' ' };
        let mut cells = text.split([separator, '\n']).filter(|&cell| cell != "-inf");
        assert!(cells.all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
        assert!(["<script>", "../x", "O'Brien"].iter().all(|name| text.contains(name)));
    }
}

#[test]
fn a_second_spelling_of_a_name_is_refused_unless_it_is_a_person_too() {
    for other in ["ADA", "Ada.", "Ａｄａ", "\u{feff}Ada", "00Ada"] {
        let text = format!("Ada Ada p 0.9\nAda {other} q 0.8\n");
        let message = bob::read(text.as_bytes(), false).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{other:?} and \"Ada\" look like one")), "{message}");
        let both = format!("{text}{other} {other} q 0.7\n");
        assert_eq!(bob::read(both.as_bytes(), false).unwrap().impostor(), [0.8]);
    }
    assert_eq!(bob::read(b"1 1 01 0.9\n1 -1 q 0.8\n", false).unwrap().impostor(), [0.8]);
}

#[test]
fn files_as_people_save_them_read_alike() {
    let plain = "probe_subject_id,bio_ref_subject_id,score\na,a,0.5\na,b,-1.5\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 7] = [
        &utf16,
        b"\xef\xbb\xbfMy scores\r\n\r\nScore;Probe Subject ID;\"BIO_REF_SUBJECT_ID\"\r\n0,5;a;a\r\n;;\r\n-1,5;a;b",
        b"probe_subject_id, bio_ref_subject_id, score\ra, a, 5e-1\ra, b, -1.5,\r",
        b"# comment\na\ta  p 0.5\n\nb a p -1.5",
        b"a m1 a p 0.5\nb m2 a p -1.5\n",
        b"Ada L\tAda L\tphoto 1\t0.5\nBo\tAda L\tphoto 1\t-1.5\n",
        "Zoë Zoe\u{308} p 0.5\nBo Zoë p −1.5\n".as_bytes(),
    ];
    for file in files {
        let list = bob::read(file, false).unwrap();
        assert_eq!((list.genuine(), list.impostor()), (vec![0.5], vec![-1.5]));
    }
    assert_eq!(bob::read(plain.as_bytes(), true).unwrap().impostor(), [1.5]);
}

#[test]
fn errors_name_the_line() {
    let header = "title\nprobe_subject_id,bio_ref_subject_id,score\n\n";
    for (text, start) in [
        ("a a p 1\n\na b p high\n".to_owned(), "line 3: \"high\""),
        ("a a p 1\na b c p 1\n".to_owned(), "line 2: 4 fields are needed, not 5"),
        ("a,a,1\n".to_owned(), "line 1: not a list"),
        ("probe_subject_id,score\n".to_owned(), "line 1: the header needs"),
        (format!("{header}a,a,0,5\n"), "line 4: 3 fields are needed, not 4"),
        (format!("{header}a,a,1\n,,1"), "line 5: a person's"),
        (format!("{header}a,a,1e99\n"), "line 4: \"1e99\""),
        (header.to_owned(), "holds no scores"),
    ] {
        let message = bob::read(text.as_bytes(), false).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn only_probes_that_met_an_impostor_are_ranked() {
    let list =
        bob::read(b"a a p 0.5\nb a p 0.5\nb a p 0.7\na a alone 0.9\nb c stranger 1\n", false)
            .unwrap();
    assert_eq!(list.cmc().unwrap().rates(), [0.0, 1.0]);
}

#[test]
fn failures_are_kept_and_attacks_are_left_out() {
    let csv = "bio_ref_subject_id,probe_subject_id,probe_attack_type,score\n\
               a,a,,2\na,b,None,nan\na,a,print,3\n";
    for (text, attacks) in [(csv, 1), ("a a p 2\na b q NaN\na attack r 3", 1), ("1 2\n-1 nan", 0)] {
        let list = bob::read(text.as_bytes(), false).unwrap();
        assert_eq!((list.genuine(), list.impostor()), (vec![2.0], vec![f32::NEG_INFINITY]));
        assert_eq!(list.attacks(), attacks);
    }
    assert!(bob::read(b"1 0.5\n2 0.4\n", false).is_err());
}
