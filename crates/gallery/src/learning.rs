//! Keeping the model and the templates in step with who is enrolled.

use std::collections::HashSet;

use gaborface::{Labels, Model, Portrait, Progress, Recipe, TrainOptions};
use rusqlite::Connection;

use crate::error::{Cause, Step};
use crate::rows::{self, FaceId, Record};
use crate::watcher::{Watch, as_flow};

/// Up to this many faces, every change is learned from.
const SMALL: u32 = 300;

/// A larger gallery relearns once it has grown by this factor.
const GROWTH: f64 = 1.25;

/// The most faces that are learned from.
pub(crate) const SAMPLE: usize = 1500;

/// A sample takes at least this many of a chosen person's faces, if they have them.
const FEWEST_EACH: usize = 4;

/// Faces whose portraits are held at once.
pub(crate) const BATCH: usize = 256;

/// Whether a gallery that learns has changed enough to do so again.
pub(crate) fn is_due(db: &Connection) -> Step<bool> {
    let faces = rows::face_count(db)?;
    let is_due = |then| faces <= SMALL || f64::from(faces) >= GROWTH * f64::from(then);
    Ok(rows::learned_at(db)?.is_some_and(is_due))
}

/// Learns the recipe `quick` from the enrolled faces, and makes all their templates again.
pub(crate) fn relearn(db: &Connection, watch: Watch<'_>) -> Step<Model> {
    watch(Progress { stage: "learning", done: 0, total: 1 })?;
    let faces = rows::names(db)?;
    let labels = Labels::new(faces.iter().map(|(_, name)| name));
    let chosen = sample(&labels, SAMPLE);
    let training: Vec<FaceId> = chosen.iter().map(|&index| faces[index].0).collect();

    let watcher = as_flow(watch);
    let options = TrainOptions { calibrate: true, progress: Some(&watcher) };
    let (portraits, labels) = (portraits(db, &training)?, labels.select(&chosen));
    let model = Recipe::builtin("quick")?.train_with(&portraits, &labels, options)?;
    rows::set_model(db, &model.to_bytes()?, Some(faces.len() as u32))?;
    make_templates(db, &model, faces, &training.into_iter().collect(), watch)?;
    Ok(model)
}

/// Moves the gallery to a trained model, whose file has these `bytes`. Returns whether it had another.
pub(crate) fn adopt(db: &Connection, model: &Model, bytes: &[u8], watch: Watch<'_>) -> Step<bool> {
    if rows::learned_at(db)?.is_none() && rows::model_bytes(db)? == bytes {
        return Ok(false);
    }
    let faces = rows::names(db)?;
    // They were all cut out alike, or larger for an earlier model.
    let oldest = faces.iter().map(|&(face, _)| face).min();
    if oldest
        .map(|face| rows::portrait(db, face))
        .transpose()?
        .is_some_and(|kept| !kept.covers(&model.recipe().crop))
    {
        return Err(Cause::CropTooLarge);
    }
    rows::set_model(db, bytes, None)?;
    make_templates(db, model, faces, &HashSet::new(), watch)?;
    Ok(true)
}

pub(crate) fn make_templates(
    db: &Connection,
    model: &Model,
    mut faces: Vec<(FaceId, String)>,
    training: &HashSet<FaceId>,
    watch: Watch<'_>,
) -> Step<()> {
    // This is their order in the file.
    faces.sort_unstable();
    for (index, batch) in faces.chunks(BATCH).enumerate() {
        watch(Progress { stage: "templates", done: index * BATCH, total: faces.len() })?;
        let ids: Vec<FaceId> = batch.iter().map(|&(face, _)| face).collect();
        let templates = model.templates(&portraits(db, &ids)?)?;
        for (row, (face, name)) in batch.iter().cloned().enumerate() {
            let (is_learned, template) = (training.contains(&face), templates.to_bytes(row));
            Record { face, name, is_learned, template }.update(db)?;
        }
    }
    Ok(())
}

pub(crate) fn portraits(db: &Connection, faces: &[FaceId]) -> Step<Vec<Portrait>> {
    faces.iter().map(|&face| rows::portrait(db, face)).collect()
}

/// At most `most` faces, about equally many a person. People with several come first, since only
/// they show how one person's faces vary.
fn sample(labels: &Labels, most: usize) -> Vec<usize> {
    if labels.len() <= most {
        return (0..labels.len()).collect();
    }
    let mut people = labels.members();
    let supply = |each: usize| people.iter().map(|faces| faces.len().min(each)).sum::<usize>();
    let each = (FEWEST_EACH..most).find(|&each| supply(each) >= most).unwrap_or(most);

    let mut random = fastrand::Rng::with_seed(0);
    random.shuffle(&mut people);
    people.iter_mut().for_each(|faces| random.shuffle(faces));
    people.sort_by_key(|faces| faces.len() == 1);
    people.into_iter().flat_map(|faces| faces.into_iter().take(each)).take(most).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many faces the sample takes of each person, when they have `counts`.
    fn taken(counts: &[usize], most: usize) -> Vec<usize> {
        let people = counts.iter().enumerate().flat_map(|(person, &count)| vec![person; count]);
        let labels = Labels::new(people);
        let mut taken = vec![0; counts.len()];
        sample(&labels, most).into_iter().for_each(|face| taken[labels.ids()[face]] += 1);
        taken
    }

    #[test]
    fn the_sample_is_even_and_prefers_people_with_several_faces() {
        assert_eq!(taken(&[1, 9, 2], 12), [1, 9, 2]);
        assert_eq!(taken(&[500, 40, 2], 22), [10, 10, 2]);
        assert_eq!(taken(&[1, 1, 9, 1, 2, 1, 3, 1], 9), [0, 0, 4, 0, 2, 0, 3, 0]);
        assert_eq!(taken(&[1; 30], 10).iter().sum::<usize>(), 10);
        assert_eq!(taken(&[30], 10), [10]);
    }
}
