//! Which algorithm wins on a topology, for a map of sizes against ranks.

use super::{Progress, simulate_with};
use crate::algorithms::{self, Library, Plan};
use crate::cost::{Axis, field, is_cut_fine};
use crate::error::{Code, Result};
use crate::limits;
use crate::named::Named;
use crate::scenario::Scenario;
use crate::schedule::Collective;
use crate::topology::Placement;
use serde::Serialize;

/// A runner-up within this factor of the winner ties with it.
const NEAR_TIE: f64 = 1.02;
const USUAL_RANKS: usize = 256;

/// The columns and rows of a map.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MapAxes {
    /// Bytes per rank.
    pub sizes: Vec<u64>,
    /// The numbers of ranks that the topology has room for.
    pub ranks: Vec<usize>,
}

impl MapAxes {
    /// The axes for a scenario's topology.
    pub fn of(scenario: &Scenario) -> Self {
        let most = scenario.ranks.clamp(USUAL_RANKS, limits::FOLLOWED_RANKS);
        let (mut ranks, mut own) =
            (Vec::new(), Some(scenario.ranks).filter(|own| (2..=most).contains(own)));
        for power in (1..=most.ilog2()).map(|power| 1 << power) {
            ranks.extend(own.take_if(|own| *own <= power).filter(|&own| own < power));
            ranks
                .extend(Some(power).filter(|&ranks| {
                    Scenario { ranks, ..scenario.clone() }.network(ranks).is_ok()
                }));
        }
        ranks.extend(own);
        Self { sizes: (0..6).map(|power| 1024 << (4 * power)).collect(), ranks }
    }
}

/// One algorithm's simulated time.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ContestEntry"))]
pub struct Entry {
    /// The algorithm, as a scenario writes it.
    pub algorithm: String,
    /// Its time.
    pub seconds: f64,
    /// Its time over the winner's.
    pub ratio: f64,
}

/// One cell of the map.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Contest {
    /// The usual algorithms, those made for the topology and the scenario's own, the fastest first.
    /// One whose small segments leave it no chance is left out.
    pub entries: Vec<Entry>,
    /// Whether the second is within 2% of the first.
    pub is_tie: bool,
    /// What each library would run.
    pub libraries: Vec<(Library, Entry)>,
}

impl Contest {
    /// The contest on a scenario's topology with nothing wrong with it, at another size and number of ranks.
    pub fn at(scenario: &Scenario, ranks: usize, bytes: u64, progress: Progress) -> Result<Self> {
        let mut here = Axis::Ranks.moved(&scenario.healthy(), ranks as u64);
        (here.elements, here.library) = (bytes.div_ceil(scenario.dtype.bytes() as u64), None);
        if matches!(here.placement, Placement::Listed(_)) && ranks != scenario.ranks {
            here.placement = Placement::Linear;
        }
        let mut runners = Vec::new();
        let (own, names) =
            (scenario.options.spelled(scenario.algorithm.name), candidates(scenario, &here)?);
        for name in names.iter().copied().chain(Some(&*own).filter(|own| !names.contains(own))) {
            let (algorithm, options) = algorithms::choose(name)?;
            runners.push(Scenario { algorithm, options, ..here.clone() });
        }
        for &library in Library::ALL.iter().filter(|_| names.contains(&"recursive-doubling")) {
            let (algorithm, options) = algorithms::choose("auto")?;
            runners.push(Scenario { algorithm, options, library: Some(library), ..here.clone() });
        }
        let mut contest = Self { entries: Vec::new(), is_tie: false, libraries: Vec::new() };
        for (done, runner) in runners.iter().enumerate() {
            if contest.entries.first().is_some_and(|best| is_hopeless(runner, best.seconds)) {
                continue;
            }
            let simulation = match simulate_with(runner, &mut |share| {
                progress((done as f64 + share) / runners.len() as f64)
            }) {
                Ok(simulation) => simulation,
                Err(error) if error.code == Code::Cancelled => return Err(error),
                Err(_) => continue,
            };
            let entry = Entry {
                algorithm: runner.options.spelled(simulation.algorithm),
                seconds: simulation.seconds,
                ratio: 1.0,
            };
            match runner.library {
                Some(library) => contest.libraries.push((library, entry)),
                None => {
                    let place = contest
                        .entries
                        .partition_point(|other| other.seconds <= entry.seconds * (1.0 + 1e-9));
                    contest.entries.insert(place, entry);
                }
            }
        }
        let best = contest.entries.first().map_or(0.0, |winner| winner.seconds);
        for entry in
            contest.entries.iter_mut().chain(contest.libraries.iter_mut().map(|(_, entry)| entry))
        {
            entry.ratio = if best > 0.0 { entry.seconds / best } else { 1.0 };
        }
        contest.is_tie = contest.entries.get(1).is_some_and(|second| second.ratio <= NEAR_TIE);
        Ok(contest)
    }
}

/// Whether small segments make so many steps that their start-ups alone take far longer than `best`.
/// Simulating them all could take minutes.
fn is_hopeless(runner: &Scenario, best: f64) -> bool {
    let start_up = if runner.hardware.alpha > 0.0 { runner.hardware.alpha } else { runner.latency };
    runner.library.is_none()
        && Plan::of(runner).is_ok_and(|plan| {
            plan.schedule.ticks() as f64 * start_up > 2.0 * best && is_cut_fine(runner, &plan)
        })
}

fn candidates(asked: &Scenario, here: &Scenario) -> Result<Vec<&'static str>> {
    let (_, comparable) = field(asked, None)?;
    if here.collective != Collective::Allreduce || !comparable.contains(&"ring") {
        return Ok(comparable);
    }
    let (network, mut names) = (
        here.network(here.ranks)?,
        vec!["recursive-doubling", "halving-doubling", "ring", "binomial"],
    );
    if algorithms::nodes(here)?.is_some_and(|nodes| nodes.len() > 1 && nodes.len() < here.ranks) {
        names.push("hierarchical");
    }
    if network.axes().len() > 1 {
        names.extend(["torus", "swing"]);
    }
    if network.cards() > 1 || !network.circles().is_empty() {
        names.push("parallel-rings");
    }
    Ok(names)
}
