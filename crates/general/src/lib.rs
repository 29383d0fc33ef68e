//! The built-in model, for faces with landmarks. [`CARD`] says how it was made.
//!
//! ```
//! use gaborface::{Eyes, Point, Portrait, Size, Verdict};
//! use gaborface_synth::{Person, Shot};
//!
//! let eyes = Eyes::new(Point::new(80.0, 90.0), Point::new(125.0, 92.0));
//! let photo = |shot| Person::new(1).render(&Shot::new(shot, 0.1), Size::new(200, 220), eyes);
//! let face = |shot| Portrait::new(photo(shot).view(), Some(eyes));
//! let found = gaborface_general::model().verify(&face(1)?, &face(2)?, 0.01)?;
//! assert_eq!(found.verdict, Verdict::Same);
//! # Ok::<(), gaborface::Refusal>(())
//! ```

use std::path::Path;
use std::sync::LazyLock;

use gaborface::{Face, Labels, Model, Recipe, Result, Route, TrainOptions, Watcher};

/// The model's file.
pub static BYTES: &[u8] = include_bytes!("../general.model");

/// What the model learned from, whom to credit, and how it does on each kind of photo, in Markdown.
pub const CARD: &str = include_str!("../CARD.md");

/// With crops of fewer people, `best` does no better than `quick`.
const FEWEST_PEOPLE_FOR_BEST: usize = 200;

/// The model. It is read on first use, in a few milliseconds.
pub fn model() -> &'static Model {
    static MODEL: LazyLock<Model> =
        LazyLock::new(|| Model::from_bytes(BYTES).expect("the tests read the same bytes"));
    &MODEL
}

/// The model in a file or, for the name `general` where no file has it, the built-in one.
pub fn load(path: &Path) -> Result<Model> {
    let is_general = path.as_os_str().eq_ignore_ascii_case("general") && !path.is_file();
    if is_general { Ok(model().clone()) } else { Model::load(path) }
}

/// The model that compares faces of this `route` when nothing has been trained: the built-in one,
/// or `quick` for ready-made crops, which may be framed in any way.
pub fn untrained(route: Route) -> Result<Model> {
    match route {
        Route::Landmarks => Ok(model().clone()),
        Route::WholeCrop => Recipe::builtin("quick")?.untrained(),
    }
}

/// How a model is to be made from a user's faces.
#[derive(Debug, Clone)]
pub enum Training {
    /// By [adapting](Model::adapted) the built-in one.
    Adapt,
    /// From nothing.
    Afresh(Box<Recipe>),
}

impl Training {
    /// The way that does at least as well as no training, on faces of this `route` and so many
    /// `people`.
    pub fn suited_to(route: Route, people: usize) -> Result<Self> {
        let name = match route {
            Route::Landmarks => return Ok(Self::Adapt),
            Route::WholeCrop if people < FEWEST_PEOPLE_FOR_BEST => "quick",
            Route::WholeCrop => "best",
        };
        Ok(Self::Afresh(Recipe::builtin(name)?.into()))
    }

    /// The recipe that the model will have.
    pub fn recipe(&self) -> &Recipe {
        match self {
            Self::Adapt => model().recipe(),
            Self::Afresh(recipe) => recipe,
        }
    }

    /// Checks that the model of people with these `labels` will have a threshold, and that making it
    /// should fit in memory. The faces need not have been gathered yet.
    pub fn check(&self, labels: &Labels) -> Result<()> {
        self.recipe().check_people_to_calibrate(labels.classes())?;
        match self {
            Self::Adapt => model().check_memory_to_adapt(labels),
            Self::Afresh(recipe) => recipe.check_memory(labels),
        }
    }

    /// Makes the model, calibrated. See [`TrainOptions::progress`] for the `watcher`.
    pub fn run<'a>(
        &self,
        faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
        labels: &Labels,
        watcher: Option<&Watcher<'_>>,
    ) -> Result<Model> {
        self.recipe().check_people_to_calibrate(labels.classes())?;
        let model = match self {
            Self::Adapt => model().adapted(faces, labels, watcher),
            Self::Afresh(recipe) => recipe.train_with(
                faces,
                labels,
                TrainOptions { calibrate: true, progress: watcher },
            ),
        }?;
        // Copies under two names are left out, which may have left too few.
        self.recipe().check_people_to_calibrate(model.summary().people)?;
        Ok(model)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_is_small_and_is_todays_best() {
        assert!(BYTES.len() <= 6_000_000 && model().template_bytes() <= 1024);
        assert!(model().is_general());
        assert_eq!(model().recipe(), &Recipe::builtin("best").unwrap(), "run general-model again");
        assert!(CARD.contains(&format!("{:08x}", model().fingerprint())), "the card is another's");
    }
}
