//! JPEG, straight from the decoder: `image` fills a truncated file with grey, and offers neither
//! luma alone nor a reduced inverse DCT.

mod segments;
mod source;
mod surplus;

use gaborface_tensor::{Image, Size};
use image::metadata::Orientation;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale, SampleRatios};

use self::source::Source;
use super::colour::{Colour, Rgb};
use super::{Codec, Header, checked_size, orient};
use crate::Cause;

type Decoder<'a> = JpegDecoder<Source<'a>>;

/// Reads the headers leniently, since cameras leave padding between them.
fn open(bytes: &[u8]) -> Result<Decoder<'_>, Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(Source::new(bytes), options);
    decoder.decode_headers()?;
    Ok(decoder)
}

pub(super) fn header(bytes: &[u8]) -> Result<Header, Cause> {
    let decoder = open(bytes)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let orientation = decoder.exif().and_then(|_| orient::of_file(bytes));
    Ok(Header {
        codec: Codec::Jpeg,
        size: checked_size((width as u32, height as u32))?,
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
    })
}

/// The stored image, at most `most` times smaller, and how many times smaller it is.
pub(super) fn decode<P: Colour>(bytes: &[u8], most: f32) -> Result<(Image<P>, usize), Cause> {
    let mut decoder = open(bytes)?;
    let info = decoder.info().unwrap_or_default();
    if info.sof.is_progressive() && !segments::has_every_scan(bytes, info.components.into()) {
        return Err(Cause::damaged("its last scans are missing"));
    }
    let scale =
        [JpegScale::Eighth, JpegScale::Quarter, JpegScale::Half].into_iter().find(|&scale| {
            scale.denominator() as f32 <= most && decoder.scaled_dimensions(scale).is_some()
        });
    decoder.set_options(decoder.options().set_strict_mode(true).jpeg_set_scale(scale));

    let has_luma = matches!(decoder.input_colorspace(), Some(ColorSpace::Luma | ColorSpace::YCbCr));
    // Asked for luma alone, the decoder expects twice the rows of a 4:4:0 file, which is what a
    // camera's 4:2:2 becomes when it is rotated losslessly.
    let is_440 = info.sample_ratio == SampleRatios::V;
    let image = if P::IS_GREY && (!has_luma || is_440) {
        read_pixels::<Rgb>(decoder)?.view().map(P::from_rgb)
    } else {
        read_pixels(decoder)?
    };
    Ok((image, scale.map_or(1, JpegScale::denominator)))
}

fn read_pixels<P: Colour>(mut decoder: Decoder<'_>) -> Result<Image<P>, Cause> {
    let output = if P::IS_GREY { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(output));
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    let mut image = Image::filled(Size::new(width, height), P::default());
    decoder.decode_into(P::as_bytes_mut(image.as_mut_slice()))?;
    if decoder.into_inner().has_surplus_blocks() {
        return Err(Cause::damaged("it holds more blocks than its size allows"));
    }
    Ok(image)
}
