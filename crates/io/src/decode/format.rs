//! Telling formats apart by their first bytes.

use image::ImageFormat;

use crate::Cause;

/// How many bytes tell the formats apart.
pub(super) const SIGNATURE_BYTES: u64 = 32;

const HEIF_BRANDS: [&[u8]; 9] =
    [b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1", b"avif", b"avis"];

pub(super) fn is_bzip2(bytes: &[u8]) -> bool {
    matches!(bytes, [b'B', b'Z', b'h', b'1'..=b'9', ..])
}

/// The format of the file that starts with `bytes`.
///
/// The signatures of BMP and PNM are two letters, with which a note can start too, so more of
/// their headers is checked.
pub(super) fn identify(bytes: &[u8]) -> Result<ImageFormat, Cause> {
    let has = |offset: usize, expected: &[u8]| {
        bytes.get(offset..).is_some_and(|rest| rest.starts_with(expected))
    };
    match bytes {
        [] => Err(Cause::Empty),
        [0xFF, 0xD8, 0xFF, ..] => Ok(ImageFormat::Jpeg),
        [0x89, b'P', b'N', b'G', ..] => Ok(ImageFormat::Png),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(ImageFormat::Tiff),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Ok(ImageFormat::Gif),
        [b'B', b'M', ..] if has(15, &[0, 0, 0]) => Ok(ImageFormat::Bmp),
        [b'P', b'1'..=b'7', rest @ ..] if continues_as_pnm(rest) => Ok(ImageFormat::Pnm),
        _ if has(0, b"RIFF") && has(8, b"WEBP") => Ok(ImageFormat::WebP),
        _ if has(4, b"ftyp") && HEIF_BRANDS.iter().any(|brand| has(8, brand)) => Err(Cause::Heic),
        _ if has(4, b"ftypcrx ") => Err(Cause::Raw),
        // MP4 and QuickTime, AVI, and Matroska and WebM.
        _ if has(4, b"ftyp") || has(8, b"AVI LIST") || has(0, b"\x1A\x45\xDF\xA3") => {
            Err(Cause::Video)
        }
        _ if has(0, b"%PDF-") => Err(Cause::Pdf),
        _ if has(0, b"PK\x03\x04") => Err(Cause::Zip),
        _ => Err(Cause::NotAnImage),
    }
}

fn continues_as_pnm(rest: &[u8]) -> bool {
    let field = rest.trim_ascii_start();
    let is_pam = field.starts_with(b"WIDTH") || field.starts_with(b"HEIGHT");
    field.len() < rest.len() && (is_pam || matches!(field, [b'0'..=b'9' | b'#', ..]))
}
