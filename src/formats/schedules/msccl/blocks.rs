//! One GPU's thread blocks. A step waits for those that touched its units before.

use super::runtime::{Excess, Limit};
use super::units::{Place, Run};
use std::collections::BTreeMap;

/// `(block, step)`.
type Position = (usize, usize);

/// The only steps that RCCL launches a kernel for: it has none that receive and combine at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Send,
    Receive,
    Copy,
    Combine,
    Wait,
}

pub struct Line {
    pub kind: Kind,
    pub run: Run,
    pub awaits: Option<Position>,
    /// Whether it tells the other blocks when it is done.
    pub signals: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Connection {
    pub to: Option<usize>,
    pub from: Option<usize>,
    pub channel: usize,
}

#[derive(Default)]
pub struct Block {
    pub connection: Connection,
    pub lines: Vec<Line>,
    /// The last step of each other block that it has waited for.
    seen: BTreeMap<usize, usize>,
}

pub struct Gpu {
    rank: usize,
    /// The XML elements that a parser keeps for it.
    elements: usize,
    pub blocks: Vec<Block>,
    /// For each unit, the step that wrote it last and those that have read it since.
    touched: BTreeMap<Place, (Option<Position>, Vec<Position>)>,
}

impl Gpu {
    pub fn new(rank: usize, ranks: usize) -> Self {
        Self { rank, elements: 1 + ranks, blocks: Vec::new(), touched: BTreeMap::new() }
    }

    /// The last unit that any step touches.
    pub fn last_place(&self) -> Option<Place> {
        self.touched.keys().next_back().copied()
    }

    pub fn add(&mut self, connection: Connection, kind: Kind, run: Run) -> Result<(), Excess> {
        let units = |(buffer, first): Place, is_used: bool| {
            (first..first + run.count).filter(move |_| is_used).map(move |unit| (buffer, unit))
        };
        let (read, written) =
            (units(run.from, kind != Kind::Receive), units(run.to, kind != Kind::Send));
        let writers =
            read.clone().chain(written.clone()).filter_map(|unit| self.touched.get(&unit)?.0);
        let readers = written
            .clone()
            .filter_map(|unit| self.touched.get(&unit))
            .flat_map(|(_, readers)| readers.iter().copied());
        let mut latest = BTreeMap::new();
        for (other, step) in writers.chain(readers) {
            let last = latest.entry(other).or_insert(step);
            *last = step.max(*last);
        }
        let block = self.block(connection, latest.len().max(1))?;
        let seen = &mut self.blocks[block].seen;
        latest.retain(|&other, step| other != block && seen.get(&other) < Some(step));
        seen.extend(&latest);
        let mut awaited: Vec<Position> = latest.into_iter().collect();
        awaited.iter().for_each(|&(other, step)| self.blocks[other].lines[step].signals = true);
        self.elements += awaited.len().max(1);
        let (last, lines) = (awaited.pop(), &mut self.blocks[block].lines);
        // The parsers fuse sums into one place that follow each other, whatever their lengths, unless the first signals.
        if let Some(before) = lines.last_mut() {
            before.signals |= [before.kind, kind] == [Kind::Combine; 2] && before.run.to == run.to;
        }
        // A step waits for only one other.
        let line = |kind, awaits| Line { kind, run, awaits, signals: false };
        lines.extend(awaited.into_iter().map(|position| line(Kind::Wait, Some(position))));
        lines.push(line(kind, last));
        let here = (block, lines.len() - 1);
        read.for_each(|unit| self.touched.entry(unit).or_default().1.push(here));
        written.for_each(|unit| drop(self.touched.insert(unit, (Some(here), Vec::new()))));
        Limit::Steps.check(self.rank, here.1 + 1)?;
        Limit::Elements.check(self.rank, self.elements)
    }

    /// A connection has one block. Local work goes on in another when one has no room for some steps.
    fn block(&mut self, connection: Connection, steps: usize) -> Result<usize, Excess> {
        let is_local = connection == Connection::default();
        let found = self.blocks.iter().rposition(|block| block.connection == connection);
        let has_room =
            |&block: &usize| self.blocks[block].lines.len() + steps <= Limit::Steps.most();
        if let Some(block) = found.filter(|block| !is_local || has_room(block)) {
            return Ok(block);
        }
        self.blocks.push(Block { connection, ..Block::default() });
        self.elements += 1;
        let side = |own: Connection| (own.channel, own.to.is_some(), own.from.is_some());
        let alike = self.blocks.iter().filter(|block| side(block.connection) == side(connection));
        Limit::Channels.check(self.rank, connection.channel + 1)?;
        Limit::Peers.check(self.rank, if is_local { 0 } else { alike.count() })?;
        Limit::Blocks.check(self.rank, self.blocks.len())?;
        Ok(self.blocks.len() - 1)
    }
}
