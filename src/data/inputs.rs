use super::{Block, Dtype, Element, Op, with_element};
use crate::base::math::hash;
use std::rc::Rc;

/// What the ranks hold at the start. Any stretch of any rank's row can be made alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// Rank r, element i holds 10^r × (i+1), so that the digits of a sum spell out who is in it.
    Digits,
    /// Rank r, element i holds 1 + (r+i) mod 9.
    Small,
    /// The first five ranks hold 1 + (r+i) mod 5 and the rest 1, so that every type holds their product.
    SmallFactors,
    /// A hash of the seed, the rank and the position.
    Random {
        /// The same seed gives the same values on every machine.
        seed: u32,
    },
    /// The elements of each rank.
    Rows(Rc<[Block]>),
}

impl Inputs {
    /// Whole numbers that can be combined by hand, however many ranks there are.
    pub fn small(op: Op) -> Self {
        if op == Op::Prod { Self::SmallFactors } else { Self::Small }
    }

    /// Whether every sum of `digits` is exact in `dtype`.
    pub fn digits_fit(dtype: Dtype, ranks: usize, count: u64) -> bool {
        let ones =
            (0..ranks.min(21)).try_fold(0u64, |ones, _| ones.checked_mul(10)?.checked_add(1));
        let largest = ones.and_then(|ones| ones.checked_mul(count));
        largest.is_some_and(|largest| largest <= with_element!(dtype, T => T::EXACT_TO))
    }

    /// Fills `bytes` with the elements of `rank` from position `first`.
    pub fn fill(&self, dtype: Dtype, rank: usize, first: usize, bytes: &mut [u8]) {
        with_element!(dtype, T => {
            let elements = bytemuck::cast_slice_mut::<u8, T>(bytes);
            match self {
                Self::Digits => (first..).zip(elements).for_each(|(index, element)| {
                    *element = T::digit(rank as u32, index as u64 + 1);
                }),
                Self::Small | Self::SmallFactors => {
                    let most = if *self == Self::Small { 9 } else if rank < 5 { 5 } else { 1 };
                    (first..).zip(elements).for_each(|(index, element)| {
                        *element = T::digit(0, 1 + ((rank + index) % most) as u64);
                    });
                }
                Self::Random { seed } => (first..).zip(elements).for_each(|(index, element)| {
                    *element = T::random(hash(*seed, rank as u32, index as u32));
                }),
                Self::Rows(rows) => {
                    let row = bytemuck::cast_slice::<u8, T>(&rows[rank]);
                    elements.copy_from_slice(&row[first..first + elements.len()]);
                }
            }
        })
    }
}
