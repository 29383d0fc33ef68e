//! The results on the poster of Arar et al.: each wavelet alone, each block of the best, the path
//! of SFFS and the gain from DCT.
//!
//! Single classifiers are trained on all training faces and measured on the test faces. That
//! chooses nothing: the recipe's own selection was made in its run, on held-out training people.

use std::f64::consts::PI;
use std::ops::Range;

use anyhow::{Context, Result};
use gaborface::curvature::{BlockClassifier, Curvature, Selection};
use gaborface::{Features, Image, Matrix, Size};
use gaborface_gabor::Wavelet;
use gaborface_report::{Axis, Cell, HeatMap, Picture, Plot, Table};
use serde_json::json;

use super::features::{self, Source};
use super::{Findings, Part, Study};
use crate::faces::{Cast, Faces};
use crate::measure::{Outcomes, Scored};
use crate::output::object;
use crate::progress::Tracker;
use crate::protocol::Protocol;
use crate::run::Run;

/// The poster's rates for the blocks of its best wavelet, on FRGC's ROC III at 0.1% false accepts.
const PUBLISHED_BLOCKS: [[f64; 4]; 5] = [
    [0.1121, 0.1146, 0.1486, 0.1284],
    [0.2848, 0.3321, 0.3769, 0.3389],
    [0.2733, 0.342, 0.3439, 0.2962],
    [0.1435, 0.2373, 0.2652, 0.1686],
    [0.1038, 0.1607, 0.1934, 0.1148],
];
/// The side of a kernel's picture, in pixels.
const KERNEL_SIDE: usize = 65;

/// A curvature, and σ / π.
type Shape = (f64, f64);

/// What the study works on.
struct Bench<'a> {
    protocol: &'a Protocol,
    faces: &'a Faces<'a>,
    casts: Vec<Cast<'a>>,
    run: &'a Run,
    method: &'a Curvature,
}

/// One block classifier, fitted in every trial.
struct Single {
    /// For each trial, the test faces' templates, and each block's columns in them.
    templates: Vec<(Matrix, Vec<Range<usize>>)>,
    grid: Size,
}

pub(super) fn conduct(
    protocol: &Protocol,
    faces: &Faces<'_>,
    run: &Run,
    method: &Curvature,
) -> Result<Findings> {
    let casts = protocol.trials.iter().map(|trial| faces.cast(trial)).collect::<Result<_>>()?;
    let (bench, tracker) =
        (Bench { protocol, faces, casts, run, method }, Tracker::new("wavelets"));
    let (mut singles, mut best) = (Vec::<Vec<f64>>::new(), None::<(usize, Single)>);
    for (index, &shape) in method.wavelets.iter().enumerate() {
        tracker.step("single classifiers", index, method.wavelets.len());
        let single = bench.fit(&method.features(shape))?;
        singles.push(bench.rates(&single, None)?);
        if best.as_ref().is_none_or(|(best, _)| singles[index][0] > singles[*best][0]) {
            best = Some((index, single));
        }
    }
    let (best, single) = best.context("the recipe has no wavelets")?;
    let block = |block| {
        tracker.step("blocks", block, single.grid.area());
        Ok(bench.rates(&single, Some(block))?[0])
    };
    let blocks = (0..single.grid.area()).map(block).collect::<Result<_>>()?;
    let blocks = Matrix::new(blocks, single.grid.height, single.grid.width)?;
    tracker.stage("DCT");
    let dct =
        method.dct.map(|dct| bench.rates(&bench.fit(&Features::Dct(dct))?, None)).transpose()?;

    let figures = protocol.studied();
    let (label, shapes) = (&figures[0].1.label, &method.wavelets);
    let worst =
        (0..shapes.len()).min_by(|&a, &b| singles[a][0].total_cmp(&singles[b][0])).unwrap_or(best);
    let studied = protocol.figures().zip(&run.estimates).filter(|((_, figure), _)| figure.studied);
    let whole: Vec<f64> = studied.map(|(_, estimate)| estimate.rate).collect();
    let is_fused = run.selection.is_some();
    let with_dct = Some(&whole).filter(|_| is_fused && dct.is_some());
    let fusion =
        if is_fused { "Selected wavelets, by LLR" } else { "Fixed wavelets, by the sum rule" };
    let summary = [
        (
            format!("Best wavelet, {}", name(shapes[best])),
            Some(&singles[best]),
            Cell::figure("91.05").remark("c = 0, σ = π"),
        ),
        (
            format!("Worst wavelet, {}", name(shapes[worst])),
            Some(&singles[worst]),
            Cell::figure("81.36").remark("c = 0.2, σ = 1.5π"),
        ),
        ("Local DCT alone".to_owned(), dct.as_ref(), Cell::percent(None)),
        (fusion.to_owned(), run.without_dct.as_ref(), Cell::figure("93.46").remark("8, by LLR")),
        ("Those and DCT, by PLSR".to_owned(), with_dct, Cell::figure("94.16")),
    ];

    let mut parts = vec![Part::Table(bench.summary(&summary))];
    parts.push(block_map(format!("Each block of {}: {label}", name(shapes[best])), &blocks)?);
    parts.push(block_map(
        "Published blocks of (0, 1π), on FRGC's ROC III".into(),
        &Matrix::from_rows(PUBLISHED_BLOCKS)?,
    )?);
    parts.push(wavelet_grid(&format!("Each wavelet alone: {label}"), shapes, &singles)?);
    parts.extend(run.selection.iter().flat_map(|selection| path(selection, shapes)));
    let kernels = shapes.iter().map(|&shape| kernel(shape)).collect::<Result<_>>()?;
    parts.push(Part::Pictures("The real part of one kernel of each wavelet", kernels));

    let metrics =
        |rates: &Vec<f64>| object(figures.iter().map(|(_, figure)| &figure.key).zip(rates.clone()));
    let wavelet = |(&(curvature, sigma), rates): (&Shape, _)| json!({"curvature": curvature, "sigma_over_pi": sigma, "metrics": metrics(rates)});
    let data = json!({
        "wavelets": shapes.iter().zip(&singles).map(wavelet).collect::<Vec<_>>(),
        "blocks": {"wavelet": shapes[best], "metric": figures[0].1.key, "rates": blocks.iter_rows().collect::<Vec<_>>()},
        "selection": run.selection,
        "dct_alone": dct.as_ref().map(metrics),
        "without_dct": run.without_dct.as_ref().map(metrics),
        "with_dct": with_dct.map(metrics),
    });
    Ok(Findings { study: Study::Wavelets, data, parts })
}

impl Bench<'_> {
    fn fit(&self, kind: &Features) -> Result<Single> {
        let source = Source::new(self.protocol, self.faces, &self.run.recipe, kind)?;
        let (grid, params) = (source.regions(), &self.method.classifier);
        let fit = |cast: &Cast<'_>| {
            let training = source.of(&cast.training.samples)?;
            let classifier =
                BlockClassifier::fit(kind, training, grid.area(), params, &cast.labels)?;
            let templates = source
                .convert(&features::test_samples(cast), |band| Ok(classifier.templates(band)?))?;
            Ok((templates, classifier.block_columns()))
        };
        Ok(Single { templates: self.casts.iter().map(fit).collect::<Result<_>>()?, grid })
    }

    /// The studied figures of a classifier, or of one `block` of it.
    fn rates(&self, single: &Single, block: Option<usize>) -> Result<Vec<f64>> {
        let mut scores = Vec::new();
        for (cast, (templates, blocks)) in self.casts.iter().zip(&single.templates) {
            let columns = block.map_or(0..templates.cols(), |block| blocks[block].clone());
            scores.push(features::scores(cast, templates.view().slice_cols(columns))?);
        }
        let outcomes = Scored { protocol: self.protocol, scores: &scores }.studied()?;
        Ok(outcomes.iter().map(Outcomes::rate).collect())
    }

    /// Each row is a name, our rates if there are any, and the poster's.
    fn summary(&self, rows: &[(String, Option<&Vec<f64>>, Cell)]) -> Table {
        let figures = self.protocol.studied();
        let labels = figures.iter().map(|(_, figure)| figure.label.as_str());
        let header = ["Classifier"].into_iter().chain(labels).chain(["Published"]);
        let mut table = Table::new("Wavelets, their fusion and the gain from DCT", header);
        for (name, rates, published) in rows {
            let ours =
                (0..figures.len()).map(|place| Cell::percent(rates.map(|rates| rates[place])));
            table.row([name.as_str().into()].into_iter().chain(ours).chain([published.clone()]));
        }
        table.note(
            "In per cent; a wavelet is (curvature, σ). The published rates are on FRGC's ROC III at \
             0.1% false accepts. Best and worst go by the test figures, as on the poster.",
        );
        if self.run.selection.is_none() {
            table.note("Nothing was selected in training, so there is no SFFS path and no PLSR.");
        }
        table
    }
}

fn name((curvature, sigma): Shape) -> String {
    format!("({curvature}, {sigma}π)")
}

fn wavelet_grid(title: &str, shapes: &[Shape], rates: &[Vec<f64>]) -> Result<Part> {
    let axis = |of: fn(&Shape) -> f64| {
        let mut values: Vec<f64> = shapes.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    };
    let (curvatures, sigmas) = (axis(|shape| shape.0), axis(|shape| shape.1));
    let grid = Matrix::from_fn(curvatures.len(), sigmas.len(), |row, col| {
        let place = shapes.iter().position(|&shape| shape == (curvatures[row], sigmas[col]));
        place.map_or(f64::NAN, |place| rates[place][0])
    });
    let rows = curvatures.iter().map(|curvature| format!("c = {curvature}"));
    let columns = sigmas.iter().map(|sigma| format!("σ = {sigma}π"));
    Ok(Part::HeatMap(HeatMap::new(title, rows, columns, grid.view())?))
}

fn block_map(title: String, rates: &Matrix<f64>) -> Result<Part> {
    let numbers = |count: usize| (1..=count).map(|number| number.to_string());
    Ok(Part::HeatMap(HeatMap::new(
        title,
        numbers(rates.rows()),
        numbers(rates.cols()),
        rates.view(),
    )?))
}

fn path(selection: &Selection, shapes: &[Shape]) -> [Part; 2] {
    let title = "The path of SFFS";
    let mut table = Table::new(title, ["Move", "VR at 0.1%", "Wavelets"]);
    for (number, step) in (1usize..).zip(&selection.path) {
        let names: Vec<_> = step.wavelets.iter().map(|&index| name(shapes[index])).collect();
        table.row([number.into(), Cell::percent(step.rate), names.join(" ").into()]);
    }
    table.note("On held-out training people of the first trial. SFFS maximised these rates, so they flatter.");
    let points = (1..).zip(&selection.path).map(|(number, step)| (f64::from(number), step.rate));
    let plot = Plot::new(title, Axis::count("Move"), Axis::percent("VR at 0.1%"));
    [Part::Plot(plot.line("Held-out training people", points)), Part::Table(table)]
}

/// The middle scale at the first orientation. All pictures share one scale of length.
fn kernel(shape: Shape) -> Result<Picture> {
    let wavelet = Wavelet::new(shape.1 * PI, shape.0);
    let kernel = wavelet.kernel(wavelet.scales / 2, 0)?;
    let (side, peak) =
        (kernel.size().width, kernel.as_slice().iter().map(|z| z.re.abs()).fold(0.0, f32::max));
    let within = |at: usize| (at + side / 2).checked_sub(KERNEL_SIDE / 2).filter(|&at| at < side);
    let picture = Image::from_fn(Size::new(KERNEL_SIDE, KERNEL_SIDE), |x, y| {
        let value = within(x).zip(within(y)).map_or(0.0, |(x, y)| kernel.view().at(x, y).re);
        (128.0 + 127.0 * value / peak) as u8
    });
    Ok(Picture::grey(name(shape), picture.view())?)
}
