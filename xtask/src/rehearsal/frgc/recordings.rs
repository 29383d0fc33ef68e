//! The recordings of an FRGC stand-in.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gaborface_datasets::frgc::Version;
use gaborface_io::read_text;
use gaborface_tensor::{Eyes, Point, Size};

use crate::rehearsal::pick;

/// The sizes of the real images.
const CANVASES: [Size; 4] =
    [Size::new(1200, 1600), Size::new(1600, 1200), Size::new(1704, 2272), Size::new(2272, 1704)];
/// How many times smaller than those the stand-ins are.
const FULL_SHRINK: usize = 8;
const SMALL_SHRINK: usize = 4;
/// No real eyes are this far apart: the points have slipped by one slot.
const SLIPPED_DISTANCE: f32 = 600.0;

#[derive(Debug, Clone)]
pub(super) struct Recording {
    pub(super) id: String,
    pub(super) subject: String,
    pub(super) file: String,
    /// What the metadata calls the right eye, the left eye and the nose, faults included.
    pub(super) points: [Point; 3],
    /// Where the eyes are.
    pub(super) eyes: Eyes,
    pub(super) canvas: Size,
}

impl Recording {
    /// `points` are at the real scale.
    fn new([id, subject, file]: [String; 3], points: [Point; 3], shrink: usize) -> Self {
        let first = usize::from(points[0].distance(points[1]) > SLIPPED_DISTANCE);
        let eyes = Eyes::new(points[first], points[first + 1]);
        let holds_face = |canvas: &Size| {
            eyes.right().x + eyes.distance() < canvas.width as f32
                && eyes.right().y + 2.0 * eyes.distance() < canvas.height as f32
        };
        let canvas = CANVASES.into_iter().find(holds_face).unwrap_or(Size::new(2272, 2272));
        let canvas = Size::new(canvas.width / shrink, canvas.height / shrink);
        let small = |point: Point| {
            Point::new((point.x / shrink as f32).round(), (point.y / shrink as f32).round())
        };
        Self { id, subject, file, points: points.map(small), eyes: eyes.map(small), canvas }
    }

    /// The file's name without its extension.
    pub(super) fn name(&self) -> &str {
        Path::new(&self.file).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Recordings {
    pub(super) targets: Vec<Recording>,
    pub(super) queries: Vec<Recording>,
    pub(super) training: Vec<Recording>,
}

impl Recordings {
    /// The real recordings of Experiment 2.0.4, from the folder of PyVision's tables.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let table = |role| {
            let path = folder.join(format!("FRGC_Exp4_{role}_flat.csv"));
            parse_table(&read_text(&path)?)
                .with_context(|| format!("{} is not PyVision's table", path.display()))
        };
        Ok(Self {
            targets: table("target")?,
            queries: table("query")?,
            training: table("training")?,
        })
    }

    /// As many training people as test people. In version 2, half are on both sides.
    pub(super) fn invent(people: usize, version: Version) -> Self {
        let mut recordings = Self::default();
        let mut count = 0;
        let mut record = |person: usize, folder: &str, controlled: bool| {
            count += 1;
            let extension = if folder.starts_with("Fall2002") { "JPG" } else { "jpg" };
            let subject = format!("{:05}", 9001 + person);
            let file = format!("nd1/{folder}/{subject}d{count}.{extension}");
            let points = invent_points(&file, controlled, count);
            Recording::new(
                [format!("nd1R{}", 90_000 + count), format!("nd1S{subject}"), file],
                points,
                SMALL_SHRINK,
            )
        };
        for person in 0..people {
            if version == Version::One {
                recordings.targets.push(record(person, "Spring2003", true));
                recordings
                    .queries
                    .extend([false; 4].map(|controlled| record(person, "Spring2003", controlled)));
                let images = if person % 4 == 3 { 1 } else { 4 };
                recordings.training.extend(
                    (0..images)
                        .map(|image| record(people + person, "Fall2002/2002-240", image < 2)),
                );
                continue;
            }
            for (test, training) in
                [("Fall2003", "Fall2002/2002-240"), ("Spring2004", "Spring2003")]
            {
                recordings
                    .targets
                    .extend([true; 2].map(|controlled| record(person, test, controlled)));
                recordings.queries.push(record(person, test, false));
                let sitting = (0..4).map(|image| (image + person) % 4 < 2);
                recordings.training.extend(
                    sitting.map(|controlled| record(people / 2 + person, training, controlled)),
                );
            }
        }
        recordings
    }
}

fn parse_table(text: &str) -> Result<Vec<Recording>> {
    let recording = |row: csv::Result<csv::StringRecord>| {
        let row = row?;
        ensure!(row.len() >= 9, "a row is too short");
        let point = |column: usize| -> Result<_> {
            Ok(Point::new(row[column].parse()?, row[column + 1].parse()?))
        };
        let points = [point(3)?, point(5)?, point(7)?];
        let recording =
            Recording::new([0, 1, 2].map(|column| row[column].to_owned()), points, FULL_SHRINK);
        let stays_within = recording.file.starts_with("nd1/") && !recording.file.contains("..");
        ensure!(
            stays_within && recording.name().len() > 5,
            "`{}` is no FRGC image",
            recording.file
        );
        Ok(recording)
    };
    let recordings: Vec<_> = csv::Reader::from_reader(text.as_bytes())
        .records()
        .map(recording)
        .collect::<Result<_>>()?;
    ensure!(!recordings.is_empty(), "it has no rows");
    Ok(recordings)
}

/// The points of the `count`th recording. Every fifth has its eyes swapped, and the eighth, a
/// target of spring 2004 in version 2, has its points slipped.
fn invent_points(file: &str, controlled: bool, count: usize) -> [Point; 3] {
    let vary = |count| pick(file, count) as f32;
    let distance = if controlled { 240.0 } else { 125.0 } + vary(41);
    let right = Point::new(420.0 + vary(97), 560.0 + vary(89));
    let left = Point::new(right.x + distance, right.y - 11.0 + vary(23));
    let nose = Point::new(right.x + distance / 2.0, right.y + distance / 2.0);
    match count {
        8 => [Point::new(200.0, 1400.0), right, left],
        _ if count.is_multiple_of(5) => [left, right, nose],
        _ => [right, left, nose],
    }
}
