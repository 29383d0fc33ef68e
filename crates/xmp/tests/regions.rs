//! Faces written to and read from sidecars and photos.

use std::fs;
use std::path::Path;

use gaborface_io::{ImageFile, Orientation, Photos, encode_rgb};
use gaborface_tensor::{Image, Size};
use gaborface_xmp::{Cause, Frame, Packet, Region, read_faces, write_faces};
use tempfile::TempDir;

const SIZE: Size = Size::new(200, 100);

/// A JPEG that is black but for the stored pixels from (16, 8) to (56, 24), with these APP1 segments.
fn photo_with(folder: &TempDir, name: &str, segments: &[&[u8]]) -> ImageFile {
    let is_lit = |x, y| (16..56).contains(&x) && (8..24).contains(&y);
    let pixels = Image::from_fn(SIZE, |x, y| [255 * u8::from(is_lit(x, y)); 3]);
    let mut bytes = encode_rgb("a.jpg", pixels.view()).unwrap();
    for segment in segments {
        let length = (segment.len() as u16 + 2).to_be_bytes();
        bytes.splice(2..2, [b"\xFF\xE1", &length[..], segment].concat());
    }
    fs::write(folder.path().join(name), bytes).unwrap();
    ImageFile::open(folder.path().join(name)).unwrap()
}

fn photo(folder: &TempDir, name: &str) -> ImageFile {
    photo_with(folder, name, &[])
}

fn embedded(xmp: &str) -> Vec<u8> {
    [b"http://ns.adobe.com/xap/1.0/\0", xmp.as_bytes()].concat()
}

fn face(name: &str, x: f32) -> Region {
    Region { name: name.into(), bounds: [x, 40.0, 20.0, 20.0] }
}

/// Each name, with its box in whole pixels.
fn rounded(faces: &[Region]) -> Vec<(&str, [i32; 4])> {
    faces.iter().map(|face| (&*face.name, face.bounds.map(|value| value.round() as i32))).collect()
}

fn names(photo: &ImageFile) -> Vec<String> {
    read_faces(photo).unwrap().into_iter().map(|face| face.name).collect()
}

fn file_names(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

/// A packet with a rating, these further `attributes`, and these `properties`, under rare prefixes.
fn packet(attributes: &str, properties: &str) -> String {
    format!(
        r#"<x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- kept -->
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<r:Description r:about="uuid:1" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="5"
 xmlns:m="http://www.metadataworkinggroup.com/schemas/regions/" xmlns:stArea="urn:other"
 xmlns:a="http://ns.adobe.com/xmp/sType/Area#" {attributes}>{properties}</r:Description>
</r:RDF></x:xmpmeta>"#
    )
}

fn listing(items: &str) -> String {
    let list = format!("<m:RegionList><r:Bag>{items}</r:Bag></m:RegionList>");
    packet("", &format!(r#"<m:Regions r:parseType="Resource">{list}</m:Regions>"#))
}

/// The area of `face(_, 90.0)`.
const MIDDLE: &str = r#"<m:Area a:x="0.5" a:y="0.5" a:w="0.1" a:h="0.2"/>"#;

fn item(attributes: &str) -> String {
    format!("<r:li><r:Description {attributes}>{MIDDLE}</r:Description></r:li>")
}

#[test]
fn a_region_marks_the_same_stored_pixels_under_every_orientation() {
    for tag in 1..=8 {
        let folder = TempDir::new().unwrap();
        let exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        let photo =
            photo_with(&folder, "a.jpg", &[&[&exif[..], &[tag, 0, 0, 0, 0, 0, 0]].concat()]);
        let (before, upright) = (fs::read(photo.path()).unwrap(), photo.grey().unwrap());
        let lit = |at: &usize| upright.as_slice()[*at] > 128;
        let (mut all, width) = ((0..SIZE.area()).filter(lit), upright.size().width);
        let [first, last] = [all.next(), all.next_back()].map(Option::unwrap);
        let (x, y) = (first % width, first / width);
        let bounds = [x, y, last % width + 1 - x, last / width + 1 - y].map(|value| value as f32);
        let faces = [Region { name: "Ada".into(), bounds }];

        write_faces(&photo, &faces).unwrap();
        let text = fs::read_to_string(folder.path().join("a.xmp")).unwrap();
        let area = r#"x="0.180000" stArea:y="0.160000" stArea:w="0.200000" stArea:h="0.160000""#;
        for part in [area, r#"stDim:w="200" stDim:h="100""#, &format!("Orientation>{tag}<")] {
            assert!(text.contains(part), "{tag}: {text}");
        }
        assert_eq!(rounded(&read_faces(&photo).unwrap()), rounded(&faces), "{tag}");
        assert_eq!(fs::read(photo.path()).unwrap(), before);
    }
}

#[test]
fn every_spelling_of_a_region_is_read() {
    let elements = "<m:Area r:parseType='Resource'><a:x>0,5</a:x><a:y> .5 </a:y><a:w>1e-1</a:w>\
                    <a:h>0.2</a:h></m:Area>";
    let in_pixels =
        "<m:Area><r:Description a:x='100' a:y='50' a:w='20' a:h='20' a:unit='pixel'/></m:Area>";
    let fields = |name: &str, area: &str| {
        format!("<r:li r:parseType='Resource'><m:Name>{name}</m:Name>{area}</r:li>")
    };
    let others =
        item("m:Type='Pet' m:Name='Rex'") + &item("m:Type='Face'") + &fields("Nowhere", "");
    for spelling in [
        item("m:Type='Face' m:Name='A &amp; B'"),
        fields("A &#38;<!-- and --> B", elements),
        fields("<![CDATA[A & B]]>", in_pixels),
        fields("<r:Alt><r:li xml:lang='x-default'>A &amp; B</r:li></r:Alt>", MIDDLE),
    ] {
        let (folder, text) = (TempDir::new().unwrap(), listing(&(spelling + &others)));
        let utf_16 = format!("\u{feff}<?xml version='1.0' encoding='UTF-16'?>{text}");
        let utf_16: Vec<u8> = utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(folder.path().join("a.jpg.xmp"), &text).unwrap();
        fs::write(folder.path().join("b.XMP"), utf_16).unwrap();
        let inside = photo_with(&folder, "c.jpg", &[&embedded(&format!("{text}\0"))]);
        for photo in [photo(&folder, "a.jpg"), photo(&folder, "b.jpg"), inside] {
            assert_eq!(rounded(&read_faces(&photo).unwrap()), [("A & B", [90, 40, 20, 20])]);
            let written = write_faces(&photo, &[face("Bo", 0.0)]).unwrap();
            assert!(!fs::read_to_string(&written.sidecars[0]).unwrap().contains("UTF-16"));
            assert_eq!(names(&photo), ["A & B", "Bo"]);
        }
    }
}

#[test]
fn adding_keeps_every_character_and_a_second_run_adds_nothing() {
    let frame = Frame { size: SIZE, orientation: Orientation::default() };
    let regions = |fields: &str| {
        packet("", &format!("<m:Regions><r:Description>{fields}</r:Description></m:Regions>"))
    };
    for text in [
        packet("", ""),
        listing(""),
        listing(&item("m:Type='Pet' m:Name='Rex'")),
        listing(&item("m:Type='Face' m:Rotation='1'")),
        regions("<m:AppliedToDimensions/>"),
    ] {
        let mut packet = Packet::parse(&text).unwrap();
        let faces = [face("Ada", 92.0), face("Bo", 0.0), face("Bo", 1.0)];
        assert_eq!(packet.add_faces(&faces, frame).unwrap().count, 2);
        let mut letters = packet.as_str().chars();
        assert!(text.chars().all(|old| letters.any(|new| new == old)), "{}", packet.as_str());
        assert_eq!(packet.as_str().matches("r:about=").count(), 1);
        assert!(!packet.as_str().contains(r#"about="""#));

        let once = packet.clone();
        assert_eq!(packet.add_faces(&faces, frame).unwrap(), Default::default());
        assert_eq!((packet.faces(frame).unwrap().unwrap().len(), &packet), (2, &once));
    }
}

#[test]
fn an_empty_part_is_filled_and_not_repeated() {
    let frame = Frame { size: SIZE, orientation: Orientation::default() };
    let regions =
        |fields| packet("", &format!("<m:Regions r:parseType='Resource'>{fields}</m:Regions>"));
    for text in [
        String::new(),
        "<RDF xmlns='http://www.w3.org/1999/02/22-rdf-syntax-ns#'/>".into(),
        packet("m:Regions=''", ""),
        regions(""),
        regions("<m:RegionList/>"),
        regions("<m:RegionList><r:Bag /></m:RegionList>"),
        listing(&item("m:Name=''")),
    ] {
        let mut packet = Packet::parse(&text).unwrap();
        packet.add_faces(&[face("Ada", 90.0)], frame).unwrap();
        assert_eq!(rounded(&packet.faces(frame).unwrap().unwrap()), [("Ada", [90, 40, 20, 20])]);
        for name in ["Regions", "RegionList", "Name"] {
            let count = packet.as_str().matches(&format!(":{name}")).count();
            assert_eq!(count, 2, "{}", packet.as_str());
        }
    }
}

#[test]
fn a_name_that_is_there_stays_and_is_reported() {
    let folder = TempDir::new().unwrap();
    let (photo, text) = (photo(&folder, "a.jpg"), listing(&item("m:Name='Ada'")));
    fs::write(folder.path().join("a.xmp"), &text).unwrap();
    let written = write_faces(&photo, &[face("Bo", 95.0)]).unwrap();
    assert_eq!((written.added, &*written.disagreements[0].kept), (0, "Ada"));
    assert_eq!(fs::read_to_string(folder.path().join("a.xmp")).unwrap(), text);
}

#[test]
fn names_stay_text_and_boxes_are_cut_to_the_photo() {
    let folder = TempDir::new().unwrap();
    let photo = photo(&folder, "a.jpg");
    for refused in [face(" ", 0.0), face("A\u{1}", 0.0), face("A", 200.0), face("A", f32::NAN)] {
        let cause = write_faces(&photo, &[face("Bo", 50.0), refused]).unwrap_err().cause;
        assert!(matches!(cause, Cause::Name(_) | Cause::Outside(_)));
    }
    write_faces(&photo, &[]).unwrap();
    assert_eq!(file_names(folder.path()), ["a.jpg"]);
    let name = "</rdf:li>]]> \"O'Neil\" &amp; 王芳";
    write_faces(&photo, &[face(name, -5.0)]).unwrap();
    assert_eq!(rounded(&read_faces(&photo).unwrap()), [(name, [0, 40, 15, 20])]);
}

#[test]
fn a_damaged_sidecar_is_named_and_left_alone() {
    let whole = listing(&item("m:Name='Ada'"));
    for bytes in [
        &whole.as_bytes()[..whole.len() - 9],
        whole.replace("0.1", "wide").as_bytes(),
        whole.replace("0.1", "640").as_bytes(),
        packet("", "<m:Regions>Ada</m:Regions>").as_bytes(),
        b"<notes>mine</notes>",
        b"<a>Jos\xE9</a>",
    ] {
        let folder = TempDir::new().unwrap();
        let (photo, sidecar) = (photo(&folder, "a.jpg"), folder.path().join("a.xmp"));
        fs::write(&sidecar, bytes).unwrap();
        assert_eq!(write_faces(&photo, &[face("Bo", 0.0)]).unwrap_err().path, sidecar);
        assert_eq!(read_faces(&photo).unwrap_err().path, sidecar);
        assert_eq!(fs::read(&sidecar).unwrap(), bytes);
        assert_eq!(file_names(folder.path()), ["a.jpg", "a.xmp"]);
    }
}

#[test]
fn photos_with_one_stem_never_share_names() {
    let folder = TempDir::new().unwrap();
    let first = photo(&folder, "a.jpg");
    write_faces(&first, &[face("Ada", 0.0)]).unwrap();
    let [later, pair, other] = ["a.PNG", "b.jpg", "b.heic"].map(|name| photo(&folder, name));
    assert_eq!(read_faces(&later).unwrap(), []);
    let all = [(&first, "Ada"), (&later, "Bo"), (&pair, "Cy"), (&other, "Di")];
    all.iter().for_each(|(photo, name)| drop(write_faces(photo, &[face(name, 0.0)]).unwrap()));
    all.iter().for_each(|&(photo, name)| assert_eq!(names(photo), [name]));
    let sidecars: Vec<_> =
        file_names(folder.path()).into_iter().filter(|name| name.ends_with("xmp")).collect();
    assert_eq!(sidecars, ["a.PNG.xmp", "a.xmp", "b.heic.xmp", "b.jpg.xmp"]);
    let photos = Photos::gather([folder.path()]);
    assert_eq!((photos.entries.len(), photos.problems.len()), (4, 0));

    let export = photo(&folder, "c.jpg");
    fs::write(folder.path().join("c.CR2"), "").unwrap();
    fs::write(folder.path().join("c.xmp"), listing(&item("m:Name='Ada'"))).unwrap();
    assert!(matches!(read_faces(&export).unwrap_err().cause, Cause::DoubtfulSidecar(_)));
    assert!(write_faces(&export, &[face("Bo", 0.0)]).unwrap().sidecars[0].ends_with("c.jpg.xmp"));
}

#[test]
fn both_sidecars_of_a_photo_are_kept_up_and_must_agree() {
    let folder = TempDir::new().unwrap();
    let photo = photo(&folder, "a.jpg");
    let save = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    save("a.xmp", &listing(&item("m:Name='Ada'")));
    save("a.jpg.xmp", &packet("", ""));
    assert_eq!(write_faces(&photo, &[face("Bo", 0.0)]).unwrap().sidecars.len(), 2);
    assert_eq!(names(&photo), ["Ada", "Bo"]);
    save("a.xmp", &listing(&item("m:Name='Cy'")));
    assert!(matches!(read_faces(&photo).unwrap_err().cause, Cause::TwoNames(..)));
}

#[test]
fn a_sidecar_hides_nothing_in_the_photo_but_overrules_it() {
    let folder = TempDir::new().unwrap();
    let photo = photo_with(&folder, "a.jpg", &[&embedded(&listing(&item("m:Name='Ada'")))]);
    let sidecar = write_faces(&photo, &[face("Bo", 0.0)]).unwrap().sidecars.remove(0);
    assert!(fs::read_to_string(&sidecar).unwrap().contains(r#"xmp:Rating="5""#));

    fs::write(&sidecar, packet("", "")).unwrap();
    write_faces(&photo, &[face("Bo", 0.0)]).unwrap();
    assert_eq!(names(&photo), ["Ada", "Bo"]);
    fs::write(&sidecar, listing(&item("m:Name='Cy'"))).unwrap();
    assert_eq!(names(&photo), ["Cy"]);

    let careless = photo_with(&folder, "b.jpg", &[&embedded("<x:xmpmeta><a>")]);
    write_faces(&careless, &[face("Bo", 0.0)]).unwrap();
    assert_eq!(names(&careless), ["Bo"]);
}

#[cfg(unix)]
#[test]
fn a_sidecar_is_as_readable_as_its_photo_and_then_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = TempDir::new().unwrap();
    let (photo, sidecar) = (photo(&folder, "a.jpg"), folder.path().join("a.xmp"));
    let set =
        |path: &Path, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    let mode_after = |x| {
        write_faces(&photo, &[face("Ada", x)])
            .map(|_| sidecar.metadata().unwrap().permissions().mode() & 0o777)
    };
    set(photo.path(), 0o440);
    assert_eq!(mode_after(0.0).unwrap(), 0o640);
    set(&sidecar, 0o664);
    assert_eq!(mode_after(50.0).unwrap(), 0o664);
    set(&sidecar, 0o444);
    assert!(matches!(mode_after(100.0).unwrap_err().cause, Cause::ReadOnly));
}
