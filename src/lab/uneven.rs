//! The counts at which a schedule that is right with one element in each chunk can still go wrong.
//!
//! Chunks of unequal length, or empty ones, only matter where data leaves its place: from some chunks
//! into others, or into the same in another order. Lanes matter too, as an empty message orders nothing.

use crate::error::{Error, Result};
use crate::formats::{Arranged, Script};
use crate::schedule::{Collective, Listing, Source, Span, Split};
use std::collections::BTreeSet;
use std::ops::Range;

/// Counts go up to this many elements in a chunk, which gives each remainder with and without empty chunks.
pub const LONGEST_CHUNK: usize = 3;
/// Chunks and operations that the proofs of one schedule may visit, and ranges that a search may measure.
const MOST_EFFORT: u64 = 4_000_000;
/// A schedule that is too large for this many counts is refused.
const FEWEST_COUNTS: u64 = 4;

/// The chunks that an operation takes, and those that it puts them into.
type Move = [Vec<(usize, usize)>; 2];

/// The counts to prove, from the smallest.
pub fn counts(script: &Script, arranged: &Arranged) -> Result<Vec<u64>> {
    let (listing, chunks) = (&arranged.listing, script.chunks());
    // The blocks of an alltoall are equally long, so only places within a block differ.
    let (stride, period) = match script.collective {
        _ if script.equal_chunks => return Ok(Vec::new()),
        Collective::Alltoall => (listing.ranks, chunks / listing.ranks),
        _ => (1, chunks),
    };
    let up_to = |most: usize| (stride..=most).step_by(stride).map(|count| count as u64);
    let moves = moves(script, arranged, period);
    let split = Split::nested(script.rules.iter().cloned())?;
    let (mut counts, mut effort) = (BTreeSet::new(), 0);
    for ends in moves.iter().filter(|ends| !has_same_chunks(ends, period)) {
        let differs = |&count: &u64| {
            let length = |&(start, end): &(usize, usize)| {
                split.start(count, end) - split.start(count, start)
            };
            ends[0].iter().map(length).sum::<u64>() != ends[1].iter().map(length).sum::<u64>()
        };
        // Without empty chunks a misfit is certain. With them, two messages can stand in for each other.
        let mut misfits = up_to(LONGEST_CHUNK * chunks).filter(differs);
        counts.extend(misfits.next());
        counts.extend(misfits.find(|&count| count > chunks as u64));
        effort += (LONGEST_CHUNK * chunks * (ends[0].len() + ends[1].len())) as u64;
        if effort > MOST_EFFORT && !counts.is_empty() {
            break;
        }
    }
    if !counts.is_empty() {
        return Ok(Vec::from_iter(counts));
    }
    let most = match () {
        _ if !moves.is_empty() => LONGEST_CHUNK * chunks,
        _ if listing.width() > 1 => chunks,
        _ => 0,
    };
    let all: Vec<u64> = up_to(most).filter(|count| !count.is_multiple_of(chunks as u64)).collect();
    let effort = LONGEST_CHUNK as u64 * (listing.chunks_moved + listing.ranks * chunks) as u64;
    let affordable = match MOST_EFFORT / effort {
        few if few < FEWEST_COUNTS && effort > 8 * MOST_EFFORT && !all.is_empty() => {
            let why = "it moves too many chunks to be checked with uneven ones. Use fewer chunks.";
            return Err(Error::limit("schedule", why));
        }
        affordable => affordable.max(FEWEST_COUNTS) as usize,
    };
    Ok(all.iter().copied().step_by(all.len().div_ceil(affordable).max(1)).collect())
}

/// Each different way in which an operation takes data out of its place.
fn moves(script: &Script, arranged: &Arranged, period: usize) -> BTreeSet<Move> {
    let (participants, mut moves) = (script.participants(), BTreeSet::new());
    let ranges =
        |span: &Span| Vec::from_iter(span.ranges.iter().map(|range| (range.start, range.end)));
    let is_like = |(one, other): (&Range<usize>, &Range<usize>)| {
        one.len() == other.len() && one.start % period == other.start % period
    };
    for (entries, senders) in participants.iter().zip(&arranged.senders) {
        for (entry, senders) in entries.iter().zip(senders) {
            for (write, sender) in entry.step.writes.iter().zip(senders) {
                let source = match (&write.source, sender) {
                    (Source::Local(source), _) => source,
                    (_, Some(send)) => {
                        &participants[send.participant][send.entry].step.sends[send.index].span
                    }
                    (_, None) => continue,
                };
                if !source.ranges.iter().zip(&write.span.ranges).all(is_like) {
                    moves.insert([ranges(source), ranges(&write.span)]);
                }
            }
        }
    }
    moves
}

/// Whether both ends name the same chunks, in any order, and so are equally long at every count.
fn has_same_chunks([from, to]: &Move, period: usize) -> bool {
    let bounds = |starting: &[(usize, usize)], ending: &[(usize, usize)]| {
        let bounds = starting.iter().map(|range| range.0).chain(ending.iter().map(|range| range.1));
        let mut bounds = Vec::from_iter(bounds.map(|bound| bound % period));
        bounds.sort_unstable();
        bounds
    };
    bounds(from, to) == bounds(to, from)
}

/// The same schedule with each chunk cut into pieces of at most one element, so that a proof follows elements.
pub fn by_element(listing: &Listing) -> Listing {
    let mut listing = listing.clone();
    let cut = |span: &mut Span| {
        for range in &mut span.ranges {
            *range = range.start * LONGEST_CHUNK..range.end * LONGEST_CHUNK;
        }
    };
    listing.rules.push(Split::Even(LONGEST_CHUNK));
    for step in listing.lanes.iter_mut().flatten() {
        step.sends.iter_mut().for_each(|send| cut(&mut send.span));
        for write in &mut step.writes {
            cut(&mut write.span);
            if let Source::Local(source) = &mut write.source {
                cut(source);
            }
        }
    }
    listing
}
