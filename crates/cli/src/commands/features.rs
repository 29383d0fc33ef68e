use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gaborface::{Extractor, Features, Image, Matrix, Method, Model, Recipe};
use gaborface_io::interrupt::uninterrupted;
use gaborface_io::{Entry, NpyWriter, legible};
use serde_json::json;

use crate::batch::{self, PHOTOS_HELP};
use crate::console::{Console, counted};
use crate::finder::{self, FinderArgs};
use crate::outputs::Output;
use crate::scoring;

/// The curvature and σ / π of `--kind curvature`.
const CURVED_WAVELET: (f64, f64) = (0.1, 1.0);

#[derive(clap::Args)]
#[command(after_help = "\
Writes a float32 array with a row for each usable photo, and prints each row's number, photo and
label. With neither --model nor --kind, the rows are templates of the recipe `quick`, untrained.
A photo or label that a spreadsheet would take for a formula is printed after a ', except in JSON.

Examples:
  gaborface features people/ --kind lbp --output lbp.npy > rows.tsv
  python -c \"import numpy; print(numpy.load('lbp.npy').shape)\"")]
pub struct Args {
    #[arg(help = PHOTOS_HELP, required = true)]
    photos: Vec<PathBuf>,
    /// Where to write the array
    #[arg(long, short, value_name = "FILE.npy")]
    output: PathBuf,
    /// Write this trained model's templates
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Write these features, for which nothing is learned
    #[arg(long, conflicts_with = "model", ignore_case = true)]
    kind: Option<Kind>,
    #[command(flatten)]
    faces: FinderArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Histograms of local binary patterns, as in the recipe gabor-lbp
    Lbp,
    /// Moduli of 40 Gabor filters on a grid, as in the recipe gabor-lbp
    Gabor,
    /// Blocks of one curved Gabor wavelet (curvature 0.1, σ = π), as in the recipe curvature
    Curvature,
    /// Local DCT coefficients, not normalised, as in the recipe curvature
    Dct,
}

/// What makes a row of a crop.
enum Rows {
    Templates(Box<Model>),
    Features(Box<Extractor>),
}

impl Kind {
    fn rows(self) -> Result<(Recipe, Rows)> {
        let recipe = Recipe::builtin(match self {
            Self::Lbp | Self::Gabor => "gabor-lbp",
            Self::Curvature | Self::Dct => "curvature",
        })?;
        let features = match (self, &recipe.method) {
            (Self::Lbp, _) => Some(Features::lbp()),
            (Self::Gabor, _) => Some(Features::gabor()),
            (Self::Curvature, Method::Curvature(method)) => Some(method.features(CURVED_WAVELET)),
            (Self::Dct, Method::Curvature(method)) => method.dct.map(Features::Dct),
            _ => None,
        };
        let extractor = recipe.extractor(&features.context("the recipe lacks these features")?)?;
        Ok((recipe, Rows::Features(extractor.into())))
    }
}

impl Rows {
    fn length(&self) -> usize {
        match self {
            Self::Templates(model) => model.dimensions(),
            Self::Features(extractor) => extractor.output_len(),
        }
    }

    fn of<'a>(&self, crops: impl Iterator<Item = &'a Image<u8>>) -> Result<Matrix> {
        Ok(match self {
            Self::Templates(model) => {
                let templates = model.templates(crops)?;
                Matrix::from_rows((0..templates.len()).map(|face| templates.values(face)))?
            }
            Self::Features(extractor) => extractor.extract(crops)?,
        })
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        Output::FEATURES.check(&self.output)?;
        let (recipe, rows) = match self.kind {
            Some(kind) => kind.rows()?,
            None => {
                let model = scoring::model(self.model.as_deref())?;
                (model.recipe().clone(), Rows::Templates(model.into()))
            }
        };
        let entries = batch::gather(&self.photos, console);
        let finder = self.faces.finder(&entries, console)?;

        let mut array = uninterrupted(|| NpyWriter::create(&self.output, rows.length()))?;
        let mut written = Vec::new();
        let crop = |entry: &Entry| Ok(finder::subject(&finder, entry)?.portrait.crop(&recipe)?);
        for photos in batch::process(&entries, console, crop) {
            let features = rows.of(photos.iter().map(|(_, crop)| crop))?;
            features.iter_rows().try_for_each(|row| array.push(row))?;
            written.extend(photos.into_iter().map(|(entry, _)| entry));
        }
        ensure!(!written.is_empty(), "no photo could be used, so nothing was written");
        let count = counted(uninterrupted(|| array.finish())?, "row");
        console.note(format_args!(
            "wrote {count} of {} to {}",
            rows.length(),
            legible(&self.output)
        ));

        for (row, Entry { path, label, .. }) in written.into_iter().enumerate() {
            let path = legible(path);
            let cells = [&path, label.as_deref().unwrap_or_default()].map(as_cell);
            let object = json!({"row": row, "path": path, "label": label});
            console.row(&[&row.to_string(), &cells[0], &cells[1]], object)?;
        }
        Ok(())
    }
}

/// Text that a spreadsheet will neither compute nor read as the start of a quoted field.
fn as_cell(text: &str) -> String {
    let is_live = text.starts_with(['=', '+', '-', '@', '"']) && text.parse::<i64>().is_err();
    if is_live { format!("'{text}") } else { text.to_owned() }
}
