//! Telling a face that lies on its side or upside down, which the network often takes for upright.
//!
//! It is shown the face at each quarter turn, and is surest of the true one. The limits below were
//! set on the development people.

use std::fmt;

use gaborface_tensor::{Point, Size};

use crate::canvas::Canvas;
use crate::network::Network;
use crate::view::View;
use crate::{Bounds, Detection, Photo};

/// The side of a view, and that of the face's box in it.
const SIDE: usize = 96;
const FACE_SIDE: f32 = 60.0;

/// Only an upright face is seen with this confidence in the search, or with this in a view. Most
/// faces therefore need no view, or one.
const SURE_IN_SEARCH: f32 = 0.92;
const SURE_IN_VIEW: f32 = 0.9;
/// A turned view must be this confident, and more so than the upright one by the margin.
const LEAST_CONFIDENCE: f32 = 0.85;
const MARGIN: f32 = 0.02;

/// The rotation of a photo that would set a face upright.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// By 90° to the left.
    Anticlockwise,
    /// By 180°.
    Half,
    /// By 90° to the right.
    Clockwise,
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anticlockwise => "90° anticlockwise",
            Self::Half => "180°",
            Self::Clockwise => "90° clockwise",
        })
    }
}

pub(crate) fn needed(network: &Network, photo: Photo<'_>, face: &Detection) -> Option<Turn> {
    if face.confidence >= SURE_IN_SEARCH {
        return None;
    }
    let along = |x, y| confidence(network, photo, face.bounds, Point::new(x, y));
    let upright = Some(along(1.0, 0.0)).filter(|&upright| upright < SURE_IN_VIEW)?;
    let turned = [
        (Turn::Anticlockwise, along(0.0, 1.0)),
        (Turn::Half, along(-1.0, 0.0)),
        (Turn::Clockwise, along(0.0, -1.0)),
    ];
    let (turn, best) = turned.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (best >= LEAST_CONFIDENCE.max(upright + MARGIN)).then_some(turn)
}

/// How sure the network is of the face in `bounds`, in a view whose rows run in this `direction`.
fn confidence(network: &Network, photo: Photo<'_>, bounds: Bounds, direction: Point) -> f32 {
    let step = bounds.width.max(bounds.height) / FACE_SIDE;
    let right = Point::new(step * direction.x, step * direction.y);
    let middle = Point::new((SIDE - 1) as f32 / 2.0, (SIDE - 1) as f32 / 2.0);
    let view = View::through(middle, bounds.centre(), right, Point::new(-right.y, right.x));
    let canvas = Canvas::showing(photo, view, Size::new(SIDE, SIDE));
    let is_near = |seen: &Detection| seen.bounds.centre().distance(middle) < FACE_SIDE / 3.0;
    let seen = network.candidates(&canvas, LEAST_CONFIDENCE - MARGIN).into_iter().filter(is_near);
    seen.map(|seen| seen.confidence).fold(0.0, f32::max)
}
