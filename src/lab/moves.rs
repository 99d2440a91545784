//! Where a schedule takes data out of its place, and how little there is to follow where it never does.

use crate::formats::{Arranged, Script};
use crate::schedule::{Source, Span};
use std::collections::BTreeSet;
use std::ops::Range;

/// The chunks that an operation takes, and those that it puts them into.
pub type Move = [Vec<(usize, usize)>; 2];

/// Each different way in which an operation takes data out of its place. Places repeat every `period` chunks.
pub fn moves(script: &Script, arranged: &Arranged, period: usize) -> BTreeSet<Move> {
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

/// The chunks that a proof has to follow. Where all data stays in its place and there is one lane, chunks
/// that no operation separates count as one, however finely the vector is cut.
pub fn to_follow(script: &Script, arranged: &Arranged) -> usize {
    let explicit_schedule = &arranged.explicit_schedule;
    if explicit_schedule.width() > 1 || !moves(script, arranged, script.chunks()).is_empty() {
        return explicit_schedule.chunks_moved;
    }
    let spans = explicit_schedule.lanes.iter().flatten().flat_map(|step| {
        let sent = step.sends.iter().map(|send| &send.span);
        sent.chain(step.writes.iter().map(|write| &write.span))
    });
    let ranges = spans.flat_map(|span| &span.ranges);
    let bounds = BTreeSet::from_iter(ranges.clone().flat_map(|range| [range.start, range.end]));
    let bounds = Vec::from_iter(bounds);
    let place = |bound| bounds.partition_point(|&other| other < bound);
    let pieces = ranges.map(|range| place(range.end) - place(range.start));
    pieces.fold(0, usize::saturating_add).min(explicit_schedule.chunks_moved)
}
