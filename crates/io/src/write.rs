use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use gaborface_tensor::ImageView;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat};
use tempfile::NamedTempFile;

use crate::{Cause, Error, Rgb};

const JPEG_QUALITY: u8 = 92;

/// A buffered file that appears whole or not at all, readable by its owner only.
///
/// It is written beside its destination and renamed by [`commit`](Self::commit). Dropping it
/// instead leaves the destination as it was.
#[derive(Debug)]
pub struct AtomicFile {
    destination: PathBuf,
    temporary: BufWriter<NamedTempFile>,
}

impl AtomicFile {
    /// Starts a file that will replace `path`, or the file that `path` links to.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let (destination, temporary) = destination(path)
            .and_then(|(file, folder)| Ok((file, NamedTempFile::new_in(folder)?)))
            .map_err(|error| Cause::Write(error).at(path))?;
        Ok(Self { destination, temporary: BufWriter::new(temporary) })
    }

    /// Puts the file on the disk under its final name.
    pub fn commit(self) -> Result<(), Error> {
        let rename = || -> io::Result<()> {
            let temporary = self.temporary.into_inner()?;
            temporary.as_file().sync_all()?;
            temporary.persist(&self.destination)?;
            Ok(())
        };
        rename().map_err(|error| Cause::Write(error).at(&self.destination))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.flush()
    }
}

/// The file that writing to `path` replaces, and its folder.
pub(crate) fn destination(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
    // A rename would replace a device or a pipe rather than write to it.
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is a folder or a device, not an ordinary file"));
    }
    let file = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = file.parent().unwrap_or(&file).canonicalize()?;
    Ok((file, folder))
}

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
