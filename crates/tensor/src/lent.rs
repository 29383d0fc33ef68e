//! Rows that another library lends one at a time.
//!
//! Between the rows of its strided view may lie values that someone else is writing, so no slice
//! may span them.

use std::fmt;

/// An array whose every line is one slice.
pub(crate) trait Lines<T>: Sync {
    fn line(&self, index: usize) -> &[T];
}

/// The part of an array that starts at (`x`, `y`).
#[derive(Clone, Copy)]
pub(crate) struct Lent<'a, T> {
    pub lines: &'a dyn Lines<T>,
    pub x: usize,
    pub y: usize,
}

impl<'a, T> Lent<'a, T> {
    /// Out of line, so that it costs the loops over ordinary views nothing but a test.
    #[cold]
    pub fn row(self, y: usize, size: crate::Size) -> &'a [T] {
        assert!(y < size.height, "row {y} lies outside the {size} view");
        &self.lines.line(self.y + y)[self.x..][..size.width]
    }
}

impl<T> fmt::Debug for Lent<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rows from ({}, {})", self.x, self.y)
    }
}
