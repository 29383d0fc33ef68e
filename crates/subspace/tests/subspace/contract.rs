//! One contract test for every fitted type.

use gaborface_subspace::{
    BlockLda, KernelModel, KpcaParams, Lda, LdaParams, Pca, PcaParams, Span, SubspaceError,
    Whitening, WhiteningParams,
};
use gaborface_tensor::{Labels, Matrix, MatrixView};

use crate::{assert_close, classes, exact};

type Outcome<T> = Result<T, SubspaceError>;

#[cfg(feature = "serde")]
trait Storable: serde::Serialize + serde::de::DeserializeOwned {}
#[cfg(feature = "serde")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Storable for T {}
#[cfg(not(feature = "serde"))]
trait Storable {}
#[cfg(not(feature = "serde"))]
impl<T> Storable for T {}

fn examine<Model: Storable>(
    fit: impl Fn(MatrixView<'_>, &Labels) -> Outcome<Model>,
    transform: impl Fn(&Model, MatrixView<'_>) -> Outcome<Matrix>,
) {
    let (samples, labels) = classes(5, 4, 24, 1);
    let model = fit(samples.view(), &labels).unwrap();
    let batch = transform(&model, samples.view()).unwrap();
    let again = fit(samples.view(), &labels).unwrap();
    assert_eq!(transform(&again, samples.view()).unwrap(), batch);

    let single = transform(&model, samples.view().slice_rows(7..8)).unwrap();
    assert_close(&exact(single.view()), &exact(batch.view().slice_rows(7..8)), 1e-4);
    assert_eq!(transform(&model, samples.view().slice_rows(0..0)).unwrap().rows(), 0);
    let narrow = transform(&model, samples.view().slice_cols(0..22));
    assert!(matches!(narrow, Err(SubspaceError::Width { .. })));
    assert!(fit(Matrix::zeros(0, 0).view(), &labels).is_err());

    for value in [f32::NAN, f32::INFINITY] {
        let mut spoilt = samples.clone();
        spoilt[(3, 3)] = value;
        assert_eq!(fit(spoilt.view(), &labels).err(), Some(SubspaceError::NotFinite));
        assert_eq!(transform(&model, spoilt.view()).err(), Some(SubspaceError::NotFinite));
    }
    let huge = samples.view().map(|value| value * 1e30);
    assert_eq!(fit(huge.view(), &labels).err(), Some(SubspaceError::NotFinite));

    #[cfg(feature = "serde")]
    {
        let format = bincode::config::standard();
        let bytes = bincode::serde::encode_to_vec(&model, format).unwrap();
        let (loaded, _) = bincode::serde::decode_from_slice(&bytes, format).unwrap();
        assert_eq!(transform(&loaded, samples.view()).unwrap(), batch);
    }
}

#[test]
fn pca() {
    examine(|samples, _| PcaParams::default().fit(samples), Pca::transform);
}

#[test]
fn span() {
    examine(
        |samples, _| Ok(Span::fit(samples.to_matrix())?.0),
        |span, probes| Ok(span.inner_products(probes)?.products().to_matrix()),
    );
}

#[test]
fn lda() {
    examine(|samples, labels| LdaParams::default().fit(samples, labels), Lda::transform);
}

#[test]
fn block_lda() {
    let params = LdaParams::pclda(6, 3);
    examine(|samples, labels| BlockLda::fit(&params, samples, 2, labels), BlockLda::transform);
}

#[test]
fn kpca() {
    examine(|samples, _| KpcaParams::default().fit(samples), KernelModel::transform);
}

#[test]
fn whitening() {
    let params = WhiteningParams::new(0.1, 8);
    examine(|samples, labels| params.fit(samples, labels), Whitening::transform);
}
