//! Any TIFF's header, and the two common kinds that `tiff` reads but `image` refuses: grey with
//! alpha, and YCbCr, in which scanners store JPEG-compressed pages.

use std::io::{Cursor, Read, Seek};

use gaborface_tensor::{Image, Size};
use image::ImageFormat;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffFormatError};

use super::colour::{Colour, Rgb, collect};
use super::{Codec, Header, MAX_PIXELS, Orientation, checked_size, palette};
use crate::Cause;

const GREY_WITH_ALPHA: ColorType = ColorType::Multiband { bit_depth: 8, num_samples: 2 };
const YCBCR: ColorType = ColorType::YCbCr(8);

/// The bit of `NewSubfileType` that marks a small copy of another image.
const PREVIEW: u32 = 1;

/// The `FillOrder` of bytes whose bits are reversed. The decoder ignores it, and would give noise.
const LOWEST_BIT_FIRST: u32 = 2;
const XMP: Tag = Tag::Unknown(700);
/// BigTIFF's header, which is the longer.
const HEADER_BYTES: usize = 16;

/// Whether the decoder knows the signature of the file that starts with `bytes`.
pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    use TiffFormatError::{TiffSignatureInvalid, TiffSignatureNotFound};
    bytes.get(..HEADER_BYTES).is_some_and(|header| {
        !matches!(
            Decoder::new(Cursor::new(header)),
            Err(TiffError::FormatError(TiffSignatureInvalid | TiffSignatureNotFound))
        )
    })
}

pub(super) fn xmp(bytes: &[u8]) -> Result<Option<Vec<u8>>, Cause> {
    let value = Decoder::new(Cursor::new(bytes))?.find_tag(XMP)?;
    Ok(value.map(|value| value.into_u8_vec()).transpose()?)
}

/// Reads only the first directory, which may lie at the end of `source`.
pub(super) fn header(source: impl Read + Seek) -> Result<Header, Cause> {
    let mut decoder = Decoder::new(source)?;
    let size = checked_size(decoder.dimensions()?)?;
    let mut number = |tag| decoder.find_tag_unsigned::<u32>(tag).ok().flatten().unwrap_or(0);
    if number(Tag::NewSubfileType) & PREVIEW != 0 {
        return Err(Cause::Raw);
    }
    if number(Tag::FillOrder) == LOWEST_BIT_FIRST {
        return Err(Cause::Unsupported("a TIFF with the bits of each byte reversed".into()));
    }
    let is_palette = number(Tag::PhotometricInterpretation) == u32::from(palette::PALETTE);
    let orientation = number(Tag::Orientation).try_into().ok().and_then(Orientation::from_exif);
    let codec = match decoder.colortype() {
        _ if is_palette => Codec::PaletteTiff,
        Ok(GREY_WITH_ALPHA | YCBCR) => Codec::Tiff,
        _ => Codec::General(ImageFormat::Tiff),
    };
    Ok(Header { codec, size, orientation: orientation.unwrap_or_default() })
}

pub(super) fn decode<P: Colour>(bytes: &[u8], size: Size) -> Result<Image<P>, Cause> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 3 * MAX_PIXELS;
    let mut decoder = Decoder::new(Cursor::new(bytes))?.with_limits(limits);
    match (decoder.colortype()?, decoder.read_image()?) {
        (YCBCR, DecodingResult::U8(samples)) => {
            collect(samples.as_chunks().0.iter().map(|&pixel| P::from_rgb(to_rgb(pixel))), size)
        }
        (GREY_WITH_ALPHA, DecodingResult::U8(samples)) => {
            collect(samples.as_chunks().0.iter().map(|&[grey, _]| P::from_grey(grey)), size)
        }
        _ => Err(Cause::Unsupported("a TIFF with signed samples".into())),
    }
}

/// The inverse of Rec. 601 over the full range, as in JPEG.
fn to_rgb([luma, blue, red]: [u8; 3]) -> Rgb {
    let (blue, red) = (f32::from(blue) - 128.0, f32::from(red) - 128.0);
    [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue]
        .map(|difference| (f32::from(luma) + difference + 0.5) as u8)
}
