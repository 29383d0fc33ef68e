use gaborface_tensor::MatrixView;

use crate::{Components, InnerProducts, Kernel, KernelMap, KernelModel, KernelProjection, Result};

/// Settings of kernel PCA.
///
/// With the centred kernel matrix K = U Λ Uᵀ, a probe's centred kernel vector k maps to
/// Λ^(−1/2) Uᵀ k. Directions whose eigenvalue is zero or negative are dropped, which shows in the
/// result's `dimensions`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct KpcaParams {
    /// The kernel.
    pub kernel: Kernel,
    /// How many components to keep.
    pub components: Components,
}

gaborface_tensor::setters!(KpcaParams {
    with_kernel(kernel: Kernel),
    with_components(components: Components),
});

impl KpcaParams {
    /// Keeps `components` under `kernel`.
    pub const fn new(kernel: Kernel, components: Components) -> Self {
        Self { kernel, components }
    }

    /// Fits on the rows of `samples`.
    pub fn fit(&self, samples: MatrixView<'_>) -> Result<KernelModel> {
        KernelModel::fit(samples, |training| self.fit_inner_products(training))
    }

    /// Fits on the centred training samples' products with each other.
    pub fn fit_inner_products(&self, training: InnerProducts) -> Result<KernelProjection> {
        let (map, matrix) = KernelMap::fit(self.kernel, training)?;
        let eigen = self.components.of(matrix.view(), matrix.rows() - 1)?;
        KernelProjection::new(map, eigen.scaled_vectors(|value| value.sqrt().recip()))
    }
}
