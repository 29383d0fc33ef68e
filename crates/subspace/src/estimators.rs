//! Every method as a [`Fit`] and a [`Transform`].

use gaborface_tensor::{Fit, Labels, Matrix, MatrixView, Transform};

use crate::{
    BlockLda, BlockLdaParams, KernelModel, KpcaParams, Lda, LdaParams, Pca, PcaParams, Projection,
    Result, SubspaceError, Whitening, WhiteningParams,
};

macro_rules! unsupervised {
    ($($params:ty => $fitted:ty),+) => {$(
        impl<Targets: ?Sized> Fit<Targets> for $params {
            type Fitted = $fitted;
            type Error = SubspaceError;

            fn fit(&self, samples: MatrixView<'_>, _: &Targets) -> Result<$fitted> {
                self.fit(samples)
            }
        }
    )+};
}

macro_rules! supervised {
    ($($params:ty => $fitted:ty),+) => {$(
        impl Fit for $params {
            type Fitted = $fitted;
            type Error = SubspaceError;

            fn fit(&self, samples: MatrixView<'_>, labels: &Labels) -> Result<$fitted> {
                self.fit(samples, labels)
            }
        }
    )+};
}

macro_rules! transforms {
    ($($fitted:ty),+) => {$(
        impl Transform for $fitted {
            type Error = SubspaceError;

            fn transform(&self, samples: MatrixView<'_>) -> Result<Matrix> {
                self.transform(samples)
            }
        }
    )+};
}

unsupervised!(PcaParams => Pca, KpcaParams => KernelModel);
supervised!(LdaParams => Lda, BlockLdaParams => BlockLda, WhiteningParams => Whitening);
transforms!(Pca, KernelModel, Lda, BlockLda, Whitening, Projection);
