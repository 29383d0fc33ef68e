use std::fs;
use std::path::Path;

use gaborface_io::{read_grey, save_rgb};
use gaborface_preprocess::{Geometry, resize};
use gaborface_protocol::crops::load;
use gaborface_protocol::{FaceError, Framing, Reporter, Sample};
use gaborface_synth::{Person, Shot};
use gaborface_tensor::{Eyes, Image, Point, Size};
use tempfile::TempDir;

/// A JPEG of a rendered face.
fn photo(folder: &TempDir, seed: u64) -> Sample {
    let eyes = Eyes::new(Point::new(40.0, 50.0), Point::new(110.0, 55.0));
    let face = Person::new(seed).render(&Shot::new(seed, 0.2), Size::new(151, 163), eyes);
    let path = folder.path().join(format!("{seed}.jpg"));
    save_rgb(&path, face.view().map(|grey| [grey; 3]).view()).unwrap();
    Sample { id: seed.to_string(), path, label: seed.to_string(), eyes: Some(eyes) }
}

fn cached(samples: &[Sample], geometry: &Geometry, cache: &Path) -> (usize, Vec<Image<u8>>) {
    let crops = load(samples, Framing::Eyes, geometry, Some(cache), Reporter::default()).unwrap();
    (crops.cached, crops.images.into_iter().map(Result::unwrap).collect())
}

#[test]
fn a_bad_sample_fails_alone_and_by_name() {
    let folder = TempDir::new().unwrap();
    let good = photo(&folder, 1);
    let far_away = good.eyes.map(|eyes| eyes.map(|eye| Point::new(eye.x + 9e3, eye.y)));
    let samples = [
        Sample { path: "gone.jpg".into(), ..good.clone() },
        Sample { eyes: None, ..good.clone() },
        Sample { eyes: far_away, ..good.clone() },
        good,
    ];
    let images =
        load(&samples, Framing::Eyes, &Geometry::TALL, Some(folder.path()), Reporter::default())
            .unwrap()
            .images;
    assert!(matches!(
        images[..],
        [Err(FaceError::File(_)), Err(FaceError::NoEyes(_)), Err(FaceError::Alignment(..)), Ok(_)]
    ));
    assert!(
        images
            .iter()
            .filter_map(|image| image.as_ref().err())
            .all(|error| error.to_string().contains(".jpg: "))
    );

    let whole = load(
        &samples[1..2],
        Framing::WholeImage,
        &Geometry::TALL,
        Some(folder.path()),
        Reporter::default(),
    )
    .unwrap();
    let expected =
        resize(read_grey(&samples[1].path).unwrap().view(), Geometry::TALL.size).unwrap();
    assert_eq!(*whole.images[0].as_ref().unwrap(), expected);
}

#[test]
fn the_cache_follows_the_file_the_eyes_and_the_geometry() {
    let (folder, square) = (TempDir::new().unwrap(), &Geometry::SQUARE);
    let cache = folder.path().join("cache");
    let mut samples: Vec<_> = (0..3).map(|seed| photo(&folder, seed)).collect();
    let (hits, first) = cached(&samples, square, &cache);
    assert_eq!(hits, 0);
    assert_eq!(cached(&samples, square, &cache), (3, first.clone()));
    assert_eq!(cached(&samples, &square.with_eye_row(39.0), &cache).0, 0);

    fs::copy(&samples[2].path, &samples[0].path).unwrap();
    samples[1].eyes = samples[1].eyes.map(|eyes| eyes.map(|eye| Point::new(eye.x + 1.0, eye.y)));
    let (hits, second) = cached(&samples, square, &cache);
    assert_eq!(hits, 1);
    assert!(second[0] == first[2] && second[1] != first[1]);
}

#[test]
fn a_torn_or_damaged_record_costs_only_itself() {
    let (folder, cache) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let samples: Vec<_> = (0..4).map(|seed| photo(&folder, seed)).collect();
    let (_, expected) = cached(&samples, &Geometry::SQUARE, cache.path());
    let file = fs::read_dir(&cache).unwrap().next().unwrap().unwrap().path();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);

    let mut bytes = fs::read(&file).unwrap();
    bytes[100] ^= 1;
    fs::write(&file, &bytes[..bytes.len() - 100]).unwrap();
    assert_eq!(cached(&samples, &Geometry::SQUARE, cache.path()), (2, expected.clone()));
    assert_eq!(cached(&samples, &Geometry::SQUARE, cache.path()), (4, expected));
}
