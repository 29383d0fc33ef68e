//! Rebuilding the built-in model, its thresholds and its card.

mod card;
mod training;

use std::path::{Path, PathBuf};

use anyhow::Result;
use gaborface::{Kind, Model, Recipe, TrainOptions};
use gaborface_terminal::Bar;

use crate::kinds::{self, Kinds};
use crate::progress::shown_on;
use training::Sets;

/// Yale B's images end at the brows and cheeks, as few photos do. Holding them to the rate itself
/// would leave many more pairs of every other kind unsure.
pub fn tolerance(kind: &str) -> f64 {
    if kind == "yaleb" { 3.0 } else { 1.0 }
}

/// The options of `general-model`.
#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    kinds: kinds::Options,
    /// LFW's lists and original photos [default: lfw under --data]
    #[arg(long, value_name = "DIR")]
    lfw: Option<PathBuf>,
    /// Celebrities in Frontal-Profile [default: cfp-dataset under --data]
    #[arg(long, value_name = "DIR")]
    cfp: Option<PathBuf>,
    /// Where to write general.model and CARD.md [default: crates/general]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Writes the model and the card, and returns the card.
pub fn build(options: &Options) -> Result<String> {
    let kinds = Kinds::open(&options.kinds)?;
    let lfw = options.lfw.clone().unwrap_or_else(|| kinds.data.join("lfw"));
    let cfp = options.cfp.clone().unwrap_or_else(|| kinds.data.join("cfp-dataset"));
    let Sets { training, sources, tuning } = Sets::gather(&kinds, &lfw, &cfp)?;

    let (recipe, bar) = (Recipe::builtin("best")?, Bar::titled("general"));
    recipe.check_memory(&training.labels)?;
    let show = shown_on(&bar);
    let watched = TrainOptions { calibrate: false, progress: Some(&show) };
    let model = recipe.train_with(&training.portraits, &training.labels, watched)?;
    bar.show("cohort", 0, 1);
    let templates = &model.templates(&training.portraits)?;
    let model = model.with_synthetic_cohort(templates, &training.labels)?;
    drop(training);

    bar.show("thresholds", 0, 1);
    let templates = tuning.iter().map(|(_, people)| model.templates(&people.portraits));
    let templates = templates.collect::<Result<Vec<_>, _>>()?;
    let without = |left_out: &str| -> Result<Model> {
        let kept = tuning.iter().zip(&templates).filter(|((name, _), _)| *name != left_out);
        let kept = kept.map(|((name, people), templates)| Kind {
            templates,
            labels: &people.labels,
            tolerance: tolerance(name),
        });
        Ok(model.with_open_set_rule(&Vec::from_iter(kept))?)
    };
    let finished = without("")?;
    let card = card::write(&kinds, &finished, &sources, without)?;

    let in_workspace = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/general");
    let out = options.out.clone().unwrap_or_else(in_workspace);
    std::fs::create_dir_all(&out)?;
    finished.save(out.join("general.model"))?;
    gaborface_io::write_file(out.join("CARD.md"), &card)?;
    Ok(card)
}
