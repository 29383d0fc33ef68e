//! The results on the poster of Arar et al.: each wavelet alone, each block of the best, the path
//! of SFFS and the gain from DCT.
//!
//! Single classifiers are trained on all training faces and measured on the test faces. That
//! chooses nothing: the recipe's own selection was made in its run, on held-out training people.

mod charts;

use std::ops::Range;

use anyhow::{Context, Result};
use gaborface::curvature::{BlockClassifier, Curvature};
use gaborface::{Features, Matrix, Size};
use gaborface_report::{Cell, Table};
use serde_json::json;

use self::charts::{block_map, kernel, name, path, wavelet_grid};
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

/// A curvature, and σ / π.
type Shape = (f64, f64);

/// What the study works on.
struct Setup<'a> {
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
    let (setup, tracker) =
        (Setup { protocol, faces, casts, run, method }, Tracker::new("wavelets"));
    let (mut singles, mut best) = (Vec::<Vec<f64>>::new(), None::<(usize, Single)>);
    for (index, &shape) in method.wavelets.iter().enumerate() {
        tracker.step("single classifiers", index, method.wavelets.len());
        let single = setup.fit(&method.features(shape))?;
        singles.push(setup.rates(&single, None)?);
        if best.as_ref().is_none_or(|(best, _)| singles[index][0] > singles[*best][0]) {
            best = Some((index, single));
        }
    }
    let (best, single) = best.context("the recipe has no wavelets")?;
    let block = |block| {
        tracker.step("blocks", block, single.grid.area());
        Ok(setup.rates(&single, Some(block))?[0])
    };
    let blocks = (0..single.grid.area()).map(block).collect::<Result<_>>()?;
    let blocks = Matrix::new(blocks, single.grid.height, single.grid.width)?;
    tracker.stage("DCT");
    let dct =
        method.dct.map(|dct| setup.rates(&setup.fit(&Features::Dct(dct))?, None)).transpose()?;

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

    let mut parts = vec![Part::Table(setup.summary(&summary))];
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
    let wavelet = |(&(curvature, sigma), rates): (&Shape, _)| {
        let metrics = metrics(rates);
        json!({"curvature": curvature, "sigma_over_pi": sigma, "metrics": metrics})
    };
    let data = json!({
        "wavelets": shapes.iter().zip(&singles).map(wavelet).collect::<Vec<_>>(),
        "blocks": {
            "wavelet": shapes[best],
            "metric": figures[0].1.key,
            "rates": blocks.iter_rows().collect::<Vec<_>>(),
        },
        "selection": run.selection,
        "dct_alone": dct.as_ref().map(metrics),
        "without_dct": run.without_dct.as_ref().map(metrics),
        "with_dct": with_dct.map(metrics),
    });
    Ok(Findings { study: Study::Wavelets, data, parts })
}

impl Setup<'_> {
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
