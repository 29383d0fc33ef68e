use std::io::Write;
use std::path::Path;

use gaborface_tensor::ImageView;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat};

use crate::{Cause, Error, Rgb};

const JPEG_QUALITY: u8 = 92;

/// A buffered file that appears whole or not at all, readable by its owner only.
pub type AtomicFile = gaborface_atomic::AtomicFile<Error>;

/// Writes `bytes` through an [`AtomicFile`].
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    let path = path.as_ref();
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes.as_ref()).map_err(|error| Cause::Write(error).at(path))?;
    file.commit()
}

/// Saves `image` through an [`AtomicFile`], as [`encode_rgb`] encodes it.
pub fn save_rgb(path: impl AsRef<Path>, image: ImageView<'_, Rgb>) -> Result<(), Error> {
    write_file(&path, encode_rgb(&path, image)?)
}

/// The bytes of `image` as JPEG or PNG, according to the extension of `path`.
pub fn encode_rgb(path: impl AsRef<Path>, image: ImageView<'_, Rgb>) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    let pixels = image.to_image();
    let samples = pixels.as_slice().as_flattened();
    let (width, height) = (image.size().width as u32, image.size().height as u32);
    let colour = ExtendedColorType::Rgb8;
    let mut bytes = Vec::new();
    let encoded = match ImageFormat::from_path(path) {
        Ok(ImageFormat::Jpeg) => JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
            .write_image(samples, width, height, colour),
        Ok(ImageFormat::Png) => {
            PngEncoder::new(&mut bytes).write_image(samples, width, height, colour)
        }
        _ => return Err(Cause::OutputFormat.at(path)),
    };
    encoded.map_err(|error| Cause::Unsupported(error.to_string()).at(path))?;
    Ok(bytes)
}
