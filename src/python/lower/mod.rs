//! Turns a trace into a schedule with the same messages, the same sums and the same deadlocks.

mod chunks;
mod exchange;
mod memory;
mod steps;
mod untangle;
mod values;

use super::trace::{Failure, FailureKind, LibraryCall, Trace, Warning};
use crate::base::limits;
use crate::base::words::grouped;
use crate::formats::{Entry, Script};
use crate::schedule::{Buffer, Send, Source, Write};
use chunks::Cuts;
use exchange::{Exchange, Message};
use memory::{Origin, Place, UNWRITTEN};
use std::collections::BTreeMap;
use steps::Steps;

/// The tags that every MPI has.
const TAGS: usize = 1 << 15;

/// The sizes that decide whether a send waits for its receive.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The elements per rank that were traced.
    pub count: u64,
    /// Those that are costed.
    pub elements: u64,
    /// The bytes in one.
    pub element_bytes: u32,
    /// The eager limit.
    pub buffered: Option<u64>,
}

/// A trace as a schedule.
pub struct Lowered {
    /// The schedule.
    pub script: Script,
    /// Whether it stays true at any larger size: its chunks are equal, and it has neither padding nor empty messages.
    pub is_even: bool,
    /// Whether the program has barriers, which the schedule leaves out.
    pub has_barriers: bool,
    /// Where it deadlocks, or would without buffering.
    pub warnings: Vec<Warning>,
    /// The library's collectives that the result depends on, unlike one for a checksum.
    pub collectives: Vec<LibraryCall>,
}

/// The schedule of a trace that has no failure.
pub fn lower(trace: &Trace, sizes: Sizes) -> Result<Lowered, Failure> {
    let count = sizes.count as usize;
    let exchange = Exchange::of(&trace.ranks, sizes.element_bytes).ok_or_else(Failure::damaged)?;
    let traced = exchange.follow(|_| false);
    let is_whole = trace
        .ranks
        .iter()
        .zip(&traced.reached)
        .all(|(own, &reached)| reached + usize::from(own.output.is_none()) == own.events.len());
    let has_groups = trace.first_group.is_none_or(|first| (1..trace.ranks.len()).contains(&first));
    let values = values::of(&exchange, &traced.order, count)
        .filter(|_| is_whole && has_groups)
        .ok_or_else(Failure::damaged)?;
    let mut collectives = trace.collectives.clone();
    if !collectives.is_empty() {
        let lines = values::lines_in_results(&exchange, &traced.order, &values);
        collectives.retain(|call| lines.contains(&call.line));
    }
    let waits = |message: &Message| {
        let elements = (message.values.len() as u128 + u128::from(message.overhead.padding))
            * u128::from(sizes.elements);
        let bytes = elements / u128::from(sizes.count.max(1)) * u128::from(sizes.element_bytes)
            + u128::from(message.overhead.header);
        message.mode.waits(sizes.buffered.is_some_and(|largest| bytes > largest.into()))
    };
    let steps = steps::of(&exchange, values, count, waits);
    let (mut script, has_even_chunks) = script_of(&steps, count);
    script.first_group = trace.first_group;
    check_limits(&script, &steps)?;
    let is_full = |message: &Message| {
        message.overhead.padding == 0 && (!message.values.is_empty() || message.overhead.header > 0)
    };
    Ok(Lowered {
        script,
        is_even: has_even_chunks && exchange.messages.iter().all(is_full),
        has_barriers: exchange.has_barriers(),
        warnings: steps.warnings,
        collectives,
    })
}

fn check_limits(script: &Script, steps: &Steps) -> Result<(), Failure> {
    let entries = || script.ranks.iter().flatten();
    let is_large = |transfer: &steps::Transfer| {
        transfer.overhead.padding as usize > limits::PADDING
            || transfer.overhead.header as usize > limits::HEADER
    };
    let why = if entries().map(|entry| entry.lines.len()).sum::<usize>() > limits::OPERATIONS {
        msg!(
            "its schedule has more than the limit of {0} operations",
            grouped(limits::OPERATIONS as u64)
        )
    } else if entries().any(|entry| entry.buffers() > limits::LANES) {
        msg!("a rank holds more than the limit of {0} vectors at once", limits::LANES)
    } else if steps.transfers.iter().any(is_large) {
        msg!(
            "a message has more than the limit of {0} elements of padding, or 64 MiB that are not data",
            grouped(limits::PADDING as u64)
        )
    } else {
        return Ok(());
    };
    Err(Failure::new(FailureKind::Limit, why))
}

/// The steps in chunks, and whether those are even.
fn script_of(steps: &Steps, count: usize) -> (Script, bool) {
    let all = || steps.ranks.iter().flatten();
    let mut sent: Vec<&[Place]> = vec![&[]; steps.transfers.len()];
    let mut cuts = Cuts::new(count);
    for (message, places) in all().flat_map(|step| &step.sends) {
        sent[*message] = places;
        cuts.add(places, places);
    }
    let mut last_buffer = 0;
    for write in all().flat_map(|step| &step.writes) {
        let source = match &write.origin {
            Origin::Message(message) => sent[*message],
            Origin::Local(places) => places,
        };
        cuts.add(source, &write.places);
        last_buffer = write.places.iter().fold(last_buffer, |last, place| last.max(place.0.0));
    }
    let (chunks, tags) = (cuts.chunks(), tags(steps));
    let span = |places: &[Place]| {
        chunks.span(places, |own| if own == UNWRITTEN { Buffer(last_buffer + 1) } else { own })
    };
    let entry = |step: &steps::Step| {
        let mut entry = Entry { phase: step.phase.clone(), ..Entry::default() };
        for (message, places) in &step.sends {
            let transfer = &steps.transfers[*message];
            let span = span(places).framed(transfer.overhead, transfer.mode);
            entry.step.sends.push(Send { to: transfer.to, tag: tags[*message], span, card: None });
            entry.lines.push(transfer.line);
        }
        for write in &step.writes {
            let (source, span) = match write.origin {
                Origin::Local(ref places) => (Source::Local(span(places)), span(&write.places)),
                Origin::Message(message) => {
                    let transfer = &steps.transfers[message];
                    let source = Source::Message { from: transfer.from, tag: tags[message] };
                    (source, span(&write.places).framed(transfer.overhead, transfer.mode))
                }
            };
            entry.step.writes.push(Write { source, span, merge: write.merge });
            entry.lines.push(write.line);
        }
        entry
    };
    let has_padding = steps.transfers.iter().any(|transfer| transfer.overhead.padding > 0);
    let script = Script {
        rules: vec![chunks.split(has_padding)],
        count: Some(count as u64),
        sends_empty: true,
        ..Script::new(1, steps.ranks.iter().map(|own| own.iter().map(entry).collect()).collect())
    };
    (script, chunks.are_even())
}

/// The tag of each message. The trace has paired them already, so tags only have to keep that pairing.
fn tags(steps: &Steps) -> Vec<usize> {
    let mut channels = BTreeMap::<_, [Vec<usize>; 2]>::new();
    for step in steps.ranks.iter().flatten() {
        let received = step.received().map(|message| (1, message));
        for (side, message) in step.sends.iter().map(|send| (0, send.0)).chain(received) {
            let transfer = &steps.transfers[message];
            channels.entry((transfer.from, transfer.to)).or_default()[side].push(message);
        }
    }
    let mut tags = vec![0; steps.transfers.len()];
    for [sent, received] in channels.values() {
        if sent.iter().zip(received).any(|(one, other)| one != other) {
            let messages = received.iter().chain(sent);
            messages.enumerate().for_each(|(at, &message)| tags[message] = at % TAGS);
        }
    }
    tags
}
