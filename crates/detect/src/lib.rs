//! Faces and eyes in a photo, by YuNet (Wu, Peng and Yu 2023), on rten's ONNX reader.
//!
//! This is gaborface's only neural network, and it plays no part in telling people apart. The
//! caller supplies its weights. Positions are in the photo's own pixels, x to the right and y down,
//! with the centre of the top left pixel at (0, 0). Apply any EXIF orientation first: a sideways
//! face may be found, but with the wrong eyes, and [`Detector::turn`] tells such a face.
//!
//! 1. [`Detector::detect`] shows the network the photo at scales a factor of four apart, the last
//!    one padded, so that it finds anything from a face in a crowd to one that overfills the frame.
//! 2. [`Detector::refine`] shows it a level close-up of one face beside its mirror image,
//!    averages the points, and fits an average face to the eyes and mouth by least squares; then
//!    it does so again from that fit. The network's raw eyes scatter too much to align by.
//!
//! ```no_run
//! use gaborface_detect::{Detector, Photo};
//! use gaborface_tensor::Size;
//!
//! let detector = Detector::new(&std::fs::read("face_detection_yunet_2023mar.onnx")?)?;
//! let frame = vec![0; 640 * 480 * 3];
//! for face in detector.faces(Photo::rgb(&frame, Size::new(640, 480))?)? {
//!     println!("{:?} has eyes {:?}", face.detection.bounds, face.eyes);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod decode;
mod detector;
mod error;
mod face;
mod network;
mod photo;
mod refine;
mod scan;
mod turn;
mod view;

pub use detector::{Detector, DetectorParams};
pub use error::DetectError;
pub use face::{Bounds, Detection, RefinedDetection};
pub use photo::Photo;
pub use turn::Turn;
