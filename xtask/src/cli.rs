//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use gaborface_protocol::Study;

/// Runs gaborface on the standard face protocols. See docs/protocols.md.
#[derive(Debug, Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
pub struct Cli {
    /// What to do
    #[command(subcommand)]
    pub command: Command,
    /// Threads to work on [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

/// The commands.
#[derive(Debug, Subcommand)]
pub enum Command {
    /// Train, enrol and identify rendered faces; needs no data
    Demo(RunOptions),
    /// ORL: identification from two images a person
    Orl(OnData),
    /// Extended Yale B: identification under harsh lighting
    Yaleb(OnData),
    /// LFW: verification and identification of people not trained on
    LfwOpen(Lfw),
    /// LFW: like lfw-open but within its training half, for choosing settings
    LfwValidation(Validation),
    /// LFW: the official ten folds, unrestricted
    Lfw(Lfw),
    /// FERET: fb, fc, dup1 and dup2, on a licensed copy
    Feret(Feret),
    /// FRGC Experiment 4, on a licensed copy
    FrgcExp4(Frgc),
    /// How often small galleries name a stranger, and their own people
    Strangers(crate::strangers::Options),
    /// How pure and how complete the groups of an unlabelled album are
    Albums(crate::albums::Options),
    /// Train the built-in model, set its thresholds and write its card
    GeneralModel(crate::general::Options),
    /// Time each stage against its fastest peer; needs Python, but no data
    Bench(crate::bench::Options),
}

/// The options of every protocol.
#[derive(Debug, Args)]
pub struct RunOptions {
    /// A recipe to run; repeatable [default: gabor-lbp]
    ///
    /// A built-in recipe (gabor-lbp, curvature, best, quick), a variant for comparison (gabor, lbp,
    /// grey, gabor-lbp-grey, eigenfaces, fisherfaces) or a TOML file.
    #[arg(long, value_name = "NAME|FILE")]
    pub recipe: Vec<String>,
    /// Another library's recogniser to run on the same splits; repeatable. It needs Python
    #[arg(long, value_name = "NAME", ignore_case = true, value_delimiter = ',')]
    #[arg(visible_alias = "opencv", conflicts_with = "save_model")]
    pub peer: Vec<Peer>,
    /// Also fuse the scores of two of those, with a weight chosen on training people; repeatable
    #[arg(long, value_name = "NAME+NAME")]
    pub fuse: Vec<String>,
    /// An experiment of the papers to add; repeatable
    #[arg(long, value_name = "NAME", ignore_case = true, value_delimiter = ',')]
    pub study: Vec<Study>,
    /// The folder for results.json, report.html, the figures and the scores [default: target/xtask/COMMAND]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Calibrate the model and save it; of several splits or folds, the first's
    #[arg(long, value_name = "FILE")]
    pub save_model: Option<PathBuf>,
    /// Show the database's faces in the report, which you then may not pass on
    #[arg(long)]
    pub with_faces: bool,
    /// Print results.json instead of the tables
    #[arg(long)]
    pub json: bool,
}

/// The recognisers of other libraries.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Peer {
    /// dlib's pretrained ResNet, as in face_recognition
    Dlib,
    /// OpenCV's local binary pattern histograms
    Lbph,
    /// OpenCV's Eigenfaces
    Eigen,
    /// OpenCV's Fisherfaces
    Fisher,
}

/// The options of a protocol on a database.
#[derive(Debug, Args)]
pub struct OnData {
    /// The database, as its owners ship it [default: its folder under $GABORFACE_DATA]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// The rest
    #[command(flatten)]
    pub run: RunOptions,
}

/// Where crops or landmarks are kept between runs.
#[derive(Debug, Args)]
pub struct Cache {
    /// The folder in which crops or landmarks are kept between runs [default: target/xtask/crops]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// Keep none
    #[arg(long, conflicts_with = "cache")]
    pub no_cache: bool,
}

/// The options of the protocols on LFW.
#[derive(Debug, Args)]
pub struct Lfw {
    /// The usual ones
    #[command(flatten)]
    pub on_data: OnData,
    /// Use the original photos, even if LFW-a is there too
    #[arg(long)]
    pub original: bool,
    /// The detector's weights [default: those in $GABORFACE_DATA/models, or else a download]
    #[arg(long, value_name = "FILE", env = gaborface_photos::WEIGHTS_VARIABLE)]
    pub detector: Option<PathBuf>,
    /// The cache
    #[command(flatten)]
    pub cache: Cache,
}

/// The options of `lfw-validation`.
#[derive(Debug, Args)]
pub struct Validation {
    /// The usual ones
    #[command(flatten)]
    pub lfw: Lfw,
    /// Which quarter of the training people to test on
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=4))]
    pub quarter: u8,
}

/// The options of a protocol on a licensed database.
#[derive(Debug, Args)]
pub struct Licensed {
    /// The usual ones
    #[command(flatten)]
    pub on_data: OnData,
    /// Write a small stand-in of rendered faces into OUT/rehearsal, and run on that
    #[arg(long, conflicts_with_all = ["data", "lists"])]
    pub rehearse: bool,
    /// The same at full size, from the real lists in DIR [default: $GABORFACE_DATA/protocols]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["data", "lists", "rehearse"])]
    pub rehearse_full: Option<Option<PathBuf>>,
    /// The folder of the test lists, if it is not found beside the images
    #[arg(long, value_name = "DIR")]
    pub lists: Option<PathBuf>,
    /// The images to train on
    #[arg(long, value_name = "FILE")]
    pub training_list: Option<PathBuf>,
    /// The cache
    #[command(flatten)]
    pub cache: Cache,
}

/// The options of `feret`.
#[derive(Debug, Args)]
pub struct Feret {
    /// The usual ones
    #[command(flatten)]
    pub licensed: Licensed,
    /// Use Color FERET and its own lists, which are a different protocol
    #[arg(long, visible_alias = "color")]
    pub colour: bool,
    /// CSU's coordinate file, whose eyes then replace NIST's
    #[arg(long, value_name = "FILE")]
    pub coordinates: Option<PathBuf>,
}

/// The options of `frgc-exp4`.
#[derive(Debug, Args)]
pub struct Frgc {
    /// The usual ones
    #[command(flatten)]
    pub licensed: Licensed,
    /// Experiment 1.0.4 or 2.0.4
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=2))]
    pub version: u8,
    /// How much of the training set to use
    #[arg(long, default_value = "standard", ignore_case = true, conflicts_with = "training_list")]
    pub training: Training,
    /// The folder nd1, if it is not found under --data
    #[arg(long, value_name = "DIR", conflicts_with_all = ["rehearse", "rehearse_full"])]
    pub images: Option<PathBuf>,
}

/// How much of FRGC's training set to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Training {
    /// Our half of 2.0.4's, or the people of 1.0.4's who have two or more images
    #[value(alias = "half")]
    Standard,
    /// Every image
    All,
}
