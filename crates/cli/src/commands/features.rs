use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gaborface::{Extractor, Features, Image, Method, Model, Portrait, Recipe};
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
`benchmark --vectors` takes rows in this order.

With templates, the inner product of two rows is their score, or else a note says what is missing.
If the model normalises by a cohort, each row's cohort mean and deviation follow its label.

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
    /// The aligned grey faces, as uint8 of the shape (photos, 128, 128), for features of your own
    Crop,
}

/// What makes a row of a crop.
enum Rows {
    Templates(Box<Model>),
    Features(Box<Extractor>),
    Crops,
}

impl Kind {
    fn rows(self) -> Result<(Recipe, Rows)> {
        let recipe = Recipe::builtin(match self {
            Self::Lbp | Self::Gabor | Self::Crop => "gabor-lbp",
            Self::Curvature | Self::Dct => "curvature",
        })?;
        let features = match (self, &recipe.method) {
            (Self::Crop, _) => return Ok((recipe, Rows::Crops)),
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

/// A face's cohort mean and deviation, if its model has a cohort.
type Cohort = Option<[f32; 2]>;

impl Rows {
    fn writer(&self, path: &Path, recipe: &Recipe) -> Result<(NpyWriter, String)> {
        let length = match self {
            Self::Templates(model) => model.dimensions(),
            Self::Features(extractor) => extractor.output_len(),
            Self::Crops => {
                let size = recipe.crop.size;
                return Ok((NpyWriter::for_images(path, size)?, format!("{size} pixels")));
            }
        };
        Ok((NpyWriter::create(path, length)?, length.to_string()))
    }

    fn write<'a>(
        &self,
        faces: impl ExactSizeIterator<Item = &'a (Portrait, Image<u8>)>,
        array: &mut NpyWriter,
    ) -> Result<Vec<Cohort>> {
        let mut cohorts = vec![None; faces.len()];
        match self {
            Self::Templates(model) => {
                let templates = model.templates(faces.map(|(portrait, _)| portrait))?;
                for (face, cohort) in cohorts.iter_mut().enumerate() {
                    array.push(&templates.values(face))?;
                    *cohort = templates.cohort(face);
                }
            }
            Self::Features(extractor) => {
                let features = extractor.extract(faces.map(|(_, crop)| crop))?;
                features.iter_rows().try_for_each(|row| array.push(row))?;
            }
            Self::Crops => faces.into_iter().try_for_each(|(_, crop)| array.push_image(crop))?,
        }
        Ok(cohorts)
    }

    /// How the score of a pair of faces comes from their rows, if those are templates.
    fn scoring(&self, has_cohort: bool) -> Option<&'static str> {
        let Self::Templates(model) = self else { return None };
        Some(if has_cohort {
            "the inner product c of two rows is not their score, which is cohort-normalised: with each \
             row's printed cohort mean m and deviation d, and z(c) = (c - m) / d, the score is \
             min((z1(c) + z2(c)) / 2, min(z1(1), z2(1)) - (1 - c))"
        } else if model.curvature().is_some() {
            "these rows do not reproduce the model's scores: the fusion of its classifiers' scores \
             (LLR and PLSR, or the sum rule) is missing; `gaborface benchmark` writes scores"
        } else {
            "the inner product of two rows is their score"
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
        let finder = self.faces.finder(&entries, console)?.covering(recipe.crop);

        let (mut array, length) = uninterrupted(|| rows.writer(&self.output, &recipe))?;
        let mut written = Vec::new();
        let cut_out = |entry: &Entry| {
            let portrait = finder::subject(&finder, entry)?.portrait;
            let crop = portrait.crop(&recipe)?;
            Ok((portrait, crop))
        };
        for photos in batch::process(&entries, console, cut_out) {
            let cohorts = rows.write(photos.iter().map(|(_, face)| face), &mut array)?;
            written.extend(photos.into_iter().map(|(entry, _)| entry).zip(cohorts));
        }
        ensure!(!written.is_empty(), "no photo could be used, so nothing was written");
        let count = counted(uninterrupted(|| array.finish())?, "row");
        console.note(format_args!("wrote {count} of {length} to {}", legible(&self.output)));
        if let Some(scoring) = rows.scoring(written[0].1.is_some()) {
            console.note(scoring);
        }

        for (row, (Entry { path, label, .. }, cohort)) in written.into_iter().enumerate() {
            let path = legible(path);
            let mut cells = vec![row.to_string()];
            cells.extend([&path, label.as_deref().unwrap_or_default()].map(as_cell));
            let mut object = json!({"row": row, "path": path, "label": label});
            for (key, value) in
                ["cohort_mean", "cohort_deviation"].into_iter().zip(cohort.into_iter().flatten())
            {
                cells.push(value.to_string());
                object[key] = value.into();
            }
            console.row(&Vec::from_iter(cells.iter().map(String::as_str)), object)?;
        }
        Ok(())
    }
}

/// Text that a spreadsheet will neither compute nor read as the start of a quoted field.
fn as_cell(text: &str) -> String {
    let is_live = text.starts_with(['=', '+', '-', '@', '"']) && text.parse::<i64>().is_err();
    if is_live { format!("'{text}") } else { text.to_owned() }
}
