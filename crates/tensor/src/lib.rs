//! The types that every gaborface crate shares: images and strided views of them, matrices of
//! samples, class labels and points.
//!
//! Coordinates have x to the right and y down, with pixel centres at whole numbers. Images and
//! matrices are stored row by row. This crate opens no files and starts no threads.
//!
//! A buffer of your own becomes an image without a copy:
//!
//! ```
//! use gaborface_tensor::{ImageView, Size};
//!
//! // Two rows of three pixels, each padded to four bytes.
//! let frame = [1u8, 2, 3, 0, 4, 5, 6, 0];
//! let image = ImageView::with_stride(&frame, Size::new(3, 2), 4)?;
//! assert_eq!(image.crop(1, 0, Size::new(2, 2))?.row(1), [5, 6]);
//! # Ok::<(), gaborface_tensor::ShapeError>(())
//! ```
//!
//! So do the types of `image`, `ndarray`, `faer` and `nalgebra`, with the features of those names:
//! see the `From` and `TryFrom` implementations, and [`MatrixView::from_columns`].

mod border;
mod ecosystem;
mod error;
mod estimator;
mod geometry;
mod image;
mod labels;
mod lent;
mod matrix;
mod pixel;
mod progress;
mod settings;
pub mod simd;

pub use border::Border;
pub use ecosystem::ColumnMajor;
pub use error::ShapeError;
pub use estimator::{Fit, Transform};
pub use geometry::{Eyes, Landmarks, Point, Size};
pub use image::{Image, ImageView};
pub use labels::Labels;
pub use matrix::{Matrix, MatrixView};
pub use pixel::Pixel;
pub use progress::{Progress, Watcher};
