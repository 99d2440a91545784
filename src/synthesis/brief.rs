//! What is to be made, and what both ways of making it have in common.

use super::packing::{Costs, Packer, Packing};
use super::ways::Ways;
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::base::limits;
use crate::network::{Budget, Limits, MILLISECOND};
use crate::schedule::{Collective, Transfers};
use std::sync::Arc;

/// The most chunks of a schedule.
const MOST_CHUNKS: usize = 2048;
/// The most messages, which is what an export holds.
const MOST_MESSAGES: usize = limits::OPERATIONS / 2;
/// No more numbers of trees or chunks are tried after this much work, for every 64 ranks.
const FOR_TRYING: u64 = 250 * MILLISECOND;

/// A schedule that may be the one.
pub struct Candidate {
    pub transfers: Arc<Transfers>,
    /// The time that it is expected to take.
    pub seconds: f64,
    /// A time that it will not exceed, where that is known without simulating it.
    pub at_most: Option<f64>,
}

/// A collective on a network, and some ways to make it from.
pub struct Brief<'a> {
    pub setup: &'a Setup,
    pub limits: &'a Limits,
    pub ways: Ways,
}

/// How hard to pack.
#[derive(Clone, Copy)]
pub struct Effort {
    pub passes: usize,
    /// Another seed gives other trees.
    pub seed: u32,
}

/// Trees come in multiples of this, since each block needs one at its own rank.
pub fn blocks(setup: &Setup) -> usize {
    setup.collective.blocks(setup.ranks)
}

/// Whether trees have a way up, and a way down.
fn has_halves(setup: &Setup) -> [bool; 2] {
    [Collective::Allgather, Collective::ReduceScatter].map(|without| setup.collective != without)
}

/// The number of those.
pub fn halves(setup: &Setup) -> usize {
    has_halves(setup).into_iter().map(usize::from).sum()
}

impl Brief<'_> {
    /// The work at which trying ends, if it starts now.
    pub fn end_of_trying(&self, budget: &Budget) -> u64 {
        budget.spent + FOR_TRYING * self.setup.ranks.div_ceil(64) as u64
    }

    pub fn most_chunks(&self) -> usize {
        let most = MOST_MESSAGES / (halves(self.setup) * (self.setup.ranks - 1));
        (self.setup.elements.min(most.min(MOST_CHUNKS) as u64) as usize).max(blocks(self.setup))
    }

    /// Some trees, with their roots spread evenly and in the order of the blocks. `least` is a load that cannot be beaten.
    pub fn pack(
        &self,
        trees: usize,
        (costs, least): (Costs, f64),
        effort: Effort,
        budget: &mut Budget,
    ) -> Result<Packing> {
        let roots: Vec<_> =
            (0..trees).map(|tree| (2 * tree + 1) * self.setup.ranks / (2 * trees)).collect();
        // Few trees are quick to pack, and hard to fit.
        let attempts = (48 / trees).clamp(1, 8);
        let mut packer = Packer::new(&self.ways, has_halves(self.setup), costs, effort.seed);
        packer.pack(&roots, least, [attempts, effort.passes], budget)
    }
}
