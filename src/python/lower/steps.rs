//! Groups each rank's events into steps, so that the schedule ends exactly if the program does.
//!
//! A step starts its sends and receives together and waits for them all, and a program may wait for each when it
//! likes. A send that the program does not wait for within its step is therefore marked as buffered, unless the
//! ranks are stuck on it. Barriers are left out, except those that ranks are stuck in.

use super::exchange::{Exchange, Message};
use super::memory::{Memory, Origin, Place, Write};
use super::untangle::untangle;
use super::values::Values;
use crate::python::trace::{Event, Warning};
use crate::schedule::{Overhead, SendMode};

/// A step, by element.
#[derive(Default)]
pub struct Step {
    pub phase: Option<String>,
    /// Each one's message and places.
    pub sends: Vec<(usize, Vec<Place>)>,
    pub writes: Vec<Write>,
}

impl Step {
    /// The messages that it receives.
    pub fn received(&self) -> impl Iterator<Item = usize> + '_ {
        self.writes.iter().filter_map(|write| match write.origin {
            Origin::Message(message) => Some(message),
            Origin::Local(_) => None,
        })
    }
}

/// A message of the schedule: one of the trace, or one that a rank waits for in vain.
pub struct Transfer {
    pub from: usize,
    pub to: usize,
    pub overhead: Overhead,
    pub mode: SendMode,
    pub line: Option<usize>,
    /// Whether its send, and its receive, each begin and end within one step.
    is_nested: [bool; 2],
    is_received: bool,
}

pub struct Steps {
    pub ranks: Vec<Vec<Step>>,
    pub transfers: Vec<Transfer>,
    pub warnings: Vec<Warning>,
}

/// One rank while its events are gone through.
struct Builder {
    memory: Memory,
    steps: Vec<Step>,
    open: Step,
    /// Whether the rank has waited for anything in the open step.
    has_waited: bool,
    /// The sends of the open step that it has not waited for.
    pending: usize,
}

impl Builder {
    fn close(&mut self) {
        self.open.writes = self.memory.take_writes();
        if !self.open.sends.is_empty() || !self.open.writes.is_empty() {
            self.steps.push(std::mem::take(&mut self.open));
        }
        (self.has_waited, self.pending) = (false, 0);
    }
}

/// `waits` says whether a send waits for its receive.
pub fn of(
    exchange: &Exchange,
    values: Vec<Values>,
    count: usize,
    waits: impl Fn(&Message) -> bool,
) -> Steps {
    let reached = exchange.follow(&waits).reached;
    let is_stuck = |rank: usize| reached[rank] < exchange.ranks[rank].events.len();
    let is_deadlocked = (0..reached.len()).any(is_stuck);
    let elements = |message: &Message| {
        Vec::from_iter(message.values.iter().map(|&sent| values[message.from].all[sent].element))
    };
    let carried: Vec<_> = exchange.messages.iter().map(elements).collect();
    let transfer = |from, to, overhead, mode, line| Transfer {
        from,
        to,
        overhead,
        mode,
        line,
        is_nested: [false; 2],
        is_received: false,
    };
    let mut transfers: Vec<_> = (exchange.messages.iter())
        .map(|message| {
            transfer(message.from, message.to, message.overhead, message.mode, Some(message.line))
        })
        .collect();
    let (mut builders, mut warnings, mut blocking) = (Vec::new(), Vec::new(), Vec::new());
    for (rank, values) in values.into_iter().enumerate() {
        let memory = Memory::new(values, count);
        let mut own = Builder {
            memory,
            steps: Vec::new(),
            open: Step::default(),
            has_waited: false,
            pending: 0,
        };
        // The step in which each send and each receive began.
        let (mut sent_in, mut posted_in) = (Vec::new(), Vec::new());
        own.memory.combine_due(0);
        for (at, event) in exchange.ranks[rank].events.iter().enumerate() {
            let mut in_vain = |own: &mut Builder, from, line| {
                own.memory.discard(transfers.len(), &[], line);
                transfers.push(transfer(from, rank, Overhead::default(), SendMode::Standard, None));
            };
            let mut received = 0;
            match *event {
                Event::Send { ref values, .. } => {
                    if own.has_waited || own.memory.has_writes() {
                        own.close();
                    }
                    let places = values.iter().map(|&value| own.memory.read(value)).collect();
                    own.open.sends.push((exchange.sends[rank][sent_in.len()], places));
                    sent_in.push(own.steps.len());
                    own.pending += 1;
                }
                Event::Sent(send) => {
                    let (message, is_nested) =
                        (exchange.sends[rank][send], sent_in[send] == own.steps.len());
                    own.pending = own.pending.saturating_sub(is_nested.into());
                    transfers[message].is_nested[0] |= is_nested;
                    blocking.extend((at == reached[rank]).then_some(message));
                    own.has_waited = true;
                }
                Event::Post { .. } => {
                    // Receives one after another, while sends are under way, are one exchange.
                    if own.has_waited && (own.pending == 0 || is_deadlocked) {
                        own.close();
                    }
                    posted_in.push(own.steps.len());
                }
                Event::Received(index) => {
                    let receive = exchange.receives[rank][index];
                    match receive.message {
                        Some(message) => {
                            received = carried[message].len();
                            own.memory.receive(at, message, received, receive.line);
                            transfers[message].is_received = true;
                            transfers[message].is_nested[1] = posted_in[index] == own.steps.len();
                        }
                        None => in_vain(&mut own, receive.from, receive.line),
                    }
                    own.has_waited = true;
                }
                Event::Barrier { line, .. } => {
                    let absent = exchange
                        .awaited(rank, event, &reached, &waits)
                        .filter(|_| at == reached[rank]);
                    own.close();
                    if let Some(absent) = absent {
                        in_vain(&mut own, absent, line);
                        own.close();
                        let why = msg!(
                            "rank {0} waits here for all the ranks of its communicator, and rank {1} never comes",
                            rank,
                            absent
                        );
                        warnings.extend(
                            warnings.is_empty().then_some(Warning { line: Some(line), why }),
                        );
                    }
                }
                Event::Phase(ref name) => {
                    own.close();
                    own.open.phase = Some(if name.is_empty() { "exchange" } else { name }.into());
                }
                Event::Combine { .. } => {}
            }
            own.memory.combine_due(at + 1);
            own.memory.settle_received(at, received);
        }
        if let Some(output) = &exchange.ranks[rank].output {
            own.memory.finish(output);
        }
        own.close();
        builders.push(own);
    }
    let mut ranks: Vec<_> = builders.iter_mut().map(|own| std::mem::take(&mut own.steps)).collect();
    if !is_deadlocked {
        for message in untangle(&mut ranks, transfers.len()) {
            transfers[message].is_nested = [false; 2];
        }
        warnings.extend(buffering_needed(exchange));
    }
    // A rank that is stuck gets one more step, which it never comes to. It has the other ends of the messages
    // that it might have gone on to, so that the proof names the circle of waiting ranks.
    for (index, transfer) in transfers.iter_mut().enumerate() {
        match exchange.messages.get(index) {
            None if is_stuck(transfer.from) => {
                builders[transfer.from].open.sends.push((index, Vec::new()))
            }
            None => {}
            Some(message) => {
                let is_cut_short = exchange.ranks[message.to].output.is_none();
                if !transfer.is_received && (message.posted_at.is_some() || is_cut_short) {
                    builders[message.to].memory.discard(index, &carried[index], message.line);
                }
                if transfer.is_nested != [true; 2] && waits(message) && !blocking.contains(&index) {
                    transfer.mode = SendMode::Buffered;
                }
            }
        }
    }
    for (steps, mut own) in ranks.iter_mut().zip(builders) {
        own.close();
        steps.append(&mut own.steps);
    }
    Steps { ranks, transfers, warnings }
}

/// Points at a send that the ranks would be stuck on if none were buffered, as large ones are not.
fn buffering_needed(exchange: &Exchange) -> Option<Warning> {
    let waits = |message: &Message| message.mode.waits(!message.values.is_empty());
    let reached = exchange.follow(waits).reached;
    let stuck_on = |(rank, &at): (usize, &usize)| match exchange.ranks[rank].events.get(at)? {
        Event::Sent(send) => Some(&exchange.messages[exchange.sends[rank][*send]]),
        _ => None,
    };
    let message = reached
        .iter()
        .enumerate()
        .filter_map(stuck_on)
        .find(|message| message.posted_at.is_some())?;
    let why = msg!(
        "this send ends only if the library buffers it, so the ranks deadlock on large messages. Use Sendrecv, or a send that does not block"
    );
    Some(Warning { line: Some(message.line), why })
}
