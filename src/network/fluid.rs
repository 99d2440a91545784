//! Messages as fluids: each waits out a delay, and then drains through all links of its route at once.

use super::heap::Heap;
use super::sharing::Sharing;
use std::rc::Rc;

/// Times this close are one moment: they are the same sum, added in another order.
const SAME_MOMENT: f64 = 1.0 + 1e-14;

/// A flow's use of a link, seen from either of them.
#[derive(Clone, Copy)]
pub struct Use {
    /// The link, or the flow.
    pub other: u32,
    /// The part of the flow's bytes that cross the link: all, unless it is sprayed.
    pub share: f64,
}

#[derive(Default)]
pub struct Route {
    /// Its links, but for those without a limit.
    pub hops: Vec<Use>,
    pub latency: f64,
    /// The rate of a flow that has it to itself, and the link that sets it.
    pub rate: f64,
    pub narrowest: u32,
}

/// One direction of a cable.
#[derive(Default)]
pub struct Pipe {
    pub capacity: f64,
    /// Its flows, and until the next sharing-out those that have just ended.
    pub uses: Vec<Use>,
    pub flows: u32,
    pub most_flows: u32,
    pub bytes: f64,
    /// The time lost to sharing by the flows that were at their slowest here.
    pub delay: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Delayed,
    Draining,
    /// Its rate is being worked out.
    Rising,
    /// It has a new rate, which is not yet known to be fair to the rest.
    Settled,
    Ended,
}

pub struct Flow {
    pub route: Rc<Route>,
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

/// A flow that has ended, and where its time went.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub token: u32,
    pub delay: f64,
    /// What draining would have taken alone.
    pub transfer: f64,
    pub contention: f64,
}

#[derive(Default)]
pub struct Fluid {
    pub now: f64,
    pub pipes: Vec<Pipe>,
    /// The links on the routes of all flows.
    pub hops: usize,
    flows: Vec<Flow>,
    /// When each flow's delay or draining ends.
    agenda: Heap,
    sharing: Sharing,
    started: Vec<u32>,
    ended: Vec<u32>,
    free: Vec<u32>,
}

impl Fluid {
    /// Links and flows looked at so far, as a measure of work that is the same on every machine.
    pub fn effort(&self) -> u64 {
        self.sharing.effort
    }

    pub fn route(&self, mut hops: Vec<Use>, latency: f64) -> Rc<Route> {
        hops.retain(|hop| self.pipes[hop.other as usize].capacity.is_finite());
        let (mut rate, mut narrowest) = (f64::INFINITY, 0);
        for hop in &hops {
            let most = self.pipes[hop.other as usize].capacity / hop.share;
            if most < rate {
                (rate, narrowest) = (most, hop.other);
            }
        }
        Rc::new(Route { hops, latency, rate, narrowest })
    }

    /// Starts a flow now. With no bytes it is only a timer.
    #[inline(always)]
    pub fn send(&mut self, token: u32, route: Rc<Route>, bytes: f64, delay: f64) {
        self.hops += route.hops.len();
        let started = self.now + delay;
        let flow = Flow {
            route,
            state: State::Delayed,
            rate: 0.0,
            next_rate: 0.0,
            bottleneck: 0,
            slowest: (f64::INFINITY, 0),
            token,
            bytes,
            left: (bytes, started),
            delay,
            started,
        };
        let index = self.free.pop().unwrap_or(self.flows.len() as u32);
        match self.flows.get_mut(index as usize) {
            Some(slot) => *slot = flow,
            None => self.flows.push(flow),
        }
        self.agenda.set(index, started);
    }

    /// Goes on to the next moment at which anything happens, if there is one, and lists what arrives then.
    pub fn advance(&mut self, arrivals: &mut Vec<Arrival>) -> bool {
        arrivals.clear();
        // Rates only matter once time passes, so all that happens in one moment is shared out together.
        if self.agenda.least().is_none_or(|next| next > self.now * SAME_MOMENT) {
            self.share_out();
        }
        let Some(next) = self.agenda.least() else { return false };
        if next > self.now * SAME_MOMENT {
            self.now = next;
        }
        while let Some(index) = self.agenda.pop(self.now * SAME_MOMENT) {
            let flow = &self.flows[index as usize];
            if flow.state == State::Delayed && flow.bytes > 0.0 && !flow.route.hops.is_empty() {
                self.started.push(index);
            } else {
                arrivals.push(self.end(index));
            }
        }
        true
    }

    /// Starts flows that have no delay, and books what each would lose if its first rate held.
    pub fn blame_opening_rates(&mut self) {
        self.advance(&mut Vec::new());
        self.share_out();
        for flow in self.flows.iter().filter(|flow| flow.slowest.0 * SAME_MOMENT < flow.route.rate) {
            self.pipes[flow.bottleneck as usize].delay += flow.bytes / flow.rate - flow.bytes / flow.route.rate;
        }
    }

    #[inline(always)]
    fn end(&mut self, index: u32) -> Arrival {
        let flow = &mut self.flows[index as usize];
        let mut arrival = Arrival { token: flow.token, delay: flow.delay, transfer: 0.0, contention: 0.0 };
        self.hops -= flow.route.hops.len();
        if std::mem::replace(&mut flow.state, State::Ended) == State::Delayed {
            self.free.push(index);
            return arrival;
        }
        for hop in &flow.route.hops {
            let pipe = &mut self.pipes[hop.other as usize];
            pipe.flows -= 1;
            if pipe.flows == 0 { pipe.uses.clear() } else { self.sharing.stir(hop.other) }
        }
        arrival.transfer = flow.bytes / flow.route.rate;
        if flow.slowest.0 * SAME_MOMENT < flow.route.rate {
            arrival.contention = (self.now - flow.started - arrival.transfer).max(0.0);
            self.pipes[flow.slowest.1 as usize].delay += arrival.contention;
        }
        // Links may still list it, so its place is not reused yet.
        self.ended.push(index);
        arrival
    }

    fn share_out(&mut self) {
        for &index in &self.started {
            let flow = &mut self.flows[index as usize];
            for hop in &flow.route.hops {
                let pipe = &mut self.pipes[hop.other as usize];
                pipe.uses.push(Use { other: index, share: hop.share });
                pipe.flows += 1;
                pipe.most_flows = pipe.most_flows.max(pipe.flows);
                pipe.bytes += flow.bytes * hop.share;
                if pipe.flows > 1 {
                    self.sharing.stir(hop.other);
                }
            }
            self.sharing.effort += 4 + flow.route.hops.len() as u64;
        }
        let changed = self.sharing.solve(&mut self.pipes, &mut self.flows);
        for &index in changed {
            let flow = &mut self.flows[index as usize];
            flow.state = State::Draining;
            if flow.next_rate != flow.rate {
                let left = (flow.left.0 - flow.rate * (self.now - flow.left.1)).max(0.0);
                (flow.left, flow.rate) = ((left, self.now), flow.next_rate);
                if flow.rate < flow.slowest.0 {
                    flow.slowest = (flow.rate, flow.bottleneck);
                }
                self.agenda.set(index, self.now + left / flow.rate);
            }
        }
        // A new flow that the solver has not met is alone on its links.
        for &index in &self.started {
            let flow = &mut self.flows[index as usize];
            if flow.state == State::Delayed {
                (flow.state, flow.rate, flow.bottleneck) = (State::Draining, flow.route.rate, flow.route.narrowest);
                flow.left.1 = self.now;
                self.agenda.set(index, self.now + flow.bytes / flow.rate);
            }
        }
        self.started.clear();
        self.free.append(&mut self.ended);
    }
}
