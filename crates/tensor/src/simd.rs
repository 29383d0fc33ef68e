//! Vector instructions chosen at run time, and the few vector kernels that several crates need.
//!
//! The functions on slices are inlined always, so that they take on the instruction set of the
//! [`vectorised`] call that they stand in. They use no fused multiply-add and a fixed order of
//! summation, so every instruction set gives the same bits.

pub use pulp::Arch;

/// Setting this environment variable to `scalar` or `avx2` caps the instruction set of this
/// project's own kernels, for tests and measurements.
pub const INSTRUCTION_SET_VARIABLE: &str = "GABORFACE_SIMD";

/// Every instruction set that this processor runs, by name, from the plainest to the widest.
pub fn available() -> Vec<(&'static str, Arch)> {
    let mut sets = vec![("scalar", Arch::Scalar)];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        sets.extend(pulp::x86::V3::try_new().map(|simd| ("avx2", Arch::V3(simd))));
        sets.extend(pulp::x86::V4::try_new().map(|simd| ("avx512", Arch::V4(simd))));
    }
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    sets.push(("native", Arch::new()));
    sets
}

/// The widest instruction set that the processor runs and [`INSTRUCTION_SET_VARIABLE`] allows.
pub fn arch() -> Arch {
    static CHOSEN: std::sync::OnceLock<Arch> = std::sync::OnceLock::new();
    *CHOSEN.get_or_init(|| {
        let wanted = std::env::var(INSTRUCTION_SET_VARIABLE).unwrap_or_default();
        let named = available().into_iter().find(|(name, _)| *name == wanted);
        named.map_or_else(Arch::new, |(_, arch)| arch)
    })
}

/// Runs `kernel`, which must be `#[inline(always)]`, compiled for `arch`.
///
/// Use this rather than [`Arch::dispatch`] on a closure. Without the `FnOnce` bound, a closure is
/// called through a shim that is not always inlined, and then loses the vector instructions.
#[inline(always)]
pub fn vectorised<R>(arch: Arch, kernel: impl FnOnce() -> R) -> R {
    arch.dispatch(kernel)
}

/// As [`vectorised`], for a kernel that uses multiply-adds.
#[inline(always)]
pub fn with_mul_add<R>(arch: Arch, kernel: impl FnOnce(MulAdd) -> R) -> R {
    struct Job<Kernel>(Kernel);

    impl<R, Kernel: FnOnce(MulAdd) -> R> pulp::WithSimd for Job<Kernel> {
        type Output = R;

        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> R {
            (self.0)(MulAdd { fused: !S::IS_SCALAR })
        }
    }
    arch.dispatch(Job(kernel))
}

/// Multiply-adds that round once on every vector instruction set, and twice on the scalar path,
/// where [`f32::mul_add`] may be a slow library call.
#[derive(Debug, Clone, Copy)]
pub struct MulAdd {
    fused: bool,
}

impl MulAdd {
    /// `a` · `b` + `c`.
    #[inline(always)]
    pub fn of(self, a: f32, b: f32, c: f32) -> f32 {
        if self.fused { a.mul_add(b, c) } else { a * b + c }
    }

    /// The polynomial with these `coefficients`, the constant first, at `x`.
    #[inline(always)]
    pub fn polynomial<const N: usize>(self, coefficients: [f32; N], x: f32) -> f32 {
        let mut sum = coefficients[N - 1];
        for power in (0..N - 1).rev() {
            sum = self.of(sum, x, coefficients[power]);
        }
        sum
    }
}

/// The lanes of `values` that `lanes` name. pulp has no portable name for this one instruction.
#[inline(always)]
pub fn pick<S: pulp::Simd>(_simd: S, values: S::f32s, lanes: S::u32s) -> S::f32s {
    use pulp::bytemuck::{cast_slice, cast_slice_mut};
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use pulp::bytemuck::cast;
        let simd: &dyn std::any::Any = &_simd;
        if let Some(simd) = simd.downcast_ref::<pulp::x86::V4>() {
            return cast(simd.avx512f._mm512_permutexvar_ps(cast(lanes), cast(values)));
        }
        if let Some(simd) = simd.downcast_ref::<pulp::x86::V3>() {
            return cast(simd.avx2._mm256_permutevar8x32_ps(cast(values), cast(lanes)));
        }
    }
    let mut picked = [values];
    for (value, &lane) in cast_slice_mut(&mut picked).iter_mut().zip(cast_slice::<_, u32>(&[lanes]))
    {
        *value = cast_slice::<_, f32>(&[values])[lane as usize % S::F32_LANES];
    }
    picked[0]
}

/// The whole and fractional parts of `position`, taken into 0..=`edge`, which is below 2²³.
#[inline(always)]
pub fn whole_and_fraction(position: f32, edge: f32) -> (u32, f32) {
    /// Adding 2²³ leaves a whole number in the low bits. Unlike a cast, this vectorises.
    const SHIFT: f32 = 8_388_608.0;
    let position = smaller(larger(position, 0.0), edge);
    let nearest = (position + SHIFT) - SHIFT;
    let whole = if nearest > position { nearest - 1.0 } else { nearest };
    ((whole + SHIFT).to_bits() - SHIFT.to_bits(), position - whole)
}

/// The smaller value, or `b` if either is NaN. It is one instruction, where `f32::min` is three.
#[inline(always)]
pub fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger value, or `b` if either is NaN.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Independent partial sums: enough to fill the widest vector twice.
const LANES: usize = 32;

/// Σ `term(aᵢ, bᵢ)` over the shorter of the two slices.
#[inline(always)]
pub fn sum_pairs<T: Copy>(a: &[T], b: &[T], term: impl Fn(T, T) -> f32) -> f32 {
    let len = a.len().min(b.len());
    let (a_blocks, a_rest) = a[..len].as_chunks::<LANES>();
    let (b_blocks, b_rest) = b[..len].as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    let mut total = 0.0;
    for sum in sums {
        total += sum;
    }
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        total += term(a, b);
    }
    total
}

/// Σ `term(xᵢ)`.
#[inline(always)]
pub fn sum_by<T: Copy>(values: &[T], term: impl Fn(T) -> f32) -> f32 {
    sum_pairs(
        values,
        values,
        #[inline(always)]
        |value, _| term(value),
    )
}

/// The inner product of two slices.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(
        a,
        b,
        #[inline(always)]
        |a, b| a * b,
    )
}

/// Scales `values` to unit length. Returns the length that they had; zeros stay zeros.
#[inline(always)]
pub fn normalise(values: &mut [f32]) -> f32 {
    let length = dot(values, values).sqrt();
    let scale = if length > 0.0 { length.recip() } else { 0.0 };
    for value in values {
        *value *= scale;
    }
    length
}

/// Shifts and scales `values` to mean 0 and variance 1. Returns the standard deviation that they
/// had; where that is 0, they all become 0.
#[inline(always)]
pub fn standardise(values: &mut [f32]) -> f32 {
    // Measured from the first value, equal values give exactly 0, whatever the rounding.
    let Some(&first) = values.first() else { return 0.0 };
    let count = values.len() as f32;
    let mean = first + sum_by(values, |value| value - first) / count;
    let deviation = (sum_by(values, |value| (value - mean) * (value - mean)) / count).sqrt();
    let scale = if deviation > 0.0 { deviation.recip() } else { 0.0 };
    for value in values {
        *value = (*value - mean) * scale;
    }
    deviation
}
