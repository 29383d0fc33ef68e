//! Changes of condition that leave a face's identity alone, for augmenting and testing on photos.

use fastrand::Rng;
use gaborface_tensor::{Eyes, Image, ImageView, Landmarks, Pixel, Point, Size};

type Colour = [f32; 3];

/// One way in which the photos of a set can differ from others. Lengths are in eye distances.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Degradation {
    /// Everything around the head and shoulders gets this colour.
    Backdrop([u8; 3]),
    /// The photo ends this far to each side of, above and below the eyes' midpoint. Its edges are
    /// repeated beyond.
    TightCrop([f32; 3]),
    /// The light comes from one direction.
    SideLight {
        /// Towards the light, in radians from the right.
        angle: f32,
        /// The share of the light that reaches the far side.
        shade: f32,
    },
    /// The light fades away from the middle of the face, as from a lamp beside the camera, by
    /// exp(−this × the squared distance).
    FallOff(f32),
    /// Spectacles are drawn on.
    Glasses {
        /// Half the height of a lens.
        height: f32,
        /// The width of the rim.
        rim: f32,
    },
    /// A Gaussian blur of this deviation.
    Blur(f32),
    /// This share of the finest detail is added again.
    Sharpen(f32),
    /// Each channel is multiplied by its gain, as by dim or coloured light.
    Gain([f32; 3]),
    /// Levels, from 0 to 1, are raised to this power.
    Gamma(f32),
    /// Noise of this deviation, in levels.
    Noise(f32),
    /// This share of the colour is kept.
    Saturation(f32),
}

impl Degradation {
    /// A mix of about three degradations, of random strengths.
    pub fn random(seed: u64) -> Vec<Self> {
        let mut random = Rng::with_seed(seed);
        let mut within = |low: f32, high: f32| low + (high - low) * random.f32();
        let level = within(0.0, 255.0);
        let backdrop = [(); 3].map(|()| u8::from_f32(level + within(-60.0, 60.0)));
        let room = within(0.0, 1.0).powi(2);
        let mut edge =
            |tight: f32, loose: f32| tight + room * (loose - tight) + within(-0.08, 0.08);
        let edges = [edge(0.82, 1.3), edge(0.5, 1.5), edge(1.4, 2.0)];
        let chances = [
            (0.25, Self::Glasses { height: within(0.2, 0.36), rim: within(0.025, 0.09) }),
            (0.35, Self::Backdrop(backdrop)),
            (0.3, Self::SideLight { angle: within(-3.2, 3.2), shade: within(0.1, 0.7) }),
            (0.25, Self::FallOff(within(0.3, 1.4))),
            (0.25, Self::Blur(within(0.02, 0.07))),
            (0.2, Self::Sharpen(within(0.8, 3.0))),
            (0.3, Self::Gamma(within(-0.5, 0.6).exp())),
            (0.2, Self::Saturation(within(0.0, 1.4))),
            (0.4, Self::Gain([(); 3].map(|()| within(0.7, 1.2)))),
            (0.2, Self::Gain([within(0.12, 0.6); 3])),
            (0.2, Self::Noise(within(1.0, 7.0))),
            (0.25, Self::Saturation(0.0)),
            (0.4, Self::TightCrop(edges)),
        ];
        chances
            .into_iter()
            .filter(|(chance, _)| within(0.0, 1.0) < *chance)
            .map(|one| one.1)
            .collect()
    }

    /// The `photo` of a face with these `eyes`, after each of `steps`. The `seed` draws the noise.
    pub fn apply(
        steps: &[Self],
        photo: ImageView<'_, [u8; 3]>,
        eyes: Eyes,
        seed: u64,
    ) -> Image<[u8; 3]> {
        let (mut image, mut random) = (photo.map(|rgb| rgb.map(f32::from)), Rng::with_seed(seed));
        for step in steps {
            image = step.change(image.view(), eyes, &mut random);
        }
        image.view().map(|colour| colour.map(u8::from_f32))
    }

    /// The `landmarks`, each moved at random by up to 3% of the eye distance each way.
    pub fn jitter(landmarks: Landmarks, seed: u64) -> Landmarks {
        let reach = 0.06 * landmarks.eyes.distance();
        landmarks.map(|Point { x, y }| {
            let mut random = Rng::with_seed(seed ^ u64::from((x + 1000.0 * y).to_bits()) << 32);
            Point::new(x + reach * (random.f32() - 0.5), y + reach * (random.f32() - 0.5))
        })
    }

    fn change(self, image: ImageView<'_, Colour>, eyes: Eyes, random: &mut Rng) -> Image<Colour> {
        let (left, right, unit) = (eyes.left(), eyes.right(), eyes.distance());
        let middle = Point::new(left.x.midpoint(right.x), left.y.midpoint(right.y));
        let (cos, sin) = ((right.x - left.x) / unit / unit, (right.y - left.y) / unit / unit);
        // Blends each pixel towards `paint`, by a share that depends on its place on the face.
        let painted = |paint: Colour, share: &dyn Fn(f32, f32) -> f32| {
            Image::from_fn(image.size(), |x, y| {
                let (dx, dy) = (x as f32 - middle.x, y as f32 - middle.y);
                mix(image.at(x, y), paint, share(dx * cos + dy * sin, dy * cos - dx * sin))
            })
        };
        let ramp = |value: f32| (value + 0.5).clamp(0.0, 1.0);
        match self {
            Self::Backdrop(colour) => painted(colour.map(f32::from), &|u, v| {
                let head = ((u / 1.2).powi(2) + (v / 1.9).powi(2)).sqrt() - 1.0;
                ramp(16.0 * head.min((1.5 + 0.35 * u.abs() - v) / 2.0))
            }),
            Self::TightCrop([side, above, below]) => Image::from_fn(image.size(), |x, y| {
                let x = (x as f32).max(middle.x - side * unit).min(middle.x + side * unit);
                let y = (y as f32).max(middle.y - above * unit).min(middle.y + below * unit);
                let size = image.size();
                image.at((x as usize).min(size.width - 1), (y as usize).min(size.height - 1))
            }),
            Self::SideLight { angle, shade } => {
                let (down, across) = angle.sin_cos();
                painted([0.0; 3], &|u, v| (1.0 - shade) * ramp(-u * across - (v - 0.5) * down))
            }
            Self::FallOff(rate) => {
                painted([0.0; 3], &|u, v| 1.0 - (-rate * (u * u + 0.3 * (v - 0.4).powi(2))).exp())
            }
            Self::Glasses { height, rim } => painted([25.0; 3], &|u, v| {
                let (across, down) = ((u.abs() - 0.52) / 0.42, (v - 0.05) / height);
                let outside = ((across.powi(4) + down.powi(4)).sqrt().sqrt() - 1.0) * height;
                let is_bar = outside > 0.0 && u.abs() < 1.1;
                let from_frame = if is_bar { outside.min((v + 0.06).abs()) } else { outside.abs() };
                ramp((rim / 2.0 - from_frame) * unit)
            }),
            Self::Blur(sigma) => blurred(image, sigma * unit),
            Self::Sharpen(share) => {
                let smooth = blurred(image, 0.025 * unit);
                Image::from_fn(image.size(), |x, y| {
                    mix(image.at(x, y), smooth.view().at(x, y), -share)
                })
            }
            Self::Gain(gains) => image.map(|colour| std::array::from_fn(|c| colour[c] * gains[c])),
            Self::Gamma(power) => {
                let curve: [f32; 256] =
                    std::array::from_fn(|level| 255.0 * (level as f32 / 255.0).powf(power));
                image.map(|colour| colour.map(|level| curve[usize::from(u8::from_f32(level))]))
            }
            Self::Noise(deviation) => image.map(|colour| {
                let noise = deviation * 6f32.sqrt() * (random.f32() - random.f32());
                colour.map(|level| level + noise)
            }),
            Self::Saturation(share) => image.map(|colour @ [r, g, b]| {
                mix([0.299 * r + 0.587 * g + 0.114 * b; 3], colour, share)
            }),
        }
    }
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|c| from[c] + share * (to[c] - from[c]))
}

fn blurred(image: ImageView<'_, Colour>, sigma: f32) -> Image<Colour> {
    let reach = (2.5 * sigma).ceil() as isize;
    let bell = |offset: isize| (-0.5 * (offset as f32 / sigma.max(1e-3)).powi(2)).exp();
    let total: f32 = (-reach..=reach).map(bell).sum();
    // Blurs down the columns and transposes, so that twice gives both directions.
    let pass = |image: ImageView<'_, Colour>| {
        let size = image.size();
        let mut sums = Image::filled(size, [0.0; 3]);
        for (y, offset) in (0..size.height).flat_map(|y| (-reach..=reach).map(move |k| (y, k))) {
            let row = image.row(y.saturating_add_signed(offset).min(size.height - 1));
            let (sums, weight) = (sums.row_mut(y).as_flattened_mut(), bell(offset) / total);
            sums.iter_mut().zip(row.as_flattened()).for_each(|(sum, value)| *sum += weight * value);
        }
        Image::from_fn(Size::new(size.height, size.width), |x, y| sums.view().at(y, x))
    };
    pass(pass(image).view())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_degradation_changes_its_own_part_of_the_photo() {
        let eyes = Eyes::new(Point::new(80.0, 100.0), Point::new(120.0, 100.0));
        let photo = Image::from_fn(Size::new(200, 220), |x, y| [x as u8, y as u8, 200]);
        let at = |step, x, y| Degradation::apply(&[step], photo.view(), eyes, 0).view().at(x, y);
        let backdrop = Degradation::Backdrop([0, 255, 0]);
        assert_eq!([at(backdrop, 5, 5), at(backdrop, 100, 120)], [[0, 255, 0], [100, 120, 200]]);
        assert_eq!(at(Degradation::TightCrop([1.0, 1.0, 2.0]), 5, 215), [60, 180, 200]);
        let light = Degradation::SideLight { angle: 0.0, shade: 0.5 };
        assert_eq!([at(light, 40, 120)[2], at(light, 160, 120)[2]], [100, 200]);
        let glasses = Degradation::Glasses { height: 0.3, rim: 0.1 };
        assert_eq!([at(glasses, 120, 114), at(glasses, 120, 100)], [[25; 3], [120, 100, 200]]);
        assert_eq!(at(Degradation::Blur(0.1), 90, 50), [90, 50, 200], "a ramp stays a ramp");
        assert_eq!(at(Degradation::Saturation(0.0), 100, 100), [111; 3]);
    }
}
