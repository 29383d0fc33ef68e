//! From the bytes of an image file to upright pixels.

mod colour;
mod format;
mod general;
#[cfg(feature = "heic")]
mod heic;
mod jpeg;
mod load;
mod orient;
mod palette;
mod panics;
mod tiff;

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use gaborface_tensor::{Image, ImageView, Point, Size};
use image::ImageFormat;

use self::colour::Colour;
pub use self::colour::Rgb;
pub(crate) use self::format::Format;
pub(crate) use self::load::{sniff, start};
pub use self::orient::Orientation;
use self::panics::contained;
pub use self::panics::silence_decoder_panics;
use crate::annotated::{has_annotated_name, is_annotated};
use crate::names::has_raw_name;
use crate::{Cause, Error};

/// The most pixels that an image may have.
pub const MAX_PIXELS: usize = 200_000_000;

/// Reads the image at `path`, upright and grey.
pub fn read_grey(path: impl AsRef<Path>) -> Result<Image<u8>, Error> {
    ImageFile::open(path)?.grey()
}

/// Reads the image at `path`, upright and in colour.
pub fn read_rgb(path: impl AsRef<Path>) -> Result<Image<Rgb>, Error> {
    ImageFile::open(path)?.rgb()
}

/// The grey of a colour image.
pub fn to_grey(image: ImageView<'_, Rgb>) -> Image<u8> {
    image.map(u8::from_rgb)
}

/// An image file in memory, whose header has been checked but whose pixels are still encoded.
#[derive(Debug, Clone)]
pub struct ImageFile {
    path: PathBuf,
    bytes: Vec<u8>,
    header: Header,
}

impl ImageFile {
    /// Loads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if path.is_dir() {
            return Err(Cause::Folder.at(path));
        }
        Self::new(path, File::open(path).map_err(|error| Cause::Read(error).at(path))?)
    }

    /// Takes the content of an image file. Errors will call it `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        Self::new(name.as_ref(), Cursor::new(bytes))
    }

    fn new(path: &Path, source: impl Read + Seek) -> Result<Self, Error> {
        let read = || {
            let bytes = load::load(source)?;
            Ok(Self { path: path.to_owned(), header: Header::read(&bytes)?, bytes })
        };
        contained(read).map_err(|cause| refusal(cause, path))
    }

    /// Ignores the EXIF orientation, as the annotations of face databases do. A HEIC image, whose
    /// container turns it, stays upright.
    #[must_use]
    pub fn as_stored(mut self) -> Self {
        self.header.orientation = Orientation::default();
        self
    }

    /// The file, or the name that its bytes were given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The size that [`grey`](Self::grey) and [`rgb`](Self::rgb) will give.
    pub fn size(&self) -> Size {
        self.header.turn_after_decoding().size(self.header.size)
    }

    /// How the stored pixels are turned to give that image.
    pub fn orientation(&self) -> Orientation {
        self.header.orientation
    }

    /// The XMP packets in the file, unparsed: none, one, or a JPEG's main and extended ones.
    pub fn xmp_packets(&self) -> Result<Vec<Vec<u8>>, Error> {
        let packets = contained(|| match self.header.codec {
            Codec::Jpeg => jpeg::xmp(&self.bytes),
            #[cfg(feature = "heic")]
            Codec::Heic => heic::xmp(&self.bytes).map(Vec::from_iter),
            Codec::PaletteTiff | Codec::Tiff | Codec::General(ImageFormat::Tiff) => {
                tiff::xmp(&self.bytes).map(Vec::from_iter)
            }
            Codec::General(format) => general::xmp(&self.bytes, format).map(Vec::from_iter),
        });
        packets.map_err(|cause| cause.at(&self.path))
    }

    /// Whether it is a JPEG, whose grey is stored apart from its colour. For any other format,
    /// [`to_grey`] of the colour image equals [`grey`](Self::grey), and saves decoding twice.
    pub fn is_jpeg(&self) -> bool {
        matches!(self.header.codec, Codec::Jpeg)
    }

    /// Whether it has the name or the mark of an [`AnnotatedCopy`](crate::AnnotatedCopy).
    pub fn is_annotated(&self) -> bool {
        has_annotated_name(&self.path) || is_annotated(&self.bytes)
    }

    /// Decodes the image as grey. The colour planes of a JPEG are passed over.
    pub fn grey(&self) -> Result<Image<u8>, Error> {
        Ok(self.decode(1.0)?.image)
    }

    /// Decodes the image in colour.
    pub fn rgb(&self) -> Result<Image<Rgb>, Error> {
        Ok(self.decode(1.0)?.image)
    }

    /// Decodes the image in colour, up to `most` times smaller each way: a JPEG by 2, 4 or 8, and
    /// other formats not at all.
    ///
    /// This suits a detector. For [`grey`](Self::grey) it would save nothing, since nearly all of
    /// that time goes on the entropy code, which must be read whole at any scale.
    pub fn rgb_reduced(&self, most: f32) -> Result<Reduced<Rgb>, Error> {
        self.decode(most)
    }

    fn decode<P: Colour>(&self, most: f32) -> Result<Reduced<P>, Error> {
        let whole = |image| (image, 1);
        let stored = contained(|| match self.header.codec {
            Codec::Jpeg => jpeg::decode(&self.bytes, most),
            #[cfg(feature = "heic")]
            Codec::Heic => heic::decode(&self.bytes, self.header.size).map(whole),
            Codec::PaletteTiff => palette::decode(&self.bytes).map(whole),
            Codec::Tiff => tiff::decode(&self.bytes, self.header.size).map(whole),
            Codec::General(format) => general::decode(&self.bytes, format).map(whole),
        });
        let (stored, factor) = stored.map_err(|cause| refusal(cause, &self.path))?;
        let turn = self.header.turn_after_decoding();
        let origin = turn.origin_of_reduced(self.size(), factor);
        Ok(Reduced { image: turn.apply(stored), factor, origin })
    }
}

/// A RAW file fails in many ways, all of which have one remedy.
fn refusal(cause: Cause, path: &Path) -> Error {
    let is_foreign = matches!(cause, Cause::NotAnImage | Cause::Damaged(_) | Cause::Unsupported(_));
    if is_foreign && has_raw_name(path) { Cause::Raw.at(path) } else { cause.at(path) }
}

/// An image decoded at a fraction of its size.
#[derive(Debug, Clone, PartialEq)]
pub struct Reduced<P> {
    /// The pixels.
    pub image: Image<P>,
    /// How many full-size pixels, each way, went into one of these: 1, 2, 4 or 8.
    pub factor: usize,
    /// The centre of the first pixel, in the full-size image.
    origin: Point,
}

impl<P> Reduced<P> {
    /// Where a point of the full-size image lies in this one.
    pub fn to_reduced(&self, point: Point) -> Point {
        let factor = self.factor as f32;
        Point::new((point.x - self.origin.x) / factor, (point.y - self.origin.y) / factor)
    }

    /// Where a point of this image lies in the full-size one.
    pub fn to_full(&self, point: Point) -> Point {
        let factor = self.factor as f32;
        Point::new(point.x * factor + self.origin.x, point.y * factor + self.origin.y)
    }
}

#[derive(Debug, Clone, Copy)]
enum Codec {
    Jpeg,
    #[cfg(feature = "heic")]
    Heic,
    PaletteTiff,
    Tiff,
    General(ImageFormat),
}

#[derive(Debug, Clone, Copy)]
struct Header {
    codec: Codec,
    /// As the decoder gives it.
    size: Size,
    orientation: Orientation,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self, Cause> {
        match format::identify(bytes)? {
            #[cfg(feature = "heic")]
            Format::Heic => heic::header(bytes),
            Format::Common(ImageFormat::Jpeg) => jpeg::header(bytes),
            Format::Common(ImageFormat::Tiff) => tiff::header(Cursor::new(bytes)),
            Format::Common(format) => general::header(bytes, format),
        }
    }

    fn turn_after_decoding(self) -> Orientation {
        match self.codec {
            #[cfg(feature = "heic")]
            Codec::Heic => Orientation::default(),
            _ => self.orientation,
        }
    }
}

/// The size of an image that has some pixels, but not too many.
fn checked_size((width, height): (u32, u32)) -> Result<Size, Cause> {
    let size = Size::new(width as usize, height as usize);
    match size.area() {
        0 => Err(Cause::damaged("it has no pixels")),
        1..=MAX_PIXELS => Ok(size),
        _ => Err(Cause::TooLarge(size)),
    }
}
