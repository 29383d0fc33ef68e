//! Steps that mix neighbouring cells.

use gaborface_tensor::{Size, simd};

use crate::FeatureMaps;

const SOFT_PAIR: [f32; 4] = [1.0 / 8.0, 3.0 / 8.0, 3.0 / 8.0, 1.0 / 8.0];
const SURROUND: [f32; 5] = [1.0 / 16.0, 4.0 / 16.0, 6.0 / 16.0, 4.0 / 16.0, 1.0 / 16.0];

/// This share of the mean energy is added to each cell's, so that noise in a blank region stays
/// small.
const ENERGY_FLOOR: f32 = 0.05;

impl FeatureMaps {
    /// Half as many cells each way, rounded up. Each weighs 4×4 cells by 1, 3, 3, 1.
    pub fn pooled_softly(&self) -> Self {
        self.filtered(&SOFT_PAIR, 2)
    }

    /// Divides each cell by the root mean square of all channels in the 5×5 cells around it.
    pub fn normalise_contrast(&mut self) {
        let mean_square =
            |cell: &[f32]| cell.iter().map(|v| v * v).sum::<f32>() / cell.len() as f32;
        let values = self.values.chunks_exact(self.channels).map(mean_square).collect();
        let energy = Self { grid: self.grid, channels: 1, values }.filtered(&SURROUND, 1).values;
        let floor = ENERGY_FLOOR * energy.iter().sum::<f32>() / energy.len() as f32;
        for (cell, energy) in self.values.chunks_exact_mut(self.channels).zip(energy) {
            let scale = (energy + floor).max(f32::MIN_POSITIVE).sqrt().recip();
            cell.iter_mut().for_each(|value| *value *= scale);
        }
    }

    /// Centre-surround subtraction. Subtracts each cell's mean over the channels, each channel's
    /// mean over the cells, and then `share` of the binomial mean of the 5×5 cells around. Unrelated
    /// images of one kind then correlate little, with no need to know their mean.
    pub fn subtract_surround(&mut self, share: f32) {
        let (mut channel_means, share_of_cell) =
            (vec![0.0; self.channels], (self.grid.area() as f32).recip());
        for cell in self.values.chunks_exact_mut(self.channels) {
            let mean = cell.iter().sum::<f32>() / self.channels as f32;
            for (value, channel_mean) in cell.iter_mut().zip(&mut channel_means) {
                *value -= mean;
                *channel_mean += *value * share_of_cell;
            }
        }
        for cell in self.values.chunks_exact_mut(self.channels) {
            add_scaled(cell, &channel_means, -1.0);
        }
        let surround = self.filtered(&SURROUND, 1);
        add_scaled(&mut self.values, &surround.values, -share);
    }

    /// Filters down and across with `taps`, centred on each run of `step` cells.
    fn filtered<const TAPS: usize>(&self, taps: &[f32; TAPS], step: usize) -> Self {
        let (grid, channels, reach) = (self.grid, self.channels, (TAPS - step) / 2);
        let pooled = Size::new(grid.width.div_ceil(step), grid.height.div_ceil(step));
        let mut values = vec![0.0; pooled.area() * channels];
        // A row that is filtered downward, with its end cells repeated; then the same across.
        let (start, end) = (reach * channels, (reach + grid.width) * channels);
        let mut down = vec![0.0; (pooled.width * step + TAPS - 1) * channels];
        let mut across = vec![0.0; pooled.width * step * channels];
        simd::vectorised(
            simd::arch(),
            #[inline(always)]
            || {
                for (y, row) in values.chunks_exact_mut(pooled.width * channels).enumerate() {
                    let source = |tap: usize| (y * step + tap).saturating_sub(reach);
                    let above = |tap| self.row(source(tap).min(grid.height - 1));
                    combine(taps, above, &mut down[start..end]);
                    for cell in (0..start).step_by(channels) {
                        down.copy_within(start..start + channels, cell);
                    }
                    for cell in (end..down.len()).step_by(channels) {
                        down.copy_within(end - channels..end, cell);
                    }
                    combine(taps, |tap| &down[tap * channels..], &mut across);
                    let runs = across.chunks_exact(step * channels);
                    for (cell, run) in row.chunks_exact_mut(channels).zip(runs) {
                        cell.copy_from_slice(&run[..channels]);
                    }
                }
            },
        );
        Self { grid: pooled, channels, values }
    }
}

/// The sum of the `terms`, each times its tap.
#[inline(always)]
fn combine<'a, const TAPS: usize>(
    taps: &[f32; TAPS],
    terms: impl Fn(usize) -> &'a [f32],
    out: &mut [f32],
) {
    let mut rows: [&[f32]; TAPS] = [&[]; TAPS];
    for (tap, row) in rows.iter_mut().enumerate() {
        *row = &terms(tap)[..out.len()];
    }
    for (x, out) in out.iter_mut().enumerate() {
        *out = (0..TAPS).fold(0.0, |sum, tap| sum + taps[tap] * rows[tap][x]);
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], terms: &[f32], weight: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * term);
}
