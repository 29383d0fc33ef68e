//! The labelled photo, whether it comes from a folder, a list or a database.

use std::path::PathBuf;

use gaborface_tensor::Eyes;

use crate::legible;

/// A photo to read, and what is known about it. An `Entry<String>` is sure to have a label.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry<Label = Option<String>> {
    /// What results call it: a database's own name for the image, or else its path.
    pub id: String,
    /// The file. It has not been decoded, and may be missing or damaged.
    pub path: PathBuf,
    /// Who it shows, from its subfolder, its list or its database.
    pub label: Label,
    /// The eyes, from its list or its database's annotations.
    pub eyes: Option<Eyes>,
}

impl<Label> Entry<Label> {
    /// The photo at `path`, named by that path and with no eyes.
    pub fn new(path: impl Into<PathBuf>, label: Label) -> Self {
        let path = path.into();
        Self { id: legible(&path), path, label, eyes: None }
    }
}

/// A photo without a label is given back.
impl TryFrom<Entry> for Entry<String> {
    type Error = Entry;

    fn try_from(entry: Entry) -> Result<Self, Entry> {
        let Entry { id, path, label: Some(label), eyes } = entry else { return Err(entry) };
        Ok(Self { id, path, label, eyes })
    }
}
