use super::Setup;
use super::pipeline::{self, SEGMENT, SEGMENTS, Tree};
use super::{Algorithm, Formula, Plan, log2_up};
use crate::base::error::Result;
use crate::schedule::{Merge, Phase, Schedule, Span, Split};
use std::cell::LazyCell;

letters!(K, e, h);

pub static DOUBLE_BINARY_TREE: Algorithm = Algorithm {
    name: "double-binary-tree",
    title: static_msg!("Double binary tree"),
    family: static_msg!("Trees"),
    idea: description!(
        "Two binary trees each reduce and broadcast half of the vector, in a pipeline. A rank that is an \
         inner node of one tree is a leaf of the other, so the algorithm approaches the ring's bandwidth \
         in logarithmic depth."
    ),
    aliases: &[static_msg!("NCCL tree"), static_msg!("two-tree")],
    users: description!("NCCL, across nodes"),
    source: description!("NCCL, src/graph/trees.cc"),
    options: &[SEGMENTS, SEGMENT],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let (ranks, height) = (setup.ranks, log2_up(setup.ranks));
    let segments = pipeline::segments(setup, 2, height)?;
    let trees = [false, true].map(|is_second| InOrderTree { ranks, is_second });
    // With an odd number of ranks, rank 0 has children in both trees, and three edges to serve.
    let edges = 2 + ranks % 2;
    let down = || {
        let tree = |index: usize| {
            pipeline::down(
                trees[index],
                index * segments..(index + 1) * segments,
                edges,
                0.5 / segments as f64,
            )
        };
        let turns = LazyCell::new(move || turns(trees));
        Phase::abreast(vec![tree(0), tree(1)]).in_two_turns(move |rank, is_second, step| {
            let is_due = |child: usize, span: &Span| {
                turns[child][span.ranges[0].start / segments] == Some(is_second)
            };
            step.sends.retain(|send| is_due(send.to, &send.span));
            step.writes.retain(|write| is_due(rank, &write.span));
        })
    };
    let phases = vec![
        down().mirrored(msg!("reduce"), Merge::Append).captioned(|_| {
            msg!(
                "on half the edges of both trees, a segment climbs one level and is combined there."
            )
        }),
        down().captioned(|_| {
            msg!("on half the edges of both trees, a finished segment goes down one level.")
        }),
    ];
    let formula =
        Formula::exact(2 * e * (h + K - 1), e * (h + K - 1) / K, e * (h + K - 1) / (2 * K))
            .bound_if(true)
            .with(
                e,
                if ranks == 1 { 0 } else { edges },
                msg!("the most children of a rank in both trees together"),
            )
            .with(h, height, msg!("the trees' height"))
            .with(K, segments, msg!("the segments of each tree"));
    Ok(Plan::new(
        &DOUBLE_BINARY_TREE,
        Schedule::new(ranks, Split::Even(2 * segments), phases),
        formula,
    ))
}

/// Colours the edge above each rank in each tree, so that a rank's two edges differ and so do those
/// of siblings. The colours take turns, which keeps the trees from blocking each other's ports.
fn turns(trees: [InOrderTree; 2]) -> Vec<[Option<bool>; 2]> {
    let mut turns = vec![[None; 2]; trees[0].ranks];
    for start in 0..turns.len() {
        // Where the colour is free, edges of one level share a turn.
        let mut pending = vec![(start, 0, trees[0].depth(start) % 2 == 1)];
        while let Some((rank, tree, turn)) = pending.pop() {
            if turns[rank][tree].is_none() {
                turns[rank][tree] = Some(turn);
                let siblings = trees[tree]
                    .parent(rank)
                    .into_iter()
                    .flat_map(|parent| trees[tree].children(parent));
                pending.extend(siblings.map(|sibling| (sibling, tree, !turn)).chain([(
                    rank,
                    1 - tree,
                    !turn,
                )]));
            }
        }
    }
    turns
}

/// NCCL's tree, in which a node's lowest set bit is its level. The second tree is the first
/// mirrored, or shifted by one where the number of ranks is odd.
#[derive(Clone, Copy)]
pub(super) struct InOrderTree {
    pub ranks: usize,
    pub is_second: bool,
}

impl InOrderTree {
    fn node(self, rank: usize) -> usize {
        match (self.is_second, self.ranks % 2) {
            (false, _) => rank,
            (true, 0) => self.ranks - 1 - rank,
            (true, _) => (rank + self.ranks - 1) % self.ranks,
        }
    }

    fn rank(self, node: usize) -> usize {
        if self.is_second && self.ranks % 2 == 1 {
            (node + 1) % self.ranks
        } else {
            self.node(node)
        }
    }
}

impl Tree for InOrderTree {
    fn size(self) -> usize {
        self.ranks
    }

    fn height(self) -> usize {
        log2_up(self.ranks)
    }

    fn depth(self, rank: usize) -> usize {
        std::iter::successors(self.parent(rank), |&above| self.parent(above)).count()
    }

    fn parent(self, rank: usize) -> Option<usize> {
        let node = Some(self.node(rank)).filter(|&node| node > 0)?;
        let bit = 1 << node.trailing_zeros();
        let above = (node - bit) | (2 * bit);
        Some(self.rank(if above < self.ranks { above } else { node - bit }))
    }

    fn children(self, rank: usize) -> impl Iterator<Item = usize> {
        let node = self.node(rank);
        let level = if node == 0 { self.height() as u32 } else { node.trailing_zeros() };
        let lower = (node > 0 && level > 0).then(|| node - (1 << (level - 1)));
        let higher =
            (0..level).rev().map(|below| node + (1 << below)).find(|&child| child < self.ranks);
        lower.into_iter().chain(higher).map(move |child| self.rank(child))
    }
}
