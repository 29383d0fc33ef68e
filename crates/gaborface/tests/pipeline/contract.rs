//! One contract test for every built-in recipe.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use gaborface::{
    Error, FaceProblem, Image, ImageView, Labels, Model, Note, Recipe, Size, TrainOptions,
};

use crate::{best_matches, faces, rank1, scores, small};

fn each_recipe(test: impl Fn(&Recipe, &[Image<u8>], &Labels)) {
    for name in Recipe::BUILTIN {
        println!("{name}");
        let recipe = small(name);
        let (faces, labels) = faces(&recipe, 0..6, 0..4);
        test(&recipe, &faces, &labels);
    }
}

#[test]
fn a_model_names_new_shots_and_survives_storage() {
    each_recipe(|recipe, faces, labels| {
        let model = recipe.train(faces, labels).unwrap();
        assert!(rank1(&model, 0..6) > 0.7);
        let all = scores(&model, faces, faces);
        let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert_eq!(scores(&loaded, faces, faces), all);
        assert_eq!(loaded.recipe(), recipe);

        let templates = model.templates(faces).unwrap();
        let stored: Vec<Vec<u8>> = (0..faces.len()).map(|face| templates.to_bytes(face)).collect();
        assert_eq!(stored[0].len(), model.template_bytes());
        assert_eq!(model.templates_from_bytes(&stored).unwrap(), templates);
        let short = model.templates_from_bytes([&stored[0][1..]]);
        assert!(matches!(short, Err(Error::ForeignTemplates)));

        let alone = scores(&model, &faces[5..6], &faces[9..10])[(0, 0)];
        assert!((alone - all[(5, 9)]).abs() < 2e-3 * all[(5, 5)], "{alone} {}", all[(5, 9)]);
        assert_eq!(scores(&model, &[], faces).rows(), 0);
        assert_eq!(scores(&model, faces, &[]).cols(), 0);
    });
}

#[test]
fn a_face_scores_highest_with_itself() {
    each_recipe(|recipe, training, labels| {
        let model = recipe.train(training, labels).unwrap();
        let (faces, _) = faces(recipe, 100..106, 0..2);
        assert_eq!(best_matches(&scores(&model, &faces, &faces)), Vec::from_iter(0..faces.len()));
    });
}

#[test]
fn one_and_two_threads_rank_alike() {
    each_recipe(|recipe, training, labels| {
        let (probes, _) = faces(recipe, 0..8, 20..22);
        let (gallery, _) = faces(recipe, 0..8, 30..31);
        let rank_on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                best_matches(&scores(&recipe.train(training, labels).unwrap(), &probes, &gallery))
            })
        };
        assert_eq!(rank_on(1), rank_on(2));
    });
}

#[test]
fn views_and_floats_work_like_images() {
    each_recipe(|recipe, faces, labels| {
        let model = recipe.train(faces, labels).unwrap();
        let (size, face) = (recipe.crop.size, faces[0].view());
        let padded: Vec<u8> = face.rows().flat_map(|row| [row, &[9, 9, 9]].concat()).collect();
        let strided = ImageView::with_stride(&padded, size, size.width + 3).unwrap();
        let expected = model.templates([face]).unwrap();
        assert_eq!(model.templates([strided]).unwrap(), expected);
        assert_eq!(model.templates([&face.map(f32::from)]).unwrap(), expected);
    });
}

#[test]
fn a_bad_face_is_named_and_never_scored() {
    each_recipe(|recipe, faces, labels| {
        let model = recipe.train(faces, labels).unwrap();
        let (size, good) = (recipe.crop.size, faces[0].view().map(f32::from));
        let problem = |bad: &Image<f32>| match model.templates([&good, bad]) {
            Err(Error::Face { index: 1, problem }) => problem,
            other => panic!("{other:?}"),
        };
        let transposed = Size::new(size.height * 2, size.width / 2);
        for wrong in [Size::new(0, 0), Size::new(5, 5), transposed] {
            let image = Image::from_fn(wrong, |x, y| (x * y) as f32);
            assert_eq!(problem(&image), FaceProblem::Size { expected: size, found: wrong });
        }
        assert_eq!(problem(&Image::filled(size, 77.0)), FaceProblem::Flat);
        let mut spoilt = good.clone();
        spoilt.row_mut(9)[9] = f32::NAN;
        assert_eq!(problem(&spoilt), FaceProblem::NotFinite);

        let mut with_blank = faces.to_vec();
        with_blank[7] = Image::filled(size, 0);
        assert!(matches!(recipe.train(&with_blank, labels), Err(Error::Face { index: 7, .. })));
    });
}

#[test]
fn too_little_to_learn_from_is_a_typed_error() {
    each_recipe(|recipe, faces, labels| {
        assert!(matches!(recipe.train(&faces[1..], labels), Err(Error::LabelCount { .. })));
        for (count, people) in [(0, 0), (4, 1)] {
            match recipe.train(&faces[..count], &Labels::new(vec![0; count])) {
                Ok(_) => assert_eq!(recipe.name, "quick"),
                Err(error) => {
                    assert!(matches!(error, Error::TooFewPeople { found, .. } if found == people))
                }
            }
        }
    });
}

#[test]
fn one_person_with_two_photos_among_others_with_one_is_enough() {
    each_recipe(|recipe, faces, _| {
        let few = [0, 1, 4, 8].map(|face| faces[face].clone());
        let model = recipe.train(&few, &Labels::new([0, 0, 1, 2])).unwrap();
        assert!(scores(&model, faces, &few).view().is_finite());
    });
}

#[test]
fn one_picture_under_two_names_is_left_out_and_named() {
    each_recipe(|recipe, faces, labels| {
        let mut faces = faces.to_vec();
        faces[13] = faces[2].view().map(|pixel| pixel.saturating_add(1));
        faces[5] = faces[4].clone();
        let model = recipe.train(&faces, labels).unwrap();
        assert_eq!(model.summary().notes[0], Note::ConflictingDuplicates(vec![2, 13]));
        assert_eq!(model.summary().faces, if recipe.name == "quick" { 21 } else { 22 });
    });
}

#[test]
fn a_training_set_beyond_any_memory_is_refused_without_its_faces() {
    let labels = Labels::new((0..2_000_000).map(|face| face / 400));
    for name in Recipe::BUILTIN {
        let outcome = Recipe::builtin(name).unwrap().check_memory(&labels);
        assert!(matches!(outcome, Err(Error::Memory { faces: 2_000_000, .. })), "{name}");
    }
}

#[test]
fn a_watcher_can_stop_training_at_any_step() {
    each_recipe(|recipe, faces, labels| {
        let steps = AtomicUsize::new(0);
        let stopping_at = |last: usize| {
            steps.store(0, Ordering::Relaxed);
            let watcher = |_| match steps.fetch_add(1, Ordering::Relaxed) {
                step if step == last => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            };
            let options = TrainOptions { calibrate: false, progress: Some(&watcher) };
            (recipe.train_with(faces, labels, options), steps.load(Ordering::Relaxed))
        };
        let (_, all) = stopping_at(usize::MAX);
        for last in [0, all - 1] {
            assert!(matches!(stopping_at(last), (Err(Error::Interrupted), n) if n == last + 1));
        }
    });
}

#[test]
fn another_models_templates_are_refused_though_they_are_as_long() {
    each_recipe(|recipe, training, labels| {
        let others = faces(recipe, 10..16, 0..4).0;
        let [model, other] = [training, &others].map(|faces| recipe.train(faces, labels).unwrap());
        let [mut own, foreign] = [&model, &other].map(|one| one.templates(&others[..2]).unwrap());
        assert_eq!(model.dimensions(), other.dimensions());
        assert!(matches!(model.scores(&own, &foreign), Err(Error::ForeignTemplates)));
        assert!(matches!(own.append(&foreign), Err(Error::ForeignTemplates)));
    });
}
