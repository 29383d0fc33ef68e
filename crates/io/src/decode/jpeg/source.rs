//! Noticing coded data that the decoder leaves unused.
//!
//! JPEG has no checksum. Damage usually changes the number of blocks, which shifts all that follow.
//! The decoder reports too few, but passes over the surplus of too many as it looks for the next
//! marker. That search alone asks at every byte whether the file has ended, so it can be counted.

use zune_jpeg::zune_core::bytestream::{ZByteIoError, ZByteReaderTrait, ZCursor, ZSeekFrom};

/// Some encoders leave a few stray bytes after their last block.
const MOST_STRAY_BYTES: usize = 8;

pub(super) struct Source<'a> {
    bytes: &'a [u8],
    cursor: ZCursor<&'a [u8]>,
    /// Where the decoder last asked about the end.
    asked_at: usize,
    /// The bytes other than padding that the current search has passed over.
    passed_over: usize,
    has_surplus: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, cursor: ZCursor::new(bytes), asked_at: 0, passed_over: 0, has_surplus: false }
    }

    pub(super) fn has_surplus(&self) -> bool {
        self.has_surplus
    }
}

impl ZByteReaderTrait for Source<'_> {
    fn is_eof(&mut self) -> Result<bool, ZByteIoError> {
        let position = self.cursor.z_position()? as usize;
        // A coded 0xFF takes two bytes.
        if !(self.asked_at + 1..=self.asked_at + 2).contains(&position) {
            self.passed_over = 0;
        }
        self.asked_at = position;
        self.passed_over += usize::from(matches!(self.bytes.get(position), Some(1..=0xFE)));
        self.has_surplus |= self.passed_over > MOST_STRAY_BYTES;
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
