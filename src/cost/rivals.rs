//! The algorithms that a scenario is set against.

use crate::algorithms::Setup;
use crate::algorithms::{self, ALGORITHMS, Plan};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::options::Options;

const MOST_RIVALS: usize = 3;

/// The scenario and its rivals, and the names of all that could be rivals.
pub fn contenders(
    setup: &Setup,
    rivals: Option<&[&str]>,
) -> Result<(Vec<Setup>, Vec<&'static str>)> {
    let own = setup;
    let is_between_groups =
        |setup: &Setup| Plan::of(setup).map(|plan| plan.schedule.goal.first_group.is_some());
    let goal = is_between_groups(own)?;
    let with = |(algorithm, options)| own.with_algorithm(algorithm, options);
    let competes = |rival: &Setup| match rival.is_synthesized() {
        // A chart makes the schedules that it needs.
        true => !goal && rival.algorithm.collectives.contains(&rival.collective),
        false => is_between_groups(rival) == Ok(goal),
    };
    let usual: Vec<_> = ALGORITHMS
        .iter()
        .map(|&entry| with((entry, Options::default())))
        .filter(competes)
        .collect();
    let comparable = usual.iter().map(|rival| rival.algorithm.name).collect();
    let rivals = match rivals {
        None => {
            usual.into_iter().filter(|rival| rival.algorithm.name != own.algorithm.name).collect()
        }
        Some(names) => (names
            .iter()
            .map(|name| algorithms::choose(name).map(with))
            .collect::<Result<Vec<_>>>())
        .map_err(|error| Error::invalid("rivals", error.reason.clone()))?,
    };
    let mut contenders = vec![own.clone()];
    for rival in rivals.into_iter().filter(competes) {
        if contenders.len() <= MOST_RIVALS
            && contenders.iter().all(|other| other.spelled() != rival.spelled())
        {
            contenders.push(rival);
        }
    }
    Ok((contenders, comparable))
}

/// Whether a plan cuts the vector into more segments than its algorithm ever would by default.
pub fn is_cut_fine(setup: &Setup, plan: &Plan) -> bool {
    let mut uncut = setup.with_algorithm(setup.algorithm, Options::default());
    uncut.workload.elements = 1;
    Plan::of(&uncut).is_ok_and(|uncut| {
        plan.schedule.work() / limits::STAGE_CHUNKS as u64 > uncut.schedule.work()
    })
}
