//! The subcommands. Each module has its arguments and what it does with them.

mod benchmark;
mod cluster;
mod detect;
mod enroll;
mod eval;
mod explain;
mod features;
mod identify;
mod info;
mod people;
mod train;
mod verify;

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add people's photos to a gallery, which is made if need be
    #[command(alias = "enrol")]
    Enroll(enroll::Args),
    /// Name every face in some photos, or say "unknown"
    Identify(identify::Args),
    /// Group the faces of an unlabelled album by person
    Cluster(cluster::Args),
    /// Say whether two photos show one person
    Verify(verify::Args),
    /// Show who is enrolled, or one person's faces
    List(people::List),
    /// Change a person's name, merge two people, or relabel one face
    Rename(people::Rename),
    /// Erase people or single faces from a gallery
    Remove(people::Remove),
    /// Learn a model from labelled photos of many people
    Train(train::Args),
    /// Write each photo's features to a NumPy file
    Features(features::Args),
    /// Find faces and their eyes
    Detect(detect::Args),
    /// Write a page that shows each stage for a photo, and where two faces agree
    Explain(explain::Args),
    /// Compare recipes and other systems on your own labelled photos
    Benchmark(benchmark::Args),
    /// Measure error rates from files of scores
    Eval(eval::Args),
    /// Describe a model or a gallery, and check it for damage
    Info(info::Args),
    /// Print a script that completes this command in a shell
    #[command(after_help = "\
Examples:
  source <(gaborface completions bash)
  gaborface completions fish > ~/.config/fish/completions/gaborface.fish")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

impl Command {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Enroll(args) => args.run(console),
            Self::Identify(args) => args.run(console),
            Self::Cluster(args) => args.run(console),
            Self::Verify(args) => args.run(console),
            Self::List(args) => args.run(console),
            Self::Rename(args) => args.run(console),
            Self::Remove(args) => args.run(console),
            Self::Train(args) => args.run(console),
            Self::Features(args) => args.run(console),
            Self::Detect(args) => args.run(console),
            Self::Explain(args) => args.run(console),
            Self::Benchmark(args) => args.run(console),
            Self::Eval(args) => args.run(console),
            Self::Info(args) => args.run(console),
            Self::Completions { shell } => {
                // The generator panics if its writer fails, as a closed pipe does.
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut crate::Cli::command(),
                    "gaborface",
                    &mut script,
                );
                Ok(std::io::stdout().write_all(&script)?)
            }
        }
    }
}
