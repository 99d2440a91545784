//! Max-min fair rates, worked out again only for the flows that a change reaches.
//!
//! Rates are max-min fair exactly when each flow has a bottleneck: a full link on which no flow is
//! faster. So the flows next to a change are filled up like water while all others keep their rates,
//! and any of those others that is left without a bottleneck, or spoils one, joins the next try.

use super::flow::{Flows, Pipe, State, Use};
use super::heap::Heap;
use std::ops::Range;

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

    /// Stops one of its flows at a level, if it is in this try.
    #[inline(always)]
    fn settle(&mut self, round: u64, level: f64, share: f64) {
        if self.round == round {
            (self.rising, self.weight) = (self.rising - 1, self.weight - share);
            (self.spare, self.top) = (self.spare - level * share, level);
        }
    }
}

#[derive(Default)]
pub struct Sharing {
    pub effort: u64,
    /// That of the last search from the links that were stirred.
    last_effort: u64,
    trial_links: Vec<TrialLink>,
    round: u64,
    /// Shared links that a flow has joined or left.
    stirred: Vec<u32>,
    /// Links that have both open flows and others.
    touched: Vec<u32>,
    /// The flows whose rates are being worked out, or were last.
    pub open: Vec<u32>,
    /// Links by the rate at which they fill, or less.
    levels: Heap,
    /// The flows that a link has just stopped: each one's number, and then its first hop and where its others are.
    stopped: Vec<(u32, Use, Range<u32>)>,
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

    /// Whether no shared link has changed.
    pub fn is_calm(&self) -> bool {
        self.stirred.is_empty()
    }

    /// Whether changes have been reaching so far that all of some hops are quicker to go through.
    pub fn is_widely_stirred(&mut self, hops: usize) -> bool {
        // It fades, so that a narrow search is tried again now and then.
        self.last_effort -= self.last_effort / 64;
        self.last_effort > hops as u64 && !self.is_calm()
    }

    /// [`Self::solve`] in one try, for the flows that are rising and all others from the `floor` up.
    /// `used` has every link that has flows.
    pub fn solve_from(
        &mut self,
        floor: f64,
        used: &[u32],
        pipes: &mut [Pipe],
        flows: &mut Flows,
        hops: &[Use],
    ) {
        self.open.clear();
        self.stirred.clear();
        self.trial_links.resize(pipes.len(), TrialLink::default());
        self.round += 1;
        for &link in used {
            let (pipe, trial_link) =
                (&mut pipes[link as usize], &mut self.trial_links[link as usize]);
            pipe.forget_ended(&flows.states);
            (trial_link.round, trial_link.is_stirred) = (self.round, false);
            (trial_link.rising, trial_link.weight, trial_link.spare) = (0, 0.0, pipe.capacity);
        }
        let (mut kept, mut opened) = (0, 0);
        for (index, (flow, state)) in flows.all.iter().zip(&mut flows.states).enumerate() {
            let own = &hops[flow.route.hops()];
            if *state == State::Draining && flow.rate < floor * (1.0 - SLACK) {
                kept += own.len();
                for hop in own {
                    self.trial_links[hop.other as usize].spare -= flow.rate * hop.share;
                }
            } else if matches!(state, State::Draining | State::Rising) {
                (*state, opened) = (State::Rising, opened + own.len());
                self.open.push(index as u32);
                for hop in own {
                    let trial_link = &mut self.trial_links[hop.other as usize];
                    (trial_link.rising, trial_link.weight) =
                        (trial_link.rising + 1, trial_link.weight + hop.share);
                }
            }
        }
        for &link in used {
            let trial_link = &self.trial_links[link as usize];
            if trial_link.rising > 0 {
                pipes[link as usize].list_opener();
                self.levels.set(link, trial_link.level());
            }
        }
        self.effort += (used.len() + flows.all.len() + kept / 2 + 2 * opened) as u64;
        self.fill(pipes, flows, hops);
    }

    /// Sets `next_rate` and `bottleneck` of the flows that it opens, which include all new ones that share a link.
    #[inline(always)]
    pub fn solve(&mut self, pipes: &mut [Pipe], flows: &mut Flows, hops: &[Use]) {
        let before = self.effort;
        self.open.clear();
        for &link in &self.stirred {
            self.trial_links[link as usize].is_stirred = false;
            let pipe = &mut pipes[link as usize];
            pipe.forget_ended(&flows.states);
            self.effort += pipe.uses.len() as u64;
            let has_joined =
                pipe.uses.last().is_some_and(|last| flows.all[last.other as usize].rate == 0.0);
            let even =
                if has_joined { pipe.capacity / pipe.uses.len() as f64 } else { f64::INFINITY };
            for each in &pipe.uses {
                let (flow, state) = flows.get(each.other);
                if *state == State::Delayed
                    || *state != State::Rising
                        && (flow.bottleneck == link || flow.rate * each.share > even)
                {
                    *state = State::Rising;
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
                self.open.iter().for_each(|&index| flows.states[index as usize] = State::Rising);
            }
            self.last_effort = self.effort - before;
        }
    }

    /// Finds the room that is left on each link that could hold an open flow back.
    fn gauge(&mut self, pipes: &mut [Pipe], flows: &Flows, hops: &[Use]) {
        self.round += 1;
        self.touched.clear();
        for &index in &self.open {
            let route = &flows.all[index as usize].route;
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
                    let flow = &flows.all[each.other as usize];
                    if flows.states[each.other as usize] == State::Rising {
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
    fn fill(&mut self, pipes: &[Pipe], flows: &mut Flows, hops: &[Use]) {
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
            // Three short loops, so that the reads of many flows wait for memory together.
            self.stopped.clear();
            for each in &pipes[link as usize].uses {
                let state = &mut flows.states[each.other as usize];
                if *state == State::Rising {
                    *state = State::Settled;
                    self.stopped.push((each.other, *each, 0..0));
                }
            }
            for (index, first, rest) in &mut self.stopped {
                let flow = &mut flows.all[*index as usize];
                (flow.next_rate, flow.bottleneck) = (level, link);
                (*first, *rest) =
                    (hops[flow.route.first as usize], flow.route.first + 1..flow.route.end);
            }
            rising -= self.stopped.len();
            for (_, first, rest) in &self.stopped {
                self.trial_links[first.other as usize].settle(self.round, level, first.share);
                for hop in &hops[rest.start as usize..rest.end as usize] {
                    self.trial_links[hop.other as usize].settle(self.round, level, hop.share);
                }
            }
        }
        self.levels.clear();
    }

    /// Opens the flows that the new rates are not fair to, and says whether there were any.
    fn widen(&mut self, pipes: &[Pipe], flows: &mut Flows, is_hasty: bool) -> bool {
        let before = self.open.len();
        for takes_all in [false, true] {
            for &link in &self.touched {
                let (pipe, trial_link) = (&pipes[link as usize], &self.trial_links[link as usize]);
                for each in &pipe.uses {
                    let (flow, state) = flows.get(each.other);
                    if *state != State::Draining {
                        continue;
                    }
                    let is_too_fast =
                        trial_link.binds && flow.rate > trial_link.top * (1.0 + SLACK);
                    let is_unbound = flow.bottleneck == link
                        && (trial_link.spare > flow.rate * each.share * SLACK
                            || trial_link.top > flow.rate * (1.0 + SLACK));
                    if takes_all || is_too_fast || is_unbound {
                        *state = State::Rising;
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
