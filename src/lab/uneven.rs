//! The counts at which a schedule that is right with one element in each chunk can still go wrong.
//!
//! Chunks of unequal length, or empty ones, only matter where data leaves its place: from some chunks
//! into others, or into the same in another order. Lanes matter too, as an empty message orders nothing.

use super::moves::{Move, moves};
use crate::base::error::{Error, Result};
use crate::formats::{Arranged, Script};
use crate::schedule::{Collective, ExplicitSchedule, Source, Span, Split};
use std::collections::BTreeSet;

/// Counts go up to this many elements in a chunk, which gives each remainder with and without empty chunks.
pub const MAX_CHUNK_ELEMENTS: usize = 3;
/// The chunks that the proofs of one schedule may visit, and the ranges that a search may measure.
const MAX_WORK: usize = 40_000_000;
/// Lanes alone get this much of it.
const WORK_FOR_LANES: usize = MAX_WORK / 10;

/// The counts to prove, from the smallest.
pub fn counts(script: &Script, arranged: &Arranged) -> Result<Vec<u64>> {
    let (explicit_schedule, chunks) = (&arranged.explicit_schedule, script.chunks());
    // The blocks of an alltoall are equally long, so only places within a block differ.
    let (stride, period) = match script.collective {
        _ if script.equal_chunks || script.count.is_some() => return Ok(Vec::new()),
        Collective::Alltoall => (explicit_schedule.ranks, chunks / explicit_schedule.ranks),
        _ => (1, chunks),
    };
    let cuts = Chunking { split: Split::nested(script.rules.iter().cloned())?, stride, period };
    let moves = moves(script, arranged, period);
    let mut counts = cuts.length_mismatches(&moves);
    if !counts.is_empty() {
        return Ok(Vec::from_iter(counts));
    }
    let work = (explicit_schedule.chunks_moved + explicit_schedule.ranks * chunks)
        .saturating_mul(MAX_CHUNK_ELEMENTS);
    counts = cuts.patterns(&moves);
    if counts.len() > MAX_WORK / work {
        let why = msg!(
            "it puts too many chunks in another order to be checked with uneven ones. Use fewer chunks."
        );
        return Err(Error::limit("schedule", why));
    }
    if explicit_schedule.width() > 1 {
        let sparse = period.div_ceil((WORK_FOR_LANES / work).max(4));
        counts.extend(cuts.between(1, chunks - 1).step_by(sparse));
    }
    Ok(Vec::from_iter(counts))
}

/// How vectors of different lengths fall into chunks.
struct Chunking {
    split: Split,
    /// Counts are multiples of this.
    stride: usize,
    /// Chunks this far apart are equally long.
    period: usize,
}

impl Chunking {
    fn between(&self, least: usize, most: usize) -> impl Iterator<Item = u64> + use<> {
        (least.next_multiple_of(self.stride)..=most).step_by(self.stride).map(|count| count as u64)
    }

    /// Whether each further element goes to the next chunk in turn.
    fn is_round_robin(&self) -> bool {
        self.stride == 1 && matches!(self.split, Split::Even(_))
    }

    /// The first counts at which the two ends of a move differ in length. Without empty chunks that is
    /// sure to fail. With them the count is smaller, but two messages can stand in for each other.
    fn length_mismatches(&self, moves: &BTreeSet<Move>) -> BTreeSet<u64> {
        let (chunks, mut counts, mut work) = (self.split.chunks(), BTreeSet::new(), 0);
        for ends in moves {
            let Some(first) = first_difference(ends, self.period) else { continue };
            let differs = |&count: &u64| {
                let start = |chunk| self.split.start(count, chunk);
                let [from, to] = ends.each_ref().map(|end| {
                    end.iter().map(|&(first, last)| start(last) - start(first)).sum::<u64>()
                });
                from != to
            };
            let least = if self.is_round_robin() { first + 1 } else { 1 };
            counts.extend(self.between(least, chunks).find(differs));
            counts.extend(self.between(chunks + least, MAX_CHUNK_ELEMENTS * chunks).find(differs));
            work += chunks as u64 * (ends[0].len() + ends[1].len()) as u64;
            if work > MAX_WORK as u64 && !counts.is_empty() {
                break;
            }
        }
        counts
    }

    /// A count for each way in which the chunks that are moved can differ in length.
    fn patterns(&self, moves: &BTreeSet<Move>) -> BTreeSet<u64> {
        let chunks = self.split.chunks();
        let mut is_moved = vec![!self.is_round_robin() && !moves.is_empty(); chunks];
        for &(start, end) in moves.iter().flatten().flatten() {
            is_moved[start..end].fill(true);
        }
        let is_new = |&count: &u64| {
            !count.is_multiple_of(chunks as u64) && is_moved[(count as usize - 1) % chunks]
        };
        self.between(1, MAX_CHUNK_ELEMENTS * chunks).filter(is_new).collect()
    }
}

/// The first chunk that one end names and the other does not. Without one they are always equally long.
fn first_difference([from, to]: &Move, period: usize) -> Option<usize> {
    let bounds = |starting: &[(usize, usize)], ending: &[(usize, usize)]| {
        let bounds = starting.iter().map(|range| range.0).chain(ending.iter().map(|range| range.1));
        let mut bounds = Vec::from_iter(bounds.map(|bound| bound % period));
        bounds.sort_unstable();
        bounds
    };
    let mut pairs = bounds(from, to).into_iter().zip(bounds(to, from));
    pairs.find(|(one, other)| one != other).map(|(one, other)| one.min(other))
}

/// The same schedule with each chunk cut into pieces of at most one element, so that a proof follows elements.
pub fn by_element(explicit_schedule: &ExplicitSchedule) -> ExplicitSchedule {
    let mut explicit_schedule = explicit_schedule.clone();
    let cut = |span: &mut Span| {
        for range in &mut span.ranges {
            *range = range.start * MAX_CHUNK_ELEMENTS..range.end * MAX_CHUNK_ELEMENTS;
        }
    };
    explicit_schedule.rules.push(Split::Even(MAX_CHUNK_ELEMENTS));
    for step in explicit_schedule.lanes.iter_mut().flatten() {
        step.sends.iter_mut().for_each(|send| cut(&mut send.span));
        for write in &mut step.writes {
            cut(&mut write.span);
            if let Source::Local(source) = &mut write.source {
                cut(source);
            }
        }
    }
    explicit_schedule
}
