//! The entries that stand for a student's program and for a schedule file. Neither is in the catalogue.

use super::{Accuracy, Algorithm, Expression, Formula, Plan};
use crate::error::{Error, Result};
use crate::named::Named;
use crate::scenario::Scenario;
use crate::schedule::Collective;

/// What the key `program` recorded.
pub static PROGRAM: Algorithm = Algorithm {
    name: "program",
    title: static_msg!("Your program"),
    idea: static_msg!(
        "The schedule that your program recorded. It is run, proved and costed like any other."
    ),
    ..SCHEDULE
};

/// What the key `schedule` holds.
pub static SCHEDULE: Algorithm = Algorithm {
    name: "schedule",
    title: static_msg!("Your schedule"),
    family: static_msg!("Yours"),
    idea: static_msg!(
        "A schedule from a file, or built by hand. It is run, proved and costed like any other."
    ),
    collectives: Collective::ALL,
    rooted: true,
    plan,
    ..Algorithm::PLAIN
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let name = scenario.algorithm.name;
    let Some(explicit_schedule) = scenario
        .explicit_schedules
        .iter()
        .find(|explicit_schedule| explicit_schedule.ranks == scenario.ranks)
    else {
        return Err(Error::conflict(
            "algorithm",
            msg!("this needs the key {0}, with its text.", name),
        ));
    };
    let schedule = explicit_schedule.schedule();
    let (tiers, chunks) =
        (scenario.network(scenario.ranks)?.tiers().len(), schedule.split.chunks());
    if explicit_schedule.on_switches.iter().flatten().any(|&(tier, _)| tier >= tiers) {
        return Err(Error::conflict(
            "topology",
            msg!("the schedule has a helper on a switch that this lacks."),
        ));
    }
    if explicit_schedule.equal_chunks
        && scenario.count.is_some_and(|count| !count.is_multiple_of(chunks as u64))
    {
        return Err(Error::conflict(
            "count",
            msg!("the schedule needs a multiple of its {0} chunks.", chunks),
        ));
    }
    let [startups, sent, combined] = explicit_schedule.critical;
    let [sent, combined] = [sent, combined].map(|moved| match moved % chunks {
        0 => Expression::from(moved / chunks),
        _ => Expression::from(moved) / chunks,
    });
    let formula =
        Formula { accuracy: Accuracy::Estimate, ..Formula::exact(startups, sent, combined) };
    Ok(Plan {
        cut_axis: explicit_schedule
            .cut_axis
            .filter(|&axis| scenario.shape.as_ref().is_some_and(|shape| axis < shape.0.len())),
        copies_in_flight: explicit_schedule.vectors,
        is_written: true,
        equal_chunks: explicit_schedule.equal_chunks,
        ..Plan::new(scenario.algorithm, schedule, formula)
    })
}
