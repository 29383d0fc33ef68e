//! Which files beside a photo are its sidecars.
//!
//! digiKam calls that of `a.jpg` `a.jpg.xmp`, and Lightroom `a.xmp`. digiKam reads the short name
//! too, so a new sidecar has it unless another photo could claim it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use gaborface_io::{AtomicFile, Cause as FileCause, legible, namesakes, read_text};

use crate::rdf::Namespace;
use crate::{Cause, Error, Packet};

/// The most bytes that a sidecar may have.
pub const MAX_SIDECAR_BYTES: u64 = 64 << 20;

const PHOTOSHOP: Namespace =
    Namespace { prefix: "photoshop", uri: "http://ns.adobe.com/photoshop/1.0/" };
/// The property by which a sidecar says which of the photos with its name it describes.
const OWNER: &str = "SidecarForExtension";

#[derive(Debug)]
pub(crate) struct Sidecar {
    pub path: PathBuf,
    pub packet: Packet,
}

/// The sidecars beside a photo.
#[derive(Debug, Default)]
pub(crate) struct Sidecars {
    /// Those that describe it, under either name or both.
    pub own: Vec<Sidecar>,
    /// One with the short name, which may describe it or another photo.
    pub doubtful: Option<Sidecar>,
}

impl Sidecars {
    pub fn of(photo: &Path) -> Result<Self, Error> {
        let long = existing(long_name(photo));
        let short = existing(short_name(photo)).filter(|short| Some(short) != long.as_ref());
        let mut own = Vec::from_iter(long.map(Sidecar::open).transpose()?);
        let Some(short) = short.map(Sidecar::open) else { return Ok(Self { own, doubtful: None }) };

        let rivals = namesakes(photo);
        let owner = short.as_ref().ok().and_then(|short| short.packet.property(PHOTOSHOP, OWNER));
        let is_owner = |path: &Path| {
            owner.as_ref().is_some_and(|owner| owner.to_uppercase() == extension(path))
        };
        let mut doubtful = None;
        match (is_owner(photo), rivals.iter().any(|rival| is_owner(rival))) {
            (true, false) => own.push(short?),
            (false, true) => {}
            _ if owner.is_none() && rivals.is_empty() => own.push(short?),
            _ => doubtful = short.ok(),
        }
        Ok(Self { own, doubtful })
    }
}

impl Sidecar {
    /// A sidecar, not yet saved, for a `photo` that has none.
    pub fn new(photo: &Path, mut packet: Packet) -> Result<Self, Error> {
        let is_free = existing(short_name(photo)).is_none() && namesakes(photo).is_empty();
        let path = if is_free { short_name(photo) } else { long_name(photo) };
        packet.set_property(PHOTOSHOP, OWNER, &extension(photo)).map_err(|why| why.at(photo))?;
        Ok(Self { path, packet })
    }

    fn open(path: PathBuf) -> Result<Self, Error> {
        let packet = match fs::metadata(&path) {
            Ok(file) if file.len() > MAX_SIDECAR_BYTES => Err(Cause::TooLarge),
            Ok(file) if !file.is_file() => Err(Cause::Damaged("it is no ordinary file".into())),
            _ => Packet::parse(&read_text(&path)?),
        };
        Ok(Self { packet: packet.map_err(|cause| cause.at(&path))?, path })
    }

    /// Writes it whole or not at all. It keeps its permissions, or takes those of its `photo`, since
    /// a photo manager may run as another user.
    pub fn save(&self, photo: &Path) -> Result<(), Error> {
        let former = fs::metadata(&self.path);
        if former.as_ref().is_ok_and(|former| former.permissions().readonly()) {
            return Err(Cause::ReadOnly.at(&self.path));
        }
        let mut file = AtomicFile::create(&self.path)?;
        if let Ok(original) = former.or_else(|_| fs::metadata(photo)) {
            file.share_like(&original);
        }
        let written = file.write_all(self.packet.as_str().as_bytes());
        written.map_err(|error| Cause::File(FileCause::Write(error)).at(&self.path))?;
        Ok(file.commit()?)
    }
}

fn long_name(photo: &Path) -> PathBuf {
    photo.with_added_extension("xmp")
}

/// A photo that is itself called `a.xmp` must not be taken for its sidecar.
fn short_name(photo: &Path) -> PathBuf {
    if extension(photo) == "XMP" { long_name(photo) } else { photo.with_extension("xmp") }
}

fn extension(photo: &Path) -> String {
    legible(photo.extension().unwrap_or_default()).to_uppercase()
}

/// `path`, or the same with its extension in capitals, if either is taken.
fn existing(path: PathBuf) -> Option<PathBuf> {
    let capitals = path.with_extension("XMP");
    [path, capitals].into_iter().find(|path| path.symlink_metadata().is_ok())
}
