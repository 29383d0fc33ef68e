use std::ops::Range;

use gaborface_tensor::simd::{self, Arch};
use gaborface_tensor::{Eyes, Image, Pixel, Point, Size};

use crate::camera::{self, Relief};
use crate::{Person, Shot, surface};

/// The size of [`Person::crop`].
pub const CROP_SIZE: Size = Size::new(128, 128);
/// The eyes in [`Person::crop`]: 64 pixels apart, centred, on row 38.
pub const CROP_EYES: Eyes = Eyes::new(Point::new(31.5, 38.0), Point::new(95.5, 38.0));

/// Pixels rendered beyond each edge: one for the slopes and one for the blur.
const MARGIN: usize = 2;

impl Person {
    /// An aligned face of [`CROP_SIZE`], with the eyes at [`CROP_EYES`].
    pub fn crop(&self, shot: &Shot) -> Image<u8> {
        self.render(shot, CROP_SIZE, CROP_EYES)
    }

    /// Head and shoulders on a canvas of `size`, with the eyes at `eyes`.
    ///
    /// The time taken follows the area of the head: the backdrop is one flat grey. Eyes that are
    /// less than a pixel apart, or not finite, give the backdrop alone.
    pub fn render(&self, shot: &Shot, size: Size, eyes: Eyes) -> Image<u8> {
        self.render_on(simd::arch(), shot, size, eyes)
    }

    fn render_on(&self, arch: Arch, shot: &Shot, size: Size, eyes: Eyes) -> Image<u8> {
        let mut canvas = Image::filled(size, u8::from_f32(255.0 * shot.backdrop));
        if let Some(placement) = Placement::new(eyes, size) {
            simd::vectorised(
                arch,
                #[inline(always)]
                || placement.paint(*self, *shot, &mut canvas),
            );
        }
        canvas
    }
}

/// Where the face plane lies on the canvas.
struct Placement {
    origin: Point,
    /// From the left eye to the right.
    axis: Point,
    eye_distance: f32,
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Placement {
    /// `None` if nothing of the person would be seen.
    fn new(eyes: Eyes, canvas: Size) -> Option<Self> {
        let (left, right, eye_distance) = (eyes.left(), eyes.right(), eyes.distance());
        let axis = Point::new(right.x - left.x, right.y - left.y);
        let origin = Point::new(left.x.midpoint(right.x), left.y.midpoint(right.y));
        let span = |centre: f32, per_u: f32, per_v: f32, limit: usize| {
            let [top, bottom] = surface::LEVELS.map(|level| centre + level * per_v);
            let reach = surface::HALF_WIDTH * per_u.abs();
            (top.min(bottom) - reach) as usize..((top.max(bottom) + reach) as usize).min(limit)
        };
        let columns = span(origin.x, axis.x, -axis.y, canvas.width);
        let rows = span(origin.y, axis.y, axis.x, canvas.height);
        let visible = (1.0..1e6).contains(&eye_distance) && !columns.is_empty() && !rows.is_empty();
        visible.then_some(Self { origin, axis, eye_distance, columns, rows })
    }

    #[inline(always)]
    fn paint(&self, person: Person, shot: Shot, canvas: &mut Image<u8>) {
        let relief = self.relief(person, shot);
        let mut greys = camera::shade(&relief, &shot, self.eye_distance);
        camera::blur(&mut greys, 1, shot.blur);
        camera::blur(&mut greys, relief.width, shot.blur);
        for (y, greys) in self.rows.clone().zip(greys.chunks_exact(relief.width).skip(MARGIN)) {
            let pixels = &mut canvas.row_mut(y)[self.columns.clone()];
            for (x, (pixel, grey)) in pixels.iter_mut().zip(&greys[MARGIN..]).enumerate() {
                *pixel = u8::from_f32(grey + camera::noise(&shot, x, y));
            }
        }
    }

    #[inline(always)]
    fn relief(&self, person: Person, shot: Shot) -> Relief {
        let width = self.columns.len() + 2 * MARGIN;
        let area = width * (self.rows.len() + 2 * MARGIN);
        let scale = self.eye_distance.powi(-2);
        let (mut across, mut down) = (Vec::with_capacity(area), Vec::with_capacity(area));
        for row in 0..area / width {
            let dy = (self.rows.start + row) as f32 - MARGIN as f32 - self.origin.y;
            let first = self.columns.start as f32 - MARGIN as f32 - self.origin.x;
            let offsets = (0..width as i32).map(|column| first + column as f32);
            across.extend(offsets.clone().map(|dx| (dx * self.axis.x + dy * self.axis.y) * scale));
            down.extend(offsets.map(|dx| (dy * self.axis.x - dx * self.axis.y) * scale));
        }
        // One long loop, which turns the coordinates into the surface in place, vectorises best.
        let mut cover = vec![0.0; area];
        for ((first, second), cover) in across.iter_mut().zip(&mut down).zip(&mut cover) {
            let sample = surface::sample(&person, &shot, *first, *second);
            (*first, *second, *cover) = (sample.height, sample.albedo, sample.cover);
        }
        Relief { width, height: across, albedo: down, cover }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_depend_on_the_seeds_and_not_on_the_instruction_set() {
        let (person, shot) = (Person::new(3), Shot::new(4, 1.0));
        let crop = person.crop(&shot);
        for (name, arch) in simd::available() {
            assert!(person.render_on(arch, &shot, CROP_SIZE, CROP_EYES) == crop, "{name}");
        }
        assert!(Person::new(4).crop(&shot) != crop);
        assert!(person.crop(&Shot::new(5, 1.0)) != crop);
    }

    #[test]
    fn pupils_lie_at_the_given_eyes() {
        let eyes = Eyes::new(Point::new(60.0, 90.0), Point::new(140.0, 70.0));
        for seed in 0..4 {
            let photo = Person::new(seed).render(&Shot::new(seed, 0.2), Size::new(200, 150), eyes);
            for eye in [eyes.left(), eyes.right()] {
                let grey =
                    |dx: f32| photo.view().at((eye.x + dx) as usize, (eye.y - dx / 4.0) as usize);
                assert!(grey(0.0) < grey(-11.0) / 2 && grey(0.0) < grey(11.0) / 2, "person {seed}");
            }
        }
    }

    #[test]
    fn the_side_towards_the_light_is_brighter() {
        for (right, bright, dark) in [(2.0, 108, 20), (-2.0, 20, 108)] {
            let crop = Person::new(1).crop(&Shot::new(1, 0.0).relit(right, 0.0, 0.1));
            assert!(crop.view().at(bright, 70) / 2 > crop.view().at(dark, 70), "{right}");
        }
    }

    #[test]
    fn odd_canvases_and_eyes_do_not_panic() {
        let (person, shot) = (Person::new(0), Shot::new(0, f32::NAN));
        for size in [Size::new(0, 0), Size::new(1, 1), Size::new(3, 200), Size::new(200, 3)] {
            assert_eq!(person.render(&shot, size, CROP_EYES).size(), size);
        }
        for x in [0.0, f32::NAN, f32::INFINITY, -1e30] {
            let eyes = Eyes::new(Point::new(0.0, 0.0), Point::new(x, 0.0));
            assert!(person.render(&shot, CROP_SIZE, eyes).view().is_flat());
        }
    }

    /// Nearest-neighbour rank-1 on raw pixels: 20 people, two gallery images and two probes each.
    fn raw_pixel_rank1(difficulty: f32) -> f32 {
        let eyes = CROP_EYES.map(|eye| Point::new(eye.x / 4.0, eye.y / 4.0));
        let render = |number: u64| {
            let shot = Shot::new(number, difficulty);
            Person::new(number % 20).render(&shot, Size::new(32, 32), eyes).into_vec()
        };
        let faces: Vec<_> = (0..80).map(render).collect();
        let distance = |a: usize, b: usize| {
            simd::sum_pairs(&faces[a], &faces[b], |a, b| f32::from(a.abs_diff(b)).powi(2)) as u64
        };
        let nearest = |probe| (0..40).min_by_key(|&known| distance(probe, known)).unwrap();
        (40..80).filter(|&probe| nearest(probe) % 20 == probe % 20).count() as f32 / 40.0
    }

    #[test]
    fn difficulty_takes_raw_pixels_from_perfect_to_poor() {
        assert_eq!(raw_pixel_rank1(0.0), 1.0);
        let default = raw_pixel_rank1(Shot::DEFAULT_DIFFICULTY);
        assert!((0.1..0.7).contains(&default), "{default}");
    }
}
