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
        if layout == Layout::Csv {
            for record in csv::Reader::from_reader(&file[..]).records() {
                assert!(
                    record
                        .unwrap()
                        .iter()
                        .take(5)
                        .all(|name| !name.starts_with(['=', '+', '-', '@']))
                );
            }
        }
    }
}

#[test]
fn files_as_people_save_them_read_alike() {
    let plain = "probe_subject_id,bio_ref_subject_id,score\na,a,0.5\na,b,-1.5\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 5] = [
        &utf16,
        b"\xef\xbb\xbfMy scores\r\n\r\nScore;Probe Subject ID;\"BIO_REF_SUBJECT_ID\"\r\n0,5;a;a\r\n;;\r\n-1,5;a;b",
        b"probe_subject_id, bio_ref_subject_id, score\ra, a, 5e-1\ra, b, -1.5,\r",
        b"# comment\na\ta  p 0.5\n\nb a p -1.5",
        b"a m1 a p 0.5\nb m2 a p -1.5\n",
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
        ("a a p 1\n\na b p nan\n".to_owned(), "line 3: \"nan\""),
        ("a a p 1\na b c p 1\n".to_owned(), "line 2: found 5"),
        ("a,a,1\n".to_owned(), "line 1: not a list"),
        ("probe_subject_id,score\n".to_owned(), "line 1: the header needs"),
        (format!("{header}a,a,0,5\n"), "line 4: found 4"),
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
