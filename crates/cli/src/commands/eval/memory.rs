//! Refusing scores that will not fit in memory, before they are read.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use gaborface_io::legible;

/// The start of a file stands for the whole. Names recur, so this errs towards too many.
const SAMPLE_BYTES: u64 = 2 << 20;

/// What is held for each line of a list, each different name, each genuine score and each probe.
const LINE_BYTES: f64 = 100.0;
const NAME_BYTES: f64 = 250.0;
const GENUINE_BYTES: f64 = 70.0;
const PROBE_BYTES: f64 = 140.0;

/// The address space of a thread's stack and of its allocator's arena.
const THREAD_BYTES: u64 = 70 << 20;

/// Fails unless the evaluation of `files` fits, one by one or `together`, and starts only as many threads as fit beside it.
pub fn check(files: &[&Path], mask: Option<&Path>, together: bool) -> Result<()> {
    let needs = Vec::from_iter(files.iter().map(|&scores| match mask {
        Some(mask) => ((Sample::of(scores).bytes + Sample::of(mask).as_mask()) as u64, scores),
        None => (Sample::of(scores).as_list() as u64, scores),
    }));
    let Some(&(most, scores)) = needs.iter().max() else { return Ok(()) };
    let needed = if together { needs.iter().map(|need| need.0).sum() } else { most };
    let available = gaborface::available_memory();
    ensure!(
        needed <= available,
        "{}: these scores need about {} MB of memory, and {} MB can be had; use a larger machine, \
         raise `ulimit -v`, or evaluate a part of them",
        legible(scores),
        needed.div_ceil(1_000_000),
        available / 1_000_000
    );
    let threads = 1 + (available - needed) / THREAD_BYTES;
    let chosen = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    if threads < chosen.unwrap_or(std::thread::available_parallelism()?).get() as u64 {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize);
        pool.use_current_thread().build_global()?;
    }
    Ok(())
}

struct Sample {
    start: Vec<u8>,
    /// The length of the whole file.
    bytes: f64,
}

impl Sample {
    /// A pipe cannot be read twice, and a missing file is the reader's to report. Both count as empty.
    fn of(path: &Path) -> Self {
        let mut start = Vec::new();
        let bytes = path.metadata().ok().filter(|file| file.is_file()).map_or(0, |file| file.len());
        if bytes > 0 {
            File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut start)).ok();
        }
        Self { start, bytes: bytes as f64 }
    }

    /// For the whole file, from a `count` in its start.
    fn scaled(&self, count: usize) -> f64 {
        count as f64 * self.bytes / self.start.len().max(1) as f64
    }

    fn occurrences(&self, wanted: u8) -> f64 {
        self.scaled(self.start.iter().filter(|&&byte| byte == wanted).count())
    }

    fn as_list(&self) -> f64 {
        let (feeds, returns) = (self.occurrences(b'\n'), self.occurrences(b'\r'));
        // Other line endings and UTF-16 are converted in copies.
        let copies = if returns + self.occurrences(0) > 0.0 { 4.0 } else { 1.0 };
        let text = String::from_utf8_lossy(&self.start).replace('\0', "");
        let fields = text.split(|letter: char| letter.is_whitespace() || ",;|".contains(letter));
        let is_score = |field: &str| field.contains('.') && field.parse::<f32>().is_ok();
        let names: HashSet<&str> = fields.filter(|field| !is_score(field)).collect();
        copies * self.bytes
            + LINE_BYTES * feeds.max(returns)
            + NAME_BYTES * self.scaled(names.len())
    }

    fn as_mask(&self) -> f64 {
        let text = String::from_utf8_lossy(&self.start);
        let rows = text.split_whitespace().skip_while(|&word| word != "MB").nth(1);
        let probes = rows.and_then(|rows| rows.parse().ok()).unwrap_or(0.0_f64).min(self.bytes);
        self.bytes + GENUINE_BYTES * self.occurrences(0xFF) + PROBE_BYTES * probes
    }
}
