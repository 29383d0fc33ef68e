use gaborface::{Error, FORMAT_VERSION, FileProblem, Model};

use crate::{faces, scores, small};

fn model() -> Model {
    let recipe = small("gabor-lbp");
    let (training, labels) = faces(&recipe, 0..2, 0..2);
    recipe.train(&training, &labels).unwrap()
}

fn problem(bytes: &[u8]) -> FileProblem {
    match Model::from_bytes(bytes) {
        Err(Error::File { problem, .. }) => problem,
        other => panic!("{:?}", other.map(|_| "it loaded")),
    }
}

fn with_fresh_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let (body, sum) = bytes.split_last_chunk_mut::<4>().unwrap();
    *sum = crc32fast::hash(body).to_le_bytes();
    bytes
}

#[test]
fn saving_replaces_a_file_whole_and_privately() {
    let (model, folder) = (model(), tempfile::tempdir().unwrap());
    let path = folder.path().join("family.model");
    std::fs::write(&path, "older").unwrap();
    model.save(&path).unwrap();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    let (probes, _) = faces(model.recipe(), 0..3, 5..6);
    assert_eq!(
        scores(&Model::load(&path).unwrap(), &probes, &probes),
        scores(&model, &probes, &probes)
    );
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
}

#[test]
#[cfg(unix)]
fn saving_follows_a_link_and_replaces_no_socket() {
    let (model, folder) = (model(), tempfile::tempdir().unwrap());
    let [file, link, socket] = ["file", "link", "socket"].map(|name| folder.path().join(name));
    std::fs::write(&file, "older").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    model.save(&link).unwrap();
    assert!(link.is_symlink() && Model::load(&file).is_ok());
    let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    assert!(model.save(&socket).is_err() && !socket.is_file());
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent").join("family.model");
    assert!(Model::load(&path).unwrap_err().to_string().contains("family.model"));
    assert!(model().save(&path).unwrap_err().to_string().contains("family.model"));
}

#[test]
fn a_cut_or_altered_model_is_damaged() {
    let bytes = model().to_bytes().unwrap();
    for length in [16, 19, 27, 29, 200, bytes.len() / 2, bytes.len() - 1] {
        assert!(matches!(problem(&bytes[..length]), FileProblem::Damaged(_)), "{length}");
    }
    for place in [20, 40, bytes.len() / 2, bytes.len() - 1] {
        let mut altered = bytes.clone();
        altered[place] ^= 1;
        assert!(matches!(problem(&altered), FileProblem::Damaged(_)), "{place}");
    }
    assert!(matches!(problem(b""), FileProblem::NotAModel));
    assert!(matches!(problem(b"SQLite format 3\0 and more"), FileProblem::NotAModel));
}

#[test]
fn a_later_version_is_refused_by_number() {
    let mut bytes = model().to_bytes().unwrap();
    bytes[16..20].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    let problem = problem(&bytes);
    assert!(matches!(problem, FileProblem::LaterVersion { .. }));
    assert!(problem.to_string().contains(&format!("format version {}", FORMAT_VERSION + 1)));
}

#[test]
fn a_false_length_takes_no_memory() {
    let bytes = model().to_bytes().unwrap();
    let learned = 28 + u64::from_le_bytes(bytes[20..28].try_into().unwrap()) as usize;
    // The recipe's length, then that of the notes, which follows a checksum, no rule and two counts.
    for place in [20, learned + 21] {
        let mut false_length = bytes.clone();
        false_length[place..place + 8].copy_from_slice(&(1u64 << 60).to_le_bytes());
        assert!(matches!(problem(&with_fresh_checksum(false_length)), FileProblem::Damaged(_)));
    }
}

#[test]
fn learned_values_that_give_no_score_are_refused_despite_a_true_checksum() {
    let bytes = model().to_bytes().unwrap();
    // A checksum, no rule, two counts, no notes and no calibration come before the method's number.
    let method = 28 + u64::from_le_bytes(bytes[20..28].try_into().unwrap()) as usize + 30;
    let spliced = |range: std::ops::Range<usize>, new: &[u8]| {
        with_fresh_checksum([&bytes[..range.start], new, &bytes[range.end..]].concat())
    };
    let words =
        |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let damage = |bytes: Vec<u8>| problem(&bytes).to_string();
    let sum = bytes.len() - 4;

    assert!(damage(spliced(method + 4..sum, &words(&[0, 0]))).contains("nothing was learned"));
    for share in [f32::NAN, -1.0, f32::MAX] {
        assert!(damage(spliced(sum - 4..sum, &share.to_le_bytes())).contains("share"));
    }
    // The last matrix has one row of four values, and is given many rows of none.
    let matrix = sum - 4 - 16 - 24;
    assert!(damage(spliced(matrix..sum - 4, &words(&[1 << 40, 0, 0]))).contains("shape"));

    let calibration = [&[1][..], &words(&[8, 1, 1e300f64.to_bits(), 0])].concat();
    let model = Model::from_bytes(&spliced(method - 1..method, &calibration)).unwrap();
    assert!(matches!(model.threshold(0.01, 1), Err(Error::NotCalibrated)));
}
