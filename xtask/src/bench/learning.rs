//! Contests on matrices: subspaces, fusion and the ROC.

use anyhow::Result;
use gaborface::holistic::{Classifier, Discriminant, Fusion, Reduction};
use gaborface::{Components, Features, Image, Kernel, Labels, Matrix, Recipe};
use gaborface_eval::Roc;
use gaborface_fusion::{LlrParams, ScoreFusion};
use gaborface_subspace::{KpcaParams, LdaParams, PcaParams, linalg};
use serde_json::json;

use super::contest::{Contest, Same};
use super::inputs::{Crowd, bell};
use crate::peers::Array;

fn extract(features: &Features, faces: &[Image<u8>]) -> Result<Matrix> {
    Ok(Recipe::builtin("gabor-lbp")?.extractor(features)?.extract(faces)?)
}

/// `columns` of the 10,240 Gabor features of `count` faces, evenly spaced.
fn gabor_samples(count: usize, columns: usize) -> Result<(Matrix, Labels)> {
    let (faces, labels) = Crowd::render().faces(0, count);
    let all = extract(&Features::gabor(), &faces)?;
    let kept = |row, col| all[(row, col * all.cols() / columns)];
    Ok((Matrix::from_fn(count, columns, kept), labels))
}

/// From both feature sets to a model. The scores of 64 other faces are compared.
pub fn kdcv_train(contest: &mut Contest<'_>, count: usize) -> Result<()> {
    let (crowd, count) = (Crowd::render(), contest.scaled(count));
    let ((faces, labels), (others, _)) = (crowd.faces(0, count), crowd.faces(count, 64));
    let both = |faces| {
        anyhow::Ok([extract(&Features::gabor(), faces)?, extract(&Features::lbp(), faces)?])
    };
    let (sets, tests) = (both(&faces)?, both(&others)?);
    let named = ["gabor", "lbp", "test_gabor", "test_lbp"].iter().zip(sets.iter().chain(&tests));
    let arrays = named.map(|(name, set)| Array::matrix(name, set)).chain([Array::labels(&labels)]);
    contest.enter(json!({}), &Vec::from_iter(arrays))?;

    let (reductions, classifier) = contest.time(|| {
        // A model keeps its training features, so the copies are part of the work.
        let reduce = |set: &Matrix| Reduction::fit(set.clone(), Components::All);
        let [gabor, lbp] = [reduce(&sets[0])?, reduce(&sets[1])?];
        let kdcv = Discriminant::default();
        let (classifier, _) =
            Classifier::fit(&[&gabor.1, &lbp.1], &labels, Fusion::Feature, &kdcv)?;
        Ok(([gabor.0, lbp.0], classifier))
    })?;
    let reduced = |set: usize| reductions[set].apply(tests[set].view());
    let templates = classifier.templates(&[&reduced(0)?, &reduced(1)?])?;
    contest.check(Same::Values(0.01), linalg::gram(templates.view()).as_slice())
}

/// Equal accuracy means an equal total of variance kept.
pub fn pca(contest: &mut Contest<'_>, count: usize, components: usize) -> Result<()> {
    let (samples, _) = gabor_samples(contest.scaled(count), 10_240)?;
    let components = components.min(samples.rows() / 2);
    contest.enter(json!({"components": components}), &[Array::matrix("samples", &samples)])?;
    let params = PcaParams::new(Components::Count(components));
    let pca = contest.time(|| Ok(params.fit(samples.view())?))?;
    contest.check(Same::Values(1e-3), &[pca.variances().iter().sum::<f64>() as f32])
}

pub fn kpca(contest: &mut Contest<'_>, count: usize, columns: usize, kept: usize) -> Result<()> {
    let ((samples, _), width) = (gabor_samples(contest.scaled(count), columns)?, 4.0);
    let kept = kept.min(samples.rows() / 2);
    let settings = json!({"components": kept, "width": width});
    contest.enter(settings, &[Array::matrix("samples", &samples)])?;
    let params = KpcaParams::new(Kernel::Gaussian { width }, Components::Count(kept));
    let projected = contest.time(|| Ok(params.fit(samples.view())?))?.transform(samples.view())?;
    let lengths = projected.iter_rows().map(|row| gaborface_tensor::simd::dot(row, row));
    contest.check(Same::Values(0.02), &Vec::from_iter(lengths))
}

pub fn lda(contest: &mut Contest<'_>, count: usize, columns: usize) -> Result<()> {
    let count = contest.scaled(count);
    let (samples, labels) = gabor_samples(count, columns.min(count / 4))?;
    contest.enter(json!({}), &[Array::matrix("samples", &samples), Array::labels(&labels)])?;
    let lda = contest.time(|| Ok(LdaParams::default().fit(samples.view(), &labels)?))?;
    let total: f64 = lda.ratios().iter().sum();
    let shares = lda.ratios().iter().map(|ratio| (ratio / total) as f32);
    contest.check(Same::Values(0.01), &Vec::from_iter(shares))
}

/// The pairs lie between the two classes, where our monotonic ratio is the plain one.
pub fn llr(contest: &mut Contest<'_>, pairs: usize, classifiers: usize) -> Result<()> {
    let pairs = contest.scaled(pairs);
    let class = |mean, deviation, seed| {
        Matrix::new(bell(5_000 * classifiers, mean, deviation, seed), 5_000, classifiers)
    };
    let (genuine, impostor) = (class(0.5, 0.15, 1)?, class(0.0, 0.1, 2)?);
    let scores = Matrix::new(bell(classifiers * pairs, 0.25, 0.05, 3), classifiers, pairs)?;
    let named = [("genuine", &genuine), ("impostor", &impostor), ("scores", &scores)];
    contest.enter(json!({}), &named.map(|(name, matrix)| Array::matrix(name, matrix)))?;
    let llr = LlrParams::default().fit(genuine.view(), impostor.view())?;
    let (columns, mut fused) = (Vec::from_iter(scores.iter_rows()), vec![0.0; pairs]);
    contest.time(|| Ok(llr.fuse_into(&columns, &mut fused)?))?;
    contest.check(Same::Values(0.01), &fused)
}

/// One pair in 200 is genuine.
pub fn roc(contest: &mut Contest<'_>, count: usize) -> Result<()> {
    let count = contest.scaled(count);
    let genuine = bell(count / 200, 0.3, 0.15, 1);
    let impostor = bell(count - genuine.len(), 0.0, 0.1, 2);
    let named = [("genuine", &genuine), ("impostor", &impostor)];
    let arrays = named.map(|(name, scores)| Array::shaped(name, &[scores.len()], scores));
    contest.enter(json!({}), &arrays)?;
    let roc = contest.time(|| Ok(Roc::new(&genuine, &impostor)?))?;
    contest.check(Same::Values(1e-3), &[roc.auc() as f32, roc.at_far(0.001)?.rate as f32])
}
