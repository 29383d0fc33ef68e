use gaborface_tensor::{Image, ImageView, Pixel, Size};

use crate::{Error, FaceProblem, Result};

/// A borrowed face crop. Any image or view of `u8` or `f32` converts into one.
#[derive(Debug, Clone, Copy)]
pub enum Face<'a> {
    /// Grey levels from 0 to 255.
    Bytes(ImageView<'a, u8>),
    /// Grey levels from 0 upward, on any scale.
    Floats(ImageView<'a, f32>),
}

impl Face<'_> {
    /// Checks that the face has this size and shows something.
    pub(crate) fn check(self, size: Size) -> std::result::Result<(), FaceProblem> {
        match self {
            Self::Bytes(view) => check(view, size),
            Self::Floats(view) => check(view, size),
        }
    }

    pub(crate) fn to_floats(self) -> Image<f32> {
        match self {
            Self::Bytes(view) => view.map(f32::from),
            Self::Floats(view) => view.to_image(),
        }
    }
}

fn check<T: Pixel>(view: ImageView<'_, T>, size: Size) -> std::result::Result<(), FaceProblem> {
    if view.size() != size {
        Err(FaceProblem::Size { expected: size, found: view.size() })
    } else if !view.is_finite() {
        Err(FaceProblem::NotFinite)
    } else if view.is_flat() {
        Err(FaceProblem::Flat)
    } else {
        Ok(())
    }
}

/// Collects `faces`, and names the first that is unusable.
pub(crate) fn checked<'a>(
    faces: impl IntoIterator<Item = impl Into<Face<'a>>>,
    size: Size,
) -> Result<Vec<Face<'a>>> {
    let check = |(index, face): (usize, Face<'a>)| {
        face.check(size).map(|()| face).map_err(|problem| Error::Face { index, problem })
    };
    faces.into_iter().map(Into::into).enumerate().map(check).collect()
}

impl<'a> From<ImageView<'a, u8>> for Face<'a> {
    fn from(view: ImageView<'a, u8>) -> Self {
        Self::Bytes(view)
    }
}

impl<'a> From<ImageView<'a, f32>> for Face<'a> {
    fn from(view: ImageView<'a, f32>) -> Self {
        Self::Floats(view)
    }
}

impl<'a, T: Pixel> From<&'a Image<T>> for Face<'a>
where
    Self: From<ImageView<'a, T>>,
{
    fn from(image: &'a Image<T>) -> Self {
        image.view().into()
    }
}

impl<'a> From<&Face<'a>> for Face<'a> {
    fn from(face: &Face<'a>) -> Self {
        *face
    }
}
