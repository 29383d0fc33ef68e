use std::ops::ControlFlow;

use gaborface::{Image, Matrix, Progress, Size};
use gaborface_protocol::{
    Error, Experiment, FaceError, Figure, Images, Metric, Options, Pairing, Protocol, Recogniser,
    Reporter, Result, Role, Run, Sample, Test, Trial, TrialData, TrialScores, in_chunks,
};
use tempfile::TempDir;

/// Scores a probe's sample against a gallery face's by a given rule.
struct ByRule(fn(usize, usize) -> f32);

impl Recogniser for ByRule {
    fn name(&self) -> String {
        "rule".into()
    }

    fn settings(&self) -> Result<String> {
        Ok(String::new())
    }

    fn run(&self, data: &TrialData<'_>, _: Reporter<'_>) -> Result<TrialScores> {
        let (probes, gallery) = (&data.probes.samples, &data.gallery.samples);
        let score = |row: usize, col: usize| self.0(probes[row], gallery[col]);
        Ok(Matrix::from_fn(probes.len(), gallery.len(), score).into())
    }
}

/// Sample i shows person i mod 4. The gallery is 0 and 1, so 6 and 7 are strangers' probes.
fn protocol(metrics: &[Metric], blank: &[usize]) -> Protocol {
    let sample = |at: usize| {
        let (id, person) = (format!("image-{at}"), (at % 4).to_string());
        Sample::new(id, person)
    };
    let image =
        |at| Image::from_fn(Size::new(8, 8), |x, _| x as u8 * u8::from(!blank.contains(&at)));
    let figure = |&metric: &Metric| Figure::new(format!("{metric:?}"), "", metric);
    let images = Images::InMemory((0..10).map(image).collect());
    Protocol {
        trials: vec![Trial::new("all", vec![2, 3], (4..10).collect(), vec![0, 1])],
        tests: vec![Test::new("test", Pairing::All, Vec::from_iter(metrics.iter().map(figure)))],
        ..Protocol::new("ten", "Ten images", (0..10).map(sample).collect(), images)
    }
}

/// Genuine pairs score the probe's number. Impostors score 0, but 4.5 for the stranger 6.
const GRADED: ByRule = ByRule(|probe, gallery| match probe {
    _ if probe % 4 == gallery => probe as f32,
    6 => 4.5,
    _ => 0.0,
});

fn run(protocol: &Protocol, recogniser: &ByRule) -> Result<Run> {
    let mut experiment = Experiment::new(protocol, Options::default())?;
    experiment.run(recogniser, None)?;
    Ok(experiment.finish()?.runs.remove(0))
}

fn rates(run: &Run) -> Vec<f64> {
    run.estimates.iter().map(|estimate| estimate.rate).collect()
}

#[test]
fn each_metric_has_the_value_worked_out_by_hand() {
    let metrics = [
        Metric::Rank1,
        Metric::VerificationAt(0.0),
        Metric::OpenSetAt(0.0),
        Metric::OpenSetAt(0.5),
    ];
    assert_eq!(rates(&run(&protocol(&metrics, &[]), &GRADED).unwrap()), [1.0, 0.75, 0.75, 1.0]);
}

#[test]
fn a_blank_probe_is_a_failure_and_a_blank_training_image_is_left_out() {
    let run = run(&protocol(&[Metric::Rank1], &[2, 5]), &GRADED).unwrap();
    assert_eq!(rates(&run), [0.75]);
    assert!(matches!(&run.failures[..], [FaceError::Crop(path, _)] if path.ends_with("image-5")));
    assert_eq!(run.unusable_training.len(), 1);
}

#[test]
fn a_run_without_a_gallery_or_with_nan_is_refused() {
    let outcome = run(&protocol(&[Metric::Rank1], &[0, 1]), &GRADED);
    assert!(matches!(outcome, Err(Error::NoUsableFace { split: "gallery", .. })));
    let outcome = run(&protocol(&[Metric::Rank1], &[]), &ByRule(|_, _| f32::NAN));
    assert!(matches!(outcome, Err(Error::NotANumber)));
}

#[test]
fn a_protocol_whose_parts_do_not_fit_is_refused() {
    let faults: [fn(&mut Protocol); 7] = [
        |protocol| protocol.trials.clear(),
        |protocol| protocol.trials[0].training.push(10),
        |protocol| protocol.trials[0].probes.clear(),
        |protocol| protocol.trials[0].role = Role::Decided { trial: 0, pairs: 0..3 },
        |protocol| protocol.tests[0].pairing = Pairing::Mask(Matrix::zeros(2, 6)),
        |protocol| protocol.tests[0].figures[0].metric = Metric::Accuracy,
        |protocol| protocol.images = Images::InMemory(Vec::new()),
    ];
    for (number, fault) in faults.into_iter().enumerate() {
        let mut protocol = protocol(&[Metric::Rank1], &[]);
        fault(&mut protocol);
        assert!(matches!(run(&protocol, &GRADED), Err(Error::Protocol(_))), "fault {number}");
    }
}

#[test]
fn results_are_written_after_each_run_and_runs_of_one_name_stay_apart() {
    let (protocol, out) = (protocol(&[Metric::Rank1], &[]), TempDir::new().unwrap());
    let options = Options { out: Some(out.path().into()), with_faces: true, ..Options::default() };
    let written = || -> serde_json::Value {
        serde_json::from_slice(&std::fs::read(out.path().join("results.json")).unwrap()).unwrap()
    };
    let mut experiment = Experiment::new(&protocol, options).unwrap();
    experiment.run(&GRADED, None).unwrap();
    experiment.run(&ByRule(|_, _| 0.0), None).unwrap();
    assert_eq!(written()["complete"], false);
    assert_eq!(written()["runs"][1]["recipe"], "rule-2");
    // A tie is never a win.
    assert_eq!(written()["runs"][1]["metrics"]["Rank1"], 0.0);
    assert!(out.path().join("scores/rule-2/all.mtx").exists());
    assert_eq!(experiment.finish().unwrap().to_json()["complete"], written()["complete"]);
    assert_eq!(written()["complete"], true);
}

#[test]
fn a_watcher_can_stop_a_run() {
    let protocol = protocol(&[Metric::Rank1], &[]);
    let mut experiment = Experiment::new(&protocol, Options::default()).unwrap();
    let watcher = |step: Progress| match step.stage {
        "metrics" => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let outcome = experiment.run(&GRADED, Some(&watcher));
    assert!(matches!(outcome, Err(Error::Recipe(gaborface::Error::Interrupted))));
}

#[test]
fn chunks_cover_every_face_in_order() {
    let rows = in_chunks(2500, |faces| Matrix::from_rows(faces.map(|face| [face as f32])));
    assert!(rows.unwrap().as_slice().iter().copied().eq((0..2500).map(|face| face as f32)));
}
