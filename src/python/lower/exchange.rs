//! The messages of a trace, and how far each rank gets when sends wait for their receives.

use crate::python::trace::{Event, RankTrace};
use crate::schedule::{Overhead, SendMode};
use std::collections::BTreeMap;

/// A send of the trace.
pub struct Message<'a> {
    pub from: usize,
    pub to: usize,
    pub values: &'a [usize],
    pub overhead: Overhead,
    pub mode: SendMode,
    pub line: usize,
    /// The receiver's event that posts its receive.
    pub posted_at: Option<usize>,
    sent_at: usize,
}

/// A receive of the trace.
#[derive(Clone, Copy)]
pub struct Receive {
    pub from: usize,
    pub message: Option<usize>,
    pub line: usize,
}

pub struct Exchange<'a> {
    pub ranks: &'a [RankTrace],
    pub messages: Vec<Message<'a>>,
    /// The message of each rank's each send.
    pub sends: Vec<Vec<usize>>,
    pub receives: Vec<Vec<Receive>>,
    /// The event at which a rank comes to a barrier, by the barrier's id and the rank.
    barriers: BTreeMap<(usize, usize), usize>,
}

/// How far the ranks get.
pub struct Progress {
    /// `(rank, event)`, in an order in which they can happen.
    pub order: Vec<(usize, usize)>,
    /// The first event of each rank that does not happen, which is past its last if all do.
    pub reached: Vec<usize>,
}

impl<'a> Exchange<'a> {
    /// Pairs sends with receives. None if the trace contradicts itself.
    pub fn of(ranks: &'a [RankTrace], element_bytes: u32) -> Option<Self> {
        let mut exchange = Self {
            ranks,
            messages: Vec::new(),
            sends: vec![Vec::new(); ranks.len()],
            receives: vec![Vec::new(); ranks.len()],
            barriers: BTreeMap::new(),
        };
        let events = || {
            let own = |(rank, own): (usize, &'a RankTrace)| {
                own.events.iter().enumerate().map(move |(at, event)| (rank, at, event))
            };
            ranks.iter().enumerate().flat_map(own)
        };
        let is_peer = |rank: usize, peer: usize| (peer != rank && peer < ranks.len()).then_some(());
        for (from, sent_at, event) in events() {
            match *event {
                Event::Send { to, ref values, padding, header, mode, line } => {
                    is_peer(from, to)?;
                    let header = header.checked_add(padding % element_bytes)?;
                    let overhead = Overhead { padding: padding / element_bytes, header };
                    exchange.sends[from].push(exchange.messages.len());
                    let posted_at = None;
                    let message =
                        Message { from, to, values, overhead, mode, line, posted_at, sent_at };
                    exchange.messages.push(message);
                }
                Event::Sent(send) => drop(exchange.sends[from].get(send)?),
                Event::Barrier { id, ref members, .. } => {
                    members.iter().all(|&member| member < ranks.len()).then_some(())?;
                    exchange.barriers.insert((id, from), sent_at);
                }
                _ => {}
            }
        }
        let mut is_awaited = vec![false; exchange.messages.len()];
        for (rank, at, event) in events() {
            match *event {
                Event::Post { from, send, line } => {
                    // Only a rank on its own can wait for itself, and the proof says so.
                    (from < ranks.len()).then_some(())?;
                    let message = match send {
                        Some(send) => Some(*exchange.sends[from].get(send)?),
                        None => None,
                    };
                    if let Some(message) = message.map(|index| &mut exchange.messages[index]) {
                        (message.to == rank && message.posted_at.replace(at).is_none())
                            .then_some(())?;
                    }
                    exchange.receives[rank].push(Receive { from, message, line });
                }
                Event::Received(receive) => {
                    let message = exchange.receives[rank].get(receive)?.message;
                    if message.is_some_and(|index| std::mem::replace(&mut is_awaited[index], true))
                    {
                        return None;
                    }
                }
                _ => {}
            }
        }
        Some(exchange)
    }

    /// Runs the events as MPI would, where `waits` says whether a send waits for its receive to be posted.
    pub fn follow(&self, waits: impl Fn(&Message) -> bool) -> Progress {
        let (mut order, mut reached) = (Vec::new(), vec![0; self.ranks.len()]);
        loop {
            let before = order.len();
            for (rank, own) in self.ranks.iter().enumerate() {
                while let Some(event) = own.events.get(reached[rank])
                    && self.awaited(rank, event, &reached, &waits).is_none()
                {
                    order.push((rank, reached[rank]));
                    reached[rank] += 1;
                }
            }
            if order.len() == before {
                return Progress { order, reached };
            }
        }
    }

    /// The rank that an event waits for, if it cannot happen yet.
    pub fn awaited(
        &self,
        rank: usize,
        event: &Event,
        reached: &[usize],
        waits: impl Fn(&Message) -> bool,
    ) -> Option<usize> {
        match *event {
            Event::Sent(send) => {
                let message = &self.messages[self.sends[rank][send]];
                let is_posted = message.posted_at.is_some_and(|at| at < reached[message.to]);
                (!is_posted && waits(message)).then_some(message.to)
            }
            Event::Received(receive) => {
                let Receive { from, message, .. } = self.receives[rank][receive];
                let is_sent =
                    message.is_some_and(|index| self.messages[index].sent_at < reached[from]);
                (!is_sent).then_some(from)
            }
            Event::Barrier { id, ref members, .. } => members.iter().copied().find(|&member| {
                self.barriers.get(&(id, member)).is_none_or(|&at| at > reached[member])
            }),
            _ => None,
        }
    }

    /// Whether any rank comes to a barrier.
    pub fn has_barriers(&self) -> bool {
        !self.barriers.is_empty()
    }
}
