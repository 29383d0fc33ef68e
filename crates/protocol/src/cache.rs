//! The cache: one file for each way of treating an image, to which records are only ever added.
//!
//! A record is a key, a value and a CRC-32 of both. All have the same length, so a damaged one
//! costs only itself, and a torn last one is overwritten by the next.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use gaborface_datasets::Sample;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::{Error, FaceError, Reporter, Result};

/// Raised when the records' layout, or the decoding of images, changes.
const VERSION: u8 = 2;
const KEY_BYTES: usize = 32;
const CHECKSUM_BYTES: usize = 4;

/// A digest of a sample's file (path, length and time of change) and eyes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Key([u8; KEY_BYTES]);

impl Key {
    /// `None` if the file cannot be examined.
    fn of(sample: &Sample) -> Option<Self> {
        let file = fs::metadata(&sample.path).ok()?;
        let changed = file.modified().ok()?.duration_since(UNIX_EPOCH);
        let path = path::absolute(&sample.path).ok()?;
        let description = format!("{path:?} {} {changed:?} {:?}", file.len(), sample.eyes);
        Some(Self(Sha256::digest(description).into()))
    }
}

pub(crate) struct Cache {
    path: PathBuf,
    file: Mutex<File>,
    value_bytes: usize,
}

impl Cache {
    /// The cache in `folder` of the values that are made in the way that `fingerprint` describes.
    pub(crate) fn open(
        folder: &Path,
        extension: &str,
        fingerprint: &[u8],
        value_bytes: usize,
    ) -> Result<Self> {
        let digest = Sha256::new().chain_update([VERSION]).chain_update(fingerprint).finalize();
        let name: String = digest.iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        let path = folder.join(name).with_extension(extension);
        let mut options = File::options();
        options.read(true).write(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = fs::create_dir_all(folder).and_then(|()| options.open(&path));
        let file = file.map_err(|cause| Error::Cache { path: path.clone(), cause })?;
        Ok(Self { file: Mutex::new(file), path, value_bytes })
    }

    /// The value of each key, where there is a sound one.
    fn fetch(&self, keys: &[Option<Key>]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut wanted: HashMap<Key, Vec<usize>> = HashMap::new();
        for (index, key) in keys.iter().enumerate() {
            key.iter().for_each(|&key| wanted.entry(key).or_default().push(index));
        }
        let mut values = vec![None; keys.len()];
        let mut record = vec![0; self.record_bytes()];
        self.locked(|file, records| {
            file.rewind()?;
            for _ in 0..records {
                file.read_exact(&mut record)?;
                let (content, checksum) = record.split_at(record.len() - CHECKSUM_BYTES);
                let Some((key, value)) = content.split_first_chunk() else { continue };
                let is_sound = || checksum == crc32fast::hash(content).to_le_bytes();
                for &index in wanted.get(&Key(*key)).filter(|_| is_sound()).into_iter().flatten() {
                    values[index] = Some(value.to_vec());
                }
            }
            Ok(())
        })?;
        Ok(values)
    }

    fn store(&self, key: Key, value: &[u8]) -> Result<()> {
        let mut record = [&key.0, value].concat();
        record.extend(crc32fast::hash(&record).to_le_bytes());
        self.locked(|file, records| {
            file.seek(SeekFrom::Start(records * record.len() as u64))?;
            file.write_all(&record)
        })
    }

    fn record_bytes(&self) -> usize {
        KEY_BYTES + self.value_bytes + CHECKSUM_BYTES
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
        run().map_err(|cause| Error::Cache { path: self.path.clone(), cause })
    }
}

/// A value for each sample, or the reason why it has none.
pub(crate) type Values = Vec<Result<Vec<u8>, FaceError>>;

/// Each sample's value, and how many were in the cache. `make` gives the others, in parallel. Each
/// is kept as soon as it is made, so an interrupted run resumes.
pub(crate) fn obtain(
    cache: Option<&Cache>,
    samples: &[Sample],
    (stage, progress): (&'static str, Reporter<'_>),
    make: impl Fn(&Sample) -> Result<Vec<u8>, FaceError> + Sync,
) -> Result<(Values, usize)> {
    let keys: Vec<_> =
        samples.par_iter().map(|sample| cache.and_then(|_| Key::of(sample))).collect();
    let known = cache.map_or(Ok(vec![None; samples.len()]), |cache| cache.fetch(&keys))?;
    let cached = known.iter().flatten().count();
    let (started, total) = (AtomicUsize::new(0), samples.len() - cached);
    let obtain = |(sample, key, known): (&Sample, Option<Key>, Option<Vec<u8>>)| {
        if let Some(value) = known {
            return Ok(Ok(value));
        }
        progress.step(stage, started.fetch_add(1, Ordering::Relaxed), total)?;
        let value = make(sample);
        if let (Some(cache), Some(key), Ok(value)) = (cache, key, &value) {
            cache.store(key, value)?;
        }
        Ok(value)
    };
    // After an interruption the work is bunched, so it is shared out in small pieces.
    let values = (samples, keys, known).into_par_iter().with_max_len(16).map(obtain);
    Ok((values.collect::<Result<_>>()?, cached))
}
