//! Transposing four vectors, each quarter on its own. Shuffles are cheap if they stay within a quarter.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::{f32x4, f32x16, prelude::*};

/// In each quarter, float k of vector j becomes float j of vector k.
#[inline(always)]
pub(super) fn transposed<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> [f32x16<S>; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (zipped(a, c), zipped(b, d));
    let ([first, second], [third, fourth]) = (zipped(ac_low, bd_low), zipped(ac_high, bd_high));
    [first, second, third, fourth]
}

/// In each quarter, a₀ b₀ a₁ b₁ and a₂ b₂ a₃ b₃. Wide registers do that for all their quarters at
/// once, which the compiler does not find by itself.
#[inline(always)]
fn zipped<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> [f32x16<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    {
        use bytemuck::cast;
        let (level, both) = (a.simd.level(), [a.to_array(), b.to_array()]);
        let wide: Option<[[f32; 16]; 2]> = match (level.as_avx512(), level.as_avx2()) {
            (Some(avx512), _) => Some(cast(zipped_512(avx512, cast(both)))),
            (None, Some(avx2)) => Some(cast(zipped_256(avx2, cast(both)))),
            (None, None) => None,
        };
        if let Some([low, high]) = wide {
            return [f32x16::load_array(a.simd, low), f32x16::load_array(a.simd, high)];
        }
    }
    let (mut low, mut high) = (quarters(a), quarters(b));
    for j in 0..4 {
        (low[j], high[j]) = low[j].interleave(high[j]);
    }
    [joined(low), joined(high)]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zipped_512(avx512: Avx512, both: [__m512; 2]) -> [__m512; 2] {
        [_mm512_unpacklo_ps(both[0], both[1]), _mm512_unpackhi_ps(both[0], both[1])]
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zipped_256(avx2: Avx2, both: [[__m256; 2]; 2]) -> [[__m256; 2]; 2] {
        let [a, b] = both;
        [
            [_mm256_unpacklo_ps(a[0], b[0]), _mm256_unpacklo_ps(a[1], b[1])],
            [_mm256_unpackhi_ps(a[0], b[0]), _mm256_unpackhi_ps(a[1], b[1])],
        ]
    }
);

#[inline(always)]
fn quarters<S: Simd>(vector: f32x16<S>) -> [f32x4<S>; 4] {
    let (low, high) = vector.split();
    [low.split().0, low.split().1, high.split().0, high.split().1]
}

#[inline(always)]
fn joined<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> f32x16<S> {
    a.combine(b).combine(c.combine(d))
}
