//! Adding faces. They first gather in a temporary table, which bounds the memory and leaves the
//! gallery unlocked for as long as the caller takes to find them.

use std::collections::HashSet;

use gaborface::{Model, Portrait, Progress, Recipe, Refusal, Route, SearchParams, normalised_name};
use rusqlite::{Connection, OptionalExtension};

use crate::copies::Copies;
use crate::error::{Cause, Error, Step};
use crate::gallery::Gallery;
use crate::learning;
use crate::rows::{self, FaceId};
use crate::watcher::Watch;

/// What became of a face that was not refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enrolled {
    /// It is new.
    Added,
    /// The person has this picture already, perhaps saved differently. Nothing changed.
    Already,
}

/// Which model a gallery is to use from now on.
#[derive(Debug, Clone, Copy, Default)]
pub enum ModelChoice<'a> {
    /// Whichever it uses now. A new gallery takes the built-in model if its first face has
    /// landmarks and the feature `general` is on, and otherwise learns.
    #[default]
    Keep,
    /// The recipe `quick`, learned from whoever is enrolled, starting afresh now.
    Learn,
    /// This one, as it is. It must be calibrated. If that was on few people, see
    /// [`Index::names_its_own_photos`](gaborface::Index::names_its_own_photos).
    Trained(&'a Model),
}

type Outcomes = Vec<Result<Enrolled, Refusal>>;

/// SQLite's limit on a row, less room for the other columns.
const MOST_MODEL_BYTES: u64 = 1_000_000_000 - 32;

/// Fails if no gallery can hold a model whose file has so many `bytes`.
pub fn check_model_size(bytes: u64) -> Result<(), Cause> {
    if bytes > MOST_MODEL_BYTES { Err(Cause::ModelTooLarge(bytes)) } else { Ok(()) }
}

impl Gallery {
    /// Adds faces under their names, in one transaction, and says what became of each. A face that
    /// is refused does not stop the others.
    pub fn enroll(
        &mut self,
        faces: impl IntoIterator<Item = (impl AsRef<str>, Portrait)>,
    ) -> Result<Vec<Result<Enrolled, Refusal>>, Error> {
        self.enroll_with(faces, ModelChoice::Keep)
    }

    /// [`enroll`](Self::enroll), and move every face to another model in the same transaction.
    /// There need be no new faces.
    pub fn enroll_with(
        &mut self,
        faces: impl IntoIterator<Item = (impl AsRef<str>, Portrait)>,
        choice: ModelChoice<'_>,
    ) -> Result<Vec<Result<Enrolled, Refusal>>, Error> {
        let prepare = || {
            if let ModelChoice::Trained(model) = choice {
                model.threshold(SearchParams::default().false_alarm_rate, 1)?;
                check_model_size(model.to_bytes()?.len() as u64)?;
            }
            gather(&self.connection, faces)
        };
        let arrivals = prepare().map_err(|cause| cause.at(&self.path))?;
        self.change(|db, watch| {
            let built_in = default_model(db)?.filter(|_| matches!(choice, ModelChoice::Keep));
            let choice = built_in.map_or(choice, ModelChoice::Trained);
            let model = match choice {
                ModelChoice::Keep => rows::model(db)?,
                ModelChoice::Learn => Recipe::builtin("quick")?.untrained()?,
                ModelChoice::Trained(model) => model.clone(),
            };
            let (outcomes, added) = admit(db, &model, arrivals, watch)?;
            let is_done = match choice {
                ModelChoice::Trained(model) => learning::adopt(db, model, watch)?,
                ModelChoice::Keep if added.is_empty() || !learning::is_due(db)? => false,
                _ => learning::relearn(db, watch).map(|()| true)?,
            };
            if !is_done {
                learning::make_templates(db, &model, added, &HashSet::new(), watch)?;
            }
            Ok(outcomes)
        })
    }
}

/// The built-in model, if the gallery has none of its own yet and the first arrival suits it.
fn default_model(db: &Connection) -> Step<Option<&'static Model>> {
    let first = "SELECT eyes IS NOT NULL FROM temp.arrivals ORDER BY rowid LIMIT 1";
    let has_landmarks = db.query_row(first, [], |row| row.get(0)).optional()? == Some(true);
    let is_wanted = has_landmarks && rows::is_provisional(db)?;
    Ok(BUILT_IN.filter(|_| is_wanted).map(|model| model()))
}

#[cfg(feature = "general")]
const BUILT_IN: Option<fn() -> &'static Model> = Some(gaborface_general::model);
#[cfg(not(feature = "general"))]
const BUILT_IN: Option<fn() -> &'static Model> = None;

/// Fills the table `arrivals`, and returns the name for each of its rows.
fn gather(
    db: &Connection,
    faces: impl IntoIterator<Item = (impl AsRef<str>, Portrait)>,
) -> Step<Vec<String>> {
    db.execute_batch(
        "DROP TABLE IF EXISTS temp.arrivals;
         CREATE TEMP TABLE arrivals (width, height, eyes, checksum, pixels, details)",
    )?;
    let mut insert = db.prepare("INSERT INTO temp.arrivals VALUES (?, ?, ?, ?, ?, ?)")?;
    let mut names = Vec::new();
    for (name, portrait) in faces {
        insert.execute(rows::portrait_columns(&portrait))?;
        names.push(name.as_ref().to_owned());
    }
    Ok(names)
}

/// Moves the arrivals that are usable and new into the gallery, as yet without templates.
fn admit(
    db: &Connection,
    model: &Model,
    names: Vec<String>,
    watch: Watch<'_>,
) -> Step<(Outcomes, Vec<(FaceId, String)>)> {
    let (mut copies, mut outcomes, mut added) = (Copies::load(db)?, Vec::new(), Vec::new());
    let mut routes = rows::routes(db)?;
    let mut arrivals = db.prepare("SELECT * FROM temp.arrivals ORDER BY rowid")?;
    for (name, portrait) in names.iter().zip(arrivals.query_and_then([], rows::read_portrait)?) {
        watch(Progress { stage: "storing", done: outcomes.len(), total: names.len() })?;
        let portrait = portrait?;
        let route = Route::of(&portrait);
        let usable = route.check_among(&routes).and_then(|()| {
            model.crop(&portrait)?;
            Ok((normalised_name(name)?, portrait.fingerprint()?))
        });
        outcomes.push(match usable {
            Err(refusal) => Err(refusal),
            Ok((name, fingerprint)) => match copies.owner(db, &portrait, fingerprint)? {
                Some(owner) if owner == name => Ok(Enrolled::Already),
                Some(owner) => Err(Refusal::OtherName(owner)),
                None => {
                    let face = rows::add_face(db, &name, &portrait, fingerprint)?;
                    routes.extend(routes.is_empty().then_some(route));
                    copies.add(face, fingerprint);
                    added.push((face, name));
                    Ok(Enrolled::Added)
                }
            },
        });
    }
    db.execute("DELETE FROM temp.arrivals", [])?;
    Ok((outcomes, added))
}
