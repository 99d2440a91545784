//! Which algorithm wins on a topology, for a map of sizes against ranks.

use super::Progress;
use super::budget::{Budget, MILLISECOND, least_effort};
use crate::algorithms::Setup;
use crate::algorithms::{self, ALGORITHMS, Library, Plan};
use crate::base::error::{Code, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::options::Options;
use crate::cost::{self, Axis, TimeModel};
use crate::schedule::Collective;
use crate::topology::{Impairments, Placement};
use serde::Serialize;
use strum::VariantArray;

/// A runner-up within this factor of the winner ties with it.
const NEAR_TIE: f64 = 1.02;
const USUAL_RANKS: usize = 256;
/// An algorithm may take this much work, and as much again as three rings of the same ranks.
const FOR_EACH: u64 = 40 * MILLISECOND;
/// Those rings count up to this many ranks, so that no cell takes more than seconds.
const MOST_RING_RANKS: usize = 2048;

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
    pub fn of(setup: &Setup) -> Self {
        let most = setup.ranks.clamp(USUAL_RANKS, limits::FOLLOWED_RANKS);
        let (mut ranks, mut own) =
            (Vec::new(), Some(setup.ranks).filter(|own| (2..=most).contains(own)));
        for power in (1..=most.ilog2()).map(|power| 1 << power) {
            ranks.extend(own.take_if(|own| *own <= power).filter(|&own| own < power));
            ranks.extend(Some(power).filter(|&ranks| setup.network.build(ranks, 0).is_ok()));
        }
        ranks.extend(own);
        Self { sizes: (0..6).map(|power| 1024 << (4 * power)).collect(), ranks }
    }
}

/// One algorithm's time.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "RankingEntry"))]
pub struct Entry {
    /// The algorithm, as a scenario writes it.
    pub algorithm: String,
    /// Its time.
    pub seconds: f64,
    /// Its time over the winner's.
    pub ratio: f64,
}

/// An algorithm that has no time in a cell.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LeftOut {
    /// The algorithm, as a scenario writes it.
    pub algorithm: String,
    /// The reason, in a sentence.
    pub why: Msg,
}

/// One cell of the map.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Ranking {
    /// The scenario's own algorithm and the catalogue's, the fastest first.
    pub entries: Vec<Entry>,
    /// Whether the second is within 2% of the first.
    pub is_tie: bool,
    /// What each library would run.
    pub libraries: Vec<(Library, Entry)>,
    /// The algorithms for this collective that are not among the entries.
    pub left_out: Vec<LeftOut>,
}

impl Ranking {
    /// The ranking on a scenario's topology with nothing wrong with it, at another size and number of ranks.
    pub fn at(
        setup: &Setup,
        ranks: usize,
        bytes: u64,
        model: TimeModel,
        progress: Progress,
    ) -> Result<Self> {
        let mut here = Axis::Ranks.moved(setup, ranks as u64);
        here.network.impairments = Impairments::default();
        here.synthesized = None;
        (here.workload.elements, here.library) = (bytes.div_ceil(setup.dtype.bytes() as u64), None);

        if matches!(here.network.placement, Placement::Listed(_)) && ranks != setup.ranks {
            here.network.placement = Placement::Linear;
        }
        let own = Plan::of(setup)?;
        let candidates = candidates(&here, own.schedule.goal.first_group.is_none())?;
        let allowance = FOR_EACH + 3 * 16 * (ranks.min(MOST_RING_RANKS) as u64).pow(2);
        let mut ranking = Self {
            entries: Vec::new(),
            is_tie: false,
            libraries: Vec::new(),
            left_out: Vec::new(),
        };
        let mut budget = Budget::new(4 * allowance, progress);
        for candidate in &candidates {
            let spelled = |name| candidate.options.spelled(name);
            let outcome = Plan::of(candidate).and_then(|plan| {
                let outcome = match why_left_out(candidate, &plan, &here, &own) {
                    Some(why) => Err(why),
                    None => time(candidate, &plan, model, &mut budget, allowance)?
                        .ok_or_else(|| msg!("Timing it at this size takes too long.")),
                };
                let algorithm = spelled(plan.algorithm.name);
                Ok(outcome.map(|seconds| Entry { algorithm, seconds, ratio: 1.0 }))
            });
            let outcome = match outcome {
                Err(error) if error.code == Code::Cancelled => return Err(error),
                _ if candidate.is_synthesized() => {
                    Err(msg!("It is made for one network and size at a time."))
                }
                Err(error) => Err(error.message.clone()),
                Ok(outcome) => outcome,
            };
            match (outcome, candidate.library) {
                (Ok(entry), Some(library)) => ranking.libraries.push((library, entry)),
                (Ok(entry), None) => {
                    let place = ranking
                        .entries
                        .partition_point(|other| other.seconds <= entry.seconds * (1.0 + 1e-9));
                    ranking.entries.insert(place, entry);
                }
                (Err(why), None) => ranking
                    .left_out
                    .push(LeftOut { algorithm: spelled(candidate.algorithm.name), why }),
                (Err(_), Some(_)) => {}
            }
        }
        let best = ranking.entries.first().map_or(0.0, |winner| winner.seconds);
        for entry in
            ranking.entries.iter_mut().chain(ranking.libraries.iter_mut().map(|(_, entry)| entry))
        {
            entry.ratio = if best > 0.0 { entry.seconds / best } else { 1.0 };
        }
        ranking.is_tie = ranking.entries.get(1).is_some_and(|second| second.ratio <= NEAR_TIE);
        Ok(ranking)
    }
}

/// The catalogue's algorithms for the collective, the scenario's own, and each library's choice.
fn candidates(here: &Setup, is_one_group: bool) -> Result<Vec<Setup>> {
    let able = ALGORITHMS.iter().filter(|entry| entry.collectives.contains(&here.collective));
    let mut candidates: Vec<_> =
        able.map(|&algorithm| here.with_algorithm(algorithm, Options::default())).collect();
    if !here.options.given().is_empty()
        || candidates.iter().all(|candidate| candidate.algorithm.name != here.algorithm.name)
            && here.algorithm.name != algorithms::AUTO.name
    {
        candidates.push(here.clone());
    }
    if is_one_group && here.collective == Collective::Allreduce {
        for &library in Library::VARIANTS {
            let (algorithm, options) = algorithms::choose("auto")?;
            candidates.push(Setup { algorithm, options, library: Some(library), ..here.clone() });
        }
    }
    Ok(candidates)
}

/// Why an algorithm cannot fairly be set against the scenario's, whose plan is `own`.
fn why_left_out(candidate: &Setup, plan: &Plan, here: &Setup, own: &Plan) -> Option<Msg> {
    let (schedule, is_own) = (&plan.schedule, candidate.algorithm.name == here.algorithm.name);
    if candidate.library.is_none() && plan.algorithm.name != candidate.algorithm.name {
        return Some(msg!("Here it is the same as {0}.", plan.algorithm.name));
    }
    let is_nccl = candidate.algorithm.name == algorithms::NCCL.name;
    if is_nccl && !is_own && here.gpu.is_none() {
        return Some(msg!("It is for GPUs, and no gpu is named."));
    }
    let why = match (schedule.goal.first_group, own.schedule.goal.first_group) {
        (Some(_), None) => msg!("It works between two groups, which is a different collective."),
        (None, Some(_)) => msg!("It works within one group, which is a different collective."),
        _ if is_own || is_nccl || schedule.helpers == 0 => return None,
        _ if schedule.on_switches.iter().any(Option::is_some) => {
            msg!("It needs switches that combine.")
        }
        _ => msg!("It needs servers besides the ranks."),
    };
    Some(why)
}

fn time(
    candidate: &Setup,
    plan: &Plan,
    model: TimeModel,
    budget: &mut Budget,
    allowance: u64,
) -> Result<Option<f64>> {
    if model == TimeModel::Network {
        return budget.time(candidate, plan, allowance);
    }
    let effort = if cost::must_follow(candidate, plan) { least_effort(plan) } else { 0 };
    if effort > allowance {
        return Ok(None);
    }
    budget.spend(effort)?;
    cost::time(candidate, plan).map(Some)
}
