//! Refusing a training set that cannot fit, before the memory is taken.

use gaborface_tensor::Size;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::error::{Error, Result};

/// A portrait of a large face, with its colour.
const PORTRAIT_BYTES: f64 = 56e3;

/// Each thread reserves address space for an arena of the allocator and for packing matrices: about
/// twice this, of which [`available_memory`] counts half.
const THREAD_BYTES: u64 = 80 << 20;

pub(crate) fn check(faces: usize, needed: u64) -> Result<()> {
    let threads = if address_space().is_some() { rayon::current_num_threads() as u64 } else { 0 };
    let available = available_memory().saturating_sub(threads * THREAD_BYTES);
    if needed > available { Err(Error::Memory { faces, needed, available }) } else { Ok(()) }
}

/// A model, and the features of the faces that it encodes at once.
pub(crate) fn batch_bytes(faces: usize) -> f64 {
    40e6 + 120e3 * faces.min(1024) as f64
}

/// A portrait, and its crop of this `size`.
pub(crate) fn face_bytes(size: Size) -> f64 {
    PORTRAIT_BYTES + 1.25 * size.area() as f64
}

/// The bytes that this process may take. No limit if the platform does not say.
pub fn available_memory() -> u64 {
    // The program, stacks and the allocator take address space too.
    address_space().map_or(u64::MAX, |cap| cap / 2).min(installed())
}

/// The cap that `ulimit -v` sets.
fn address_space() -> Option<u64> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    None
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
