mod pictures;

use std::path::PathBuf;

use anyhow::Result;
use gaborface::{Image, Model};
use gaborface_io::{Entry, legible, read_grey};
use gaborface_photos::FoundFace;
use gaborface_protocol::stage_pictures;
use gaborface_report::{Picture, Report};
use serde_json::json;

use crate::batch;
use crate::console::Console;
use crate::finder::{self, FinderArgs};
use crate::outputs::{self, Output};
use crate::scoring::{self, ComparisonArgs};

#[derive(clap::Args)]
#[command(after_help = "\
The page is one file, and shows the faces: share it as you would the photos.

Examples:
  gaborface explain ada.jpg --output ada.html
  gaborface explain badge.jpg visitor.jpg --output why.html")]
pub struct Args {
    /// A photo of one person, or two to compare
    #[arg(value_name = "PHOTO", required = true, num_args = 1..=2, action = clap::ArgAction::Set)]
    photos: Vec<PathBuf>,
    /// Where to write the page
    #[arg(long, short, value_name = "FILE.html")]
    output: PathBuf,
    #[command(flatten)]
    scoring: ComparisonArgs,
    #[command(flatten)]
    faces: FinderArgs,
}

/// One photo's face, as far as the recipe's crop.
struct Subject {
    name: String,
    photo: Image<u8>,
    face: FoundFace,
    crop: Image<u8>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        Output::EXPLANATION.check(&self.output)?;
        let model = self.scoring.model(self.faces.aligned)?;
        let entries: Vec<Entry> = self.photos.into_iter().map(batch::single).collect();
        let finder = self.faces.finder(&entries, console)?.covering(model.recipe().crop);
        let subject = |entry: &Entry| {
            let name = legible(entry.path.file_name().unwrap_or_default());
            let face = finder::subject(&finder, entry)?;
            let crop = face.portrait.crop(model.recipe())?;
            Ok(Subject { name, photo: read_grey(&entry.path)?, face, crop })
        };
        let found = batch::process(&entries, console, subject).flatten();
        let subjects: Vec<Subject> = found.map(|(_, subject)| subject).collect();
        // A photo that is missing here has been reported.
        if subjects.len() < entries.len() {
            return Ok(());
        }

        let names: Vec<&str> = subjects.iter().map(|subject| subject.name.as_str()).collect();
        let mut page = Report::new(format!("How gaborface sees {}", names.join(" and ")));
        if let [first, second] = &subjects[..] {
            compare(&mut page, &model, self.scoring.rate.far, [first, second])?;
        }
        stages(&mut page, &model, &subjects)?;
        outputs::write(&self.output, page.to_string())?;
        let output = legible(&self.output);
        console.row(&[&format!("wrote {output}")], json!({"output": output}))
    }
}

fn compare(page: &mut Report, model: &Model, far: f64, pair: [&Subject; 2]) -> Result<()> {
    let portraits = pair.map(|subject| &subject.face.portrait);
    let found = model.verify(portraits[0], portraits[1], far)?;
    page.notice(&format!("The verdict is {}.", scoring::verdict(&found).1));
    let caveat = if found.holds_on_any_kind { "" } else { scoring::LIKE_ITS_TRAINING };
    page.paragraph(&format!(
        "Higher scores mean more alike. The threshold is {}{}{caveat}.",
        scoring::describe(model, found.threshold, far),
        if caveat.is_empty() { "" } else { "; " },
    ));
    page.heading("Where the faces agree").paragraph(
        "Each tile of each face was wiped in turn, and the model scored the two again. The score \
         falls without a blue tile, and rises without an orange one.",
    );
    page.pictures("", &pictures::agreement(pair, &model.agreement(portraits)?)?);
    Ok(())
}

fn stages(page: &mut Report, model: &Model, subjects: &[Subject]) -> Result<()> {
    let each = |picture: &dyn Fn(&Subject) -> Result<Picture>| {
        subjects.iter().map(picture).collect::<Result<Vec<_>>>()
    };
    let recipe = model.recipe();
    page.heading("1. Find the face").paragraph(match subjects[0].face.eyes() {
        Some(_) => "The detector, the only neural network here, gives a box and the landmarks.",
        None => "The image was given as a face crop, so it is used whole.",
    });
    page.pictures("", &each(&pictures::located)?);

    let turned = if recipe.pose.is_some() { ", and turned to the front" } else { "" };
    page.heading("2. Crop it, and take its features").paragraph(&format!(
        "The face is brought to {} pixels, by its landmarks where they are known{turned}. If it is \
         crooked or cut off there, every later stage suffers. Beside it are a few channels of each \
         set of features that this model uses, as coarse as it takes them.",
        recipe.crop.size
    ));
    for subject in subjects {
        page.pictures(&subject.name, &stage_pictures(model, (&subject.face.portrait).into())?);
    }

    page.heading("3. Make a template").paragraph(&format!(
        "The recipe {}, having learned from {} faces, turns the responses into {} numbers. Two \
         faces are scored by these alone.",
        recipe.name,
        model.summary().faces,
        model.dimensions()
    ));
    page.pictures("", &each(&|subject| pictures::template(subject, model))?);
    page.heading("The recipe").preformatted(&recipe.to_toml()?);
    Ok(())
}
