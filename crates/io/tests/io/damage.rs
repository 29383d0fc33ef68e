use std::fs;
use std::io::Write;

use bzip2::Compression;
use bzip2::write::BzEncoder;
use gaborface_io::{Cause, Error, ImageFile};
use gaborface_tensor::Image;

use crate::{fixture, fixtures};

fn decode(bytes: &[u8]) -> Result<Image<u8>, Error> {
    ImageFile::from_bytes("face.jpg", bytes)?.grey()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = BzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_truncated_file_is_an_error_unless_no_pixel_is_lost() {
    let mut misread = Vec::new();
    for (name, bytes) in fixtures() {
        for in_grey in [true, false] {
            let read = |bytes| {
                let photo = ImageFile::from_bytes(&name, bytes)?;
                if in_grey {
                    return photo.grey().map(Image::into_vec);
                }
                photo.rgb_reduced(2.0).map(|reduced| reduced.image.into_vec().into_flattened())
            };
            let whole = read(&bytes).unwrap();
            let lengths =
                (0..bytes.len()).filter(|length| length % 23 == 0 || length + 12 > bytes.len());
            let wrong =
                lengths.filter(|&length| read(&bytes[..length]).is_ok_and(|found| found != whole));
            misread.extend(wrong.map(|length| (name.clone(), length)));
        }
    }
    assert_eq!(misread, []);
}

#[test]
fn whatever_a_phone_appends_to_a_photo_is_ignored() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..5000).map(|_| random.u8(..)).collect();
    for (name, bytes) in fixtures().into_iter().filter(|(name, _)| !name.ends_with(".bz2")) {
        let found = decode(&[&bytes[..], &noise].concat());
        assert_eq!(found.ok(), decode(&bytes).ok(), "{name}");
    }
    // Samsung's panoramas have every block, but a trailer in place of the end marker.
    for name in ["baseline.jpg", "grey.jpg", "restarts.jpg", "440.jpg"] {
        let bytes = fs::read(fixture(name)).unwrap();
        for lead in [&b"\0\0\0\0\0\0\0\0"[..], b"\0\0\x01\x0A\x0E\0\0\0Image_UTC_Data"] {
            let panorama = [&bytes[..bytes.len() - 2], lead, &noise, b"SEFT"].concat();
            let colour = |bytes| ImageFile::from_bytes(name, bytes)?.rgb_reduced(4.0);
            assert_eq!(colour(&panorama).unwrap(), colour(&bytes).unwrap(), "{name}");
            assert_eq!(decode(&panorama).unwrap(), decode(&bytes).unwrap(), "{name}");
        }
    }
}

#[test]
fn a_jpeg_may_have_padding_between_its_headers_and_a_video_after_its_end() {
    let mut bytes = fs::read(fixture("baseline.jpg")).unwrap();
    let expected = decode(&bytes).unwrap();
    bytes.splice(20..20, [0; 8]);
    bytes.extend(b"\0\0\0\x18ftypmp42\xFF\xD8\xFF".repeat(20));
    assert_eq!(decode(&bytes).unwrap(), expected);
}

#[test]
fn a_jpeg_may_have_padding_or_stray_bytes_after_its_blocks() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, marker) in [("baseline.jpg", 0xD9), ("grey.jpg", 0xD9), ("restarts.jpg", 0xD1)] {
        let whole = fs::read(fixture(name)).unwrap();
        let end = whole.windows(2).rposition(|pair| pair == [0xFF, marker]).unwrap();
        let stray = [3, 12, 300].map(|length| (0..length).map(|_| random.u8(..0xFF)).collect());
        for extra in [0, 0xAA, 0xFF].map(|byte| vec![byte; 99]).into_iter().chain(stray) {
            let found = decode(&[&whole[..end], &extra, &whole[end..]].concat());
            assert_eq!(found.ok(), decode(&whole).ok(), "{name}, {extra:?}");
        }
    }
}

#[test]
fn a_jpeg_that_was_cut_short_and_closed_or_filled_is_an_error() {
    for name in ["baseline.jpg", "restarts.jpg", "progressive.jpg"] {
        let bytes = fs::read(fixture(name)).unwrap();
        for length in 0..bytes.len() - 20 {
            // Closed after any scan, a progressive file is a valid one with less detail.
            let closed = decode(&[&bytes[..length], b"\xFF\xD9"].concat());
            assert!(closed.is_err() || name == "progressive.jpg", "{name}, {length}");
            assert!(decode(&[&bytes[..length], &[0; 9999]].concat()).is_err(), "{name}, {length}");
        }
    }
}

#[test]
fn random_damage_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for (_, bytes) in fixtures() {
        let refused = (0..60).filter(|_| {
            let mut bytes = bytes.clone();
            (0..8).for_each(|_| {
                *random.choice(bytes.iter_mut().take(400)).unwrap() ^= 1 << random.u8(..8)
            });
            decode(&bytes).is_err()
        });
        assert!(refused.count() > 0);
    }
}

#[test]
fn the_limit_is_checked_from_the_header_also_inside_bzip2() {
    let mut jpeg = fs::read(fixture("baseline.jpg")).unwrap();
    let frame = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0x40);
    let filled = |name, sides: std::ops::Range<usize>| {
        let mut bytes = fs::read(fixture(name)).unwrap();
        bytes[sides].fill(0x70);
        bytes
    };
    let (mut png, mut bmp) =
        (fs::read(fixture("colour.png")).unwrap(), filled("colour.bmp", 18..26));
    [20, 24].into_iter().for_each(|high| bmp[high..high + 2].fill(0));
    png[16..24].fill(0x70);
    let sum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&sum.to_be_bytes());
    let (pnm, gif) = (b"P5 20001 10000 255\n".to_vec(), filled("palette.gif", 6..10));
    for bytes in [png, bmp, pnm, gif, bzip2(&jpeg), jpeg] {
        let error = ImageFile::from_bytes("huge", &bytes).unwrap_err();
        assert!(error.to_string().contains("200 megapixels"), "{error}");
    }
}

#[test]
fn a_bzip2_bomb_is_refused_by_its_start() {
    // Streams may follow one another, so this unpacks to 100 GB.
    let zeros = bzip2(&vec![0; 1 << 20]).repeat(100_000);
    assert!(matches!(decode(&zeros).unwrap_err().cause, Cause::NotAnImage));
    let image = [bzip2(b"P5 400000 250000 255\n"), zeros].concat();
    assert!(matches!(decode(&image).unwrap_err().cause, Cause::TooLarge(_)));
}

#[test]
fn errors_name_the_file_and_the_remedy() {
    let message = |bytes| decode(bytes).unwrap_err().to_string();
    assert!(message(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic").contains("damaged"));
    assert!(message(b"").starts_with("face.jpg: the file is empty"));
    assert!(message(b"Owners, and their photos").contains("not a JPEG"));
    assert!(message(b"P5 0 0 255\n").contains("damaged"));
    assert!(message(b"\0\0\0\x14ftypavif\0\0\0\0mif1").contains("heif-convert"));
    assert!(message(b"\0\0\0\x18ftypmp42").contains("ffmpeg"));
    assert!(message(b"%PDF-1.7").contains("pdftoppm"));
    assert!(message(b"PK\x03\x04").contains("CSV"));
}

#[test]
fn the_preview_in_a_raw_file_is_not_taken_for_the_photo() {
    let mut bytes = fs::read(fixture("grey-alpha.tif")).unwrap();
    // The tag for the planar configuration, whose value is 1, becomes that for the kind of image.
    let tag = bytes.windows(4).position(|entry| entry == b"\x1C\x01\x03\0").unwrap();
    bytes[tag..tag + 2].copy_from_slice(&[254, 0]);
    assert!(matches!(decode(&bytes).unwrap_err().cause, Cause::Raw));
    assert!(matches!(ImageFile::from_bytes("a.ORF", b"IIRO").unwrap_err().cause, Cause::Raw));
}

#[test]
fn rare_variants_are_called_unsupported_and_not_damaged() {
    let changed = |name, mark: &[u8], skip: usize, new: &[u8]| {
        let mut bytes = fs::read(fixture(name)).unwrap();
        let start = bytes.windows(mark.len()).position(|found| found == mark).unwrap() + skip;
        bytes[start..start + new.len()].copy_from_slice(new);
        bytes
    };
    let mut apple = fs::read(fixture("colour.png")).unwrap();
    apple.splice(8..8, *b"\0\0\0\x04CgBI\x50\0\x20\x06\x2C\xB8\x77\x66");
    for bytes in [
        // 12 bits, then a height that is left to a DNL marker.
        changed("baseline.jpg", b"\xFF\xC0", 1, b"\xC1\0\x11\x0C"),
        changed("baseline.jpg", b"\xFF\xC0", 5, b"\0\0"),
        // The tag for the planar configuration becomes a fill order of 2.
        changed("grey-alpha.tif", b"\x1C\x01\x03\0", 0, b"\x0A\x01\x03\0\x01\0\0\0\x02"),
        changed("palette.tif", b"\x1C\x01\x03\0", 0, b"\x0A\x01\x03\0\x01\0\0\0\x02"),
        apple,
    ] {
        let message = decode(&bytes).unwrap_err().to_string();
        assert!(message.contains("not supported") && message.contains("convert"), "{message}");
    }
}

#[test]
fn a_tiff_of_planar_tiles_is_read_or_refused_without_a_panic() {
    // 20 × 20 pixels in three planes of four tiles, all of which are the same 256 bytes.
    let (offsets_at, lengths_at, tile_at) = (134, 134 + 48, 134 + 96);
    let entries: [(u32, u32, u32); 10] = [
        (256, 1, 20),
        (257, 1, 20),
        (258, 1, 8),
        (262, 1, 2),
        (277, 1, 3),
        (284, 1, 2),
        (322, 1, 16),
        (323, 1, 16),
        (324, 12, offsets_at),
        (325, 12, lengths_at),
    ];
    let fields = entries.into_iter().flat_map(|(tag, count, value)| {
        [tag | if count == 1 { 3 << 16 } else { 4 << 16 }, count, value]
    });
    let words = fields.chain([0]).chain([tile_at; 12]).chain([256; 12]);
    let mut bytes = b"II*\0\x08\0\0\0\x0A\0".to_vec();
    bytes.extend(words.flat_map(u32::to_le_bytes).chain([77; 256]));
    match decode(&bytes) {
        Ok(image) => assert_eq!(image.as_slice(), [77; 400]),
        Err(error) => assert!(matches!(error.cause, Cause::Unsupported(_)), "{error}"),
    }
}
