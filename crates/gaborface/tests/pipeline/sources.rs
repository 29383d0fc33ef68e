//! Every method on every kind of feature, and faces with colour, landmarks and vectors.

use gaborface::{
    Error, Eyes, Face, Geometry, Image, Labels, Landmarks, NamedVector, Point, Portrait, Recipe,
    Rgb, Size,
};
use gaborface_synth::{Person, Shot};

use crate::{best_matches, faces, rank1, small};

/// A recipe of the method in `builtin`, with `sets` in place of its features.
fn with_sets(builtin: &str, sets: &str) -> Recipe {
    let mut recipe: toml::Table = small(builtin).to_toml().unwrap().parse().unwrap();
    let key = if builtin == "gabor-lbp" { "features" } else { "maps" };
    recipe["method"][key] =
        format!("sets = [{sets}]").parse::<toml::Table>().unwrap()["sets"].clone();
    if builtin == "best" {
        recipe["method"]["fill_up_to"] = 0.into();
    }
    Recipe::from_toml(&recipe.to_string()).unwrap()
}

#[test]
fn every_method_learns_from_every_kind_of_feature() {
    for builtin in ["gabor-lbp", "best", "quick"] {
        for set in [
            "{ kind = 'lbp', cell = [16, 16] }",
            "{ kind = 'dct', region = [16, 16] }",
            "{ kind = 'gabor', stride = 8 }",
            "{ kind = 'maps', filter = { edges = 8 }, surround = 0.5 }",
        ] {
            let recipe = with_sets(builtin, set);
            let (training, labels) = faces(&recipe, 0..6, 0..4);
            let rate = rank1(&recipe.train(&training, &labels).unwrap(), 0..6);
            assert!(rate > 0.4, "{builtin} on {set}: {rate}");
        }
    }
}

#[test]
fn outside_vectors_tell_apart_faces_that_look_the_same() {
    for builtin in ["gabor-lbp", "best", "quick"] {
        let recipe = with_sets(builtin, "{ kind = 'outside', name = 'Theirs', length = 8 }");
        let (images, labels) = (faces(&recipe, 0..1, 0..16).0, Labels::new((0..16).map(|i| i / 4)));
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = |face: usize| {
            let values = (0..8).map(|k| f32::from(k == face / 4) + 0.1 * random.f32()).collect();
            [NamedVector { name: "theirs".into(), values }]
        };
        let vectors = Vec::from_iter((0..16).map(&mut vector));
        let all = Vec::from_iter((0..16).map(|i| Face::from(&images[i]).with_vectors(&vectors[i])));
        let model = recipe.train(&all, &labels).unwrap();
        let templates = model.templates(&all).unwrap();
        let scores =
            model.scores(&templates.select(&[1, 5, 9, 13]), &templates.select(&[0, 4, 8, 12]));
        assert_eq!(best_matches(&scores.unwrap()), [0, 1, 2, 3], "{builtin}");
        let error = model.templates([all[0], Face::from(&images[1])]).unwrap_err();
        assert!(
            matches!(error, Error::Face { index: 1, .. }) && error.to_string().contains("theirs")
        );
    }
}

/// `grey` with one cheek in a colour that depends on `person`.
fn tinted(grey: &Image<u8>, person: usize) -> Image<Rgb> {
    Image::from_fn(grey.size(), |x, y| {
        let level = grey.view().at(x, y);
        let mut pixel = [level, level - level / 8, level - level / 4];
        pixel[person % 3] /= if y / 16 == person / 3 && x < 16 { 2 } else { 1 };
        pixel
    })
}

#[test]
fn colour_counts_where_there_is_any_and_a_grey_photo_still_matches() {
    let recipe = with_sets("best", "{ filter = { edges = 8 } }, { kind = 'colour' }");
    let (greys, labels) = faces(&recipe, 0..9, 0..4);
    let colours = Vec::from_iter((0..36).map(|i| tinted(&greys[i], i / 4)));
    let coloured =
        |face: usize, colour: usize| Face::from(&greys[face]).with_colour(colours[colour].view());
    let model = recipe.train((0..36).map(|i| coloured(i, i)), &labels).unwrap();
    let as_rgb = greys[1].view().map(|level| [level; 3]);
    let grey = Face::from(&greys[1]);
    let probes = [coloured(1, 1), coloured(1, 17), grey, grey.with_colour(as_rgb.view())];
    let gallery = model.templates((0..9).map(|person| coloured(4 * person, 4 * person))).unwrap();
    let scores = model.scores(&model.templates(probes).unwrap(), &gallery).unwrap();
    assert!(scores[(0, 0)] > scores[(1, 0)] && scores[(1, 4)] > scores[(0, 4)]);
    assert_eq!((best_matches(&scores)[2], scores.row(2)), (0, scores.row(3)));

    let of_greys = recipe.train(&greys, &labels).unwrap();
    let templates = of_greys.templates(probes).unwrap();
    assert_eq!(templates.values(0), templates.values(2), "it learned nothing of colour");
}

#[test]
fn a_portrait_gives_the_crop_that_its_photo_does() {
    let eyes = Eyes::new(Point::new(180.0, 190.0), Point::new(222.0, 194.0));
    let points = [(180., 191.), (222., 195.), (206., 218.), (181., 234.), (214., 237.)];
    let landmarks = Landmarks { eyes, points: Some(points.map(|(x, y)| Point::new(x, y))) };
    let mut random = fastrand::Rng::with_seed(1);
    let photo = Person::new(1).render(&Shot::new(1, 0.3), Size::new(400, 400), eyes);
    let photo = photo.view().map(|level| level / 2 + random.u8(..100));
    let face = Face::from(&photo).with_landmarks(Some(landmarks));
    let best = Recipe::builtin("best").unwrap();
    let crop = Geometry::new(Size::new(192, 192), 38.0, 80.0);
    let wide = Recipe { crop, pose: None, ..best.clone() };
    let differing = |recipe: &Recipe, portrait: &Portrait| {
        let (direct, kept) =
            (recipe.crop(face).unwrap().to_image(), portrait.crop(recipe).unwrap());
        let pairs = direct.as_slice().iter().zip(kept.as_slice());
        pairs.filter(|&(&a, &b)| a.abs_diff(b) > 1).count() as f32 / recipe.crop.size.area() as f32
    };
    let (usual, covering) = (Portrait::of(face).unwrap(), Portrait::covering(face, &crop).unwrap());
    // Turning the head can reach a few rows beyond the cut-out.
    assert!(differing(&best, &usual) < 0.04 && differing(&wide, &covering) == 0.0);
    assert!(differing(&wide, &usual) > 0.2 && !usual.covers(&crop) && covering.covers(&crop));
    let by_eyes = best.crop_face(photo.view(), Some(eyes)).unwrap();
    assert_ne!(by_eyes, usual.crop(&best).unwrap(), "five landmarks turn the face");
}

#[test]
fn agreement_is_lowest_where_two_faces_differ() {
    let recipe = small("quick");
    let (shots, _) = faces(&recipe, 0..2, 0..1);
    let size = recipe.crop.size;
    let is_lower = |y: usize| y >= size.height / 2;
    let mixed = Image::from_fn(size, |x, y| shots[usize::from(is_lower(y))].view().at(x, y));
    let tiles = recipe.untrained().unwrap().agreement([&shots[0], &mixed]).unwrap();
    let (upper, lower) = tiles.as_slice().split_at(tiles.as_slice().len() / 2);
    assert!(upper.iter().sum::<f32>() > 2.0 * lower.iter().sum::<f32>().abs(), "{tiles:?}");
}
