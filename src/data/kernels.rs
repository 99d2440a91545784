//! The loops that touch every element.

use super::{Dtype, Element, Op, with_element};
use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};
use std::ops::Add;
use wide::{f32x4, f64x2, i32x4, i64x2, u8x16};

/// `own = own ⊕ incoming`. Every numeric operator is commutative, so the sides do not matter.
pub fn combine(dtype: Dtype, op: Op, own: &mut [u8], incoming: &[u8]) {
    match (op, dtype) {
        (Op::Prod, _) => {
            with_element!(dtype, T => zip(cast_slice_mut(own), cast_slice(incoming), T::product))
        }
        (Op::Min, _) => {
            with_element!(dtype, T => zip(cast_slice_mut(own), cast_slice(incoming), T::least))
        }
        (Op::Max, _) => {
            with_element!(dtype, T => zip(cast_slice_mut(own), cast_slice(incoming), T::greatest))
        }
        (_, Dtype::U8) => add::<u8, u8x16>(own, incoming),
        (_, Dtype::I32) => add::<i32, i32x4>(own, incoming),
        (_, Dtype::I64) => add::<i64, i64x2>(own, incoming),
        (_, Dtype::F16) => {
            zip::<half::f16>(cast_slice_mut(own), cast_slice(incoming), Element::sum)
        }
        (_, Dtype::Bf16) => {
            zip::<half::bf16>(cast_slice_mut(own), cast_slice(incoming), Element::sum)
        }
        (_, Dtype::F32) => add::<f32, f32x4>(own, incoming),
        (_, Dtype::F64) => add::<f64, f64x2>(own, incoming),
    }
}

/// Divides every element.
pub fn divide(dtype: Dtype, bytes: &mut [u8], by: f64) {
    with_element!(dtype, T => {
        for element in cast_slice_mut::<u8, T>(bytes) {
            *element = element.divided(by);
        }
    })
}

fn zip<T: Copy>(own: &mut [T], incoming: &[T], op: impl Fn(T, T) -> T) {
    for (own, incoming) in own.iter_mut().zip(incoming) {
        *own = op(*own, *incoming);
    }
}

/// Adds 64 bytes at a time. A build for size vectorises no loop by itself, so this one spells it out.
fn add<T: Element, Vector: Pod + Add<Output = Vector>>(own: &mut [u8], incoming: &[u8]) {
    let (own_lines, own_rest) = own.as_chunks_mut::<64>();
    let (incoming_lines, incoming_rest) = incoming.as_chunks::<64>();
    for (own, incoming) in own_lines.iter_mut().zip(incoming_lines) {
        let ([a, b, c, d], [e, f, g, h]): ([Vector; 4], [Vector; 4]) =
            (cast(*own), cast(*incoming));
        *own = cast([a + e, b + f, c + g, d + h]);
    }
    zip::<T>(cast_slice_mut(own_rest), cast_slice(incoming_rest), T::sum);
}
