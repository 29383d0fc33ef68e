//! Grouping an album, on made-up templates whose people are known.

use std::ops::ControlFlow;

use gaborface::{Album, Clustering, Error, Index, Model, Recipe, Route, SearchParams, Templates};

fn model() -> Model {
    Recipe::builtin("quick").unwrap().untrained().unwrap()
}

/// The sum of random codes, each from a seed and of a size.
fn template(model: &Model, parts: &[(u64, i8)]) -> Templates {
    let mut codes = vec![0; model.dimensions()];
    for &(seed, size) in parts {
        // The streams of neighbouring seeds are correlated.
        let mut random = fastrand::Rng::with_seed(seed).fork();
        codes.iter_mut().for_each(|code| *code += random.i8(-size..=size));
    }
    let bytes =
        codes.into_iter().map(i8::cast_unsigned).chain([0f32, 1.0].map(f32::to_le_bytes).concat());
    model.templates_from_bytes([Vec::from_iter(bytes)]).unwrap()
}

/// One person's cosines are about 0.94.
fn face(model: &Model, person: u64, shot: usize) -> Templates {
    template(model, &[(person, 40), (1000 + shot as u64, 10)])
}

/// Each photo lists its people.
fn album(model: &Model, photos: &[&[u64]]) -> Album {
    let (mut album, mut shot) = (Album::new(model), 0..);
    for people in photos {
        let mut faces = model.no_templates();
        for &person in *people {
            faces.append(&face(model, person, shot.next().unwrap())).unwrap();
        }
        album.add_photo(&faces, Route::WholeCrop).unwrap();
    }
    album
}

fn groups(found: &Clustering) -> Vec<Vec<usize>> {
    let mut groups = Vec::from_iter(found.groups.iter().map(|group| group.faces.clone()));
    groups.iter_mut().for_each(|faces| faces.sort_unstable());
    groups
}

#[test]
fn people_are_grouped_largest_first_and_a_stranger_stands_alone() {
    let found = album(&model(), &[&[1, 2], &[], &[3], &[2, 1], &[2]]).cluster(None).unwrap();
    assert_eq!((groups(&found), found.alone), (vec![vec![1, 3, 5], vec![0, 4]], vec![2]));
    assert_eq!(album(&model(), &[]).cluster(None).unwrap(), Clustering::default());
}

#[test]
fn two_faces_of_one_photo_never_share_a_group_even_through_a_third() {
    let found = album(&model(), &[&[1], &[1, 1], &[1], &[1, 1]]).cluster(None).unwrap();
    assert!(!found.groups.is_empty());
    for faces in groups(&found) {
        assert!([[1, 2], [4, 5]].iter().all(|both| !both.iter().all(|one| faces.contains(one))));
    }
}

#[test]
fn bursts_that_fill_every_list_of_neighbours_still_join() {
    let (model, frames) = (model(), 40);
    let mut album = Album::new(&model);
    for (person, burst) in [(1, 1), (2, 2), (1, 3)] {
        let frame = face(&model, person, burst);
        (0..frames).for_each(|_| album.add_photo(&frame, Route::WholeCrop).unwrap());
    }
    let sizes = Vec::from_iter(groups(&album.cluster(None).unwrap()).iter().map(Vec::len));
    assert_eq!(sizes, [2 * frames, frames]);
}

#[test]
fn where_everyone_is_alike_a_closer_match_is_needed() {
    let model = model();
    // Strangers who share a look have cosines of 0.83, and this pair has 0.87.
    let grouped = |strangers: u64| {
        let mut album = Album::new(&model);
        let pair = (100..102).map(|shot| vec![(0, 36), (1, 8), (shot, 14)]);
        for parts in pair.chain((2..2 + strangers).map(|person| vec![(0, 36), (person, 16)])) {
            album.add_photo(&template(&model, &parts), Route::WholeCrop).unwrap();
        }
        groups(&album.cluster(None).unwrap())
    };
    assert_eq!(grouped(0), [[0, 1]]);
    assert!(grouped(20).is_empty());
}

#[test]
fn faces_that_an_index_names_are_left_out() {
    let model = model();
    let params = SearchParams::default();
    let known =
        |route| Index::of_templates(&model, &["Ada"], &face(&model, 1, 99), &[route], params);
    let album = album(&model, &[&[1, 2], &[2], &[1]]);
    let found = album.cluster_unknown(&known(Route::WholeCrop).unwrap(), None).unwrap();
    assert_eq!((groups(&found), found.known), (vec![vec![1, 2]], vec![0, 3]));
    assert_eq!(found.groups[0].resembles, None);
    assert!(album.cluster_unknown(&known(Route::Landmarks).unwrap(), None).is_err());
}

#[test]
fn a_watcher_stops_it_and_a_wrong_rate_is_refused() {
    let album = album(&model(), &[&[1], &[1]]);
    assert!(matches!(album.cluster(Some(&|_| ControlFlow::Break(()))), Err(Error::Interrupted)));
    assert!(matches!(album.at_rate(f64::NAN).cluster(None), Err(Error::Rate(_))));
}
