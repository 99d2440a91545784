//! Element types, operators, reduce kernels and input patterns.

mod block;
mod element;
pub(crate) mod exact;
mod inputs;
mod kernels;
mod tensor;

pub use block::Block;
pub(crate) use element::{Element, with_element};
pub use inputs::Inputs;

pub(crate) use kernels::{combine, divide};
pub use tensor::Shape;

/// The type of an element. Integers wrap; floats round to nearest even after every operation.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Dtype {
    /// 8 bits, unsigned.
    U8,
    /// 32 bits, signed.
    I32,
    /// 64 bits, signed.
    I64,
    /// IEEE half precision.
    F16,
    /// Single precision cut to 16 bits: the range of f32 with 8 bits of precision.
    Bf16,
    /// IEEE single precision.
    F32,
    /// IEEE double precision.
    F64,
}

/// How two elements are combined.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Op {
    /// Addition.
    Sum,
    /// Multiplication.
    Prod,
    /// The smaller; NaN if either is NaN, and −0 is below +0.
    Min,
    /// The larger; NaN if either is NaN, and +0 is above −0.
    Max,
    /// The sum divided by the number of contributions; integers truncate.
    Mean,
    /// Lists the ranks in the order combined. It is not commutative.
    Concat,
}

impl Dtype {
    /// Bytes in one element.
    pub fn bytes(self) -> usize {
        with_element!(self, T => size_of::<T>())
    }

    /// Whether it rounds, rather than wraps.
    pub fn is_float(self) -> bool {
        with_element!(self, T => T::ROUNDOFF > 0.0)
    }

    /// Each element of `bytes` as an f64.
    pub fn widened(self, bytes: &[u8]) -> Vec<f64> {
        with_element!(self, T => bytemuck::cast_slice::<u8, T>(bytes).iter().map(|x| x.wide()).collect())
    }

    /// Each element of `bytes` as an i64, for an integer type.
    pub(crate) fn wholes(self, bytes: &[u8]) -> Vec<i64> {
        match self {
            Self::I64 => bytemuck::cast_slice(bytes).to_vec(),
            _ => self.widened(bytes).into_iter().map(|value| value as i64).collect(),
        }
    }

    /// Each element of `bytes` as a short decimal that reads back as the same element.
    pub fn texts(self, bytes: &[u8]) -> Vec<String> {
        with_element!(self, T => bytemuck::cast_slice::<u8, T>(bytes).iter().map(|x| x.text()).collect())
    }
}
