//! Bringing a file into memory, through bzip2 if need be, without trusting its length.

use std::io::{self, Read, Seek};

use bzip2::read::MultiBzDecoder;

use super::format::{SIGNATURE_BYTES, identify, is_bzip2};
use super::{Header, MAX_PIXELS};
use crate::Cause;

/// A file longer than this must show an acceptable header before the rest is loaded.
const HEAD_BYTES: u64 = 32 << 20;
/// The largest image in plain 8-bit colour, with room for its metadata.
const MAX_UNPACKED_BYTES: u64 = 3 * MAX_PIXELS as u64 + HEAD_BYTES;

/// The bytes of the image in `source`.
pub(super) fn load(mut source: impl Read + Seek) -> Result<Vec<u8>, Cause> {
    let mut bytes = signature(&mut source).map_err(Cause::Read)?;
    if is_bzip2(&bytes) {
        return unpack(source);
    }
    identify(&bytes)?;
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(Cause::Read)?;
    if bytes.len() as u64 >= HEAD_BYTES {
        check_head(&bytes)?;
        source.read_to_end(&mut bytes).map_err(Cause::Read)?;
    }
    Ok(bytes)
}

fn unpack(mut source: impl Read + Seek) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    source.rewind().map_err(Cause::Read)?;
    let mut stream = MultiBzDecoder::new(source);
    stream.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(Cause::damaged)?;
    if (bytes.len() as u64) < HEAD_BYTES {
        return Ok(bytes);
    }
    check_head(&bytes)?;

    // The stream does not state its length, so it is measured before any more is kept.
    let mut rest = stream.by_ref().take(MAX_UNPACKED_BYTES);
    let length = HEAD_BYTES + io::copy(&mut rest, &mut io::sink()).map_err(Cause::damaged)?;
    if length > MAX_UNPACKED_BYTES {
        return Err(Cause::UnpacksTooLarge);
    }
    let mut source = stream.into_inner();
    source.rewind().map_err(Cause::Read)?;
    bytes = Vec::with_capacity(length as usize);
    MultiBzDecoder::new(source).read_to_end(&mut bytes).map_err(Cause::damaged)?;
    Ok(bytes)
}

/// Refuses what the start of a file already rules out. It may look damaged for lack of the rest.
fn check_head(head: &[u8]) -> Result<(), Cause> {
    match Header::read(head) {
        Ok(_) | Err(Cause::Damaged(_)) => Ok(()),
        Err(cause) => Err(cause),
    }
}

/// Whether `source` starts like an image, be it one that cannot be decoded.
pub(crate) fn holds_image(mut source: impl Read + Seek) -> io::Result<bool> {
    let mut bytes = signature(&mut source)?;
    if is_bzip2(&bytes) {
        source.rewind()?;
        bytes = signature(MultiBzDecoder::new(source))?;
    }
    Ok(matches!(identify(&bytes), Ok(_) | Err(Cause::Heic)))
}

fn signature(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(SIGNATURE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
