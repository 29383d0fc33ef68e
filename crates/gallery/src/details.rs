//! What a portrait holds beside its grey pixels and eyes, as one value in bincode with fixed-width
//! integers.

use gaborface::{Eyes, Image, Landmarks, NamedVector, Point, PortraitParts, Rgb, Size};

/// The five points; the colour image's size and pixels; and each vector's name and values.
type Details = (Option<[Point; 5]>, Option<(Size, Vec<Rgb>)>, Vec<(String, Vec<f32>)>);

pub(crate) fn to_bytes(parts: &PortraitParts) -> Vec<u8> {
    let details: Details = (
        parts.landmarks.and_then(|landmarks| landmarks.points),
        parts.colour.as_ref().map(|colour| (colour.size(), colour.as_slice().to_vec())),
        parts.vectors.iter().map(|one| (one.name.clone(), one.values.clone())).collect(),
    );
    bincode::serde::encode_to_vec(details, bincode::config::legacy())
        .expect("these types all encode")
}

/// A portrait of schema 1 has no `bytes`. There is none if they are not what [`to_bytes`] gives.
pub(crate) fn join(
    grey: Image<u8>,
    eyes: Option<Eyes>,
    bytes: Option<&[u8]>,
) -> Option<PortraitParts> {
    let decode = |bytes| bincode::serde::decode_from_slice(bytes, bincode::config::legacy());
    let ((points, colour, vectors), _): (Details, _) =
        bytes.map(decode).transpose().ok()?.unwrap_or_default();
    Some(PortraitParts {
        grey,
        colour: colour.map(|(size, pixels)| Image::new(pixels, size)).transpose().ok()?,
        landmarks: eyes.map(|eyes| Landmarks { eyes, points }),
        vectors: vectors.into_iter().map(|(name, values)| NamedVector { name, values }).collect(),
    })
}
