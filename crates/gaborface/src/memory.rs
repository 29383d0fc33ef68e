//! Refusing a training set that cannot fit, before the memory is taken.

use gaborface_tensor::Labels;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::{Error, Method, Recipe, Result};

pub(crate) fn check(recipe: &Recipe, labels: &Labels, available: u64) -> Result<()> {
    let (faces, people) = (labels.len() as f64, labels.classes() as f64);
    let needed = match &recipe.method {
        Method::Holistic(method) => method.training_bytes(recipe, faces, people)?,
        Method::Curvature(method) => method.training_bytes(recipe, faces)?,
        Method::Stacked(method) => method.training_bytes(recipe, faces)?,
        Method::Whitened(method) => method.training_bytes(recipe, faces)?,
    } as u64;
    if needed > available {
        return Err(Error::Memory { faces: labels.len(), needed, available });
    }
    Ok(())
}

/// The bytes that this process may take. No limit if the platform does not say.
pub(crate) fn available() -> u64 {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if let Some(cap) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        // The program, stacks and the allocator take address space too.
        return (cap / 2).min(installed());
    }
    installed()
}

/// The machine's bytes, or the container's if they are fewer.
fn installed() -> u64 {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(memory);
    match system.total_memory() {
        // `cgroup_limits` would panic.
        0 => u64::MAX,
        machine => system.cgroup_limits().map_or(machine, |limits| limits.total_memory),
    }
}

/// What LDA takes for so many `samples` of `length` values: their copies, and their covariance or
/// Gram matrix with its factors.
pub(crate) fn lda_bytes(samples: f64, length: f64) -> f64 {
    12.0 * samples * length + 28.0 * length.min(samples).powi(2)
}

/// How many of so many `blocks` are fitted at once.
pub(crate) fn at_once(blocks: usize) -> f64 {
    blocks.min(rayon::current_num_threads()) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gigabyte_holds_a_small_set_of_every_recipe_but_no_large_one() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        for name in Recipe::BUILTIN {
            let outcome = |faces: usize| {
                let labels = Labels::new((0..faces).map(|face| face / 4));
                pool.install(|| check(&Recipe::builtin(name).unwrap(), &labels, 1 << 30))
            };
            assert!(outcome(0).is_ok() && outcome(2000).is_ok(), "{name}");
            assert!(matches!(outcome(20_000), Err(Error::Memory { faces: 20_000, .. })), "{name}");
        }
    }
}
