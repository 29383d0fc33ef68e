//! Adding faces. They first gather in a temporary table, which bounds the memory and leaves the
//! gallery unlocked for as long as the caller takes to find them.

use std::borrow::Cow;
use std::collections::HashSet;

use gaborface::{
    Doubt, Model, Portrait, Progress, Recipe, Refusal, Route, SearchParams, normalised_name,
};
use rusqlite::{Connection, OptionalExtension};

use crate::copies::Copies;
use crate::error::{Cause, Error, Step};
use crate::gallery::Gallery;
use crate::rows::{self, FaceId};
use crate::sources::FaceSource;
use crate::watcher::{Watch, as_flow};
use crate::{checking, learning};

/// What became of a face that was not refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enrolled {
    /// It is new.
    Added,
    /// The person has this picture already, perhaps saved differently. It only gains a source, if it
    /// had none.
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

/// What came of [`Gallery::enroll_from`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Enrolment {
    /// What became of each face.
    pub outcomes: Vec<Result<Enrolled, Refusal>>,
    /// The faces that were added and look mislabelled: the place of each in `outcomes`, and its id.
    pub doubts: Vec<(usize, FaceId, Doubt)>,
    /// How many faces were added beyond the 10,000 that are checked for that.
    pub unchecked: usize,
    /// The model that the gallery now uses.
    pub model: Model,
    /// Whether that is a trained model, newly given, that would name not even an enrolled photo.
    pub names_nobody: bool,
}

/// The name and the source of each face that waits in the table `arrivals`.
type Arrivals = Vec<(String, Option<FaceSource>)>;

type Outcomes = Vec<Result<Enrolled, Refusal>>;

/// Each check searches the whole gallery, so checking all of a vast import would be quadratic.
const MOST_CHECKED: usize = 10_000;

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
        let faces = faces.into_iter().map(|(name, portrait)| (name, portrait, None));
        self.add(faces, choice, |_, _, outcomes, _, _| Ok(outcomes))
    }

    /// [`enroll_with`](Self::enroll_with) for faces whose photos are known. It also holds each new
    /// face against the others, and says which look mislabelled. Those are enrolled all the same.
    pub fn enroll_from(
        &mut self,
        faces: impl IntoIterator<Item = (impl AsRef<str>, Portrait, Option<FaceSource>)>,
        choice: ModelChoice<'_>,
    ) -> Result<Enrolment, Error> {
        let is_given = matches!(choice, ModelChoice::Trained(_));
        self.add(faces, choice, |db, model, outcomes, added, watch| {
            let (checked, rest) = added.split_at(added.len().min(MOST_CHECKED));
            let (mut doubts, mut names_nobody) = (Vec::new(), false);
            if !added.is_empty() || is_given && rows::face_count(db)? > 0 {
                let index = checking::index(db, &model)?;
                names_nobody = is_given && !index.names_its_own_photos()?;
                let places =
                    (0..).zip(&outcomes).filter(|(_, one)| matches!(one, Ok(Enrolled::Added)));
                let found = index.doubts(checked, Some(&as_flow(watch)))?;
                let doubted =
                    |(((place, _), &face), doubt): ((_, _), Option<_>)| Some((place, face, doubt?));
                doubts.extend(places.zip(checked).zip(found).filter_map(doubted));
            }
            Ok(Enrolment { outcomes, doubts, unchecked: rest.len(), model, names_nobody })
        })
    }

    /// Enrols, and has `conclude` see the model, the outcomes and the new faces before the commit.
    fn add<T>(
        &mut self,
        faces: impl IntoIterator<Item = (impl AsRef<str>, Portrait, Option<FaceSource>)>,
        choice: ModelChoice<'_>,
        conclude: impl FnOnce(&Connection, Model, Outcomes, &[FaceId], Watch<'_>) -> Step<T>,
    ) -> Result<T, Error> {
        let prepare = || -> Step<_> {
            let given = match choice {
                ModelChoice::Trained(model) => Some((model, Cow::Owned(storable(model)?))),
                _ => None,
            };
            Ok((given, gather(&self.connection, faces)?))
        };
        let (given, arrivals) = prepare().map_err(|cause| cause.at(&self.path))?;
        let cache = std::mem::take(&mut self.cache);
        self.change(|db, watch| {
            let is_kept = matches!(choice, ModelChoice::Keep);
            let trained = if is_kept { default_model(db)? } else { given };
            let mut model = match &trained {
                Some((model, _)) => Model::clone(model),
                None if is_kept => cache.get(db)?,
                None => Recipe::builtin("quick")?.untrained()?,
            };
            let (outcomes, added) = admit(db, &model, arrivals, watch)?;
            let ids = Vec::from_iter(added.iter().map(|&(face, _)| face));
            let is_done = match &trained {
                Some((_, bytes)) => learning::adopt(db, &model, bytes, watch)?,
                None if is_kept && (added.is_empty() || !learning::is_due(db)?) => false,
                None => {
                    model = learning::relearn(db, watch)?;
                    true
                }
            };
            if !is_done {
                learning::make_templates(db, &model, added, &HashSet::new(), watch)?;
            }
            conclude(db, model, outcomes, &ids, watch)
        })
    }
}

/// The file of a model that a gallery can use and hold.
fn storable(model: &Model) -> Step<Vec<u8>> {
    model.threshold(SearchParams::default().false_alarm_rate, 1)?;
    let bytes = model.to_bytes()?;
    check_model_size(bytes.len() as u64)?;
    Ok(bytes)
}

/// A model and its file.
type Trained<'a> = (&'a Model, Cow<'a, [u8]>);

/// The built-in model, if the gallery has none of its own yet and the first arrival suits it.
fn default_model(db: &Connection) -> Step<Option<Trained<'static>>> {
    let first = "SELECT eyes IS NOT NULL FROM temp.arrivals ORDER BY rowid LIMIT 1";
    let has_landmarks = db.query_row(first, [], |row| row.get(0)).optional()? == Some(true);
    let is_wanted = has_landmarks && rows::is_provisional(db)?;
    Ok(BUILT_IN.filter(|_| is_wanted).map(|model| model()))
}

#[cfg(feature = "general")]
const BUILT_IN: Option<fn() -> Trained<'static>> =
    Some(|| (gaborface_general::model(), gaborface_general::BYTES.into()));
#[cfg(not(feature = "general"))]
const BUILT_IN: Option<fn() -> Trained<'static>> = None;

/// Fills the table `arrivals`.
fn gather(
    db: &Connection,
    faces: impl IntoIterator<Item = (impl AsRef<str>, Portrait, Option<FaceSource>)>,
) -> Step<Arrivals> {
    db.execute_batch(
        "DROP TABLE IF EXISTS temp.arrivals;
         CREATE TEMP TABLE arrivals (width, height, eyes, checksum, pixels, details)",
    )?;
    let mut insert = db.prepare("INSERT INTO temp.arrivals VALUES (?, ?, ?, ?, ?, ?)")?;
    let mut names = Vec::new();
    for (name, portrait, source) in faces {
        insert.execute(rows::portrait_columns(&portrait))?;
        names.push((name.as_ref().to_owned(), source));
    }
    Ok(names)
}

/// Moves the arrivals that are usable and new into the gallery, as yet without templates.
fn admit(
    db: &Connection,
    model: &Model,
    names: Arrivals,
    watch: Watch<'_>,
) -> Step<(Outcomes, Vec<(FaceId, String)>)> {
    let (mut copies, mut outcomes, mut added) = (Copies::load(db)?, Vec::new(), Vec::new());
    let mut routes = rows::routes(db)?;
    let mut arrivals = db.prepare("SELECT * FROM temp.arrivals ORDER BY rowid")?;
    for ((name, source), portrait) in
        names.iter().zip(arrivals.query_and_then([], rows::read_portrait)?)
    {
        watch(Progress { stage: "storing", done: outcomes.len(), total: names.len() })?;
        let portrait = portrait?;
        let route = Route::of(&portrait);
        let usable = route.check_among(&routes).and_then(|()| {
            model.crop(&portrait)?;
            Ok((normalised_name(name)?, portrait.fingerprint()?))
        });
        outcomes.push(match usable {
            Err(refusal) => Err(refusal),
            Ok((name, fingerprint)) => match copies.find(db, &portrait, fingerprint)? {
                Some(copy) if copy.name != name => Err(Refusal::OtherName(copy.name)),
                Some(copy) => {
                    source.iter().try_for_each(|source| source.add(db, copy.face))?;
                    Ok(Enrolled::Already)
                }
                None => {
                    let face = rows::add_face(db, &name, &portrait, fingerprint)?;
                    source.iter().try_for_each(|source| source.add(db, face))?;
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
