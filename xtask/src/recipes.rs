//! Recipes by name or from a file.

use std::path::Path;

use anyhow::{Context, Result, bail};
use gaborface::holistic::Discriminant;
use gaborface::{Features, Kernel, Method, Recipe};

/// Variants of `gabor-lbp` that protocols are compared with.
const VARIANTS: [&str; 6] = ["gabor", "lbp", "grey", "gabor-lbp-grey", "eigenfaces", "fisherfaces"];

/// The recipe that `given` names: a built-in one, a variant or a TOML file. With `choose_kernel`,
/// one that has a name picks its kernel on held-out training people; a file is taken as written.
pub fn load(given: &str, choose_kernel: bool) -> Result<Recipe> {
    let name = given.to_lowercase();
    let named = if Recipe::BUILTIN.contains(&&*name) {
        Recipe::builtin(&name)?
    } else if VARIANTS.contains(&&*name) {
        variant(name)?
    } else if Path::new(given).exists() {
        return Recipe::from_toml(&gaborface_io::read_text(given)?).context(given.to_owned());
    } else {
        let names = [&Recipe::BUILTIN[..], &VARIANTS].concat().join(", ");
        bail!("there is no recipe or file `{given}`; give a TOML file or one of: {names}");
    };
    Ok(if choose_kernel { named.with_kernel_choice() } else { named })
}

fn variant(name: String) -> Result<Recipe> {
    let mut recipe = Recipe { name, ..Recipe::builtin("gabor-lbp")? };
    if let Method::Holistic(method) = &mut recipe.method {
        let features = |word| match word {
            "gabor" => Features::gabor(),
            "lbp" => Features::lbp(),
            _ => Features::Grey {},
        };
        method.features = recipe.name.split('-').map(features).collect();
        let classic = match &*recipe.name {
            "eigenfaces" => Discriminant::Kpca { kernel: Kernel::Linear },
            "fisherfaces" => lda(),
            _ => return Ok(recipe),
        };
        (method.discriminant, recipe.lighting) = (classic, None);
    }
    Ok(recipe)
}

/// LDA wherever it is a baseline. Tan and Triggs do not give the size of its PCA.
pub fn lda() -> Discriminant {
    Discriminant::Lda { components: 500 }
}
