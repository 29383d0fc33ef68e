//! Other people's libraries, each call served by a Python process: see `xtask/peers/worker.py`.
//!
//! Arrays travel through pipes, so no face is written to disk.

pub mod dlib;
pub mod environment;
pub mod opencv;

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use gaborface::{Image, Labels, Matrix, Size};
use serde_json::{Value, json};

use self::environment::{Packages, script};

/// These would hold OpenBLAS to kernels or block sizes other than the best for this processor.
const HANDICAPS: [&str; 2] = ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"];

const THREAD_VARIABLES: [&str; 4] =
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"];

/// A number that NumPy knows.
pub trait Element: bytemuck::Pod {
    /// NumPy's name for it.
    const TYPE: &str;
}

impl Element for u8 {
    const TYPE: &str = "uint8";
}

impl Element for f32 {
    const TYPE: &str = "float32";
}

/// An argument of a peer's function that arrives as a NumPy array.
pub struct Array<'a> {
    description: Value,
    parts: Vec<Cow<'a, [u8]>>,
}

impl<'a> Array<'a> {
    fn new(name: &str, kind: &str, shape: &[usize], parts: Vec<Cow<'a, [u8]>>) -> Self {
        Self { description: json!({"name": name, "type": kind, "shape": shape}), parts }
    }

    /// `values` in the given shape.
    pub fn shaped<T: Element>(name: &str, shape: &[usize], values: &'a [T]) -> Self {
        Self::new(name, T::TYPE, shape, vec![bytemuck::cast_slice(values).into()])
    }

    /// A matrix.
    pub fn matrix<T: Element>(name: &str, matrix: &'a Matrix<T>) -> Self {
        Self::shaped(name, &[matrix.rows(), matrix.cols()], matrix.as_slice())
    }

    /// An image.
    pub fn image<T: Element>(name: &str, image: &'a Image<T>) -> Self {
        Self::shaped(name, &[image.size().height, image.size().width], image.as_slice())
    }

    /// Faces of one size, stacked.
    pub fn faces(name: &str, faces: impl IntoIterator<Item = &'a Image<u8>>) -> Self {
        let faces = Vec::from_iter(faces);
        let Size { width, height } = faces.first().map_or(Size::default(), |face| face.size());
        let parts = faces.iter().map(|face| face.as_slice().into()).collect();
        Self::new(name, u8::TYPE, &[faces.len(), height, width], parts)
    }

    /// The argument `labels`.
    pub fn labels(labels: &Labels) -> Self {
        let bytes = labels.ids().iter().flat_map(|&id| (id as i32).to_ne_bytes());
        Self::new("labels", "int32", &[labels.len()], vec![bytes.collect()])
    }
}

/// A Python process that holds one peer and its inputs at a time. It ends when this is dropped.
pub struct Peer {
    packages: Packages,
    process: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    /// Starts a Python that has `packages`, and may use this many `threads`.
    pub fn spawn(packages: Packages, threads: usize) -> Result<Self> {
        let python = environment::python(packages)?;
        let mut command = Command::new(&python);
        command.arg("-B").arg(script("worker.py")).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.envs(THREAD_VARIABLES.map(|name| (name, threads.to_string())));
        for name in HANDICAPS {
            command.env_remove(name);
        }
        let mut process = command.spawn().with_context(|| environment::cannot_run(&python))?;
        let requests = process.stdin.take().expect("a piped input");
        let answers = BufReader::new(process.stdout.take().expect("a piped output"));
        Ok(Self { packages, process, requests, answers })
    }

    /// Imports `function`, written `module.name`, and hands over its keyword arguments.
    pub fn load(&mut self, function: &str, settings: &Value, arrays: &[Array<'_>]) -> Result<()> {
        let descriptions = Vec::from_iter(arrays.iter().map(|array| &array.description));
        let order = json!({"function": function, "settings": settings, "arrays": descriptions});
        let parts = arrays.iter().flat_map(|array| &array.parts).map(|part| &**part);
        self.ask(&order.to_string(), &Vec::from_iter(parts)).map(drop)
    }

    /// The result of doing a function's work once.
    pub fn call(
        &mut self,
        function: &str,
        settings: &Value,
        arrays: &[Array<'_>],
    ) -> Result<Vec<f32>> {
        self.load(function, settings, arrays)?;
        self.prepare()?;
        self.run(1)?;
        self.digest()
    }

    /// The process's number.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Calls the function, which makes its plans and kernels.
    pub fn prepare(&mut self) -> Result<()> {
        self.ask("prepare", &[]).map(drop)
    }

    /// Does the work `calls` times, and returns the seconds that Python measured for them all.
    pub fn run(&mut self, calls: usize) -> Result<f64> {
        self.ask(&format!("run {calls}"), &[])
    }

    /// The numbers that stand for the last result.
    pub fn digest(&mut self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; self.ask("digest", &[])? as usize];
        self.answers.read_exact(bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }

    fn ask(&mut self, line: &str, payload: &[&[u8]]) -> Result<f64> {
        let mut exchange = || {
            writeln!(self.requests, "{line}").ok()?;
            payload.iter().try_for_each(|part| self.requests.write_all(part)).ok()?;
            let mut answer = String::new();
            self.answers.read_line(&mut answer).ok()?;
            answer.trim().parse().ok()
        };
        exchange().with_context(|| {
            let requirements = script(self.packages.requirements);
            format!(
                "the peer stopped: see Python's message above; it needs the packages in {}",
                requirements.display()
            )
        })
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // It may have ended already, and holds nothing that needs saving.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
