use std::fmt;

/// How many names a summary shows of each kind.
const NAMES_SHOWN: usize = 8;

const NOT_COMPARABLE: &str =
    "this is a different protocol, so its figures cannot be compared with published ones";

/// What a copy of a database holds, against what its protocol expects. It prints as a summary.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Preflight {
    /// The size of each set.
    pub counts: Vec<Count>,
    /// The lists whose published content is known by a digest.
    pub digests: Vec<Digest>,
    /// The ids of test images whose file is missing. They stay in the protocol.
    pub missing_files: Vec<String>,
    /// The ids of test images that have no eyes. They stay in the protocol.
    pub missing_eyes: Vec<String>,
    /// The ids of images left out of training for lack of a file or of eyes.
    pub skipped_training: Vec<String>,
    /// Anything else that a reader of the results must know.
    pub notes: Vec<String>,
}

/// The size of a set, as listed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Count {
    /// What was counted.
    pub name: String,
    /// How many this copy lists.
    pub found: usize,
    /// How many the published protocol has, where that is known.
    pub expected: Option<usize>,
}

impl Count {
    /// Whether the count is known to differ from the published one.
    fn differs(&self) -> bool {
        self.expected.is_some_and(|expected| expected != self.found)
    }
}

/// A list compared with the published one by SHA-256.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Digest {
    /// The list.
    pub name: String,
    /// Whether it names the same images.
    pub matches: bool,
}

impl Preflight {
    /// Whether every test image has its file and, where the protocol aligns faces, its eyes.
    pub fn is_complete(&self) -> bool {
        self.missing_files.is_empty() && self.missing_eyes.is_empty()
    }

    /// Whether all counts and digests are those of the published protocol.
    pub fn is_as_published(&self) -> bool {
        !self.counts.iter().any(Count::differs) && self.digests.iter().all(|digest| digest.matches)
    }

    /// One sentence for each departure from the published protocol and one for what follows from
    /// them, then the gaps and the notes.
    pub fn warnings(&self) -> Vec<String> {
        let counts = self.counts.iter().filter(|count| count.differs()).map(|count| {
            let expected = count.expected.unwrap_or_default();
            format!("{}: {}, but the published protocol has {expected}", count.name, count.found)
        });
        let digests = self.digests.iter().filter(|digest| !digest.matches);
        let digests = digests.map(|digest| format!("{}: not the published list", digest.name));
        let gaps = [
            ("test images that are missing", &self.missing_files),
            ("test images without eyes", &self.missing_eyes),
            ("training images skipped for lack of a file or eyes", &self.skipped_training),
        ];
        let gaps = gaps.into_iter().filter(|(_, ids)| !ids.is_empty()).map(|(what, ids)| {
            let shown = ids[..ids.len().min(NAMES_SHOWN)].join(", ");
            let more = if ids.len() > NAMES_SHOWN { ", …" } else { "" };
            format!("{what}: {} ({shown}{more})", ids.len())
        });
        let verdict = (!self.is_as_published()).then(|| NOT_COMPARABLE.to_owned());
        counts.chain(digests).chain(verdict).chain(gaps).chain(self.notes.iter().cloned()).collect()
    }

    pub(crate) fn count(&mut self, name: &str, found: usize, expected: Option<usize>) {
        self.counts.push(Count { name: name.to_owned(), found, expected });
    }

    pub(crate) fn digest(&mut self, name: &str, matches: bool) {
        self.digests.push(Digest { name: name.to_owned(), matches });
    }
}

impl fmt::Display for Preflight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.counts.iter().map(|count| count.name.len()).max().unwrap_or(0);
        for count in &self.counts {
            let digest = self.digests.iter().find(|digest| digest.name == count.name);
            let verdict = match digest.map(|digest| digest.matches) {
                Some(true) => "  the published list",
                None if count.expected == Some(count.found) => "  as published",
                _ => "",
            };
            writeln!(f, "{:width$}  {:>8}{verdict}", count.name, count.found)?;
        }
        self.warnings().iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))
    }
}
