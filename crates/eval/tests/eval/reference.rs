//! The fast routes against the definitions, on seeded scores.

use std::collections::HashSet;

use fastrand::Rng;
use gaborface_eval::{Comparisons, Pairs, Roc};
use gaborface_tensor::Matrix;

/// Smooth, heavily tied, crowded into a few floats, or spread over all of them.
fn score(random: &mut Rng, kind: u64) -> f32 {
    match kind % 4 {
        _ if random.u8(..50) == 0 => f32::NEG_INFINITY,
        0 => random.f32() - 0.5,
        1 => f32::from(random.i8(-3..4)) * if random.bool() { 1.0 } else { -1.0 },
        2 => f32::from_bits(1f32.to_bits() - 200 + random.u32(..400)),
        _ => Some(f32::from_bits(random.u32(..)))
            .filter(|score| score.is_finite())
            .unwrap_or(f32::MAX),
    }
}

#[test]
fn the_roc_matches_counting_at_every_threshold() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let [genuine, impostor] = [150, 700].map(|most| {
            (0..random.usize(1..most)).map(|_| score(&mut random, seed)).collect::<Vec<_>>()
        });
        let roc = Roc::new(&genuine, &impostor).unwrap();
        let accepted = |scores: &[f32], least: f32| {
            scores.iter().filter(|&&score| score >= least).count() as f64 / scores.len() as f64
        };
        let thresholds = genuine.iter().chain(&impostor).filter(|score| score.is_finite());
        let curve: Vec<_> = thresholds
            .map(|&least| (accepted(&impostor, least), accepted(&genuine, least)))
            .collect();
        for far in [0.0, 0.01, 0.1, 0.37, 1.0] {
            let point = roc.at_far(far).unwrap();
            let best = curve
                .iter()
                .filter(|point| point.0 <= far)
                .map(|point| point.1)
                .fold(0.0, f64::max);
            assert_eq!(
                (point.rate, accepted(&genuine, point.threshold)),
                (best, best),
                "seed {seed}"
            );
            assert!(point.far <= far && point.far == accepted(&impostor, point.threshold));
        }
        let win = |own: f32, other: f32| {
            if own.is_finite() && own == other { 0.5 } else { f64::from(own > other) }
        };
        let wins: f64 = genuine
            .iter()
            .flat_map(|&own| impostor.iter().map(move |&other| win(own, other)))
            .sum();
        assert!((roc.auc() - wins / (genuine.len() * impostor.len()) as f64).abs() < 1e-12);
        let best_balance = curve.iter().map(|&(far, vr)| far.max(1.0 - vr)).fold(1.0, f64::min);
        let bound_below = curve.iter().map(|&(far, vr)| far.min(1.0 - vr)).fold(0.0, f64::max);
        let mut ends = curve.iter().chain(&[(0.0, 0.0), (1.0, 1.0)]);
        let is_side_of_tie = ends.any(|&(far, vr)| (far + 1.0 - vr) / 2.0 == roc.eer());
        assert!(
            is_side_of_tie || (bound_below - 1e-12..=best_balance + 1e-12).contains(&roc.eer())
        );
    }
}

#[test]
fn many_genuine_scores_match_a_binary_search() {
    let mut random = Rng::with_seed(1);
    let [genuine, mut impostor] =
        [140_000, 600_000].map(|count| (0..count).map(|_| random.f32() - 0.3).collect::<Vec<_>>());
    let roc = Roc::new(&genuine, &impostor).unwrap();
    impostor.sort_unstable_by(f32::total_cmp);
    let twice_the_wins = |&own: &f32| {
        impostor.partition_point(|&other| other < own)
            + impostor.partition_point(|&other| other <= own)
    };
    assert_eq!(
        roc.auc(),
        genuine.iter().map(twice_the_wins).sum::<usize>() as f64 / (2.0 * 140_000.0 * 600_000.0)
    );
}

#[test]
fn every_choice_of_pairs_matches_the_reference() {
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        // The larger size is shared between threads.
        let size = if seed < 6 { 45 } else { 200 };
        let people: Vec<usize> = (0..size).map(|_| 1000 * random.usize(..9)).collect();
        let mask = Matrix::from_fn(size, size, |row, col| {
            if row % 2 == 0 { random.u8(..3) } else { u8::from(col > row) }
        });
        for choice in
            [Pairs::All, Pairs::UpperTriangle, Pairs::OffDiagonal, Pairs::Mask(mask.view())]
        {
            let used = |row: usize, col: usize| match choice {
                Pairs::All => true,
                Pairs::UpperTriangle => col > row,
                Pairs::OffDiagonal => col != row,
                Pairs::Mask(_) => mask[(row, col)] != 0,
            };
            let scores = Matrix::from_fn(size, size, |row, col| {
                if used(row, col) { score(&mut random, seed) } else { f32::NAN }
            });
            let (mut genuine, mut impostor, mut ranks) = (Vec::new(), Vec::new(), Vec::new());
            for (row, scores) in scores.iter_rows().enumerate() {
                let (own, others): (Vec<_>, Vec<_>) = (0..size)
                    .filter(|&col| used(row, col))
                    .partition(|&col| people[col] == people[row]);
                genuine.extend(own.iter().map(|&col| scores[col]));
                impostor.extend(others.iter().map(|&col| scores[col]));
                if let Some(best) = own.iter().map(|&col| scores[col]).reduce(f32::max) {
                    let rivals: HashSet<_> = others
                        .iter()
                        .filter(|&&col| scores[col] >= best)
                        .map(|&col| people[col])
                        .collect();
                    ranks.push((row, best.is_finite().then_some(rivals.len() + 1)));
                }
            }
            let pairs = Comparisons::new(scores.view(), &people, &people)
                .unwrap()
                .with_pairs(choice)
                .unwrap();
            assert_eq!(pairs.roc().unwrap(), Roc::new(&genuine, &impostor).unwrap());
            assert_eq!(pairs.cmc().unwrap().ranks().collect::<Vec<_>>(), ranks);

            let saved = pairs.to_mask();
            let nameless = Comparisons::from_mask(scores.view(), saved.view()).unwrap();
            assert_eq!(nameless.roc().unwrap(), pairs.roc().unwrap());
            assert_eq!(nameless.cmc().unwrap().hits(), pairs.cmc().unwrap().hits());
        }
    }
}
