//! Which ranks share a node.

use crate::algorithms::{Setup, locality};
use crate::base::error::Result;
use crate::gpu::Machine;
use std::ops::Range;
use std::rc::Rc;

/// The ranks in the order of their endpoints, in which each node is a run of positions.
#[derive(Clone)]
pub struct Nodes {
    pub ranks: Rc<[usize]>,
    /// The first position of each node, and then the number of ranks.
    starts: Rc<[usize]>,
    /// Whether each node is the ranks under one of the lowest switches.
    pub have_switches: bool,
}

impl Nodes {
    pub fn of(setup: &Setup, machine: &Machine) -> Result<Self> {
        let (network, seats) = locality::placed_ranks(setup)?;
        let lowest = network.tiers().first().map(|tier| tier.span);
        let span = match lowest {
            Some(span) if setup.network.has_nodes() => span,
            _ if machine.nodes == 1 => usize::MAX,
            _ => machine.per_node,
        };
        let is_first = |&at: &usize| at == 0 || seats[at].0 / span != seats[at - 1].0 / span;
        Ok(Self {
            ranks: seats.iter().map(|&(_, rank)| rank).collect(),
            starts: (0..seats.len()).filter(is_first).chain([seats.len()]).collect(),
            have_switches: lowest.is_some_and(|own| own == span || own >= network.endpoints()),
        })
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn positions(&self, node: usize) -> Range<usize> {
        self.starts[node]..self.starts[node + 1]
    }

    /// The node that a position is in.
    pub fn at(&self, position: usize) -> usize {
        self.starts.partition_point(|&start| start <= position) - 1
    }

    fn sizes(&self) -> impl Iterator<Item = usize> {
        self.starts.windows(2).map(|ends| ends[1] - ends[0])
    }

    pub fn widest(&self) -> usize {
        self.sizes().max().unwrap_or(1)
    }

    pub fn narrowest(&self) -> usize {
        self.sizes().min().unwrap_or(1)
    }
}
