//! Which model a gallery takes, and what it keeps for the next.

use gaborface::{Face, Landmarks, NamedVector, Recipe};
use gaborface_gallery::{Cause, Enrolled, ModelChoice, Point, Portrait, Refusal, Size};
use gaborface_synth::CROP_EYES;

use crate::{Fixture, face, faces, picture};

/// With colour, five landmarks and a vector.
fn detected(person: u64, shot: u64) -> Portrait {
    let grey = picture(person, shot);
    let colour = grey.view().map(|level| [level, level / 2, level / 3]);
    let points = [(32., 40.), (95., 40.), (68., 76.), (39., 104.), (89., 105.)];
    let landmarks =
        Landmarks { eyes: CROP_EYES, points: Some(points.map(|(x, y)| Point::new(x, y))) };
    let vectors = [NamedVector { name: "theirs".into(), values: vec![person as f32, 1.0] }];
    let face = Face::from(&grey).with_colour(colour.view()).with_vectors(&vectors);
    Portrait::of(face.with_landmarks(Some(landmarks))).unwrap()
}

#[test]
fn a_new_gallery_takes_the_built_in_model_for_landmarks_and_keeps_its_route() {
    let mut fixture = Fixture::new(0, 0);
    let outcomes = fixture.gallery.enroll([("Ada", detected(0, 0)), ("Bo", face(1, 0))]).unwrap();
    assert!(matches!(outcomes[..], [Ok(Enrolled::Added), Err(Refusal::LandmarksEnrolled)]));
    let model = fixture.gallery.model().unwrap();
    assert!(model.is_general() && !fixture.gallery.learns().unwrap());
    // The template was made from the stored portrait, so all of that was kept.
    let templates = model.templates([&detected(0, 0)]).unwrap();
    assert_eq!(
        fixture.best(&detected(0, 0)).1,
        model.scores(&templates, &templates).unwrap()[(0, 0)]
    );

    let mut of_crops = Fixture::new(1, 1);
    let outcomes = of_crops.gallery.enroll([("Ada", detected(5, 0))]).unwrap();
    assert!(
        matches!(outcomes[..], [Err(Refusal::CropsEnrolled)]) && of_crops.gallery.learns().unwrap()
    );
}

#[test]
fn a_gallery_that_was_told_to_learn_goes_on_learning() {
    let mut fixture = Fixture::new(0, 0);
    fixture.gallery.enroll_with(faces(0, 0), ModelChoice::Learn).unwrap();
    fixture.gallery.enroll([("Ada", detected(0, 0))]).unwrap();
    assert!(fixture.gallery.learns().unwrap());
}

#[test]
fn stored_vectors_serve_a_later_recipe_but_a_wider_crop_is_refused() {
    let mut fixture = Fixture::new(0, 0);
    fixture.gallery.enroll([("Ada", detected(0, 0)), ("Bo", detected(9, 0))]).unwrap();
    let text = Recipe::builtin("quick").unwrap().to_toml().unwrap();
    let recipe = Recipe::from_toml(&format!(
        "{text}\n[[method.maps]]\nkind = 'outside'\nname = 'theirs'\nlength = 2"
    ));
    let recipe = recipe.unwrap();
    fixture
        .gallery
        .enroll_with(faces(0, 0), ModelChoice::Trained(&recipe.untrained().unwrap()))
        .unwrap();
    assert_eq!(fixture.best(&detected(9, 1)).0, "Bo");

    let wide = Recipe { crop: recipe.crop.with_size(Size::new(160, 160)), ..recipe };
    let error =
        fixture.gallery.enroll_with(faces(0, 0), ModelChoice::Trained(&wide.untrained().unwrap()));
    assert!(matches!(error.unwrap_err().cause, Cause::CropTooLarge));
}
