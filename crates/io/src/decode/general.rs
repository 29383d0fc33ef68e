//! The formats that the `image` crate decodes as they are.

use std::io::Cursor;

use gaborface_tensor::Image;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::colour::{Colour, collect};
use super::{Codec, Header, checked_size, orient};
use crate::Cause;

/// What a decoder may take for tables and metadata, beyond its pixel buffers.
const WORKING_BYTES: u64 = 64 << 20;

fn open(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, Cause> {
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(|error| {
        // To the decoder, the first chunk of Apple's variant is damage.
        if format == ImageFormat::Png && bytes.get(12..16) == Some(b"CgBI") {
            return Cause::ApplePng;
        }
        error.into()
    })
}

pub(super) fn xmp(bytes: &[u8], format: ImageFormat) -> Result<Option<Vec<u8>>, Cause> {
    Ok(open(bytes, format)?.xmp_metadata()?)
}

pub(super) fn header(bytes: &[u8], format: ImageFormat) -> Result<Header, Cause> {
    let mut decoder = open(bytes, format)?;
    let size = checked_size(decoder.dimensions())?;
    let orientation = match format {
        // The decoder sees no EXIF after a PNG's pixels, where ImageMagick puts it.
        ImageFormat::Png => orient::of_file(bytes),
        ImageFormat::WebP => decoder.exif_metadata()?.and_then(orient::of_exif),
        _ => None,
    };
    Ok(Header { codec: Codec::General(format), size, orientation: orientation.unwrap_or_default() })
}

pub(super) fn decode<P: Colour>(bytes: &[u8], format: ImageFormat) -> Result<Image<P>, Cause> {
    let mut decoder = open(bytes, format)?;
    let size = checked_size(decoder.dimensions())?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(3 * decoder.total_bytes() + WORKING_BYTES);
    decoder.set_limits(limits)?;

    if decoder.color_type() == if P::IS_GREY { ColorType::L8 } else { ColorType::Rgb8 } {
        let mut image = Image::filled(size, P::default());
        decoder.read_image(P::as_bytes_mut(image.as_mut_slice()))?;
        return Ok(image);
    }
    match DynamicImage::from_decoder(decoder)? {
        DynamicImage::ImageRgba8(image) => {
            collect(image.as_chunks::<4>().0.iter().map(|&[rgb @ .., _]| P::from_rgb(rgb)), size)
        }
        image if image.color().has_color() => {
            collect(image.into_rgb8().as_chunks().0.iter().map(|&rgb| P::from_rgb(rgb)), size)
        }
        image => collect(image.into_luma8().into_raw().into_iter().map(P::from_grey), size),
    }
}
