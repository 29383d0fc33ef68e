use gaborface_tensor::Size;

/// Floats in the widest vector. Rows are padded to a multiple of this.
pub(crate) const LANES: usize = 16;

/// The points at which one scale is evaluated, and how they are averaged.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lattice {
    /// Pixels from one point to the next.
    pub step: usize,
    /// The first point's x and y, rounded down.
    pub first: usize,
    /// Whether the points lie half a pixel further on, between four pixels.
    pub between: bool,
    /// Pixels along the side of a cell. Each point stands for a square of side `step`, and counts
    /// in each cell that the square overlaps.
    pub cell: usize,
    /// Columns and rows of cells.
    pub cells: Size,
    /// The pixels of border that are written out on each side of the image. They count in `first`.
    pub margin: usize,
}

impl Lattice {
    /// The pixels `stride / 2`, `stride / 2 + stride`, … each way, with no averaging.
    pub fn sampled(size: Size, stride: usize) -> Self {
        let first = stride / 2;
        let count = |side: usize| side.saturating_sub(first).div_ceil(stride);
        let cells = Size::new(count(size.width), count(size.height));
        Self { step: stride, first, between: false, cell: stride, cells, margin: 0 }
    }

    /// Every pixel of an image that has a `margin` around it.
    pub fn dense(size: Size, margin: usize) -> Self {
        Self { first: margin, margin, ..Self::sampled(size, 1) }
    }

    /// The size of an image of `size` with its margin.
    pub fn extended(&self, size: Size) -> Size {
        Size::new(size.width + 2 * self.margin, size.height + 2 * self.margin)
    }

    /// The centres of the squares of side `step` that cover the whole cells.
    pub fn pooled(size: Size, cell: usize, step: usize) -> Self {
        let cells = Size::new(size.width / cell, size.height / cell);
        let between = step.is_multiple_of(2);
        Self { step, first: (step - 1) / 2, between, cell, cells, margin: 0 }
    }

    pub fn columns(&self) -> usize {
        (self.cells.width * self.cell).div_ceil(self.step)
    }

    pub fn rows(&self) -> usize {
        (self.cells.height * self.cell).div_ceil(self.step)
    }

    /// The length of a row of responses.
    pub fn pitch(&self) -> usize {
        self.columns().next_multiple_of(LANES)
    }

    /// The pairs of pixels on either side of a point, along one axis, for a kernel of `radius`.
    pub fn pairs(&self, radius: usize) -> impl Iterator<Item = Pair> + Clone + use<> {
        let between = self.between;
        // On a pixel, the innermost pair is that pixel twice. Between pixels, the outermost pair
        // lies on the edge of the cut. Either counts half.
        let halved = if between { radius } else { 0 };
        (0..=radius).map(move |index| Pair {
            before: index,
            after: index + usize::from(between),
            distance: index as f64 + if between { 0.5 } else { 0.0 },
            share: if index == halved { 0.5 } else { 1.0 },
        })
    }
}

/// Two pixels at the same distance from a point.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pair {
    /// Pixels back from the point, rounded down.
    pub before: usize,
    /// Pixels on from the point, rounded down.
    pub after: usize,
    pub distance: f64,
    /// The factor on the kernel's value.
    pub share: f64,
}
