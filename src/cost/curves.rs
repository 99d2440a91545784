//! Cost against size and against ranks, for an algorithm and its rivals.

use super::{Axis, Least, Series, field, is_cut_fine, seconds};
use crate::algorithms::{Accuracy, Plan};
use crate::error::Result;
use crate::scenario::Scenario;
use serde::Serialize;

const SAMPLES_PER_DOUBLING: u32 = 3;
const MOST_RANKS: u64 = 1024;
/// The axis of ranks ends early where one point would mean following more messages than this.
const MOST_MESSAGES: u64 = 70_000;
/// A curve of small segments goes on past that at a few landmarks, as far as this many.
const MOST_LANDMARK_MESSAGES: u64 = 400_000;

/// Where the first series and another change places.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Crossover {
    /// The size, or the first number of ranks at which they have changed places.
    pub at: f64,
    /// The first series' time there.
    pub seconds: f64,
    /// The series that is faster from there on.
    pub faster: usize,
    /// The series that it passes.
    pub slower: usize,
}

/// Time against one quantity.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Chart {
    /// The scenario's algorithm, then its rivals.
    pub series: Vec<Series>,
    /// The lower bound along the same axis.
    pub lower_bound: Vec<[f64; 2]>,
    /// The crossovers, rival by rival.
    pub crossovers: Vec<Crossover>,
    /// The scenario's own place on the axis.
    pub current: f64,
}

/// Both charts.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Curves {
    /// Time against bytes per rank.
    pub by_size: Chart,
    /// Time against ranks.
    pub by_ranks: Chart,
    /// The names of the algorithms that reach the same goal, and so can be rivals.
    pub comparable: Vec<&'static str>,
}

impl Curves {
    /// The curves of a scenario and of up to three rivals; without any named, the usual ones.
    pub fn of(scenario: &Scenario, rivals: Option<&[&str]>) -> Result<Self> {
        let (field, comparable) = field(scenario, rivals)?;
        Ok(Self {
            by_size: Axis::Size.chart(&field),
            by_ranks: Axis::Ranks.chart(&field),
            comparable,
        })
    }

    /// About how many messages [`Curves::of`] follows one by one.
    pub fn work(scenario: &Scenario, rivals: Option<&[&str]>) -> Result<u64> {
        // Even planning takes a while for so many ranks.
        if scenario.ranks as u64 > MOST_RANKS {
            return Ok(u64::MAX);
        }
        let (field, _) = field(scenario, rivals)?;
        let places = [Axis::Size, Axis::Ranks]
            .into_iter()
            .flat_map(|axis| axis.samples(&field).into_iter().map(move |at| (axis, at)));
        let plans = places.flat_map(|(axis, at)| {
            field.iter().filter_map(move |entrant| Some(axis.point(entrant, at)?.1))
        });
        Ok(plans.filter(is_followed).map(|plan| plan.schedule.work()).sum())
    }
}

fn is_followed(plan: &Plan) -> bool {
    plan.formula.accuracy != Accuracy::Exact && plan.schedule.can_be_followed()
}

impl Axis {
    pub(super) fn samples(self, field: &[Scenario]) -> Vec<u64> {
        let scenario = &field[0];
        let current = self.current(scenario).max(1);
        let mut samples: Vec<u64> = match self {
            Self::Size => {
                let [least, most] =
                    [1 << 10, 1 << 30].map(|bytes| bytes / scenario.dtype.bytes() as u64);
                let (first, last) =
                    (least.min(current).ilog2(), most.max(current).next_power_of_two().ilog2());
                let thirds = first * SAMPLES_PER_DOUBLING..=last * SAMPLES_PER_DOUBLING;
                thirds
                    .map(|at| {
                        (f64::from(at) / f64::from(SAMPLES_PER_DOUBLING)).exp2().round() as u64
                    })
                    .collect()
            }
            // Many costs jump just after a power of two.
            Self::Ranks => {
                let most = MOST_RANKS.max(current);
                let powers = (4..=most.ilog2())
                    .flat_map(|power| [1 << power, (1 << power) + 1, 3 << (power - 1)]);
                let is_quick = |ranks| {
                    let mut plans =
                        field.iter().filter_map(|entrant| Some(self.at(entrant, ranks)?.1));
                    ranks <= current
                        || plans.all(|plan| {
                            !is_followed(&plan) || plan.schedule.work() <= MOST_MESSAGES
                        })
                };
                (2..16)
                    .chain(powers)
                    .take_while(|&ranks| ranks <= most && is_quick(ranks))
                    .collect()
            }
        };
        samples.push(current);
        samples.sort_unstable();
        samples.dedup();
        samples
    }

    /// [`Axis::at`], unless small segments make that place too slow to cost for a mere point of a curve.
    fn point(self, scenario: &Scenario, count: u64) -> Option<(Scenario, Plan)> {
        let is_landmark = count.is_power_of_two()
            && (self == Self::Ranks || (count * self.unit(scenario) as u64).ilog2() % 4 == 2);
        let most = if is_landmark { MOST_LANDMARK_MESSAGES } else { MOST_MESSAGES };
        let current = self.current(scenario);
        self.at(scenario, count).filter(|(moved, plan)| {
            // Past the last point that is followed, the closed form would make the curve jump.
            let is_quick = plan.schedule.work() <= most || (count < current && !is_followed(plan));
            count == current
                || is_quick
                || plan.formula.accuracy == Accuracy::Exact
                || !is_cut_fine(moved, plan)
        })
    }

    fn seconds(self, scenario: &Scenario, count: u64) -> Option<f64> {
        self.at(scenario, count).and_then(|(moved, plan)| seconds(&moved, &plan).ok())
    }

    fn chart(self, field: &[Scenario]) -> Chart {
        let (own, unit) = (&field[0], self.unit(&field[0]));
        let samples = self.samples(field);
        let time = |entrant, count| {
            self.point(entrant, count).and_then(|(moved, plan)| seconds(&moved, &plan).ok())
        };
        let times: Vec<Vec<Option<f64>>> = field
            .iter()
            .map(|entrant| samples.iter().map(|&count| time(entrant, count)).collect())
            .collect();
        let points = |times: &[Option<f64>]| {
            samples
                .iter()
                .zip(times)
                .filter_map(|(&count, seconds)| Some([count as f64 * unit, (*seconds)?]))
                .collect()
        };
        let bound = |&count| {
            self.at(own, count)
                .map(|(moved, plan)| Least::of(&moved, &plan.schedule).seconds(moved.hardware))
        };
        let mut series = self.series(field, &samples, &times);
        let here = samples.iter().position(|&count| count == self.current(own));
        for (at, series) in series.iter_mut().enumerate() {
            series.current =
                here.map_or_else(|| time(&field[at], self.current(own)), |here| times[at][here]);
        }
        let crossovers = (1..field.len()).flat_map(|rival| {
            let leads: Vec<(u64, bool)> = (0..samples.len())
                .filter_map(|at| Some((samples[at], leads(times[0][at]?, times[rival][at]?)?)))
                .collect();
            let changes = leads.windows(2).filter(|pair| pair[0].1 != pair[1].1);
            changes
                .filter_map(|pair| self.crossover(field, rival, pair[0].0, pair[1]))
                .collect::<Vec<_>>()
        });
        Chart {
            series,
            lower_bound: points(&samples.iter().map(bound).collect::<Vec<_>>()),
            crossovers: crossovers.collect(),
            current: self.current(own) as f64 * unit,
        }
    }

    /// Narrows a change of places down to neighbouring counts.
    fn crossover(
        self,
        field: &[Scenario],
        rival: usize,
        mut before: u64,
        (mut after, own_leads): (u64, bool),
    ) -> Option<Crossover> {
        let times =
            |count| Some((self.seconds(&field[0], count)?, self.seconds(&field[rival], count)?));
        while after - before > 1 {
            let middle = before.midpoint(after);
            let (own, other) = times(middle)?;
            *(if leads(own, other) == Some(own_leads) { &mut after } else { &mut before }) = middle;
        }
        let ((own_before, other_before), (own, other)) = (times(before)?, times(after)?);
        let (gap_before, gap) = (own_before - other_before, own - other);
        let back = match self {
            Self::Size => (gap / (gap - gap_before)).clamp(0.0, 1.0),
            Self::Ranks => 0.0,
        };
        let (faster, slower) = if own_leads { (0, rival) } else { (rival, 0) };
        let at = (after as f64 - back) * self.unit(&field[0]);
        Some(Crossover { at, seconds: own - back * (own - own_before), faster, slower })
    }
}

/// Whether `own` is the shorter time; none for a tie, up to rounding.
fn leads(own: f64, other: f64) -> Option<bool> {
    ((own - other).abs() > 1e-12 * own).then_some(own < other)
}
