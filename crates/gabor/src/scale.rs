use crate::GaborKernel;
use crate::error::{GaborError, require};
use crate::kernel::MAX_TAPS;
use crate::quadrant;

/// The most filters in a bank.
const MAX_FILTERS: usize = 4096;

/// The filters of a bank that differ only in orientation, and so share work.
#[derive(Debug, Clone)]
pub(crate) struct Scale {
    /// The filter at θ = 0.
    pub kernel: GaborKernel,
    pub thetas: Vec<f64>,
    /// The place of each orientation in the bank.
    pub filters: Vec<usize>,
    /// Whether only the real part of a response is wanted.
    pub real: bool,
}

impl Scale {
    /// Checks `kernels`, and sorts them into scales in order of first appearance.
    pub fn group(kernels: &[GaborKernel], real: bool) -> Result<Vec<Self>, GaborError> {
        let count = kernels.len();
        require((1..=MAX_FILTERS).contains(&count), "kernels", count, "from 1 to 4096 filters")?;
        let mut scales: Vec<Self> = Vec::new();
        for (filter, kernel) in kernels.iter().enumerate() {
            kernel.validate()?;
            let (theta, kernel) = (kernel.theta, kernel.with_theta(0.0));
            match scales.iter_mut().find(|scale| scale.kernel == kernel) {
                Some(scale) => {
                    scale.thetas.push(theta);
                    scale.filters.push(filter);
                }
                None => {
                    scales.push(Self { kernel, thetas: vec![theta], filters: vec![filter], real })
                }
            }
        }
        if kernels.iter().map(GaborKernel::square_taps).sum::<f64>() > MAX_TAPS {
            return Err(GaborError::KernelsTooLarge);
        }
        Ok(scales)
    }

    pub fn radius(&self) -> usize {
        self.kernel.radius()
    }

    /// Whether the real or `imaginary` part is wanted, and has a share that is `odd`, or else even,
    /// about the centre. A straight wave is e^(iφ) (cos + i sin), of which cos is even and sin odd.
    pub fn has_part(&self, odd: bool, imaginary: bool) -> bool {
        let GaborKernel { curvature, phase, dc, .. } = self.kernel;
        let phase = quadrant::Angle::of(phase);
        let factor = if odd == imaginary { phase.cos } else { phase.sin };
        let has_dc = dc != 0.0 && !odd && !imaginary;
        !(imaginary && self.real) && (curvature != 0.0 || factor != 0.0 || has_dc)
    }

    /// Whether the direct route can filter rows and columns apart. It takes the DC term from the
    /// vertical pass of an angle of 0, and has no room for both that and a phase.
    pub fn is_separable(&self) -> bool {
        let GaborKernel { curvature, aspect_ratio, phase, dc, .. } = self.kernel;
        let has_room_for_dc = phase == 0.0 && quadrant::Angle::of(self.thetas[0]).sin == 0.0;
        curvature == 0.0 && aspect_ratio == 1.0 && (dc == 0.0 || has_room_for_dc)
    }
}
