//! Follows a schedule through the network. Each lane goes on as soon as its own step has ended.

use super::fluid::{Arrival, Fluid, Route};
use super::matching::{Matching, NOBODY, RECEIVER, SENDER};
use super::routes::Routes;
use super::timeline::Recorder;
use super::{Parts, Progress, too_many_flows};
use crate::error::{Code, Error, Result};
use crate::limits;
use crate::scenario::Scenario;
use crate::schedule::{Cursor, Layout, Merge, Schedule, Source, Span, Step};
use crate::topology::Fabric;

/// The effort between two reports of progress: about a millisecond.
const REPORT_EFFORT: u64 = 100_000;
/// Set in the token of a lane's timer, which is otherwise the lane.
const TIMER: u32 = 1 << 31;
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
}

impl Chain {
    /// Field by field, because a copy of the whole is a call in wasm.
    #[inline(always)]
    fn set(&mut self, other: &Self) {
        let (own, parts) = (&mut self.parts, &other.parts);
        (own.late, own.startup, own.transfer) = (parts.late, parts.startup, parts.transfer);
        (own.contention, own.combining) = (parts.contention, parts.combining);
        (self.origin, self.point, self.slowed) = (other.origin, other.point, other.slowed);
    }
}

/// Hears of every message and combination, with its time in seconds.
pub trait Journal {
    /// A message sets out. Its token is used again once it has arrived.
    fn sent(
        &mut self,
        token: u32,
        from: usize,
        step: &Step,
        send: &crate::schedule::Send,
        now: f64,
    );
    /// A message has arrived.
    fn arrived(&mut self, token: u32, now: f64);
    /// A participant combines what a step has received.
    fn combined(&mut self, participant: usize, start: f64, end: f64);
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
    scenario: &'a Scenario,
    pub fluid: Fluid,
    pub routes: Routes<'a>,
    pub recorder: Option<&'a mut Recorder>,
    pub journal: Option<&'a mut dyn Journal>,
    pub messages: u64,
    /// The chain of the lane that ends last.
    pub critical: Chain,
    matching: Matching,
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
        scenario: &'a Scenario,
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
            scenario,
            fluid: Fluid::default(),
            routes: Routes::new(fabric),
            recorder: None,
            journal: None,
            messages: 0,
            critical: Chain::default(),
            matching: Matching::new(participants),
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
        self.scenario.late.iter().for_each(|&(rank, delay)| delays[rank] = delay);
        for index in 0..self.lanes.len() {
            let lane = &mut self.lanes[index];
            (lane.timed.parts.late, lane.pending) = (delays[index / self.schedule.lanes.len()], 1);
            self.fluid.send(TIMER | index as u32, &Route::default(), 0.0, lane.timed.parts.late);
        }
        let (mut arrivals, mut step, mut arrived) = (Vec::new(), Step::default(), 0);
        while self.fluid.advance(&mut arrivals) {
            for arrival in &arrivals {
                self.arrive(arrival);
            }
            arrived += arrivals.len() as u64;
            loop {
                if self.fluid.effort() + 8 * self.messages + self.fluid.hops_in_use as u64
                    >= self.next_report
                {
                    self.report(arrived, progress)?;
                }
                let Some(index) = self.ready.pop() else { break };
                self.next_step(index as usize, &mut step);
            }
        }
        match self.lanes.iter().all(|lane| lane.tick == usize::MAX) {
            true => Ok(()),
            false => Err(Error::failed(
                Code::Deadlock,
                "The schedule never ends, so it has no time.".into(),
            )),
        }
    }

    fn report(&mut self, arrived: u64, progress: Progress) -> Result<()> {
        self.next_report =
            self.fluid.effort() + 8 * self.messages + self.fluid.hops_in_use as u64 + REPORT_EFFORT;
        if self.fluid.hops_in_use > limits::HOPS || self.routes.links.len() as u64 > limits::FLOWS {
            return Err(too_many_flows());
        }
        match progress(arrived.min(self.messages) as f64 / self.schedule.messages().max(1) as f64) {
            true => Ok(()),
            false => Err(Error::failed(Code::Cancelled, "It was cancelled.".into())),
        }
    }

    /// How many times slower a pipe is than it should be.
    pub fn slowdown(&self, pipe: usize) -> f64 {
        self.routes.fabric.slowdown(self.routes.links[pipe].0)
    }

    #[inline(always)]
    fn bytes_in(&self, span: &Span) -> f64 {
        if self.offsets.is_empty() {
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
            if step.after.iter().all(|&(lane, tick)| self.lanes[first + lane].tick > tick)
                && let Some(step) = self.lanes[sibling].held.take()
            {
                (self.lanes[sibling].chain, self.held) = (self.lanes[index].chain, self.held - 1);
                self.post(sibling, &step);
            }
        }
    }

    fn post(&mut self, index: usize, step: &Step) {
        let (own, hardware) = (self.lanes[index].cursor.participant(), &self.scenario.hardware);
        for send in &step.sends {
            let message = self.matching.post((own, send.to, send.tag), SENDER, index as u32);
            let bytes = self.bytes_in(&send.span);
            let route = self.routes.between(&mut self.fluid, own, send.to, send.card);
            self.fluid.send(message, route, bytes, hardware.alpha + route.latency);
            if let Some(journal) = &mut self.journal {
                journal.sent(message, own, step, send, self.fluid.now);
            }
        }
        let mut receives = 0;
        for write in &step.writes {
            let Source::Message { from, tag } = write.source else { continue };
            let message = self.matching.post((from, own, tag), RECEIVER, index as u32);
            match self.matching.messages[message as usize].has_arrived {
                true => self.matching.release(message),
                false => receives += 1,
            }
        }
        let mut combining = 0.0;
        if hardware.gamma > 0.0 {
            for write in step.writes.iter().filter(|write| write.merge != Merge::Overwrite) {
                combining += self.bytes_in(&write.span) * hardware.gamma;
            }
        }
        self.messages += step.sends.len() as u64;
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

    /// A participant combines for one lane at a time, once all of that step's receives are in.
    fn combine(&mut self, index: usize) {
        let lane = &mut self.lanes[index];
        let until = &mut self.combining_until[lane.cursor.participant()];
        let seconds = (*until - self.fluid.now).max(0.0) + lane.combining;
        *until = self.fluid.now + seconds;
        if let Some(journal) = &mut self.journal {
            journal.combined(lane.cursor.participant(), *until - lane.combining, *until);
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
        let message = &mut self.matching.messages[arrival.token as usize];
        message.has_arrived = true;
        let [sender, receiver] = message.lanes;
        // The sender's step cannot have ended, so its chain is still the one that this message set out with.
        chain.set(&self.lanes[sender as usize].chain);
        chain.parts.startup += arrival.delay;
        chain.parts.transfer += arrival.transfer;
        chain.parts.contention += arrival.contention;
        if !self.scenario.slow.is_empty()
            && arrival.transfer > 0.0
            && self.slowdown(arrival.narrowest as usize) > 1.0
        {
            chain.slowed = (
                arrival.narrowest,
                chain.slowed.1 + (arrival.transfer + arrival.contention) as f32,
            );
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.arrive([sender, receiver], self.fluid.now, *arrival);
        }
        if let Some(journal) = &mut self.journal {
            journal.arrived(arrival.token, self.fluid.now);
        }
        self.count_down(sender, &chain);
        if receiver != NOBODY {
            self.matching.release(arrival.token);
            self.count_down(receiver, &chain);
            let lane = &mut self.lanes[receiver as usize];
            lane.receives -= 1;
            if lane.receives == 0 && lane.combining > 0.0 {
                lane.timed.set(&chain);
                self.combine(receiver as usize);
            }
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
