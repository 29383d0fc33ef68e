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
    /// The values of a row do not lie side by side.
    #[error(
        "the array's rows are not contiguous, so it cannot be viewed; view its transpose, or copy \
         it with `as_standard_layout` or `Matrix::from`"
    )]
    Layout,
    /// A strided view of one library's array was to be handed to another.
    #[error("this view borrows another library's rows one by one; use that array, or a copy")]
    Lent,
    /// The other library cannot count that far.
    #[error("a size of {0} is beyond that library's limit; convert a part of it")]
    TooLarge(Size),
}

impl ShapeError {
    pub(crate) fn check_length(needed: usize, found: usize) -> Result<(), Self> {
        if needed == found { Ok(()) } else { Err(Self::Length { needed, found }) }
    }
}
