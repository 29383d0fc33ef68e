//! Runs any face recogniser on a protocol's splits, and reports its rates with intervals.
//!
//! A [`Protocol`] lists images, and splits them in each [`Trial`] into training faces, probes and a
//! gallery. A [`Recogniser`] turns a trial into one matrix of scores. A [`Test`] picks pairs from
//! each such matrix, and its [`Figure`]s pool them. An [`Experiment`] does all that for one
//! recogniser after another, and gathers the [`Results`]. A [`Benchmark`] makes a protocol of anyone's
//! labelled photos, and a [`Lineup`] runs recipes, other recognisers, their fusions and studies on one.
//!
//! ```
//! use gaborface::Recipe;
//! use gaborface_protocol::{Experiment, Images, Options, Protocol, Sample, Test, Trial};
//! use gaborface_synth::{Person, Shot};
//!
//! // Six people with three images each. The first image of each trains and is the gallery.
//! let image = |at: u64| Person::new(at / 3).crop(&Shot::new(at, 0.1));
//! let sample = |at: u64| Sample {
//!     id: at.to_string(),
//!     path: at.to_string().into(),
//!     label: (at / 3).to_string(),
//!     eyes: None,
//! };
//! let (gallery, probes): (Vec<_>, _) = (0..18).partition(|at| at % 3 == 0);
//! let images = Images::InMemory((0..18).map(image).collect());
//! let protocol = Protocol {
//!     trials: vec![Trial::new("all", gallery.clone(), probes, gallery)],
//!     tests: vec![Test::identification()],
//!     ..Protocol::new("six", "Six people", (0..18).map(sample).collect(), images)
//! };
//!
//! let mut experiment = Experiment::new(&protocol, Options::default())?;
//! experiment.run(&Recipe::builtin("gabor-lbp")?, None)?;
//! assert!(experiment.finish()?.runs[0].estimates[0].rate > 0.8);
//! # Ok::<(), gaborface_protocol::Error>(())
//! ```
//!
//! A test image that gives no usable face keeps its row or column, in which every score is −∞. Such
//! a training image is left out. The results name both. Work runs on rayon's current thread pool.

mod benchmark;
mod cache;
pub mod crops;
mod error;
mod experiment;
mod faces;
mod figures;
mod folds;
mod fused;
mod galleries;
mod lineup;
mod measure;
mod pictures;
pub mod portraits;
mod progress;
mod protocol;
mod recipe;
mod recogniser;
mod results;
mod run;
mod score_files;
mod section;
mod significance;
mod study;
mod trial_data;
mod vectors;
mod write;

pub use benchmark::{Benchmark, SplitBy};
pub use crops::Framing;
pub use error::{Error, FaceError, Result};
pub use experiment::{Experiment, Options};
pub use faces::Faces;
pub use figures::FigureFolder;
pub use folds::fold_trials;
pub use fused::Fused;
pub use gaborface_datasets::{Preflight, Sample};
pub use galleries::{Galleries, GalleryTrial, Named, People, Verdicts};
pub use lineup::Lineup;
pub use measure::{Curves, Estimate, Outcomes, Scored};
pub use pictures::stage_pictures;
pub use progress::{Reporter, TRIALS};
pub use protocol::{Figure, Images, Metric, Pairing, Protocol, Published, Role, Test, Trial};
pub use recipe::{Inspector, RecipeRunner, check_model_file, template_scores};
pub use recogniser::{Recogniser, Training, TrialScores};
pub use results::{Results, command_line, object};
pub use run::Run;
pub use section::{Part, Section};
pub use significance::Difference;
pub use study::Study;
pub use trial_data::{Split, TrialData, in_chunks};
pub use vectors::Cosine;
