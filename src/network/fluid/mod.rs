//! Messages as fluids: each waits out a delay, and then drains through all links of its route at once.
//!
//! This is the simulator's inner loop. It sets fields one by one and compares floats by hand, because
//! in wasm a large copy and `f64::max` are each a call.

mod cohort;
mod event_queue;
mod flow;
mod heap;
mod sharing;
mod tolerance;

pub use flow::{Arrival, Pipe, Route, Use};

use super::ports::NO_LINK;
use cohort::Solutions;
use event_queue::EventQueue;
use flow::{Flows, State};
use sharing::Sharing;
use tolerance::Tolerance;

/// Times this close are one moment: they are the same sum, added in another order.
const SAME_MOMENT: f64 = 1.0 + 1e-14;

#[derive(Default)]
pub struct Fluid {
    pub now: f64,
    pub pipes: Vec<Pipe>,
    /// The links of all routes, one route after another.
    pub hops: Vec<Use>,
    /// How many of those the flows are using.
    pub hops_in_use: usize,
    /// How many all flows so far have used, as the size of the job.
    hops_sent: u64,
    /// The pipes that have had flows, in the order of their first.
    pub used: Vec<u32>,
    pub tolerance: Tolerance,
    /// The lowest rate of the flows that have ended since the last sharing-out.
    slowest_ended: f64,
    /// How often rates have changed while some flows were not new.
    partial_solves: u64,
    solutions: Solutions,
    /// The flows whose rates were recalled. There are no others, and their links do not list them.
    cohort: Vec<u32>,
    flows: Flows,
    event_queue: EventQueue,
    sharing: Sharing,
    /// The flows that were alone until the latest set out.
    joined: Vec<u32>,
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

    /// The same links and routes before any flow, with the rates that have been worked out on them.
    pub fn emptied(mut self) -> Self {
        for &link in &self.used {
            let pipe = &mut self.pipes[link as usize];
            *pipe = Pipe::new(pipe.capacity);
        }
        Self { pipes: self.pipes, hops: self.hops, solutions: self.solutions, ..Self::default() }
    }

    /// Each flow's token, the time until it starts, and the time that the rest of it would take alone.
    pub fn under_way(&self) -> impl Iterator<Item = (u32, [f64; 2])> {
        let flows = self.flows.all.iter().zip(&self.flows.states);
        flows.filter(|flow| *flow.1 != State::Ended).map(|(flow, &state)| {
            let left = if flow.bytes > 0.0 {
                flow.left_at(state, self.now) / flow.route.rate
            } else {
                0.0
            };
            (flow.token, [flow.started - self.now, left])
        })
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
        for (flow, &state) in self.flows.all.iter_mut().zip(&self.flows.states) {
            let first = kept.len() as u32;
            if state != State::Ended {
                kept.extend_from_slice(&self.hops[flow.route.hops()]);
            }
            (flow.route.first, flow.route.end) = (first, kept.len() as u32);
        }
        (self.hops, self.solutions) = (kept, Solutions::default());
    }

    /// Has a token arrive after a delay.
    pub fn wait(&mut self, token: u32, delay: f64) {
        self.send(token, &Route::default(), 0.0, delay);
    }

    /// Starts a flow now, and gives its number.
    pub fn send(&mut self, token: u32, route: &Route, bytes: f64, delay: f64) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| self.flows.add());
        let hops = if bytes > 0.0 { route.hops() } else { 0..0 };
        let (count, started) = (hops.len(), self.now + delay);
        let mut is_alone = count > 0;
        if is_alone && !self.cohort.is_empty() {
            self.list_cohort();
        }
        (self.hops_in_use, self.hops_sent) =
            (self.hops_in_use + count, self.hops_sent + count as u64);
        let (pipes, states) = (&mut self.pipes[..], &self.flows.states[..]);
        for hop in &self.hops[hops] {
            let pipe = &mut pipes[hop.other as usize];
            if pipe.bytes == 0.0 {
                self.used.push(hop.other);
            }
            (pipe.booked, pipe.bytes) = (pipe.booked + 1, pipe.bytes + bytes * hop.share);
            if pipe.booked == 1 {
                pipe.opener.other = index;
                continue;
            }
            is_alone = false;
            if pipe.booked == 2 && states[pipe.opener.other as usize] == State::Alone {
                self.joined.push(pipe.opener.other);
            }
        }
        if !self.joined.is_empty() {
            for at in 0..self.joined.len() {
                self.expect_company(self.joined[at]);
            }
            self.joined.clear();
        }
        let (flow, state) = self.flows.get(index);
        (flow.route, flow.rate, flow.slowest) = (*route, 0.0, (f64::INFINITY, route.narrowest));
        (flow.route.end, *state) =
            (route.first + count as u32, if is_alone { State::Alone } else { State::Delayed });
        (flow.token, flow.bytes, flow.delay, flow.started) = (token, bytes, delay, started);
        self.event_queue.add(index, if is_alone { started + bytes / route.rate } else { started });
        index
    }

    /// Takes back a flow that has not ended, and gives the bytes that it had left.
    pub fn withdraw(&mut self, index: u32) -> f64 {
        self.list_cohort();
        let (flow, state) = self.flows.get(index);
        let left = flow.left_at(*state, self.now);
        if *state == State::Delayed {
            self.started.retain(|&other| other != index);
        }
        self.event_queue.remove(index);
        self.end(index);
        left
    }

    /// Makes an ordinary flow of one that has been alone.
    fn expect_company(&mut self, index: u32) {
        let (flow, state) = self.flows.get(index);
        if *state != State::Alone {
            return;
        }
        if flow.started >= self.now {
            *state = State::Delayed;
            return self.event_queue.add(index, flow.started);
        }
        (*state, flow.rate, flow.bottleneck) =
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
        let next = self.event_queue.next_time().unwrap_or(f64::INFINITY);
        if next > self.now * SAME_MOMENT && !self.tolerance.puts_off_until(next) {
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
        let ends_cohort = !self.cohort.is_empty() && self.ends_cohort();
        for at in 0..self.due.len() {
            let index = self.due[at];
            let flow = &self.flows.all[index as usize];
            if self.flows.states[index as usize] == State::Delayed
                && flow.route.first < flow.route.end
            {
                self.started.push(index);
                if self.tolerance.is_on {
                    self.tolerance.allow(self.now, flow.bytes / flow.route.rate);
                }
            } else {
                arrivals.push(self.end(index));
            }
        }
        if ends_cohort {
            self.cohort.clear();
        }
        true
    }

    #[inline(always)]
    fn end(&mut self, index: u32) -> Arrival {
        let (flow, state) = self.flows.get(index);
        let (token, delay, mut contention) = (flow.token, flow.delay, 0.0);
        self.hops_in_use -= (flow.route.end - flow.route.first) as usize;
        let state = std::mem::replace(state, State::Ended);
        let (pipes, hops) = (&mut self.pipes[..], &self.hops[flow.route.hops()]);
        let mut is_outlived = false;
        if state == State::Draining && self.cohort.is_empty() {
            for hop in hops {
                let pipe = &mut pipes[hop.other as usize];
                (pipe.booked, pipe.flows) = (pipe.booked - 1, pipe.flows - 1);
                is_outlived |= pipe.flows > 0;
                if pipe.flows == 0 { pipe.uses.clear() } else { self.sharing.stir(hop.other) }
            }
        } else {
            // It is alone or one of a cohort, so its links have not counted it.
            for hop in hops {
                let pipe = &mut pipes[hop.other as usize];
                is_outlived |= pipe.booked > 1;
                (pipe.most_flows, pipe.booked) =
                    (pipe.most_flows.max(pipe.booked), pipe.booked - 1);
            }
        }
        let transfer = if state == State::Delayed { 0.0 } else { flow.bytes / flow.route.rate };
        if state == State::Draining {
            let seconds = self.now - flow.started;
            if (flow.was_slowed() || self.tolerance.was_used) && seconds > transfer {
                contention = seconds - transfer;
                self.pipes[flow.slowest.1 as usize].delay += contention;
            }
            self.tolerance.allow(self.now, seconds);
            if flow.rate < self.slowest_ended {
                self.slowest_ended = flow.rate;
            }
        }
        // While a link may still list it, its place cannot be reused.
        if is_outlived { &mut self.ended } else { &mut self.free }.push(index);
        Arrival { token, narrowest: flow.route.narrowest, delay, transfer, contention }
    }

    /// Has the links of some flows count them and list them.
    fn list(&mut self, flows: &[u32], is_news: bool) {
        for &index in flows {
            for hop in &self.hops[self.flows.all[index as usize].route.hops()] {
                let (pipe, own) =
                    (&mut self.pipes[hop.other as usize], Use { other: index, share: hop.share });
                if pipe.flows == 0 {
                    pipe.opener = own;
                } else {
                    pipe.list_opener();
                    pipe.uses.push(own);
                    pipe.most_flows = pipe.most_flows.max(pipe.flows + 1);
                    if is_news {
                        self.sharing.stir(hop.other);
                    }
                }
                pipe.flows += 1;
            }
        }
    }

    /// Works out the rates that some new flows, and those that have ended, may have changed.
    fn solve(&mut self, started: &[u32]) {
        self.list(started, true);
        let (pipes, flows) = (&mut self.pipes, &mut self.flows);
        if self.tolerance.is_on && self.sharing.is_widely_stirred(self.hops_in_use) {
            // No flow is affected that is slower than all that have ended, and than any new one can be.
            let mut floor = self.slowest_ended;
            for &index in started {
                flows.states[index as usize] = State::Rising;
                for hop in &self.hops[flows.all[index as usize].route.hops()] {
                    let pipe = &pipes[hop.other as usize];
                    floor = floor.min(pipe.capacity / f64::from(pipe.flows));
                }
            }
            self.sharing.solve_from(floor, &self.used, pipes, flows, &self.hops);
        } else {
            self.sharing.solve(pipes, flows, &self.hops);
        }
    }

    fn share_out(&mut self) {
        let (mut started, mut hops) = (std::mem::take(&mut self.started), 0);
        for &index in &started {
            let flow = &mut self.flows.all[index as usize];
            (flow.left.0, flow.left.1) = (flow.bytes, self.now);
            hops += flow.route.hops().len();
        }
        self.sharing.effort += (4 * started.len() + hops) as u64;
        if hops > 0 && hops == self.hops_in_use {
            self.solve_cohort(&started);
        } else {
            self.solve(&started);
            self.partial_solves += u64::from(!self.sharing.open.is_empty());
        }
        for &index in &self.sharing.open {
            let (flow, state) = self.flows.get(index);
            *state = State::Draining;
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
        for &index in &started {
            let (flow, state) = self.flows.get(index);
            if *state == State::Delayed {
                (*state, flow.rate, flow.bottleneck) =
                    (State::Draining, flow.route.rate, flow.route.narrowest);
                self.event_queue.add(index, self.now + flow.bytes / flow.rate);
            }
        }
        started.clear();
        (self.started, self.slowest_ended) = (started, f64::INFINITY);
        self.tolerance.clear();
        if !self.ended.is_empty() {
            self.free.append(&mut self.ended);
        }
    }
}
