//! A phase whose blocks are in an order of its own, run on the blocks of a collective.

use super::{Phase, Span, Step};
use std::ops::Range;
use std::rc::Rc;

/// For each block of a phase, the ranks whose blocks it stands for.
#[derive(Clone)]
pub struct Owners {
    ranks: Rc<[usize]>,
    /// Where each block's ranks start, and then their number. Without it a block has one rank.
    starts: Option<Rc<[usize]>>,
    is_in_order: bool,
}

impl Owners {
    /// One rank for each block.
    pub fn single(ranks: Rc<[usize]>) -> Self {
        let is_in_order = (0..ranks.len()).all(|at| ranks[at] == at);
        Self { ranks, starts: None, is_in_order }
    }

    /// A group of ranks for each block.
    pub fn grouped(groups: &[Vec<usize>]) -> Self {
        let (mut ranks, mut starts) = (Vec::new(), vec![0]);
        for group in groups {
            ranks.extend(group);
            starts.push(ranks.len());
        }
        Self { starts: Some(starts.into()), ..Self::single(ranks.into()) }
    }

    /// The blocks that are listed one by one if each of `ranks` is sent as many `blocks`.
    pub fn scattered(&self, ranks: usize, blocks: usize) -> u64 {
        if self.is_in_order { 0 } else { ranks as u64 * blocks as u64 }
    }

    /// The number of ranks that the blocks before `block` stand for.
    pub fn start(&self, block: usize) -> usize {
        self.starts.as_ref().map_or(block, |starts| starts[block])
    }
}

impl Phase {
    /// Has each block of the phase, which is so many `pieces`, stand for a `part` of the `per_block` chunks
    /// in each of its owners' blocks. A range of the phase must be whole blocks, or lie within one.
    #[must_use]
    pub fn with_blocks_of(
        self,
        owners: &Owners,
        pieces: usize,
        part: Range<usize>,
        per_block: usize,
    ) -> Self {
        let Self { program, .. } = self;
        let (owners, width) = (owners.clone(), part.len() / pieces);
        let is_steady = self.is_steady && owners.starts.is_none();
        let is_one_run = owners.is_in_order && part.len() == per_block;
        let place = move |span: &mut Span| {
            for Range { start, end } in std::mem::take(&mut span.ranges) {
                let (first, last) = (start / pieces, (end - 1) / pieces);
                let from = part.start + (start - first * pieces) * width;
                let to = part.start + (end - last * pieces) * width;
                let run = owners.start(first)..owners.start(last + 1);
                if is_one_run && to - from == per_block {
                    span.push(run.start * per_block..run.end * per_block);
                    continue;
                }
                span.ranges.reserve(run.len());
                for rank in &owners.ranks[run] {
                    span.push(rank * per_block + from..rank * per_block + to);
                }
            }
        };
        let program = Box::new(move |participant, tick, step: &mut Step| {
            program(participant, tick, step);
            step.edit_spans(&place);
        });
        Self { program, is_steady, ..self }
    }
}
