//! What every protocol's command does: check, run each recipe, make each study, and write.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gaborface::{Error, FileProblem, Image, Labels, Model, Recipe};
use gaborface_io::AtomicFile;
use gaborface_synth::{Person, Shot};

use crate::cli::RunOptions;
use crate::faces::Faces;
use crate::measure::Scored;
use crate::output::{Results, scores};
use crate::progress::tell;
use crate::protocol::{Images, Protocol};
use crate::recipes;
use crate::run::{self, Keep};
use crate::study::{self, Study};
use gaborface_io::interrupt::uninterrupted;

/// Does all that `options` ask of `protocol`, writes into `out`, and returns the text to print.
///
/// Whatever can be checked is checked first. The results are written again after each recipe, so
/// that a later failure loses nothing.
pub fn conduct(protocol: &Protocol, options: &RunOptions, out: &Path) -> Result<String> {
    tell(&protocol.preflight);
    let recipes = choose_recipes(protocol, options)?;
    let ours = recipes.len() - options.opencv.len();
    recipes[..ours].iter().try_for_each(|recipe| check_trainable(protocol, recipe))?;
    if !options.opencv.is_empty() {
        crate::peers::environment::python()?;
    }
    check_destinations(options, recipes.len(), out)?;

    let (runs, studies) = (Vec::new(), Vec::new());
    let mut results = Results { protocol, command: command_line(), complete: false, runs, studies };
    let mut waiting = options.study.clone();
    waiting.sort_unstable();
    waiting.dedup();
    let mut loaded: Option<(&Recipe, Faces<'_>)> = None;
    for (index, recipe) in recipes.iter().enumerate() {
        let started = Instant::now();
        let faces = match loaded.take().filter(|(earlier, _)| earlier.crop == recipe.crop) {
            Some((_, faces)) => faces,
            None => Faces::load(protocol, recipe)?,
        };
        let cropping = started.elapsed().as_secs_f64();
        let studies: Vec<Study> = waiting.extract_if(.., |study| study.suits(recipe)).collect();
        let keep_scores = |scored: Scored<'_>| {
            // An earlier command's results would no longer describe the scores beside them.
            results.write(out)?;
            let folder = out.join("scores").join(recipes::folder_name(recipe));
            uninterrupted(|| scores::write(scored, &folder)).context("cannot keep the scores")
        };
        let keep = Keep {
            scores: &keep_scores,
            model: options.save_model.as_deref(),
            faces: options.with_faces || matches!(protocol.images, Images::Rendered(_)),
            without_dct: studies.contains(&Study::Wavelets),
        };
        let opencv = index.checked_sub(ours).map(|place| options.opencv[place]);
        let mut run =
            run::run(protocol, recipe, opencv, &faces, &keep).context(recipe.name.clone())?;
        run.times.insert(0, ("crops", cropping));
        results.runs.push(run);
        if !studies.is_empty() {
            results.write(out)?;
            let findings = study::conduct(&studies, protocol, &faces, &results.runs[index])?;
            results.studies.extend(findings);
        }
        results.complete = index + 1 == recipes.len();
        results.write(out)?;
        loaded = Some((recipe, faces));
    }
    tell(format!("Wrote report.html, results.json and scores in {}\n", out.display()));
    if options.json { results.to_json() } else { Ok(results.to_text()) }
}

/// The recipes that were named, then any that a study needs, then a stand-in for each of OpenCV's
/// recognisers; failing all, `gabor-lbp`.
fn choose_recipes(protocol: &Protocol, options: &RunOptions) -> Result<Vec<Recipe>> {
    let load = |name: &str| recipes::load(name, protocol.chooses_kernel);
    let mut chosen = options.recipe.iter().map(|name| load(name)).collect::<Result<Vec<_>>>()?;
    for study in &options.study {
        if !chosen.iter().any(|recipe| study.suits(recipe)) {
            chosen.push(load(study.recipe())?);
        }
    }
    for recogniser in &options.opencv {
        chosen.push(recogniser.stand_in()?);
    }
    if chosen.is_empty() {
        chosen.push(load("gabor-lbp")?);
    }
    recipes::name_apart(&mut chosen);
    Ok(chosen)
}

/// Checks that training will fit in memory. Where everyone has one training image, it also asks
/// the recipe whether that will do, on a few rendered faces.
fn check_trainable(protocol: &Protocol, recipe: &Recipe) -> Result<()> {
    let people = protocol.people().select(&protocol.trials[0].training);
    recipe.check_memory(&people).context(recipe.name.clone())?;
    if people.classes() < people.len() {
        return Ok(());
    }
    let face = |seed| recipe.crop_face(Person::new(seed).crop(&Shot::new(seed, 0.5)).view(), None);
    let faces = (0..4).map(face).collect::<Result<Vec<Image<u8>>, _>>()?;
    let outcome = recipe.train(&faces, &Labels::new(0..faces.len()));
    ensure!(
        !matches!(outcome, Err(Error::OneImageEach { .. })),
        "the recipe `{}` needs several images of a person, but everyone in this training set has \
         one; give a fuller list with --training-list",
        recipe.name
    );
    Ok(())
}

fn check_destinations(options: &RunOptions, recipes: usize, out: &Path) -> Result<()> {
    fs::create_dir_all(out.join("scores"))
        .with_context(|| format!("cannot write in {}; give another --out", out.display()))?;
    let try_to_write = |file: &Path| uninterrupted(|| AtomicFile::create(file).map(drop));
    for name in ["results.json", "report.html"] {
        try_to_write(&out.join(name))?;
    }
    if let Some(file) = &options.save_model {
        ensure!(recipes == 1, "--save-model keeps one model; give exactly one --recipe");
        try_to_write(file).context("cannot save the model")?;
        let is_something_else = file.metadata().is_ok_and(|file| file.len() > 0)
            && matches!(
                Model::load(file),
                Err(Error::File { problem: FileProblem::NotAModel, .. })
            );
        ensure!(
            !is_something_else,
            "{} is not a model, so it is not replaced; give --save-model another name",
            file.display()
        );
    }
    Ok(())
}

/// The command as it would be typed into a POSIX shell.
fn command_line() -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./=:,+".contains(letter);
    let quote = |word: std::ffi::OsString| match word.to_string_lossy() {
        word if !word.is_empty() && word.chars().all(is_plain) => format!(" {word}"),
        word => format!(" '{}'", word.replace('\'', r"'\''")),
    };
    std::env::args_os().skip(1).map(quote).fold("cargo xtask".to_owned(), |line, word| line + &word)
}
