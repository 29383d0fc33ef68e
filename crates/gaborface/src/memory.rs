//! Refusing a training set that cannot fit, before the memory is taken.

use gaborface_tensor::Labels;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::{Error, Method, Recipe, Result};

pub(crate) fn check(recipe: &Recipe, labels: &Labels) -> Result<()> {
    let (faces, people) = (labels.len() as f64, labels.classes() as f64);
    let needed = match &recipe.method {
        Method::Holistic(method) => method.training_bytes(recipe, faces, people)?,
        Method::Curvature(method) => method.training_bytes(recipe, faces)?,
        Method::Stacked(method) => method.training_bytes(recipe, faces)?,
        Method::Whitened(method) => method.training_bytes(recipe, faces)?,
    } as u64;
    match machine_bytes() {
        // Zero means that this platform does not say.
        available if 0 < available && available < needed => {
            Err(Error::Memory { faces: labels.len(), needed, available })
        }
        _ => Ok(()),
    }
}

/// The machine's memory, or the container's if that is less.
fn machine_bytes() -> u64 {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(memory);
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}
