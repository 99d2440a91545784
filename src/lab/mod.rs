//! Checks a written schedule for one number of ranks: is it right, where is it wrong, and how good is it?

mod blame;
mod moves;
mod uneven;

use crate::base::error::Result;
use crate::cost::Least;
use crate::formats::{self, Arranged, Script};

use crate::api::{cost, prove, simulate};
use crate::proof::{Kind, Problem, Proof};
use crate::scenario::{Pairs, Prepared, Scenario};
use serde::Serialize;
use std::cell::LazyCell;
use std::sync::Arc;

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
    /// Whether all ranks get the same bits.
    pub same_bits: bool,
    /// Whether the ranks do it alone and as one group, as a challenge expects.
    pub is_plain: bool,
    /// None where something is wrong.
    pub score: Option<Score>,
}

/// Proves a schedule file with one element in each chunk, and then for the counts at which it could still fail.
pub fn examine(schedule: &str, pairs: Pairs) -> Result<Examination> {
    let script = formats::read_schedule(schedule)?;
    examine_arranged(&script, script.arranged()?, pairs)
}

/// [`examine`] for a schedule that has been read. One that was traced is proved for its own count alone.
pub fn examine_arranged(
    script: &Script,
    mut arranged: Arranged,
    pairs: Pairs,
) -> Result<Examination> {
    arranged.explicit_schedule.chunks_moved = moves::to_follow(script, &arranged);
    let mut prepared = Prepared::read(pairs)?;
    prepared.attach_schedule(script, arranged.explicit_schedule.clone())?;
    let scenario = prepared.scenario()?;
    let (ranks, chunks) = (scenario.ranks, script.chunks() as u64);
    let verdict = Examination {
        ranks,
        count: None,
        findings: Vec::new(),
        ordered: true,
        same_bits: true,
        is_plain: script.helpers.is_empty() && script.first_group.is_none(),
        score: None,
    };
    let at = |count| {
        let mut sized = scenario.clone();
        (sized.setup.workload.count, sized.setup.workload.shape) = (Some(count), None);
        sized
    };
    let wrong = |count, problems: Vec<Problem>| Examination {
        count: script.count.or((count != chunks).then_some(count)),
        findings: problems
            .into_iter()
            .map(|problem| blame::find(script, &arranged, problem))
            .collect(),
        ordered: false,
        same_bits: false,
        ..verdict.clone()
    };
    let proof = prove(&at(script.count.unwrap_or(chunks)))?;
    if !proof.correct {
        return Ok(wrong(chunks, proof.problems));
    }
    let (mut ordered, mut same_bits) = (proof.ordered, proof.same_bits);
    let by_element = LazyCell::new(|| Arc::new(uneven::by_element(&arranged.explicit_schedule)));
    for count in uneven::counts(script, &arranged)? {
        let mut sized = at(count);
        if count > chunks {
            sized.setup.schedules = [Arc::clone(&by_element)].into();
        }
        let proof = prove(&sized)?;
        if !proof.correct {
            let by_chunk = prove(&at(count))?;
            return Ok(wrong(
                count,
                if by_chunk.correct { misplaced_elements(proof) } else { by_chunk.problems },
            ));
        }
        (ordered, same_bits) = (ordered && proof.ordered, same_bits && proof.same_bits);
    }
    let score = Some(score(&scenario, arranged.explicit_schedule.critical[0])?);
    Ok(Examination { ordered, same_bits, score, ..verdict })
}

/// The problems of a proof by element, where each chunk as a whole seems to be in its place.
fn misplaced_elements(proof: Proof) -> Vec<Problem> {
    let in_chunks = |problem: Problem| {
        let (rank, chunk) = (problem.rank, problem.chunk? / uneven::MAX_CHUNK_ELEMENTS);
        let message = msg!(
            "rank {0}, chunk {1}: its elements are out of place, since chunks of unequal length were sent or copied in one order and taken in another",
            rank,
            chunk
        );
        Some(Problem { kind: Kind::Misplaced, chunk: Some(chunk), message, ..problem })
    };
    let mut problems: Vec<_> = proof.problems.into_iter().filter_map(in_chunks).collect();
    problems.dedup_by_key(|problem| (problem.rank, problem.chunk));
    problems
}

fn score(scenario: &Scenario, steps: usize) -> Result<Score> {
    let (algorithm, options) = crate::algorithms::choose("ring")?;
    let (ring, cost) = (
        Scenario { setup: scenario.with_algorithm(algorithm, options), ..scenario.clone() },
        cost(scenario)?,
    );
    Ok(Score {
        size: cost.bytes,
        steps,
        bytes: cost.volume.map_or(0.0, |volume| volume.busiest),
        seconds: simulate(scenario)?.seconds,
        ring_seconds: simulate(&ring).ok().map(|ring| ring.seconds),
        least: cost.least,
    })
}
