//! The detector's published weights: downloaded once, checked and cached.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt, fs, thread};

use gaborface_detect::Detector;
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Finder, WeightsError};

/// The environment variable that names a copy of the weights to use in place of the download.
pub const WEIGHTS_VARIABLE: &str = "GABORFACE_DETECTOR";

const HUB: &str = "https://huggingface.co";
const REPOSITORY: &str = "opencv/face_detection_yunet";
/// A commit, since the file on a branch may change.
const REVISION: &str = "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310";
const FILE: &str = "face_detection_yunet_2023mar.onnx";
const SHA_256: &str = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4";

/// The weights are about a quarter of this.
const MOST_BYTES: u64 = 1 << 20;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT: Duration = Duration::from_secs(60);

/// The seconds before each further request to a busy server, unless it names a time itself.
const PAUSES: [u64; 4] = [1, 2, 4, 8];
/// A server that asks for a longer pause is not waited for.
const LONGEST_PAUSE: u64 = 30;

/// What a program may wish to tell its user about the download.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    /// It is about to start, from this address.
    Downloading(String),
    /// It could not be cached, for this reason.
    NotCached(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Downloading(address) => {
                write!(f, "downloading the face detector, once, from {address}")
            }
            Self::NotCached(cause) => write!(
                f,
                "the detector could not be kept for next time ({cause}); set $GABORFACE_CACHE to a \
                 folder that you can write to"
            ),
        }
    }
}

impl Finder {
    /// The finder that the command uses, with the weights in `$GABORFACE_DETECTOR` if that is set.
    ///
    /// Otherwise they are downloaded on first use from `$HF_ENDPOINT` or Hugging Face, checked
    /// against their SHA-256, and kept in `$GABORFACE_CACHE` or the user's cache folder.
    /// `$HF_HUB_OFFLINE` forbids the download.
    pub fn published() -> Result<Self, WeightsError> {
        Self::published_with(drop)
    }

    /// [`published`](Self::published), with word of any download.
    pub fn published_with(mut notify: impl FnMut(Notice)) -> Result<Self, WeightsError> {
        if let Some(path) = variable(WEIGHTS_VARIABLE) {
            return Self::from_weights(path);
        }
        let cached = cache_folder().and_then(|folder| fs::read(folder.join(FILE)).ok());
        if let Some(finder) = cached.and_then(|weights| genuine(&weights).ok()) {
            return Ok(finder);
        }
        let hub = variable("HF_ENDPOINT").unwrap_or(HUB.into());
        let hub = hub.to_string_lossy();
        let hub = hub.trim_end_matches('/');
        let address = format!("{hub}/{REPOSITORY}/resolve/{REVISION}/{FILE}");
        if is_offline() {
            let cause = "$HF_HUB_OFFLINE forbids it".into();
            return Err(WeightsError::Download { address, cause });
        }
        notify(Notice::Downloading(address.clone()));
        let (finder, weights) = download(&address)
            .and_then(|weights| Ok((genuine(&weights)?, weights)))
            .map_err(|cause| WeightsError::Download { address, cause: cause.to_string() })?;
        keep(&weights).unwrap_or_else(|cause| notify(Notice::NotCached(cause.to_string())));
        Ok(finder)
    }
}

/// The values that Hugging Face's own client takes for true.
fn is_offline() -> bool {
    variable("HF_HUB_OFFLINE").is_some_and(|value| {
        ["1", "on", "yes", "true"].iter().any(|word| value.eq_ignore_ascii_case(word))
    })
}

/// Trusts the system's roots, which is where those of a company's proxy or mirror are.
#[allow(deprecated, reason = "ring lacks post-quantum secrecy, which a public file does not need")]
fn agent() -> Agent {
    // This fails only if a provider is in place already.
    rustls::crypto::ring::default_provider().install_default().ok();
    Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(TIMEOUT))
        .http_status_as_error(false)
        .build()
        .into()
}

fn download(address: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let (agent, mut pauses) = (agent(), PAUSES.into_iter());
    loop {
        let mut response = agent.get(address).call()?;
        let status = response.status();
        if status.is_success() {
            return Ok(response.body_mut().with_config().limit(MOST_BYTES).read_to_vec()?);
        }
        let is_busy = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
        let asked = response.headers().get("retry-after");
        let asked = asked.and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        match pauses.next().map(|usual| asked.unwrap_or(usual)) {
            Some(pause @ ..=LONGEST_PAUSE) if is_busy => thread::sleep(Duration::from_secs(pause)),
            _ if is_busy => return Err(format!("the server answers {status}; try later").into()),
            _ => return Err(format!("the server answers {status}").into()),
        }
    }
}

fn genuine(weights: &[u8]) -> Result<Finder, Box<dyn Error>> {
    let digest: String = Sha256::digest(weights).iter().map(|byte| format!("{byte:02x}")).collect();
    if digest != SHA_256 {
        return Err(format!("what arrived does not have the SHA-256 {SHA_256}").into());
    }
    Ok(Finder::new(Detector::new(weights)?))
}

fn variable(name: &str) -> Option<std::ffi::OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = variable("GABORFACE_CACHE").map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("gaborface")))
}

fn keep(weights: &[u8]) -> Result<(), Box<dyn Error>> {
    let folder = cache_folder().ok_or("this user has no cache folder")?;
    fs::create_dir_all(&folder)?;
    Ok(gaborface_io::write_file(folder.join(FILE), weights)?)
}
