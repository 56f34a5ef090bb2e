//! Choosing the processor's instructions.

/// Runs `$body` as compiled for the instruction set `$level`, with `$simd` as its token.
///
/// Each set is one more copy of the kernels to compile, so x86 has only three: AVX-512, AVX2 and SSE2.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        if let Some(avx512) = level.as_avx512() {
            dispatch!(@with avx512, $simd => $body)
        } else if let Some(avx2) = level.as_avx2() {
            dispatch!(@with avx2, $simd => $body)
        } else {
            let sse2 = level.as_sse2().expect("every x86-64 processor has it");
            dispatch!(@with sse2, $simd => $body)
        }
    }};
    (@with $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    }};
}

#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;
