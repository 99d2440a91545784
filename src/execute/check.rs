//! A rank's result against the direct one: the inputs combined one by one in rank order.

use super::{Job, Parcel, TILE_BYTES};
use crate::data::{Block, Element, Op, combine, divide, with_element};
use serde::Serialize;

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

impl Job {
    /// The first `count` elements of the direct result for `rank`, as text.
    pub fn direct_texts(&self, rank: usize, count: usize) -> Vec<String> {
        let count = count.min(self.layout.elements() as usize);
        if self.scenario.op == Op::Concat {
            let ranks: Vec<_> = self.sources(rank).map(|source| source.to_string()).collect();
            return vec![ranks.join(" "); count];
        }
        self.scenario.dtype.texts(&self.direct(rank, 0, count))
    }

    fn direct(&self, rank: usize, first: usize, count: usize) -> Block {
        let (dtype, op, sources) = (self.scenario.dtype, self.scenario.op, self.sources(rank));
        let [mut result, mut input] = [(); 2].map(|()| Block::zeroed(count * dtype.bytes()));
        self.inputs.fill(dtype, sources.start, first, &mut result);
        for source in sources.clone().skip(1) {
            self.inputs.fill(dtype, source, first, &mut input);
            combine(dtype, op, &mut result, &input);
        }
        if op == Op::Mean {
            divide(dtype, &mut result, sources.len() as f64);
        }
        result
    }

    /// Checks the output of `rank` a tile at a time, so that it takes no memory to speak of.
    pub fn check(&self, rank: usize, output: &dyn Parcel) -> Verdict {
        if self.scenario.op == Op::Concat {
            return self.check_order(rank, output);
        }
        let (size, bytes) = (self.scenario.dtype.bytes(), self.layout.bytes() as usize);
        let check_tile = |offset: usize| {
            let mut tile = Block::zeroed(TILE_BYTES.min(bytes - offset));
            output.read(offset, &mut tile);
            let direct = self.direct(rank, offset / size, tile.len() / size);
            if tile == direct {
                Verdict::Equal
            } else {
                self.check_rounding(rank, offset / size, &tile, &direct)
            }
        };
        (0..bytes).step_by(TILE_BYTES).map(check_tile).max().unwrap_or(Verdict::Equal)
    }

    fn widened(&self, block: &Block) -> Vec<f64> {
        with_element!(self.scenario.dtype, T => bytemuck::cast_slice::<u8, T>(block).iter().map(|x| x.wide()).collect())
    }

    fn check_rounding(&self, rank: usize, first: usize, output: &Block, direct: &Block) -> Verdict {
        let (dtype, op, sources) = (self.scenario.dtype, self.scenario.op, self.sources(rank));
        let (roundoff, tiniest, largest) =
            with_element!(dtype, T => (T::ROUNDOFF, T::TINIEST, T::LARGEST));
        if roundoff == 0.0 {
            return Verdict::Differs;
        }
        let mut input = output.clone();
        let (output, direct) = (self.widened(output), self.widened(direct));
        // The largest and smallest size that a partial result can have, in any order.
        let mut extremes =
            vec![if op == Op::Prod { [1.0, 1.0] } else { [0.0, f64::INFINITY] }; output.len()];
        for source in sources.clone() {
            self.inputs.fill(dtype, source, first, &mut input);
            for ([most, least], value) in extremes.iter_mut().zip(self.widened(&input)) {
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
        let mut lines: Vec<_> = text.lines().collect();
        lines.dedup();
        let judge = |line: &str| {
            let mut ranks: Vec<usize> =
                line.split(' ').filter_map(|rank| rank.parse().ok()).collect();
            let in_order = ranks.is_sorted();
            ranks.sort_unstable();
            match ranks.into_iter().eq(self.sources(rank)) {
                true if in_order => Verdict::Equal,
                true => Verdict::Reordered,
                false => Verdict::Differs,
            }
        };
        lines.into_iter().map(judge).max().unwrap_or(Verdict::Equal)
    }
}
