//! A chart of simulated times, with as many points as about a second of work gives.

use super::budget::{Budget, MILLISECOND, if_possible, least_effort};
use super::{Limits, Progress};
use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::cost::{Axis, Chart, Clock, contenders};

const FOR_CURVES: u64 = 450 * MILLISECOND;
const FOR_CROSSOVERS: u64 = 150 * MILLISECOND;
/// A rival's time at the scenario's own place is worth more than the rest of its curve.
const FOR_CURRENT: u64 = 500 * MILLISECOND;

/// The curves of a scenario and of its rivals along one axis, in the network model.
pub fn chart(
    setup: &Setup,
    rivals: Option<&[&str]>,
    axis: Axis,
    progress: Progress,
) -> Result<Chart> {
    let (contenders, _) = contenders(setup, rivals)?;
    let (current, places) = (axis.current(setup).max(1), axis.places(setup, 2));
    let bounds = Bounds::of(setup, axis, &mut |_| progress(0.0))?;
    let budget = Budget::new(FOR_CURVES + FOR_CROSSOVERS, progress);
    let mut clock = Simulator { bounds, budget, limit: 0 };
    let mut times = vec![vec![None; places.len()]; contenders.len()];
    let mut waiting: Vec<usize> = (0..contenders.len()).collect();
    let effort =
        |&at: &usize| axis.at(&contenders[at], current).map(|(_, plan)| least_effort(&plan));
    // The quick ones go first, and leave what they do not need to the others.
    while let Some(at) = waiting.iter().copied().min_by_key(effort) {
        let (before, rival) = (clock.budget.spent, &contenders[at]);
        let limit = before + FOR_CURVES.saturating_sub(before) / waiting.len() as u64;
        for place in by_worth(axis, &places, current) {
            clock.limit = match places[place] == current {
                true if at == 0 => u64::MAX,
                true => before + FOR_CURRENT,
                false => limit,
            };
            times[at][place] = clock.seconds(rival, places[place])?;
        }
        waiting.retain(|&other| other != at);
    }
    clock.limit = clock.budget.spent + FOR_CROSSOVERS;
    Chart::of(axis, &contenders, &places, &times, &mut clock)
}

/// The order in which places are worth simulating: the scenario's own, then coarse before fine.
/// Ranks go upwards, since each costs more than all before it.
pub fn by_worth(axis: Axis, places: &[u64], current: u64) -> Vec<usize> {
    let mut order = vec![places.partition_point(|&place| place < current)];
    let strides: &[usize] = match axis {
        Axis::Size => &[(places.len() - 1).max(1), 8, 4, 2, 1],
        Axis::Ranks => &[1],
    };
    for &stride in strides {
        for place in (0..places.len()).step_by(stride) {
            if !order.contains(&place) {
                order.push(place);
            }
        }
    }
    order
}

/// The network's lower bound along an axis.
pub struct Bounds {
    axis: Axis,
    first_group: Option<usize>,
    /// Sizes all have the same network.
    own: Option<Limits>,
}

impl Bounds {
    pub fn of(setup: &Setup, axis: Axis, progress: Progress) -> Result<Self> {
        let first_group = Plan::of(setup)?.schedule.goal.first_group;
        let own =
            (axis == Axis::Size).then(|| Limits::of(setup, first_group, progress)).transpose()?;
        Ok(Self { axis, first_group, own })
    }

    /// None where the network cannot be built.
    pub fn at(&self, setup: &Setup, count: u64) -> Option<f64> {
        let moved = self.axis.moved(setup, count);
        if let Some(own) = &self.own {
            return Some(own.seconds(&moved));
        }
        let first_group = match self.first_group {
            Some(_) => Plan::of(&moved).ok()?.schedule.goal.first_group,
            None => None,
        };
        Some(Limits::of(&moved, first_group, &mut |_| true).ok()?.seconds(&moved))
    }
}

struct Simulator<'a> {
    bounds: Bounds,
    budget: Budget<'a>,
    /// Nothing more is simulated once this much is spent.
    limit: u64,
}

impl Clock for Simulator<'_> {
    const RESOLUTION: f64 = 0.01;

    fn seconds(&mut self, rival: &Setup, count: u64) -> Result<Option<f64>> {
        let allowance = self.limit.saturating_sub(self.budget.spent);
        match (allowance > 0).then(|| self.bounds.axis.at(rival, count)).flatten() {
            Some((moved, plan)) => if_possible(self.budget.time(&moved, &plan, allowance)),
            None => Ok(None),
        }
    }

    fn bound(&self, rival: &Setup, count: u64) -> Option<f64> {
        self.bounds.at(rival, count)
    }
}
