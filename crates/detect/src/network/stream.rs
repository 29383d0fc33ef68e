//! Feature maps that are made one row at a time, so that a chain of layers stays in the cache.

use gaborface_tensor::Size;

/// A whole feature map. Each row holds the channels of each pixel in turn.
pub(crate) struct Map {
    pub size: Size,
    pub channels: usize,
    pub values: Vec<f32>,
}

impl Map {
    pub(super) fn stream(&self) -> Stream<'_> {
        let mut rows = self.values.chunks_exact(self.size.width * self.channels);
        Stream::new(self.size, self.channels, move |out| {
            out.copy_from_slice(rows.next().expect("no more rows are read than there are"));
        })
    }

    /// This map plus `coarse`, which has half its sides and is enlarged by repeating pixels.
    pub(super) fn plus_doubled<'a>(&'a self, coarse: &'a Self) -> Stream<'a> {
        let (mut fine, channels) = (self.stream(), self.channels);
        let coarse_rows = coarse.values.chunks_exact(coarse.size.width * channels);
        let mut doubled = coarse_rows.flat_map(|row| [row; 2]);
        Stream::new(self.size, channels, move |out| {
            fine.write_row(out);
            let coarse = doubled.next().expect("the sides are even").chunks_exact(channels);
            for (pixel, coarse) in out.chunks_exact_mut(channels).zip(coarse.flat_map(|c| [c; 2])) {
                pixel.iter_mut().zip(coarse).for_each(|(value, coarse)| *value += coarse);
            }
        })
    }
}

type RowWriter<'a> = Box<dyn FnMut(&mut [f32]) + 'a>;

/// A feature map whose rows are computed as they are read, from the top.
pub(crate) struct Stream<'a> {
    pub size: Size,
    pub channels: usize,
    next: RowWriter<'a>,
}

impl<'a> Stream<'a> {
    pub fn new(size: Size, channels: usize, next: impl FnMut(&mut [f32]) + 'a) -> Self {
        Self { size, channels, next: Box::new(next) }
    }

    pub fn row_len(&self) -> usize {
        self.size.width * self.channels
    }

    pub fn write_row(&mut self, out: &mut [f32]) {
        (self.next)(out);
    }

    pub fn collect(mut self) -> Map {
        let mut values = vec![0.0; self.size.height * self.row_len()];
        values.chunks_exact_mut(self.row_len()).for_each(|row| self.write_row(row));
        Map { size: self.size, channels: self.channels, values }
    }
}

/// Three consecutive rows of a stream, with one pixel of zeros all round the map.
pub(super) struct Window<'a> {
    source: Stream<'a>,
    rows: [Vec<f32>; 3],
    rows_read: usize,
}

impl<'a> Window<'a> {
    /// Starts wholly above the map.
    pub fn new(source: Stream<'a>) -> Self {
        let zeros = vec![0.0; source.row_len() + 2 * source.channels];
        Self { rows: [zeros.clone(), zeros.clone(), zeros], source, rows_read: 0 }
    }

    /// Moves down until row `y` is the middle one.
    pub fn around(&mut self, y: usize) -> &[Vec<f32>; 3] {
        while self.rows_read < y + 2 {
            self.rows.rotate_left(1);
            let inside = &mut self.rows[2][self.source.channels..][..self.source.row_len()];
            if self.rows_read < self.source.size.height {
                self.source.write_row(inside);
            } else {
                inside.fill(0.0);
            }
            self.rows_read += 1;
        }
        &self.rows
    }
}
