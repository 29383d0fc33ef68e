//! FERET's image files. The TIFFs are written by hand, as no library here writes palettes.

use std::io::Write;

use anyhow::Result;
use bzip2::Compression;
use bzip2::write::BzEncoder;
use gaborface_tensor::Image;
use weezl::BitOrder;

use crate::rehearsal::pick;

pub(super) fn bzip2(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = BzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// A tinted copy of `image`.
pub(super) fn ppm(image: &Image<u8>) -> Vec<u8> {
    let header = format!("P6\n{} {}\n255\n", image.size().width, image.size().height);
    let tinted = image.view().map(|grey| [grey.saturating_add(8), grey, grey.saturating_sub(21)]);
    [header.as_bytes(), tinted.as_slice().as_flattened()].concat()
}

/// A TIFF whose kind depends on `name`: a third have a palette, and since the real files' byte
/// order and compression are unknown, both orders and three compressions occur.
pub(super) fn tiff(image: &Image<u8>, name: &str) -> Result<Vec<u8>> {
    let variant = pick(name, 18);
    let (has_palette, big_endian) = (variant.is_multiple_of(3), variant % 6 < 3);
    // Multiplying by an odd number permutes the bytes, and this one is its own inverse.
    let shuffle = |value: u8| value.wrapping_mul(127);
    let pixels = image.view().map(|grey| if has_palette { shuffle(grey) } else { grey });
    let (compression, mut strip) = match variant / 6 {
        0 => (1, pixels.into_vec()),
        1 => (
            5,
            weezl::encode::Encoder::with_tiff_size_switch(BitOrder::Msb, 8)
                .encode(pixels.as_slice())?,
        ),
        _ => (32773, pixels.view().rows().flat_map(pack_bits).collect()),
    };

    let short = |value: u16| if big_endian { value.to_be_bytes() } else { value.to_le_bytes() };
    let long = |value: u32| if big_endian { value.to_be_bytes() } else { value.to_le_bytes() };
    let short_entry =
        |tag, value| [&short(tag)[..], &short(3), &long(1), &short(value), &[0, 0]].concat();
    let long_entry = |tag, value| [&short(tag)[..], &short(4), &long(1), &long(value)].concat();
    let (width, height) = (image.size().width as u32, image.size().height as u32);
    let mut entries = vec![
        long_entry(256, width),
        long_entry(257, height),
        short_entry(258, 8),
        short_entry(259, compression),
        short_entry(262, if has_palette { 3 } else { 1 }),
        long_entry(273, 8),
        long_entry(278, height),
        long_entry(279, strip.len() as u32),
    ];
    strip.resize(strip.len().next_multiple_of(2), 0);
    if has_palette {
        entries
            .push([&short(320)[..], &short(3), &long(768), &long(8 + strip.len() as u32)].concat());
        let channel = (0..=255).flat_map(|index| short(257 * u16::from(shuffle(index))));
        strip.extend(channel.cycle().take(3 * 512));
    }
    let order = if big_endian { b"MM" } else { b"II" };
    let directory = [&short(entries.len() as u16)[..], &entries.concat(), &long(0)].concat();
    Ok([order, &short(42)[..], &long(8 + strip.len() as u32), &strip, &directory].concat())
}

/// A row in pieces, each a run or a literal.
fn pack_bits(row: &[u8]) -> Vec<u8> {
    let pack = |piece: &[u8]| match piece {
        [first, _, ..] if piece.iter().all(|value| value == first) => {
            vec![(257 - piece.len()) as u8, *first]
        }
        _ => [&[piece.len() as u8 - 1], piece].concat(),
    };
    row.chunks(32).flat_map(pack).collect()
}
