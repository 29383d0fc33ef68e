//! Bringing a file into memory, through bzip2 if need be, without trusting its length.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

use bzip2::read::MultiBzDecoder;
use image::ImageFormat;
use infer::archive::is_bz2;

use super::format::{Format, SIGNATURE_BYTES, identify, identify_among_others};
use super::{Header, MAX_PIXELS, tiff};
use crate::Cause;

/// A file longer than this must show an acceptable header before the rest is loaded.
const HEAD_BYTES: u64 = 32 << 20;
/// The largest image in plain 8-bit colour, with room for its metadata.
const MAX_UNPACKED_BYTES: u64 = 3 * MAX_PIXELS as u64 + HEAD_BYTES;

/// The bytes of the image in `source`. It seeks only in a large TIFF, so a pipe will do.
pub(super) fn load(mut source: impl Read + Seek) -> Result<Vec<u8>, Cause> {
    let signature = start(&mut source, SIGNATURE_BYTES).map_err(Cause::Read)?;
    if is_bz2(&signature) {
        return unpack(signature.chain(source));
    }
    load_rest(signature, source)
}

/// The format that `source` starts like, inside bzip2 if need be.
pub(crate) fn sniff(mut source: impl Read) -> Result<Format, Cause> {
    let signature = start(&mut source, SIGNATURE_BYTES).map_err(Cause::Read)?;
    if !is_bz2(&signature) {
        return identify_among_others(&signature);
    }
    let unpacked = MultiBzDecoder::new(signature.chain(source));
    identify_among_others(&start(unpacked, SIGNATURE_BYTES).map_err(Cause::damaged)?)
}

/// Appends the rest of `source` to its first `bytes`.
fn load_rest(mut bytes: Vec<u8>, mut source: impl Read + Seek) -> Result<Vec<u8>, Cause> {
    let format = identify(&bytes)?;
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(Cause::Read)?;
    if bytes.len() as u64 >= HEAD_BYTES {
        check_head(&bytes)?;
        if format == Format::Common(ImageFormat::Tiff) {
            source.rewind().map_err(Cause::Read)?;
            tiff::header(BufReader::new(&mut source))?;
            source.seek(SeekFrom::Start(bytes.len() as u64)).map_err(Cause::Read)?;
        }
        source.read_to_end(&mut bytes).map_err(Cause::Read)?;
    }
    Ok(bytes)
}

fn unpack(source: impl Read) -> Result<Vec<u8>, Cause> {
    let mut stream = MultiBzDecoder::new(source).take(MAX_UNPACKED_BYTES + 1);
    let mut next_piece = || start(&mut stream, HEAD_BYTES).map_err(Cause::damaged);
    let mut piece = next_piece()?;
    if (piece.len() as u64) < HEAD_BYTES {
        return Ok(piece);
    }
    check_head(&piece)?;

    // The stream does not state its length, so it goes to a nameless file until that is known.
    let mut file = tempfile::tempfile().map_err(Cause::Unpack)?;
    while !piece.is_empty() {
        file.write_all(&piece).map_err(Cause::Unpack)?;
        piece = next_piece()?;
    }
    if stream.limit() == 0 {
        return Err(Cause::UnpacksTooLarge);
    }
    file.rewind().map_err(Cause::Unpack)?;
    load_rest(start(&mut file, SIGNATURE_BYTES).map_err(Cause::Unpack)?, file)
}

/// Refuses what the start of a file already rules out. It may look damaged for lack of the rest.
fn check_head(head: &[u8]) -> Result<(), Cause> {
    match Header::read(head) {
        Ok(_) | Err(Cause::Damaged(_)) => Ok(()),
        Err(cause) => Err(cause),
    }
}

/// The next bytes of `source`, up to `most`.
pub(crate) fn start(source: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
