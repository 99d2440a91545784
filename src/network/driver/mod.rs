//! Follows a schedule through the network. Each lane goes on as soon as its own step has ended.

mod chain;
mod matching;
mod messages;
mod period;

pub use chain::Chain;
pub use matching::{RECEIVER, SENDER};
pub use period::FEWEST_STEPS;

use super::Progress;
use super::budget::cancelled;
use super::fluid::{Arrival, Fluid};
use super::kept::Kept;
use super::ports::Ports;
use super::refusals::{FORECAST_EFFORT, check_flows, check_forecast, too_many_flows};
use super::routes::Routes;
use super::timeline::Recorder;
use crate::algorithms::{Plan, Setup};
use crate::base::error::{Code, Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::cost::Observer;
use crate::schedule::{Cursor, Layout, Merge, Schedule, Source, Span, Step, awaited_lane};
use crate::topology::{Fabric, Identity};
use matching::{Matching, NOBODY};
use messages::{Departure, INTAKE, TIMER};
use period::Watch;
use std::mem::take;

/// The effort between two reports of progress: about a millisecond.
pub const REPORT_EFFORT: u64 = 100_000;
/// Up to this many chunks, their offsets are worked out beforehand.
const MOST_TABLED_CHUNKS: usize = 1 << 16;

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
    /// What led to the start of its step.
    chain: Chain,
}

pub struct Driver<'a> {
    schedule: &'a Schedule,
    pub layout: Layout,
    setup: &'a Setup,
    pub fabric: Fabric,
    identity: Option<Identity>,
    pub fluid: Fluid,
    pub routes: Routes,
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
    /// What leads to the end of each lane's timer.
    timed: Vec<Chain>,
    /// Lanes whose step has ended.
    ready: Vec<u32>,
    /// How many lanes wait for others.
    held: usize,
    next_report: u64,
    offsets: Vec<f64>,
    combining_until: Vec<f64>,
    watch: Watch,
}

impl Drop for Driver<'_> {
    fn drop(&mut self) {
        let (routes, fluid) = (take(&mut self.routes), take(&mut self.fluid));
        Kept { identity: self.identity.take(), routes, fluid }.keep();
    }
}

impl<'a> Driver<'a> {
    /// A driver at the start of a plan that is within the limits.
    pub fn new(setup: &'a Setup, plan: &'a Plan) -> Result<Self> {
        let (schedule, layout) = (&plan.schedule, plan.layout(setup, setup.elements));
        schedule.check_limits(msg!("a simulation"))?;
        check_flows(schedule)?;
        let fabric = setup.fabric(schedule)?;
        let identity = fabric.identity();
        let Kept { routes, fluid, .. } = (identity.as_ref().and_then(Kept::take))
            .unwrap_or_else(|| Kept { routes: Routes::new(&fabric), ..Kept::default() });
        let (participants, width, chunks) =
            (schedule.participants(), schedule.lanes.len(), layout.split.chunks());
        let lane = |index: usize| {
            let chain = Chain { origin: (index / width) as u32, ..Chain::default() };
            Lane {
                cursor: Cursor::new(index / width, index % width),
                tick: 0,
                held: None,
                is_late: true,
                pending: 1,
                receives: 0,
                combining: 0.0,
                chain,
            }
        };
        let tabled = if chunks <= MOST_TABLED_CHUNKS { chunks + 1 } else { 0 };
        Ok(Self {
            schedule,
            setup,
            identity,
            fluid,
            routes,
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
            timed: Vec::new(),
            ready: Vec::new(),
            held: 0,
            next_report: REPORT_EFFORT,
            offsets: (0..tabled)
                .map(|chunk| layout.bytes_in(&Span::chunks(0..chunk)) as f64)
                .collect(),
            combining_until: vec![0.0; participants],
            watch: Watch::default(),
            layout,
            fabric,
        })
    }

    pub fn run(&mut self, progress: Progress) -> Result<()> {
        let mut delays = vec![0.0; self.schedule.participants()];
        self.setup.network.impairments.late.iter().for_each(|&(rank, delay)| delays[rank] = delay);
        let start = self.fabric.achieved.filter(|_| self.schedule.messages() > 0);
        let start = start.map_or(0.0, |achieved| achieved.start);
        for index in 0..self.lanes.len() {
            let (mut chain, late) =
                (self.lanes[index].chain, delays[index / self.schedule.lanes.len()]);
            (chain.parts.late, chain.parts.startup, chain.delays) = (late, start, start as f32);
            self.timed.push(chain);
            self.fluid.wait(TIMER | index as u32, late + start);
        }
        let (mut arrivals, mut step) = (Vec::new(), Step::default());
        let is_watched = self.may_skip();
        while self.fluid.advance(&mut arrivals) {
            if self.fluid.now + self.watch.skipped > self.deadline {
                break;
            }
            for arrival in &arrivals {
                self.arrive(arrival);
            }
            loop {
                if self.effort() >= self.next_report {
                    self.report(progress)?;
                }
                let Some(index) = self.ready.pop() else { break };
                self.watch.see_step(index);
                self.next_step(index as usize, &mut step);
            }
            if is_watched && self.lanes[0].tick >= self.watch.due {
                self.look_for_period();
            }
        }
        self.fluid.now += self.watch.skipped;
        if self.fluid.now > self.deadline || self.lanes.iter().all(|lane| lane.tick == usize::MAX) {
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
        let followed = self.messages - self.watch.skipped_messages;
        self.fluid.effort() + 8 * followed + self.fluid.hops_in_use as u64
    }

    fn report(&mut self, progress: Progress) -> Result<()> {
        self.next_report = self.effort() + REPORT_EFFORT;
        if self.fluid.hops_in_use > limits::HOPS || self.fluid.used.len() as u64 > limits::FLOWS {
            return Err(too_many_flows("ranks"));
        }
        if self.effort() > FORECAST_EFFORT {
            let work = self.fluid.foreseen_effort() + 16 * self.messages;
            check_forecast("ranks", work, [self.messages, self.schedule.messages()])?;
        }
        let done = self.arrived as f64 / self.schedule.messages().max(self.arrived + 1) as f64;
        let ticks = self.lanes.iter().map(|lane| lane.tick.saturating_add(1));
        self.fluid.weigh_tolerance(done, || ticks.max().unwrap_or(1).min(self.schedule.ticks()));
        if progress(done) { Ok(()) } else { Err(cancelled()) }
    }

    /// How many times slower a pipe is than it should be.
    pub fn slowdown(&self, pipe: usize) -> f64 {
        self.fabric.slowdown(self.routes.links[pipe].0)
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
        let is_going = lane.cursor.advance(self.schedule, &self.layout, step);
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
            self.fluid.wait(INTAKE | index as u32, intake);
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
            self.timed[index] = lane.chain;
            self.combine(index);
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
        self.timed[index].parts.combining += seconds;
        self.fluid.wait(TIMER | index as u32, seconds);
    }
}
