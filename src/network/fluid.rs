//! Messages as fluids: each waits out a delay, and then drains through all links of its route at once.
//!
//! This is the simulator's inner loop. It sets fields one by one and compares floats by hand, because
//! in wasm a large copy and `f64::max` are each a call.

use super::event_queue::EventQueue;
use super::ports::NO_LINK;
use super::sharing::Sharing;
use std::ops::Range;

/// Times this close are one moment: they are the same sum, added in another order.
const SAME_MOMENT: f64 = 1.0 + 1e-14;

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
    /// Where its links are in [`Fluid::hops`]. Those without a limit are left out.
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
    booked: u32,
    /// The flow that found it empty. It only goes into `uses` when another joins it.
    opener: Use,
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
    pub state: State,
    pub rate: f64,
    pub next_rate: f64,
    /// A full link on which no flow is faster.
    pub bottleneck: u32,
    /// Its lowest rate so far, and its bottleneck then.
    slowest: (f64, u32),
    token: u32,
    bytes: f64,
    /// The bytes that were left at some time, and that time.
    left: (f64, f64),
    delay: f64,
    started: f64,
}

impl Flow {
    #[inline(always)]
    fn was_slowed(&self) -> bool {
        self.slowest.0 * SAME_MOMENT < self.route.rate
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

#[derive(Default)]
pub struct Fluid {
    pub now: f64,
    pub pipes: Vec<Pipe>,
    /// The links of all routes, one route after another.
    pub hops: Vec<Use>,
    /// How many of those the flows are using.
    pub hops_in_use: usize,
    flows: Vec<Flow>,
    event_queue: EventQueue,
    sharing: Sharing,
    due: Vec<u32>,
    started: Vec<u32>,
    ended: Vec<u32>,
    free: Vec<u32>,
}

impl Fluid {
    /// Links and flows looked at so far, as a measure of work that is the same on every machine.
    #[inline(always)]
    pub fn effort(&self) -> u64 {
        self.sharing.effort
    }

    /// Makes a route of the hops from `first` on.
    pub fn close_route(&mut self, first: usize, latency: f64) -> Route {
        let (mut rate, mut narrowest, mut end) = (f64::INFINITY, 0, first);
        for at in first..self.hops.len() {
            let hop = self.hops[at];
            let capacity = self.pipes[hop.other as usize].capacity;
            if capacity < rate * hop.share {
                (rate, narrowest) = (capacity / hop.share, hop.other);
            }
            self.hops[end] = hop;
            end += usize::from(capacity < f64::INFINITY);
        }
        self.hops.truncate(end);
        Route { first: first as u32, end: end as u32, latency, rate, narrowest, ends: [NO_LINK; 2] }
    }

    /// Keeps only the hops of the flows that have not ended. Any other route is then void.
    pub fn forget_routes(&mut self) {
        let mut kept = Vec::new();
        for flow in self.flows.iter_mut().filter(|flow| flow.state != State::Ended) {
            let first = kept.len() as u32;
            kept.extend_from_slice(&self.hops[flow.route.hops()]);
            (flow.route.first, flow.route.end) = (first, kept.len() as u32);
        }
        self.hops = kept;
    }

    /// Starts a flow now. With no bytes it is only a timer.
    #[inline(always)]
    pub fn send(&mut self, token: u32, route: &Route, bytes: f64, delay: f64) {
        let index = self.free.pop().unwrap_or_else(|| {
            self.flows.push(Flow::default());
            self.flows.len() as u32 - 1
        });
        let hops = if bytes > 0.0 { route.hops() } else { 0..0 };
        let (mut is_alone, started) = (!hops.is_empty(), self.now + delay);
        self.hops_in_use += hops.len();
        for at in hops.clone() {
            let Use { other: link, share } = self.hops[at];
            let pipe = &mut self.pipes[link as usize];
            (pipe.booked, pipe.bytes) = (pipe.booked + 1, pipe.bytes + bytes * share);
            if pipe.booked == 1 {
                pipe.opener.other = index;
                continue;
            }
            is_alone = false;
            if let (2, other) = (pipe.booked, pipe.opener.other)
                && self.flows[other as usize].state == State::Alone
            {
                self.expect_company(other);
            }
        }
        let flow = &mut self.flows[index as usize];
        (flow.route, flow.rate, flow.slowest.0) = (*route, 0.0, f64::INFINITY);
        (flow.route.end, flow.state) =
            (route.first + hops.len() as u32, if is_alone { State::Alone } else { State::Delayed });
        (flow.token, flow.bytes, flow.delay, flow.started) = (token, bytes, delay, started);
        self.event_queue.add(index, if is_alone { started + bytes / route.rate } else { started });
    }

    /// Makes an ordinary flow of one that has been alone.
    fn expect_company(&mut self, index: u32) {
        let flow = &mut self.flows[index as usize];
        if flow.started >= self.now {
            flow.state = State::Delayed;
            return self.event_queue.add(index, flow.started);
        }
        (flow.state, flow.rate, flow.bottleneck) =
            (State::Draining, flow.route.rate, flow.route.narrowest);
        flow.left = (flow.bytes, flow.started);
        for hop in &self.hops[flow.route.hops()] {
            let pipe = &mut self.pipes[hop.other as usize];
            (pipe.flows, pipe.opener) = (1, Use { other: index, share: hop.share });
        }
    }

    /// Goes on to the next moment at which anything happens, if there is one, and lists what arrives then.
    pub fn advance(&mut self, arrivals: &mut Vec<Arrival>) -> bool {
        arrivals.clear();
        // Rates only matter once time passes, so all that happens in one moment is shared out together.
        if self.event_queue.next_time().is_none_or(|next| next > self.now * SAME_MOMENT) {
            self.share_out();
        }
        let Some(next) = self.event_queue.next_time() else { return false };
        let before = self.now;
        if next > self.now * SAME_MOMENT {
            self.now = next;
        }
        self.due.clear();
        self.event_queue.take(self.now * SAME_MOMENT, &mut self.due);
        if self.due.is_empty() {
            // Every flow that was due then has moved.
            self.now = before;
        }
        for at in 0..self.due.len() {
            let index = self.due[at];
            let flow = &self.flows[index as usize];
            if flow.state == State::Delayed && flow.route.first < flow.route.end {
                self.started.push(index);
            } else {
                arrivals.push(self.end(index));
            }
        }
        true
    }

    #[inline(always)]
    fn end(&mut self, index: u32) -> Arrival {
        let flow = &mut self.flows[index as usize];
        let (token, delay, mut contention) = (flow.token, flow.delay, 0.0);
        self.hops_in_use -= (flow.route.end - flow.route.first) as usize;
        let (state, mut is_listed) = (std::mem::replace(&mut flow.state, State::Ended), false);
        for hop in &self.hops[flow.route.hops()] {
            let pipe = &mut self.pipes[hop.other as usize];
            pipe.booked -= 1;
            if state == State::Alone {
                continue;
            }
            pipe.flows -= 1;
            if pipe.flows == 0 {
                pipe.uses.clear();
            } else {
                is_listed = true;
                self.sharing.stir(hop.other);
            }
        }
        let transfer = if state == State::Delayed { 0.0 } else { flow.bytes / flow.route.rate };
        if flow.was_slowed() && self.now - flow.started > transfer {
            contention = self.now - flow.started - transfer;
            self.pipes[flow.slowest.1 as usize].delay += contention;
        }
        // While a link still lists it, its place cannot be reused.
        if is_listed { &mut self.ended } else { &mut self.free }.push(index);
        Arrival { token, narrowest: flow.route.narrowest, delay, transfer, contention }
    }

    fn share_out(&mut self) {
        for &index in &self.started {
            let flow = &mut self.flows[index as usize];
            (flow.left.0, flow.left.1) = (flow.bytes, self.now);
            for hop in &self.hops[flow.route.hops()] {
                let (pipe, own) =
                    (&mut self.pipes[hop.other as usize], Use { other: index, share: hop.share });
                if pipe.flows == 0 {
                    pipe.opener = own;
                } else {
                    pipe.list_opener();
                    pipe.uses.push(own);
                    pipe.most_flows = pipe.most_flows.max(pipe.flows + 1);
                    self.sharing.stir(hop.other);
                }
                pipe.flows += 1;
            }
            self.sharing.effort += u64::from(4 + flow.route.end - flow.route.first);
        }
        for &index in self.sharing.solve(&mut self.pipes, &mut self.flows, &self.hops) {
            let flow = &mut self.flows[index as usize];
            flow.state = State::Draining;
            if flow.next_rate != flow.rate {
                let (is_new, left) =
                    (flow.rate == 0.0, flow.left.0 - flow.rate * (self.now - flow.left.1));
                (flow.left, flow.rate) =
                    ((if left > 0.0 { left } else { 0.0 }, self.now), flow.next_rate);
                if flow.rate < flow.slowest.0 {
                    flow.slowest = (flow.rate, flow.bottleneck);
                }
                let end = self.now + flow.left.0 / flow.rate;
                if is_new {
                    self.event_queue.add(index, end)
                } else {
                    self.event_queue.shift(index, end)
                }
            }
        }
        // A new flow that the solver has not met is alone on its links.
        for &index in &self.started {
            let flow = &mut self.flows[index as usize];
            if flow.state == State::Delayed {
                (flow.state, flow.rate, flow.bottleneck) =
                    (State::Draining, flow.route.rate, flow.route.narrowest);
                self.event_queue.add(index, self.now + flow.bytes / flow.rate);
            }
        }
        self.started.clear();
        if !self.ended.is_empty() {
            self.free.append(&mut self.ended);
        }
    }
}
