//! What every protocol's command does: check, run each recipe, make each study, and write.

use std::mem::replace;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow, ensure};
use gaborface::Progress;
use gaborface_protocol::{
    Error, Images, Lineup, Options, Protocol, Recogniser, TRIALS, command_line,
};
use gaborface_terminal::Bar;

use crate::cli::{Peer, RunOptions};
use crate::peers::dlib::Dlib;
use crate::peers::opencv::OpenCv;
use crate::progress::tell;
use crate::recipes;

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
    let lineup = lineup(options, kernel)?;
    let with_faces = options.with_faces || matches!(protocol.images, Images::InMemory(_));
    let command = command_line("cargo xtask", std::env::args_os());
    let keep = Options { out: Some(out.into()), with_faces, command };
    let (bar, present) = (Bar::default(), Mutex::new(String::new()));
    let show = |name: &str, Progress { stage, done, total }| {
        let mut present = present.lock().unwrap_or_else(PoisonError::into_inner);
        if replace(&mut *present, name.into()) != name {
            bar.set_title(name);
        }
        match stage {
            TRIALS if total > 1 => {
                bar.set_title(format_args!("{name}, trial {}/{total}", done + 1))
            }
            _ => bar.show(stage, done, total),
        }
        ControlFlow::Continue(())
    };
    let results = lineup.run(protocol, keep, &show).map_err(advise)?;
    bar.clear();
    tell(format!("Wrote report.html, results.json, figures and scores in {}\n", out.display()));
    Ok(if options.json { format!("{:#}\n", results.to_json()) } else { results.to_text() })
}

/// What was named, and any recipe that a study needs; with nothing at all to run, `gabor-lbp`.
fn lineup(options: &RunOptions, kernel: Kernel) -> Result<Lineup<'_>> {
    let load = |name: &str| recipes::load(name, kernel == Kernel::Chosen);
    let mut lineup = Lineup {
        recipes: options.recipe.iter().map(|name| load(name)).collect::<Result<_>>()?,
        others: options.peer.iter().map(|&peer| recogniser(peer)).collect(),
        fusions: options.fuse.clone(),
        studies: options.study.clone(),
        model_file: options.save_model.as_deref(),
    };
    lineup.add_studied_recipes(load)?;
    if lineup.recipes.is_empty() && lineup.others.is_empty() {
        lineup.recipes.push(load("gabor-lbp")?);
    }
    ensure!(
        lineup.model_file.is_none() || lineup.recipes.len() == 1,
        "--save-model keeps one model; give exactly one --recipe"
    );
    Ok(lineup)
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
        Error::Of { name, cause } => advise(*cause).context(name),
        Error::Recipe(gaborface::Error::OneImageEach { .. }) => anyhow!(
            "it needs several images of a person, but everyone in this training set has one; give \
             a fuller list with --training-list"
        ),
        other => other.into(),
    }
}
