use std::ops::Range;

/// What the ranks must hold at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Every rank holds the reduction of all inputs.
    Allreduce,
    /// The first `first` ranks and the rest each hold the reduction of the other group's inputs.
    OtherGroup {
        /// The size of the first group.
        first: usize,
    },
}

impl Goal {
    /// The ranks whose inputs `rank` must end with, in order.
    pub fn sources(self, ranks: usize, rank: usize) -> Range<usize> {
        match self {
            Self::Allreduce => 0..ranks,
            Self::OtherGroup { first } if rank < first => first..ranks,
            Self::OtherGroup { first } => 0..first,
        }
    }

    /// The lowest rank that must end with the same result as `rank`.
    pub fn twin(self, rank: usize) -> usize {
        match self {
            Self::OtherGroup { first } if rank >= first => first,
            _ => 0,
        }
    }
}
