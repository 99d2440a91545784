//! What a chunk holds in a proof. A value does not name its chunk, so a range of chunks can share one.

use super::contributors::Contributors;
use crate::data::Op;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// Never written.
    Unwritten,
    Sum(Sum),
    /// The first finished sum of this chunk, which is kept aside. Finished chunks all look alike
    /// this way, and so take no room however many ranks have them.
    Finished,
    /// Wrong in a way that no later combination can mend.
    Corrupt(Rc<Corruption>),
}

/// Some ranks' inputs, each once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sum {
    pub contributors: Contributors,
    /// The chunk of the inputs, less the chunk that they are in now.
    pub shift: i32,
    /// A fingerprint of the bracketing, which is blind to swapped operands as floats are. Under `concat`
    /// it is one of the order, which is blind to brackets.
    pub bracketing: u64,
    /// Whether it is consecutive ranks in ascending order.
    pub is_ordered: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Corruption {
    pub defect: Defect,
    pub participant: usize,
    pub tick: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    /// This rank is in it twice.
    Twice(usize),
    /// Inputs of two chunks were combined; these are their shifts.
    Mixed(i32, i32),
    /// A buffer was used before it was written, or a message did not line up with its chunks.
    Garbage,
}

impl Sum {
    pub fn input(rank: usize) -> Self {
        Self {
            contributors: Contributors::one(rank),
            shift: 0,
            bracketing: mix(rank as u64),
            is_ordered: true,
        }
    }

    /// `self ⊕ right`.
    pub fn then(&self, right: &Self, ranks: usize, op: Op) -> Result<Self, Defect> {
        if self.shift != right.shift {
            return Err(Defect::Mixed(self.shift, right.shift));
        }
        let in_order = (self.contributors.spacing().zip(right.contributors.spacing()))
            .is_some_and(|((first, count, _), (next, ..))| first + count == next);
        let (low, high) =
            (self.bracketing.min(right.bracketing), self.bracketing.max(right.bracketing));
        Ok(Self {
            contributors: self
                .contributors
                .join(&right.contributors, ranks)
                .map_err(Defect::Twice)?,
            shift: self.shift,
            bracketing: match op {
                Op::Concat => joined(self.bracketing, right.bracketing, right.contributors.len()),
                _ => mix(mix(low) ^ high),
            },
            is_ordered: self.is_ordered && right.is_ordered && in_order,
        })
    }
}

/// A polynomial hash of a list, from those of its two parts.
fn joined(left: u64, right: u64, right_length: usize) -> u64 {
    left.wrapping_mul(0x9e37_79b9_7f4a_7c15_u64.wrapping_pow(right_length as u32))
        .wrapping_add(right)
}

/// The SplitMix64 finaliser.
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
