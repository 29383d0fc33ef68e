/// A part of a report cannot be drawn.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// An image or a grid of heat has no entries.
    #[error("an image or its grid of heat is empty; give at least one pixel")]
    Empty,
    /// A heat map has more or fewer names than rows or columns.
    #[error("a {grid:?} grid was given {names:?} names; name each row and each column")]
    Names {
        /// The numbers of row names and column names.
        names: (usize, usize),
        /// The numbers of rows and columns.
        grid: (usize, usize),
    },
}
