//! `gaborface benchmark`: from photos and options to a protocol and a lineup.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use gaborface::{Matrix, Progress, Recipe};
use gaborface_io::{Entry, legible};
use gaborface_protocol::{Benchmark, Error, Lineup, Options, Sample, SplitBy, Study, TRIALS};

use crate::batch::{self, PHOTOS_HELP};
use crate::console::Console;
use crate::finder::FinderArgs;

#[derive(clap::Args)]
#[command(after_help = "\
Everything runs on the same splits. A list with a `role` column (train, gallery or probe) is split
as it says. A photo with no face counts as a failure, and copies of one picture are left out.

Examples:
  gaborface benchmark people/ --recipe gabor-lbp --recipe best --out results
  gaborface features people/ --kind crop --output crops.npy     (compute hog.npy from these)
  gaborface benchmark people/ --vectors hog=hog.npy --recipe best --fuse best+hog --out results")]
pub struct Args {
    #[arg(help = PHOTOS_HELP, required = true)]
    photos: Vec<PathBuf>,
    /// The folder for results.json, report.html, the figures and the scores
    #[arg(long, short, visible_alias = "output", value_name = "DIR")]
    out: PathBuf,
    /// A recipe to run; repeatable [default, without --vectors: gabor-lbp]
    ///
    /// A built-in recipe (gabor-lbp, curvature, best, quick), a baseline (gabor, lbp, grey,
    /// gabor-lbp-grey, eigenfaces, fisherfaces) or a TOML file.
    #[arg(long, value_name = "NAME|FILE")]
    recipe: Vec<PathBuf>,
    /// Another system's vectors, with a row for each photo that `features` prints; repeatable
    ///
    /// They compete by their cosine, and a recipe can take them as the feature set
    /// { kind = "outside", name = "NAME" }.
    #[arg(long, value_name = "NAME=FILE.npy", value_parser = named_file)]
    vectors: Vec<(String, PathBuf)>,
    /// Also fuse the scores of two of those, with a weight chosen on training people; repeatable
    #[arg(long, value_name = "NAME+NAME")]
    fuse: Vec<String>,
    /// An experiment of the papers to add; repeatable
    #[arg(long, value_name = "NAME", ignore_case = true, value_delimiter = ',')]
    study: Vec<Study>,
    /// What to keep apart [default: people if 100 have several photos, else photos]
    #[arg(long, ignore_case = true)]
    split: Option<SplitBy>,
    /// The most photos of a person in the gallery [default: 2 by photos, 1 by people]
    #[arg(long, alias = "enrol", value_name = "N")]
    enroll: Option<NonZeroUsize>,
    /// How many splits to draw [default: 5 up to 1,000 photos, 3 up to 5,000, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    rounds: Option<u16>,
    /// The seed of the draws [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Show each recipe's stages and worst errors in the report
    #[arg(long)]
    with_faces: bool,
    #[command(flatten)]
    faces: FinderArgs,
}

fn named_file(given: &str) -> Result<(String, PathBuf)> {
    let parts = given.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
    let (name, file) = parts.context("write NAME=FILE.npy, such as hog=hog.npy")?;
    Ok((name.into(), file.into()))
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let read = |(_, file): &(String, PathBuf)| gaborface_io::read_vectors(file);
        let vectors = self.vectors.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let lineup = self.lineup(&vectors)?;
        let mut entries = batch::gather_people(&self.photos, console);
        batch::keep_labelled(
            &mut entries,
            "put it in a person's subfolder, or label it in a list",
            console,
        );
        ensure!(
            !console.has_failed(),
            "nothing was measured; mend or leave out what is named above"
        );
        let is_drawn = self.split.is_some()
            || self.enroll.is_some()
            || self.rounds.is_some()
            || self.seed.is_some();
        let benchmark = Benchmark {
            roles: Benchmark::listed_roles(&self.photos, entries.len(), is_drawn)?,
            split: self.split,
            enrolled: self.enroll.map(usize::from),
            rounds: self.rounds.map(usize::from),
            seed: self.seed.unwrap_or_default(),
        };

        let finder = self.faces.finder(&entries, console)?.covering(lineup.crop());
        let find = |entry: &Entry| Ok(finder.subject(entry).map_err(Into::into));
        let faces =
            batch::process(&entries, console, find).flatten().map(|(_, face)| face).collect();
        let samples = entries.iter().cloned().flat_map(Sample::try_from).collect();
        console.bar().show("looking for copies", 0, 1);
        let mut protocol = benchmark.protocol(samples, faces)?;
        for ((name, file), vectors) in self.vectors.iter().zip(vectors) {
            protocol.add_vectors(name, &vectors).with_context(|| legible(file))?;
        }

        let (out, command) = (Some(self.out.clone()), console.command_line.clone());
        let show = |name: &str, step: Progress| {
            if step.stage == TRIALS {
                console.bar().show(name, step.done, step.total);
            }
            ControlFlow::Continue(())
        };
        let options = Options { out, with_faces: self.with_faces, command };
        let results = lineup.run(&protocol, options, &show).map_err(advise)?;
        let folder = legible(&self.out);
        console
            .note(format_args!("wrote report.html, results.json, figures and scores in {folder}"));
        console.result(results.to_text(), results.to_json())
    }

    fn lineup(&self, vectors: &[Matrix]) -> Result<Lineup<'static>> {
        let names = self.vectors.iter().map(|(name, _)| name.as_str());
        let lengths = Vec::from_iter(names.clone().zip(vectors.iter().map(Matrix::cols)));
        let load = |given: &Path| {
            Recipe::named_or_file_with(given, |file| gaborface_io::read_text(file), &lengths)
        };
        let recipes = self.recipe.iter().map(|given| load(given)).collect::<Result<_, _>>()?;
        Ok(Lineup::of_benchmark(recipes, names, self.fuse.clone(), self.study.clone())?)
    }
}

/// Where the remedy is an option of this command, names it.
fn advise(error: Error) -> anyhow::Error {
    let Error::Of { name, cause } = &error else { return error.into() };
    match **cause {
        Error::Recipe(gaborface::Error::OneImageEach { .. }) => anyhow!(
            "{name} learns from several photos of a person, but this split trains on one of each; \
             raise --enroll, use --split people, or add photos"
        ),
        _ => error.into(),
    }
}
