//! The formats that the `image` crate decodes as they are.

use std::io::Cursor;

use gaborface_tensor::Image;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::colour::{Colour, collect};
use super::{Codec, Header, checked_size};
use crate::Cause;

/// What a decoder may take for tables and metadata, beyond its pixel buffers.
const WORKING_BYTES: u64 = 64 << 20;

pub(super) fn header(bytes: &[u8], format: ImageFormat) -> Result<Header, Cause> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let size = checked_size(decoder.dimensions())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok(Header { codec: Codec::General(format), size, orientation })
}

pub(super) fn decode<P: Colour>(bytes: &[u8], format: ImageFormat) -> Result<Image<P>, Cause> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let size = checked_size(decoder.dimensions())?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(3 * decoder.total_bytes() + WORKING_BYTES);
    decoder.set_limits(limits)?;
    if format == ImageFormat::WebP && !is_whole_riff(bytes) {
        return Err(Cause::damaged("it is shorter than its header says"));
    }

    let image = DynamicImage::from_decoder(decoder)?;
    if image.color().has_color() {
        collect(image.into_rgb8().as_chunks().0.iter().map(|&rgb| P::from_rgb(rgb)), size)
    } else {
        collect(image.into_luma8().into_raw().into_iter().map(P::from_grey), size)
    }
}

/// WebP keeps its orientation after its pixels, so a truncated file could decode on its side.
fn is_whole_riff(bytes: &[u8]) -> bool {
    let [_, _, _, _, a, b, c, d, content @ ..] = bytes else { return false };
    content.len() >= u32::from_le_bytes([*a, *b, *c, *d]) as usize
}
