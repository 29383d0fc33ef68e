//! A photo's named faces, between its sidecars and the XMP inside it.

use std::path::PathBuf;

use gaborface_io::{ImageFile, legible};

use crate::mwg::MWG;
use crate::rdf::Namespace;
use crate::sidecar::{Sidecar, Sidecars};
use crate::{Cause, Disagreement, Error, Frame, Packet, Region};

const TIFF: Namespace = Namespace { prefix: "tiff", uri: "http://ns.adobe.com/tiff/1.0/" };

/// What [`write_faces`] did.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Written {
    /// The files that were created or changed: none if nothing was new, and two if the photo has a
    /// sidecar under each name.
    pub sidecars: Vec<PathBuf>,
    /// How many faces were given a name.
    pub added: usize,
    /// The faces that had another name already, and keep it. Tell the user of these.
    pub disagreements: Vec<Disagreement>,
}

/// The named faces of `photo`, which may be none.
///
/// They come from its sidecar, `a.jpg.xmp` or `a.xmp`, if that has a list of regions, and otherwise
/// from the photo itself. Regions without a name, and those of pets and the like, are left out.
pub fn read_faces(photo: &ImageFile) -> Result<Vec<Region>, Error> {
    let Sidecars { own, doubtful } = Sidecars::of(photo.path())?;
    let faces = faces_in_force(photo, &own)?;
    if let (true, Some(Sidecar { path, packet })) = (faces.is_empty(), doubtful)
        && packet.faces(photo.into()).is_ok_and(|faces| faces.is_some_and(|all| !all.is_empty()))
    {
        return Err(Cause::DoubtfulSidecar(legible(path)).at(photo.path()));
    }
    Ok(faces)
}

fn faces_in_force(photo: &ImageFile, sidecars: &[Sidecar]) -> Result<Vec<Region>, Error> {
    let frame = Frame::from(photo);
    let mut lists = Vec::new();
    for Sidecar { path, packet } in sidecars {
        lists.extend(packet.faces(frame).map_err(|cause| cause.at(path))?);
    }
    let mut lists = lists.into_iter();
    let Some(mut faces) = lists.next() else { return embedded_faces(photo) };
    let first_list = faces.len();
    for face in lists.flatten() {
        let is_here = |other: &&Region| {
            let areas = frame.to_area(face.bounds).zip(frame.to_area(other.bounds));
            areas.is_some_and(|(one, other)| one.is_same_face(other))
        };
        match faces[..first_list].iter().filter(is_here).min_by_key(|one| one.name != face.name) {
            None => faces.push(face),
            Some(other) if other.name == face.name => {}
            Some(other) => {
                return Err(Cause::TwoNames(other.name.clone(), face.name).at(photo.path()));
            }
        }
    }
    Ok(faces)
}

/// Adds `faces` to the sidecar of `photo`, and creates one if need be. The photo is never changed.
///
/// All that the sidecar holds is kept. A face that it already has gets no second region, and keeps
/// any name. If nothing is new, nothing is written. A damaged sidecar is an error and stays as it is.
///
/// A new sidecar of `a.jpg` is `a.xmp`, or `a.jpg.xmp` if another photo is called `a` too. It starts
/// as a copy of the XMP inside the photo, which it would otherwise hide from a photo manager.
pub fn write_faces(photo: &ImageFile, faces: &[Region]) -> Result<Written, Error> {
    let mut written = Written::default();
    if faces.is_empty() {
        return Ok(written);
    }
    let frame = Frame::from(photo);
    let mut sidecars = Sidecars::of(photo.path())?.own;
    // A list that is started here takes the place of the one in force, so it must repeat that.
    let mut inherited = faces_in_force(photo, &sidecars)?;
    inherited.retain(|face| frame.to_area(face.bounds).is_some());
    if sidecars.is_empty() {
        sidecars.push(Sidecar::new(photo.path(), first_packet(photo)?)?);
    }

    let mut changed = Vec::new();
    for mut sidecar in sidecars {
        let mut add = || {
            if sidecar.packet.faces(frame)?.is_none() {
                sidecar.packet.add_faces(&inherited, frame)?;
            }
            sidecar.packet.add_faces(faces, frame)
        };
        let added = add().map_err(|cause| cause.at(&sidecar.path))?;
        written.added = written.added.max(added.count);
        for disagreement in added.disagreements {
            if !written.disagreements.contains(&disagreement) {
                written.disagreements.push(disagreement);
            }
        }
        changed.extend((added.count > 0).then_some(sidecar));
    }
    for sidecar in changed {
        sidecar.save(photo.path())?;
        written.sidecars.push(sidecar.path);
    }
    Ok(written)
}

/// Cameras write all manner of broken XMP, which matters only if it speaks of regions.
fn embedded_faces(photo: &ImageFile) -> Result<Vec<Region>, Error> {
    for bytes in photo.xmp_packets()? {
        let text = String::from_utf8_lossy(&bytes);
        if !text.contains(MWG.uri) {
            continue;
        }
        let faces = Packet::parse(&text).and_then(|packet| packet.faces(photo.into()));
        if let Some(faces) = faces.map_err(|cause| cause.at(photo.path()))? {
            if faces.iter().any(|face| face.name.contains(char::REPLACEMENT_CHARACTER)) {
                return Err(Cause::Damaged("a name is not UTF-8".into()).at(photo.path()));
            }
            return Ok(faces);
        }
    }
    Ok(Vec::new())
}

/// What a new sidecar starts from. digiKam takes even the orientation from a sidecar.
fn first_packet(photo: &ImageFile) -> Result<Packet, Error> {
    let embedded = photo.xmp_packets()?.into_iter().next();
    let embedded = embedded.and_then(|bytes| Packet::parse(&String::from_utf8_lossy(&bytes)).ok());
    let mut packet = embedded.unwrap_or_default();
    let orientation = photo.orientation().to_exif().to_string();
    packet.set_property(TIFF, "Orientation", &orientation).map_err(|why| why.at(photo.path()))?;
    Ok(packet)
}
