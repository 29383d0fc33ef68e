//! Looking for faces of every size: the photo is shown to the network at a few scales.

use gaborface_tensor::{Point, Size};

use crate::canvas::Canvas;
use crate::network::Network;
use crate::view::View;
use crate::{Bounds, Detection, Photo, decode};

/// The network finds faces of about 10 to 300 pixels, so levels this far apart overlap amply.
const LEVEL_RATIO: f32 = 4.0;
/// The last level's shorter side is at most this, so that a face which fills it is found.
const COARSEST_SIDE: f32 = 160.0;
/// Padding round the last level, without which a face cut off by the edges is missed.
const MARGIN: usize = 24;
/// A level is no longer than this, however narrow the photo.
const LONGEST_SIDE: f32 = 8192.0;

/// One scale at which the photo is searched.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Level {
    /// The photo's pixels for each of the level's.
    scale: f32,
    margin: usize,
    size: Size,
}

/// The scale at which `photo` has at most `search_pixels`.
pub(crate) fn scale_within(photo: Size, search_pixels: usize) -> f32 {
    let (width, height) = (photo.width as f32, photo.height as f32);
    (width * height / search_pixels as f32).sqrt().max(width.max(height) / LONGEST_SIDE).max(1.0)
}

/// From the finest level, which has this `scale`, to the coarsest.
fn levels(photo: Size, mut scale: f32) -> Vec<Level> {
    let (width, height) = (photo.width as f32, photo.height as f32);
    let mut levels = Vec::new();
    loop {
        let last = width.min(height) / scale <= COARSEST_SIDE;
        let margin = if last { MARGIN } else { 0 };
        let [width, height] =
            [width, height].map(|side| (side / scale).round() as usize + 2 * margin);
        levels.push(Level { scale, margin, size: Size::new(width, height) });
        if last {
            return levels;
        }
        scale *= LEVEL_RATIO;
    }
}

impl Level {
    fn view(self) -> View {
        let corner = |at: f32| Point::new(at - 0.5, at - 0.5);
        let (right, down) = (Point::new(self.scale, 0.0), Point::new(0.0, self.scale));
        View::through(corner(self.margin as f32), corner(0.0), right, down)
    }

    fn to_photo(self, found: Detection) -> Detection {
        let (view, Bounds { width, height, .. }) = (self.view(), found.bounds);
        let centre = view.to_photo(found.bounds.centre());
        Detection {
            bounds: Bounds::around(centre, width * self.scale, height * self.scale),
            confidence: found.confidence,
            points: found.points.map(|point| view.to_photo(point)),
        }
    }
}

pub(crate) fn scan(
    network: &Network,
    photo: Photo<'_>,
    finest_scale: f32,
    least_confidence: f32,
) -> Vec<Detection> {
    let mut candidates = Vec::new();
    let levels = levels(photo.size(), finest_scale);
    // All levels start from one shrunk copy, so that a large photo is read only once.
    let factor = levels[0].scale.round();
    let shrunk = (factor > 1.0).then(|| photo.shrink(factor as usize));
    let source = shrunk.as_ref().map_or(photo, |shrunk| Photo { bytes: shrunk.view(), ..photo });
    for level in levels {
        let view = level.view().of_shrunk(Point::default(), factor);
        let canvas = Canvas::showing(source, view, level.size);
        let found = network.candidates(&canvas, least_confidence);
        candidates.extend(found.into_iter().map(|found| level.to_photo(found)));
    }
    decode::suppress_duplicates(candidates)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: usize = 1280 * 960;

    #[test]
    fn levels_keep_to_the_budget_and_end_with_the_whole_photo_small() {
        for sides in
            [[1, 1], [92, 112], [250, 250], [4000, 3000], [20_000, 10_000], [2, 90_000_000]]
        {
            let size = Size::new(sides[0], sides[1]);
            let levels = levels(size, scale_within(size, BUDGET));
            let (first, last) = (levels[0], levels[levels.len() - 1]);
            assert!(first.scale >= 1.0 && first.size.area() < BUDGET + BUDGET / 100, "{first:?}");
            assert!(last.size.width.min(last.size.height) <= 208 && last.margin > 0, "{last:?}");
        }
    }

    #[test]
    fn the_middle_of_each_level_is_the_middle_of_the_photo() {
        let size = Size::new(4000, 3000);
        for level in levels(size, scale_within(size, BUDGET)) {
            let [x, y] = [level.size.width, level.size.height].map(|side| (side - 1) as f32 / 2.0);
            let middle = Point::new(x, y);
            let found = Detection {
                bounds: Bounds::around(middle, 8.0, 16.0),
                confidence: 1.0,
                points: [middle; 5],
            };
            let Detection { bounds, points, .. } = level.to_photo(found);
            assert!(points[0].distance(Point::new(1999.5, 1499.5)) < 0.01, "{level:?}");
            assert!(
                bounds.centre().distance(points[0]) < 0.01 && bounds.height == 16.0 * level.scale
            );
        }
    }
}
