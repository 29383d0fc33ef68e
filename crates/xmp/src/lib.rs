//! Named faces as MWG regions in XMP, as digiKam and Lightroom read and write them.
//!
//! [`write_faces`] adds names to a photo's sidecar, and [`read_faces`] gives those in the sidecar or
//! the photo. Both speak of boxes in pixels of the upright photo. In the file, a region is a centre
//! and a size in fractions of the *stored* pixels, before any orientation (Metadata Working Group,
//! Guidelines for Handling Image Metadata 2.0).
//!
//! ```
//! use gaborface_io::ImageFile;
//! use gaborface_xmp::{Region, read_faces, write_faces};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("beach.pgm");
//! # std::fs::write(&path, [&b"P5 400 200 255\n"[..], &[0; 80_000]].concat())?;
//! let photo = ImageFile::open(&path)?;
//! let ada = [Region { name: "Ada".into(), bounds: [100.0, 50.0, 50.0, 100.0] }];
//! let written = write_faces(&photo, &ada)?;
//! assert!(written.sidecars[0].ends_with("beach.xmp"));
//! assert_eq!(read_faces(&photo)?, ada);
//! assert_eq!(write_faces(&photo, &ada)?.added, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edit;
mod error;
mod faces;
mod mwg;
mod packet;
mod rdf;
mod region;
mod sidecar;

pub use error::{Cause, Error};
pub use faces::{Written, read_faces, write_faces};
pub use packet::{Added, Disagreement, Packet};
pub use region::{Frame, Region};
pub use sidecar::MAX_SIDECAR_BYTES;
