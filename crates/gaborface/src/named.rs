//! Recipes by name.

use std::path::Path;

use gaborface_subspace::Kernel;

use crate::error::{Error, Result};
use crate::methods::Method;
use crate::methods::holistic::Discriminant;
use crate::recipe::Recipe;
use crate::sources::Features;

impl Recipe {
    /// The names of the built-in recipes.
    pub const BUILTIN: [&str; 4] = ["gabor-lbp", "curvature", "best", "quick"];

    /// The names of the variants of `gabor-lbp` that serve as baselines.
    pub const BASELINES: [&str; 6] =
        ["gabor", "lbp", "grey", "gabor-lbp-grey", "eigenfaces", "fisherfaces"];

    /// The built-in recipe or the baseline of this name, in any letter case.
    pub fn builtin(name: &str) -> Result<Self> {
        Self::from_toml(match name.to_lowercase().as_str() {
            "gabor-lbp" => include_str!("../recipes/gabor-lbp.toml"),
            "curvature" => include_str!("../recipes/curvature.toml"),
            "best" => include_str!("../recipes/best.toml"),
            "quick" => include_str!("../recipes/quick.toml"),
            name if Self::BASELINES.contains(&name) => return baseline(name),
            _ => {
                let known = [&Self::BUILTIN[..], &Self::BASELINES].concat().join(", ");
                return Err(Error::UnknownRecipe { name: name.to_owned(), known });
            }
        })
    }

    /// The recipe of this name or, if there is none, the one in this TOML file, whose text `read`
    /// gives.
    pub fn named_or_file<E: ToString>(
        given: &Path,
        read: impl FnOnce(&Path) -> Result<String, E>,
    ) -> Result<Self> {
        Self::named_or_parsed(given, read, Self::from_toml)
    }

    /// The same, with a file read as by [`from_toml_with`](Self::from_toml_with).
    pub fn named_or_file_with<E: ToString>(
        given: &Path,
        read: impl FnOnce(&Path) -> Result<String, E>,
        vectors: &[(&str, usize)],
    ) -> Result<Self> {
        Self::named_or_parsed(given, read, |text| Self::from_toml_with(text, vectors))
    }

    fn named_or_parsed<E: ToString>(
        given: &Path,
        read: impl FnOnce(&Path) -> Result<String, E>,
        parse: impl FnOnce(&str) -> Result<Self>,
    ) -> Result<Self> {
        match Self::builtin(&given.to_string_lossy()) {
            Err(_) if given.exists() => {
                let text = read(given).map_err(|error| Error::RecipeFile(error.to_string()))?;
                let in_file = |error| Error::RecipeFile(format!("{}: {error}", given.display()));
                parse(&text).map_err(in_file)
            }
            named => named,
        }
    }

    /// The same recipe with its one KDCV kernel replaced by the first paper's candidates, among
    /// which training chooses on held-out people. Any other recipe is unchanged.
    pub fn with_kernel_choice(mut self) -> Self {
        if let Method::Holistic(method) = &mut self.method
            && matches!(&method.discriminant, Discriminant::Kdcv { kernels } if kernels.len() == 1)
        {
            method.discriminant = Discriminant::choosing_kernel();
        }
        self
    }
}

fn baseline(name: &str) -> Result<Recipe> {
    let mut recipe = Recipe { name: name.into(), ..Recipe::builtin("gabor-lbp")? };
    if let Method::Holistic(method) = &mut recipe.method {
        let features = |word| match word {
            "gabor" => Features::gabor(),
            "lbp" => Features::lbp(),
            _ => Features::Grey {},
        };
        method.features = name.split('-').map(features).collect();
        let classic = match name {
            "eigenfaces" => Discriminant::Kpca { kernel: Kernel::Linear },
            "fisherfaces" => Discriminant::BASELINE_LDA,
            _ => return Ok(recipe),
        };
        (method.discriminant, recipe.lighting) = (classic, None);
    }
    Ok(recipe)
}
