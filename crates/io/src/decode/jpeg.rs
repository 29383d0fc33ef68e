//! JPEG, straight from the decoder: `image` fills a truncated file with grey, and offers neither
//! luma alone nor a reduced inverse DCT.

use gaborface_tensor::{Image, Size};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale, SampleRatios};

use super::colour::{Colour, Rgb};
use super::{Codec, Header, checked_size, orient};
use crate::Cause;

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

/// Reads the headers leniently, since cameras leave padding between them.
fn open(bytes: &[u8]) -> Result<Decoder<'_>, Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    Ok(decoder)
}

/// The packet, and then whatever did not fit its segment.
pub(super) fn xmp(bytes: &[u8]) -> Result<Vec<Vec<u8>>, Cause> {
    let info = open(bytes)?.info().unwrap_or_default();
    Ok(info.xmp_data.into_iter().chain(info.extended_xmp).collect())
}

pub(super) fn header(bytes: &[u8]) -> Result<Header, Cause> {
    let decoder = open(bytes)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    if height == 0 {
        return Err(Cause::Unsupported("a JPEG that gives its height after its pixels".into()));
    }
    // The decoder gives the bits of a sample under this name.
    if let Some(bits @ 9..) = decoder.info().map(|info| info.pixel_density) {
        return Err(Cause::Unsupported(format!("a JPEG of {bits} bits")));
    }
    let orientation = decoder.exif().and_then(|_| orient::of_file(bytes));
    Ok(Header {
        codec: Codec::Jpeg,
        size: checked_size((width as u32, height as u32))?,
        orientation: orientation.unwrap_or_default(),
    })
}

/// The stored image, at most `most` times smaller, and how many times smaller it is.
pub(super) fn decode<P: Colour>(bytes: &[u8], most: f32) -> Result<(Image<P>, usize), Cause> {
    decode_strictly(bytes, most)
        .or_else(|cause| decode_strictly(&with_end_marker(bytes).ok_or(cause)?, most))
}

fn decode_strictly<P: Colour>(bytes: &[u8], most: f32) -> Result<(Image<P>, usize), Cause> {
    let mut decoder = open(bytes)?;
    let info = decoder.info().unwrap_or_default();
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
    Ok(image)
}

/// A file of one scan, closed at the first marker after its blocks, for the strict decoder to judge.
/// Samsung's panoramas have a trailer in place of the end marker, which that mode insists on, while
/// the lenient mode fills a cut-short file with grey.
fn with_end_marker(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut decoder =
        open(bytes).ok().filter(|one| one.buffers_all_coefficients() == Some(false))?;
    let start = decoder.inner_reader().position().ok()? as usize;
    // A coded 0xFF, a restart and filling are part of the scan.
    let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 0xD0..=0xD7 | 0xFF);
    let end = match bytes.get(start..)?.windows(2).position(is_marker) {
        Some(length) => start + length,
        // The zeros that fill an unfinished download would decode as blocks.
        None => bytes.iter().rposition(|&byte| byte != 0)? + 1,
    };
    Some([&bytes[..end], b"\xFF\xD9"].concat())
}
