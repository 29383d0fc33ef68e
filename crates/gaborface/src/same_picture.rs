//! Whether two portraits are one picture, though a detector found different eyes in each.

use gaborface_preprocess::{Geometry, align};
use gaborface_tensor::{Eyes, Point, Size};

use crate::duplicates::{laplacian, same_picture};
use crate::error::Refusal;
use crate::portrait::{Portrait, STANDARD_VIEW};

/// Its inner pixels give one bit each.
const THUMBNAIL: Size = Size::new(10, 18);

/// The small view in which one portrait is laid over another.
const OVERLAY: Geometry = Geometry::new(Size::new(32, 40), 13.0, 19.0);

/// How the two eyes move to shift, scale or turn a face.
const MOVES: [[(f32, f32); 2]; 4] = [
    [(1.0, 0.0), (1.0, 0.0)],
    [(0.0, 1.0), (0.0, 1.0)],
    [(-0.5, 0.0), (0.5, 0.0)],
    [(0.0, -0.5), (0.0, 0.5)],
];

/// The lengths of successive moves, in eye distances.
const STEPS: [f32; 7] = [0.04, 0.02, 0.02, 0.01, 0.01, 0.005, 0.0025];

/// The signs of a thumbnail's Laplacian, which copies of a picture nearly share.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint(pub u128);

impl Fingerprint {
    /// Pictures whose fingerprints are further apart are not copies.
    pub const REACH: u32 = 32;

    /// The number of bits that differ.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u32 {
        (self.0 ^ other.0).count_ones()
    }
}

impl Portrait {
    /// Whether the two are one picture, though it may have been resized or saved again.
    pub fn is_same_picture(&self, other: &Self) -> Result<bool, Refusal> {
        let view = self.standard_view()?;
        if same_picture(&view, &other.standard_view()?)? {
            return Ok(true);
        }
        let (Some(own_eyes), Some(eyes)) = (self.eyes(), other.eyes()) else { return Ok(false) };
        if self.fingerprint()?.distance(other.fingerprint()?) > Fingerprint::REACH {
            return Ok(false);
        }
        // A detector finds slightly different eyes in each copy, so move them until the two fit.
        let target = align(self.parts().grey.view(), own_eyes, &OVERLAY)?;
        let eyes = best_fit(eyes, |eyes| {
            let overlay = align(other.parts().grey.view(), eyes, &OVERLAY)?;
            let pixels = overlay.as_slice().iter().zip(target.as_slice());
            Ok(pixels.map(|(a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum())
        })?;
        Ok(same_picture(&view, &align(other.parts().grey.view(), eyes, &STANDARD_VIEW)?)?)
    }

    /// The bits by which copies of this picture can be shortlisted.
    pub fn fingerprint(&self) -> Result<Fingerprint, Refusal> {
        let laplacian = laplacian(self.standard_view()?.view().into(), THUMBNAIL)?;
        Ok(Fingerprint(
            laplacian.iter().fold(0, |bits, &value| bits << 1 | u128::from(value > 0.0)),
        ))
    }
}

/// The eyes near `start` with the least `misfit`, by coordinate descent.
fn best_fit(start: Eyes, misfit: impl Fn(Eyes) -> Result<u32, Refusal>) -> Result<Eyes, Refusal> {
    let mut best = (misfit(start)?, start);
    for (step, [left, right]) in STEPS.into_iter().flat_map(|step| MOVES.map(|way| (step, way))) {
        let from = best.1;
        for length in [step, -step].map(|step| step * start.distance()) {
            let moved =
                |eye: Point, (x, y): (f32, f32)| Point::new(eye.x + length * x, eye.y + length * y);
            let eyes = Eyes::new(moved(from.left(), left), moved(from.right(), right));
            best = std::cmp::min_by_key(best, (misfit(eyes)?, eyes), |&(misfit, _)| misfit);
        }
    }
    Ok(best.1)
}
