use gaborface::holistic::{Discriminant, Fusion, Holistic};
use gaborface::{Components, Error, Features, Kernel, Labels, Matrix, Method, Note, Recipe};
use gaborface_fusion::FeatureFusion;
use gaborface_kdcv::KdcvParams;
use gaborface_subspace::{PcaParams, linalg};

use crate::{faces, rank1, scores, small};

fn variant(change: impl FnOnce(&mut Holistic)) -> Recipe {
    let mut recipe = small("gabor-lbp");
    let Method::Holistic(method) = &mut recipe.method else { unreachable!() };
    change(method);
    recipe
}

#[test]
fn the_fast_route_scores_as_explicit_pca_and_eq_3_do() {
    let sets = [Features::gabor(), Features::lbp(), Features::Grey {}];
    for components in [Components::All, Components::Energy(0.9)] {
        let recipe = variant(|method| (method.features, method.pca) = (sets.to_vec(), components));
        let (training, labels) = faces(&recipe, 0..8, 0..3);
        let (probes, _) = faces(&recipe, 6..10, 10..12);

        let reduce = |features: &Features| {
            let extract = |faces| recipe.extractor(features).unwrap().extract(faces).unwrap();
            let pca = PcaParams::new(components).fit(extract(&training).view()).unwrap();
            [&training, &probes].map(|faces| pca.transform(extract(faces).view()).unwrap())
        };
        let reduced = sets.each_ref().map(reduce);
        let side = |side: usize| reduced.each_ref().map(|set| set[side].view());
        let fusion = FeatureFusion::fit(&side(0)).unwrap();
        let [joined, joined_probes] = [0, 1].map(|which| fusion.transform(&side(which)).unwrap());
        let kdcv = KdcvParams::default().fit(joined.view(), &labels).unwrap();
        let mut templates: Matrix = kdcv.transform(joined_probes.view()).unwrap();
        linalg::normalise_rows(&mut templates);

        let fast = scores(&recipe.train(&training, &labels).unwrap(), &probes, &probes);
        for (fast, slow) in fast.as_slice().iter().zip(linalg::gram(templates.view()).as_slice()) {
            assert!((fast - slow).abs() < 1e-3, "{fast} {slow}");
        }
    }
}

#[test]
fn every_discriminant_and_fusion_recognises() {
    let discriminants = [
        Discriminant::Dcv {},
        Discriminant::Kpca { kernel: Kernel::default() },
        Discriminant::Lda { components: 100 },
        Discriminant::Kdcv { kernels: vec![Kernel::Polynomial { degree: 3 }] },
    ];
    for discriminant in discriminants {
        for fusion in [Fusion::Feature, Fusion::Decision] {
            let recipe = variant(|method| {
                (method.discriminant, method.fusion) = (discriminant.clone(), fusion)
            });
            let (training, labels) = faces(&recipe, 0..8, 0..4);
            let rate = rank1(&recipe.train(&training, &labels).unwrap(), 0..8);
            assert!(rate > 0.5, "{discriminant:?} {fusion:?}: {rate}");
        }
    }
}

#[test]
fn the_kernel_is_chosen_on_held_out_people_when_there_are_enough() {
    let kernels = vec![Kernel::Gaussian { width: 0.05 }, Kernel::Gaussian { width: 4.0 }];
    let recipe =
        variant(|method| method.discriminant = Discriminant::Kdcv { kernels: kernels.clone() });
    let notes = |people| {
        let (training, labels) = faces(&recipe, 0..people, 0..4);
        recipe.train(&training, &labels).unwrap().summary().notes.clone()
    };
    assert_eq!(notes(64), [Note::KernelChosen(kernels[1])]);
    assert_eq!(notes(6), [Note::KernelAssumed(kernels[0])]);
}

#[test]
fn one_image_a_person_suits_kdcv_but_not_lda() {
    let recipe = small("gabor-lbp");
    let (training, labels) = faces(&recipe, 0..5, 0..1);
    assert_eq!(recipe.train(&training, &labels).unwrap().dimensions(), 4);
    let lda = variant(|method| method.discriminant = Discriminant::Lda { components: 10 });
    assert!(matches!(lda.train(&training, &labels), Err(Error::OneImageEach { .. })));
}

#[test]
fn fisherfaces_learn_from_one_person_with_two_photos_and_two_with_one() {
    let recipe = variant(|method| {
        method.features = vec![Features::Grey {}];
        method.discriminant = Discriminant::Lda { components: 10 };
    });
    let (training, _) = faces(&recipe, 0..3, 0..2);
    let few = [0, 1, 2, 4].map(|face| training[face].clone());
    let model = recipe.train(&few, &Labels::new([0, 0, 1, 2])).unwrap();
    assert!((1..=2).contains(&model.dimensions()));
    assert!(scores(&model, &training, &few).view().is_finite());
}
