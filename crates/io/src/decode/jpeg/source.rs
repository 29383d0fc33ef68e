//! Noticing coded data that the decoder leaves unused.
//!
//! JPEG has no checksum. Damage usually changes the number of blocks, which shifts all that follow.
//! The decoder reports too few, but passes over the surplus of too many as it looks for the next
//! marker. That search alone asks at every byte whether the file has ended, so it can be seen.
//! A surplus of under about six bytes cannot, since the decoder has read that far ahead.

use zune_jpeg::zune_core::bytestream::{ZByteIoError, ZByteReaderTrait, ZCursor, ZSeekFrom};

use super::surplus;

pub(super) struct Source<'a> {
    bytes: &'a [u8],
    cursor: ZCursor<&'a [u8]>,
    /// Where the decoder last asked about the end.
    asked_at: usize,
    has_surplus: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, cursor: ZCursor::new(bytes), asked_at: 0, has_surplus: false }
    }

    /// Whether the decoder passed over what can only be blocks.
    pub(super) fn has_surplus_blocks(&self) -> bool {
        self.has_surplus && !surplus::is_harmless(self.bytes)
    }
}

impl ZByteReaderTrait for Source<'_> {
    fn is_eof(&mut self) -> Result<bool, ZByteIoError> {
        let position = self.cursor.z_position()? as usize;
        // Padding is zeros, 0xFF, or any one byte over and over.
        if position == self.asked_at + 1 {
            let pair = self.bytes.get(self.asked_at.saturating_sub(1)..position);
            self.has_surplus |= matches!(pair, Some([before, byte @ 1..=0xFE]) if before != byte);
        }
        self.asked_at = position;
        self.cursor.is_eof()
    }

    #[inline(always)]
    fn read_byte_no_error(&mut self) -> u8 {
        self.cursor.read_byte_no_error()
    }

    #[inline(always)]
    fn read_exact_bytes(&mut self, buffer: &mut [u8]) -> Result<(), ZByteIoError> {
        self.cursor.read_exact_bytes(buffer)
    }

    fn read_bytes(&mut self, buffer: &mut [u8]) -> Result<usize, ZByteIoError> {
        self.cursor.read_bytes(buffer)
    }

    fn peek_bytes(&mut self, buffer: &mut [u8]) -> Result<usize, ZByteIoError> {
        self.cursor.peek_bytes(buffer)
    }

    fn peek_exact_bytes(&mut self, buffer: &mut [u8]) -> Result<(), ZByteIoError> {
        self.cursor.peek_exact_bytes(buffer)
    }

    #[inline(always)]
    fn z_seek(&mut self, from: ZSeekFrom) -> Result<u64, ZByteIoError> {
        self.cursor.z_seek(from)
    }

    #[inline(always)]
    fn z_position(&mut self) -> Result<u64, ZByteIoError> {
        self.cursor.z_position()
    }

    fn read_remaining(&mut self, sink: &mut Vec<u8>) -> Result<usize, ZByteIoError> {
        self.cursor.read_remaining(sink)
    }
}
