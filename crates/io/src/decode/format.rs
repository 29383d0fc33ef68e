//! Telling formats apart by their first bytes.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};
use infer::MatcherType;

use super::tiff::is_tiff;
use crate::Cause;

/// How many bytes tell the formats apart.
pub(super) const SIGNATURE_BYTES: u64 = 4096;

/// A format that can be decoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    #[cfg(feature = "heic")]
    Heic,
    Common(ImageFormat),
}

/// The format of the file that starts with `bytes`, or what to do with a file that is no image.
pub(super) fn identify(bytes: &[u8]) -> Result<Format, Cause> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm, Tiff, WebP};
    match (image::guess_format(bytes), infer::get(bytes)) {
        (Ok(format @ (Bmp | Gif | Jpeg | Png | Pnm | Tiff | WebP)), _) => {
            Ok(Format::Common(format))
        }
        // BigTIFF, which only its decoder recognises.
        _ if is_tiff(bytes) => Ok(Format::Common(Tiff)),
        #[cfg(feature = "heic")]
        (_, Some(kind)) if kind.extension() == "heif" => Ok(Format::Heic),
        (_, Some(kind)) => Err(match (kind.matcher_type(), kind.extension()) {
            (_, "heif" | "avif") => Cause::Heic,
            (_, "pdf") => Cause::Pdf,
            (_, "zip" | "xlsx" | "ods") => Cause::Zip,
            (MatcherType::Video, _) => Cause::Video,
            _ => Cause::NotAnImage,
        }),
        _ if bytes.is_empty() => Err(Cause::Empty),
        _ => Err(Cause::NotAnImage),
    }
}

/// [`identify`], for a file that may well be text. A note or a list can start with the two letters
/// that mark BMP or PNM, so those must also have a header that their decoder accepts.
pub(super) fn identify_among_others(bytes: &[u8]) -> Result<Format, Cause> {
    let header = |format| ImageReader::with_format(Cursor::new(bytes), format).into_dimensions();
    match identify(bytes)? {
        Format::Common(format @ (ImageFormat::Bmp | ImageFormat::Pnm))
            if header(format).is_err() =>
        {
            Err(Cause::NotAnImage)
        }
        format => Ok(format),
    }
}
