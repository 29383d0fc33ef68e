use gaborface::{Image, Method, Model, Note};

use crate::{faces, rank1, scores, small};

#[test]
fn few_people_get_the_sum_rule_and_are_told() {
    let recipe = small("curvature");
    let (training, labels) = faces(&recipe, 0..8, 0..2);
    let model = recipe.train(&training, &labels).unwrap();
    let parts = model.curvature().unwrap();
    assert_eq!(model.summary().notes, [Note::SumRule(parts.wavelets().to_vec())]);
    assert!(parts.selection().is_none());
    // Three wavelets of four blocks, each correlating perfectly with itself.
    assert!((scores(&model, &training[..1], &training[..1])[(0, 0)] - 12.0).abs() < 1e-3);
}

#[test]
fn enough_people_get_sffs_llr_and_plsr() {
    let mut recipe = small("curvature");
    let Method::Curvature(method) = &mut recipe.method else { unreachable!() };
    method.wavelets = vec![(0.0, 0.5), (0.0, 1.0), (0.0, 1.0), (0.1, 0.5)];
    method.blocks.cell = 16;
    let (training, labels) = faces(&recipe, 0..64, 0..4);
    let model = recipe.train(&training, &labels).unwrap();
    let parts = model.curvature().unwrap();
    assert_eq!(model.summary().notes, [Note::WaveletsChosen(parts.wavelets().to_vec())]);
    let selection = parts.selection().unwrap();
    let best_single = selection.single_rates.iter().copied().fold(0.0, f64::max);
    assert!(selection.path.last().unwrap().rate >= best_single);
    assert!(rank1(&model, 100..110) > 0.7);

    let (strangers, _) = faces(&recipe, 100..103, 0..2);
    let all = scores(&model, &strangers, &strangers);
    let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    assert_eq!(scores(&loaded, &strangers, &strangers), all);
    let templates = model.templates(&strangers).unwrap();
    assert_ne!(parts.scores_without_dct(&templates, &templates).unwrap(), all);

    let mut random = fastrand::Rng::with_seed(1);
    let not_faces = [
        Image::from_fn(recipe.crop.size, |_, _| random.u8(..)),
        Image::from_fn(recipe.crop.size, |x, y| (60 * ((x / 3 + y / 7) % 4)) as u8),
    ];
    let weakest_genuine =
        [(0, 1), (2, 3), (4, 5)].map(|pair| all[pair]).into_iter().fold(f32::MAX, f32::min);
    assert!(
        scores(&model, &not_faces, &strangers)
            .as_slice()
            .iter()
            .all(|&score| score < weakest_genuine)
    );
}
