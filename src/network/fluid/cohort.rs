//! A cohort is flows that start together and have the network to themselves, as those of a symmetric step do.
//!
//! Its rates follow from its routes alone, so they are worked out once. All that can be seen of a run is the
//! same whether they were recalled or not, and so is its count of work.

use super::Fluid;
use super::flow::State;
use crate::base::table::{Table, position};

/// Solutions are forgotten once they are of this many flows.
const MOST_FLOWS: usize = 1 << 17;

#[derive(Default)]
pub struct Solutions {
    by_hash: Table,
    all: Vec<Solution>,
    flows: usize,
}

#[derive(Default)]
struct Solution {
    /// The first hop of each flow's route.
    routes: Vec<u32>,
    /// The position, the bottleneck and the rate of each flow that shares a link.
    rates: Vec<(u32, u32, f64)>,
    effort: u64,
}

impl Fluid {
    /// [`Self::solve`], for flows that are all that there are.
    pub(super) fn solve_cohort(&mut self, started: &[u32]) {
        let (mut routes, mut hash) = (Vec::with_capacity(started.len()), 0u64);
        let mut is_plain = self.sharing.is_calm() && !self.tolerance.is_on;
        for &index in started {
            let flow = &mut self.flows.all[index as usize];
            // Without a delay, flows start in the moment in which others end, and that orders the solver's ties.
            (flow.position, is_plain) = (routes.len() as u32, is_plain && flow.delay > 0.0);
            routes.push(flow.route.first);
            hash = (hash.rotate_left(5) ^ u64::from(flow.route.first))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        if !is_plain {
            return self.solve(started);
        }
        if self.solutions.flows > MOST_FLOWS {
            self.solutions = Solutions::default();
        }
        let at = position(&mut self.solutions.by_hash, hash, self.solutions.all.len());
        if at == self.solutions.all.len() {
            self.solutions.all.push(Solution::default());
        }
        let known = &self.solutions.all[at];
        if known.routes == routes {
            self.sharing.open.clear();
            for &(position, bottleneck, rate) in &known.rates {
                let index = started[position as usize];
                let flow = &mut self.flows.all[index as usize];
                (flow.next_rate, flow.bottleneck) = (rate, bottleneck);
                self.sharing.open.push(index);
            }
            self.sharing.effort += known.effort;
            return self.cohort.extend_from_slice(started);
        }
        let (before, mut rates) = (self.sharing.effort, Vec::new());
        self.solve(started);
        for &index in &self.sharing.open {
            let flow = &self.flows.all[index as usize];
            rates.push((flow.position, flow.bottleneck, flow.next_rate));
        }
        self.solutions.flows += routes.len();
        self.solutions.all[at] = Solution { routes, rates, effort: self.sharing.effort - before };
    }

    /// Whether all of the cohort is due. If only some of it is, the rest will need new rates.
    pub(super) fn ends_cohort(&mut self) -> bool {
        let is_member = |&&index: &&u32| self.flows.states[index as usize] == State::Draining;
        let ending = self.due.iter().filter(is_member).count();
        if ending > 0 && ending < self.cohort.len() {
            self.list_cohort();
        }
        ending == self.cohort.len()
    }

    /// Makes ordinary flows of the cohort.
    pub(super) fn list_cohort(&mut self) {
        let cohort = std::mem::take(&mut self.cohort);
        self.list(&cohort, false);
    }
}
