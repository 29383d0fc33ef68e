use crate::shapes::{around, generator};

/// The circumstances of one picture: pose, expression, lighting and camera.
///
/// Give each picture its own seed: two people in the same shot share their lighting and noise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
    pub(crate) smile: f32,
    pub(crate) mouth_opening: f32,
    pub(crate) brow_raise: f32,
    pub(crate) lid_opening: f32,
    pub(crate) gaze: f32,
    pub(crate) hair_shift: f32,
    /// How far the features stray from their usual places, in eye distances.
    pub(crate) distortion: f32,
    /// The light's offset to the right and down, for each unit towards the camera.
    pub(crate) light: [f32; 2],
    pub(crate) ambient: f32,
    pub(crate) exposure: f32,
    pub(crate) backdrop: f32,
    /// The weight of each neighbour in a three-tap blur.
    pub(crate) blur: f32,
    /// The noise's amplitude, in grey levels.
    pub(crate) noise: f32,
    pub(crate) seed: u32,
}

impl Shot {
    /// Hard enough that recognisers differ.
    pub const DEFAULT_DIFFICULTY: f32 = 0.6;

    /// A random shot. At `difficulty` 0 it is frontal, neutral and evenly lit; at 1 everything
    /// varies as far as it can. Other values are clamped to that range.
    pub fn new(seed: u64, difficulty: f32) -> Self {
        let difficulty = if difficulty > 0.0 { difficulty.min(1.0) } else { 0.0 };
        let mut rng = generator(seed, 2);
        let seed = rng.u32(..);
        let mut vary = |centre, reach| difficulty * around(&mut rng, centre, reach);
        Self {
            yaw: vary(0.0, 0.4),
            pitch: vary(0.0, 0.25),
            smile: vary(0.4, 0.9),
            mouth_opening: vary(-0.02, 0.16).max(0.0),
            brow_raise: vary(0.01, 0.07),
            lid_opening: 1.0 + vary(-0.1, 0.35),
            gaze: vary(0.0, 0.04),
            hair_shift: vary(0.0, 0.2),
            distortion: vary(0.05, 0.02),
            light: [vary(0.0, 2.0), vary(0.0, 0.9) - 0.35],
            ambient: 0.38 + vary(-0.15, 0.15),
            exposure: 1.0 + vary(-0.08, 0.35),
            backdrop: 0.55 + vary(0.0, 0.35),
            blur: 0.08 + vary(0.13, 0.12),
            noise: 1.5 + vary(8.0, 5.0),
            seed,
        }
    }

    /// The same shot in another light: from so far to the `right` and `down` for each unit towards
    /// the camera, with this `ambient` share from all round.
    pub fn relit(self, right: f32, down: f32, ambient: f32) -> Self {
        // Unlike `clamp`, this also replaces NaN.
        let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
        let light = [right, down].map(|offset| within(offset, -10.0, 10.0));
        Self { light, ambient: within(ambient, 0.0, 1.0), ..self }
    }
}
