use std::ops::Range;

/// What the ranks do together. Block r is the r-th of P even parts of the array.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Collective {
    /// Every rank ends with the reduction of all inputs.
    Allreduce,
    /// The root ends with the reduction of all inputs.
    Reduce,
    /// Every rank ends with the root's input.
    Broadcast,
    /// Rank r ends with block r of the reduction.
    ReduceScatter,
    /// Every rank ends with block r of each rank r.
    Allgather,
    /// The root ends with block r of each rank r.
    Gather,
    /// Rank r ends with the root's block r.
    Scatter,
    /// Rank r ends with block r of every rank, in rank order.
    Alltoall,
}

impl Collective {
    /// Whether it combines inputs, rather than only moving them.
    pub fn reduces(self) -> bool {
        matches!(self, Self::Allreduce | Self::Reduce | Self::ReduceScatter)
    }

    /// The number of its blocks among some ranks.
    pub fn blocks(self, ranks: usize) -> usize {
        if matches!(self, Self::Allreduce | Self::Reduce | Self::Broadcast) { 1 } else { ranks }
    }

    /// Whether one rank has a special part in it.
    pub fn is_rooted(self) -> bool {
        matches!(self, Self::Reduce | Self::Broadcast | Self::Gather | Self::Scatter)
    }
}

/// What the ranks must hold at the end.
///
/// It speaks of *blocks*: the P parts of a collective that has them, else the one whole array. A
/// schedule's chunks divide evenly among the blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// The collective.
    pub collective: Collective,
    /// The number of ranks.
    pub ranks: usize,
    /// The root of a rooted collective.
    pub root: usize,
    /// In an allreduce between two groups, the size of the first. Each gets the other's reduction.
    pub first_group: Option<usize>,
}

/// What one block of a rank's output must hold: a block of each of some ranks, once and in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    /// The ranks.
    pub sources: Range<usize>,
    /// The block of their inputs.
    pub block: usize,
}

impl Goal {
    /// Every rank holds the reduction of all inputs.
    pub fn allreduce(ranks: usize) -> Self {
        Self { collective: Collective::Allreduce, ranks, root: 0, first_group: None }
    }

    /// The number of blocks.
    pub fn blocks(self) -> usize {
        self.collective.blocks(self.ranks)
    }

    /// The blocks of a participant's row that matter at the start.
    pub fn input_blocks(self, rank: usize) -> Range<usize> {
        match self.collective {
            _ if rank >= self.ranks => 0..0,
            Collective::Broadcast | Collective::Scatter if rank != self.root => 0..0,
            Collective::Allgather | Collective::Gather => rank..rank + 1,
            _ => 0..self.blocks(),
        }
    }

    /// The blocks that make up a participant's output.
    pub fn output_blocks(self, rank: usize) -> Range<usize> {
        match self.collective {
            _ if rank >= self.ranks => 0..0,
            Collective::Reduce | Collective::Gather if rank != self.root => 0..0,
            Collective::ReduceScatter | Collective::Scatter => rank..rank + 1,
            _ => 0..self.blocks(),
        }
    }

    /// What a block must hold if it is in the output of `rank`.
    pub fn wanted(self, rank: usize, block: usize) -> Wanted {
        let sources = match (self.collective, self.first_group) {
            (_, Some(first)) if rank < first => first..self.ranks,
            (_, Some(first)) => 0..first,
            (Collective::Broadcast | Collective::Scatter, _) => self.root..self.root + 1,
            (Collective::Allgather | Collective::Gather | Collective::Alltoall, _) => {
                block..block + 1
            }
            _ => 0..self.ranks,
        };
        Wanted {
            sources,
            block: if self.collective == Collective::Alltoall { rank } else { block },
        }
    }

    /// The number of inputs in each element of the output of `rank`.
    pub fn inputs_of(self, rank: usize) -> usize {
        self.wanted(rank, 0).sources.len()
    }

    /// The number of inputs in each element that the input of `rank` goes into.
    pub fn inputs_beside(self, rank: usize) -> usize {
        self.first_group.map_or(self.inputs_of(rank), |_| self.ranks - self.inputs_of(rank))
    }

    /// The lowest rank that must end with the same output as `rank`.
    pub fn twin(self, rank: usize) -> usize {
        match self.collective {
            Collective::Allreduce | Collective::Broadcast | Collective::Allgather => {
                self.first_group.filter(|&first| rank >= first).unwrap_or(0)
            }
            _ => rank,
        }
    }
}
