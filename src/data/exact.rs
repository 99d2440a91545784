//! Sums and products of floats without rounding, and beyond the range of any type.

/// A sum whose only rounding is at the end. Each addition's error is kept as a further partial sum.
#[derive(Default)]
pub struct Sum {
    partials: Vec<f64>,
}

impl Sum {
    /// Starts again from 0, in the same memory.
    pub fn clear(&mut self) {
        self.partials.clear();
    }

    pub fn add(&mut self, mut value: f64) {
        let mut kept = 0;
        for at in 0..self.partials.len() {
            let partial = self.partials[at];
            let total = value + partial;
            let absorbed = total - value;
            let error = (value - (total - absorbed)) + (partial - absorbed);
            value = total;
            if error != 0.0 && total.is_finite() {
                self.partials[kept] = error;
                kept += 1;
            }
        }
        self.partials.truncate(kept);
        self.partials.push(value);
    }

    /// It is 0 only if the sum is.
    pub fn value(&self) -> f64 {
        self.partials.iter().rfold(0.0, |total, partial| total + partial)
    }
}

/// A product as `fraction × 2^exponent`, which neither overflows nor underflows.
#[derive(Clone, Copy, PartialEq)]
pub struct Product {
    /// From 1 to 2 in size, unless the product is 0 or not finite.
    fraction: f64,
    exponent: i32,
    /// The product of the odd parts of the factors' significands, which is too large once anything is rounded.
    odd: u64,
}

impl Product {
    pub fn of(factors: &[f64]) -> Self {
        let (mut fraction, mut exponent, mut odd) = (1.0, 0, 1u64);
        for &factor in factors {
            let (own, shift) = normalised(factor);
            let (joint, carry) = normalised(fraction * own);
            let significand = own.to_bits() << 12 >> 12 | 1 << 52;
            (fraction, exponent) = (joint, exponent + shift + carry);
            odd = odd.saturating_mul(significand >> significand.trailing_zeros());
        }
        match fraction.is_normal() {
            true => Self { fraction, exponent, odd },
            false => Self { fraction, exponent: 0, odd: 1 },
        }
    }

    /// The nearest f64, but for the rounding of each multiplication.
    pub fn value(self) -> f64 {
        self.fraction * 2f64.powi(self.exponent / 2) * 2f64.powi(self.exponent - self.exponent / 2)
    }

    /// Whether it is exactly `value`.
    pub fn is(self, value: f64) -> bool {
        self == Self::of(&[value])
    }

    /// Six digits and a power of ten, for a product that no f64 is near.
    pub fn scientific(self) -> String {
        let (mut digits, mut power) = (self.fraction.abs(), 0);
        for _ in 0..self.exponent.abs() {
            (digits, power) = match digits * if self.exponent > 0 { 2.0 } else { 0.5 } {
                large if large >= 10.0 => (large / 10.0, power + 1),
                small if small < 1.0 => (small * 10.0, power - 1),
                digits => (digits, power),
            };
        }
        format!("{}e{power}", ((digits * 1e5).round() / 1e5).copysign(self.fraction))
    }
}

/// A value as a fraction from 1 to 2 in size and a power of two. Zero and what is not finite stay as they are.
pub fn normalised(value: f64) -> (f64, i32) {
    const EXPONENT: u64 = 0x7ff << 52;
    if value.is_subnormal() {
        let (fraction, exponent) = normalised(value * (1u64 << 60) as f64);
        return (fraction, exponent - 60);
    }
    if !value.is_normal() {
        return (value, 0);
    }
    let bits = value.to_bits();
    (f64::from_bits(bits & !EXPONENT | 1f64.to_bits()), ((bits & EXPONENT) >> 52) as i32 - 1023)
}
