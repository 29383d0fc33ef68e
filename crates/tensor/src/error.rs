use crate::Size;

/// A buffer or a region does not fit the shape that was given for it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// The buffer holds another number of values than the shape needs.
    #[error("the shape needs {needed} values but {found} were given; check the width and height")]
    Length {
        /// Values that the shape needs.
        needed: usize,
        /// Values that were given.
        found: usize,
    },
    /// Rows would overlap.
    #[error("a stride of {stride} is less than the width, {width}; give the stride in values")]
    Stride {
        /// Values from the start of one row to the start of the next.
        stride: usize,
        /// Values in a row.
        width: usize,
    },
    /// A region reaches outside its image.
    #[error("a {region} region at ({x}, {y}) reaches outside the {image} image")]
    Region {
        /// The region's first column.
        x: usize,
        /// The region's first row.
        y: usize,
        /// The region's size.
        region: Size,
        /// The image's size.
        image: Size,
    },
}

impl ShapeError {
    pub(crate) fn check_length(needed: usize, found: usize) -> Result<(), Self> {
        if needed == found { Ok(()) } else { Err(Self::Length { needed, found }) }
    }
}
