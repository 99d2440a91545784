//! Flows, their routes, and the links that they drain through.

use super::SAME_MOMENT;
use std::ops::Range;

/// A flow's use of a link, seen from either of them.
#[derive(Clone, Copy, Default)]
pub struct Use {
    /// The link, or the flow.
    pub other: u32,
    /// The part of the flow's bytes that cross the link: all, unless it is sprayed.
    pub share: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Route {
    /// Where its links are in [`super::Fluid::hops`]. Those without a limit are left out.
    pub first: u32,
    pub end: u32,
    pub latency: f64,
    /// The rate of a flow that has it to itself, and the link that sets it.
    pub rate: f64,
    pub narrowest: u32,
    /// Its first link and its last, whose ports it needs.
    pub ends: [u32; 2],
}

impl Route {
    #[inline(always)]
    pub fn hops(&self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

/// One direction of a cable.
#[derive(Default)]
pub struct Pipe {
    /// The flows that are draining through it, and the most that there have been.
    pub flows: u32,
    pub most_flows: u32,
    /// The flows that have set out for it and not ended.
    pub(super) booked: u32,
    /// The flow that found it empty. It only goes into `uses` when another joins it.
    pub(super) opener: Use,
    pub bytes: f64,
    pub capacity: f64,
    /// Its flows, and until the next sharing-out those that have just ended.
    pub uses: Vec<Use>,
    /// The time lost to sharing by the flows that were at their slowest here.
    pub delay: f64,
}

impl Pipe {
    pub fn new(capacity: f64) -> Self {
        Self { capacity, most_flows: 1, ..Self::default() }
    }

    pub(super) fn forget_ended(&mut self, states: &[State]) {
        if self.uses.len() > self.flows as usize {
            self.uses.retain(|each| states[each.other as usize] != State::Ended);
        }
    }

    #[inline(always)]
    pub fn list_opener(&mut self) {
        if self.uses.is_empty() {
            self.uses.push(self.opener);
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Delayed,
    /// No other flow has set out for any of its links, so its end is known from the start and its
    /// links do not count it. It becomes an ordinary flow as soon as another sets out for one.
    Alone,
    Draining,
    /// Its rate is being worked out.
    Rising,
    /// It has a new rate, which is not yet known to be fair to the rest.
    Settled,
    Ended,
}

#[derive(Clone, Default)]
pub struct Flow {
    pub route: Route,
    pub rate: f64,
    pub next_rate: f64,
    /// A full link on which no flow is faster.
    pub bottleneck: u32,
    /// Its lowest rate so far, and its bottleneck then.
    pub slowest: (f64, u32),
    pub token: u32,
    pub bytes: f64,
    /// The bytes that were left at some time, and that time.
    pub left: (f64, f64),
    pub delay: f64,
    pub started: f64,
    /// Its place among the flows that started with it.
    pub position: u32,
}

impl Flow {
    #[inline(always)]
    pub fn was_slowed(&self) -> bool {
        self.slowest.0 * SAME_MOMENT < self.route.rate
    }

    /// The bytes that have yet to drain.
    pub fn left_at(&self, state: State, now: f64) -> f64 {
        match state {
            State::Draining => self.left.0 - self.rate * (now - self.left.1),
            State::Alone if now > self.started => {
                self.bytes - self.route.rate * (now - self.started)
            }
            _ => self.bytes,
        }
    }
}

/// Flows by number. Their states are apart, since the solver reads many more of those.
#[derive(Default)]
pub struct Flows {
    pub all: Vec<Flow>,
    pub states: Vec<State>,
}

impl Flows {
    #[inline(always)]
    pub fn get(&mut self, index: u32) -> (&mut Flow, &mut State) {
        (&mut self.all[index as usize], &mut self.states[index as usize])
    }

    /// Makes room for one more, and gives its number.
    pub fn add(&mut self) -> u32 {
        self.all.push(Flow::default());
        self.states.push(State::default());
        self.all.len() as u32 - 1
    }
}

/// A flow that has ended, and where its time went.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    pub token: u32,
    /// The link that set its pace when alone.
    pub narrowest: u32,
    pub delay: f64,
    /// What draining would have taken alone.
    pub transfer: f64,
    pub contention: f64,
}
