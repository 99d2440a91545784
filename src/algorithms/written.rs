//! The entries that stand for a student's program and for a schedule file. Neither is in the catalogue.

use super::Setup;
use super::{Algorithm, Formula, Plan};
use crate::base::error::{Error, Result};
use crate::schedule::Collective;
use strum::VariantArray;

/// What the key `program` or `python` recorded.
pub static PROGRAM: Algorithm = Algorithm {
    name: "program",
    title: static_msg!("Your program"),
    idea: description!(
        "The schedule that your program recorded. It is run, proved and costed like any other."
    ),
    ..SCHEDULE
};

/// What the key `schedule` holds.
pub static SCHEDULE: Algorithm = Algorithm {
    name: "schedule",
    title: static_msg!("Your schedule"),
    family: static_msg!("Yours"),
    idea: description!(
        "A schedule from a file, or built by hand. It is run, proved and costed like any other."
    ),
    collectives: Collective::VARIANTS,
    rooted: true,
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let name = setup.algorithm.name;
    let Some(written) = setup.schedules.iter().find(|written| written.ranks == setup.ranks) else {
        return Err(Error::conflict(
            "algorithm",
            msg!("this needs the key {0}, with its text.", name),
        ));
    };
    let schedule = written.schedule();
    let (tiers, chunks) = (setup.topology()?.tiers().len(), schedule.split.chunks());
    if written.on_switches.iter().flatten().any(|&(tier, _)| tier >= tiers) {
        return Err(Error::conflict(
            "topology",
            msg!("the schedule has a helper on a switch that this topology does not have."),
        ));
    }
    if written.equal_chunks && setup.count.is_some_and(|count| !count.is_multiple_of(chunks as u64))
    {
        return Err(Error::conflict(
            "count",
            msg!("the schedule needs a multiple of its {0} chunks.", chunks),
        ));
    }
    let formula = Formula::estimate(written.critical, schedule.split.units() as usize);
    Ok(Plan {
        cut_axis: written
            .cut_axis
            .filter(|&axis| setup.shape.as_ref().is_some_and(|shape| axis < shape.0.len())),
        copies_in_flight: written.vectors,
        is_written: true,
        equal_chunks: written.equal_chunks,
        traced_count: written.count,
        ..Plan::new(setup.algorithm, schedule, formula)
    })
}
