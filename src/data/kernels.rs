//! The loops that touch every element.

use super::{Dtype, Element, Op, with_element};

/// `own = own ⊕ incoming`. Every numeric operator is commutative, so the sides do not matter.
pub fn combine(dtype: Dtype, op: Op, own: &mut [u8], incoming: &[u8]) {
    with_element!(dtype, T => {
        let own = bytemuck::cast_slice_mut::<u8, T>(own);
        let incoming = bytemuck::cast_slice::<u8, T>(incoming);
        match op {
            Op::Sum | Op::Mean | Op::Concat => zip(own, incoming, T::sum),
            Op::Prod => zip(own, incoming, T::product),
            Op::Min => zip(own, incoming, T::least),
            Op::Max => zip(own, incoming, T::greatest),
        }
    })
}

/// Divides every element.
pub fn divide(dtype: Dtype, bytes: &mut [u8], by: f64) {
    with_element!(dtype, T => {
        for element in bytemuck::cast_slice_mut::<u8, T>(bytes) {
            *element = element.divided(by);
        }
    })
}

// A build for size turns a loop into SIMD only if it has a fixed length and its slices are known
// not to overlap: hence the blocks, and a function that is never inlined.
#[inline(never)]
fn zip<T: Copy>(own: &mut [T], incoming: &[T], op: impl Fn(T, T) -> T) {
    const BLOCK: usize = 256;
    let (own_blocks, own_rest) = own.as_chunks_mut::<BLOCK>();
    let (incoming_blocks, incoming_rest) = incoming.as_chunks::<BLOCK>();
    for (own, incoming) in own_blocks.iter_mut().zip(incoming_blocks) {
        for index in 0..BLOCK {
            own[index] = op(own[index], incoming[index]);
        }
    }
    for (own, incoming) in own_rest.iter_mut().zip(incoming_rest) {
        *own = op(*own, *incoming);
    }
}
