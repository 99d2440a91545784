//! α occupies a port. A message starts once the port that it leaves by and the one that it enters by
//! are both free, and holds the two for α. Of several that could start, the lowest in order does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A port that is free this soon is free now: the two times are one sum, added in another order.
const SAME_MOMENT: f64 = 1.0 + 1e-13;
const NO_PORT: u32 = u32::MAX;

/// A message that wants to start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    order: u64,
    message: u32,
    ports: [u32; 2],
    /// The port whose queue it was last in.
    queued_at: u32,
}

#[derive(Default)]
struct Port {
    free_at: f64,
    /// The messages that want it, wherever they are queued.
    claims: u32,
    has_alarm: bool,
    queue: BinaryHeap<Reverse<Claim>>,
}

#[derive(Default)]
pub struct Ports {
    /// The messages that have just started.
    pub started: Vec<u32>,
    /// The ports that must be woken, and when.
    pub alarms: Vec<(u32, f64)>,
    /// A measure of the work done in queues.
    pub effort: u64,
    /// Two for each link: its sender's and its receiver's.
    ports: Vec<Port>,
    fresh: Vec<Claim>,
    due: BinaryHeap<Reverse<Claim>>,
}

impl Ports {
    /// Asks for the ports on a message's first link and on its last.
    #[inline(always)]
    pub fn claim(&mut self, message: u32, [first, last]: [u32; 2], order: u64) {
        let ports = [2 * first, 2 * last + 1];
        for port in ports {
            if port as usize >= self.ports.len() {
                self.ports.resize_with(port as usize + 1, Port::default);
            }
            self.ports[port as usize].claims += 1;
        }
        self.fresh.push(Claim { order, message, ports, queued_at: NO_PORT });
    }

    /// Lets the first in a port's queue try again.
    pub fn wake(&mut self, port: u32) {
        let port = &mut self.ports[port as usize];
        port.has_alarm = false;
        if let Some(first) = port.queue.pop() {
            self.due.push(first);
        }
    }

    /// Starts every message that can start now.
    pub fn dispatch(&mut self, now: f64, alpha: f64) {
        let soon = now * SAME_MOMENT;
        for at in 0..self.fresh.len() {
            let claim = self.fresh[at];
            let (out, into) =
                (&self.ports[claim.ports[0] as usize], &self.ports[claim.ports[1] as usize]);
            // Most messages have their ports to themselves, and need no place in the order.
            match out.claims + into.claims == 2 && out.free_at <= soon && into.free_at <= soon {
                true => self.start(claim, now + alpha),
                false => self.due.push(Reverse(claim)),
            }
        }
        self.fresh.clear();
        while let Some(Reverse(claim)) = self.due.pop() {
            self.effort += 16;
            let [out, into] = claim.ports;
            let is_out_later =
                self.ports[out as usize].free_at >= self.ports[into as usize].free_at;
            let later = if is_out_later { out } else { into };
            let port = &mut self.ports[later as usize];
            if port.free_at <= soon {
                self.start(claim, now + alpha);
            } else {
                port.queue.push(Reverse(Claim { queued_at: later, ..claim }));
                self.set_alarm(later);
            }
            match self.ports.get(claim.queued_at as usize) {
                Some(port) if port.free_at <= soon => self.wake(claim.queued_at),
                Some(_) => self.set_alarm(claim.queued_at),
                None => {}
            }
        }
    }

    #[inline(always)]
    fn start(&mut self, claim: Claim, until: f64) {
        for port in claim.ports {
            let port = &mut self.ports[port as usize];
            (port.free_at, port.claims) = (until, port.claims - 1);
        }
        self.started.push(claim.message);
    }

    fn set_alarm(&mut self, index: u32) {
        let port = &mut self.ports[index as usize];
        if !port.has_alarm && !port.queue.is_empty() {
            port.has_alarm = true;
            self.alarms.push((index, port.free_at));
        }
    }
}
