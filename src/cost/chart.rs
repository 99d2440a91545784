//! Time against one quantity, and where algorithms change places, in either model.

use super::{Axis, Series};
use crate::algorithms::Setup;
use crate::base::compact;
use crate::base::error::Result;
use crate::base::limits;
use serde::Serialize;

/// The axis of ranks goes this far, unless the scenario has more.
pub(super) const MOST_RANKS: u64 = 1024;
/// From one place on the axis of sizes to the next, with 2 and with 3 places to a doubling.
const RATIOS: [f64; 2] = [std::f64::consts::SQRT_2, 1.259_921_049_894_873_2];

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
    /// The lower bound along the same axis, where it holds.
    pub lower_bound: Vec<[f64; 2]>,
    /// The crossovers, rival by rival.
    pub crossovers: Vec<Crossover>,
    /// Those that are outside the range of the curves.
    pub beyond: Vec<Crossover>,
    /// The scenario's own place on the axis.
    pub current: f64,
}

/// A model's times at places on an axis.
pub(crate) trait Clock {
    /// A crossover on the axis of sizes is narrowed down to this share of its size.
    const RESOLUTION: f64;

    /// An algorithm's time; none where it cannot run, or where finding out is too much work.
    fn seconds(&mut self, rival: &Setup, count: u64) -> Result<Option<f64>>;

    /// The lower bound, if it holds.
    fn bound(&self, rival: &Setup, count: u64) -> Option<f64>;
}

/// A place, and the first series' time and a rival's there.
#[derive(Clone, Copy)]
struct TimePair {
    count: u64,
    own: f64,
    other: f64,
}

impl TimePair {
    /// Whether the first series is faster; none for a tie, up to an element more in a chunk.
    fn leads(self) -> Option<bool> {
        ((self.own - self.other).abs() > 1e-5 * self.own).then_some(self.own < self.other)
    }
}

impl Chart {
    /// The chart of some scenarios, from each one's time at each place.
    pub(crate) fn of(
        axis: Axis,
        contenders: &[Setup],
        places: &[u64],
        times: &[Vec<Option<f64>>],
        clock: &mut impl Clock,
    ) -> Result<Self> {
        let (own, unit) = (&contenders[0], axis.unit(&contenders[0]));
        let bound = |&count| Some([count as f64 * unit, clock.bound(own, count)?]);
        let mut chart = Self {
            series: axis.series(contenders, places, times),
            lower_bound: places.iter().filter_map(bound).collect(),
            crossovers: Vec::new(),
            beyond: Vec::new(),
            current: axis.current(own) as f64 * unit,
        };
        let here = places.partition_point(|&place| place < axis.current(own));
        for (series, times) in chart.series.iter_mut().zip(times) {
            // An empty vector has no place on the axis.
            series.current = times[here].filter(|_| places[here] == axis.current(own));
        }
        let pairs = |rival: usize| -> Vec<TimePair> {
            let times = |at: usize| {
                Some(TimePair { count: places[at], own: times[0][at]?, other: times[rival][at]? })
            };
            (0..places.len()).filter_map(times).filter(|times| times.leads().is_some()).collect()
        };
        for rival in 1..contenders.len() {
            let mut search = Search { axis, contenders, rival, clock };
            for pair in pairs(rival).windows(2) {
                chart.crossovers.extend(search.between(pair[0], pair[1])?);
            }
        }
        for rival in 1..contenders.len() {
            let (mut search, pairs) = (Search { axis, contenders, rival, clock }, pairs(rival));
            let (Some(&first), Some(&last)) = (pairs.first(), pairs.last()) else { continue };
            let range = places[0] as f64 * unit..=places[places.len() - 1] as f64 * unit;
            for crossover in [search.outwards(first, false)?, search.outwards(last, true)?] {
                let is_within = crossover.as_ref().is_some_and(|found| range.contains(&found.at));
                if is_within { &mut chart.crossovers } else { &mut chart.beyond }.extend(crossover);
            }
        }
        Ok(chart)
    }
}

/// Looks for where the first series and one rival change places.
struct Search<'a, C> {
    axis: Axis,
    contenders: &'a [Setup],
    rival: usize,
    clock: &'a mut C,
}

impl<C: Clock> Search<'_, C> {
    fn times(&mut self, count: u64) -> Result<Option<TimePair>> {
        let Some(own) = self.clock.seconds(&self.contenders[0], count)? else { return Ok(None) };
        let other = self.clock.seconds(&self.contenders[self.rival], count)?;
        Ok(other.map(|other| TimePair { count, own, other }))
    }

    /// The nearest crossover past one end of the curves.
    fn outwards(&mut self, mut known: TimePair, is_upwards: bool) -> Result<Option<Crossover>> {
        let (least, most) = match self.axis {
            Axis::Size => (1, limits::BYTES / self.contenders[0].dtype.bytes() as u64),
            Axis::Ranks => (2, limits::FOLLOWED_RANKS as u64),
        };
        let mut count = known.count;
        while if is_upwards { count < most } else { count > least } {
            count = if is_upwards { most.min(count * 4) } else { least.max(count / 4) };
            let Some(times) = self.times(count)? else { break };
            match times.leads() {
                None => {}
                leads if leads == known.leads() => known = times,
                _ if is_upwards => return self.between(known, times),
                _ => return self.between(times, known),
            }
        }
        Ok(None)
    }

    /// Narrows a change of places down, as far as the clock goes.
    fn between(&mut self, mut before: TimePair, mut after: TimePair) -> Result<Option<Crossover>> {
        let leads = after.leads();
        if before.leads() == leads {
            return Ok(None);
        }
        let resolution = if self.axis == Axis::Size { C::RESOLUTION } else { 0.0 };
        while after.count - before.count > 1.max((resolution * before.count as f64) as u64) {
            let Some(middle) = self.times(before.count.midpoint(after.count))? else { break };
            let is_past = middle.own != middle.other && Some(middle.own < middle.other) == leads;
            *(if is_past { &mut after } else { &mut before }) = middle;
        }
        let (gap_before, gap) = (before.own - before.other, after.own - after.other);
        let back = match self.axis {
            Axis::Size => (gap / (gap - gap_before)).clamp(0.0, 1.0),
            Axis::Ranks => 0.0,
        };
        let count = after.count as f64 - back * (after.count - before.count) as f64;
        let (faster, slower) = if leads == Some(true) { (0, self.rival) } else { (self.rival, 0) };
        Ok(Some(Crossover {
            at: count * self.axis.unit(&self.contenders[0]),
            seconds: after.own - back * (after.own - before.own),
            faster,
            slower,
        }))
    }
}

impl Axis {
    /// The places of a chart, the scenario's own among them. Sizes have some for each doubling.
    pub(crate) fn places(self, setup: &Setup, per_doubling: u32) -> Vec<u64> {
        let current = self.current(setup).max(1);
        let mut places: Vec<u64> = match self {
            Self::Size => {
                let [least, most] =
                    [1 << 10, 1 << 30].map(|bytes| bytes / setup.dtype.bytes() as u64);
                let (first, last) =
                    (least.min(current).ilog2(), most.max(current).next_power_of_two().ilog2());
                let ratio = RATIOS[per_doubling as usize - 2];
                (first * per_doubling..=last * per_doubling)
                    .map(|at| {
                        let doubled = (1u64 << (at / per_doubling)) as f64;
                        (doubled * ratio.powi((at % per_doubling) as i32)).round() as u64
                    })
                    .collect()
            }
            // Many costs jump just after a power of two.
            Self::Ranks => {
                let most = MOST_RANKS.max(current);
                let powers = (4..=most.ilog2())
                    .flat_map(|power| [1 << power, (1 << power) + 1, 3 << (power - 1)]);
                (2..16).chain(powers).take_while(|&ranks| ranks <= most).collect()
            }
        };
        places.push(current);
        compact::sort(&mut places);
        places.dedup();
        places
    }
}
