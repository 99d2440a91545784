//! Cost against size and against ranks, for an algorithm and its rivals.

use super::chart::MOST_RANKS;
use super::{
    Axis, Chart, Clock, Evaluation, Least, contenders, is_aside, is_cut_fine, must_follow,
    skips_startups, time,
};
use crate::algorithms::Setup;
use crate::algorithms::{ALGORITHMS, Accuracy, Plan};
use crate::base::error::Result;
use crate::base::options::Options;
use serde::Serialize;

const SAMPLES_PER_DOUBLING: u32 = 3;
/// The axis of ranks ends early where one point would mean following more messages than this.
const MOST_MESSAGES: u64 = 70_000;
/// A curve of small segments goes on past that at a few landmarks, as far as this many.
const MOST_LANDMARK_MESSAGES: u64 = 400_000;
/// The search for crossovers outside a chart follows no schedule with more than this.
const MOST_OUTSIDE: u64 = 10_000;
/// A curve that is only an aside has points at the landmarks alone, and follows no more than this.
const MOST_ASIDE: u64 = 20_000;
/// The points of a curve, and the search for crossovers, each follow no more than this in schedules that are not short.
const ALLOWANCE: u64 = 2_500_000;
/// Every 2^this-th point is found first, and then ever closer ones, so that those left out are spread.
const COARSEST: u32 = 6;
/// On the axis of ranks, uneven chunks are followed up to this many messages.
const FEW_MESSAGES: u64 = 1000;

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
    pub fn of(setup: &Setup, rivals: Option<&[&str]>) -> Result<Self> {
        let (contenders, comparable) = contenders(setup, rivals)?;
        Ok(Self {
            by_size: Axis::Size.chart(&contenders)?,
            by_ranks: Axis::Ranks.chart(&contenders)?,
            comparable,
        })
    }

    /// About how many messages [`Curves::of`] follows one by one.
    pub fn work(setup: &Setup, rivals: Option<&[&str]>) -> Result<u64> {
        // Even planning takes a while for so many ranks.
        if setup.ranks as u64 > MOST_RANKS {
            return Ok(u64::MAX);
        }
        let (contenders, _) = contenders(setup, rivals)?;
        let places = [Axis::Size, Axis::Ranks]
            .into_iter()
            .flat_map(|axis| axis.samples(&contenders).into_iter().map(move |at| (axis, at)));
        let mut work = 0;
        for (axis, at) in places {
            for (moved, plan) in contenders.iter().filter_map(|rival| axis.point(rival, at)) {
                let is_own_place = at == axis.current(setup);
                work += if axis.follows(&moved, &plan, is_own_place) {
                    plan.schedule.work()
                } else {
                    0
                };
            }
        }
        Ok(work)
    }
}

/// The textbook model along an axis.
struct Textbook {
    axis: Axis,
    /// The places of the curves. Outside them only short schedules are followed.
    range: std::ops::RangeInclusive<u64>,
    /// What is left of the [`ALLOWANCE`].
    left: u64,
}

impl Clock for Textbook {
    const RESOLUTION: f64 = 0.0;

    fn seconds(&mut self, rival: &Setup, count: u64) -> Result<Option<f64>> {
        let Some((moved, plan)) = self.axis.point(rival, count) else { return Ok(None) };
        let (is_within, work) = (self.range.contains(&count), plan.schedule.work());
        let is_own_place = count == self.axis.current(rival);
        Ok(match self.axis.follows(&moved, &plan, is_own_place) {
            false if is_within || plan.formula.accuracy == Accuracy::Exact => {
                Some(Evaluation::of(&moved, &plan).seconds)
            }
            true if is_own_place || work <= MOST_OUTSIDE => time(&moved, &plan).ok(),
            true if is_within && work <= self.left => {
                self.left -= work;
                time(&moved, &plan).ok()
            }
            _ => None,
        })
    }

    fn bound(&self, rival: &Setup, count: u64) -> Option<f64> {
        // A synthesized schedule has only its own place, and the ring has the same goal at all.
        let ring =
            rival.is_synthesized().then(|| rival.with_algorithm(ALGORITHMS[0], Options::default()));
        let rival = ring.as_ref().unwrap_or(rival);
        let place = if is_aside(rival) { Axis::point } else { Axis::at };
        let (moved, plan) = place(self.axis, rival, count)?;
        Some(Least::of(&moved, &plan.schedule).seconds(moved.hardware))
    }
}

impl Axis {
    /// [`Axis::at`], unless small segments make that place too slow to cost for a mere point of a curve.
    fn point(self, setup: &Setup, count: u64) -> Option<(Setup, Plan)> {
        let is_landmark = count.is_power_of_two()
            && (self == Self::Ranks || (count * self.unit(setup) as u64).ilog2() % 4 == 2);
        let most = if is_landmark { MOST_LANDMARK_MESSAGES } else { MOST_MESSAGES };
        let current = self.current(setup);
        if is_aside(setup) {
            let is_quick = |(moved, plan): &(Setup, Plan)| {
                plan.schedule.work() <= MOST_ASIDE || !self.follows(moved, plan, count == current)
            };
            return (is_landmark || count == current)
                .then(|| self.at(setup, count))?
                .filter(is_quick);
        }
        self.at(setup, count).filter(|(moved, plan)| {
            // Past the last point that is followed, the closed form would make the curve jump.
            let is_quick =
                plan.schedule.work() <= most || count < current && !plan.schedule.can_be_tracked();
            count == current
                || is_quick
                || plan.formula.accuracy == Accuracy::Exact
                || !is_cut_fine(moved, plan)
        })
    }

    /// Whether a point is the schedule's time. Otherwise it is the closed form's, which is smooth in the size.
    fn follows(self, setup: &Setup, plan: &Plan, is_own_place: bool) -> bool {
        let schedule = &plan.schedule;
        let is_worth_it = is_own_place || self == Self::Ranks && schedule.work() <= FEW_MESSAGES;
        schedule.can_be_tracked()
            && (plan.formula.accuracy != Accuracy::Exact
                || skips_startups(setup, plan)
                || is_worth_it && must_follow(setup, plan))
    }

    pub(super) fn samples(self, contenders: &[Setup]) -> Vec<u64> {
        let current = self.current(&contenders[0]);
        let is_quick = |&count: &u64| {
            let mut moved = contenders.iter().filter_map(|rival| self.at(rival, count));
            self == Self::Size
                || count <= current
                || moved.all(|(_, plan)| {
                    plan.formula.accuracy == Accuracy::Exact
                        || !plan.schedule.can_be_tracked()
                        || plan.schedule.work() <= MOST_MESSAGES
                })
        };
        self.places(&contenders[0], SAMPLES_PER_DOUBLING).into_iter().take_while(is_quick).collect()
    }

    fn chart(self, contenders: &[Setup]) -> Result<Chart> {
        let samples = self.samples(contenders);
        let range = samples[0]..=samples[samples.len() - 1];
        let mut clock = Textbook { axis: self, range, left: ALLOWANCE };
        let mut times = vec![vec![None; samples.len()]; contenders.len()];
        for (rival, times) in contenders.iter().zip(&mut times) {
            for coarseness in (0..=COARSEST).rev() {
                for (from_end, (&count, time)) in samples.iter().zip(&mut *times).rev().enumerate()
                {
                    if from_end.trailing_zeros().min(COARSEST) == coarseness {
                        *time = clock.seconds(rival, count)?;
                    }
                }
            }
            clock.left = ALLOWANCE;
        }
        Chart::of(self, contenders, &samples, &times, &mut clock)
    }
}
