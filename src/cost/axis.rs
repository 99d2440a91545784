//! What varies along a chart, and the curves over it.

use super::bus_factor;
use super::rivals::spelled;
use crate::algorithms::Plan;
use crate::msg::StaticMsg;
use crate::named::named_enum;
use crate::scenario::Scenario;
use serde::Serialize;

named_enum! {
    /// What varies along a chart. It counts elements or ranks.
    pub enum Axis {
        /// The size per rank.
        Size = "size",
        /// The number of ranks.
        Ranks = "ranks",
    }
}

/// One algorithm's curve.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Series {
    /// The algorithm, as a scenario writes it.
    pub algorithm: String,
    /// Its name for people.
    pub title: StaticMsg,
    /// `[bytes or ranks, seconds]`, left to right.
    pub points: Vec<[f64; 2]>,
    /// The same as bus bandwidths, where it takes any time.
    pub busbw: Vec<[f64; 2]>,
    /// The same over the time of the fastest series there.
    pub ratio: Vec<[f64; 2]>,
    /// Its time for the scenario as it stands.
    pub current: Option<f64>,
}

impl Axis {
    pub(crate) fn current(self, scenario: &Scenario) -> u64 {
        match self {
            Self::Size => scenario.elements,
            Self::Ranks => scenario.ranks as u64,
        }
    }

    /// What one count is in the axis' unit.
    pub(super) fn unit(self, scenario: &Scenario) -> f64 {
        match self {
            Self::Size => scenario.dtype.bytes() as f64,
            Self::Ranks => 1.0,
        }
    }

    /// The scenario moved along the axis.
    pub(crate) fn moved(self, scenario: &Scenario, count: u64) -> Scenario {
        let mut moved = scenario.clone();
        match self {
            Self::Size => moved.elements = count,
            Self::Ranks => {
                (moved.ranks, moved.root) = (count as usize, scenario.root.min(count as usize - 1));
                moved.late.retain(|&(rank, _)| rank < count as usize);
            }
        }
        moved
    }

    /// The scenario moved along the axis, and its plan, unless its options rule that place out.
    pub(crate) fn at(self, scenario: &Scenario, count: u64) -> Option<(Scenario, Plan)> {
        let moved = self.moved(scenario, count);
        let plan = Plan::of(&moved).ok()?;
        Some((moved, plan))
    }

    /// The curves of some scenarios, from each one's time at each place.
    pub(crate) fn series(
        self,
        field: &[Scenario],
        places: &[u64],
        times: &[Vec<Option<f64>>],
    ) -> Vec<Series> {
        let one = |(algorithm_result, own): (&Scenario, &Vec<Option<f64>>)| {
            let (mut points, mut busbw, mut ratio) = (Vec::new(), Vec::new(), Vec::new());
            for (index, (&count, &seconds)) in places.iter().zip(own).enumerate() {
                let (at, Some(seconds)) = (count as f64 * self.unit(algorithm_result), seconds)
                else {
                    continue;
                };
                let best = times.iter().filter_map(|times| times[index]).fold(seconds, f64::min);
                let (bytes, ranks) = match self {
                    Self::Size => (at, algorithm_result.ranks),
                    Self::Ranks => (algorithm_result.bytes() as f64, count as usize),
                };
                points.push([at, seconds]);
                busbw.extend((seconds > 0.0).then(|| {
                    [at, bytes / seconds * bus_factor(algorithm_result.collective, ranks)]
                }));
                ratio.extend((best > 0.0).then(|| [at, seconds / best]));
            }
            Series {
                algorithm: spelled(algorithm_result),
                title: algorithm_result.algorithm.title,
                points,
                busbw,
                ratio,
                current: None,
            }
        };
        field.iter().zip(times).map(one).collect()
    }
}
