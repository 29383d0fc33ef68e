//! How often a small gallery names a stranger, and how often it names its own people.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use gaborface::{Model, Recipe, TrainOptions};
use gaborface_protocol::{Galleries, GalleryTrial, Named, People};
use gaborface_report::{Cell, Table};
use gaborface_terminal::Bar;
use serde_json::{Value, json};

use crate::kinds::{self, CONDITIONS, Half, KINDS, Kinds, as_they_are, key, labelled};

const PEOPLE: [usize; 4] = [1, 2, 10, 50];
const PHOTOS_EACH: [usize; 3] = [1, 3, 8];

/// A mixed gallery holds this many news people, and this many of another kind.
const MIXED: (usize, usize) = (100, 3);

/// The rates that are tried beside the one asked for.
const OTHER_RATES: [f64; 2] = [0.001, 0.1];

/// The options of `strangers`.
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
    /// Galleries to draw for each cell; fewer of those that are large or have to learn
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    draws: u16,
    /// The false-alarm rate to aim at
    #[arg(long, value_name = "RATE", default_value_t = 0.01)]
    far: f64,
    /// Print JSON instead of the tables
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// The built-in model on each kind, in galleries and in `verify`
    BuiltIn,
    /// The same on news photos that are blurred, darkened or given glasses
    Degraded,
    /// The same at other false-alarm rates
    Rates,
    /// Galleries of ready-made crops
    Aligned,
    /// Galleries that learn by themselves
    Learn,
    /// A few people of one kind among many of another
    Mixed,
    /// Models that were trained on another kind
    Foreign,
}

/// The tables so far, and the same as JSON.
struct Sheet<'a> {
    options: &'a Options,
    galleries: Table,
    verdicts: Table,
    rows: Vec<Value>,
    pairs: Vec<Value>,
}

/// Draws the galleries, and returns the text to print.
pub fn measure(options: &Options) -> Result<String> {
    let (kinds, general) = (Kinds::open(&options.kinds)?, Some(gaborface_general::model()));
    let mut sheet = Sheet::new(options);
    if let Some(path) = &options.photos {
        let people = as_they_are(&kinds.locate("photos", labelled(path)?)?);
        sheet.add("built-in", "photos", &people, general)?;
        return Ok(sheet.finish());
    }
    let wants = |part| options.only.is_empty() || options.only.contains(&part);
    let detect = |kind| Ok((kind, as_they_are(&kinds.detected(kind, Half::Test)?)));
    let sets: Vec<(&str, People)> = KINDS.into_iter().map(detect).collect::<Result<_>>()?;

    for (kind, people) in sets.iter().filter(|_| wants(Part::BuiltIn)) {
        sheet.add("built-in", kind, people, general)?;
    }
    if wants(Part::Degraded) {
        let news = kinds.detected(KINDS[0], Half::Test)?;
        for (condition, steps) in CONDITIONS {
            let name = format!("{}, {condition}", KINDS[0]);
            sheet.add("built-in", &name, &kinds.degraded(&name, &news, steps), general)?;
        }
    }
    if wants(Part::Rates) {
        let trials = sets.iter().map(|(_, people)| GalleryTrial::new(people, None, general));
        let trials = trials.collect::<Result<Vec<_>, _>>()?;
        for rate in OTHER_RATES {
            let model = format!("built-in, --far {rate}");
            sheet.add_galleries([&model, "all kinds"], &trials, &PEOPLE[..3], (rate, 4))?;
        }
    }
    // The last has a shared backdrop, and is what a mistaken --aligned would be given.
    for kind in ["orl", "yaleb", "essex"].into_iter().filter(|_| wants(Part::Aligned)) {
        sheet.add("--aligned", kind, &kinds.whole(kind)?, None)?;
    }
    for (kind, people) in sets.iter().filter(|_| wants(Part::Learn)) {
        sheet.add("--learn", kind, people, None)?;
    }
    // Some celebrities are in the news too, and would be no strangers there.
    let celebrities = kinds.samples("cfp", Half::Test, false)?;
    let celebrities: HashSet<String> = celebrities.iter().map(|one| key(&one.label)).collect();
    let mut news = kinds.detected(KINDS[0], Half::Test)?;
    news.retain(|photo| !celebrities.contains(&key(&photo.sample.label)));
    let crowd = as_they_are(&news);
    for (kind, people) in sets[1..].iter().filter(|_| wants(Part::Mixed)) {
        for (name, model, fewer) in [("built-in", general, 2), ("--learn", None, 12)] {
            let trial = GalleryTrial::new(people, Some((&crowd, MIXED.0)), model)?;
            let faces = format!("{} {kind} among {} news people", MIXED.1, MIXED.0);
            sheet.add_galleries([name, &faces], &[trial], &[MIXED.1], (options.far, fewer))?;
        }
    }
    if wants(Part::Foreign) {
        let news =
            kinds.locate("photos", labelled(&kinds.data.join("photos").join("eyes.csv"))?)?;
        let posed = kinds.detected("cfp", Half::Development)?;
        for (recipe, source, photos) in
            [("best", "80 news people", news), ("gabor-lbp", "cfp", posed)]
        {
            let People { portraits, labels } = as_they_are(&photos);
            let calibrated = TrainOptions { calibrate: true, progress: None };
            let model = Recipe::builtin(recipe)?.train_with(&portraits, &labels, calibrated)?;
            for (kind, people) in &sets {
                let trial = GalleryTrial::new(people, None, Some(&model))?;
                let name = format!("{recipe} of {source}");
                sheet.add_galleries([&name, kind], &[trial], &PEOPLE, (options.far, 2))?;
            }
        }
    }
    Ok(sheet.finish())
}

impl<'a> Sheet<'a> {
    fn new(options: &'a Options) -> Self {
        let sizes = PEOPLE.map(|people| format!("{people} people"));
        let header = ["Model", "Faces", "Photos each"].map(String::from).into_iter().chain(sizes);
        let title = "Strangers named / own photos named, in per cent";
        let verdicts = ["Faces", "Same", "Different"];
        Self {
            options,
            galleries: Table::new(title, header),
            verdicts: Table::new(
                "verify, of strangers' pairs / of one person's, in per cent",
                verdicts,
            ),
            rows: Vec::new(),
            pairs: Vec::new(),
        }
    }

    fn add(
        &mut self,
        name: &str,
        faces: &str,
        people: &People,
        model: Option<&Model>,
    ) -> Result<()> {
        let trial = GalleryTrial::new(people, None, model)?;
        if let Some(found) = trial.verdicts(self.options.far)? {
            self.verdicts.row([faces.into(), both(Some(found.same)), both(Some(found.different))]);
            self.pairs.push(json!({
                "faces": faces,
                "strangers_same": found.same.strangers, "own_same": found.same.own,
                "strangers_different": found.different.strangers, "own_different": found.different.own,
            }));
        }
        let fewer = if model.is_some() { 1 } else { 4 };
        self.add_galleries([name, faces], &[trial], &PEOPLE, (self.options.far, fewer))
    }

    /// The mean over `trials`, at a `rate`, with so many times `fewer` draws than usual. A size that
    /// has no column goes in that of the next smaller.
    fn add_galleries(
        &mut self,
        [model, faces]: [&str; 2],
        trials: &[GalleryTrial<'_>],
        sizes: &[usize],
        (rate, fewer): (f64, usize),
    ) -> Result<()> {
        let bar = Bar::titled(format_args!("{model}, {faces}"));
        for (done, photos_each) in PHOTOS_EACH.into_iter().enumerate() {
            bar.show("galleries", done, PHOTOS_EACH.len());
            let mut cells = [None; PEOPLE.len()];
            for &people in sizes {
                let draws = usize::from(self.options.draws).div_ceil(fewer * people.div_ceil(15));
                let galleries = Galleries { people, photos_each, draws, rate };
                let all = trials.iter().map(|trial| trial.named(galleries));
                let Some(all) = all.collect::<Result<Option<Vec<_>>, _>>()? else { continue };
                let named = Named::mean(&all);
                cells[PEOPLE.partition_point(|&column| column <= people) - 1] = Some(named);
                self.rows.push(json!({
                    "model": model, "faces": faces, "people": people, "photos_each": photos_each,
                    "strangers_named": named.strangers, "own_named": named.own,
                }));
            }
            let setting = [model, faces, &photos_each.to_string()].map(Cell::from);
            self.galleries.row(setting.into_iter().chain(cells.map(both)));
        }
        Ok(())
    }

    fn finish(self) -> String {
        if self.options.json {
            return format!("{}\n", json!({"rows": self.rows, "verify": self.pairs}));
        }
        let verdicts =
            if self.pairs.is_empty() { String::new() } else { format!("\n{}", self.verdicts) };
        format!("{}{verdicts}", self.galleries)
    }
}

/// Strangers, then one's own.
pub(crate) fn both(named: Option<Named>) -> Cell {
    let text = |named: Named| format!("{:.1} / {:.1}", 100.0 * named.strangers, 100.0 * named.own);
    Cell::figure(named.map(text).unwrap_or_default())
}
