//! The results on the poster of Arar et al.: each wavelet alone, each block of the best, the path
//! of SFFS and the gain from DCT.
//!
//! Single classifiers are trained on all training faces and measured on the test faces. That
//! chooses nothing: the recipe's own selection was made in its run, on held-out training people.

mod charts;

use std::cell::RefCell;
use std::ops::Range;

use gaborface::curvature::{BlockClassifier, Curvature, Selection};
use gaborface::{Features, Matrix, Model, Recipe, Size};
use gaborface_report::{Cell, Table};
use serde_json::json;

use self::charts::{Shape, block_map, kernel, name, path, wavelet_grid};
use super::Study;
use super::features::Source;
use crate::{
    Error, Faces, Outcomes, Part, Reporter, Result, Run, Scored, Section, TrialData, object,
    template_scores,
};

/// The poster's rates for the blocks of its best wavelet, on FRGC's ROC III at 0.1% false accepts.
const PUBLISHED_BLOCKS: [[f64; 4]; 5] = [
    [0.1121, 0.1146, 0.1486, 0.1284],
    [0.2848, 0.3321, 0.3769, 0.3389],
    [0.2733, 0.342, 0.3439, 0.2962],
    [0.1435, 0.2373, 0.2652, 0.1686],
    [0.1038, 0.1607, 0.1934, 0.1148],
];

/// What the study needs of the run's own models, for each trial: how it chose its wavelets, and its
/// scores before the DCT joins them.
#[derive(Default)]
pub(crate) struct Observations(RefCell<Vec<(Option<Selection>, Matrix)>>);

impl Observations {
    pub fn add(&self, model: &Model, data: &TrialData<'_>) -> Result<()> {
        let Some(parts) = model.curvature() else { return Ok(()) };
        let scores = template_scores(model, data, Default::default(), |a, b| {
            parts.scores_without_dct(a, b)
        })?;
        self.0.borrow_mut().push((parts.selection().cloned(), data.with_failures(scores)?));
        Ok(())
    }
}

/// What the study works on.
struct Setup<'a> {
    faces: &'a Faces<'a>,
    trials: Vec<TrialData<'a>>,
    recipe: &'a Recipe,
    method: &'a Curvature,
}

/// One block classifier, fitted in every trial.
struct Single {
    /// For each trial, the test faces' templates, and each block's columns in them.
    templates: Vec<(Matrix, Vec<Range<usize>>)>,
    grid: Size,
}

pub(super) fn run(
    faces: &Faces<'_>,
    recipe: &Recipe,
    method: &Curvature,
    run: &Run,
    observations: &Observations,
    progress: Reporter<'_>,
) -> Result<Section> {
    let protocol = faces.protocol;
    let setup = Setup { faces, trials: faces.trials()?, recipe, method };
    let (selections, scores): (Vec<_>, Vec<_>) = observations.0.take().into_iter().unzip();
    let (selection, without_dct) = (&selections[0], setup.studied(scores)?);
    let (mut singles, mut best) = (Vec::<Vec<f64>>::new(), None::<(usize, Single)>);
    for (index, &shape) in method.wavelets.iter().enumerate() {
        progress.step("single classifiers", index, method.wavelets.len())?;
        let single = setup.fit(&method.features(shape))?;
        singles.push(setup.rates(&single, None)?);
        if best.as_ref().is_none_or(|(best, _)| singles[index][0] > singles[*best][0]) {
            best = Some((index, single));
        }
    }
    let (best, single) = best.ok_or(Error::Protocol("the recipe has no wavelets"))?;
    let block = |block| {
        progress.step("blocks", block, single.grid.area())?;
        Ok(setup.rates(&single, Some(block))?[0])
    };
    let blocks = (0..single.grid.area()).map(block).collect::<Result<_>>()?;
    let blocks = Matrix::new(blocks, single.grid.height, single.grid.width)?;
    progress.step("DCT", 0, 1)?;
    let dct =
        method.dct.map(|dct| setup.rates(&setup.fit(&Features::Dct(dct))?, None)).transpose()?;

    let figures = protocol.studied();
    let (label, shapes) = (&figures[0].1.label, &method.wavelets);
    let worst =
        (0..shapes.len()).min_by(|&a, &b| singles[a][0].total_cmp(&singles[b][0])).unwrap_or(best);
    let studied = protocol.figures().zip(&run.estimates).filter(|((_, figure), _)| figure.studied);
    let whole: Vec<f64> = studied.map(|(_, estimate)| estimate.rate).collect();
    let is_fused = selection.is_some();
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
        (fusion.to_owned(), Some(&without_dct), Cell::figure("93.46").remark("8, by LLR")),
        ("Those and DCT, by PLSR".to_owned(), with_dct, Cell::figure("94.16")),
    ];

    let mut parts = vec![Part::Table(setup.summary(&summary, is_fused))];
    parts.push(block_map(format!("Each block of {}: {label}", name(shapes[best])), &blocks)?);
    parts.push(block_map(
        "Published blocks of (0, 1π), on FRGC's ROC III".into(),
        &Matrix::from_rows(PUBLISHED_BLOCKS)?,
    )?);
    parts.push(wavelet_grid(&format!("Each wavelet alone: {label}"), shapes, &singles)?);
    parts.extend(selection.iter().flat_map(|selection| path(selection, shapes)));
    let kernels = shapes.iter().map(|&shape| kernel(shape)).collect::<Result<_>>()?;
    parts.push(Part::Pictures("The real part of one kernel of each wavelet".into(), kernels));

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
        "selection": selection,
        "dct_alone": dct.as_ref().map(metrics),
        "without_dct": metrics(&without_dct),
        "with_dct": with_dct.map(metrics),
    });
    Ok(Section { name: Study::Wavelets.to_string(), data, parts })
}

impl Setup<'_> {
    fn fit(&self, kind: &Features) -> Result<Single> {
        let source = Source::new(self.faces, self.recipe, kind)?;
        let (grid, params) = (source.regions(), &self.method.classifier);
        let fit = |data: &TrialData<'_>| {
            let training = source.of(&data.training.samples)?;
            let classifier =
                BlockClassifier::fit(kind, training, grid.area(), params, &data.labels)?;
            let templates =
                source.convert(&data.test_samples(), |chunk| Ok(classifier.templates(chunk)?))?;
            Ok((templates, classifier.block_columns()))
        };
        Ok(Single { templates: self.trials.iter().map(fit).collect::<Result<_>>()?, grid })
    }

    /// The studied figures of a classifier, or of one `block` of it.
    fn rates(&self, single: &Single, block: Option<usize>) -> Result<Vec<f64>> {
        let mut scores = Vec::new();
        for (data, (templates, blocks)) in self.trials.iter().zip(&single.templates) {
            let columns = block.map_or(0..templates.cols(), |block| blocks[block].clone());
            let products = data.inner_products(templates.view().slice_cols(columns))?;
            scores.push(data.with_failures(products)?);
        }
        self.studied(scores)
    }

    fn studied(&self, scores: Vec<Matrix>) -> Result<Vec<f64>> {
        let outcomes = Scored { protocol: self.faces.protocol, scores: &scores }.studied()?;
        Ok(outcomes.iter().map(Outcomes::rate).collect())
    }

    /// Each row is a name, our rates if there are any, and the poster's.
    fn summary(&self, rows: &[(String, Option<&Vec<f64>>, Cell)], is_fused: bool) -> Table {
        let figures = self.faces.protocol.studied();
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
        if !is_fused {
            table.note("Nothing was selected in training, so there is no SFFS path and no PLSR.");
        }
        table
    }
}
