//! From rough points to eyes that can be aligned by.
//!
//! The network's points are most repeatable on a large, level face, so it is shown such views, each
//! with its mirror image, and the answers are averaged.

use gaborface_tensor::{Eyes, Landmarks, Point, Size};

use crate::canvas::Canvas;
use crate::network::Network;
use crate::view::View;
use crate::{Detection, Photo};

type Points = [Point; 5];

/// A square view of a face and its mirror image, tiled into one pass.
struct Round {
    side: usize,
    eye_distance: f32,
}

/// The first round only levels and centres the views of the second.
const ROUNDS: [Round; 2] =
    [Round { side: 192, eye_distance: 76.0 }, Round { side: 224, eye_distance: 86.0 }];
/// A view's middle lies this many eye distances below the eyes.
const MIDDLE_BELOW_EYES: f32 = 0.385;
/// A prediction has a say if it is this confident and its box is centred within this many eye
/// distances of the view's middle.
const LEAST_CONFIDENCE: f32 = 0.3;
const REACH: f32 = 0.8;
/// Each point's counterpart in a mirror image.
const MIRRORED: [usize; 5] = [1, 0, 2, 4, 3];

/// Where the network puts each point on the average face, whose pupils lie at (∓½, 0), and the
/// point's weight in the fit. The nose has none, as it swings with the head.
const AVERAGE_FACE: [(Point, f32); 5] = [
    (Point::new(-0.5, 0.035), 2.0),
    (Point::new(0.5, 0.035), 2.0),
    (Point::new(0.0, 0.6), 0.0),
    (Point::new(-0.403, 1.045), 1.0),
    (Point::new(0.403, 1.045), 1.0),
];

pub(crate) fn refine(network: &Network, photo: Photo<'_>, mut points: Points) -> Landmarks {
    for round in &ROUNDS {
        points = round.look(network, photo, fit_face(points)).unwrap_or(points);
    }
    let face = fit_face(points);
    let eyes = Eyes::new(Point::new(-0.5, 0.0), Point::new(0.5, 0.0)).map(|eye| face.to_photo(eye));
    Landmarks { eyes, points: Some(points) }
}

impl Round {
    /// The mean points over the views in which a face is seen, if there are any.
    fn look(&self, network: &Network, photo: Photo<'_>, face: View) -> Option<Points> {
        let tiles = self.tiles(face);
        let size = Size::new(self.side, self.side);
        let canvas = Canvas::showing(photo, tiles[0].view, size).beside_mirror_image();
        let candidates = network.candidates(&canvas, LEAST_CONFIDENCE);
        weighted_mean(tiles.iter().filter_map(|tile| Some((tile.points(&candidates)?, 1.0))))
    }

    fn tiles(&self, face: View) -> [Tile; 2] {
        let (target, eye_distance) =
            (face.to_photo(Point::new(0.0, MIDDLE_BELOW_EYES)), self.eye_distance);
        let half = (self.side - 1) as f32 / 2.0;
        [false, true].map(|mirrored| {
            let middle = Point::new(half + f32::from(mirrored) * self.side as f32, half);
            let per = |axis: Point, pixels: f32| Point::new(axis.x / pixels, axis.y / pixels);
            let right = per(face.right, if mirrored { -eye_distance } else { eye_distance });
            let view = View::through(middle, target, right, per(face.down, eye_distance));
            Tile { view, middle, eye_distance, mirrored }
        })
    }
}

struct Tile {
    view: View,
    middle: Point,
    eye_distance: f32,
    mirrored: bool,
}

impl Tile {
    /// The points in the photo by the vote of all cells that see this tile's face, the more
    /// confident counting for much more.
    fn points(&self, candidates: &[Detection]) -> Option<Points> {
        let near = |found: &&Detection| {
            found.bounds.centre().distance(self.middle) < REACH * self.eye_distance
        };
        let votes =
            candidates.iter().filter(near).map(|found| (found.points, found.confidence.powi(4)));
        let points = weighted_mean(votes)?.map(|point| self.view.to_photo(point));
        Some(if self.mirrored { MIRRORED.map(|point| points[point]) } else { points })
    }
}

fn weighted_mean<const N: usize>(
    votes: impl Iterator<Item = ([Point; N], f32)>,
) -> Option<[Point; N]> {
    let (mut sums, mut total) = ([Point::default(); N], 0.0);
    for (points, weight) in votes {
        total += weight;
        for (sum, point) in sums.iter_mut().zip(points) {
            *sum = Point::new(sum.x + weight * point.x, sum.y + weight * point.y);
        }
    }
    (total > 0.0).then(|| sums.map(|sum| Point::new(sum.x / total, sum.y / total)))
}

/// The similarity that takes the average face nearest to `points`, by weighted least squares.
fn fit_face(points: Points) -> View {
    let pairs =
        || AVERAGE_FACE.into_iter().zip(points).map(|((from, weight), to)| ([from, to], weight));
    let [from_centre, to_centre] = weighted_mean(pairs()).expect("some points have weight");
    let (mut along, mut across, mut spread) = (0.0, 0.0, 0.0);
    for ([from, to], weight) in pairs() {
        let (u, v) = (from.x - from_centre.x, from.y - from_centre.y);
        let (x, y) = (to.x - to_centre.x, to.y - to_centre.y);
        along += weight * (u * x + v * y);
        across += weight * (u * y - v * x);
        spread += weight * (u * u + v * v);
    }
    let right = Point::new(along / spread, across / spread);
    View::through(from_centre, to_centre, right, Point::new(-right.y, right.x))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bounds;

    const TILTED: View = View {
        origin: Point::new(300.0, 200.0),
        right: Point::new(40.0, -30.0),
        down: Point::new(30.0, 40.0),
    };

    fn assert_close(found: &[Point], expected: &[Point]) {
        assert!(
            found.iter().zip(expected).all(|(a, &b)| a.distance(b) < 0.01),
            "{found:?} {expected:?}"
        );
    }

    #[test]
    fn the_fit_recovers_a_similarity_wherever_the_nose_is() {
        let mut points = AVERAGE_FACE.map(|(point, _)| TILTED.to_photo(point));
        points[2].x += 20.0;
        let View { origin, right, down } = fit_face(points);
        assert_close(&[origin, right, down], &[TILTED.origin, TILTED.right, TILTED.down]);
    }

    #[test]
    fn each_tile_maps_its_own_face_back_to_the_photo() {
        let tiles = ROUNDS[1].tiles(TILTED);
        // The average face is symmetric, so it looks the same in a mirrored tile.
        let perfect = |&Tile { middle, eye_distance, .. }: &Tile| Detection {
            bounds: Bounds::around(middle, 200.0, 200.0),
            confidence: 0.9,
            points: AVERAGE_FACE.map(|(Point { x, y }, _)| {
                Point::new(
                    middle.x + x * eye_distance,
                    middle.y + (y - MIDDLE_BELOW_EYES) * eye_distance,
                )
            }),
        };
        let candidates: Vec<_> = tiles.iter().map(perfect).collect();
        let expected = AVERAGE_FACE.map(|(point, _)| TILTED.to_photo(point));
        tiles.iter().for_each(|tile| assert_close(&tile.points(&candidates).unwrap(), &expected));
        assert_eq!(tiles[0].points(&candidates[1..]), None);
    }
}
