use fastrand::Rng;
use gaborface_eval::{Bootstrap, Comparisons, Interval, Pairs, Roc};
use gaborface_tensor::Matrix;

#[test]
fn copies_of_a_probe_do_not_narrow_the_interval() {
    let people: Vec<usize> = (0..100).collect();
    let hits: Vec<bool> = people.iter().map(|person| person % 2 == 0).collect();
    let once = Bootstrap::default().share_interval(&hits, &people).unwrap();
    // 0.5 ± 1.96 √(0.25 / 100).
    assert!((once.low - 0.402).abs() < 0.02 && (once.high - 0.598).abs() < 0.02, "{once:?}");
    assert_eq!(Bootstrap::default().share_interval(&hits.repeat(9), &people.repeat(9)), Ok(once));
    assert!(
        Bootstrap::default().with_resamples(0).with_seed(0).share_interval(&hits, &people).is_err()
    );
}

/// One resample, with every score copied as often as its people were drawn.
fn literal_resample(
    scores: &Matrix,
    people: &[usize],
    used: &Matrix<u8>,
    far: f64,
    seed: u64,
) -> f64 {
    let count = people.iter().max().unwrap() + 1;
    let (mut random, mut weights) = (Rng::with_seed(seed).fork(), vec![0; count]);
    (0..count).for_each(|_| weights[random.u64(..count as u64) as usize] += 1);
    let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
    for (row, &probe) in people.iter().enumerate() {
        for (col, &other) in people.iter().enumerate().filter(|&(col, _)| used[(row, col)] != 0) {
            let (list, copies) =
                if probe == other { (&mut genuine, 1) } else { (&mut impostor, weights[other]) };
            list.extend(vec![scores[(row, col)]; copies * weights[probe]]);
        }
    }
    Roc::new(&genuine, &impostor).unwrap().at_far(far).unwrap().rate
}

#[test]
fn weighted_resamples_match_literal_ones() {
    let mut random = Rng::with_seed(3);
    let people: Vec<usize> = (0..200).map(|face| face % 10).collect();
    // Person 0 holds the top impostor scores, so resamples without them must look further down.
    let scores = Matrix::from_fn(200, 200, |row, col| {
        let boost = people[row] == people[col] || people[row] == 0 || people[col] == 0;
        f32::from(random.u8(..100)) + if boost { 60.0 } else { 0.0 }
    });
    let mask = Matrix::from_fn(200, 200, |_, _| random.u8(..4));
    for choice in [Pairs::All, Pairs::UpperTriangle, Pairs::OffDiagonal, Pairs::Mask(mask.view())] {
        let pairs =
            Comparisons::new(scores.view(), &people, &people).unwrap().with_pairs(choice).unwrap();
        for (seed, far) in (0..12).zip([0.001, 0.02, 1.0].into_iter().cycle()) {
            let rate = literal_resample(&scores, &people, &pairs.to_mask(), far, seed);
            let interval =
                pairs.vr_interval(far, Bootstrap::default().with_resamples(1).with_seed(seed));
            assert_eq!(interval, Ok(Interval { low: rate, high: rate }), "seed {seed}");
        }
    }
}

#[test]
fn two_people_are_enough_and_threads_change_nothing() {
    let scores = Matrix::from_rows([[0.9, 0.5], [0.6, 0.4]]).unwrap();
    let pairs = Comparisons::new(scores.view(), &[0, 1], &[0, 1]).unwrap();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let interval = pool.install(|| pairs.vr_interval(0.0, Bootstrap::default()));
        assert_eq!(interval, Ok(Interval { low: 0.5, high: 0.5 }));
    }
}
