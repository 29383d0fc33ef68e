//! A folder to run the command in, from which it cannot reach the network.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use gaborface_synth::{Person, Shot};
use gaborface_tensor::Image;
use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

pub fn picture(person: u64, shot: u64) -> Image<u8> {
    Person::new(person).crop(&Shot::new(100 * person + shot, 0.3))
}

/// A face upside down. Rendered people are more alike than real ones, so the built-in threshold
/// cannot be relied on to tell them apart.
pub fn stranger() -> Image<u8> {
    let face = picture(99, 0);
    Image::new(face.as_slice().iter().rev().copied().collect(), face.size()).unwrap()
}

pub fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GABORFACE_DATA").expect("set $GABORFACE_DATA")).join(path)
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `people/p0/0.pgm` and so on.
    pub fn with_people(people: u64, each: u64) -> Self {
        let sandbox = Self::new();
        for (person, shot) in (0..people * each).map(|i| (i / each, i % each)) {
            sandbox.save(&format!("people/p{person}/{shot}.pgm"), &picture(person, shot));
        }
        sandbox
    }

    /// With those people enrolled in `g.db` too.
    pub fn with_gallery(people: u64, each: u64) -> Self {
        let sandbox = Self::with_people(people, each);
        sandbox.run("enroll g.db people --aligned").expect(0);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Saves as PGM, whatever the name.
    pub fn save(&self, name: &str, image: &Image<u8>) {
        let header = format!("P5 {} {} 255\n", image.size().width, image.size().height);
        self.write(name, [header.as_bytes(), image.as_slice()].concat());
    }

    /// The names in a folder, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let found = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            found.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The files at any depth below a folder, in order.
    pub fn tree(&self, folder: &str) -> Vec<String> {
        let paths = self.files(folder).into_iter().map(|name| format!("{folder}/{name}"));
        let expand =
            |path: String| if self.path(&path).is_dir() { self.tree(&path) } else { vec![path] };
        paths.flat_map(expand).collect()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env("GABORFACE_DETECTOR", "absent.onnx").env("GABORFACE_CACHE", "cache");
        command
    }

    /// `gaborface` with these arguments, which spaces separate.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_gaborface"));
        command.args(arguments.split(' '));
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The total of `list`.
    pub fn enrolled(&self) -> u64 {
        let people = self.run("list g.db --json").expect(0).objects();
        people.iter().map(|person| person["photos"].as_u64().unwrap()).sum()
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { status: output.status.code(), out, err }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:?}");
        self
    }

    /// Requires each of `phrases` on standard error.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        assert!(phrases.iter().all(|phrase| self.err.contains(phrase)), "{self:?}");
        self
    }

    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn object(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}
