//! Noticing a file that decodes although it has lost or gained bytes.
//!
//! Bytes that are gained, as in a transfer in text mode, shift every pixel after them. A lost end
//! can hold the orientation.

use image::ImageFormat;

const PNG_END: &[u8] = b"IEND\xAE\x42\x60\x82";

/// A BMP is padded to a multiple of four bytes.
const MOST_BMP_PADDING: usize = 3;

/// Whether `file`, of which decoding left `unread`, is as long as it should be.
pub(super) fn is_right(format: ImageFormat, file: &[u8], unread: &[u8]) -> bool {
    let number = |offset: usize| {
        let field = file.get(offset..).and_then(<[u8]>::first_chunk);
        field.map_or(0, |&field| u32::from_le_bytes(field) as usize)
    };
    match format {
        ImageFormat::Png => file.windows(PNG_END.len()).rev().any(|bytes| bytes == PNG_END),
        ImageFormat::WebP => file.get(number(4).saturating_add(8)..).is_some_and(is_padding),
        // Another image or a comment may follow.
        ImageFormat::Pnm => {
            is_padding(unread)
                || matches!(unread.trim_ascii_start(), [b'P', b'1'..=b'7', ..] | [b'#', ..])
        }
        // Some writers state a wrong length, which does no harm if plain pixels fill the file.
        ImageFormat::Bmp => {
            let is_run_length_coded = number(14) >= 40 && matches!(number(30), 1 | 2);
            number(2) == file.len() || !is_run_length_coded && unread.len() <= MOST_BMP_PADDING
        }
        _ => true,
    }
}

fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace())
}
