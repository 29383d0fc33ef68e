//! Photos, folders and lists as labelled grey images, and the few files that gaborface writes.
//!
//! - A format is told by its content, never by its extension: JPEG, HEIC, PNG, TIFF, BMP, GIF,
//!   WebP and PNM, each also inside bzip2.
//! - Grey is Rec. 601 luma, Y = 0.299 R + 0.587 G + 0.114 B, as in JPEG, OpenCV and Pillow. Alpha
//!   and colour profiles are ignored, and 16-bit values are scaled to 8 bits.
//! - Images are turned upright by their EXIF orientation. Coordinates, the eyes in a list among
//!   them, refer to the upright image. [`ImageFile::as_stored`] leaves the pixels as they are.
//! - An image of more than [`MAX_PIXELS`] is refused from its header.
//!
//! ```
//! use gaborface_io::ImageFile;
//!
//! // A red and a white pixel, under a misleading name.
//! let photo = ImageFile::from_bytes("face.jpg", b"P3 2 1 255  255 0 0  255 255 255\n")?;
//! assert_eq!(photo.grey()?.as_slice(), [76, 255]);
//! # Ok::<(), gaborface_io::Error>(())
//! ```

mod annotated;
mod comment;
mod decode;
mod error;
#[cfg(feature = "interrupt")]
pub mod interrupt;
mod names;
mod npy;
mod photos;
mod text;
mod vectors;
mod write;

pub use annotated::{AnnotatedCopy, AnnotatedFolder, has_annotated_name};
pub use comment::{encode_with_comment, read_comment};
pub use decode::{
    ImageFile, MAX_PIXELS, Orientation, Reduced, Rgb, read_grey, read_rgb, silence_decoder_panics,
    to_grey,
};
pub use error::{Cause, Error};
pub use names::{legible, namesakes};
pub use npy::NpyWriter;
pub use photos::{Entry, PhotoRole, Photos, is_photo, lookalike_labels, parse_list, read_roles};
pub use text::read_text;
pub use vectors::read_vectors;
pub use write::{AtomicFile, encode_rgb, save_rgb, write_file};

/// Another name for [`ImageFile`].
#[deprecated = "write `ImageFile`"]
pub type Photo = ImageFile;
