use std::fs;
use std::ops::Range;

use gaborface_io::{ImageFile, Rgb, read_grey, read_rgb, to_grey};
use gaborface_tensor::{Image, Point, Size};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage};

use crate::{fixture, fixtures, mean_difference};

#[test]
fn every_format_gives_the_same_picture_whatever_its_name() {
    let grey = read_grey(fixture("grey.pgm")).unwrap();
    let colour = read_rgb(fixture("colour.ppm")).unwrap();
    for (name, bytes) in fixtures() {
        let photo = ImageFile::from_bytes("misnamed.PGM", &bytes).unwrap();
        assert_eq!(photo.size(), Size::new(45, 35), "{name}");
        let is_lossy = [".jpg", "palette", "lossy"].iter().any(|mark| name.contains(mark));
        let tolerance = if is_lossy { 3.0 } else { 0.0 };
        let error = mean_difference(photo.grey().unwrap().as_slice(), grey.as_slice());
        assert!(error <= tolerance, "{name} is off by {error} in grey");

        if !photo.is_jpeg() {
            assert_eq!(to_grey(photo.rgb().unwrap().view()), photo.grey().unwrap(), "{name}");
        }
        let is_grey = name.starts_with("grey") || name.starts_with("16-bit");
        let expected = if is_grey { grey.view().map(|value| [value; 3]) } else { colour.clone() };
        let found = photo.rgb().unwrap();
        let error =
            mean_difference(found.as_slice().as_flattened(), expected.as_slice().as_flattened());
        assert!(error <= 2.0 * tolerance, "{name} is off by {error} in colour");
    }
}

#[test]
fn palette_tiffs_equal_the_png_with_the_same_palette() {
    let expected = read_rgb(fixture("palette.png")).unwrap();
    for kind in [".tif", ".tif.bz2", "-lzw.tif", "-packbits.tif", "-bigtiff.tif"] {
        assert_eq!(read_rgb(fixture(&format!("palette{kind}"))).unwrap(), expected, "{kind}");
    }
}

#[test]
fn a_big_endian_palette_tiff_of_four_bits_is_unpacked() {
    let (map_at, pixels_at) = (8 + 2 + 7 * 12 + 4, 8 + 2 + 7 * 12 + 4 + 96);
    let entries: [(u16, u32, u16); 7] = [
        (256, 1, 3),
        (257, 1, 2),
        (258, 1, 4),
        (262, 1, 3),
        (273, 1, pixels_at),
        (279, 1, 4),
        (320, 48, map_at),
    ];
    let mut bytes = b"MM\0\x2a\0\0\0\x08\0\x07".to_vec();
    for (tag, count, value) in entries {
        let field = u32::from(value) << if count == 1 { 16 } else { 0 };
        bytes.extend([u32::from(tag) << 16 | 3, count, field].map(u32::to_be_bytes).as_flattened());
    }
    bytes.extend([0; 4]);
    bytes.extend((0..48u16).flat_map(|index| ((250 - 10 * (index % 16)) * 257).to_be_bytes()));
    bytes.extend([0x01, 0x20, 0xF3, 0x40]);
    let image = ImageFile::from_bytes("a", &bytes).unwrap().grey().unwrap();
    assert_eq!(image.as_slice(), [250, 240, 230, 100, 220, 210]);
}

/// `baseline.jpg` with an EXIF segment that holds the orientation `tag`.
fn oriented(tag: u8) -> ImageFile {
    let mut bytes = fs::read(fixture("baseline.jpg")).unwrap();
    let start = b"\xFF\xE1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    bytes.splice(2..2, start.iter().copied().chain([tag, 0, 0, 0, 0, 0, 0]));
    ImageFile::from_bytes("oriented", &bytes).unwrap()
}

#[test]
fn all_eight_orientations_are_applied_unless_asked_not_to() {
    let stored = read_grey(fixture("baseline.jpg")).unwrap();
    for tag in 1..=8 {
        let pixels = GrayImage::from_raw(45, 35, stored.as_slice().to_vec()).unwrap();
        let mut expected = DynamicImage::from(pixels);
        expected.apply_orientation(Orientation::from_exif(tag).unwrap());
        let upright = oriented(tag).grey().unwrap();
        assert_eq!(
            upright.size(),
            Size::new(expected.width() as usize, expected.height() as usize)
        );
        assert_eq!(upright.as_slice(), expected.as_bytes(), "orientation {tag}");
        assert_eq!(oriented(tag).as_stored().grey().unwrap(), stored);
    }
}

#[test]
fn an_image_taller_than_a_band_is_turned_whole() {
    let stored = Image::from_fn(Size::new(3, 150), |x, y| [(x + y) as u8; 3]);
    let mut bytes = gaborface_io::encode_rgb("a.png", stored.view()).unwrap();
    let turned = fs::read(fixture("turned.png")).unwrap();
    bytes.splice(33..33, turned[exif_chunk(&turned)].to_vec());
    let expected = Image::from_fn(Size::new(150, 3), |x, y| stored.view().at(y, 149 - x));
    assert_eq!(ImageFile::from_bytes("a", &bytes).unwrap().rgb().unwrap(), expected);
}

/// Where the EXIF chunk of a PNG is.
fn exif_chunk(png: &[u8]) -> Range<usize> {
    let start = png.windows(4).position(|name| name == b"eXIf").unwrap() - 4;
    start..start + 12 + usize::from(png[start + 3])
}

#[test]
fn the_orientation_is_found_wherever_editors_put_it() {
    let upright = |bytes: &[u8]| ImageFile::from_bytes("a", bytes).and_then(|photo| photo.grey());
    let expected = read_grey(fixture("grey.pgm")).unwrap();

    let mut png = fs::read(fixture("turned.png")).unwrap();
    let chunk: Vec<u8> = png.drain(exif_chunk(&png)).collect();
    let after_pixels = png.len() - 12;
    png.splice(after_pixels..after_pixels, chunk);
    assert_eq!(upright(&png).unwrap(), expected);

    let mut webp = fs::read(fixture("turned.webp")).unwrap();
    let length = webp.windows(4).rposition(|name| name == b"EXIF").unwrap() + 4;
    webp.splice(length + 4..length + 4, *b"Exif\0\0");
    for field in [4, length] {
        let field = webp[field..].first_chunk_mut().unwrap();
        *field = (u32::from_le_bytes(*field) + 6).to_le_bytes();
    }
    assert_eq!(upright(&webp).unwrap(), expected);

    // A long in place of a short, then a second block with no orientation.
    let mut jpeg = fs::read(fixture("baseline.jpg")).unwrap();
    let first =
        b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x04\0\0\0\x01\0\0\0\x06\0\0\0\0";
    let second = b"\xFF\xE1\0\x16Exif\0\0MM\0*\0\0\0\x08\0\0\0\0\0\0";
    jpeg.splice(2..2, first.iter().chain(second).copied());
    assert_eq!(upright(&jpeg).unwrap(), oriented(6).grey().unwrap());
}

#[test]
fn a_reduced_pixel_is_the_mean_of_the_block_that_it_maps_to() {
    for (tag, (most, factor)) in
        (1..=8).flat_map(|tag| [(1.9, 1), (2.0, 2), (7.0, 4), (99.0, 8)].map(|case| (tag, case)))
    {
        let (full, reduced) =
            (oriented(tag).grey().unwrap(), oriented(tag).rgb_reduced(most).unwrap());
        assert_eq!(reduced.factor, factor);
        for (x, y) in [(1, 1), (2, 1), (1, 2), (3, 3)] {
            let point = Point::new(x as f32, y as f32);
            let centre = reduced.to_full(point);
            assert_eq!(reduced.to_reduced(centre), point);
            let corner = |centre: f32| (centre - (factor - 1) as f32 / 2.0) as usize;
            let block = full
                .view()
                .crop(corner(centre.x), corner(centre.y), Size::new(factor, factor))
                .unwrap();
            let mean = block.rows().flatten().map(|&value| f32::from(value)).sum::<f32>()
                / (factor * factor) as f32;
            let found = luma(reduced.image.view().at(x, y));
            assert!(
                (found - mean).abs() <= 1.5,
                "orientation {tag}, 1/{factor}: {found} against {mean}"
            );
        }
    }
}

#[test]
fn every_kind_of_jpeg_is_reduced_and_nothing_else_is() {
    let expected = ImageFile::open(fixture("grey.jpg")).unwrap().rgb_reduced(2.0).unwrap().image;
    for (name, bytes) in fixtures() {
        let reduced = ImageFile::from_bytes(&name, &bytes).unwrap().rgb_reduced(2.0).unwrap();
        if name.ends_with(".jpg") {
            let greys = |image: &Image<Rgb>| image.view().map(|rgb| luma(rgb) as u8).into_vec();
            assert!(mean_difference(&greys(&reduced.image), &greys(&expected)) < 1.0, "{name}");
        } else {
            assert_eq!(reduced.factor, 1);
        }
    }
}

fn luma(rgb: Rgb) -> f32 {
    let [red, green, blue] = rgb.map(f32::from);
    (0.299 * red + 0.587 * green + 0.114 * blue).round()
}

#[test]
fn orientations_compose_and_move_points_as_they_move_pixels() {
    let stored = Image::from_fn(Size::new(3, 2), |x, y| (x, y));
    let exif = |tag| gaborface_io::Orientation::from_exif(tag).unwrap();
    for tag in 1..=8 {
        let (orientation, upright) = (exif(tag), exif(tag).apply(stored.clone()));
        assert_eq!(orientation.to_exif(), tag);
        assert_eq!(orientation.inverse().apply(upright.clone()), stored);
        let Point { x, y } = orientation.point(Point::new(2.0, 0.0), Point::new(2.0, 1.0));
        assert_eq!(upright.view().at(x as usize, y as usize), (2, 0));
        let [across, down] = [false, true].map(|axis| orientation.then_mirror(axis));
        for (both, second) in [(across, 2), (down, 4), (orientation.then_quarter_turn(), 8)] {
            assert_eq!(both.apply(stored.clone()), exif(second).apply(upright.clone()));
        }
    }
}

#[cfg(feature = "heic")]
#[test]
fn a_heic_says_how_it_is_turned_and_gives_its_xmp() {
    for (name, tag, packets) in [("lossy", 1, 1), ("lossy-turned", 6, 0), ("lossy-mirrored", 5, 0)]
    {
        let photo = ImageFile::open(fixture(&format!("{name}.heic"))).unwrap();
        assert_eq!(photo.orientation().to_exif(), tag);
        assert_eq!(photo.xmp_packets().unwrap().len(), packets);
    }
}

#[cfg(feature = "heic")]
#[test]
fn the_tiles_of_a_heic_are_joined_and_none_may_be_missing() {
    let bytes = fs::read(fixture("enlarged-tiles.heic")).unwrap();
    let decode = |bytes| ImageFile::from_bytes("a", bytes)?.grey();
    let small = read_grey(fixture("grey.pgm")).unwrap();
    let expected = Image::from_fn(Size::new(180, 140), |x, y| small.view().at(x / 4, y / 4));
    assert!(mean_difference(decode(&bytes).unwrap().as_slice(), expected.as_slice()) < 2.0);
    assert!(decode(&bytes[..bytes.len() - 20]).is_err());
}
