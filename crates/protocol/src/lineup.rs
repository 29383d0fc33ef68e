//! All that one command compares: recipes, other recognisers, their fusions and the papers' studies.

use std::ops::ControlFlow;
use std::path::Path;

use gaborface::{Geometry, Model, Progress, Recipe, Size};

use crate::study::{self, Observations};
use crate::{Cosine, Result, Results, Study, TrialData};
use crate::{Error, Experiment, Fused, Options, Protocol, RecipeRunner, Recogniser, Reporter};

/// What is run on one protocol.
#[derive(Default)]
pub struct Lineup<'a> {
    /// The recipes.
    pub recipes: Vec<Recipe>,
    /// Any other recognisers.
    pub others: Vec<Box<dyn Recogniser>>,
    /// Pairs of those to be [`Fused`], each written `NAME+NAME`.
    pub fusions: Vec<String>,
    /// Each is made on the first recipe that suits it.
    pub studies: Vec<Study>,
    /// Where each recipe saves its first trial's model.
    pub model_file: Option<&'a Path>,
}

impl Lineup<'_> {
    /// These `recipes` and those that the `studies` need, and the [`Cosine`] of each of the
    /// `vectors`. With none of those, it is `gabor-lbp`.
    pub fn of_benchmark<'v>(
        recipes: Vec<Recipe>,
        vectors: impl IntoIterator<Item = &'v str>,
        fusions: Vec<String>,
        studies: Vec<Study>,
    ) -> Result<Self> {
        let others = vectors.into_iter().map(|name| Box::new(Cosine(name.into())) as _).collect();
        let mut lineup = Self { recipes, others, fusions, studies, model_file: None };
        lineup.add_studied_recipes(Recipe::builtin)?;
        if lineup.recipes.is_empty() && lineup.others.is_empty() {
            lineup.recipes.push(Recipe::builtin("gabor-lbp")?);
        }
        Ok(lineup)
    }

    /// Adds the built-in recipe of each study that no recipe suits, as `load` gives it.
    pub fn add_studied_recipes<E>(
        &mut self,
        load: impl Fn(&str) -> Result<Recipe, E>,
    ) -> Result<(), E> {
        for study in &self.studies {
            if !self.recipes.iter().any(|recipe| study.suits(recipe)) {
                self.recipes.push(load(study.recipe())?);
            }
        }
        Ok(())
    }

    /// A crop that covers every recipe's, at the finest of their scales.
    pub fn crop(&self) -> Geometry {
        let crops = self.recipes.iter().map(|recipe| recipe.crop).chain([Geometry::SQUARE]);
        let eye_distance = crops.clone().map(|crop| crop.eye_distance).fold(0.0, f32::max);
        let most = |length: fn(&Geometry) -> f32| {
            let scaled = crops.clone().map(|crop| length(&crop) * eye_distance / crop.eye_distance);
            scaled.fold(0.0, f32::max)
        };
        let eye_row = most(|crop| crop.eye_row);
        let width = most(|crop| crop.size.width as f32);
        let height = eye_row + most(|crop| crop.size.height as f32 - crop.eye_row);
        Geometry::new(
            Size::new(width.ceil() as usize, height.ceil() as usize),
            eye_distance,
            eye_row,
        )
    }

    /// Checks all that can be checked, and then runs everything. `watch` is told of each step and of
    /// whose it is, and can stop the work.
    pub fn run<'p>(
        &self,
        protocol: &'p Protocol,
        options: Options,
        watch: &(dyn Fn(&str, Progress) -> ControlFlow<()> + Sync),
    ) -> Result<Results<'p>> {
        let fusions =
            self.fusions.iter().map(|given| self.fusion(given)).collect::<Result<Vec<_>>>()?;
        let others =
            self.others.iter().map(|other| &**other).chain(fusions.iter().map(|one| one as _));
        let runners = self
            .recipes
            .iter()
            .map(|recipe| RecipeRunner { model_file: self.model_file, ..recipe.into() });
        let of = |name: String| move |cause| Error::Of { name, cause: Box::new(cause) };
        let mut experiment = Experiment::new(protocol, options)?;
        runners.clone().try_for_each(|one| experiment.check(&one).map_err(of(one.name())))?;
        others.clone().try_for_each(|one| experiment.check(one).map_err(of(one.name())))?;

        let mut waiting = self.studies.clone();
        waiting.sort_unstable();
        waiting.dedup();
        for runner in runners {
            let (name, recipe) = (runner.name(), runner.recipe);
            let studies: Vec<Study> = waiting.extract_if(.., |study| study.suits(recipe)).collect();
            let observations = Observations::default();
            let observe = |model: &Model, data: &TrialData<'_>| observations.add(model, data);
            let inspector = studies.contains(&Study::Wavelets).then_some(&observe as _);
            let outcome = experiment
                .run(&RecipeRunner { inspector, ..runner }, Some(&|step| watch(&name, step)));
            let (run, faces) = outcome.map_err(of(name))?;
            if !studies.is_empty() {
                let progress = Reporter(Some(&|step| watch("studies", step)));
                let sections = study::run(&studies, recipe, faces, run, &observations, progress)?;
                experiment.add(sections)?;
            }
        }
        for other in others {
            let name = other.name();
            let outcome = experiment.run(other, Some(&|step| watch(&name, step)));
            outcome.map_err(of(name))?;
        }
        experiment.finish()
    }

    fn fusion(&self, given: &str) -> Result<Fused<'_>> {
        let recipes = self.recipes.iter().map(|recipe| recipe as &dyn Recogniser);
        let all = recipes.chain(self.others.iter().map(|other| &**other as _));
        let mut pairs =
            all.clone().flat_map(|first| all.clone().map(move |second| Fused([first, second])));
        pairs.find(|pair| pair.name().eq_ignore_ascii_case(given)).ok_or_else(|| Error::Fusion {
            given: given.into(),
            known: Vec::from_iter(all.clone().map(|one| one.name())).join(", "),
        })
    }
}
