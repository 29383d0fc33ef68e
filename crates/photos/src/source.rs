use std::path::{Path, PathBuf};

use gaborface_io::{Entry, ImageFile, Rgb};
use gaborface_tensor::{Eyes, Image, ImageView};

/// A borrowed photo, and its eyes if they are known.
///
/// These convert into one: a path; an [`Entry`] of a folder or a list; an encoded image in memory,
/// as an [`ImageFile`]; and upright grey or RGB pixels, with any stride.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    pub(crate) content: Content<'a>,
    pub(crate) eyes: Option<Eyes>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Content<'a> {
    File(&'a Path),
    Encoded(&'a ImageFile),
    Grey(ImageView<'a, u8>),
    Rgb(ImageView<'a, Rgb>),
}

impl<'a> Source<'a> {
    /// A photo whose one face has these `eyes`, so that nothing is detected.
    pub fn with_eyes(photo: impl Into<Self>, eyes: Eyes) -> Self {
        Self { eyes: Some(eyes), ..photo.into() }
    }

    fn new(content: Content<'a>) -> Self {
        Self { content, eyes: None }
    }

    pub(crate) fn path(self) -> Option<PathBuf> {
        match self.content {
            Content::File(path) => Some(path.to_owned()),
            Content::Encoded(file) => Some(file.path().to_owned()),
            Content::Grey(_) | Content::Rgb(_) => None,
        }
    }
}

impl<'a> From<&'a Path> for Source<'a> {
    fn from(path: &'a Path) -> Self {
        Self::new(Content::File(path))
    }
}

impl<'a> From<&'a PathBuf> for Source<'a> {
    fn from(path: &'a PathBuf) -> Self {
        path.as_path().into()
    }
}

impl<'a> From<&'a str> for Source<'a> {
    fn from(path: &'a str) -> Self {
        Path::new(path).into()
    }
}

impl<'a> From<&'a String> for Source<'a> {
    fn from(path: &'a String) -> Self {
        Path::new(path).into()
    }
}

impl<'a> From<&'a Entry> for Source<'a> {
    fn from(entry: &'a Entry) -> Self {
        Self { content: Content::File(&entry.path), eyes: entry.eyes }
    }
}

impl<'a> From<&'a ImageFile> for Source<'a> {
    fn from(file: &'a ImageFile) -> Self {
        Self::new(Content::Encoded(file))
    }
}

impl<'a> From<ImageView<'a, u8>> for Source<'a> {
    fn from(pixels: ImageView<'a, u8>) -> Self {
        Self::new(Content::Grey(pixels))
    }
}

impl<'a> From<ImageView<'a, Rgb>> for Source<'a> {
    fn from(pixels: ImageView<'a, Rgb>) -> Self {
        Self::new(Content::Rgb(pixels))
    }
}

impl<'a, T: Copy> From<&'a Image<T>> for Source<'a>
where
    Self: From<ImageView<'a, T>>,
{
    fn from(image: &'a Image<T>) -> Self {
        image.view().into()
    }
}
