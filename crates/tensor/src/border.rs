/// What a filter finds outside the image.
///
/// | Border | Around `abcd` | SciPy and scikit-image | OpenCV |
/// |---|---|---|---|
/// | `Zero` | `00 abcd 00` | `constant` | `BORDER_CONSTANT` |
/// | `Replicate` | `aa abcd dd` | `nearest` | `BORDER_REPLICATE` |
/// | `Reflect` | `ba abcd dc` | `reflect` | `BORDER_REFLECT` |
/// | `Mirror` | `cb abcd cb` | `mirror` | `BORDER_REFLECT_101`, its default |
/// | `Wrap` | `cd abcd ab` | `wrap` | `BORDER_WRAP` |
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Border {
    /// Zeros.
    Zero,
    /// The nearest edge pixel.
    Replicate,
    /// The image, reflected about the outer side of its edge pixels.
    Reflect,
    /// The image, reflected about the centres of its edge pixels.
    Mirror,
    /// The image, repeated.
    Wrap,
}

impl Border {
    /// Which of `len` pixels in a line stands at `position`, if any does.
    #[inline(always)]
    pub fn source(self, position: isize, len: usize) -> Option<usize> {
        let last = len.checked_sub(1)? as isize;
        if (0..=last).contains(&position) {
            return Some(position as usize);
        }
        let index = match self {
            Self::Zero => return None,
            Self::Replicate => position.clamp(0, last),
            Self::Reflect => {
                let phase = position.rem_euclid(2 * last + 2);
                phase.min(2 * last + 1 - phase)
            }
            Self::Mirror => {
                let phase = position.rem_euclid((2 * last).max(1));
                phase.min(2 * last - phase)
            }
            Self::Wrap => position.rem_euclid(last + 1),
        };
        Some(index as usize)
    }

    /// Fills the first and the last `margin` values of `line` from those between. Panics if it is
    /// shorter than both margins.
    #[inline(always)]
    pub fn fill_margins<T: Copy + Default>(self, line: &mut [T], margin: usize) {
        let len = line.len() - 2 * margin;
        for step in 0..margin {
            for place in [step, margin + len + step] {
                let source = self.source(place as isize - margin as isize, len);
                line[place] = source.map_or_else(T::default, |index| line[margin + index]);
            }
        }
    }
}
