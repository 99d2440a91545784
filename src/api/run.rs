//! A whole run in one thread.

use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::data::Block;
use crate::execute::{Traffic, Verdict};
use crate::proof::stall_error;
use crate::scenario::Scenario;

/// What a run ends with.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The name of what ran, after any fallback.
    pub algorithm: &'static str,
    /// Each rank's elements; for `concat`, one line of UTF-8 text per element.
    pub outputs: Vec<Block>,
    /// Whether all ranks that should hold the same result hold the same bits.
    pub agree: bool,
    /// Each rank's result against the exact one.
    pub checks: Vec<Verdict>,
    /// The payloads sent, sorted by sender and receiver.
    pub traffic: Vec<Traffic>,
    /// What the user should know, such as why another algorithm ran.
    pub notes: Vec<Msg>,
}

/// Runs a scenario in this thread, as fast as it can. Faults need a clock: see [`crate::live`].
pub fn run(scenario: &Scenario) -> Result<Outcome> {
    if !scenario.run.faults.is_empty() {
        return Err(Error::conflict(
            "fault",
            msg!("a run with faults needs failure detection. Use run from the npm package."),
        ));
    }
    let job = scenario.job()?;
    let group = job.run_here(false).map_err(|error| stall_error(&job).unwrap_or(error))?;
    let ranks = &group.ranks()[..scenario.ranks];
    let outputs: Vec<Block> =
        ranks.iter().map(|rank| Block::from(&*rank.memory().output(&job, rank.id()))).collect();
    let twin = |rank| job.plan.schedule.goal.twin(rank);
    let mut checks: Vec<Verdict> = Vec::new();
    for (rank, output) in outputs.iter().enumerate() {
        let known = checks.get(twin(rank)).filter(|_| *output == outputs[twin(rank)]);
        checks.push(known.copied().unwrap_or_else(|| job.check(rank, output)));
    }
    Ok(Outcome {
        algorithm: job.plan.algorithm.name,
        agree: outputs.iter().enumerate().all(|(rank, output)| *output == outputs[twin(rank)]),
        outputs,
        checks,
        traffic: group.traffic(),
        notes: job.plan.notes,
    })
}
