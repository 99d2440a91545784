//! A rank's whole result against the exact one, a tile at a time.

use super::{Checker, Job, Payload, TILE_BYTES, Verdict};
use crate::base::compact;
use crate::base::words::listed;
use crate::data::{Block, Dtype, Inputs, Op, combine};
use crate::schedule::Wanted;
use std::ops::Range;

/// A stretch of a rank's output that has the same sources.
struct Stretch {
    sources: Range<usize>,
    /// Where it starts in the sources' rows.
    first: usize,
    count: usize,
}

impl Job {
    /// The output of `rank` in order, in stretches of at most `longest` elements.
    fn stretches(&self, rank: usize, longest: usize) -> impl Iterator<Item = Stretch> {
        let schedule = &self.plan.schedule;
        schedule.goal.output_blocks(rank).flat_map(move |block| {
            let Wanted { sources, block } = schedule.goal.wanted(rank, block);
            let Range { start, end } = self.layout.range(&schedule.chunks_of(block..block + 1));
            let stretch = move |first| Stretch {
                sources: sources.clone(),
                first,
                count: longest.min(end as usize - first),
            };
            (start as usize..end as usize).step_by(longest).map(stretch)
        })
    }

    /// The first `count` elements of the exact result for `rank`, as text.
    pub fn exact_texts(&self, rank: usize, count: usize) -> Vec<String> {
        let (dtype, mut checker) = (self.setup.dtype, self.checker());
        let texts = |stretch: Stretch| -> Vec<String> {
            let sources = stretch.sources.len();
            if self.setup.op == Op::Concat {
                return vec![listed(stretch.sources.map(|source| source as u32)); stretch.count];
            }
            if !self.calculates(&stretch) {
                return dtype.texts(&self.direct(rank, &stretch));
            }
            if dtype.is_float() {
                let inputs = self.columns(&stretch, Dtype::widened);
                return inputs.chunks(sources).map(|inputs| checker.float_text(inputs)).collect();
            }
            let inputs = self.columns(&stretch, Dtype::wholes);
            inputs.chunks(sources).map(|inputs| checker.integer_text(inputs)).collect()
        };
        self.stretches(rank, count).flat_map(texts).take(count).collect()
    }

    pub(crate) fn checker(&self) -> Checker {
        Checker::new(self.setup.dtype, self.setup.op, self.options.divide)
    }

    /// Whether a stretch takes arithmetic, rather than a copy or a choice among its inputs.
    fn calculates(&self, stretch: &Stretch) -> bool {
        stretch.sources.len() > 1 && !matches!(self.setup.op, Op::Min | Op::Max)
    }

    /// The inputs of a stretch as `read` gives them, with those of each element side by side.
    fn columns<T: Copy + Default>(
        &self,
        Stretch { sources, first, count }: &Stretch,
        read: fn(Dtype, &[u8]) -> Vec<T>,
    ) -> Vec<T> {
        let (dtype, width) = (self.setup.dtype, sources.len());
        let mut row = Block::zeroed(count * dtype.bytes());
        let mut columns = vec![T::default(); count * width];
        for source in sources.clone() {
            self.inputs.fill(dtype, source, *first, &mut row);
            for (element, value) in read(dtype, &row).into_iter().enumerate() {
                columns[element * width + source - sources.start] = value;
            }
        }
        columns
    }

    /// The inputs combined one by one in rank order, in the arithmetic of their type.
    fn direct(&self, rank: usize, Stretch { sources, first, count }: &Stretch) -> Block {
        let (dtype, op) = (self.setup.dtype, self.setup.op);
        let [mut result, mut input] = [(); 2].map(|()| Block::zeroed(count * dtype.bytes()));
        for source in sources.clone() {
            self.inputs.fill(dtype, source, *first, &mut input);
            self.divide_before(source, &mut input);
            if source == sources.start {
                result.clone_from(&input)
            } else {
                combine(dtype, op, &mut result, &input)
            }
        }
        self.divide_after(rank, &mut result);
        result
    }

    /// Checks the output of `rank` a tile at a time, so that it takes no memory to speak of.
    pub fn check(&self, rank: usize, output: &dyn Payload) -> Verdict {
        if self.setup.op == Op::Concat {
            return self.check_order(rank, output);
        }
        let (size, mut offset, mut checker) = (self.setup.dtype.bytes(), 0, self.checker());
        let longest = (TILE_BYTES / size / self.plan.schedule.goal.inputs_of(rank)).max(64);
        let check_tile = |stretch: Stretch| {
            let mut tile = Block::zeroed(stretch.count * size);
            output.read(offset, &mut tile);
            offset += tile.len();
            self.check_tile(&mut checker, rank, &stretch, &tile)
        };
        self.stretches(rank, longest).map(check_tile).max().unwrap_or(Verdict::Equal)
    }

    fn check_tile(
        &self,
        checker: &mut Checker,
        rank: usize,
        stretch: &Stretch,
        tile: &Block,
    ) -> Verdict {
        let (dtype, sources) = (self.setup.dtype, stretch.sources.len());
        let mut worst = Verdict::Equal;
        if self.calculates(stretch) && dtype.is_float() {
            let inputs = self.columns(stretch, Dtype::widened);
            for (inputs, output) in inputs.chunks(sources).zip(dtype.widened(tile)) {
                worst = worst.max(checker.float(inputs, output));
            }
            // No digit is infinite, unless it is too large for the type.
            if self.inputs == Inputs::Digits && inputs.iter().any(|input| input.is_infinite()) {
                worst = worst.max(Verdict::OutOfRange);
            }
            return worst;
        }
        // Nothing else depends on the order of operations.
        let direct = self.direct(rank, stretch);
        if !dtype.is_float() {
            if *tile != direct {
                return Verdict::Differs;
            }
            if self.calculates(stretch) {
                let inputs = self.columns(stretch, Dtype::wholes);
                for (inputs, output) in inputs.chunks(sources).zip(dtype.wholes(tile)) {
                    worst = worst.max(checker.integer(inputs, output));
                }
            }
            return worst;
        }
        for (output, direct) in dtype.widened(tile).into_iter().zip(dtype.widened(&direct)) {
            match output.is_nan() && direct.is_nan() {
                true if sources > 1 => worst = Verdict::Nan,
                false if output != direct => return Verdict::Differs,
                _ => {}
            }
        }
        worst
    }

    fn check_order(&self, rank: usize, output: &dyn Payload) -> Verdict {
        let mut text = vec![0; output.capacity()];
        output.read(0, &mut text);
        let text = String::from_utf8_lossy(&text);
        let mut lines: Vec<_> =
            text.lines().zip(self.stretches(rank, 1).map(|stretch| stretch.sources)).collect();
        lines.dedup();
        let checker = |(line, sources): (&str, Range<usize>)| {
            let mut ranks: Vec<usize> =
                line.split(' ').filter_map(|rank| rank.parse().ok()).collect();
            let in_order = ranks.is_sorted();
            compact::sort(&mut ranks);
            match ranks.into_iter().eq(sources) {
                true if in_order => Verdict::Equal,
                true => Verdict::Reordered,
                false => Verdict::Differs,
            }
        };
        lines.into_iter().map(checker).max().unwrap_or(Verdict::Equal)
    }
}
