mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for u16 {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

/// A grey value that the algorithms accept: `u8`, `u16`, `f32` or `f64`. They compute in `f32`
/// unless they say otherwise.
pub trait Pixel: sealed::Sealed + Copy + Default + PartialOrd + Send + Sync + 'static {
    /// The same value as a float, not rescaled.
    fn to_f32(self) -> f32;

    /// Exactly the same value in double precision.
    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.to_f32().into()
    }

    /// The nearest value of this type.
    fn from_f32(value: f32) -> Self;

    /// Whether the value is not NaN, and lies within the range of `f32`.
    fn is_finite(self) -> bool;
}

macro_rules! integer_pixel {
    ($integer:ty) => {
        impl Pixel for $integer {
            #[inline(always)]
            fn to_f32(self) -> f32 {
                f32::from(self)
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                f64::from(self)
            }

            #[inline(always)]
            fn from_f32(value: f32) -> Self {
                // Adding 2²³ leaves the rounded value in the low bits. Unlike a cast, this
                // vectorises.
                (value.clamp(0.0, Self::MAX.into()) + 8_388_608.0).to_bits() as Self
            }

            #[inline(always)]
            fn is_finite(self) -> bool {
                true
            }
        }
    };
}

integer_pixel!(u8);
integer_pixel!(u16);

impl Pixel for f32 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        f32::is_finite(self)
    }
}

impl Pixel for f64 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        self as f32
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        value.into()
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        self.abs() <= f32::MAX.into()
    }
}
