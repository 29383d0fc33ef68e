//! Face recognition that learns from your own images, with no pretrained network.
//!
//! A [`Recipe`] says how to crop a face, which features to take and how to learn from them.
//! Training it gives a [`Model`], which turns faces into [`Templates`] and templates into scores.
//! A higher score always means more alike.
//!
//! | Built-in recipe | Method | For |
//! |---|---|---|
//! | `gabor-lbp` | [`holistic`] | Tan and Triggs 2007, as printed |
//! | `curvature` | [`curvature`] | Arar et al. 2012, as printed |
//! | `best` | [`stacked`] | the highest accuracy, given a training set |
//! | `quick` | [`whitened`] | few people: from no training face upward |
//!
//! ```
//! use gaborface::{Labels, Recipe};
//! use gaborface_synth::{Person, Shot};
//!
//! let face = |person, shot| Person::new(person).crop(&Shot::new(10 * person + shot, 0.2));
//! let faces: Vec<_> = (0..12).map(|i| face(i / 3, i % 3)).collect();
//! let labels = Labels::new((0..12).map(|i| i / 3));
//!
//! let model = Recipe::builtin("gabor-lbp")?.train(&faces, &labels)?;
//! let gallery = model.templates([&faces[0], &faces[3]])?;
//! let scores = model.scores(&model.templates([&face(1, 7)])?, &gallery)?;
//! assert!(scores[(0, 1)] > scores[(0, 0)]);
//! # Ok::<(), gaborface::Error>(())
//! ```
//!
//! Faces are crops of the recipe's size: make them with [`Recipe::crop_face`]. Work runs on
//! rayon's current thread pool.

mod calibration;
mod compact;
pub mod curvature;
mod duplicates;
mod error;
mod face;
mod features;
mod file;
mod held_out;
pub mod holistic;
mod limits;
mod maps;
mod memory;
mod model;
mod recipe;
mod recipe_text;
pub mod stacked;
mod templates;
mod training;
pub mod whitened;

pub use calibration::{Basis, FEWEST_PEOPLE_TO_CALIBRATE, Threshold};
pub use duplicates::same_picture;
pub use error::{Error, FaceProblem, FileProblem};
pub use face::Face;
pub use features::{Extractor, Features};
pub use file::FORMAT_VERSION;
pub use gaborface_preprocess::{Geometry, LightingParams};
pub use gaborface_subspace::{Components, Kernel};
pub use gaborface_tensor::{Eyes, Image, ImageView, Labels, Matrix, MatrixView, Point, Size};
pub use maps::{Filter, MapFeatures};
pub use model::Model;
pub use recipe::{Method, Recipe};
pub use templates::Templates;
pub use training::{Note, Progress, TrainOptions, TrainingSummary};

/// The result of this crate's operations.
pub type Result<T> = std::result::Result<T, Error>;
