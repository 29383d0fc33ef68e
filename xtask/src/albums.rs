//! How pure and how complete the groups of an unlabelled album are.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use gaborface::{Album, Kind, Labels, Model, Recipe, Route, Templates, TrainOptions};
use gaborface_protocol::People;
use gaborface_report::{Cell, Table};
use serde_json::{Value, json};

use crate::general::tolerance;
use crate::kinds::{self, Half, KINDS, Kinds, Located, as_they_are, halves, key, labelled};

/// So many of [`KINDS`] make up the mixed album. The first two may share people.
const MIXED: usize = 5;

/// With a kind left out, the rate is the first of these at which all others reach this precision.
const RATES: [f64; 6] = [0.01, 0.006, 0.003, 0.002, 0.001, 0.0003];
const TUNING_PRECISION: f64 = 0.99;

/// The options of `albums`.
#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    kinds: kinds::Options,
    /// Try the built-in model on this folder of people or list, and on nothing else
    #[arg(long, value_name = "FILE", conflicts_with = "only")]
    photos: Option<PathBuf>,
    /// The parts to run [default: all]
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// Use the development people, on whom settings are chosen, in place of the test people
    #[arg(long)]
    development: bool,
    /// The rate to group at
    #[arg(long, value_name = "RATE", default_value_t = Album::USUAL_RATE)]
    far: f64,
    /// Print JSON instead of the table
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// The built-in model on each kind, and on five of them mixed
    BuiltIn,
    /// The same, with its rule and the rate set on the other kinds alone
    LeftOut,
    /// Ready-made crops, and models that were trained on 80 news people
    OtherModels,
}

/// Labelled faces as one model sees them. Each is a photo of its own.
struct Faces {
    templates: Templates,
    labels: Labels,
    route: Route,
}

/// Pairs of faces: those in one group, those of one person, and those that are both.
struct Pairs {
    grouped: usize,
    genuine: usize,
    right: usize,
}

/// Groups the albums, and returns the text to print.
pub fn measure(options: &Options) -> Result<String> {
    let (kinds, general) = (Kinds::open(&options.kinds)?, gaborface_general::model());
    let mut sheet = Sheet::new();
    if let Some(path) = &options.photos {
        let faces = Faces::of(general, &as_they_are(&kinds.locate("photos", labelled(path)?)?))?;
        sheet.add(["built-in", "photos"], general, &faces, options.far)?;
        return Ok(sheet.finish(options.json));
    }
    let wants = |part| options.only.is_empty() || options.only.contains(&part);
    let photos = photos(&kinds, if options.development { Half::Development } else { Half::Test })?;
    let mut albums = Vec::from_iter(photos.iter().map(|(kind, all)| (*kind, as_they_are(all))));
    albums.push(("five kinds mixed", mixed(&photos)));

    for (kind, people) in albums.iter().filter(|_| wants(Part::BuiltIn)) {
        sheet.add(["built-in", kind], general, &Faces::of(general, people)?, options.far)?;
    }
    if wants(Part::LeftOut) {
        let tuning = |(kind, all): (_, Vec<_>)| Ok((kind, Faces::of(general, &as_they_are(&all))?));
        let tuning = self::photos(&kinds, Half::Development)?.into_iter().map(tuning);
        let tuning = tuning.collect::<Result<Vec<_>>>()?;
        for (kind, people) in &albums[..photos.len()] {
            let (model, rate) = tuned_without(kind, &tuning)?;
            sheet.add(
                ["built-in, kind left out", kind],
                &model,
                &Faces::of(&model, people)?,
                rate,
            )?;
        }
    }
    if wants(Part::OtherModels) {
        let quick = gaborface_general::untrained(Route::WholeCrop)?;
        for kind in ["orl", "yaleb", "essex"].into_iter().filter(|_| !options.development) {
            let faces = Faces::of(&quick, &kinds.whole(kind)?)?;
            sheet.add(["--aligned", kind], &quick, &faces, options.far)?;
        }
        let news =
            kinds.locate("photos", labelled(&kinds.data.join("photos").join("eyes.csv"))?)?;
        let People { portraits, labels } = as_they_are(&news);
        for recipe in ["quick", "best", "gabor-lbp"] {
            let calibrated = TrainOptions { calibrate: true, progress: None };
            let model = Recipe::builtin(recipe)?.train_with(&portraits, &labels, calibrated)?;
            for (kind, people) in &albums[..photos.len()] {
                sheet.add([recipe, kind], &model, &Faces::of(&model, people)?, options.far)?;
            }
        }
    }
    Ok(sheet.finish(options.json))
}

/// Each kind's photos of people whom the built-in model did not learn from.
fn photos(kinds: &Kinds, half: Half) -> Result<Vec<(&'static str, Vec<Located>)>> {
    let locate = |kind| {
        let mut samples = kinds.samples(kind, half, false)?;
        if (kind, half) == ("fgnet", Half::Development) {
            [_, samples] = halves(samples);
        }
        Ok((kind, kinds.locate(kind, samples)?))
    };
    KINDS.into_iter().filter(|&kind| half == Half::Test || kind != KINDS[0]).map(locate).collect()
}

/// One album of several kinds. A celebrity who is in the news too is one person.
fn mixed(photos: &[(&str, Vec<Located>)]) -> People {
    let mut faces = Vec::new();
    for (kind, all) in photos.iter().filter(|(kind, _)| KINDS[..MIXED].contains(kind)) {
        let is_named = KINDS[..2].contains(kind);
        let name = |person| if is_named { key(person) } else { format!("{kind} {person}") };
        faces.extend(all.iter().map(|one| (one.portrait.clone(), name(&one.sample.label))));
    }
    kinds::people(faces)
}

/// The built-in model with a rule, and a rate, that owe nothing to one kind.
fn tuned_without(left_out: &str, tuning: &[(&str, Faces)]) -> Result<(Model, f64)> {
    let kept = || tuning.iter().filter(|(kind, _)| *kind != left_out);
    let others = kept().map(|(kind, Faces { templates, labels, .. })| Kind {
        templates,
        labels,
        tolerance: tolerance(kind),
    });
    let model = gaborface_general::model().with_open_set_rule(&Vec::from_iter(others))?;
    for rate in RATES {
        let all = kept().map(|(_, faces)| faces.pairs(&model, rate)).collect::<Result<Vec<_>>>()?;
        if all.iter().all(|pairs| pairs.precision().is_none_or(|share| share >= TUNING_PRECISION)) {
            return Ok((model, rate));
        }
    }
    Ok((model, RATES[RATES.len() - 1]))
}

impl Faces {
    fn of(model: &Model, People { portraits, labels }: &People) -> Result<Self> {
        let route = portraits.first().map_or(Route::Landmarks, Route::of);
        Ok(Self { templates: model.templates(portraits)?, labels: labels.clone(), route })
    }

    fn pairs(&self, model: &Model, rate: f64) -> Result<Pairs> {
        let mut album = Album::new(model).at_rate(rate);
        for face in 0..self.labels.len() {
            album.add_photo(&self.templates.select(&[face]), self.route)?;
        }
        let groups = album.cluster(None)?.groups.into_iter().map(|group| group.faces);
        Ok(Pairs::count(&Vec::from_iter(groups), self.labels.ids()))
    }
}

impl Pairs {
    fn count(groups: &[Vec<usize>], people: &[usize]) -> Self {
        let among = |faces: usize| faces * faces.saturating_sub(1) / 2;
        let of_one_person = |faces: &Vec<usize>| -> usize {
            let mut counts = HashMap::new();
            faces.iter().for_each(|&face| *counts.entry(people[face]).or_default() += 1);
            counts.into_values().map(among).sum()
        };
        Self {
            grouped: groups.iter().map(|faces| among(faces.len())).sum(),
            genuine: of_one_person(&(0..people.len()).collect()),
            right: groups.iter().map(of_one_person).sum(),
        }
    }

    fn precision(&self) -> Option<f64> {
        (self.grouped > 0).then(|| self.right as f64 / self.grouped as f64)
    }

    fn recall(&self) -> Option<f64> {
        (self.genuine > 0).then(|| self.right as f64 / self.genuine as f64)
    }
}

/// The table so far, and the same as JSON.
struct Sheet(Table, Vec<Value>);

impl Sheet {
    fn new() -> Self {
        let header = ["Model", "Faces", "Photos", "People", "Rate", "Precision", "Recall"];
        Self(Table::new("Pairwise precision and recall, in per cent", header), Vec::new())
    }

    fn add(
        &mut self,
        [name, kind]: [&str; 2],
        model: &Model,
        faces: &Faces,
        rate: f64,
    ) -> Result<()> {
        let (pairs, photos, people) =
            (faces.pairs(model, rate)?, faces.labels.len(), faces.labels.classes());
        let counts = [photos, people].map(|count| Cell::figure(count.to_string()));
        let shares = [Some(rate), pairs.precision(), pairs.recall()];
        let shares = shares.map(|share| share.map_or("".into(), Cell::percent));
        self.0.row([name, kind].map(Cell::from).into_iter().chain(counts).chain(shares));
        self.1.push(json!({
            "model": name, "faces": kind, "photos": photos, "people": people, "rate": rate,
            "precision": pairs.precision(), "recall": pairs.recall(),
        }));
        Ok(())
    }

    fn finish(self, as_json: bool) -> String {
        if as_json { format!("{}\n", json!({"rows": self.1})) } else { self.0.to_string() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_counted_as_by_hand() {
        let pairs = Pairs::count(&[vec![0, 1, 3], vec![4, 5]], &[7, 7, 7, 8, 9, 9]);
        assert_eq!((pairs.grouped, pairs.genuine, pairs.right), (4, 4, 2));
        assert_eq!(Pairs::count(&[], &[7, 7]).precision(), None);
    }
}
