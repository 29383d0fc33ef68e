//! The names of FERET images, and the published lists of them.

use std::path::Path;

use super::Published;
use crate::{Error, names};

pub(super) const TRAINING_CD: Published = Published {
    images: 736,
    digest: "4de63b68f9dcf2be017c131f00e64cfeffb73f458444ba941e6e8794f194ff47",
};

/// A test list of the grey protocol.
pub(super) struct GreyList {
    pub(super) name: &'static str,
    /// How the name of NIST's file starts.
    pub(super) nist: &'static str,
    /// The name of CSU's file.
    pub(super) csu: &'static str,
    pub(super) published: Published,
}

const fn list(
    [name, nist, csu]: [&'static str; 3],
    images: usize,
    digest: &'static str,
) -> GreyList {
    GreyList { name, nist, csu, published: Published { images, digest } }
}

/// The digests were taken from the copies of the lists that CSU and OpenBR publish.
pub(super) const GREY_LISTS: [GreyList; 5] = [
    list(
        ["fa", "gallery", "feret_gallery.srt"],
        1196,
        "1d079131e4e8f131424e025f10814da9efea37d3783c8e9b1ee4f3f282fc1d62",
    ),
    list(
        ["fb", "probe_fafb", "fafb.srt"],
        1195,
        "bf651faab33dfad2e50d33cb187ed5dae526260f1f84956fc51d94da91099765",
    ),
    list(
        ["fc", "probe_fafc", "fafc.srt"],
        194,
        "fd1f1101fdf83714d9dba154efd52c821e28a1681b87266e14f4e98fb9f2b368",
    ),
    list(
        ["dup1", "probe_dup1", "dup1.srt"],
        722,
        "d473d251bd66bd01bc117513d1a5f77d25cdc258b48ef9f96b6138d9705eb15c",
    ),
    list(
        ["dup2", "probe_dup2", "dup2.srt"],
        234,
        "095a81b28a2debdc8a170e90f44591f6d3f5d51e9f25050670b0998e100a712a",
    ),
];

/// Parses `text`, the content of the list at `path`, into image names without folder or extension.
///
/// It may be NIST's `.names`, CSU's `.srt`, a partition of Color FERET, or any list of files.
///
/// ```
/// let text = "09001fa010_930101.sfi \t09001fb010_930101.sfi \n";
/// let names = gaborface_datasets::feret::parse_names("a.srt".as_ref(), text)?;
/// assert_eq!(names, ["09001fa010_930101", "09001fb010_930101"]);
/// # Ok::<(), gaborface_datasets::Error>(())
/// ```
pub fn parse_names(path: &Path, text: &str) -> Result<Vec<String>, Error> {
    let expected = "a FERET image's name, such as 00001fa010_930831";
    names::parse(path, text, expected, |name| is_image_name(name).then(|| name.to_owned()))
}

/// Whether `name` is spelt like a grey or a colour image's.
pub(super) fn is_image_name(name: &str) -> bool {
    const SHAPES: [&str; 4] =
        ["99999aa999_999999", "99999aa999a_999999", "99999_999999_aa", "99999_999999_aa_a"];
    let class = |byte| match byte {
        b'0'..=b'9' => b'9',
        b'a'..=b'z' => b'a',
        other => other,
    };
    SHAPES.iter().any(|shape| name.bytes().map(class).eq(shape.bytes()))
}

/// The digest of a list whose order does not matter.
pub(super) fn sorted_digest(names: &[String]) -> String {
    let mut sorted: Vec<_> = names.iter().map(String::as_str).collect();
    sorted.sort_unstable();
    names::digest(sorted)
}
