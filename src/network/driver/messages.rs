//! A message's way from its sender's port to its receiver's step.

use super::matching::{NOBODY, RECEIVER, SENDER};
use super::{Chain, Driver};
use crate::network::fluid::Arrival;

/// Set in the token of a lane's timer, which is otherwise the lane.
pub const TIMER: u32 = 1 << 31;
/// Set in the token of a message that waits to be taken in.
const QUEUED: u32 = 1 << 30;
/// Set in the token of a lane's wait to take in messages that came early, which is otherwise the lane.
pub const INTAKE: u32 = 1 << 29;
/// Set in the token of a message that has left its sender and is still crossing the network.
const FLYING: u32 = 1 << 28;

/// A send, from when its step posts it until it is taken in.
#[derive(Clone, Copy, Default)]
pub struct Departure {
    pub from: u32,
    pub to: u32,
    pub card: Option<u16>,
    /// Whether it waits for its receive, and whether it has had to.
    pub is_held: bool,
    pub was_held: bool,
    pub last_link: u32,
    pub bytes: f64,
    pub latency: f64,
    /// The part of its delay that comes after it has drained, and that its sender does not wait for.
    pub flight: f64,
}

impl Driver<'_> {
    /// The lane that a token is of. A message is its sender's.
    pub(super) fn lane_of(&self, token: u32) -> usize {
        let own = (token % FLYING) as usize;
        match token & (TIMER | INTAKE) {
            0 => self.matching.messages[own].lanes[SENDER] as usize,
            _ => own,
        }
    }

    /// Sends off one of some `sends`, as soon as its port is free.
    #[inline(always)]
    pub(super) fn start(&mut self, message: u32, sends: usize) {
        let (departure, now) = (&mut self.departures[message as usize], self.fluid.now);
        let (from, to, card) = (departure.from, departure.to, departure.card.map(usize::from));
        let (alpha, achieved) = (self.setup.hardware.alpha, &self.fabric.achieved);
        let route =
            self.routes.between(&self.fabric, &mut self.fluid, (from as usize, to as usize, card));
        (departure.last_link, departure.latency) = (route.ends[RECEIVER], route.latency);
        let wait = self.ports.book(route.ends[SENDER], SENDER, now);
        let delay = match achieved {
            None => {
                self.ports.batched(wait, departure.bytes / route.rate, sends)
                    + alpha
                    + route.latency
            }
            // A hop's time includes α. A GPU goes on to its next message while the network carries the last.
            Some(achieved) => {
                let held = route.latency.min(achieved.held).max(alpha);
                let flight = route.latency - held;
                departure.flight = if flight > 1e-9 * held { flight } else { 0.0 };
                departure.latency = held + departure.flight - alpha;
                held
            }
        };
        self.fluid.send(message, route, departure.bytes, delay);
        if let Some(observer) = &mut self.observer {
            observer.started(message, now + wait);
        }
    }

    #[inline(always)]
    pub(super) fn arrive(&mut self, arrival: &Arrival) {
        let mut chain = Chain::default();
        if arrival.token & TIMER != 0 {
            let index = arrival.token & !TIMER;
            chain.set(&self.timed[index as usize]);
            return self.count_down(index, &chain);
        }
        if arrival.token & INTAKE != 0 {
            let index = arrival.token & !INTAKE;
            chain.set(&self.lanes[index as usize].chain);
            chain.parts.startup += arrival.delay;
            return self.receive(index, &chain);
        }
        if arrival.token & FLYING != 0 {
            let (first, chain) = self.flying[(arrival.token & !FLYING) as usize];
            return self.land(&first, NOBODY, &chain);
        }
        let token = (arrival.token & !QUEUED) as usize;
        if arrival.token & QUEUED != 0 {
            let first = self.queued[token];
            return self.deliver(&Arrival { delay: first.delay + arrival.delay, ..first });
        }
        if self.matching.messages[token].lanes[RECEIVER] != NOBODY {
            let wait = self.ports.book(self.departures[token].last_link, RECEIVER, self.fluid.now);
            if wait > 0.0 {
                self.queued.resize(self.queued.len().max(token + 1), Arrival::default());
                self.queued[token] = *arrival;
                return self.fluid.wait(QUEUED | arrival.token, wait);
            }
        }
        self.deliver(arrival);
    }

    /// Ends a message's way. If its receive is not posted yet, it is taken in when it is.
    fn deliver(&mut self, arrival: &Arrival) {
        let (mut chain, departure) = (Chain::default(), &self.departures[arrival.token as usize]);
        let (token, flight) = (arrival.token as usize, departure.flight);
        let [sender, receiver] = self.matching.messages[token].lanes;
        // The step that let this message go cannot have ended, so its chain is still as it was then.
        chain.set(&self.lanes[if departure.was_held { receiver } else { sender } as usize].chain);
        chain.delays += departure.latency as f32;
        chain.bytes += departure.bytes as f32;
        chain.parts.startup += arrival.delay;
        chain.parts.transfer += arrival.transfer;
        chain.parts.contention += arrival.contention;
        if !self.setup.network.impairments.slow.is_empty()
            && arrival.transfer > 0.0
            && self.slowdown(arrival.narrowest as usize) > 1.0
        {
            chain.slowed = (
                arrival.narrowest,
                chain.slowed.1 + (arrival.transfer + arrival.contention) as f32,
            );
        }
        if flight == 0.0 {
            return self.land(arrival, sender, &chain);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.arrive([sender, NOBODY], self.fluid.now, *arrival);
        }
        self.count_down(sender, &Chain { delays: chain.delays - flight as f32, ..chain });
        chain.parts.startup += flight;
        self.flying.resize(self.flying.len().max(token + 1), Default::default());
        self.flying[token] = (Arrival { delay: arrival.delay + flight, ..*arrival }, chain);
        self.fluid.wait(FLYING | arrival.token, flight);
    }

    /// Hands a message to its receiver, and lets its `sender` go on if that still waits.
    #[inline(always)]
    fn land(&mut self, arrival: &Arrival, sender: u32, chain: &Chain) {
        self.arrived += 1;
        let message = &mut self.matching.messages[arrival.token as usize];
        message.has_arrived = true;
        let receiver = message.lanes[RECEIVER];
        if let Some(recorder) = &mut self.recorder {
            recorder.arrive([sender, receiver], self.fluid.now, *arrival);
        }
        if let Some(observer) = &mut self.observer {
            observer.arrived(arrival.token, self.fluid.now);
        }
        if sender != NOBODY {
            self.count_down(sender, chain);
        }
        if receiver != NOBODY {
            self.matching.release(arrival.token);
            self.receive(receiver, chain);
        }
    }

    #[inline(always)]
    fn receive(&mut self, index: u32, chain: &Chain) {
        self.count_down(index, chain);
        let lane = &mut self.lanes[index as usize];
        lane.receives -= 1;
        if lane.receives == 0 && lane.combining > 0.0 {
            self.timed[index as usize].set(chain);
            self.combine(index as usize);
        }
    }

    #[inline(always)]
    fn count_down(&mut self, index: u32, chain: &Chain) {
        let lane = &mut self.lanes[index as usize];
        lane.pending -= 1;
        if lane.pending == 0 {
            lane.chain.set(chain);
            self.ready.push(index);
        }
    }
}
