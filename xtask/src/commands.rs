//! From a command line to a protocol and its folders.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gaborface_datasets::lfw::Edition;
use gaborface_datasets::{Database, feret, frgc};
use gaborface_protocol::{Images, Protocol};

use crate::cli::{self, Cli, Command, Licensed, OnData, RunOptions};
use crate::folders::{DATA_VARIABLE, under_data, work_folder};
use crate::rehearsal::{self, FeretLayout, FrgcLayout, Scale};
use crate::run::{Kernel, run};
use crate::{protocols, recipes};

/// Carries out a command, and returns the text for standard output.
pub fn execute(cli: Cli) -> Result<String> {
    let threads = cli.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| match cli.command {
        Command::Demo(options) => demo(options),
        Command::Orl(options) => open(&options, Database::Orl, protocols::orl::open),
        Command::Yaleb(options) => open(&options, Database::YaleB, protocols::yale::open),
        Command::LfwOpen(options) => lfw(&options, protocols::lfw::open_split),
        Command::LfwValidation(given) => lfw(&given.lfw, |folder, options| {
            protocols::lfw::validation(folder, options, given.quarter.into())
        }),
        Command::Lfw(options) => lfw(&options, protocols::lfw::ten_folds),
        Command::Feret(options) => feret(&options),
        Command::FrgcExp4(options) => frgc(&options),
        Command::Bench(options) => crate::bench::run(&options),
        Command::GeneralModel(options) => crate::general::build(&options),
        Command::Albums(options) => crate::albums::measure(&options),
        Command::Strangers(options) => crate::strangers::measure(&options),
    })
}

fn demo(mut options: RunOptions) -> Result<String> {
    if options.recipe.is_empty() && options.save_model.is_none() {
        options.recipe = protocols::demo::RECIPES.map(String::from).into();
    }
    run(&protocols::demo::render(), &options, Kernel::Fixed, &out_folder(&options, "demo"))
}

fn open(
    options: &OnData,
    database: Database,
    read: impl FnOnce(&Path) -> Result<Protocol>,
) -> Result<String> {
    let protocol = read(&data_folder(options, database)?)?;
    run(&protocol, &options.run, Kernel::Fixed, &out_folder(&options.run, &protocol.name))
}

fn lfw(
    given: &cli::Lfw,
    read: impl FnOnce(&Path, &protocols::lfw::Options) -> Result<Protocol>,
) -> Result<String> {
    let options = protocols::lfw::Options {
        edition: given.original.then_some(Edition::Original),
        detector: given.detector.clone(),
        cache: cache_folder(&given.cache),
    };
    open(&given.on_data, Database::Lfw, |folder| read(folder, &options))
}

fn feret(given: &cli::Feret) -> Result<String> {
    let (name, edition, layout) = if given.colour {
        ("color-feret", feret::Edition::Colour, FeretLayout::Colour)
    } else {
        ("feret", feret::Edition::Grey, FeretLayout::Nist)
    };
    let rehearse = |folder: &Path, scale: Scale<'_>| {
        Ok(rehearsal::write_feret(folder, layout, scale)?.training_list)
    };
    licensed(&given.licensed, Database::Feret, name, rehearse, |folder, training_list| {
        let (lists, coordinates) = (given.licensed.lists.clone(), given.coordinates.clone());
        protocols::feret::open(
            folder,
            &feret::Options { edition, lists, coordinates, training_list },
        )
    })
}

fn frgc(given: &cli::Frgc) -> Result<String> {
    let (name, version) = match given.version {
        1 => ("frgc-exp4-version-1", frgc::Version::One),
        _ => ("frgc-exp4", frgc::Version::Two),
    };
    let rehearse = |folder: &Path, scale: Scale<'_>| {
        rehearsal::write_frgc(folder, FrgcLayout { version, ..FrgcLayout::default() }, scale)?;
        Ok(None)
    };
    licensed(&given.licensed, Database::Frgc, name, rehearse, |folder, training_list| {
        let training = match (training_list, given.training) {
            (Some(list), _) => frgc::Training::List(list),
            (None, cli::Training::All) => frgc::Training::All,
            (None, cli::Training::Standard) => frgc::Training::Standard,
        };
        let (images, lists) = (given.images.clone(), given.licensed.lists.clone());
        protocols::frgc::open(folder, &frgc::Options { version, images, lists, training })
    })
}

/// Runs on a licensed copy, or on a stand-in that `rehearse` writes. That returns the stand-in's
/// training list, if it has to be named; `read` takes the one to use.
fn licensed(
    options: &Licensed,
    database: Database,
    name: &str,
    rehearse: impl FnOnce(&Path, Scale<'_>) -> Result<Option<PathBuf>>,
    read: impl FnOnce(&Path, Option<PathBuf>) -> Result<Protocol>,
) -> Result<String> {
    let usual = &options.on_data.run;
    let real_lists = options.rehearse_full.clone().map(|given| {
        let advice = "--rehearse-full needs the real lists; name their folder after it";
        given.or_else(|| under_data("protocols")).context(advice)
    });
    let real_lists = real_lists.transpose()?;
    let scale = real_lists.as_deref().map(Scale::Full).or(options.rehearse.then_some(Scale::SMALL));
    let rehearsal_out = out_folder(usual, &format!("{name}-rehearsal"));
    let (folder, training_list) = match scale {
        Some(scale) => {
            // At full size, rendering takes minutes.
            usual.recipe.iter().try_for_each(|given| recipes::load(given, false).map(drop))?;
            let folder = rehearsal_out.join("rehearsal");
            let training_list = rehearse(&folder, scale)?;
            (folder, training_list)
        }
        None => (data_folder(&options.on_data, database)?, None),
    };
    let mut protocol = read(&folder, options.training_list.clone().or(training_list))?;

    if let Images::Files { cache, .. } = &mut protocol.images {
        // A small stand-in is written afresh each time, so its crops would never be used again.
        *cache = if options.rehearse {
            options.cache.cache.clone()
        } else {
            cache_folder(&options.cache)
        };
    }
    // The images tell, since `--data` may name a folder above the stand-in.
    let image = protocol.samples.iter().find(|sample| sample.path.exists());
    if !image.is_some_and(|sample| rehearsal::is_rehearsal(&sample.path)) {
        return run(&protocol, usual, Kernel::Chosen, &out_folder(usual, name));
    }
    protocol.title = format!("Rehearsal of {}", protocol.title);
    protocol.disclaimer = Some(rehearsal::DISCLAIMER);
    run(&protocol, usual, Kernel::Chosen, &rehearsal_out)
}

fn data_folder(options: &OnData, database: Database) -> Result<PathBuf> {
    let usual = match database {
        Database::Orl => "orl",
        Database::YaleB => "yaleb",
        Database::Lfw => "lfw",
        Database::Feret => "feret",
        Database::Frgc => "frgc",
    };
    options.data.clone().or_else(|| under_data(usual)).with_context(|| {
        format!(
            "this needs {database}: give its folder with --data, or put it in \
             ${DATA_VARIABLE}/{usual}; {}",
            database.publisher()
        )
    })
}

fn cache_folder(options: &cli::Cache) -> Option<PathBuf> {
    options.cache.clone().or_else(|| (!options.no_cache).then(|| work_folder("crops")))
}

fn out_folder(options: &RunOptions, name: &str) -> PathBuf {
    options.out.clone().unwrap_or_else(|| work_folder(name))
}
