//! Simulated points for the cost charts.

use super::Progress;
use super::budget::{Budget, MILLISECOND, if_possible};
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::cost::{Axis, Series, contenders, is_cut_fine};

/// Points whose schedules have more messages than this are left out.
const MOST_MESSAGES: u64 = 2_200_000;
/// The same where small segments make the messages, as they do at every place.
const MOST_SEGMENTS: u64 = 400_000;
/// So are those that take more work than this.
const MOST_EFFORT: u64 = 2000 * MILLISECOND;

/// The simulated times of a scenario and of its rivals, at a few places along an axis.
pub fn marks(
    setup: &Setup,
    rivals: Option<&[&str]>,
    axis: Axis,
    progress: Progress,
) -> Result<Vec<Series>> {
    let (contenders, _) = contenders(setup, rivals)?;
    let places: Vec<u64> = match axis {
        Axis::Size => {
            (0..6).map(|power| (1024 << (4 * power)) / setup.dtype.bytes() as u64).collect()
        }
        Axis::Ranks => (1..=setup.ranks.max(64).ilog2().min(14)).map(|power| 1 << power).collect(),
    };
    let (mut times, mut done) = (Vec::new(), 0.0);
    for rival in &contenders {
        let mut own = Vec::new();
        for &place in &places {
            let moved = axis.at(rival, place).filter(|(moved, plan)| {
                let most = if is_cut_fine(moved, plan) { MOST_SEGMENTS } else { MOST_MESSAGES };
                plan.schedule.work() <= most
            });
            let mut report =
                |share| progress((done + share) / (contenders.len() * places.len()) as f64);
            let mut budget = Budget::new(8 * MOST_MESSAGES, &mut report);
            own.push(match moved {
                Some((moved, plan)) => if_possible(budget.time(&moved, &plan, MOST_EFFORT))?,
                None => None,
            });
            done += 1.0;
        }
        times.push(own);
    }
    Ok(axis.series(&contenders, &places, &times))
}
