use gaborface::Portrait;
use gaborface_detect::Bounds;
use gaborface_tensor::{Eyes, Landmarks, Size};

/// A face, and where it lies in its photo.
#[derive(Debug, Clone, PartialEq)]
pub struct FoundFace {
    /// The face cut out, to enrol or identify.
    pub portrait: Portrait,
    /// The detector's box, a like box around given eyes, or the whole of a ready-made crop.
    pub bounds: Bounds,
    /// Five points for a detected face, the eyes alone if they were given, and none for a crop.
    pub landmarks: Option<Landmarks>,
}

impl FoundFace {
    /// The eyes that the face is aligned by.
    pub fn eyes(&self) -> Option<Eyes> {
        self.landmarks.map(|landmarks| landmarks.eyes)
    }

    /// The size of the image, if it was used whole as a ready-made crop.
    pub fn crop_size(&self) -> Option<Size> {
        let Bounds { width, height, .. } = self.bounds;
        self.landmarks.is_none().then(|| Size::new(width as usize, height as usize))
    }
}

/// The size of more than half of some ready-made crops. One of another size may be no crop at all.
pub fn usual_crop_size(sizes: impl IntoIterator<Item = Size>) -> Option<Size> {
    let mut sizes: Vec<Size> = sizes.into_iter().collect();
    sizes.sort_unstable_by_key(|size| (size.width, size.height));
    sizes.chunk_by(Size::eq).find(|alike| 2 * alike.len() > sizes.len()).map(|alike| alike[0])
}
