//! Face recognition that learns from your own images, with no pretrained network.
//!
//! A [`Recipe`] says how to crop a face, which features to take and how to learn from them.
//! Training it gives a [`Model`], which turns faces into [`Templates`] and templates into scores.
//! An [`Index`] names faces among enrolled people, [`Model::verify`] compares two, and an
//! [`Album`] groups faces that have no names. A higher score always means more alike.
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
//! A [`Face`] is a crop of the recipe's size, or any image with landmarks; a [`Portrait`] owns one.
//! Work runs on rayon's current thread pool.

mod adapting;
mod agreement;
mod calibration;
mod cluster;
mod compact;
mod crop;
mod duplicates;
mod error;
mod face;
mod file;
mod general;
mod held_out;
mod index;
mod limits;
mod memory;
mod methods;
mod model;
mod name;
mod named;
mod open_set;
mod portrait;
mod recipe;
mod recipe_text;
mod same_picture;
mod sources;
mod stored;
mod summary;
mod templates;
mod training;
mod verify;
mod watching;

pub use calibration::{Basis, Threshold};
pub use cluster::{Album, Cluster, Clustering};
pub use crop::Crop;
pub use duplicates::same_picture;
pub use error::{Error, FaceProblem, FileProblem, Refusal, Result};
pub use face::{Face, NamedVector, Rgb};
pub use gaborface_preprocess::{Geometry, LightingParams, PoseParams};
pub use gaborface_subspace::{Components, Kernel};
pub use gaborface_tensor::{
    Eyes, Image, ImageView, Labels, Landmarks, Matrix, MatrixView, Pixel, Point, Progress,
    ShapeError, Size, Watcher,
};
pub use general::Kind;
pub use index::{Candidate, Doubt, Identification, Index, IndexBuilder, Route, SearchParams};
pub use limits::{FEWEST_PEOPLE_TO_CALIBRATE, FORMAT_VERSION};
pub use memory::available_memory;
pub use methods::{Method, curvature, holistic, stacked, whitened};
pub use model::Model;
pub use name::{UNKNOWN, canonical_name, normalised_name};
pub use open_set::{OpenSetRule, Tail};
pub use portrait::{Portrait, PortraitParts};
pub use recipe::Recipe;
pub use same_picture::Fingerprint;
pub use sources::{ColourFeatures, Extractor, Features, Filter, MapFeatures, OutsideFeatures};
pub use summary::{Note, TrainingSummary};
pub use templates::Templates;
pub use training::TrainOptions;
pub use verify::{Verdict, Verification};
