//! Finds the operation that a problem should point at.

use super::Finding;
use crate::formats::{Arranged, Entry, Operation, Script};
use crate::proof::{Evidence, Kind, Problem};
use crate::schedule::{Buffer, Merge, Source};

pub fn find(script: &Script, arranged: &Arranged, problem: Problem) -> Finding {
    let participants = script.participants();
    let line = |write: Operation| {
        let entry = &participants[write.participant][write.entry];
        entry.lines.get(entry.step.sends.len() + write.index).copied().flatten()
    };
    let has_known_step = problem.evidence == Evidence::CorruptWrite;
    if let Some(chunk) = problem.chunk.filter(|_| !has_known_step) {
        let Some(write) = source_of(&participants, arranged, problem.rank, chunk) else {
            // Nothing ever writes it, so the rank's last receive is the nearest thing to blame,
            // unless a traced program has left it out of all its messages.
            let sends =
                participants.iter().flat_map(|own| own.iter()).flat_map(|entry| &entry.step.sends);
            let is_left_out = script.count.is_some()
                && !sends.flat_map(|send| &send.span.ranges).any(|range| range.contains(&chunk));
            let last = participants[problem.rank].last().filter(|_| !is_left_out);
            let line = last.and_then(|entry| *entry.lines.last()?);
            return Finding { problem, line };
        };
        let (origin, step) =
            (write.participant, arranged.ticks[write.participant][write.entry] + 1);
        return Finding { problem: Problem { origin, step, ..problem }, line: line(write) };
    }
    let own = participants.get(problem.origin).copied().unwrap_or_default();
    let there =
        (0..own.len()).find(|&entry| arranged.ticks[problem.origin][entry] + 1 == problem.step);
    let line = there.and_then(|entry| {
        let Entry { step, lines, .. } = &own[entry];
        let senders = &arranged.senders[problem.origin][entry];
        let index = match (problem.kind, problem.chunk) {
            (_, Some(chunk)) => step
                .writes
                .iter()
                .position(|write| write.span.iter().any(|each| each == chunk))
                .or(Some(0)),
            (Kind::Unmatched, _) if problem.evidence == Evidence::SurplusSend => None,
            _ => senders.iter().position(Option::is_none).or(Some(0)),
        };
        let write = index.filter(|&index| index < step.writes.len());
        lines.get(write.map_or(0, |index| step.sends.len() + index)).copied().flatten()
    });
    Finding { problem, line }
}

/// Follows a rank's final chunk back through the copies of it, to the write that made it what it is.
fn source_of(
    participants: &[&[Entry]],
    arranged: &Arranged,
    rank: usize,
    chunk: usize,
) -> Option<Operation> {
    let (mut holder, mut before, mut found) = (rank, participants[rank].len(), None);
    loop {
        let last_write =
            participants[holder][..before].iter().enumerate().rev().find_map(|(entry, own)| {
                let writes = own.step.writes.iter().enumerate().rev();
                let (index, write) = { writes }.find(|(_, write)| {
                    let mut pieces = write.span.pieces();
                    pieces.any(|(buffer, range)| buffer == Buffer::DATA && range.contains(&chunk))
                })?;
                Some((Operation { participant: holder, entry, index }, write))
            });
        let Some((operation, write)) = last_write else { return found };
        let sender = arranged.senders[holder][operation.entry][operation.index].filter(|send| {
            let sent = &participants[send.participant][send.entry].step.sends[send.index].span;
            let is_earlier = arranged.ticks[send.participant][send.entry]
                <= arranged.ticks[holder][operation.entry];
            is_earlier && *sent == write.span
        });
        found = Some(operation);
        match (write.merge, &write.source, sender) {
            (Merge::Overwrite, Source::Message { .. }, Some(send)) => {
                (holder, before) = (send.participant, send.entry)
            }
            _ => return found,
        }
    }
}
