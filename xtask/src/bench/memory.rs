//! How far a process's resident memory has risen. Only Linux tells; elsewhere there is no figure.

use std::fs;

/// Follows one process from a moment on.
pub struct Gauge {
    process: u32,
    start: u64,
}

impl Gauge {
    /// Starts from what `process` holds now.
    pub fn start(process: u32) -> Option<Self> {
        const RESET_PEAK: &str = "5";
        fs::write(format!("/proc/{process}/clear_refs"), RESET_PEAK).ok()?;
        Some(Self { process, start: peak(process)? })
    }

    /// The greatest rise since then, in bytes.
    pub fn rise(&self) -> Option<u64> {
        Some(peak(self.process)?.saturating_sub(self.start))
    }
}

fn peak(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.trim_end_matches("kB").trim().parse::<u64>().ok()?)
}
