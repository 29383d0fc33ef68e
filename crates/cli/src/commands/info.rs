use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use gaborface::{Error, FileProblem, Model, Threshold};
use gaborface_gallery::{Cause, Counts, Gallery, SearchParams};
use serde_json::{Map, Value, json};

use crate::console::Console;
use crate::{galleries, scoring};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gaborface info family.db
  gaborface info general --card             (the built-in model)
  gaborface info faces.model --recipe > mine.toml")]
pub struct Args {
    /// The file
    #[arg(value_name = "MODEL|GALLERY")]
    file: PathBuf,
    /// Print its recipe instead, as TOML that `train --recipe` reads
    #[arg(long)]
    recipe: bool,
    /// Print the built-in model's card instead: what it learned from, and how it does
    #[arg(long, conflicts_with = "recipe")]
    card: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let (model, gallery) = match scoring::load(&self.file) {
            Err(error) if error.downcast_ref().is_some_and(is_no_model) => {
                let gallery = checked_gallery(&self.file, console)?;
                (gallery.model()?, Some(gallery))
            }
            model => (model?, None),
        };
        if self.recipe {
            let recipe = model.recipe().to_toml()?;
            return console.result(&recipe, json!({"recipe": recipe}));
        }
        if self.card {
            let is_built_in = model.fingerprint() == gaborface_general::model().fingerprint();
            ensure!(
                is_built_in,
                "{}: only this version's built-in model has a card here; see `gaborface info general --card`",
                self.file.display()
            );
            return console
                .result(gaborface_general::CARD, json!({"card": gaborface_general::CARD}));
        }
        let Some(gallery) = gallery else { return describe_model(&model, console) };
        let Counts { people, photos } = gallery.counts()?;
        let facts = json!({
            "kind": "gallery",
            "people": people,
            "photos": photos,
            "learns": gallery.learns()?,
        });
        let threshold = match gallery.identifier(SearchParams::default()) {
            Err(error) if matches!(error.cause, Cause::Empty) => model.threshold(usual_rate(), 1),
            identifier => Ok(identifier?.threshold()),
        };
        describe(facts, &model, threshold, console)
    }
}

fn is_no_model(error: &Error) -> bool {
    matches!(error, Error::File { problem: FileProblem::NotAModel, .. })
}

fn checked_gallery(path: &Path, console: &Console) -> Result<Gallery> {
    let gallery = match Gallery::open_watched(path, galleries::watcher(path, console)) {
        Err(error) if matches!(error.cause, Cause::NotAGallery | Cause::Missing) => bail!(
            "{}: this is neither a model nor a gallery; `train` and `enroll` make those",
            path.display()
        ),
        gallery => gallery?,
    };
    gallery.check()?;
    Ok(gallery)
}

pub fn describe_model(model: &Model, console: &Console) -> Result<()> {
    describe(json!({"kind": "model"}), model, model.threshold(usual_rate(), 1), console)
}

fn usual_rate() -> f64 {
    SearchParams::default().false_alarm_rate
}

/// Prints `facts`, then those of the model and its `threshold`.
fn describe(
    mut facts: Value,
    model: &Model,
    threshold: gaborface::Result<Threshold>,
    console: &Console,
) -> Result<()> {
    let (summary, far) = (model.summary(), usual_rate());
    facts["recipe"] = json!(model.recipe().name);
    facts["built_in"] = json!(model.is_general());
    facts["crop"] = json!(model.recipe().crop.size.to_string());
    facts["training_faces"] = json!(summary.faces);
    facts["training_people"] = json!(summary.people);
    facts["template_bytes"] = json!(model.template_bytes());
    let mut text = lines(facts.as_object().unwrap_or(&Map::new()));

    let described = threshold.as_ref().map(|&threshold| scoring::describe(model, threshold, far));
    text += &line("threshold", &described.unwrap_or_else(|error| format!("none: {error}")));
    facts["threshold"] = json!(threshold.as_ref().ok().map(|threshold| threshold.score));
    facts["calibrated"] = json!(threshold.is_ok_and(scoring::is_calibrated));

    let notes: Vec<String> = summary.notes.iter().map(ToString::to_string).collect();
    text.extend(notes.iter().map(|note| line("note", note)));
    facts["notes"] = json!(notes);
    console.result(text, facts)
}

fn lines(facts: &Map<String, Value>) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    facts.iter().map(|(key, value)| line(&key.replace('_', " "), &plain(value))).collect()
}

fn line(key: &str, value: &str) -> String {
    format!("{key:<16} {value}\n")
}
