//! The arithmetic of each element type.

use crate::base::compact;
use crate::base::msg::StaticMsg;

/// A type that vectors are made of.
pub trait Element: bytemuck::Pod {
    /// Every whole number from 0 to this one is exact.
    const EXACT_TO: u64;
    /// The largest relative error of one operation; 0 for integers.
    const ROUNDOFF: f64;
    /// The smallest positive value.
    const TINIEST: f64;
    /// The largest finite value.
    const LARGEST: f64;

    fn sum(self, other: Self) -> Self;
    fn product(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn greatest(self, other: Self) -> Self;
    fn divided(self, by: f64) -> Self;
    /// The same value with one bit pattern for all NaNs, whose sign and payload vary by machine.
    fn canonical(self) -> Self;
    /// `10^power × factor`, wrapped or rounded.
    fn digit(power: u32, factor: u64) -> Self;
    /// A value of modest size made of random bits.
    fn random(bits: u32) -> Self;
    /// Reads a decimal, or says why it is not a value of this type.
    fn parse(text: &str) -> Result<Self, StaticMsg>;
    fn text(self) -> String;
    fn wide(self) -> f64;
}

/// Evaluates `$body` with `$T` as the Rust type of a `Dtype`.
macro_rules! with_element {
    ($dtype:expr, $T:ident => $body:expr) => {
        with_element!(@match $dtype, $T, $body, U8 u8, I32 i32, I64 i64, F16 half::f16, Bf16 half::bf16, F32 f32, F64 f64)
    };
    (@match $dtype:expr, $T:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match $dtype {
            $($crate::data::Dtype::$variant => {
                type $T = $type;
                $body
            })*
        }
    };
}

pub(crate) use with_element;

const NOT_A_NUMBER: StaticMsg = static_msg!("is not a number");
const OUT_OF_RANGE: StaticMsg = static_msg!("is out of range");

/// A whole number, also where it is written like `1e3` or `2.0`.
fn parse_whole(text: &str) -> Result<i64, StaticMsg> {
    const EXACT_IN_F64: f64 = (1u64 << 53) as f64;
    text.parse().or_else(|_| match compact::float(text) {
        None => Err(NOT_A_NUMBER),
        Some(value) if value.fract() != 0.0 => Err(static_msg!("is not a whole number")),
        Some(value) if value.abs() >= EXACT_IN_F64 => Err(OUT_OF_RANGE),
        Some(value) => Ok(value as i64),
    })
}

macro_rules! integer {
    ($type:ty, $random:expr) => {
        impl Element for $type {
            const EXACT_TO: u64 = <$type>::MAX as u64;
            const ROUNDOFF: f64 = 0.0;
            const TINIEST: f64 = 1.0;
            const LARGEST: f64 = <$type>::MAX as f64;

            fn sum(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            fn product(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
            fn least(self, other: Self) -> Self {
                self.min(other)
            }
            fn greatest(self, other: Self) -> Self {
                self.max(other)
            }
            fn divided(self, by: f64) -> Self {
                (i64::from(self) / by as i64) as Self
            }
            fn canonical(self) -> Self {
                self
            }
            fn digit(power: u32, factor: u64) -> Self {
                10u64.wrapping_pow(power).wrapping_mul(factor) as Self
            }
            fn random(bits: u32) -> Self {
                $random(bits)
            }
            fn parse(text: &str) -> Result<Self, StaticMsg> {
                Self::try_from(parse_whole(text)?).map_err(|_| OUT_OF_RANGE)
            }
            fn text(self) -> String {
                self.to_string()
            }
            fn wide(self) -> f64 {
                self as f64
            }
        }
    };
}

integer!(u8, |bits: u32| (bits % 10) as u8);
integer!(i32, |bits: u32| (bits % 199) as i32 - 99);
integer!(i64, |bits: u32| i64::from(bits % 199) - 99);

macro_rules! float {
    ($type:ty, $narrow:expr, $largest:expr) => {
        impl Element for $type {
            const EXACT_TO: u64 = 1 << <$type>::MANTISSA_DIGITS;
            const ROUNDOFF: f64 = 1.0 / Self::EXACT_TO as f64;
            const TINIEST: f64 = tiniest(<$type>::MIN_EXP - <$type>::MANTISSA_DIGITS as i32);
            const LARGEST: f64 = $largest;

            fn sum(self, other: Self) -> Self {
                self + other
            }
            fn product(self, other: Self) -> Self {
                self * other
            }
            fn least(self, other: Self) -> Self {
                let wins = self < other || (self == other && self.is_sign_negative());
                if wins || self.is_nan() { self } else { other }
            }
            fn greatest(self, other: Self) -> Self {
                -(-self).least(-other)
            }
            fn divided(self, by: f64) -> Self {
                $narrow(self.wide() / by)
            }
            fn canonical(self) -> Self {
                if self.is_nan() { Self::NAN } else { self }
            }
            fn digit(power: u32, factor: u64) -> Self {
                $narrow(10f64.powi(power as i32) * factor as f64)
            }
            fn random(bits: u32) -> Self {
                // Eight binades of either sign, so that the order of addition shows in the bits.
                let exponent = 124 + ((bits >> 23) & 7);
                $narrow(f64::from(f32::from_bits((bits & 0x807f_ffff) | (exponent << 23))))
            }
            fn parse(text: &str) -> Result<Self, StaticMsg> {
                let value: Self = $narrow(compact::float(text).ok_or(NOT_A_NUMBER)?);
                let overflowed = value.is_infinite() && text.contains(|c: char| c.is_ascii_digit());
                if overflowed { Err(OUT_OF_RANGE) } else { Ok(value) }
            }
            fn text(self) -> String {
                let text = format!("{self:?}");
                text.strip_suffix(".0").unwrap_or(&text).to_owned()
            }
            fn wide(self) -> f64 {
                self.into()
            }
        }
    };
}

/// `2^exponent` for a negative exponent.
const fn tiniest(mut exponent: i32) -> f64 {
    let mut value = 1.0;
    while exponent < 0 {
        value /= 2.0;
        exponent += 1;
    }
    value
}

/// Rounds to the f32 neighbour with an odd last bit, so that rounding on to 16 bits is as if once.
fn to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    match f64::from(nearest) {
        back if back == value || !back.is_finite() || nearest.to_bits() % 2 == 1 => nearest,
        back if back < value => nearest.next_up(),
        _ => nearest.next_down(),
    }
}

float!(half::f16, |value| half::f16::from_f32(to_odd(value)), half::f16::MAX.to_f64_const());
float!(half::bf16, |value| half::bf16::from_f32(to_odd(value)), half::bf16::MAX.to_f64_const());
float!(f32, |value: f64| value as f32, f32::MAX as f64);
float!(f64, |value: f64| value, f64::MAX);
