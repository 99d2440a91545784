//! A runtime skips a file whose chunks do not divide the count. The file's chunks are called units
//! here, and where the schedule's own do not divide it, each is a run of smaller units.

use super::refused;
use super::runtime::{self, Limit};
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::formats::schedules::{Arranged, Script};
use crate::schedule::{Goal, Source, Span, Split};
use std::ops::Range;

/// With so many units in a chunk, one more makes it at most 6% longer.
const FINE: usize = 16;
/// With fewer, the chunks would differ too much to be the same schedule.
const COARSE: usize = 4;
/// nccl-tests rounds a rank's block down to a multiple of this many bytes.
const ALIGNMENT: u64 = 16;

/// `(buffer, first unit)`.
pub type Place = (usize, usize);

/// Units that are consecutive at both ends of a message or a copy, and that one step can move.
#[derive(Clone, Copy)]
pub struct Run {
    pub from: Place,
    pub to: Place,
    pub count: usize,
}

pub struct Units {
    /// The blocks that the collective shares out, which each have `chunks` in `units`.
    blocks: usize,
    chunks: usize,
    units: usize,
    /// The size of the call that the scenario stands for.
    pub bytes: u64,
}

impl Units {
    pub fn of(setup: &Setup, script: &Script, arranged: &Arranged) -> Result<Self> {
        let goal = Goal { collective: script.collective, ..Goal::allreduce(script.ranks.len()) };
        let (blocks, width) = (goal.blocks(), setup.dtype.bytes() as u64);
        if !script.chunks().is_multiple_of(blocks) {
            return Err(refused(msg!("each rank's block must have the same number of chunks")));
        }
        Limit::Chunks.check(0, script.chunks())?;
        let (chunks, mut count) = (script.chunks() / blocks, setup.elements / blocks as u64);
        if !setup.elements.is_multiple_of(blocks as u64) {
            count -= count % (ALIGNMENT / width);
        }
        let cut = |units| Self { blocks, chunks, units, bytes: count * width * blocks as u64 };
        let divides = |units: usize| count > 0 && count.is_multiple_of(units as u64);
        let is_fine = |&units: &usize| {
            divides(units)
                && (units >= COARSE * chunks || units as u64 == count)
                && units * blocks <= Limit::Chunks.most()
        };
        // A power of two also divides the other sizes that a benchmark tries.
        let fine = (FINE * chunks).next_power_of_two();
        let powers = [fine, fine / 2, fine / 4].into_iter();
        let units = match powers.chain((1..2 * fine).rev()).find(is_fine) {
            _ if divides(chunks) => cut(chunks),
            Some(units) if !script.equal_chunks && cut(units).keeps_lengths(script, arranged) => {
                cut(units)
            }
            _ => {
                let multiple = script.chunks() as u64 * width;
                return Err(refused(msg!(
                    "its runtime would skip the file at {0} bytes, which do not make {1} equal chunks. Use a multiple of {2} bytes, such as {3}",
                    setup.bytes(),
                    script.chunks(),
                    multiple,
                    setup.bytes().max(1).next_multiple_of(multiple)
                )));
            }
        };
        if units.bytes > units.most_bytes() {
            return Err(refused(msg!("its runtime moves up to 128 GiB in a chunk")));
        }
        Ok(units)
    }

    /// The units in the vector.
    pub fn count(&self) -> usize {
        self.blocks * self.units
    }

    /// Whether each unit is one rank's whole block.
    pub fn are_blocks(&self) -> bool {
        self.units == 1
    }

    pub fn most_bytes(&self) -> u64 {
        self.count() as u64 * runtime::CHUNK_BYTES
    }

    /// The fewest and the most units in a chunk.
    pub fn in_a_chunk(&self) -> [usize; 2] {
        [self.units / self.chunks, self.units.div_ceil(self.chunks)]
    }

    fn of_chunk(&self, chunk: usize) -> Range<usize> {
        let (first, index) = (chunk / self.chunks * self.units, chunk % self.chunks);
        let start = |index| Split::Even(self.chunks).start(self.units as u64, index) as usize;
        first + start(index)..first + start(index + 1)
    }

    /// Whether data only ever moves between chunks of one length.
    fn keeps_lengths(&self, script: &Script, arranged: &Arranged) -> bool {
        let entries = script.ranks.iter().flatten().zip(arranged.senders.iter().flatten());
        let mut writes = entries.flat_map(|(entry, senders)| entry.step.writes.iter().zip(senders));
        writes.all(|(write, send)| {
            let source = match (&write.source, send) {
                (Source::Local(span), _) => span,
                (_, Some(send)) => {
                    &script.ranks[send.participant][send.entry].step.sends[send.index].span
                }
                _ => &write.span,
            };
            let length = |chunk| self.of_chunk(chunk).len();
            source.ranges == write.span.ranges
                || source.iter().map(length).eq(write.span.iter().map(length))
        })
    }

    pub fn runs(&self, from: &Span, to: &Span) -> Result<Vec<Run>> {
        if from.iter().count() != to.iter().count() {
            return Err(refused(msg!(
                "the two ends of a message have different numbers of chunks"
            )));
        }
        let mut runs: Vec<Run> = Vec::new();
        let [sources, destinations] =
            [from, to].map(|span| span.iter().flat_map(|chunk| self.of_chunk(chunk)));
        for (source, destination) in sources.zip(destinations) {
            match runs.last_mut() {
                Some(Run { from, to, count })
                    if *count < runtime::COUNT
                        && (from.1 + *count, to.1 + *count) == (source, destination) =>
                {
                    *count += 1
                }
                _ => runs.push(Run {
                    from: (from.buffer.0, source),
                    to: (to.buffer.0, destination),
                    count: 1,
                }),
            }
        }
        Ok(runs)
    }
}
