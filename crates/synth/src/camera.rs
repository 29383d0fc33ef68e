//! From the head's surface to grey levels: lighting, shadows, blur and noise.

use crate::Shot;
use crate::shapes::{mix, positive, step, white_noise};

/// Distances towards the light, in eye distances, at which something may cast a shadow.
const SHADOW_REACH: [f32; 4] = [0.05, 0.11, 0.19, 0.3];

/// The surface at each pixel of a rectangle, row by row.
pub(crate) struct Relief {
    pub width: usize,
    pub height: Vec<f32>,
    pub albedo: Vec<f32>,
    pub cover: Vec<f32>,
}

/// Lambertian shading with cast shadows, in grey levels. The outermost pixels are not valid.
#[inline(always)]
pub(crate) fn shade(relief: &Relief, shot: &Shot, eye_distance: f32) -> Vec<f32> {
    let Relief { width, height, albedo, cover } = relief;
    let [light_x, light_y] = shot.light;
    let strength =
        1.1 * (1.0 - shot.ambient) / (1.0 + light_x * light_x + light_y * light_y).sqrt();
    let mut greys = unshadowed_share(relief, shot, eye_distance);

    let count = height.len() - 2 * width;
    let inner = *width..width + count;
    let (above, below) = (&height[..count], &height[2 * width..][..count]);
    let (left, right) = (&height[width - 1..][..count], &height[width + 1..][..count]);
    let (albedo, cover) = (&albedo[inner.clone()], &cover[inner.clone()]);
    let lit = &mut greys[inner];
    for at in 0..count {
        let slope_x = 0.5 * eye_distance * (right[at] - left[at]);
        let slope_y = 0.5 * eye_distance * (below[at] - above[at]);
        let normal_z = 1.0 / (1.0 + slope_x * slope_x + slope_y * slope_y).sqrt();
        let facing = positive(1.0 - slope_x * light_x - slope_y * light_y) * normal_z;
        let light = shot.ambient * (0.5 + 0.5 * normal_z) + strength * facing * lit[at];
        lit[at] = 255.0 * mix(shot.backdrop, 1.2 * shot.exposure * albedo[at] * light, cover[at]);
    }
    greys
}

/// The share of the direct light that reaches each pixel.
#[inline(always)]
fn unshadowed_share(relief: &Relief, shot: &Shot, eye_distance: f32) -> Vec<f32> {
    let mut shares = vec![1.0; relief.height.len()];
    let (width, rows) = (relief.width as isize, (shares.len() / relief.width) as isize);
    let obliqueness = shot.light[0].hypot(shot.light[1]).max(0.01);
    for reach in SHADOW_REACH {
        let [dx, dy] =
            shot.light.map(|light| (light / obliqueness * reach * eye_distance) as isize);
        let (first, count) = ((-dx).max(0), width - dx.abs());
        if count <= 0 {
            break;
        }
        let ray_rise = reach / obliqueness;
        for y in (-dy).max(0)..rows - dy.max(0) {
            let start = y * width + first;
            let here = &relief.height[start as usize..][..count as usize];
            let there = &relief.height[(start + dy * width + dx) as usize..];
            for ((share, here), there) in shares[start as usize..].iter_mut().zip(here).zip(there) {
                *share *= 1.0 - 0.6 * step((there - here - ray_rise) / 0.06 - 0.3);
            }
        }
    }
    shares
}

/// Blurs along the axis whose neighbours lie `stride` apart, leaving the first and last as they are.
#[inline(always)]
pub(crate) fn blur(greys: &mut [f32], stride: usize, weight: f32) {
    let sharp = greys.to_vec();
    for ((grey, before), after) in greys[stride..].iter_mut().zip(&sharp).zip(&sharp[2 * stride..])
    {
        *grey += weight * (before + after - 2.0 * *grey);
    }
}

/// The sensor's noise at a pixel of the canvas.
#[inline(always)]
pub(crate) fn noise(shot: &Shot, x: usize, y: usize) -> f32 {
    shot.noise * white_noise(shot.seed, x as u32, y as u32)
}
