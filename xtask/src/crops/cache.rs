//! The crop cache: one file for each way of cropping, to which records are only ever added.
//!
//! A record is a key, the pixels and a CRC-32 of both. All have the same length, so a damaged one
//! costs only itself, and a torn last one is overwritten by the next.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use gaborface_datasets::Sample;
use gaborface_preprocess::Geometry;
use gaborface_tensor::{Eyes, Image, Point, Size};
use sha2::{Digest, Sha256};

use super::{Framing, cut};

/// Raised when the records' layout, or the decoding of images, changes.
const VERSION: u32 = 1;
const KEY_BYTES: usize = 32;
const CHECKSUM_BYTES: usize = 4;

/// A digest of a sample's file (path, length and time of change) and eyes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key([u8; KEY_BYTES]);

impl Key {
    /// `None` if the file cannot be examined.
    pub(super) fn of(sample: &Sample) -> Option<Self> {
        let file = fs::metadata(&sample.path).ok()?;
        let changed = file.modified().ok()?.duration_since(UNIX_EPOCH);
        let path = path::absolute(&sample.path).ok()?;
        let description = format!("{path:?} {} {changed:?} {:?}", file.len(), sample.eyes);
        Some(Self(Sha256::digest(description).into()))
    }
}

pub(super) struct Cache {
    path: PathBuf,
    file: Mutex<File>,
    size: Size,
}

impl Cache {
    pub(super) fn open(folder: &Path, framing: Framing, geometry: &Geometry) -> Result<Self> {
        let size = geometry.size;
        let name = format!(
            "{}x{}-{:016x}.crops",
            size.width,
            size.height,
            fingerprint(framing, geometry)?
        );
        let path = folder.join(name);
        let mut options = File::options();
        options.read(true).write(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = fs::create_dir_all(folder).and_then(|()| options.open(&path));
        Ok(Self { file: Mutex::new(file.with_context(|| advice(&path))?), path, size })
    }

    /// The crop of each key, where there is a sound one.
    pub(super) fn fetch(&self, keys: &[Option<Key>]) -> Result<Vec<Option<Image<u8>>>> {
        let mut wanted: HashMap<Key, Vec<usize>> = HashMap::new();
        for (index, key) in keys.iter().enumerate() {
            key.iter().for_each(|&key| wanted.entry(key).or_default().push(index));
        }
        let mut images = vec![None; keys.len()];
        let mut record = vec![0; self.record_bytes()];
        self.locked(|file, records| {
            file.rewind()?;
            for _ in 0..records {
                file.read_exact(&mut record)?;
                let (content, checksum) = record.split_at(record.len() - CHECKSUM_BYTES);
                let Some((key, pixels)) = content.split_first_chunk() else { continue };
                let is_sound = || checksum == crc32fast::hash(content).to_le_bytes();
                for &index in wanted.get(&Key(*key)).filter(|_| is_sound()).into_iter().flatten() {
                    images[index] = Image::new(pixels.to_vec(), self.size).ok();
                }
            }
            Ok(())
        })?;
        Ok(images)
    }

    pub(super) fn store(&self, key: Key, image: &Image<u8>) -> Result<()> {
        let mut record = [&key.0, image.as_slice()].concat();
        record.extend(crc32fast::hash(&record).to_le_bytes());
        self.locked(|file, records| {
            file.seek(SeekFrom::Start(records * record.len() as u64))?;
            file.write_all(&record)
        })
    }

    fn record_bytes(&self) -> usize {
        KEY_BYTES + self.size.area() + CHECKSUM_BYTES
    }

    /// Gives `work` the file and its number of whole records, shutting out other threads and runs.
    fn locked(&self, work: impl FnOnce(&mut File, u64) -> io::Result<()>) -> Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let run = || {
            file.lock()?;
            let records = file.metadata().map(|file| file.len() / self.record_bytes() as u64);
            let outcome = records.and_then(|records| work(&mut file, records));
            file.unlock().and(outcome)
        };
        run().with_context(|| advice(&self.path))
    }
}

fn advice(path: &Path) -> String {
    format!("cannot use the crop cache {}; make room, or choose another folder", path.display())
}

/// Tells ways of cropping apart. It includes the crop of a test card, so that a change to the
/// alignment code does not leave stale crops in use.
fn fingerprint(framing: Framing, geometry: &Geometry) -> Result<u64> {
    let card = Image::from_fn(Size::new(320, 320), |x, y| (x * y % 251) as u8);
    let eyes = Eyes::new(Point::new(90.0, 110.0), Point::new(230.0, 120.0));
    let crop = cut(card.view(), (framing == Framing::Eyes).then_some(eyes), geometry)?;
    let settings = format!("{VERSION} {framing:?} {geometry:?}");
    let digest = Sha256::new().chain_update(settings).chain_update(crop.as_slice()).finalize();
    Ok(digest.iter().take(8).fold(0, |value, &byte| value << 8 | u64::from(byte)))
}
