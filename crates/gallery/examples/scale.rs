//! Fills a gallery with rendered faces, unless it exists, and times search in it.
//!
//! `cargo run --release -p gaborface-gallery --example scale -- big.db 10000`

use std::io::{Write, stdout};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gaborface_gallery::{Enrolled, Gallery, Image, Portrait, SearchParams, Size};
use gaborface_preprocess::resize;
use gaborface_synth::{Person, Shot};

const PHOTOS_EACH: usize = 4;

/// Rendering is slow, so each person is three bands, each from one of this many rendered people.
const RENDERED: usize = 64;

const CROP: Size = Size::new(96, 120);

/// `PHOTOS_EACH` faces of each rendered person, and one more to search for.
struct Parts(Vec<Image<u8>>);

impl Parts {
    fn render() -> Result<Self> {
        let render = |shot: usize| {
            let person = Person::new((shot / (PHOTOS_EACH + 1)) as u64);
            Ok(resize(person.crop(&Shot::new(shot as u64, 0.4)).view(), CROP)?)
        };
        Ok(Self((0..RENDERED * (PHOTOS_EACH + 1)).map(render).collect::<Result<_>>()?))
    }

    fn face(&self, person: usize, photo: usize) -> Portrait {
        // An odd factor permutes the mixtures, so that neighbours differ in every band.
        let mixture = person * 104_729 % RENDERED.pow(3);
        let image = Image::from_fn(CROP, |x, y| {
            let donor = mixture / RENDERED.pow((3 * y / CROP.height) as u32) % RENDERED;
            self.0[donor * (PHOTOS_EACH + 1) + photo].view().at(x, y)
        });
        Portrait::new(image.view(), None).expect("a rendered face is not blank")
    }
}

fn fastest<T>(repeats: usize, mut run: impl FnMut() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        std::hint::black_box(run());
        start.elapsed()
    };
    (0..repeats).map(time).min().unwrap_or_default()
}

fn main() -> Result<()> {
    let usage = "usage: scale GALLERY FACES";
    let path = std::env::args().nth(1).context(usage)?;
    let faces: usize = std::env::args().nth(2).context(usage)?.parse().context(usage)?;
    let parts = Parts::render()?;

    if !Path::new(&path).exists() {
        let start = Instant::now();
        let all = (0..faces).map(|face| (face / PHOTOS_EACH, face % PHOTOS_EACH));
        let named = all.map(|(person, photo)| (person.to_string(), parts.face(person, photo)));
        let outcomes = Gallery::open_or_create(&path)?.enroll(named)?;
        let added = outcomes.iter().filter(|outcome| matches!(outcome, Ok(Enrolled::Added)));
        writeln!(stdout(), "enrolled {} faces in {:.1?}", added.count(), start.elapsed())?;
    }

    let (gallery, params) = (Gallery::open(&path)?, SearchParams::default());
    let enrolled = gallery.counts()?.photos;
    writeln!(
        stdout(),
        "{enrolled} faces in {:.0} MB",
        std::fs::metadata(&path)?.len() as f64 / 1e6
    )?;
    writeln!(stdout(), "loading: {:.1?}", fastest(3, || gallery.identifier(params)))?;

    let identifier = gallery.identifier(params)?;
    let probes: Vec<Portrait> = (0..64).map(|person| parts.face(person, PHOTOS_EACH)).collect();
    let probes: Vec<&Portrait> = probes.iter().collect();
    writeln!(
        stdout(),
        "one probe, from its pixels: {:.2?}",
        fastest(50, || identifier.identify(probes[0]))
    )?;
    let batch = fastest(3, || identifier.identify_all(&probes));
    writeln!(
        stdout(),
        "each of {} probes together: {:.2?}",
        probes.len(),
        batch / probes.len() as u32
    )?;
    Ok(())
}
