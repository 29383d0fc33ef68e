//! Palette TIFFs, which `tiff` refuses. A copy is relabelled as grey, so that the library
//! decompresses the indices, and the palette is applied here.

use std::io::Cursor;

use gaborface_tensor::Image;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::colour::{Colour, collect};
use super::{MAX_PIXELS, checked_size};
use crate::Cause;

/// Values of the photometric interpretation tag.
const BLACK_IS_ZERO: u8 = 1;
pub(super) const PALETTE: u8 = 3;

fn open(bytes: &[u8]) -> Result<Decoder<Cursor<&[u8]>>, Cause> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_PIXELS;
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(limits))
}

pub(super) fn decode<P: Colour>(bytes: &[u8]) -> Result<Image<P>, Cause> {
    let mut as_grey = bytes.to_vec();
    if let Some(offset) = interpretation_offset(bytes) {
        as_grey[offset] = BLACK_IS_ZERO;
    }
    let mut decoder = open(&as_grey)?;
    let size = checked_size(decoder.dimensions()?)?;
    let unsupported = || Cause::Unsupported("a palette TIFF with alpha or over 8 bits".into());
    let tiff::ColorType::Gray(bits @ (1 | 2 | 4 | 8)) = decoder.colortype()? else {
        return Err(unsupported());
    };
    let bits = usize::from(bits);
    let palette = palette::<P>(&decoder.get_tag_u16_vec(Tag::ColorMap)?, 1 << bits)?;
    let DecodingResult::U8(packed) = decoder.read_image()? else { return Err(unsupported()) };

    // Rows start on a byte, and a byte's first index is in its high bits.
    let indices = packed.chunks_exact((size.width * bits).div_ceil(8)).flat_map(|row| {
        (0..size.width).map(move |x| usize::from(row[x * bits / 8] << (x * bits % 8)) >> (8 - bits))
    });
    collect(indices.map(|index| palette[index]), size)
}

/// The colours of a `ColorMap`, which lists all reds, then all greens, then all blues.
fn palette<P: Colour>(map: &[u16], colours: usize) -> Result<Vec<P>, Cause> {
    let stride = map.len() / 3;
    if stride < colours {
        return Err(Cause::damaged("its palette is too short"));
    }
    // The standard asks for 16-bit values; like libtiff, allow for old writers that stored 8.
    let shift = if map.iter().all(|&value| value < 256) { 0 } else { 8 };
    let colour = |index| [0, 1, 2].map(|channel| (map[channel * stride + index] >> shift) as u8);
    Ok((0..colours).map(colour).map(P::from_rgb).collect())
}

/// The offset of the low byte of the first image's photometric interpretation.
fn interpretation_offset(bytes: &[u8]) -> Option<usize> {
    let big_endian = bytes.starts_with(b"MM");
    let number = |offset: usize, width: usize| {
        let field = bytes.get(offset..)?.get(..width)?.iter();
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        let value = if big_endian { field.fold(0, append) } else { field.rev().fold(0, append) };
        usize::try_from(value).ok()
    };
    // BigTIFF has wider offsets and counts. An entry is a tag, a type, a count and a value.
    let (word, count_width) = if number(2, 2)? == 43 { (8, 8) } else { (4, 2) };
    let directory = number(word, word)?;
    let tag = usize::from(Tag::PhotometricInterpretation.to_u16());
    let entry = (0..number(directory, count_width)?)
        .map(|index| directory + count_width + index * (4 + 2 * word))
        .take_while(|&entry| entry < bytes.len())
        .find(|&entry| number(entry, 2) == Some(tag))?;
    let value_width = if number(entry + 2, 2)? == 4 { 4 } else { 2 };
    let offset = entry + 4 + word + if big_endian { value_width - 1 } else { 0 };
    (offset < bytes.len()).then_some(offset)
}
