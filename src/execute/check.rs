//! A rank's result against the direct one: the inputs combined one by one in rank order.

use super::{Job, Parcel, TILE_BYTES};
use crate::data::{Block, Element, Op, combine, with_element};
use crate::schedule::Wanted;
use crate::words::listed;
use serde::Serialize;
use std::ops::Range;

/// How a result compares with the direct one, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Verdict {
    /// The same values.
    Equal,
    /// Floats that differ by no more than another order of operations can explain.
    Rounded,
    /// Under `concat`, every rank once but not in rank order.
    Reordered,
    /// Floats that left the type's range in one order of operations and not in the other.
    OutOfRange,
    /// Wrong.
    Differs,
}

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

    /// The first `count` elements of the direct result for `rank`, as text.
    pub fn direct_texts(&self, rank: usize, count: usize) -> Vec<String> {
        let texts = |stretch: Stretch| match self.scenario.op {
            Op::Concat => vec![listed(stretch.sources.map(|source| source as u32)); stretch.count],
            _ => self.scenario.dtype.texts(&self.direct(rank, &stretch)),
        };
        self.stretches(rank, count).flat_map(texts).take(count).collect()
    }

    fn direct(&self, rank: usize, Stretch { sources, first, count }: &Stretch) -> Block {
        let (dtype, op) = (self.scenario.dtype, self.scenario.op);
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
    pub fn check(&self, rank: usize, output: &dyn Parcel) -> Verdict {
        if self.scenario.op == Op::Concat {
            return self.check_order(rank, output);
        }
        let (size, mut offset) = (self.scenario.dtype.bytes(), 0);
        let check_tile = |stretch: Stretch| {
            let (mut tile, direct) =
                (Block::zeroed(stretch.count * size), self.direct(rank, &stretch));
            output.read(offset, &mut tile);
            offset += tile.len();
            if tile == direct {
                Verdict::Equal
            } else {
                self.check_rounding(&stretch, &tile, &direct)
            }
        };
        self.stretches(rank, TILE_BYTES / size).map(check_tile).max().unwrap_or(Verdict::Equal)
    }

    fn check_rounding(
        &self,
        Stretch { sources, first, .. }: &Stretch,
        output: &Block,
        direct: &Block,
    ) -> Verdict {
        let (dtype, op) = (self.scenario.dtype, self.scenario.op);
        let (roundoff, tiniest, largest) =
            with_element!(dtype, T => (T::ROUNDOFF, T::TINIEST, T::LARGEST));
        if roundoff == 0.0 {
            return Verdict::Differs;
        }
        let mut input = output.clone();
        let (output, direct) = (dtype.widened(output), dtype.widened(direct));
        // The largest and smallest size that a partial result can have, in any order.
        let mut extremes =
            vec![if op == Op::Prod { [1.0, 1.0] } else { [0.0, f64::INFINITY] }; output.len()];
        for source in sources.clone() {
            self.inputs.fill(dtype, source, *first, &mut input);
            for ([most, least], value) in extremes.iter_mut().zip(dtype.widened(&input)) {
                match op {
                    Op::Prod if value.abs() < 1.0 => *least *= value.abs(),
                    Op::Prod => *most *= value.abs(),
                    _ => *most += value.abs(),
                }
            }
        }
        // Each of the two orders rounds once per input, by a share of the running size.
        let inputs = sources.len() as f64;
        let relative = 2.0 * roundoff * (1.0 + roundoff).powi(sources.len() as i32);
        let judge = |((&output, &direct), &[most, least]): ((&f64, &f64), &[f64; 2])| {
            let size = match op {
                Op::Prod => direct.abs(),
                Op::Mean => most / inputs,
                _ => most,
            };
            match op {
                _ if output == direct || (output.is_nan() && direct.is_nan()) => Verdict::Equal,
                Op::Min | Op::Max => Verdict::Differs,
                _ if inputs == 1.0 => Verdict::Differs,
                _ if (output - direct).is_finite()
                    && (output - direct).abs() <= inputs * (relative * size + tiniest) =>
                {
                    Verdict::Rounded
                }
                _ if most * (1.0 + inputs * relative) > largest || least < tiniest / roundoff => {
                    Verdict::OutOfRange
                }
                _ => Verdict::Differs,
            }
        };
        output.iter().zip(&direct).zip(&extremes).map(judge).max().unwrap_or(Verdict::Equal)
    }

    fn check_order(&self, rank: usize, output: &dyn Parcel) -> Verdict {
        let mut text = vec![0; output.capacity()];
        output.read(0, &mut text);
        let text = String::from_utf8_lossy(&text);
        let mut lines: Vec<_> =
            text.lines().zip(self.stretches(rank, 1).map(|stretch| stretch.sources)).collect();
        lines.dedup();
        let judge = |(line, sources): (&str, Range<usize>)| {
            let mut ranks: Vec<usize> =
                line.split(' ').filter_map(|rank| rank.parse().ok()).collect();
            let in_order = ranks.is_sorted();
            ranks.sort_unstable();
            match ranks.into_iter().eq(sources) {
                true if in_order => Verdict::Equal,
                true => Verdict::Reordered,
                false => Verdict::Differs,
            }
        };
        lines.into_iter().map(judge).max().unwrap_or(Verdict::Equal)
    }
}
