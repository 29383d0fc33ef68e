//! The first use of the detector, against a server on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use crate::sandbox::{Run, Sandbox, data};

const FILE: &str = "face_detection_yunet_2023mar.onnx";

struct Hub {
    address: String,
    requests: Receiver<String>,
}

impl Hub {
    /// Answers each request with the next head and body.
    fn serve(replies: Vec<(&'static str, Vec<u8>)>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/", listener.local_addr().unwrap());
        let (log, requests) = channel();
        std::thread::spawn(move || {
            for ((head, body), stream) in replies.into_iter().zip(listener.incoming()) {
                let mut stream = stream.unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                log.send(request[0].clone()).unwrap();
                let length = body.len();
                let head = format!(
                    "HTTP/1.1 {head}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
                );
                // The client hangs up on a body that is too long.
                stream.write_all(&[head.into_bytes(), body].concat()).ok();
            }
        });
        Self { address, requests }
    }

    fn run(&self, sandbox: &Sandbox, arguments: &str) -> Run {
        let mut command = sandbox.command(arguments);
        command.env("HF_ENDPOINT", &self.address).env("NO_PROXY", "127.0.0.1");
        Run::of(command.env_remove("GABORFACE_DETECTOR"))
    }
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
        let expected = format!("GET /opencv/face_detection_yunet/resolve/main/{FILE} HTTP/1.1");
        assert_eq!(hub.requests.try_recv().unwrap(), expected);
    }
    assert_eq!(sandbox.files(""), ["people"]);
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
    sandbox.write(&cached, &weights[..1000]);
    assert_eq!(requests(), 1);
}
