//! Element types, operators, reduce kernels and input patterns.

mod block;
mod element;
mod inputs;
mod kernels;
mod tensor;

pub use block::Block;
pub(crate) use element::{Element, with_element};
pub use inputs::Inputs;
pub(crate) use kernels::{combine, divide};
pub use tensor::Shape;

use crate::named::named_enum;

named_enum! {
    /// The type of an element. Integers wrap; floats round to nearest even after every operation.
    pub enum Dtype {
        /// 8 bits, unsigned.
        U8 = "u8",
        /// 32 bits, signed.
        I32 = "i32",
        /// 64 bits, signed.
        I64 = "i64",
        /// IEEE single precision.
        F32 = "f32",
        /// IEEE double precision.
        F64 = "f64",
    }
}

named_enum! {
    /// How two elements are combined.
    pub enum Op {
        /// Addition.
        Sum = "sum",
        /// Multiplication.
        Prod = "prod",
        /// The smaller; NaN if either is NaN, and −0 is below +0.
        Min = "min",
        /// The larger; NaN if either is NaN, and +0 is above −0.
        Max = "max",
        /// The sum divided by the number of contributions; integers truncate.
        Mean = "mean",
        /// Lists the ranks in the order combined. It is not commutative.
        Concat = "concat",
    }
}

impl Dtype {
    /// Bytes in one element.
    pub fn bytes(self) -> usize {
        with_element!(self, T => size_of::<T>())
    }

    /// Each element of `bytes` as the shortest decimal that reads back as the same element.
    pub fn texts(self, bytes: &[u8]) -> Vec<String> {
        with_element!(self, T => bytemuck::cast_slice::<u8, T>(bytes).iter().map(|x| x.text()).collect())
    }
}
