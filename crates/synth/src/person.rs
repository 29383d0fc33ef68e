use crate::shapes::{around, generator};

/// A made-up person: everything that stays the same from shot to shot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Person {
    // Lengths are in eye distances, and tones are albedos.
    pub(crate) half_width: f32,
    pub(crate) chin: f32,
    pub(crate) jaw_taper: f32,
    pub(crate) cheek_height: f32,
    pub(crate) socket_depth: f32,
    pub(crate) eye_half_width: f32,
    pub(crate) eye_opening: f32,
    pub(crate) eye_slant: f32,
    pub(crate) iris_tone: f32,
    pub(crate) brow_level: f32,
    pub(crate) brow_arch: f32,
    pub(crate) brow_slant: f32,
    pub(crate) brow_thickness: f32,
    pub(crate) nose_length: f32,
    pub(crate) nose_half_width: f32,
    pub(crate) nose_height: f32,
    pub(crate) mouth_level: f32,
    pub(crate) mouth_half_width: f32,
    pub(crate) lip_thickness: f32,
    pub(crate) lip_tone: f32,
    pub(crate) creases: f32,
    pub(crate) skin_tone: f32,
    pub(crate) blotches: f32,
    pub(crate) hair_tone: f32,
    pub(crate) hairline: f32,
    pub(crate) parting: f32,
    pub(crate) hair_length: f32,
    pub(crate) beard: f32,
    pub(crate) texture_seed: u32,
}

impl Person {
    /// The person with this number.
    pub fn new(seed: u64) -> Self {
        let mut rng = generator(seed, 1);
        let texture_seed = rng.u32(..);
        let mut draw = |centre, reach| around(&mut rng, centre, reach);
        let nose_length = draw(0.66, 0.07);
        let mouth_level = nose_length + draw(0.41, 0.04);
        Self {
            half_width: draw(1.1, 0.09),
            chin: mouth_level + draw(0.7, 0.09),
            jaw_taper: draw(0.06, 0.06),
            cheek_height: draw(0.06, 0.035),
            socket_depth: draw(0.1, 0.035),
            eye_half_width: draw(0.225, 0.025),
            eye_opening: draw(0.078, 0.016),
            eye_slant: draw(0.05, 0.09),
            iris_tone: draw(0.17, 0.1),
            brow_level: draw(-0.29, 0.045),
            brow_arch: draw(0.55, 0.35),
            brow_slant: draw(0.0, 0.11),
            brow_thickness: draw(0.075, 0.028),
            nose_length,
            nose_half_width: draw(0.27, 0.045),
            nose_height: draw(0.2, 0.045),
            mouth_level,
            mouth_half_width: draw(0.41, 0.06),
            lip_thickness: draw(0.11, 0.03),
            lip_tone: draw(0.7, 0.1),
            creases: draw(0.5, 0.5),
            skin_tone: draw(0.6, 0.15),
            blotches: draw(0.045, 0.02),
            hair_tone: draw(0.16, 0.11),
            hairline: draw(-0.9, 0.22),
            parting: draw(0.0, 0.25),
            hair_length: draw(0.7, 1.1),
            beard: draw(-0.4, 1.0).max(0.0),
            texture_seed,
        }
    }
}
