//! What every protocol's command does: check, run each recipe, make each study, and write.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use gaborface::{Model, Recipe};
use gaborface_protocol::{
    Error, Experiment, Images, Options, Protocol, RecipeRunner, Recogniser, TrialData,
};

use crate::cli::{Peer, RunOptions};
use crate::peers::dlib::Dlib;
use crate::peers::opencv::OpenCv;
use crate::progress::{Line, tell};
use crate::recipes;
use crate::study::{self, Observations, Study};

/// Whether recipes given by name choose their kernel on held-out training people.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kernel {
    Fixed,
    Chosen,
}

/// Does all that `options` ask of `protocol`, writes into `out`, and returns the text to print.
/// Whatever can be checked is checked first.
pub fn run(
    protocol: &Protocol,
    options: &RunOptions,
    kernel: Kernel,
    out: &Path,
) -> Result<String> {
    tell(&protocol.preflight);
    let recipes = choose_recipes(options, kernel)?;
    let model_file = options.save_model.as_deref();
    ensure!(
        model_file.is_none() || recipes.len() == 1,
        "--save-model keeps one model; give exactly one --recipe"
    );
    let with_faces = options.with_faces || matches!(protocol.images, Images::InMemory(_));
    let keep = Options { out: Some(out.into()), with_faces, command: command_line() };
    let mut experiment = Experiment::new(protocol, keep)?;
    let runners = recipes.iter().map(|recipe| RecipeRunner { model_file, ..recipe.into() });
    for runner in runners.clone() {
        experiment.check(&runner).map_err(advise).context(runner.name())?;
    }
    let peers = Vec::from_iter(options.peer.iter().map(|&peer| recogniser(peer)));
    peers.iter().try_for_each(|peer| experiment.check(&**peer))?;

    let mut waiting = options.study.clone();
    waiting.sort_unstable();
    waiting.dedup();
    for runner in runners {
        let studies: Vec<Study> =
            waiting.extract_if(.., |study| study.suits(runner.recipe)).collect();
        let observations = Observations::default();
        let observe = |model: &Model, data: &TrialData<'_>| observations.add(model, data);
        let inspector = studies.contains(&Study::Wavelets).then_some(&observe as _);
        let (line, runner) = (Line::new(&runner.name()), RecipeRunner { inspector, ..runner });
        let (run, faces) =
            experiment.run(&runner, Some(&|step| line.show(step))).context(runner.name())?;
        drop(line);
        if !studies.is_empty() {
            let sections = study::run(&studies, runner.recipe, faces, run, &observations)?;
            experiment.add(sections)?;
        }
    }
    for peer in peers {
        let line = Line::new(&peer.name());
        experiment.run(&*peer, Some(&|step| line.show(step))).context(peer.name())?;
    }
    let results = experiment.finish()?;
    tell(format!("Wrote report.html, results.json and scores in {}\n", out.display()));
    Ok(if options.json { format!("{:#}\n", results.to_json()) } else { results.to_text() })
}

/// The recipes that were named, then any that a study needs; with nothing at all to run,
/// `gabor-lbp`.
fn choose_recipes(options: &RunOptions, kernel: Kernel) -> Result<Vec<Recipe>> {
    let load = |name: &str| recipes::load(name, kernel == Kernel::Chosen);
    let mut chosen = options.recipe.iter().map(|name| load(name)).collect::<Result<Vec<_>>>()?;
    for study in &options.study {
        if !chosen.iter().any(|recipe| study.suits(recipe)) {
            chosen.push(load(study.recipe())?);
        }
    }
    if chosen.is_empty() && options.peer.is_empty() {
        chosen.push(load("gabor-lbp")?);
    }
    Ok(chosen)
}

fn recogniser(peer: Peer) -> Box<dyn Recogniser> {
    match peer {
        Peer::Dlib => Box::new(Dlib::default()),
        Peer::Lbph => Box::new(OpenCv::Lbph),
        Peer::Eigen => Box::new(OpenCv::Eigen),
        Peer::Fisher => Box::new(OpenCv::Fisher),
    }
}

/// Where the remedy is an option of this command, names it.
fn advise(error: Error) -> anyhow::Error {
    match error {
        Error::Recipe(gaborface::Error::OneImageEach { .. }) => anyhow!(
            "it needs several images of a person, but everyone in this training set has one; give \
             a fuller list with --training-list"
        ),
        other => other.into(),
    }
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
