//! The algorithms that a scenario is set against.

use crate::algorithms::{self, ALGORITHMS, Plan};
use crate::error::{Error, Result};
use crate::limits;
use crate::scenario::{Options, Scenario};

const MOST_RIVALS: usize = 3;

/// The scenario and its rivals, and the names of all that could be rivals.
pub fn field(
    scenario: &Scenario,
    rivals: Option<&[&str]>,
) -> Result<(Vec<Scenario>, Vec<&'static str>)> {
    let own = Scenario { flaw: None, ..scenario.clone() };
    let is_between_groups = |scenario: &Scenario| {
        Plan::of(scenario).map(|plan| plan.schedule.goal.first_group.is_some())
    };
    let goal = is_between_groups(&own)?;
    let with = |(algorithm, options)| Scenario { algorithm, options, ..own.clone() };
    let competes = |rival: &Scenario| is_between_groups(rival) == Ok(goal);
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
    let mut field = vec![own.clone()];
    for rival in rivals.into_iter().filter(competes) {
        if field.len() <= MOST_RIVALS
            && field.iter().all(|algorithm_result| spelled(algorithm_result) != spelled(&rival))
        {
            field.push(rival);
        }
    }
    Ok((field, comparable))
}

/// Whether a plan cuts the vector into more segments than its algorithm ever would by default.
pub fn is_cut_fine(scenario: &Scenario, plan: &Plan) -> bool {
    let uncut = Scenario { options: Options::default(), elements: 1, ..scenario.clone() };
    Plan::of(&uncut).is_ok_and(|uncut| {
        plan.schedule.work() / limits::STAGE_CHUNKS as u64 > uncut.schedule.work()
    })
}

pub fn spelled(scenario: &Scenario) -> String {
    scenario.options.spelled(scenario.algorithm.name)
}
