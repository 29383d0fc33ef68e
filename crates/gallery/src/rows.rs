//! The rows of `schema.sql`. SQLite has no checksums, so they carry their own. Its index has
//! none, so no name is taken from there.

use gaborface::{Eyes, Fingerprint, Image, Model, Point, Portrait, Route, Size};
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::details;
use crate::error::{Cause, Step};

/// A face's key. It is never used again once the face is removed.
pub type FaceId = i64;

pub(crate) fn checksum(parts: &[&[u8]]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    parts.iter().for_each(|part| sum.update(part));
    sum.finalize()
}

pub(crate) fn altered(part: &str) -> Cause {
    Cause::Damaged(format!("{part} is altered or missing"))
}

pub(crate) fn model_bytes(db: &Connection) -> Step<Vec<u8>> {
    Ok(db.query_row("SELECT bytes FROM model", [], |row| row.get(0))?)
}

pub(crate) fn model(db: &Connection) -> Step<Model> {
    Ok(Model::from_bytes(&model_bytes(db)?)?)
}

/// How many faces were enrolled when the model was learned, or `None` if it came trained.
pub(crate) fn learned_at(db: &Connection) -> Step<Option<u32>> {
    Ok(db.query_row("SELECT learned_at FROM model", [], |row| row.get(0))?)
}

pub(crate) fn set_model(db: &Connection, bytes: &[u8], learned_at: Option<u32>) -> Step<()> {
    db.execute("INSERT OR REPLACE INTO model VALUES (1, ?, ?, NULL)", params![learned_at, bytes])?;
    Ok(())
}

pub(crate) fn mark_provisional(db: &Connection) -> Step<()> {
    Ok(db.execute_batch("UPDATE model SET provisional = 1")?)
}

pub(crate) fn is_provisional(db: &Connection) -> Step<bool> {
    Ok(db.query_row("SELECT provisional IS NOT NULL FROM model", [], |row| row.get(0))?)
}

/// The routes by which the faces came. Only a gallery of schema 1 can have both.
pub(crate) fn routes(db: &Connection) -> Step<Vec<Route>> {
    let query = "SELECT count(*) FROM portraits WHERE eyes IS NULL";
    let crops: u32 = db.query_row(query, [], |row| row.get(0))?;
    let counts = [(Route::WholeCrop, crops > 0), (Route::Landmarks, crops < face_count(db)?)];
    Ok(counts.into_iter().filter_map(|(route, is_used)| is_used.then_some(route)).collect())
}

pub(crate) fn face_count(db: &Connection) -> Step<u32> {
    Ok(db.query_row("SELECT count(*) FROM faces", [], |row| row.get(0))?)
}

/// Every face with its name, in order of name.
pub(crate) fn names(db: &Connection) -> Step<Vec<(FaceId, String)>> {
    let mut faces = Vec::new();
    Record::for_each(db, |Record { face, name, .. }| {
        faces.push((face, name.to_owned()));
        Ok(())
    })?;
    faces.sort_unstable_by(|a, b| (&a.1, a.0).cmp(&(&b.1, b.0)));
    Ok(faces)
}

pub(crate) fn person_count(db: &Connection) -> Step<u32> {
    Ok(db.query_row("SELECT count(DISTINCT name) FROM faces", [], |row| row.get(0))?)
}

/// A row of `faces`.
pub(crate) struct Record<Name = String, Template = Vec<u8>> {
    pub face: FaceId,
    pub name: Name,
    /// Whether the model was learned from this face.
    pub is_learned: bool,
    pub template: Template,
}

/// The same, still in SQLite's own memory.
pub(crate) type Borrowed<'a> = Record<&'a str, &'a [u8]>;

impl<'a> Borrowed<'a> {
    /// From a row of `SELECT * FROM faces`.
    fn read(row: &'a Row<'_>) -> Step<Self> {
        match (row.get_ref(1)?.as_str(), row.get(3)?, row.get_ref(4)?.as_blob()) {
            (Ok(name), sum, Ok(template)) if checksum(&[name.as_bytes(), template]).eq(&sum) => {
                Ok(Self { face: row.get(0)?, name, is_learned: row.get(2)?, template })
            }
            _ => Err(altered("a template")),
        }
    }

    pub fn into_owned(self) -> Record {
        let Self { face, name, is_learned, template } = self;
        Record { face, name: name.into(), is_learned, template: template.into() }
    }
}

impl Record {
    pub fn of_face(db: &Connection, face: FaceId) -> Step<Option<Self>> {
        let mut query = db.prepare_cached("SELECT * FROM faces WHERE id = ?")?;
        let read = |row: &Row<'_>| Ok(Borrowed::read(row).map(Borrowed::into_owned));
        query.query_row([face], read).optional()?.transpose()
    }

    /// Visits every row, then checks against the index that none was lost or renumbered.
    pub fn for_each(db: &Connection, mut visit: impl FnMut(Borrowed<'_>) -> Step<()>) -> Step<()> {
        let (mut count, mut sum): (i64, FaceId) = (0, 0);
        let mut query = db.prepare("SELECT * FROM faces")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let record = Borrowed::read(row)?;
            (count, sum) = (count + 1, sum.wrapping_add(record.face));
            visit(record)?;
        }
        let indexed = "SELECT count(id), coalesce(sum(id), 0) FROM faces INDEXED BY faces_by_name";
        if (count, sum) != db.query_row(indexed, [], |row| row.try_into())? {
            return Err(altered("a face"));
        }
        Ok(())
    }

    /// The faces whose name `is_wanted`.
    pub fn select(db: &Connection, is_wanted: impl Fn(&str) -> bool) -> Step<Vec<Self>> {
        let mut records = Vec::new();
        Self::for_each(db, |record| {
            records.extend(is_wanted(record.name).then(|| record.into_owned()));
            Ok(())
        })?;
        Ok(records)
    }

    pub fn update(&self, db: &Connection) -> Step<()> {
        let sum = checksum(&[self.name.as_bytes(), &self.template]);
        db.prepare_cached(
            "UPDATE faces SET name = ?, taught = ?, checksum = ?, template = ? WHERE id = ?",
        )?
        .execute(params![self.name, self.is_learned, sum, self.template, self.face])?;
        Ok(())
    }
}

/// Adds a face that has no template yet.
pub(crate) fn add_face(
    db: &Connection,
    name: &str,
    portrait: &Portrait,
    fingerprint: Fingerprint,
) -> Step<FaceId> {
    let face = db
        .prepare_cached("INSERT INTO faces VALUES (NULL, ?, 0, ?, x'')")?
        .insert(params![name, checksum(&[name.as_bytes()])])?;
    let (width, height, eyes, sum, pixels, details) = portrait_columns(portrait);
    let print = fingerprint.0.to_le_bytes();
    db.prepare_cached("INSERT INTO portraits VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![face, print, width, height, eyes, sum, pixels, details])?;
    Ok(face)
}

pub(crate) fn fingerprints(db: &Connection) -> Step<(Vec<FaceId>, Vec<Fingerprint>)> {
    let mut query = db.prepare("SELECT face, fingerprint FROM portraits")?;
    let pair = |row: &Row<'_>| {
        Ok((row.get::<_, FaceId>(0)?, Fingerprint(u128::from_le_bytes(row.get(1)?))))
    };
    Ok(query.query_map([], pair)?.collect::<Result<_, _>>()?)
}

/// The portrait of a face that is known to be enrolled.
pub(crate) fn portrait(db: &Connection, face: FaceId) -> Step<Portrait> {
    find_portrait(db, face)?.ok_or_else(|| altered("a portrait"))
}

pub(crate) fn find_portrait(db: &Connection, face: FaceId) -> Step<Option<Portrait>> {
    db.prepare_cached("SELECT * FROM portraits WHERE face = ?")?
        .query_row([face], |row| Ok(read_portrait(row)))
        .optional()?
        .transpose()
}

/// The width, height, eyes, checksum, pixels and details.
type PortraitColumns<'a> = (u32, u32, Option<Vec<u8>>, u32, &'a [u8], Vec<u8>);

pub(crate) fn portrait_columns(portrait: &Portrait) -> PortraitColumns<'_> {
    let eyes = portrait.eyes().map(|eyes| {
        let (left, right) = (eyes.left(), eyes.right());
        [left.x, left.y, right.x, right.y].map(f32::to_le_bytes).concat()
    });
    let (grey, details) = (&portrait.parts().grey, details::to_bytes(portrait.parts()));
    let sum = checksum(&[eyes.as_deref().unwrap_or_default(), grey.as_slice(), &details]);
    (grey.size().width as u32, grey.size().height as u32, eyes, sum, grey.as_slice(), details)
}

/// From a row with the columns of [`portrait_columns`]. In schema 1 it lacks the last.
pub(crate) fn read_portrait(row: &Row<'_>) -> Step<Portrait> {
    let (eyes, pixels): (Option<[u8; 16]>, Vec<u8>) = (row.get("eyes")?, row.get("pixels")?);
    let details: Option<Vec<u8>> = match row.get("details") {
        Err(rusqlite::Error::InvalidColumnName(_)) => None,
        details => details?,
    };
    let parts = [eyes.as_slice().as_flattened(), &pixels, details.as_deref().unwrap_or_default()];
    if checksum(&parts) != row.get::<_, u32>("checksum")? {
        return Err(altered("a portrait"));
    }
    let [width, height] =
        [row.get::<_, u32>("width")?, row.get("height")?].map(|side| side as usize);
    let eyes = eyes.map(|bytes| {
        let value = |index: usize| f32::from_le_bytes(bytes.as_chunks().0[index]);
        Eyes::new(Point::new(value(0), value(1)), Point::new(value(2), value(3)))
    });
    let grey = Image::new(pixels, Size::new(width, height)).ok();
    let parts = grey.and_then(|grey| details::join(grey, eyes, details.as_deref()));
    parts.map(Portrait::from).ok_or_else(|| altered("a portrait"))
}
