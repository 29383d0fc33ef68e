//! A model's file is refused, or gives errors or finite numbers.

#![no_main]

use gaborface::{Image, Model, Result};
use libfuzzer_sys::Corpus;

/// The magic bytes and the version, then the recipe's length.
const RECIPE_LENGTH: std::ops::Range<usize> = 20..28;
/// A larger crop is loaded but not used, which would take too long.
const MOST_PIXELS: usize = 64 * 64;

// Only models that load are kept, or most of the time would go on faults in their TOML.
libfuzzer_sys::fuzz_target!(init: use_one_thread(), |bytes: &[u8]| -> Corpus {
    let Ok(model) = Model::from_bytes(&repaired(bytes).unwrap_or_else(|| bytes.to_vec())) else {
        return Corpus::Reject;
    };
    if model.recipe().crop.size.area() <= MOST_PIXELS {
        let _ = exercise(&model);
    }
    Corpus::Keep
});

// Most ordinary mutations shift the learned values, which then cannot be decoded. So half of the
// time an extreme number is written over some of them instead.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let Some(learned) = recipe_end(&bytes[..size]).filter(|end| end + 8 < size && random.bool())
    else {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    };
    let extreme = [f64::NAN, f64::INFINITY, 1e300, 3e38, 1e19, 1e-20, 1e-44, 0.0, -1.0, -3e38];
    let extreme = extreme[random.usize(..extreme.len())];
    let number = match random.u8(..4) {
        0 => random.u64(..9).to_le_bytes().to_vec(),
        1 => (u64::MAX >> random.u8(..64)).to_le_bytes().to_vec(),
        2 => extreme.to_le_bytes().to_vec(),
        _ => (extreme as f32).to_le_bytes().to_vec(),
    };
    bytes[random.usize(learned..=size - 8)..][..number.len()].copy_from_slice(&number);
    size
});

/// Other threads would make the coverage of one input vary.
fn use_one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// The recipe is taken to end with the last line feed before the first zero byte.
fn recipe_end(bytes: &[u8]) -> Option<usize> {
    let text = bytes.get(RECIPE_LENGTH.end..)?.split(|&byte| byte == 0).next()?;
    Some(RECIPE_LENGTH.end + text.iter().rposition(|&byte| byte == b'\n')? + 1)
}

/// The file with a true checksum and recipe length, so that a mutation gets past them.
fn repaired(bytes: &[u8]) -> Option<Vec<u8>> {
    let length = (recipe_end(bytes)? - RECIPE_LENGTH.end) as u64;
    let mut bytes = bytes.to_vec();
    bytes[RECIPE_LENGTH].copy_from_slice(&length.to_le_bytes());
    let (summed, sum) = bytes.split_last_chunk_mut()?;
    *sum = crc32fast::hash(summed).to_le_bytes();
    Some(bytes)
}

fn exercise(model: &Model) -> Result<()> {
    if let Ok(threshold) = model.threshold(0.01, 10) {
        assert!(threshold.score.is_finite());
    }
    model.summary().notes.iter().for_each(|note| drop(note.to_string()));
    let face = Image::from_fn(model.recipe().crop.size, |x, y| (37 * x + 11 * y * y + x * y) as u8);
    let templates = model.templates([&face])?;
    assert!(templates.values(0).iter().all(|value| value.is_finite()));
    let stored = model.templates_from_bytes([templates.to_bytes(0)]).unwrap();
    assert!(model.scores(&templates, &stored)?[(0, 0)].is_finite());
    Ok(())
}
