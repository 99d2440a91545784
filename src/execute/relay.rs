//! Finds where a participant sends on what it has just received or combined.
//!
//! There the payload that came in goes out again, which spares a pass over memory. Often, as in a
//! reduce-scatter, the participant never reads those chunks again, and need not store them either.

use super::Job;
use crate::schedule::{Buffer, Cursor, Merge, Source, Span, Step};
use std::ops::Range;

/// With less than this in a chunk, the search would cost about as much as it saves.
const LEAST_CHUNK_BYTES: u64 = 1024;

/// Chunks of one write that the lane's next step sends.
pub struct Relay {
    /// The lane and tick of the write's step.
    pub step: (usize, usize),
    /// The write's place in its step.
    pub write: usize,
    pub buffer: Buffer,
    pub chunks: Range<usize>,
    /// Whether anything but that send reads them.
    pub is_kept: bool,
}

/// What is known of one chunk.
#[derive(Clone, Copy, Default)]
struct Uses {
    lane: Option<usize>,
    /// Whether several lanes use it, so that the order of its uses is not known.
    is_shared: bool,
    /// The tick and place of the write that was its last use.
    write: Option<(usize, usize)>,
    /// The relay that was its last use.
    relay: Option<usize>,
}

struct Search {
    chunks: usize,
    /// By buffer and then chunk.
    uses: Vec<Uses>,
    relays: Vec<Relay>,
}

/// The buffer and chunks of a span that is all in one piece.
pub fn only_piece(span: &Span) -> Option<(Buffer, &Range<usize>)> {
    span.pieces().next().filter(|_| span.ranges.len() == 1)
}

/// A participant's relays, in the order of their steps.
pub fn relays(job: &Job, participant: usize) -> Vec<Relay> {
    let (schedule, chunks) = (&job.plan.schedule, job.layout.split.chunks());
    if job.layout.bytes() < LEAST_CHUNK_BYTES * chunks as u64 {
        return Vec::new();
    }
    let mut search = Search { chunks, uses: Vec::new(), relays: Vec::new() };
    let output = match job.cut() {
        Some(_) => 0..chunks,
        None => schedule.chunks_of(schedule.goal.output_blocks(participant)),
    };
    for lane in 0..schedule.lanes.len() {
        let mut cursor = Cursor::new(participant, lane);
        let (mut last, mut step) = (Step::default(), Step::default());
        while cursor.advance(schedule, &job.layout, &mut step) {
            search.follow(&last, &step);
            std::mem::swap(&mut last, &mut step);
        }
    }
    let Search { uses, mut relays, .. } = search;
    for (index, relay) in relays.iter_mut().enumerate() {
        relay.is_kept |= relay.chunks.clone().any(|chunk| {
            let uses = &uses[relay.buffer.0 * chunks + chunk];
            let is_output = relay.buffer == Buffer::DATA && output.contains(&chunk);
            uses.is_shared || (is_output && uses.relay == Some(index))
        });
    }
    relays
}

impl Search {
    fn follow(&mut self, last: &Step, step: &Step) {
        for send in &step.sends {
            let relay = self.relay(last, &send.span).filter(|_| step.after.is_empty());
            let index = relay.as_ref().map(|_| self.relays.len());
            self.note(step.lane, &send.span, true, None, index);
            self.relays.extend(relay);
        }
        for (index, write) in step.writes.iter().enumerate() {
            if let Source::Local(span) = &write.source {
                self.note(step.lane, span, true, None, None);
            }
            // Writes in the order of arrival have no fixed places, and any may come first.
            let place = (!step.in_arrival_order).then_some((step.tick, index));
            let reads = write.merge != Merge::Overwrite || step.in_arrival_order;
            self.note(step.lane, &write.span, reads, place, None);
        }
    }

    /// The relay from a write of the step `last` to a send of `span`, if there is one.
    fn relay(&self, last: &Step, span: &Span) -> Option<Relay> {
        let (buffer, chunks) = only_piece(span)?;
        let uses = self.uses.get(buffer.0 * self.chunks..)?.get(chunks.clone())?;
        let place @ (tick, index) = uses.first()?.write?;
        let write = last.writes.get(index).filter(|_| tick == last.tick)?;
        let (_, written) = only_piece(&write.span)?;
        let step = (last.lane, tick);
        // A write has one payload to hand on, and a copy leaves the bytes where they are in it.
        let mut others = self.relays.iter().rev().take_while(|other| other.step == step);
        let is_free = others.all(|other| other.write != index)
            && (write.merge != Merge::Overwrite || written.start == chunks.start);
        let is_fresh = |uses: &Uses| uses.write == Some(place) && uses.lane == Some(last.lane);
        (is_free && uses.iter().all(is_fresh)).then(|| Relay {
            step,
            write: index,
            buffer,
            chunks: chunks.clone(),
            is_kept: false,
        })
    }

    /// Notes a use of a span: as a write at some place, as a relay, or as neither.
    fn note(
        &mut self,
        lane: usize,
        span: &Span,
        reads: bool,
        write: Option<(usize, usize)>,
        relay: Option<usize>,
    ) {
        for (Buffer(buffer), chunks) in span.pieces() {
            let first = buffer * self.chunks;
            self.uses.resize(self.uses.len().max(first + self.chunks), Uses::default());
            for uses in &mut self.uses[first..][chunks.clone()] {
                if let Some(earlier) = uses.relay {
                    self.relays[earlier].is_kept |= reads;
                }
                let is_shared = uses.is_shared || uses.lane.is_some_and(|other| other != lane);
                *uses = Uses { lane: Some(lane), is_shared, write, relay };
            }
        }
    }
}
