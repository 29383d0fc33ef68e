//! Every row of the benchmark.

use std::f64::consts::{PI, TAU};

use anyhow::{Context, Result};
use gaborface::Size;
use gaborface_gabor::Density::{Automatic, Full};
use gaborface_gabor::Wavelet;
use gaborface_lbp::Operator;

use super::contest::{Contest, Peers, Row};
use super::images::{align, dct, detect, gabor, gabor_dense, gradients, lighting, pooled, resize};
use super::learning::{kdcv_train, kpca, lda, llr, pca, roc};
use super::models::{end_to_end, general_template, load, search, template, threads, train};
use super::processes::{command, detect_command, on_gallery};
use super::textures::{circle, lbp};

/// The row of that name.
pub fn named(name: &str) -> Result<&'static Row> {
    let all = MAIN.iter().chain(WIDE).chain(DETECTION).chain(PROCESSES);
    all.clone().find(|row| row.name.eq_ignore_ascii_case(name)).with_context(|| {
        let names = Vec::from_iter(all.map(|row| row.name)).join(", ");
        format!("there is no row `{name}`; give any of: {names}")
    })
}

const fn row(
    name: &'static str,
    work: &'static str,
    threads: Option<usize>,
    peers: Peers,
    contest: fn(&mut Contest<'_>) -> Result<()>,
) -> Row {
    Row { name, work, peers, threads, contest }
}

const ONE: Option<usize> = Some(1);
const TWO: Option<usize> = Some(2);
const ALL: Option<usize> = None;

const TINY: Size = Size::new(37, 53);
const ORL: Size = Size::new(92, 112);
const FACE: Size = Size::new(128, 128);
const TALL: Size = Size::new(128, 160);
const VGA: Size = Size::new(640, 480);
const HUGE: Size = Size::new(4000, 3000);

const STRAIGHT: &[Wavelet] = &[Wavelet::new(PI, 0.0)];

const NONE: Peers = &[];
const LIGHTING: Peers = &[("OpenCV + NumPy", "images.lighting")];
const ALIGN: Peers = &[("OpenCV", "images.align")];
const RESIZE: Peers = &[("OpenCV", "images.resize")];
const DCT: Peers = &[("NumPy", "images.dct")];
const DETECT: Peers = &[("OpenCV YuNet", "images.detect")];
const DETECT_FILES: Peers = &[("OpenCV YuNet", "images.detect_in_files")];
const LBPH: Peers = &[("OpenCV", "textures.opencv")];
const LBP: Peers = &[LBPH[0], WIDE_LBP[0]];
/// OpenCV would keep 2^P bins a cell.
const WIDE_LBP: Peers = &[("scikit-image", "textures.scikit_image")];
/// imageproc joins these, from Rust.
const SQUARE: Peers = &[("OpenCV + NumPy", "textures.square")];
const SEARCH: Peers = &[("OpenCV LBPH", "textures.search")];
const SAMPLED: Peers = &[("SciPy FFT", "gabor.sampled")];
const DENSE: Peers = &[("SciPy FFT", "gabor.dense")];
const POOLED: Peers = &[("SciPy FFT", "gabor.pooled")];
const KDCV: Peers = &[("literal NumPy", "literal.train")];
const WHOLE: Peers = &[("literal NumPy", "literal.end_to_end")];
const PCA: Peers = &[("scikit-learn", "learning.pca")];
const KPCA: Peers = &[("scikit-learn", "learning.kpca")];
const LDA: Peers =
    &[("scikit-learn", "learning.lda_by_svd"), ("scikit-learn", "learning.lda_by_eigenvectors")];
const LLR: Peers = &[("NumPy", "learning.llr")];
const ROC: Peers = &[("scikit-learn", "learning.roc")];

/// The rows that run by default.
#[rustfmt::skip]
pub const MAIN: &[Row] = &[
    row("lighting",    "128×128",                     ONE, LIGHTING, |c| lighting(c, FACE, [1.0, 2.0])),
    row("lbp",         "(8, 2) histograms, 128×128",  ONE, LBP,      |c| lbp(c, FACE, circle(8, 2))),
    row("gabor",       "40 filters, sampled",         ONE, SAMPLED,  |c| gabor(c, FACE, TAU, 8)),
    row("gabor-dense", "40 full modulus maps",        ONE, DENSE,    |c| gabor_dense(c, FACE)),
    row("curvature",   "1,440 filters, pooled",       ONE, POOLED,   |c| pooled(c, &Wavelet::curvature_family(), 8, Automatic)),
    row("kdcv-train",  "5,000 × 25,344",              ALL, KDCV,     |c| kdcv_train(c, 5_000)),
    row("pca",         "5,000 × 10,240 to 300",       ALL, PCA,      |c| pca(c, 5_000, 300)),
    row("roc",         "32 million scores",           ONE, ROC,      |c| roc(c, 32_000_000)),
    row("search",      "one probe, 10,000 faces",     ONE, SEARCH,   |c| search(c, "quick", 10_000)),
    row("end-to-end",  "5,221 to train, 3,375 tests", ALL, WHOLE,    |c| end_to_end(c, 5_221, 3_375)),
];

/// The rows that `--wide` adds.
#[rustfmt::skip]
pub const WIDE: &[Row] = &[
    row("lighting-tiny",    "37×53",                       ONE, LIGHTING, |c| lighting(c, TINY, [1.0, 2.0])),
    row("lighting-vga",     "640×480",                     ONE, LIGHTING, |c| lighting(c, VGA, [1.0, 2.0])),
    row("lighting-huge",    "4000×3000",                   ONE, LIGHTING, |c| lighting(c, HUGE, [1.0, 2.0])),
    row("lighting-sigma",   "σ of 1.5 and 4",              ONE, LIGHTING, |c| lighting(c, FACE, [1.5, 4.0])),
    row("align-enlarge",    "step 0.7, to 128×128",        ONE, ALIGN,    |c| align(c, VGA, 0.7)),
    row("align-shrink",     "step 1.6",                    ONE, ALIGN,    |c| align(c, VGA, 1.6)),
    row("align-huge",       "step 10, from 4000×3000",     ONE, ALIGN,    |c| align(c, HUGE, 10.0)),
    row("resize-enlarge",   "92×112 to 128×128",           ONE, RESIZE,   |c| resize::<u8>(c, ORL, FACE)),
    row("resize-floats",    "the same in f32",             ONE, RESIZE,   |c| resize::<f32>(c, ORL, FACE)),
    row("resize-vga",       "640×480 to 1000×700, f32",    ONE, RESIZE,   |c| resize::<f32>(c, VGA, Size::new(1000, 700))),
    row("resize-huge",      "4000×3000 to 640×480",        ONE, RESIZE,   |c| resize::<u8>(c, HUGE, VGA)),
    row("lbp-tiny",         "37×53",                       ONE, LBPH,     |c| lbp(c, TINY, circle(8, 2))),
    row("lbp-vga",          "640×480",                     ONE, LBPH,     |c| lbp(c, VGA, circle(8, 2))),
    row("lbp-huge",         "4000×3000",                   ONE, LBPH,     |c| lbp(c, HUGE, circle(8, 2))),
    row("lbp-16",           "(16, 2), 128×128",            ONE, WIDE_LBP, |c| lbp(c, FACE, circle(16, 2))),
    row("lbp-24",           "(24, 3), 128×128",            ONE, WIDE_LBP, |c| lbp(c, FACE, circle(24, 3))),
    row("lbp-3x3",          "3×3, 128×128",                ONE, SQUARE,   |c| lbp(c, FACE, Operator::Square)),
    row("gabor-tiny",       "37×53",                       ONE, SAMPLED,  |c| gabor(c, TINY, TAU, 8)),
    row("gabor-vga",        "640×480",                     ONE, SAMPLED,  |c| gabor(c, VGA, TAU, 8)),
    row("gabor-huge",       "4000×3000",                   ONE, NONE,     |c| gabor(c, HUGE, TAU, 8)),
    row("gabor-narrow",     "σ = π",                       ONE, SAMPLED,  |c| gabor(c, FACE, PI, 8)),
    row("gabor-broad",      "σ = 3π",                      ONE, SAMPLED,  |c| gabor(c, FACE, 3.0 * PI, 8)),
    row("gabor-stride-4",   "every 4th pixel",             ONE, SAMPLED,  |c| gabor(c, FACE, TAU, 4)),
    row("gabor-stride-7",   "every 7th pixel",             ONE, SAMPLED,  |c| gabor(c, FACE, TAU, 7)),
    row("gabor-dense-vga",  "640×480",                     ONE, DENSE,    |c| gabor_dense(c, VGA)),
    row("pool-8",           "40 filters, cells of 8",      ONE, POOLED,   |c| pooled(c, STRAIGHT, 8, Automatic)),
    row("pool-7",           "cells of 7",                  ONE, POOLED,   |c| pooled(c, STRAIGHT, 7, Automatic)),
    row("curvature-exact",  "1,440 filters, every pixel",  ONE, POOLED,   |c| pooled(c, &Wavelet::curvature_family(), 8, Full)),
    row("dct",              "128×160",                     ONE, DCT,      |c| dct(c, TALL)),
    row("dct-vga",          "640×480",                     ONE, DCT,      |c| dct(c, VGA)),
    row("gradients",        "16 channels, 128×128",        ONE, NONE,     |c| gradients(c, FACE)),
    row("gradients-vga",    "640×480",                     ONE, NONE,     |c| gradients(c, VGA)),
    row("kdcv-train-20",    "20 × 25,344",                 ALL, KDCV,     |c| kdcv_train(c, 20)),
    row("kdcv-train-1000",  "1,000 × 25,344",              ALL, KDCV,     |c| kdcv_train(c, 1_000)),
    row("kdcv-train-12000", "12,000 × 25,344",             ALL, NONE,     |c| kdcv_train(c, 12_000)),
    row("pca-20",           "20 × 10,240 to 10",           ALL, PCA,      |c| pca(c, 20, 10)),
    row("lda",              "2,000 × 400, 455 people",     ALL, LDA,      |c| lda(c, 2_000, 400)),
    row("kpca",             "2,000 × 1,024 to 100",        ALL, KPCA,     |c| kpca(c, 2_000, 1_024, 100)),
    row("llr",              "a million pairs of 6 scores", ONE, LLR,      |c| llr(c, 1_000_000, 6)),
    row("roc-small",        "100,000 scores",              ONE, ROC,      |c| roc(c, 100_000)),
    row("search-1000",      "one probe, 1,000 faces",      ONE, SEARCH,   |c| search(c, "quick", 1_000)),
    row("search-best",      "one probe, 10,000 faces",     ONE, SEARCH,   |c| search(c, "best", 10_000)),
    row("best-train-20",    "20 faces",                    ALL, NONE,     |c| train(c, "best", 20)),
    row("best-template",    "one face; trained on 600",    ONE, NONE,     |c| template(c, "best", 600)),
    row("general-template", "one face, from its landmarks", ONE, NONE,    general_template),
    row("kdcv-template",    "one face; trained on 1,000",  ONE, NONE,     |c| template(c, "gabor-lbp", 1_000)),
    row("best-load",        "trained on 200",              ONE, NONE,     |c| load(c, "best", 200)),
    row("kdcv-load",        "trained on 1,000",            ONE, NONE,     |c| load(c, "gabor-lbp", 1_000)),
    row("best-threads",     "200 templates",               TWO, NONE,     |c| threads(c, "best", 200)),
    row("kdcv-threads",     "500 templates",               TWO, NONE,     |c| threads(c, "gabor-lbp", 500)),
];

/// The rows that `--detector` adds.
#[rustfmt::skip]
pub const DETECTION: &[Row] = &[
    row("detect",       "640×480",   ONE, DETECT, |c| detect(c, VGA)),
    row("detect-small", "250×250",   ONE, DETECT, |c| detect(c, Size::new(250, 250))),
];

/// The rows that `--gaborface` adds.
#[rustfmt::skip]
pub const PROCESSES: &[Row] = &[
    row("cli-detect",   "20 photos, refined",   ONE, DETECT_FILES, detect_command),
    row("cli-enroll",   "20 photos, new",       ALL, NONE, |c| command(c, "enroll new.db people")),
    row("cli-add",      "one more photo",       ALL, NONE, |c| on_gallery(c, "enroll gallery.db probe.jpg --name 0")),
    row("cli-identify", "one photo, 20 faces",  ALL, NONE, |c| on_gallery(c, "identify gallery.db probe.jpg")),
    row("cli-list",     "10 people",            ALL, NONE, |c| on_gallery(c, "list gallery.db")),
    row("cli-rename",   "one of 10 people",     ALL, NONE, |c| on_gallery(c, "rename gallery.db 0 Ada")),
    row("cli-remove",   "one of 10 people",     ALL, NONE, |c| on_gallery(c, "remove gallery.db 0")),
    row("cli-info",     "a gallery",            ALL, NONE, |c| on_gallery(c, "info gallery.db")),
    row("cli-verify",   "two photos",           ALL, NONE, |c| command(c, "verify probe.jpg people/0/0.jpg")),
    row("cli-explain",  "two photos",           ALL, NONE, |c| command(c, "explain probe.jpg people/0/0.jpg -o why.html")),
    row("cli-train",    "best, 20 photos",      ALL, NONE, |c| command(c, "train people -o best.model")),
    row("cli-features", "LBP of 20 photos",     ALL, NONE, |c| command(c, "features people --kind lbp -o lbp.npy")),
    row("cli-eval",     "90,000 scores in CSV", ALL, NONE, |c| command(c, "eval scores.csv")),
];
