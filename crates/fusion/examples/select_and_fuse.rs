//! Selects among simulated classifiers by SFFS, judging each subset by its LLR-fused scores.

use std::io::{Write, stdout};

use gaborface_fusion::{FusionError, LlrParams, Moments, ScoreFusion, Sffs, Step};

const PAIRS: usize = 100_000;
/// Each classifier's gain on genuine pairs, and how much of the shared noise it picks up.
const CLASSIFIERS: [(f32, f32); 5] = [(0.5, 0.3), (0.4, 1.0), (0.4, -1.0), (0.1, 0.0), (0.0, 0.1)];

/// One column of scores for each classifier.
fn simulate(genuine: bool, rng: &mut fastrand::Rng) -> Vec<Vec<f32>> {
    let mut noise = || rng.f32() + rng.f32() + rng.f32() - 1.5;
    let shared: Vec<f32> = (0..PAIRS).map(|_| noise()).collect();
    let column = |(gain, pickup): (f32, f32)| {
        shared
            .iter()
            .map(|shared| gain * f32::from(genuine) + pickup * shared + 0.4 * noise())
            .collect()
    };
    CLASSIFIERS.map(column).into()
}

fn columns<'a>(scores: &'a [Vec<f32>], subset: &[usize]) -> Vec<&'a [f32]> {
    subset.iter().map(|&classifier| scores[classifier].as_slice()).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = fastrand::Rng::with_seed(1);
    let scores = [true, false].map(|genuine| simulate(genuine, &mut rng));
    let all = Vec::from_iter(0..CLASSIFIERS.len());
    let (mut genuine, mut impostor) = (Moments::new(all.len())?, Moments::new(all.len())?);
    genuine.add(&columns(&scores[0], &all))?;
    impostor.add(&columns(&scores[1], &all))?;

    let (mut matches, mut strangers) = (vec![0.0; PAIRS], vec![0.0; PAIRS]);
    let selection = Sffs::default().select(all.len(), |subset| {
        let llr = LlrParams::default()
            .fit_moments(&genuine.select(subset)?, &impostor.select(subset)?)?;
        llr.fuse_into(&columns(&scores[0], subset), &mut matches)?;
        llr.fuse_into(&columns(&scores[1], subset), &mut strangers)?;
        let threshold = *strangers.select_nth_unstable_by(PAIRS / 1000, |a, b| b.total_cmp(a)).1;
        let verified = matches.iter().filter(|&&score| score > threshold).count();
        Ok::<_, FusionError>(verified as f64 / PAIRS as f64)
    })?;
    for Step { change, subset, value } in selection.path {
        writeln!(stdout(), "{change:?}: {subset:?} verifies {:.1}% at 0.1% FAR", 100.0 * value)?;
    }
    Ok(())
}
