//! Recipes by name or from a file.

use std::path::Path;

use anyhow::Result;
use gaborface::Recipe;

/// The recipe that `given` names. With `choose_kernel`, one that has a name picks its kernel on
/// held-out training people; a file is taken as written.
pub fn load(given: &str, choose_kernel: bool) -> Result<Recipe> {
    let recipe = Recipe::named_or_file(Path::new(given), |file| gaborface_io::read_text(file))?;
    let is_named = Recipe::builtin(given).is_ok();
    Ok(if choose_kernel && is_named { recipe.with_kernel_choice() } else { recipe })
}
