//! What is left of the method when there are no common vectors.

use gaborface_subspace::{InnerProducts, KpcaParams, LdaParams};
use gaborface_tensor::{Labels, MatrixView};

use crate::{KdcvError, KdcvParams, KernelModel};

impl KdcvParams {
    /// The kernel Fisher discriminant: kernel PCA, then LDA. It serves where [`fit`](Self::fit)
    /// finds [no null space](KdcvError::NoNullSpace), since both maximise the scatter between
    /// classes over that within them. Here that ratio is finite, so a class maps to a cloud.
    ///
    /// ```
    /// use gaborface_kdcv::{KdcvError, KdcvParams};
    /// use gaborface_tensor::{Labels, Matrix};
    ///
    /// let samples = Matrix::from_rows([[0.0], [1.0], [10.0], [11.0]])?;
    /// let labels = Labels::new(["a", "a", "b", "b"]);
    /// let refusal = KdcvParams::LINEAR.fit(samples.view(), &labels).unwrap_err();
    /// assert_eq!(refusal, KdcvError::NoNullSpace);
    ///
    /// let mapped = KdcvParams::LINEAR.fit_fisher(samples.view(), &labels)?.transform(samples.view())?;
    /// let distance = |a, b| f32::abs(mapped[(a, 0)] - mapped[(b, 0)]);
    /// assert!((distance(0, 2) / distance(0, 1) - 10.0).abs() < 1e-2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fit_fisher(
        &self,
        samples: MatrixView<'_>,
        labels: &Labels,
    ) -> Result<KernelModel, KdcvError> {
        KernelModel::fit(samples, |training: InnerProducts| {
            let kpca = KpcaParams::default()
                .with_kernel(self.kernel)
                .fit_inner_products(training.clone())?;
            // These coordinates have a mean of 0, so the LDA is its basis alone.
            let lda = LdaParams::default().fit(kpca.transform(training)?.view(), labels)?;
            Ok(kpca.then(lda.projection().basis())?)
        })
    }
}
