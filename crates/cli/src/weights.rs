//! The detector's weights: a file that the user names, or a checked and cached download.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use gaborface_detect::Detector;
use sha2::{Digest, Sha256};

use crate::console::Console;
use crate::outputs;

const HUB: &str = "https://huggingface.co";
const REPOSITORY: &str = "opencv/face_detection_yunet";
const FILE: &str = "face_detection_yunet_2023mar.onnx";
const SHA_256: &str = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4";

/// The weights are about a quarter of this.
const MOST_BYTES: u64 = 1 << 20;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT: Duration = Duration::from_secs(60);

pub fn detector(file: Option<&Path>, console: &Console) -> Result<Detector> {
    let Some(path) = file else { return Ok(Detector::new(&published(console)?)?) };
    let load = || -> Result<Detector> { Ok(Detector::new(&fs::read(path)?)?) };
    load().with_context(|| {
        format!("cannot use {} (from --detector or $GABORFACE_DETECTOR)", path.display())
    })
}

fn published(console: &Console) -> Result<Vec<u8>> {
    let cached = cache_folder().and_then(|folder| fs::read(folder.join(FILE)).ok());
    if let Some(weights) = cached.filter(|weights| is_genuine(weights)) {
        return Ok(weights);
    }
    let hub = env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty());
    let hub = hub.as_deref().unwrap_or(HUB).trim_end_matches('/');
    let address = format!("{hub}/{REPOSITORY}/resolve/main/{FILE}");
    console.note(format_args!("downloading the face detector, once, from {address}"));
    let weights = download(&address).map_err(|cause| {
        anyhow!(
            "the face detector could not be downloaded: {cause}\n\
             Fetch {address} some other way, and name the file with --detector FILE or \
             $GABORFACE_DETECTOR.\n\
             If the images are face crops already, --aligned needs no detector."
        )
    })?;
    if let Err(cause) = keep(&weights) {
        console.warn(format_args!(
            "the detector could not be kept for next time ({cause}); set $GABORFACE_CACHE to a \
             folder that you can write to"
        ));
    }
    Ok(weights)
}

#[allow(deprecated, reason = "ring lacks post-quantum secrecy, which a public file does not need")]
fn download(address: &str) -> Result<Vec<u8>> {
    // This fails only if a provider is in place already.
    rustls::crypto::ring::default_provider().install_default().ok();
    let request = ureq::get(address).config().timeout_connect(Some(CONNECT_TIMEOUT));
    let mut response = request.timeout_global(Some(TIMEOUT)).build().call()?;
    let weights = response.body_mut().with_config().limit(MOST_BYTES).read_to_vec()?;
    ensure!(is_genuine(&weights), "what arrived does not have the SHA-256 {SHA_256}");
    Ok(weights)
}

fn is_genuine(weights: &[u8]) -> bool {
    Sha256::digest(weights).iter().map(|byte| format!("{byte:02x}")).collect::<String>() == SHA_256
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("GABORFACE_CACHE").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("gaborface")))
}

fn keep(weights: &[u8]) -> Result<()> {
    let folder = cache_folder().context("this user has no cache folder")?;
    fs::create_dir_all(&folder)?;
    outputs::write(&folder.join(FILE), weights)
}
