//! Listing, renaming and removing people and single faces.

use std::collections::{BTreeSet, HashSet};

use gaborface::{canonical_name, normalised_name};
use rusqlite::Connection;

use crate::error::{Cause, Error, Step};
use crate::gallery::Gallery;
use crate::learning;
use crate::rows::{FaceId, Record};
use crate::sources::FaceSource;
use crate::watcher::Watch;

/// One face of somebody who is enrolled.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EnrolledFace {
    /// Its key, which is also [`Candidate::photo`](crate::Candidate::photo).
    pub id: FaceId,
    /// Whom it shows.
    pub name: String,
    /// Its photo, if that was given when it was enrolled.
    pub source: Option<FaceSource>,
}

impl Gallery {
    /// A person's faces, in the order in which they were enrolled.
    pub fn faces(&self, name: &str) -> Result<Vec<EnrolledFace>, Error> {
        self.read(|db| {
            let listed = |Record { face, name, .. }| {
                Ok(EnrolledFace { id: face, name, source: FaceSource::of_face(db, face)? })
            };
            of_people(db, [name])?.into_iter().map(listed).collect()
        })
    }

    /// Gives a person another name, which nobody else may have.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<(), Error> {
        self.change(|db, _| {
            let (records, new) = (of_people(db, [old])?, normalised_name(new)?);
            if records[0].name != new && !Record::select(db, |name| name == new)?.is_empty() {
                return Err(Cause::NameTaken(new));
            }
            let rename = |record| Record { name: new.clone(), ..record }.update(db);
            records.into_iter().try_for_each(rename)
        })
    }

    /// Gives all faces of `old` to `new`, who may be enrolled already. Returns their number.
    pub fn merge(&mut self, old: &str, new: &str) -> Result<usize, Error> {
        self.change(|db, watch| relabel(db, of_people(db, [old])?, new, watch))
    }

    /// Gives all of these faces or, if one is not enrolled, none to the person called `name`, who
    /// may be new. Returns their number.
    pub fn relabel(
        &mut self,
        faces: impl IntoIterator<Item = FaceId>,
        name: &str,
    ) -> Result<usize, Error> {
        self.change(|db, watch| relabel(db, of_faces(db, faces)?, name, watch))
    }

    /// Removes all of these people or, if one is not enrolled, none. Returns the number of photos.
    ///
    /// Their bytes and sources are erased from the file, and a model that was learned from them is
    /// learned again. A trained model stays as it is.
    pub fn remove(
        &mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<usize, Error> {
        self.erase(|db| of_people(db, names))
    }

    /// [`remove`](Self::remove) for single faces. A person goes with their last face.
    pub fn remove_faces(
        &mut self,
        faces: impl IntoIterator<Item = FaceId>,
    ) -> Result<usize, Error> {
        self.erase(|db| of_faces(db, faces))
    }

    fn erase(
        &mut self,
        find: impl FnOnce(&Connection) -> Step<Vec<Record>>,
    ) -> Result<usize, Error> {
        let removed = self.change(|db, watch| {
            let records = find(db)?;
            for record in &records {
                db.execute("DELETE FROM faces WHERE id = ?", [record.face])?;
            }
            unlearn(db, &records, watch)
        })?;
        self.vacuum()?;
        Ok(removed)
    }
}

fn relabel(db: &Connection, mut records: Vec<Record>, name: &str, watch: Watch<'_>) -> Step<usize> {
    let name = normalised_name(name)?;
    for record in &mut records {
        record.name.clone_from(&name);
        record.update(db)?;
    }
    unlearn(db, &records, watch)
}

/// Learns again if the model rests on faces that have `changed`. Returns their number.
fn unlearn(db: &Connection, changed: &[Record], watch: Watch<'_>) -> Step<usize> {
    if changed.iter().any(|record| record.is_learned) || learning::is_due(db)? {
        learning::relearn(db, watch)?;
    }
    Ok(changed.len())
}

/// The faces of people who must all be enrolled.
fn of_people(
    db: &Connection,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Step<Vec<Record>> {
    let names = BTreeSet::from_iter(names.into_iter().map(|name| canonical_name(name.as_ref())));
    let records = Record::select(db, |name| names.contains(&canonical_name(name)))?;
    let found: HashSet<String> = records.iter().map(|one| canonical_name(&one.name)).collect();
    match names.into_iter().find(|name| !found.contains(name)) {
        Some(absent) => Err(Cause::NoSuchPerson(absent)),
        None => Ok(records),
    }
}

/// Faces that must all be enrolled.
fn of_faces(db: &Connection, faces: impl IntoIterator<Item = FaceId>) -> Step<Vec<Record>> {
    let record = |face| Record::of_face(db, face)?.ok_or(Cause::NoSuchFace(face));
    BTreeSet::from_iter(faces).into_iter().map(record).collect()
}
