//! From a photo's file or pixels to its faces, ready to enrol or identify.
//!
//! A [`Finder`] takes a [`Source`] by one of three routes:
//!
//! 1. If the source has eyes, the face is cut out at them.
//! 2. Otherwise the detector finds the faces, and refines five landmarks on each.
//! 3. A finder [for crops](Finder::for_crops) has no detector, and uses the image whole.
//!
//! Positions are in pixels of the upright image, after any EXIF orientation, with the centre of the
//! top left pixel at (0, 0). Threads can share a finder.
//!
//! ```no_run
//! use gaborface_photos::Finder;
//!
//! let finder = Finder::from_weights("face_detection_yunet_2023mar.onnx")?;
//! for face in finder.faces("holiday.jpg")? {
//!     println!("{:?} has eyes {:?}", face.bounds, face.eyes());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boxes;
mod choice;
mod cutout;
#[cfg(feature = "download")]
mod download;
mod error;
mod finder;
mod found;
mod pixels;
mod search;
mod source;
mod turned;

pub use cutout::Cutout;
#[cfg(feature = "download")]
pub use download::{Notice, WEIGHTS_VARIABLE};
pub use error::{Cause, Error, WeightsError};
pub use finder::Finder;
pub use found::{FoundFace, usual_crop_size};
pub use gaborface::Portrait;
pub use gaborface_detect::{Bounds, Turn};
pub use gaborface_io::Rgb;
pub use gaborface_tensor::{Eyes, ImageView, Landmarks, Point, Size};
pub use source::Source;
