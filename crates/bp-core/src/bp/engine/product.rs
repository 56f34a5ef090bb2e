//! Products that cannot overflow or vanish, however many neighbours a hub has.
//!
//! Each is a float with an integer exponent beside it. Moving powers of two from one to the other
//! is exact, and far cheaper than the logarithm that it replaces.

use std::f64::consts::LN_2;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::block::Shape;

/// How many factors between 2⁻²⁰ and 2²⁰ may be multiplied in between carries.
pub(super) const FACTORS_PER_CARRY: usize = 4;

/// An exponent below any that a real product reaches.
const ZERO: i32 = -(1 << 30);

/// Ratios below 2 to this power are raised to it, which keeps them clear of subnormal floats.
const NEGLIGIBLE: i32 = -70;

pub(super) const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
const ONE: i32 = 1f32.to_bits() as i32;

/// The positive numbers `mantissa × 2^exponent`, one to a lane.
#[derive(Clone, Copy)]
pub(super) struct Product<S: Simd> {
    pub mantissa: f32x16<S>,
    pub exponent: i32x16<S>,
}

impl<S: Simd> Product<S> {
    #[inline(always)]
    pub fn one(simd: S) -> Self {
        Self { mantissa: f32x16::splat(simd, 1.0), exponent: i32x16::splat(simd, 0) }
    }

    /// The number eˣ in every lane. `libm` rounds it the same way on every machine.
    #[inline(always)]
    pub fn exp(simd: S, x: f64) -> Self {
        let exponent = libm::floor(x / LN_2);
        Self {
            mantissa: f32x16::splat(simd, libm::exp(x - exponent * LN_2) as f32),
            exponent: i32x16::splat(simd, exponent as i32),
        }
    }

    /// Multiplies each lane by 2ˣ, for |x| < 2²². The series is as exact as a float.
    #[inline(always)]
    pub fn times_power_of_two(&mut self, x: f32x16<S>) {
        // Adding this rounds to a whole number, which is then the last bits of the sum.
        const ROUNDER: f32 = (3 << (MANTISSA_BITS - 1)) as f32;
        let rounded = x + ROUNDER;
        self.exponent += rounded.bitcast::<i32x16<S>>() - ROUNDER.to_bits() as i32;
        let rest = (x - (rounded - ROUNDER)) * LN_2 as f32;
        let mut series = rest * (1.0 / 7.0) + 1.0;
        for k in (1..7).rev() {
            series = series * rest * (1.0 / k as f32) + 1.0;
        }
        self.mantissa *= series;
    }

    /// Brings the mantissa back between 1 and 2.
    #[inline(always)]
    pub fn carry(&mut self) {
        let bits: i32x16<S> = self.mantissa.bitcast();
        let excess = (bits - ONE) >> MANTISSA_BITS;
        self.exponent += excess;
        self.mantissa = (bits - (excess << MANTISSA_BITS)).bitcast();
    }

    /// Multiplies a product that has been carried by a `prior` from 0 to 1, and carries it again. A
    /// prior of 0 makes it negligible beside any other product.
    #[inline(always)]
    pub fn times_prior(&mut self, prior: f32x16<S>) {
        let (simd, is_zero) = (prior.simd, prior.simd_eq(0.0));
        self.mantissa *= is_zero.select(f32x16::splat(simd, 1.0), prior.max(f32::MIN_POSITIVE));
        self.carry();
        self.exponent = is_zero.select(i32x16::splat(simd, ZERO), self.exponent);
    }

    /// This in the lanes that are `kept`, and 1 in the others.
    #[inline(always)]
    pub fn or_one(self, kept: mask32x16<S>) -> Self {
        let one = Self::one(self.mantissa.simd);
        Self {
            mantissa: kept.select(self.mantissa, one.mantissa),
            exponent: kept.select(self.exponent, one.exponent),
        }
    }

    /// Multiplies together the lanes of each node, which have been carried, and carries them again.
    #[inline(always)]
    pub fn join(&mut self, shape: &Shape) {
        self.mantissa = shape.joined(
            self.mantissa,
            #[inline(always)]
            |x, y| x * y,
        );
        self.exponent = shape.joined(
            self.exponent,
            #[inline(always)]
            |x, y| x + y,
        );
        self.carry();
    }

    /// This product over 2^`top`, as a plain float. It must have been carried, with exponent ≤ `top`.
    #[inline(always)]
    pub fn below(self, top: i32x16<S>) -> f32x16<S> {
        let bits: i32x16<S> = self.mantissa.bitcast();
        (bits + ((self.exponent - top).max(NEGLIGIBLE) << MANTISSA_BITS)).bitcast()
    }

    /// The logarithm of the product of all the lanes.
    #[inline(always)]
    pub fn log(self) -> f64 {
        let mantissa: f64 = self.mantissa.to_array().map(f64::from).iter().product();
        let exponent: f64 = self.exponent.to_array().map(f64::from).iter().sum();
        libm::log(mantissa) + exponent * LN_2
    }
}
