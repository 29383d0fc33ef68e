//! Recognisers compared on one protocol.

use std::ops::ControlFlow;
use std::path::PathBuf;

use gaborface::{Progress, Watcher};

use crate::progress::Stopwatch;
use crate::write::{make_folder, uninterrupted};
use crate::{Faces, Protocol, Recogniser, Reporter, Result, Results, Run, Scored, Section};
use crate::{pictures, score_files};

/// What an experiment keeps, beyond its figures.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The folder for `results.json`, `report.html`, the figures and the scores. With none, nothing is written.
    pub out: Option<PathBuf>,
    /// Whether the report shows faces: the stages of one, and the worst errors.
    pub with_faces: bool,
    /// The command line that repeats the work.
    pub command: String,
}

/// An experiment under way. Its results are written again after each run, so that a later failure
/// loses nothing.
pub struct Experiment<'a> {
    options: Options,
    results: Results<'a>,
    /// The last run's, which serve the next if its crop is the same.
    faces: Option<Faces<'a>>,
}

impl<'a> Experiment<'a> {
    /// Checks the protocol, and that the results can be written.
    pub fn new(protocol: &'a Protocol, options: Options) -> Result<Self> {
        protocol.check()?;
        if let Some(out) = &options.out {
            Results::check_folder(out)?;
            make_folder(&out.join("scores"))?;
        }
        let (command, runs, studies) = (options.command.clone(), Vec::new(), Vec::new());
        let results = Results { protocol, command, complete: false, runs, studies };
        Ok(Self { options, results, faces: None })
    }

    /// Finds out whether `recogniser` can run. Check them all before the first run.
    pub fn check(&self, recogniser: &dyn Recogniser) -> Result<()> {
        let protocol = self.results.protocol;
        recogniser.check(&protocol.people().select(&protocol.trials[0].training))
    }

    /// Trains, scores and measures `recogniser`. Returns its run, and the faces that it was given.
    /// The `watcher` is told of each step, and can stop the run.
    pub fn run(
        &mut self,
        recogniser: &dyn Recogniser,
        watcher: Option<&Watcher<'_>>,
    ) -> Result<(&Run, &Faces<'a>)> {
        let (protocol, stopwatch) = (self.results.protocol, Stopwatch::default());
        let timing = |step: Progress| {
            stopwatch.enter(step.stage);
            watcher.map_or(ControlFlow::Continue(()), |watcher| watcher(step))
        };
        let progress = Reporter(Some(&timing));
        progress.stage(crate::crops::STAGE)?;
        let faces = match self.faces.take().filter(|faces| faces.geometry == recogniser.crop()) {
            Some(faces) => faces,
            None => Faces::load(protocol, recogniser.crop(), progress)?,
        };
        let (mut run, scores, stages) = Run::score(recogniser, &faces, progress)?;
        run.name = self.unused_name(&recogniser.name());
        let scored = Scored { protocol, scores: &scores };
        // The scores are written before the figures, whose failure then loses nothing.
        if let Some(out) = &self.options.out {
            progress.stage("writing scores")?;
            // An earlier experiment's results would no longer describe the scores beside them.
            self.results.write(out)?;
            let folder = out.join("scores").join(folder_name(&run.name));
            uninterrupted(|| score_files::write(scored, &folder))?;
        }
        run.measure(scored, progress)?;
        if self.options.with_faces {
            progress.stage("pictures")?;
            run.pictures = pictures::of_run(scored, stages, &faces)?;
        }
        let index = self.results.runs.len();
        self.results.runs.push(Run { times: stopwatch.stop(), ..run });
        Run::compare(&mut self.results.runs, protocol)?;
        self.write()?;
        Ok((&self.results.runs[index], self.faces.insert(faces)))
    }

    /// Adds what studies found.
    pub fn add(&mut self, studies: impl IntoIterator<Item = Section>) -> Result<()> {
        self.results.studies.extend(studies);
        self.write()
    }

    /// Marks the results as complete.
    pub fn finish(mut self) -> Result<Results<'a>> {
        self.results.complete = true;
        self.write()?;
        Ok(self.results)
    }

    fn write(&self) -> Result<()> {
        self.options.out.as_ref().map_or(Ok(()), |out| self.results.write(out))
    }

    /// `name`, numbered if need be so that runs and their folders of scores stay apart.
    fn unused_name(&self, name: &str) -> String {
        let is_taken = |name: &String| {
            self.results.runs.iter().any(|run| folder_name(&run.name) == folder_name(name))
        };
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|at| format!("{name}-{at}")));
        names.find(|name| !is_taken(name)).expect("there are more numbers than runs")
    }
}

/// A run's name as one harmless component of a path.
fn folder_name(name: &str) -> String {
    let name = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-");
    if name.is_empty() { "recogniser".into() } else { name }
}
