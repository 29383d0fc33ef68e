//! The measurements, as JSON and as a table.

use std::mem::discriminant;

use anyhow::Result;
use gaborface_report::{Cell, Table};
use gaborface_tensor::simd;
use serde::{Deserialize, Serialize};

/// One row. Everything about the peer is that of the fastest, and null if there is none.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    pub seconds: f64,
    pub peer: Option<String>,
    pub peer_seconds: Option<f64>,
    /// The peer's time over ours.
    pub ratio: Option<f64>,
    /// The rise in resident memory, beyond the inputs.
    pub bytes: Option<u64>,
    pub peer_bytes: Option<u64>,
    /// `values` or `task`.
    pub same: Option<String>,
    /// ‖ours − theirs‖ / ‖theirs‖.
    pub difference: Option<f64>,
    pub work: String,
    pub threads: usize,
    pub rounds: usize,
}

/// A whole run.
#[derive(Serialize)]
pub struct Results {
    pub rows: Vec<Outcome>,
    scale: f64,
    instruction_set: &'static str,
    version: &'static str,
}

impl Results {
    pub fn new(scale: f64) -> Self {
        let is_chosen = |arch: &simd::Arch| discriminant(arch) == discriminant(&simd::arch());
        let chosen = simd::available().into_iter().find(|(_, arch)| is_chosen(arch));
        Self {
            rows: Vec::new(),
            scale,
            instruction_set: chosen.map_or("unknown", |(name, _)| name),
            version: env!("CARGO_PKG_VERSION"),
        }
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn table(&self) -> Table {
        let header =
            ["Row", "Work", "Threads", "Time", "Peer", "Its time", "Ratio", "MB", "Its MB", "Same"];
        let mut table = Table::new("", header);
        let megabytes = |bytes: Option<u64>| Cell::number(bytes.map(|bytes| bytes as f64 / 1e6), 0);
        for row in &self.rows {
            let same = row.same.as_ref().zip(row.difference);
            table.row([
                row.name.as_str().into(),
                row.work.as_str().into(),
                Cell::number(row.threads as f64, 0),
                Cell::figure(duration(row.seconds)),
                row.peer.as_deref().unwrap_or_default().into(),
                Cell::figure(row.peer_seconds.map(duration).unwrap_or_default()),
                Cell::figure(row.ratio.map(|ratio| format!("{ratio:.1}×")).unwrap_or_default()),
                megabytes(row.bytes),
                megabytes(row.peer_bytes),
                same.map(|(kind, by)| format!("{kind}, {by:.0e}")).unwrap_or_default().into(),
            ]);
        }
        table.note(format!(
            "Vector instructions: {}. MB is the peak rise in memory beyond the inputs. Same says \
             whether both sides compute the same values or only do the same task, and their \
             relative difference.",
            self.instruction_set
        ));
        if self.scale != 1.0 {
            table.note(format!("Numbers of faces and scores are {} of those stated.", self.scale));
        }
        table
    }
}

/// Three significant figures and a unit.
fn duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        1.0.. => (seconds, "s"),
        1e-3.. => (seconds * 1e3, "ms"),
        _ => (seconds * 1e6, "µs"),
    };
    let decimals = usize::from(value < 10.0) + usize::from(value < 100.0);
    format!("{value:.decimals$} {unit}")
}
