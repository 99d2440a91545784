//! A chart in the network model, in which a synthesized schedule is made anew for each place.

use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::base::limits;
use crate::cost::{Axis, Chart, Clock, contenders};
use crate::network::{Bounds, Budget, MILLISECOND, Progress, by_worth, if_possible};
use std::sync::Arc;

/// No more places are begun after this much work.
const FOR_CURVES: u64 = 2000 * MILLISECOND;
/// The most work on one time of one series, away from the scenario's own place.
const FOR_A_TIME: u64 = 1500 * MILLISECOND;

/// The curves of a scenario and of its rivals along one axis.
///
/// All have the same few places. A line between two points lies above the true curve, so one with
/// fewer points would seem to lose where it does not.
pub fn chart(
    setup: &Setup,
    rivals: Option<&[&str]>,
    axis: Axis,
    progress: Progress,
) -> Result<Chart> {
    let ((contenders, _), current) = (contenders(setup, rivals)?, axis.current(setup).max(1));
    let mut places = axis.places(setup, 2);
    let ends = [places[0], places[places.len() - 1], current];
    places.retain(|place| match axis {
        Axis::Size => ends.contains(place) || place.is_power_of_two() && place.ilog2() % 2 == 0,
        Axis::Ranks => {
            *place == current
                || place.is_power_of_two() && *place <= limits::SYNTHESIZED_RANKS as u64
        }
    });
    let mut clock = Made(Bounds::of(setup, axis, &mut |_| progress(0.0))?);
    let mut budget = Budget::new(FOR_CURVES, progress);
    let mut times = vec![vec![None; places.len()]; contenders.len()];
    for place in by_worth(axis, &places, current) {
        for (rival, times) in contenders.iter().zip(&mut times) {
            times[place] = if_possible(time(rival, axis, places[place], &mut budget))?;
        }
        if budget.spent > FOR_CURVES && times[0].iter().flatten().count() > 1 {
            break;
        }
    }
    Chart::of(axis, &contenders, &places, &times, &mut clock)
}

fn time(rival: &Setup, axis: Axis, count: u64, budget: &mut Budget) -> Result<Option<f64>> {
    let (mut moved, is_own_place) = (axis.moved(rival, count), count == axis.current(rival));
    if moved.is_synthesized() && (!is_own_place || moved.made().is_none()) {
        moved.synthesized = Some(Arc::new(super::within(&moved, budget)?));
    }
    budget.time(&moved, &Plan::of(&moved)?, if is_own_place { u64::MAX } else { FOR_A_TIME })
}

/// The times that have been made, with none between them.
struct Made(Bounds);

impl Clock for Made {
    const RESOLUTION: f64 = 1.0;

    fn seconds(&mut self, _: &Setup, _: u64) -> Result<Option<f64>> {
        Ok(None)
    }

    fn bound(&self, rival: &Setup, count: u64) -> Option<f64> {
        self.0.at(rival, count)
    }
}
