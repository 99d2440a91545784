//! Follows a schedule message by message through one send port and one receive port per participant.
//!
//! A message starts once both ends have reached its step and both ports are free; ties go by lane,
//! then by the sender's program order. A step combines after its last message has arrived.

use super::ends::{Channel, End, Ends, Peers, Progress};
use super::event_queue::EventQueue;
use super::{Observer, PhaseCost, add_to_phase};
use crate::base::Hardware;
use crate::base::error::{Code, Error, Result};
use crate::base::table::{Queues, key};
use crate::schedule::{Cursor, Layout, Merge, Schedule, Step, awaited_lane};
use std::mem::take;

/// A schedule's time in the textbook model.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// When the last participant ends.
    pub seconds: f64,
    /// How much later each phase ends than those before it.
    pub phases: Vec<PhaseCost>,
    /// What was sent.
    pub volume: Volume,
}

/// What a schedule sends.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Volume {
    /// All messages.
    pub messages: u64,
    /// All bytes.
    pub bytes: f64,
    /// The bytes through the busiest port.
    pub busiest: f64,
}

/// Times a schedule. Where only buffering avoids a deadlock, senders do not wait for receivers.
pub fn follow(schedule: &Schedule, layout: &Layout, hardware: Hardware) -> Result<Timing> {
    follow_with(schedule, layout, hardware, None)
}

/// [`follow`], which tells any observer all that happens.
pub(super) fn follow_with(
    schedule: &Schedule,
    layout: &Layout,
    hardware: Hardware,
    observer: Option<&mut dyn Observer>,
) -> Result<Timing> {
    let simulation = |rule| Simulation::new(schedule, layout, hardware, rule);
    let (mut rule, (mut timing, has_overtaken)) = [Rule::FirstFree, Rule::Buffered]
        .into_iter()
        .find_map(|rule| Some((rule, simulation(rule).run()?)))
        .ok_or_else(|| {
            Error::failed(Code::Deadlock, msg!("The schedule never ends, so it has no cost."))
        })?;
    // One element more in a chunk can send a rank on to another peer, and throw all out of step.
    if has_overtaken
        && !layout.is_uniform()
        && let Some((in_order, _)) = simulation(Rule::InOrder).run()
        && in_order.seconds < timing.seconds
    {
        (rule, timing) = (Rule::InOrder, in_order);
    }
    // The journal must hear only of the attempt that counts.
    if let Some(observer) = observer {
        Simulation { observer: Some(observer), ..simulation(rule) }.run();
    }
    Ok(timing)
}

/// Which message a free port starts.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// The first whose other end is ready and free.
    FirstFree,
    /// The same, but a step's sends keep their order.
    InOrder,
    /// The first whose receiver's port is free, ready or not.
    Buffered,
}

const SEND: usize = 0;
const RECEIVE: usize = 1;

/// One lane of one participant. Lanes are numbered participant by participant.
struct Lane {
    cursor: Cursor,
    phase: usize,
    /// The tick of its step; past every tick once it has ended.
    tick: usize,
    /// What its step waits for in other lanes.
    after: Vec<(usize, usize)>,
    ends: [Ends; 2],
    in_flight: usize,
    combined_bytes: u64,
    /// The journal's token for its step's first send.
    first_token: u32,
}

/// What a search of all a participant's lanes needs of each, so that it reads little memory.
#[derive(Clone, Copy, Default)]
struct Outline {
    /// The participant's lane that it waits for, if any.
    awaited: Option<u32>,
    /// For each side of its posted step, the [`bit`]s of the peers.
    peers: [u32; 2],
    /// For each side, whether any message may be able to start.
    may_start: [bool; 2],
}

fn bit(peer: usize) -> u32 {
    1 << (peer % 32)
}

enum Event {
    Arrived { lane: usize, at: usize, receiving_lane: Option<usize> },
    Combined { lane: usize },
}

struct Simulation<'a> {
    schedule: &'a Schedule,
    layout: &'a Layout,
    hardware: Hardware,
    rule: Rule,
    /// Whether a send has started before an earlier one of its step.
    has_overtaken: bool,
    observer: Option<&'a mut dyn Observer>,
    tokens: u32,
    now: f64,
    event_queue: EventQueue<Event>,
    width: usize,
    lanes: Vec<Lane>,
    outlines: Vec<Outline>,
    step: Step,
    /// The participants whose send ports, and whose receive ports, are free.
    free: [Peers; 2],
    /// The bytes through each port.
    carried: Vec<[f64; 2]>,
    messages: u64,
    combining_until: Vec<f64>,
    /// Participants whose send or receive port may be able to start a message.
    stirred: [Vec<usize>; 2],
    /// Buffered messages that arrived before their receive, by sender, receiver and tag.
    early: Queues<()>,
    phase_ends: Vec<Vec<f64>>,
}

impl<'a> Simulation<'a> {
    fn new(schedule: &'a Schedule, layout: &'a Layout, hardware: Hardware, rule: Rule) -> Self {
        let (participants, width) = (schedule.participants(), schedule.lanes.len());
        let lane = |index| Lane {
            cursor: Cursor::new(index / width, index % width),
            phase: 0,
            tick: 0,
            after: Vec::new(),
            ends: Default::default(),
            in_flight: 0,
            combined_bytes: 0,
            first_token: 0,
        };
        Self {
            schedule,
            layout,
            hardware,
            rule,
            has_overtaken: false,
            observer: None,
            tokens: 0,
            now: 0.0,
            event_queue: EventQueue::new(),
            width,
            lanes: (0..participants * width).map(lane).collect(),
            outlines: vec![Outline::default(); participants * width],
            step: Step::default(),
            free: [participants; 2].map(Peers::all),
            carried: vec![[0.0; 2]; participants],
            messages: 0,
            combining_until: vec![0.0; participants],
            stirred: Default::default(),
            early: Queues::default(),
            phase_ends: schedule.lanes.iter().map(|phases| vec![0.0; phases.len()]).collect(),
        }
    }

    fn run(mut self) -> Option<(Timing, bool)> {
        (0..self.lanes.len()).for_each(|lane| self.next_step(lane));
        let mut events = Vec::new();
        loop {
            self.start_messages();
            let Some(now) = self.event_queue.next(&mut events) else { break };
            self.now = now;
            events.drain(..).for_each(|event| self.handle(event));
        }
        self.lanes
            .iter()
            .all(|lane| lane.tick == usize::MAX)
            .then(|| (self.timing(), self.has_overtaken))
    }

    fn lanes_of(&self, participant: usize) -> std::ops::Range<usize> {
        participant * self.width..(participant + 1) * self.width
    }

    fn next_step(&mut self, index: usize) {
        let (lane, step, layout) = (&mut self.lanes[index], &mut self.step, self.layout);
        let going = lane.cursor.advance(self.schedule, layout, step);
        (lane.phase, lane.tick) = (step.phase, if going { step.tick } else { usize::MAX });
        lane.ends[SEND].refill(
            step.sends.iter().map(|send| ((send.to, send.tag), layout.bytes_in(&send.span))),
        );
        lane.ends[RECEIVE].refill(step.receives().map(|channel| (channel, 0)));
        lane.in_flight = lane.ends.iter().map(|ends| ends.in_order.len()).sum();
        let combining = step.writes.iter().filter(|write| write.merge != Merge::Overwrite);
        lane.combined_bytes = combining.map(|write| layout.bytes_in(&write.span)).sum();
        if let Some(observer) = &mut self.observer {
            lane.first_token = self.tokens;
            for send in &step.sends {
                observer.sent(self.tokens, index / self.width, step, send, self.now);
                self.tokens += 1;
            }
        }
        lane.after.clone_from(&step.after);
        let own = Some((index % self.width) as u32);
        let is_free = lane.after.is_empty();
        self.outlines[index] = Outline { awaited: own.filter(|_| !is_free), ..Outline::default() };
        if going && is_free {
            self.post(index);
        }
        let siblings = self.lanes_of(index / self.width);
        for sibling in siblings.clone() {
            if self.outlines[sibling].awaited == own {
                let tick_of = |lane: usize| self.lanes[siblings.start + lane].tick;
                let awaited = awaited_lane(&self.lanes[sibling].after, tick_of);
                self.outlines[sibling].awaited = awaited.map(|lane| lane as u32);
                if awaited.is_none() {
                    self.post(sibling);
                }
            }
        }
    }

    /// Introduces a step's sends and receives to the other ends that are already waiting.
    fn post(&mut self, lane: usize) {
        let participant = lane / self.width;
        for side in [SEND, RECEIVE] {
            for at in 0..self.lanes[lane].ends[side].in_order.len() {
                let (peer, tag) = self.lanes[lane].ends[side].in_order[at].channel;
                self.outlines[lane].peers[side] |= bit(peer);
                if self.rule == Rule::Buffered {
                    self.lanes[lane].ends[side].offer(at, Progress::Alone);
                    self.outlines[lane].may_start[side] = true;
                    if side == RECEIVE && self.early.pop(key(peer, participant, tag)).is_some() {
                        self.lanes[lane].ends[RECEIVE].start(at);
                        self.lanes[lane].in_flight -= 1;
                    }
                } else if let Some((peer_lane, peer_at)) =
                    self.waiting(peer, 1 - side, (participant, tag))
                {
                    self.lanes[lane].ends[side].offer(at, Progress::Met(peer_lane, peer_at));
                    self.lanes[peer_lane].ends[1 - side].offer(peer_at, Progress::Met(lane, at));
                    self.outlines[lane].may_start[side] = true;
                    self.outlines[peer_lane].may_start[1 - side] = true;
                }
            }
            self.stirred[side].push(participant);
        }
        if self.lanes[lane].in_flight == 0 {
            self.combine(lane);
        }
    }

    fn waiting(&self, participant: usize, side: usize, channel: Channel) -> Option<(usize, usize)> {
        let may_have = |&lane: &usize| self.outlines[lane].peers[side] & bit(channel.0) != 0;
        let mut posted = self.lanes_of(participant).filter(may_have);
        posted.find_map(|lane| Some((lane, self.lanes[lane].ends[side].first_alone(channel)?)))
    }

    fn start_messages(&mut self) {
        if self.rule == Rule::Buffered {
            // A receiver does not know who is waiting for its port, so every sender tries.
            self.stirred = [(0..self.carried.len()).collect(), Vec::new()];
        }
        let mut stirred = take(&mut self.stirred);
        for lane in 0..self.width {
            for side in [SEND, RECEIVE] {
                for &participant in &stirred[side] {
                    let lane = participant * self.width + lane;
                    if self.outlines[lane].may_start[side] && self.free[side].contains(participant)
                    {
                        self.start_first(lane, side);
                    }
                }
            }
        }
        stirred.iter_mut().for_each(Vec::clear);
        self.stirred = stirred;
    }

    /// Starts the first message on one side of a lane whose peer's port is free, as its own is.
    fn start_first(&mut self, lane: usize, side: usize) {
        let ends = &self.lanes[lane].ends[side];
        let ready = |progress| match (progress, self.rule) {
            (Progress::Met(sender, at), Rule::InOrder) if side == RECEIVE => {
                self.lanes[sender].ends[SEND].started == at
            }
            (Progress::Met(..), _) | (Progress::Alone, Rule::Buffered) => true,
            _ => false,
        };
        let first = match self.rule == Rule::InOrder && side == SEND {
            true => (ends.in_order.get(ends.started))
                .filter(|end| ready(end.progress) && self.free[RECEIVE].contains(end.channel.0))
                .map(|_| ends.started),
            false => ends.first_startable(&self.free[1 - side], ready),
        };
        let Some(at) = first else { return };
        match ends.in_order[at].progress {
            Progress::Met(sending_lane, send_at) if side == RECEIVE => {
                self.start(sending_lane, send_at, Some((lane, at)))
            }
            Progress::Met(receiving_lane, receive_at) => {
                self.start(lane, at, Some((receiving_lane, receive_at)))
            }
            _ => self.start(lane, at, None),
        }
    }

    fn start(&mut self, lane: usize, at: usize, receive: Option<(usize, usize)>) {
        let End { channel: (to, _), bytes, .. } = self.lanes[lane].ends[SEND].in_order[at];
        self.has_overtaken |= at != self.lanes[lane].ends[SEND].started;
        self.lanes[lane].ends[SEND].start(at);
        if let Some((lane, at)) = receive {
            self.lanes[lane].ends[RECEIVE].start(at);
        }
        for (participant, side) in [(lane / self.width, SEND), (to, RECEIVE)] {
            self.free[side].remove(participant);
            self.carried[participant][side] += bytes as f64;
        }
        self.messages += 1;
        if let Some(observer) = &mut self.observer {
            observer.started(self.lanes[lane].first_token + at as u32, self.now);
        }
        let seconds = self.hardware.alpha + bytes as f64 / self.hardware.bandwidth;
        self.event_queue.add(
            self.now + seconds,
            Event::Arrived { lane, at, receiving_lane: receive.map(|(lane, _)| lane) },
        );
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Combined { lane } => self.end_step(lane),
            Event::Arrived { lane, at, receiving_lane } => {
                if let Some(observer) = &mut self.observer {
                    observer.arrived(self.lanes[lane].first_token + at as u32, self.now);
                }
                let (from, (to, tag)) =
                    (lane / self.width, self.lanes[lane].ends[SEND].in_order[at].channel);
                for (participant, side) in [(from, SEND), (to, RECEIVE)] {
                    self.free[side].insert(participant);
                    self.stirred[side].push(participant);
                }
                let receiving_lane =
                    receiving_lane.or_else(|| self.deliver_buffered(to, (from, tag)));
                for lane in [Some(lane), receiving_lane].into_iter().flatten() {
                    self.lanes[lane].in_flight -= 1;
                    match &self.lanes[lane] {
                        Lane { in_flight: 0, combined_bytes, .. }
                            if *combined_bytes as f64 * self.hardware.gamma == 0.0 =>
                        {
                            self.end_step(lane)
                        }
                        Lane { in_flight: 0, .. } => self.combine(lane),
                        _ => {}
                    }
                }
            }
        }
    }

    fn deliver_buffered(&mut self, to: usize, channel: Channel) -> Option<usize> {
        let Some((lane, at)) = self.waiting(to, RECEIVE, channel) else {
            self.early.push(key(channel.0, to, channel.1), ());
            return None;
        };
        self.lanes[lane].ends[RECEIVE].start(at);
        Some(lane)
    }

    /// A participant combines for one lane at a time.
    fn combine(&mut self, lane: usize) {
        let until = &mut self.combining_until[lane / self.width];
        *until = until.max(self.now) + self.lanes[lane].combined_bytes as f64 * self.hardware.gamma;
        self.event_queue.add(*until, Event::Combined { lane });
    }

    fn end_step(&mut self, lane: usize) {
        self.phase_ends[lane % self.width][self.lanes[lane].phase] = self.now;
        if let Some(observer) = &mut self.observer {
            observer.ended(lane / self.width, self.lanes[lane].tick, self.now);
        }
        self.next_step(lane);
    }

    fn timing(&self) -> Timing {
        let (mut phases, mut seconds) = (Vec::new(), 0.0);
        for position in 0..self.phase_ends.iter().map(Vec::len).max().unwrap_or(0) {
            for (lane, ends) in self.schedule.lanes.iter().zip(&self.phase_ends) {
                if let Some(phase) = lane.get(position).filter(|phase| phase.ticks > 0) {
                    let end = ends[position].max(seconds);
                    add_to_phase(&mut phases, &phase.name, end - seconds);
                    seconds = end;
                }
            }
        }
        let bytes = self.carried.iter().map(|ports| ports[SEND]).sum();
        let busiest = self.carried.iter().flatten().copied().fold(0.0, f64::max);
        Timing { seconds, phases, volume: Volume { messages: self.messages, bytes, busiest } }
    }
}
