//! The first use of the detector, against a server on the loopback interface.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::sandbox::{Run, Sandbox, data};

const FILE: &str = "face_detection_yunet_2023mar.onnx";
const REVISION: &str = "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310";

/// A status with any headers, and a body.
type Reply = (&'static str, Vec<u8>);

struct Hub {
    address: String,
    requests: Receiver<String>,
}

impl Hub {
    /// Answers each request with the next reply.
    fn serve(replies: Vec<Reply>) -> Self {
        Self::serve_over("http", replies, |stream| stream)
    }

    fn serve_over<S: Read + Write>(
        scheme: &str,
        replies: Vec<Reply>,
        wrap: impl Fn(TcpStream) -> S + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("{scheme}://{}/", listener.local_addr().unwrap());
        let (log, requests) = channel();
        std::thread::spawn(move || {
            for (reply, stream) in replies.into_iter().zip(listener.incoming()) {
                // The client hangs up on a body that is too long, and on a server that it distrusts.
                answer(wrap(stream.unwrap()), reply, &log).ok();
            }
        });
        Self { address, requests }
    }

    fn run(&self, sandbox: &Sandbox, arguments: &str) -> Run {
        self.run_with(sandbox, arguments, ("HF_HUB_OFFLINE", "0"))
    }

    fn run_with(&self, sandbox: &Sandbox, arguments: &str, (name, value): (&str, &str)) -> Run {
        let mut command = sandbox.command(arguments);
        command.env("HF_ENDPOINT", &self.address).env("NO_PROXY", "127.0.0.1");
        command.env_remove("GABORFACE_DETECTOR").env_remove("HF_HUB_OFFLINE");
        Run::of(command.env(name, value))
    }
}

fn answer(mut stream: impl Read + Write, reply: Reply, log: &Sender<String>) -> io::Result<()> {
    let lines = BufReader::new(&mut stream).lines();
    let request = lines.map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = request.reduce(|first, _| first).ok_or(io::ErrorKind::UnexpectedEof)?;
    log.send(first).unwrap();
    let (head, body) = reply;
    let length = body.len();
    write!(stream, "HTTP/1.1 {head}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n")?;
    stream.write_all(&body)?;
    stream.flush()
}

#[test]
fn a_failed_download_keeps_nothing_and_gives_every_way_on() {
    let sandbox = Sandbox::with_people(1, 1);
    let hub = Hub::serve(vec![
        ("404 Not Found", vec![]),
        ("200 OK", b"<html>Please log in</html>".to_vec()),
        ("200 OK", vec![0; 3 << 20]),
    ]);
    for cause in ["404", "SHA-256", "limit"] {
        let run = hub.run(&sandbox, "enroll g.db people").expect(2);
        run.says(&[cause, "--detector", "$GABORFACE_DETECTOR", "--aligned"]);
        let expected =
            format!("GET /opencv/face_detection_yunet/resolve/{REVISION}/{FILE} HTTP/1.1");
        assert_eq!(hub.requests.try_recv().unwrap(), expected);
    }
    assert_eq!(sandbox.files(""), ["people"]);
}

#[test]
fn a_busy_server_is_asked_again_but_not_for_ever() {
    let sandbox = Sandbox::with_people(1, 1);
    let (limited, down) = ("429 Too Many Requests\r\nRetry-After: 0", "503 Down\r\nRetry-After: 0");
    for (heads, cause) in [
        (&[limited, "502 Bad Gateway", down, "200 OK"][..], "SHA-256"),
        (&[down; 5], "503"),
        (&["429 Too Many Requests\r\nRetry-After: 3600"], "try later"),
    ] {
        let replies = heads.iter().chain(&["404 Not Found"]).map(|&head| (head, vec![]));
        let hub = Hub::serve(replies.collect());
        hub.run(&sandbox, "detect people").expect(2).says(&[cause]);
        assert_eq!(hub.requests.try_iter().count(), heads.len());
    }
}

#[test]
fn nothing_is_asked_for_offline() {
    let (sandbox, hub) = (Sandbox::with_people(1, 1), Hub::serve(vec![("404 Not Found", vec![])]));
    for value in ["1", "True"] {
        let run = hub.run_with(&sandbox, "detect people", ("HF_HUB_OFFLINE", value));
        run.expect(2).says(&["HF_HUB_OFFLINE", "$GABORFACE_DETECTOR"]);
    }
    assert!(hub.requests.try_recv().is_err());
}

/// Elsewhere, the system's roots cannot be set for one process.
#[cfg(target_os = "linux")]
#[test]
#[allow(deprecated, reason = "the provider is the command's own")]
fn a_mirror_is_trusted_only_if_the_system_trusts_it() {
    use std::sync::Arc;

    use rustls::{ServerConfig, ServerConnection, StreamOwned};

    let sandbox = Sandbox::with_people(1, 1);
    let [own, _] = ["127.0.0.1", "other.invalid"].map(|host| {
        let made = rcgen::generate_simple_self_signed([host.to_owned()]).unwrap();
        sandbox.write(&format!("{host}.pem"), made.cert.pem());
        made
    });
    rustls::crypto::ring::default_provider().install_default().ok();
    let config = ServerConfig::builder().with_no_client_auth();
    let config = config.with_single_cert(vec![own.cert.into()], own.signing_key.into());
    let config = Arc::new(config.unwrap());
    let hub = Hub::serve_over("https", vec![("404 Not Found", vec![]); 2], move |stream| {
        StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream)
    });
    for (roots, cause) in [("other.invalid.pem", "certificate"), ("127.0.0.1.pem", "answers 404")] {
        hub.run_with(&sandbox, "detect people", ("SSL_CERT_FILE", roots)).expect(2).says(&[cause]);
    }
    assert_eq!(hub.requests.try_iter().count(), 1);
}

#[test]
fn aligned_images_download_nothing() {
    let (sandbox, hub) = (Sandbox::with_people(1, 1), Hub::serve(vec![("404 Not Found", vec![])]));
    hub.run(&sandbox, "enroll g.db people --aligned").expect(0);
    assert!(hub.requests.try_recv().is_err());
}

#[test]
#[ignore = "needs $GABORFACE_DATA"]
fn the_weights_are_downloaded_once_and_again_if_damaged() {
    let (sandbox, cached) = (Sandbox::new(), format!("cache/{FILE}"));
    let weights = std::fs::read(data("models/yunet_s_640_640.onnx")).unwrap();
    sandbox.write("a.jpg", std::fs::read(data("photos/Al_Gore/Al_Gore_0001.jpg")).unwrap());
    let hub = Hub::serve(vec![
        ("302 Found\r\nLocation: /store/blob", vec![]),
        ("200 OK", weights.clone()),
        ("200 OK", weights.clone()),
    ]);
    let requests = || {
        hub.run(&sandbox, "detect a.jpg").expect(0);
        assert!(sandbox.read(&cached) == weights);
        hub.requests.try_iter().count()
    };
    assert_eq!([requests(), requests()], [2, 0]);
    hub.run_with(&sandbox, "detect a.jpg", ("HF_HUB_OFFLINE", "1")).expect(0);
    sandbox.write(&cached, &weights[..1000]);
    assert_eq!(requests(), 1);
}
