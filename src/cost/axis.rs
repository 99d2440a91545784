//! What varies along a chart, and the curves over it.

use super::bus_factor;

use crate::algorithms::Plan;
use crate::algorithms::Setup;
use crate::base::msg::StaticMsg;
use serde::Serialize;

/// What varies along a chart. It counts elements or ranks.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Axis {
    /// The size per rank.
    Size,
    /// The number of ranks.
    Ranks,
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
    pub(crate) fn current(self, setup: &Setup) -> u64 {
        match self {
            Self::Size => setup.elements,
            Self::Ranks => setup.ranks as u64,
        }
    }

    /// What one count is in the axis' unit.
    pub(crate) fn unit(self, setup: &Setup) -> f64 {
        match self {
            Self::Size => setup.dtype.bytes() as f64,
            Self::Ranks => 1.0,
        }
    }

    /// The scenario moved along the axis.
    pub(crate) fn moved(self, setup: &Setup, count: u64) -> Setup {
        let mut moved = setup.clone();
        match self {
            Self::Size => moved.workload.elements = count,
            Self::Ranks => {
                (moved.workload.ranks, moved.workload.root) =
                    (count as usize, setup.root.min(count as usize - 1));
                moved.network.impairments.late.retain(|&(rank, _)| rank < count as usize);
            }
        }
        moved
    }

    /// The scenario moved along the axis, and its plan, unless its options rule that place out.
    pub(crate) fn at(self, setup: &Setup, count: u64) -> Option<(Setup, Plan)> {
        // Each place has a synthesized schedule of its own.
        if setup.is_synthesized() && count != self.current(setup) {
            return None;
        }
        let moved = self.moved(setup, count);
        let plan = Plan::of(&moved).ok()?;
        Some((moved, plan))
    }

    /// The curves of some scenarios, from each one's time at each place.
    pub(crate) fn series(
        self,
        contenders: &[Setup],
        places: &[u64],
        times: &[Vec<Option<f64>>],
    ) -> Vec<Series> {
        let one = |(rival, own): (&Setup, &Vec<Option<f64>>)| {
            let (mut points, mut busbw, mut ratio) = (Vec::new(), Vec::new(), Vec::new());
            for (index, (&count, &seconds)) in places.iter().zip(own).enumerate() {
                let (at, Some(seconds)) = (count as f64 * self.unit(rival), seconds) else {
                    continue;
                };
                let best = times.iter().filter_map(|times| times[index]).fold(seconds, f64::min);
                let (bytes, ranks) = match self {
                    Self::Size => (at, rival.ranks),
                    Self::Ranks => (rival.bytes() as f64, count as usize),
                };
                points.push([at, seconds]);
                busbw.extend(
                    (seconds > 0.0)
                        .then(|| [at, bytes / seconds * bus_factor(rival.collective, ranks)]),
                );
                ratio.extend((best > 0.0).then(|| [at, seconds / best]));
            }
            Series {
                algorithm: rival.spelled(),
                title: rival.algorithm.title,
                points,
                busbw,
                ratio,
                current: None,
            }
        };
        contenders.iter().zip(times).map(one).collect()
    }
}
