//! Checks a written schedule for one number of ranks: is it right, where is it wrong, and how good is it?

mod blame;

use crate::cost::{Least, cost};
use crate::error::Result;
use crate::formats::{self, Pairs};
use crate::network::simulate;
use crate::proof::{Problem, prove};
use crate::scenario::Scenario;
use serde::Serialize;

/// A problem, and the line of the program that it points at.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    /// What is wrong. Its step and origin are those of the operation that is blamed.
    pub problem: Problem,
    /// The line of that operation, where the schedule has lines.
    pub line: Option<usize>,
}

/// How good a correct schedule is, at the scenario's size.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Score {
    /// The size per rank.
    pub size: u64,
    /// Messages one after another, where a rank sends one and receives one at a time.
    pub steps: usize,
    /// The bytes through the busiest port.
    pub bytes: f64,
    /// Its time on the scenario's network.
    pub seconds: f64,
    /// The built-in ring's time there, if the collective has a ring.
    pub ring_seconds: Option<f64>,
    /// What no schedule can do with less of.
    pub least: Least,
}

/// The verdict for one number of ranks.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Examination {
    /// The number of ranks.
    pub ranks: usize,
    /// The elements per rank at which it fails, unless it does so with one in each chunk.
    pub count: Option<u64>,
    /// What is wrong there.
    pub findings: Vec<Finding>,
    /// Whether it keeps rank order.
    pub ordered: bool,
    /// Whether all ranks get the same float bits.
    pub same_bits: bool,
    /// Whether the ranks do it alone and as one group, as a challenge expects.
    pub is_plain: bool,
    /// None where something is wrong.
    pub score: Option<Score>,
}

/// Proves a schedule file with one element in each chunk, and then for awkward counts from the smallest.
pub fn examine(schedule: &str, pairs: Pairs) -> Result<Examination> {
    let script = formats::read_schedule(schedule)?;
    let arranged = script.arranged()?;
    let pairs = formats::with_listing(formats::resolve(pairs)?, &script, &arranged.listing)?;
    let scenario = Scenario::resolved(&pairs)?;
    let (ranks, chunks) = (scenario.ranks, script.chunks() as u64);
    let mut counts = vec![0, 1, chunks - 1, chunks + 1, ranks as u64 + 1, 3 * chunks - 1];
    counts.sort_unstable();
    counts.dedup();
    let needs_equal =
        script.equal_chunks || script.collective == crate::schedule::Collective::Alltoall;
    counts.retain(|&count| count != chunks && !needs_equal);
    let mut verdict = Examination {
        ranks,
        count: None,
        findings: Vec::new(),
        ordered: true,
        same_bits: true,
        is_plain: script.helpers.is_empty() && script.first_group.is_none(),
        score: None,
    };
    for count in [chunks].into_iter().chain(counts) {
        let proof = prove(&Scenario { count: Some(count), shape: None, ..scenario.clone() })?;
        (verdict.ordered, verdict.same_bits) =
            (verdict.ordered && proof.ordered, verdict.same_bits && proof.same_bits);
        if !proof.correct {
            let findings =
                proof.problems.into_iter().map(|problem| blame::find(&script, &arranged, problem));
            return Ok(Examination {
                count: (count != chunks).then_some(count),
                findings: findings.collect(),
                ..verdict
            });
        }
    }
    Ok(Examination { score: Some(score(&scenario, arranged.listing.critical[0])?), ..verdict })
}

fn score(scenario: &Scenario, steps: usize) -> Result<Score> {
    let (algorithm, options) = crate::algorithms::choose("ring")?;
    let (ring, cost) = (Scenario { algorithm, options, ..scenario.clone() }, cost(scenario)?);
    Ok(Score {
        size: cost.bytes,
        steps,
        bytes: cost.volume.map_or(0.0, |volume| volume.busiest),
        seconds: simulate(scenario)?.seconds,
        ring_seconds: simulate(&ring).ok().map(|ring| ring.seconds),
        least: cost.least,
    })
}
