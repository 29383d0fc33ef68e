use crate::{Labels, Matrix, MatrixView};

/// Settings that learn from samples, one in each row, and return a fitted type.
///
/// `Targets` says what is known of each row: its class, or for a fusion of scores whether the pair
/// is genuine. A method that needs none, such as PCA, takes any, and `&()` will do.
pub trait Fit<Targets: ?Sized = Labels> {
    /// What is learned.
    type Fitted: Transform;
    /// Why nothing could be learned.
    type Error: std::error::Error + From<<Self::Fitted as Transform>::Error>;

    /// Learns from `samples`.
    fn fit(&self, samples: MatrixView<'_>, targets: &Targets) -> Result<Self::Fitted, Self::Error>;

    /// Learns from `samples`, and transforms those same samples.
    fn fit_transform(
        &self,
        samples: MatrixView<'_>,
        targets: &Targets,
    ) -> Result<Matrix, Self::Error> {
        Ok(self.fit(samples, targets)?.transform(samples)?)
    }
}

/// A fitted map from samples to new features.
pub trait Transform {
    /// Why samples could not be mapped.
    type Error: std::error::Error;

    /// One row for each row of `samples`, which depends on no other row.
    fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix, Self::Error>;
}
