use std::fs;
use std::io::Write;

use bzip2::Compression;
use bzip2::write::BzEncoder;
use gaborface_io::{Cause, Error, Photo};
use gaborface_tensor::Image;

use crate::{fixture, fixtures};

fn decode(bytes: &[u8]) -> Result<Image<u8>, Error> {
    Photo::from_bytes("face.jpg", bytes)?.grey()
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
                let photo = Photo::from_bytes(&name, bytes)?;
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
fn a_jpeg_with_a_piece_lost_or_doubled_is_an_error() {
    for name in ["baseline.jpg", "grey.jpg", "progressive.jpg"] {
        let bytes = fs::read(fixture(name)).unwrap();
        let (start, end) = (bytes.len() - 150, bytes.len() - 50);
        assert!(decode(&[&bytes[..start], &bytes[end..]].concat()).is_err(), "{name}, lost");
        assert!(decode(&[&bytes[..end], &bytes[start..]].concat()).is_err(), "{name}, doubled");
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
    for bytes in [b"P5 20001 10000 255\n".to_vec(), bzip2(&jpeg), jpeg] {
        let error = Photo::from_bytes("huge", &bytes).unwrap_err();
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
    assert!(message(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic").contains("heif-convert"));
    assert!(message(b"").starts_with("face.jpg: the file is empty"));
    assert!(message(b"BMW owners, and their photos").contains("not a JPEG"));
    assert!(message(b"P5 0 0 255\n").contains("damaged"));
}
