//! Telling formats apart by their first bytes.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};
use infer::MatcherType;

use crate::Cause;

/// How many bytes tell the formats apart.
pub(super) const SIGNATURE_BYTES: u64 = 4096;

/// The format of the file that starts with `bytes`, or what to do with a file that is no image.
pub(super) fn identify(bytes: &[u8]) -> Result<ImageFormat, Cause> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm, Tiff, WebP};
    match (image::guess_format(bytes), infer::get(bytes)) {
        (Ok(format @ (Bmp | Gif | Jpeg | Png | Pnm | Tiff | WebP)), _) => Ok(format),
        // BigTIFF, which `tiff` reads but neither library recognises.
        _ if bytes.starts_with(b"II+\0") || bytes.starts_with(b"MM\0+") => Ok(Tiff),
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
pub(super) fn identify_among_others(bytes: &[u8]) -> Result<ImageFormat, Cause> {
    let format = identify(bytes)?;
    let header = || ImageReader::with_format(Cursor::new(bytes), format).into_dimensions();
    match format {
        ImageFormat::Bmp | ImageFormat::Pnm if header().is_err() => Err(Cause::NotAnImage),
        _ => Ok(format),
    }
}
