//! The Python that has the peers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::folders::work_folder;
use crate::progress::tell;

/// Names a Python that has the peers already, so that nothing is installed.
pub const PYTHON_VARIABLE: &str = "GABORFACE_PEER_PYTHON";

/// A file in `xtask/peers`.
pub(super) fn script(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(name)
}

/// Pinned packages, which get a virtual environment of their own.
#[derive(Debug, Clone, Copy)]
pub struct Packages {
    folder: &'static str,
    pub(super) requirements: &'static str,
}

impl Packages {
    /// OpenCV, scikit-image, scikit-learn and SciPy.
    pub const CLASSICAL: Self = Self { folder: "peers", requirements: "requirements.txt" };
    /// dlib, and 100 MB of weights.
    pub const DLIB: Self = Self { folder: "peers-dlib", requirements: "requirements-dlib.txt" };
}

/// The Python that [`PYTHON_VARIABLE`] names, or else that of our virtual environment, which is
/// made afresh whenever it does not hold the pinned requirements.
pub fn python(packages: Packages) -> Result<PathBuf> {
    if let Some(given) = std::env::var_os(PYTHON_VARIABLE).filter(|given| !given.is_empty()) {
        return Ok(given.into());
    }
    let (folder, requirements) = (work_folder(packages.folder), script(packages.requirements));
    let (system, inside) =
        if cfg!(windows) { ("python", "Scripts/python.exe") } else { ("python3", "bin/python") };
    let (python, installed) = (folder.join(inside), folder.join("installed.txt"));
    if !python.exists() || fs::read(&installed).ok() != Some(fs::read(&requirements)?) {
        tell(format!("Installing the peers in {}\n", folder.display()));
        install(Command::new(system).args(["-m", "venv", "--clear"]).arg(&folder))?;
        let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"];
        install(Command::new(&python).args(pip).arg(&requirements))?;
        fs::copy(requirements, installed)?;
    }
    Ok(python)
}

fn install(step: &mut Command) -> Result<()> {
    let status = step.stdout(std::io::stderr()).status();
    let status = status.with_context(|| cannot_run(Path::new(step.get_program())))?;
    ensure!(
        status.success(),
        "cannot install the peers: that needs Python 3.11 or later with venv, and a package \
         index; or set ${PYTHON_VARIABLE} to a Python that has them"
    );
    Ok(())
}

pub(super) fn cannot_run(python: &Path) -> String {
    format!(
        "cannot run {}; install Python 3.11 or later, or set ${PYTHON_VARIABLE} to a Python that \
         has the peers",
        python.display()
    )
}
