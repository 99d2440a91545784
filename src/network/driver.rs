//! Follows a schedule through the network. Each lane goes on as soon as its own step has ended.

use super::budget::cancelled;
use super::fluid::{Arrival, Fluid, Route};
use super::matching::{Matching, NOBODY, RECEIVER, SENDER};
use super::ports::Ports;
use super::routes::Routes;
use super::timeline::Recorder;
use super::{Parts, Progress, too_many_flows};
use crate::algorithms::Setup;
use crate::base::error::{Code, Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::cost::Observer;
use crate::schedule::{Cursor, Layout, Merge, Schedule, Source, Span, Step, awaited_lane};
use crate::topology::Fabric;

/// The effort between two reports of progress: about a millisecond.
pub const REPORT_EFFORT: u64 = 100_000;
/// Set in the token of a lane's timer, which is otherwise the lane.
const TIMER: u32 = 1 << 31;
/// Set in the token of a message that waits to be taken in.
const QUEUED: u32 = 1 << 30;
/// Set in the token of a lane's wait to take in messages that came early, which is otherwise the lane.
const INTAKE: u32 = 1 << 29;
/// Set in the token of a message that has left its sender and is still crossing the network.
const FLYING: u32 = 1 << 28;
/// Up to this many chunks, their offsets are worked out beforehand.
const MOST_TABLED_CHUNKS: usize = 1 << 16;

/// The chain of events that ends at some moment. Each event hands it on, so no history is kept.
#[derive(Clone, Copy, Default)]
pub struct Chain {
    pub parts: Parts,
    /// The participant that it starts at.
    pub origin: u32,
    /// Its last point in the timeline's record.
    pub point: u32,
    /// The last slowed link that held it up, and the time that it has spent on such links.
    pub slowed: (u32, f32),
    /// The links' delays that its messages have met, and the bytes in those messages.
    pub delays: f32,
    pub bytes: f32,
}

impl Chain {
    /// Field by field, because a copy of the whole is a call in wasm.
    #[inline(always)]
    fn set(&mut self, other: &Self) {
        let (own, parts) = (&mut self.parts, &other.parts);
        (own.late, own.startup, own.transfer) = (parts.late, parts.startup, parts.transfer);
        (own.contention, own.combining) = (parts.contention, parts.combining);
        (self.origin, self.point, self.slowed) = (other.origin, other.point, other.slowed);
        (self.delays, self.bytes) = (other.delays, other.bytes);
    }
}

/// A send, from when its step posts it until it is taken in.
#[derive(Clone, Copy, Default)]
struct Departure {
    from: u32,
    to: u32,
    card: Option<u16>,
    /// Whether it waits for its receive, and whether it has had to.
    is_held: bool,
    was_held: bool,
    last_link: u32,
    bytes: f64,
    latency: f64,
    /// The part of its delay that comes after it has drained, and that its sender does not wait for.
    flight: f64,
}

struct Lane {
    cursor: Cursor,
    /// The tick of its step; past every tick once it has ended.
    tick: usize,
    /// The step itself, while it waits for other lanes.
    held: Option<Box<Step>>,
    is_late: bool,
    /// Its messages that have not arrived, and its timer.
    pending: u32,
    receives: u32,
    combining: f64,
    /// What led to the start of its step, and what leads to the end of its timer.
    chain: Chain,
    timed: Chain,
}

pub struct Driver<'a> {
    schedule: &'a Schedule,
    layout: &'a Layout,
    setup: &'a Setup,
    pub fluid: Fluid,
    pub routes: Routes<'a>,
    pub recorder: Option<&'a mut Recorder>,
    pub observer: Option<&'a mut dyn Observer>,
    /// It stops once it is past this time.
    pub deadline: f64,
    /// Whether its streams are meant to share links, so that sharing is nothing to point out.
    pub shares_on_purpose: bool,
    pub messages: u64,
    /// The chain of the lane that ends last.
    pub critical: Chain,
    matching: Matching,
    /// By token.
    departures: Vec<Departure>,
    /// How each message that waits to be taken in has arrived, by token.
    queued: Vec<Arrival>,
    /// The same for each message that is flying, with the chain that will have led to its arrival.
    flying: Vec<(Arrival, Chain)>,
    ports: Ports,
    arrived: u64,
    lanes: Vec<Lane>,
    /// Lanes whose step has ended.
    ready: Vec<u32>,
    /// How many lanes wait for others.
    held: usize,
    next_report: u64,
    offsets: Vec<f64>,
    combining_until: Vec<f64>,
}

impl<'a> Driver<'a> {
    pub fn new(
        setup: &'a Setup,
        schedule: &'a Schedule,
        layout: &'a Layout,
        fabric: &'a Fabric,
    ) -> Self {
        let (participants, width, chunks) =
            (schedule.participants(), schedule.lanes.len(), layout.split.chunks());
        let lane = |index: usize| {
            let chain = Chain { origin: (index / width) as u32, ..Chain::default() };
            Lane {
                cursor: Cursor::new(index / width, index % width),
                tick: 0,
                held: None,
                is_late: true,
                pending: 0,
                receives: 0,
                combining: 0.0,
                chain,
                timed: chain,
            }
        };
        let tabled = if chunks <= MOST_TABLED_CHUNKS { chunks + 1 } else { 0 };
        Self {
            schedule,
            layout,
            setup,
            fluid: Fluid::default(),
            routes: Routes::new(fabric),
            recorder: None,
            observer: None,
            deadline: f64::INFINITY,
            shares_on_purpose: setup.runs_trees(),
            messages: 0,
            critical: Chain::default(),
            matching: Matching::new(participants),
            departures: Vec::new(),
            queued: Vec::new(),
            flying: Vec::new(),
            // A GPU's channels each have threads of their own, so their messages do not take turns.
            ports: Ports::new(if fabric.achieved.is_some() { 0.0 } else { setup.hardware.alpha }),
            arrived: 0,
            lanes: (0..participants * width).map(lane).collect(),
            ready: Vec::new(),
            held: 0,
            next_report: REPORT_EFFORT,
            offsets: (0..tabled)
                .map(|chunk| layout.bytes_in(&Span::chunks(0..chunk)) as f64)
                .collect(),
            combining_until: vec![0.0; participants],
        }
    }

    pub fn run(&mut self, progress: Progress) -> Result<()> {
        let mut delays = vec![0.0; self.schedule.participants()];
        self.setup.network.impairments.late.iter().for_each(|&(rank, delay)| delays[rank] = delay);
        let start = self.routes.fabric.achieved.filter(|_| self.schedule.messages() > 0);
        let start = start.map_or(0.0, |achieved| achieved.start);
        for index in 0..self.lanes.len() {
            let lane = &mut self.lanes[index];
            (lane.timed.parts.late, lane.pending) = (delays[index / self.schedule.lanes.len()], 1);
            (lane.timed.parts.startup, lane.timed.delays) = (start, start as f32);
            let delay = lane.timed.parts.late + start;
            self.fluid.send(TIMER | index as u32, &Route::default(), 0.0, delay);
        }
        let (mut arrivals, mut step) = (Vec::new(), Step::default());
        while self.fluid.advance(&mut arrivals) {
            if self.fluid.now > self.deadline {
                return Ok(());
            }
            for arrival in &arrivals {
                self.arrive(arrival);
            }
            loop {
                if self.effort() >= self.next_report {
                    self.report(progress)?;
                }
                let Some(index) = self.ready.pop() else { break };
                self.next_step(index as usize, &mut step);
            }
        }
        if self.lanes.iter().all(|lane| lane.tick == usize::MAX) {
            return Ok(());
        }
        let why = match self.departures.iter().any(|departure| departure.is_held) {
            true => {
                msg!(
                    ": a send that is larger than the buffered limit waits for a receive that never comes"
                )
            }
            false => Msg::empty(),
        };
        Err(Error::failed(
            Code::Deadlock,
            msg!("The schedule never ends, so it has no time{0}.", why),
        ))
    }

    /// A measure of the work so far that is the same on every machine.
    #[inline(always)]
    pub fn effort(&self) -> u64 {
        self.fluid.effort() + 8 * self.messages + self.fluid.hops_in_use as u64
    }

    fn report(&mut self, progress: Progress) -> Result<()> {
        self.next_report = self.effort() + REPORT_EFFORT;
        if self.fluid.hops_in_use > limits::HOPS || self.routes.links.len() as u64 > limits::FLOWS {
            return Err(too_many_flows());
        }
        match progress(self.arrived as f64 / self.schedule.messages().max(self.arrived + 1) as f64)
        {
            true => Ok(()),
            false => Err(cancelled()),
        }
    }

    /// How many times slower a pipe is than it should be.
    pub fn slowdown(&self, pipe: usize) -> f64 {
        self.routes.fabric.slowdown(self.routes.links[pipe].0)
    }

    #[inline(always)]
    fn bytes_in(&self, span: &Span) -> f64 {
        if self.offsets.is_empty() || span.framing.is_some() {
            return self.layout.bytes_in(span) as f64;
        }
        let mut bytes = 0.0;
        for range in &span.ranges {
            bytes += self.offsets[range.end] - self.offsets[range.start];
        }
        bytes
    }

    fn next_step(&mut self, index: usize, step: &mut Step) {
        let lane = &mut self.lanes[index];
        if let Some(recorder) = &mut self.recorder {
            let tick = (!lane.is_late).then_some(lane.tick);
            recorder.end_step(index, tick, self.fluid.now, lane.combining, &mut lane.chain);
        }
        if let Some(observer) = self.observer.as_mut().filter(|_| !lane.is_late) {
            observer.ended(lane.cursor.participant(), lane.tick, self.fluid.now);
        }
        let is_going = lane.cursor.advance(self.schedule, self.layout, step);
        (lane.tick, lane.is_late) = (if is_going { step.tick } else { usize::MAX }, false);
        if !is_going {
            self.critical = lane.chain;
        } else if step.after.is_empty() {
            self.post(index, step);
        } else {
            lane.held = Some(Box::new(step.clone()));
            self.held += 1;
        }
        if self.held > 0 {
            self.release_siblings(index);
        }
    }

    fn release_siblings(&mut self, index: usize) {
        let first = index - index % self.schedule.lanes.len();
        for sibling in first..first + self.schedule.lanes.len() {
            let Some(step) = &self.lanes[sibling].held else { continue };
            if awaited_lane(&step.after, |lane| self.lanes[first + lane].tick).is_none()
                && let Some(step) = self.lanes[sibling].held.take()
            {
                (self.lanes[sibling].chain, self.held) = (self.lanes[index].chain, self.held - 1);
                self.post(sibling, &step);
            }
        }
    }

    fn post(&mut self, index: usize, step: &Step) {
        let (own, hardware) = (self.lanes[index].cursor.participant(), self.setup.hardware);
        let (buffered, now) = (self.setup.buffered, self.fluid.now);
        for send in &step.sends {
            let message = self.matching.post((own, send.to, send.tag), SENDER, index as u32);
            let bytes = self.bytes_in(&send.span);
            let is_held =
                send.span.mode().waits(buffered.is_some_and(|largest| bytes > largest as f64))
                    && self.matching.messages[message as usize].lanes[RECEIVER] == NOBODY;
            if message as usize >= self.departures.len() {
                self.departures.resize(message as usize + 1, Departure::default());
            }
            let departure = &mut self.departures[message as usize];
            (departure.from, departure.to, departure.bytes) = (own as u32, send.to as u32, bytes);
            departure.card = send.card.map(|card| card as u16);
            (departure.is_held, departure.was_held) = (is_held, is_held);
            if let Some(observer) = &mut self.observer {
                observer.sent(message, own, step, send, now);
            }
            if !is_held {
                self.start(message, step.sends.len());
            }
        }
        self.messages += step.sends.len() as u64;
        let (mut receives, mut intake) = (0, 0.0);
        for write in &step.writes {
            let Source::Message { from, tag } = write.source else { continue };
            let message = self.matching.post((from, own, tag), RECEIVER, index as u32);
            if self.matching.messages[message as usize].has_arrived {
                let wait =
                    self.ports.book(self.departures[message as usize].last_link, RECEIVER, now);
                intake = if wait > intake { wait } else { intake };
                self.matching.release(message);
                continue;
            }
            receives += 1;
            if write.span.mode().waits(buffered.is_some())
                && let Some(departure) = self.departures.get_mut(message as usize)
                && departure.is_held
            {
                departure.is_held = false;
                self.start(message, 1);
            }
        }
        if intake > 0.0 {
            receives += 1;
            self.fluid.send(INTAKE | index as u32, &Route::default(), 0.0, intake);
        }
        let mut combining = 0.0;
        if hardware.gamma > 0.0 {
            for write in step.writes.iter().filter(|write| write.merge != Merge::Overwrite) {
                combining += self.bytes_in(&write.span) * hardware.gamma;
            }
        }
        let lane = &mut self.lanes[index];
        (lane.receives, lane.combining) = (receives, combining);
        lane.pending = step.sends.len() as u32 + receives + u32::from(combining > 0.0);
        if lane.pending == 0 {
            self.ready.push(index as u32);
        } else if receives == 0 && combining > 0.0 {
            lane.timed = lane.chain;
            self.combine(index);
        }
    }

    /// Sends off one of some `sends`, as soon as its port is free.
    #[inline(always)]
    fn start(&mut self, message: u32, sends: usize) {
        let (departure, now) = (&mut self.departures[message as usize], self.fluid.now);
        let (from, to, card) = (departure.from, departure.to, departure.card.map(usize::from));
        let (alpha, achieved) = (self.setup.hardware.alpha, &self.routes.fabric.achieved);
        let route = self.routes.between(&mut self.fluid, from as usize, to as usize, card);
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

    /// A participant combines for one lane at a time, once all of that step's receives are in.
    fn combine(&mut self, index: usize) {
        let lane = &mut self.lanes[index];
        let until = &mut self.combining_until[lane.cursor.participant()];
        let seconds = (*until - self.fluid.now).max(0.0) + lane.combining;
        *until = self.fluid.now + seconds;
        if let Some(observer) = &mut self.observer {
            observer.combined(lane.cursor.participant(), *until - lane.combining, *until);
        }
        lane.timed.parts.combining += seconds;
        self.fluid.send(TIMER | index as u32, &Route::default(), 0.0, seconds);
    }

    #[inline(always)]
    fn arrive(&mut self, arrival: &Arrival) {
        let mut chain = Chain::default();
        if arrival.token & TIMER != 0 {
            let index = arrival.token & !TIMER;
            chain.set(&self.lanes[index as usize].timed);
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
                return self.fluid.send(QUEUED | arrival.token, &Route::default(), 0.0, wait);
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
        self.fluid.send(FLYING | arrival.token, &Route::default(), 0.0, flight);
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
            lane.timed.set(chain);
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
