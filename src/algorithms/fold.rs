//! Lets an algorithm for a power of two run on any number of ranks.
//!
//! With e ranks too many, the first 2e pair up. One of each pair sits out while the other carries
//! both contributions, and is handed the result at the end. Rank order is kept.

use crate::schedule::{Merge, Phase, Span};
use crate::words::counted;

#[derive(Clone, Copy)]
pub struct Fold {
    /// The largest power of two among the ranks.
    pub core: usize,
    /// The ranks beyond it, and so the number of pairs.
    pub extra: usize,
}

impl Fold {
    pub fn new(ranks: usize) -> Self {
        let core = 1 << ranks.ilog2();
        Self { core, extra: ranks - core }
    }

    /// The steps of an algorithm that doubles a distance until it spans the core.
    pub fn levels(self) -> usize {
        self.core.ilog2() as usize
    }

    /// How a caption names the partners of a level.
    pub fn partners(self, level: usize) -> String {
        let among = if self.extra == 0 { "" } else { " among those still in" };
        format!("partners {} apart{among}", 1 << level)
    }

    /// A rank's number in the core, unless it sits out.
    fn member(self, rank: usize) -> Option<usize> {
        if rank >= 2 * self.extra {
            Some(rank - self.extra)
        } else {
            (rank % 2 == 1).then_some(rank / 2)
        }
    }

    fn rank(self, member: usize) -> usize {
        if member < self.extra { 2 * member + 1 } else { member + self.extra }
    }

    /// The phases of the core between the fold and the unfold of a vector of `chunks`.
    pub fn around(self, chunks: usize, core: Vec<Phase>) -> Vec<Phase> {
        if self.extra == 0 {
            return core;
        }
        let fold = self.hand_over("fold", chunks, false, Merge::Prepend).costing(1, 1.0, 1.0).captioned(move |_| {
            let extra = counted(self.extra as u64, "rank");
            format!("to leave a power of two, {extra} will sit out, each giving its vector to the next rank.")
        });
        let unfold = self
            .hand_over("unfold", chunks, true, Merge::Overwrite)
            .costing(1, 1.0, 0.0)
            .captioned(|_| "each rank that sat out gets the result from its partner.".into());
        let core = core
            .into_iter()
            .map(|phase| phase.among(move |r| self.member(r), move |m| self.rank(m)));
        [fold].into_iter().chain(core).chain([unfold]).collect()
    }

    fn hand_over(self, name: &'static str, chunks: usize, from_core: bool, merge: Merge) -> Phase {
        Phase::new(name, 1, self.extra as u64, move |rank, _, step| match rank < 2 * self.extra {
            true if self.member(rank).is_some() == from_core => {
                step.send(rank ^ 1, Span::chunks(0..chunks))
            }
            true => step.receive(rank ^ 1, Span::chunks(0..chunks), merge),
            false => {}
        })
    }
}

/// The meaning of Q in a closed form.
pub const CORE: &str = "the largest power of two within P";
