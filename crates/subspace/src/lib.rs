//! Linear and kernel subspaces learned from samples: PCA, LDA, PCLDA, kernel PCA and
//! within-class whitening.
//!
//! Samples are the rows of a matrix. Each method has a settings type whose `fit` returns a fitted
//! type, and only that has `transform`. The traits [`Fit`] and [`Transform`] give them one shape.
//! Products are taken in `f32`, and systems are solved in `f64`; both run
//! on rayon's current thread pool.
//!
//! | Want | Use |
//! |---|---|
//! | directions of greatest variance | [`PcaParams`] |
//! | inner products after a PCA that keeps everything, with no eigenvectors | [`Span`] |
//! | directions that separate classes | [`LdaParams`]; [`BlockLdaParams`] for one per block |
//! | the same dimensions, with within-class variation damped | [`WhiteningParams`] |
//! | principal components under a [`Kernel`] | [`KpcaParams`] |
//!
//! ```
//! use gaborface_subspace::{Components, Matrix, PcaParams};
//!
//! // Three points on the line y = x have one component, whatever is asked for.
//! let points = Matrix::from_rows([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]])?;
//! let pca = PcaParams::new(Components::Count(2)).fit(points.view())?;
//! assert_eq!(pca.variances().len(), 1);
//! let scores = pca.transform(points.view())?;
//! assert!((scores[(2, 0)].abs() - 2f32.sqrt()).abs() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod centring;
mod error;
mod estimators;
mod inner_products;
mod kernel;
mod kpca;
mod lda;
pub mod linalg;
mod pca;
mod projection;
mod samples;
mod span;
mod whitening;

pub use blocks::{BlockLda, BlockLdaParams};
pub use error::{SubspaceError, check_labels};
pub use gaborface_tensor::{Fit, Labels, Matrix, MatrixView, ShapeError, Transform};
pub use inner_products::InnerProducts;
pub use kernel::{Kernel, KernelMap, KernelModel, KernelProjection};
pub use kpca::KpcaParams;
pub use lda::{Lda, LdaParams};
pub use pca::{Components, Pca, PcaParams};
pub use projection::Projection;
pub use span::{HeldOutSpan, Span};
pub use whitening::{Whitening, WhiteningParams};

type Result<T> = std::result::Result<T, SubspaceError>;
