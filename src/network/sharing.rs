//! Max-min fair rates, worked out again only for the flows that a change reaches.
//!
//! Rates are max-min fair exactly when each flow has a bottleneck: a full link on which no flow is
//! faster. So the flows next to a change are filled up like water while all others keep their rates,
//! and any of those others that is left without a bottleneck, or spoils one, joins the next try.

use super::fluid::{Flow, Pipe, State, Use};
use super::heap::Heap;

/// Rates within this share of each other are equal.
const SLACK: f64 = 1e-12;
/// After this many tries a change is spreading far, and all flows that it touches join at once.
const CAREFUL_TRIES: u32 = 3;

/// A link during one try.
#[derive(Clone, Copy, Default)]
struct TrialLink {
    /// The try that the rest is about.
    round: u64,
    is_stirred: bool,
    /// Whether it has flows that keep their rates.
    has_others: bool,
    /// Whether it is what stopped some flows rising.
    binds: bool,
    rising: u32,
    weight: f64,
    spare: f64,
    /// The highest of the new rates on it.
    top: f64,
}

impl TrialLink {
    /// The rate of its rising flows at which it is full.
    #[inline(always)]
    fn level(&self) -> f64 {
        if self.spare > 0.0 { self.spare / self.weight } else { 0.0 }
    }
}

#[derive(Default)]
pub struct Sharing {
    pub effort: u64,
    trial_links: Vec<TrialLink>,
    round: u64,
    /// Shared links that a flow has joined or left.
    stirred: Vec<u32>,
    /// Links that have both open flows and others.
    touched: Vec<u32>,
    /// The flows whose rates are being worked out.
    open: Vec<u32>,
    /// Links by the rate at which they fill, or less.
    levels: Heap,
}

impl Sharing {
    #[inline(always)]
    pub fn stir(&mut self, link: u32) {
        if self.trial_links.len() <= link as usize {
            self.trial_links.resize(link as usize + 1, TrialLink::default());
        }
        if !std::mem::replace(&mut self.trial_links[link as usize].is_stirred, true) {
            self.stirred.push(link);
        }
    }

    /// Sets `next_rate` and `bottleneck` of the flows that it returns, which include all new ones that share a link.
    #[inline(always)]
    pub fn solve(&mut self, pipes: &mut [Pipe], flows: &mut [Flow], hops: &[Use]) -> &[u32] {
        self.open.clear();
        for &link in &self.stirred {
            self.trial_links[link as usize].is_stirred = false;
            let pipe = &mut pipes[link as usize];
            pipe.uses.retain(|each| flows[each.other as usize].state != State::Ended);
            self.effort += pipe.uses.len() as u64;
            let has_joined =
                pipe.uses.last().is_some_and(|last| flows[last.other as usize].rate == 0.0);
            let even =
                if has_joined { pipe.capacity / pipe.uses.len() as f64 } else { f64::INFINITY };
            for each in &pipe.uses {
                let flow = &mut flows[each.other as usize];
                let may_change = flow.state == State::Delayed
                    || flow.bottleneck == link
                    || flow.rate * each.share > even;
                if may_change && flow.state != State::Rising {
                    flow.state = State::Rising;
                    self.open.push(each.other);
                }
            }
        }
        self.stirred.clear();
        if !self.open.is_empty() {
            self.trial_links.resize(pipes.len(), TrialLink::default());
            for tries in 1.. {
                self.gauge(pipes, flows, hops);
                self.fill(pipes, flows, hops);
                if !self.widen(pipes, flows, tries > CAREFUL_TRIES) {
                    break;
                }
                self.open.iter().for_each(|&index| flows[index as usize].state = State::Rising);
            }
        }
        &self.open
    }

    /// Finds the room that is left on each link that could hold an open flow back.
    fn gauge(&mut self, pipes: &mut [Pipe], flows: &[Flow], hops: &[Use]) {
        self.round += 1;
        self.touched.clear();
        for &index in &self.open {
            let route = &flows[index as usize].route;
            self.effort += 2 * u64::from(route.end - route.first);
            for hop in &hops[route.hops()] {
                let (pipe, trial_link) =
                    (&mut pipes[hop.other as usize], &mut self.trial_links[hop.other as usize]);
                if trial_link.round == self.round
                    || (pipe.flows == 1 && hop.other != route.narrowest)
                {
                    continue;
                }
                pipe.list_opener();
                let (mut rising, mut weight, mut spare, mut demand) = (0, 0.0, pipe.capacity, 0.0);
                for each in &pipe.uses {
                    let flow = &flows[each.other as usize];
                    if flow.state == State::Rising {
                        (rising, weight) = (rising + 1, weight + each.share);
                        demand += flow.route.rate * each.share;
                    } else {
                        spare -= flow.rate * each.share;
                    }
                }
                (trial_link.round, trial_link.has_others, trial_link.binds) =
                    (self.round, rising < pipe.flows, false);
                (trial_link.rising, trial_link.weight, trial_link.spare) = (rising, weight, spare);
                self.effort += pipe.uses.len() as u64;
                if trial_link.has_others {
                    self.touched.push(hop.other);
                }
                if demand * (1.0 + SLACK) >= spare {
                    self.levels.set(hop.other, trial_link.level());
                }
            }
        }
    }

    /// Raises the open flows together. Those on a link that fills stop there.
    fn fill(&mut self, pipes: &[Pipe], flows: &mut [Flow], hops: &[Use]) {
        let mut rising = self.open.len();
        while rising > 0
            && let Some(link) = self.levels.pop(f64::INFINITY)
        {
            let trial_link = &mut self.trial_links[link as usize];
            if trial_link.rising == 0 {
                continue;
            }
            let level = trial_link.level();
            if self.levels.least().is_some_and(|least| least < level) {
                self.levels.set(link, level);
                continue;
            }
            trial_link.binds = true;
            for each in &pipes[link as usize].uses {
                let flow = &mut flows[each.other as usize];
                if flow.state != State::Rising {
                    continue;
                }
                (flow.state, flow.next_rate, flow.bottleneck) = (State::Settled, level, link);
                rising -= 1;
                for hop in &hops[flow.route.hops()] {
                    let trial_link = &mut self.trial_links[hop.other as usize];
                    if trial_link.round == self.round {
                        trial_link.rising -= 1;
                        trial_link.weight -= hop.share;
                        trial_link.spare -= level * hop.share;
                        trial_link.top = level;
                    }
                }
            }
        }
        self.levels.clear();
    }

    /// Opens the flows that the new rates are not fair to, and says whether there were any.
    fn widen(&mut self, pipes: &[Pipe], flows: &mut [Flow], is_hasty: bool) -> bool {
        let before = self.open.len();
        for takes_all in [false, true] {
            for &link in &self.touched {
                let (pipe, trial_link) = (&pipes[link as usize], &self.trial_links[link as usize]);
                for each in &pipe.uses {
                    let flow = &mut flows[each.other as usize];
                    let is_too_fast =
                        trial_link.binds && flow.rate > trial_link.top * (1.0 + SLACK);
                    let is_unbound = flow.bottleneck == link
                        && (trial_link.spare > flow.rate * each.share * SLACK
                            || trial_link.top > flow.rate * (1.0 + SLACK));
                    if flow.state == State::Draining && (takes_all || is_too_fast || is_unbound) {
                        flow.state = State::Rising;
                        self.open.push(each.other);
                    }
                }
            }
            if !is_hasty || self.open.len() == before {
                break;
            }
        }
        self.open.len() > before
    }
}
