//! Mirroring a kernel gives another orientation's: ψ(−x, y) is that of π − φ, and ψ(x, −y) that of
//! −φ. So only angles from 0 to π/2 are filtered, in four parts that are even or odd in x and in y,
//! and each orientation is a signed sum of those.

/// Sines or cosines that differ by less than this differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// An angle from 0 to π/2.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Angle {
    pub sin: f64,
    pub cos: f64,
}

impl Angle {
    /// The angle of which `theta` is a mirror image.
    pub fn of(theta: f64) -> Self {
        let snapped = |value: f64| if value.abs() < ROUNDING { 0.0 } else { value.abs() };
        Self { sin: snapped(theta.sin()), cos: snapped(theta.cos()) }
    }

    /// Whether the kernel has a part of these parities (0 even, 1 odd). One that points along an
    /// axis is even across it.
    pub fn has_part(self, x_parity: usize, y_parity: usize) -> bool {
        (x_parity == 0 || self.cos != 0.0) && (y_parity == 0 || self.sin != 0.0)
    }
}

/// An orientation, as the mirror image of an [`Angle`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mirror {
    /// The angle's index.
    pub angle: usize,
    flip_x: bool,
    flip_y: bool,
}

impl Mirror {
    /// The sign that the part of these parities takes.
    pub fn sign(self, x_parity: usize, y_parity: usize) -> f64 {
        if (self.flip_x && x_parity == 1) == (self.flip_y && y_parity == 1) { 1.0 } else { -1.0 }
    }
}

/// The distinct angles, in order of first appearance, and each of `thetas` as a mirror image of one.
pub(crate) fn reduce(thetas: &[f64]) -> (Vec<Angle>, Vec<Mirror>) {
    let mut angles: Vec<Angle> = Vec::new();
    let mirror = |&theta: &f64| {
        let angle = Angle::of(theta);
        let is_same = |known: &Angle| {
            (known.sin - angle.sin).abs().max((known.cos - angle.cos).abs()) < ROUNDING
        };
        let angle = angles.iter().position(is_same).unwrap_or_else(|| {
            angles.push(angle);
            angles.len() - 1
        });
        Mirror { angle, flip_x: theta.cos() < 0.0, flip_y: theta.sin() < 0.0 }
    };
    let mirrors = thetas.iter().map(mirror).collect();
    (angles, mirrors)
}
