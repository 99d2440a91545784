//! Lets an algorithm that needs a power of two, or an even number, run on any number of ranks.
//!
//! With e ranks too many, the first 2e pair up. One of each pair sits out while the other carries
//! both contributions, and is handed the result at the end. Rank order is kept.

use super::P;
use crate::base::msg::Msg;
use crate::schedule::{Merge, Phase, Span};
use std::ops::Range;

/// The name of the phase in which the ranks that are too many hand their data over.
pub fn fold_name() -> Msg {
    msg!("fold")
}

/// The meaning of Q in a closed form.
pub fn meaning_of_core() -> Msg {
    msg!("the largest power of two within {0}", P.to_msg())
}

#[derive(Clone, Copy)]
pub struct Fold {
    /// The ranks that run the algorithm.
    pub core: usize,
    /// The ranks beyond them, and so the number of pairs.
    pub extra: usize,
    /// Whether the even rank of a pair goes on rather than its odd one.
    pub keeps_even: bool,
}

impl Fold {
    /// The fold to the largest power of two.
    pub fn new(ranks: usize) -> Self {
        let core = 1 << ranks.ilog2();
        Self { core, extra: ranks - core, keeps_even: false }
    }

    /// The steps of an algorithm that doubles a distance until it spans the core.
    pub fn levels(self) -> usize {
        self.core.ilog2() as usize
    }

    /// How a caption names the partners of a level.
    pub fn partners(self, level: usize) -> Msg {
        let among = if self.extra == 0 { Msg::empty() } else { msg!(" among those still active") };
        msg!("partners {0} apart{1}", 1 << level, among)
    }

    /// A rank's number in the core, unless it sits out.
    pub fn member(self, rank: usize) -> Option<usize> {
        if rank >= 2 * self.extra {
            Some(rank - self.extra)
        } else {
            (rank.is_multiple_of(2) == self.keeps_even).then_some(rank / 2)
        }
    }

    fn rank(self, member: usize) -> usize {
        if member < self.extra {
            2 * member + usize::from(!self.keeps_even)
        } else {
            member + self.extra
        }
    }

    /// A member's rank, and that of the partner that it stands for.
    pub fn ranks_of(self, member: usize) -> Range<usize> {
        member + member.min(self.extra)..member + 1 + self.extra.min(member + 1)
    }

    /// The phases of the core between the fold and the unfold of a vector of `chunks`. If the even
    /// ranks go on, the fold is Open MPI's, in which a pair shares the combining.
    pub fn around(self, chunks: usize, core: Vec<Phase>) -> Vec<Phase> {
        let fold = if self.keeps_even { self.sharing_the_work(chunks) } else { self.fold(chunks) };
        self.between(Some(fold), core, Some(self.unfold(chunks)))
    }

    /// The phases of the core, with those that come before and after it if any rank sits out.
    pub fn between(
        self,
        fold: Option<Phase>,
        core: Vec<Phase>,
        unfold: Option<Phase>,
    ) -> Vec<Phase> {
        if self.extra == 0 {
            return core;
        }
        let core = core
            .into_iter()
            .map(|phase| phase.among(move |r| self.member(r), move |m| self.rank(m)));
        fold.into_iter().chain(core).chain(unfold).collect()
    }

    /// Each rank that sits out gets a vector of `chunks`, or else its own block.
    fn handing_back(self, chunks: Option<usize>) -> Phase {
        let span = move |idle| Span::chunks(chunks.map_or(idle..idle + 1, |chunks| 0..chunks));
        let share = if chunks.is_some() { 1.0 } else { 1.0 / (self.core + self.extra) as f64 };
        Phase::new(msg!("unfold"), 1, self.extra as u64, move |rank, _, step| {
            match self.member(rank) {
                Some(_) => step.send(rank ^ 1, span(rank ^ 1)),
                None => step.receive(rank ^ 1, span(rank), Merge::Overwrite),
            }
        })
        .on(0..2 * self.extra)
        .costing(1, share, 0.0)
        .captioned(|_| msg!("each rank that was idle gets the result from its partner."))
    }

    pub fn unfold(self, chunks: usize) -> Phase {
        self.handing_back(Some(chunks))
    }

    pub fn unfold_blocks(self) -> Phase {
        self.handing_back(None)
    }

    pub fn fold(self, chunks: usize) -> Phase {
        self.handing_over(
            Some(chunks),
            if self.keeps_even { Merge::Append } else { Merge::Prepend },
        )
    }

    pub fn fold_blocks(self) -> Phase {
        self.handing_over(None, Merge::Overwrite)
    }

    fn handing_over(self, chunks: Option<usize>, merge: Merge) -> Phase {
        self.handing_back(chunks).mirrored(fold_name(), merge).captioned(move |_| {
            let (core, idle) = (self.core, plural!(self.extra, "{0} rank", "{0} ranks"));
            match merge {
                Merge::Prepend => msg!(
                    "{1} will go idle, leaving {0} active. Each gives its vector to the next rank.",
                    core,
                    idle
                ),
                _ => msg!(
                    "{1} will go idle, leaving {0} active. Each gives its input to its neighbour.",
                    core,
                    idle
                ),
            }
        })
    }

    fn sharing_the_work(self, chunks: usize) -> Phase {
        let half =
            move |rank: usize| Span::chunks(rank % 2 * chunks / 2..(rank % 2 + 1) * chunks / 2);
        Phase::new(fold_name(), 2, 3 * self.extra as u64, move |rank, tick, step| {
            match (tick, rank % 2) {
                (0, _) => {
                    step.send(rank ^ 1, half(rank ^ 1));
                    step.receive(rank ^ 1, half(rank), Merge::in_rank_order(rank, rank ^ 1));
                }
                (_, 1) => step.send(rank ^ 1, half(rank)),
                _ => step.receive(rank ^ 1, half(rank ^ 1), Merge::Overwrite),
            }
        })
        .on(0..2 * self.extra)
        .costing(2, 1.0, 0.5)
        .captioned(move |tick| match tick {
            0 => msg!(
                "to leave {0}, the first {1} ranks pair up, trade halves and each combine one.",
                self.core,
                2 * self.extra
            ),
            _ => msg!("the odd rank of each pair hands over its combined half, and goes idle."),
        })
    }
}
