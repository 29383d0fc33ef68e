use gaborface::Recipe;
use gaborface_gallery::{Eyes, Image, Point, Portrait, Size};
use gaborface_synth::{Person, Shot};

fn eyes(distance: f32, angle: f32) -> Eyes {
    let (dx, dy) = (distance / 2.0 * angle.cos(), distance / 2.0 * angle.sin());
    Eyes::new(Point::new(200.3 - dx, 180.6 - dy), Point::new(200.3 + dx, 180.6 + dy))
}

/// For every built-in recipe, how far the crop of a portrait is from that of its photo.
fn differences(photo: &Image<u8>, eyes: Eyes) -> impl Iterator<Item = u8> {
    let portrait = Portrait::new(photo.view(), Some(eyes)).unwrap();
    Recipe::BUILTIN.into_iter().flat_map(move |name| {
        let recipe = Recipe::builtin(name).unwrap();
        let direct = recipe.crop_face(photo.view(), Some(eyes)).unwrap().into_vec();
        let kept = portrait.crop(&recipe).unwrap().into_vec();
        direct.into_iter().zip(kept).map(|(a, b)| a.abs_diff(b))
    })
}

#[test]
fn a_small_face_loses_nothing_for_any_recipe() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Image::from_fn(Size::new(400, 400), |_, _| random.u8(..));
    for (distance, angle) in [(20.0, 0.0), (41.7, 0.5), (63.0, -0.9)] {
        // The two routes round their coordinates differently.
        assert!(differences(&noise, eyes(distance, angle)).max().unwrap() <= 1);
    }
}

#[test]
fn a_large_face_loses_next_to_nothing() {
    let eyes = eyes(110.0, 0.2);
    let photo = Person::new(1).render(&Shot::new(1, 0.3), Size::new(400, 400), eyes);
    let differences: Vec<f32> = differences(&photo, eyes).map(f32::from).collect();
    assert!(differences.iter().sum::<f32>() < differences.len() as f32);
}

#[test]
fn a_copy_is_known_even_if_its_eyes_were_found_a_little_apart() {
    let (exact, size) = (eyes(60.0, 0.1), Size::new(400, 400));
    let photo = |shot| Person::new(1).render(&Shot::new(shot, 0.3), size, exact);
    let portrait = |shot, eyes| Portrait::new(photo(shot).view(), Some(eyes)).unwrap();
    let astray = eyes(61.5, 0.08).map(|eye| Point::new(eye.x + 1.2, eye.y - 0.9));
    assert!(portrait(1, exact).is_same_picture(&portrait(1, astray)).unwrap());
    assert!(!portrait(1, exact).is_same_picture(&portrait(2, exact)).unwrap());
}

#[test]
fn blank_or_tiny_images_and_absurd_eyes_are_refused() {
    let blank = Image::filled(Size::new(400, 400), 90);
    for eyes in [None, Some(eyes(50.0, 0.0))] {
        assert!(Portrait::new(blank.view(), eyes).unwrap_err().to_string().contains("blank"));
    }
    let photo = crate::picture(1, 1);
    let far = Eyes::new(Point::new(9e3, 9e3), Point::new(9.1e3, 9e3));
    for eyes in [eyes(0.0, 0.0), eyes(0.4, 0.0), eyes(f32::NAN, 0.0), eyes(f32::MAX, 0.0), far] {
        assert!(Portrait::new(photo.view(), Some(eyes)).is_err(), "{eyes:?}");
    }
    for size in [Size::new(0, 0), Size::new(5, 5), Size::new(100, 8)] {
        let error = Portrait::new(photo.view().crop(9, 9, size).unwrap(), None).unwrap_err();
        assert!(error.to_string().contains("too small"), "{error}");
    }
}
