//! JPEG files with a comment, by which gaborface knows its own.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use gaborface_tensor::ImageView;

use crate::{Cause, Error, Rgb, encode_rgb};

/// The comment's segment follows the start marker and the JFIF segment.
pub(crate) const COMMENT_OFFSET: usize = 20;
const MARKER: [u8; 2] = [0xFF, 0xFE];

/// The bytes of `image` as JPEG, with a `comment` of under 64 KB. Errors name `path`, which must
/// end in `.jpg`.
pub fn encode_with_comment(
    path: &Path,
    image: ImageView<'_, Rgb>,
    comment: &str,
) -> Result<Vec<u8>, Error> {
    let too_long = |_| Cause::Unsupported("a comment of over 64 KB".into()).at(path);
    let length = u16::try_from(2 + comment.len()).map_err(too_long)?;
    let mut bytes = encode_rgb(path, image)?;
    let segment = [&MARKER, &length.to_be_bytes(), comment.as_bytes()].concat();
    bytes.splice(COMMENT_OFFSET..COMMENT_OFFSET, segment);
    Ok(bytes)
}

/// The comment of a file that [`encode_with_comment`] made. Only the file's head is read.
pub fn read_comment(path: &Path) -> Option<String> {
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut head = [0; COMMENT_OFFSET + 4];
    file.read_exact(&mut head).ok()?;
    let [.., first, second, high, low] = head;
    let length =
        u16::from_be_bytes([high, low]).checked_sub(2).filter(|_| [first, second] == MARKER)?;
    std::io::read_to_string(file.take(length.into())).ok()
}
