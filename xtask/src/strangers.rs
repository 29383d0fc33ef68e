//! How often a small gallery names a stranger, and how often it names its own people.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gaborface::{Image, Labels, Recipe};
use gaborface_datasets::{Orl, Sample, YaleB};
use gaborface_io::Photos;
use gaborface_protocol::{Framing, crops};
use gaborface_report::{Cell, Table};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use serde_json::json;

use crate::folders::under_data;

/// The galleries that are tried: people, and photos of each.
const GALLERIES: [(usize, usize); 8] =
    [(1, 3), (2, 3), (10, 3), (30, 3), (1, 8), (2, 8), (10, 8), (30, 8)];

/// The most probes of each kind in a draw. The galleries vary more than their probes do.
const MOST_STRANGERS: usize = 100;
const MOST_OWN: usize = 40;

/// The options of `strangers`.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// The folder that holds orl, yaleb and photos/eyes.csv [default: $GABORFACE_DATA]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A list of photos with names and eyes, in place of photos/eyes.csv
    #[arg(long, value_name = "FILE")]
    photos: Option<PathBuf>,
    /// Leave out the first, third, ... person of each set, on whom `quick` was tuned
    #[arg(long)]
    untuned_people: bool,
    /// Galleries to draw for each row
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    draws: u16,
    /// The false-alarm rate to aim at
    #[arg(long, value_name = "RATE", default_value_t = 0.01)]
    far: f64,
    /// Print JSON instead of the table
    #[arg(long)]
    json: bool,
}

/// Each person's crops.
type People = Vec<Vec<Image<u8>>>;

/// Draws the galleries, and returns the text to print.
pub fn measure(options: &Options) -> Result<String> {
    let recipe = Recipe::builtin("quick")?;
    let data = options.data.clone().or_else(|| under_data("")).context(
        "this needs real faces: give --data the folder that holds orl, yaleb and photos, or set \
         $GABORFACE_DATA",
    )?;
    let list = options.photos.clone().unwrap_or_else(|| data.join("photos").join("eyes.csv"));
    let sets = [
        ("orl", Orl::open(data.join("orl"))?.samples, Framing::WholeImage),
        ("yaleb", YaleB::open(data.join("yaleb"))?.samples, Framing::WholeImage),
        ("photos", listed_photos(&list)?, Framing::Eyes),
    ];
    let header = ["Faces", "People", "Photos each", "Strangers named", "Own photos named"];
    let (mut table, mut rows) =
        (Table::new("Strangers and own photos, in per cent", header), Vec::new());
    for (name, samples, framing) in sets {
        let mut people = crop_people(&samples, framing, &recipe)?;
        if options.untuned_people {
            people = people.into_iter().skip(1).step_by(2).collect();
        }
        let fewest_photos = people.iter().map(Vec::len).min().unwrap_or(0);
        let possible =
            |&&(count, each): &&(usize, usize)| count < people.len() && each < fewest_photos;
        for &(count, each) in GALLERIES.iter().filter(possible) {
            let draws = (0..options.draws).into_par_iter().progress_count(options.draws.into());
            let draws = draws.map(|seed| draw(&recipe, &people, (count, each), options.far, seed));
            let (strangers, own): (Vec<f64>, Vec<f64>) = draws.collect::<Result<_>>()?;
            let [strangers, own] =
                [strangers, own].map(|all| all.iter().sum::<f64>() / all.len() as f64);
            let setting = [name.to_owned(), count.to_string(), each.to_string()].map(Cell::from);
            table.row(setting.into_iter().chain([strangers, own].map(Cell::percent)));
            rows.push(json!({
                "faces": name, "people": count, "photos_each": each,
                "strangers_named": strangers, "own_named": own,
            }));
        }
    }
    Ok(if options.json { format!("{}\n", json!({ "rows": rows })) } else { table.to_string() })
}

fn listed_photos(list: &Path) -> Result<Vec<Sample>> {
    let Photos { entries, problems } = Photos::gather([list]);
    problems.into_iter().next().map_or(Ok(()), Err)?;
    let unlabelled = |entry: gaborface_io::Entry| {
        anyhow::anyhow!("{}: {} has no label", list.display(), entry.path.display())
    };
    entries.into_iter().map(|entry| entry.try_into().map_err(unlabelled)).collect()
}

fn crop_people(samples: &[Sample], framing: Framing, recipe: &Recipe) -> Result<People> {
    let labels = Labels::new(samples.iter().map(|sample| &sample.person));
    let mut people = vec![Vec::new(); labels.classes()];
    for (crop, &person) in crops::load(samples, framing, &recipe.crop, None, Default::default())?
        .images
        .into_iter()
        .zip(labels.ids())
    {
        people[person].push(crop?);
    }
    Ok(people)
}

/// Enrols `count` random people with `each` random photos. Returns the share of other people's
/// photos that get a name, and the share of the enrolled people's other photos that get theirs.
fn draw(
    recipe: &Recipe,
    people: &People,
    (count, each): (usize, usize),
    far: f64,
    seed: u16,
) -> Result<(f64, f64)> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut order: Vec<usize> = (0..people.len()).collect();
    random.shuffle(&mut order);
    let (mut enrolled, mut own, mut strangers) = (Vec::new(), Vec::new(), Vec::new());
    for (place, &person) in order.iter().enumerate() {
        let mut photos: Vec<_> = people[person].iter().map(|photo| (person, photo)).collect();
        random.shuffle(&mut photos);
        if place < count {
            own.extend(photos.split_off(each));
            enrolled.extend(photos);
        } else {
            strangers.extend(photos);
        }
    }

    let faces = || enrolled.iter().map(|&(_, photo)| photo);
    let model = recipe.train(faces(), &Labels::new(enrolled.iter().map(|&(person, _)| person)))?;
    let (gallery, threshold) =
        (model.templates(faces())?, model.threshold(far, enrolled.len())?.score);
    let mut share_named =
        |probes: Vec<(usize, &Image<u8>)>, most, as_themselves: bool| -> Result<f64> {
            let probes = random.choose_multiple(probes, most);
            let scores = model
                .scores(&model.templates(probes.iter().map(|&(_, photo)| photo))?, &gallery)?;
            let is_named = |&(row, &(person, _)): &(&[f32], &(usize, _))| {
                let best = row.iter().zip(&enrolled).max_by(|a, b| a.0.total_cmp(b.0));
                best.is_some_and(|(&score, &(name, _))| {
                    score >= threshold && (name == person) == as_themselves
                })
            };
            Ok(scores.iter_rows().zip(&probes).filter(is_named).count() as f64
                / probes.len() as f64)
        };
    Ok((share_named(strangers, MOST_STRANGERS, false)?, share_named(own, MOST_OWN, true)?))
}
