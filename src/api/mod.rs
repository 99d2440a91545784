//! The calls that take a whole scenario. Each hands the lower layers only the parts that they read.

mod catalogue;
mod pictures;
mod predict;
mod predicted_chart;
mod run;
mod survivors;

pub use catalogue::{Catalogue, catalogue};
pub use pictures::{drawing, simulation_report, snapshot, timetable};
pub use predict::{Expected, PREDICTED, Prediction, predict};
pub use predicted_chart::{PredictedChart, predicted_chart};
pub use run::{Outcome, run};
pub use survivors::without;

use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::cost::{self, Cost, TimeModel};
use crate::network::{Limits, LowerBound, Progress, Simulation, simulate_plan};
use crate::proof::{Problem, Proof, prove_plan};
use crate::scenario::Scenario;

/// Costs a scenario in the textbook model, without any `flaw`. No data is allocated.
pub fn cost(scenario: &Scenario) -> Result<Cost> {
    let mut cost = costed(scenario, None)?;
    cost.notes.extend(scenario.notes_for(TimeModel::Textbook));
    Ok(cost)
}

/// [`cost()`], for a page: it has no note on the ignored keys, and where the closed form will do,
/// a schedule of more than `most_messages` is not followed.
/// Given such a limit, a schedule that never ends has no `exact` time rather than an error.
pub fn cost_within(scenario: &Scenario, most_messages: u64) -> Result<Cost> {
    costed(scenario, Some(most_messages))
}

fn costed(scenario: &Scenario, most_messages: Option<u64>) -> Result<Cost> {
    let (flawed, cost) = (notes_of_flaw(scenario)?, cost::within(scenario, most_messages)?);
    Ok(Cost {
        ignored: scenario.ignored_by(TimeModel::Textbook),
        notes: flawed.unwrap_or(cost.notes),
        ..cost
    })
}

/// Simulates a scenario on its network, without any `flaw`. No data is allocated.
pub fn simulate(scenario: &Scenario) -> Result<Simulation> {
    simulate_with(scenario, &mut |_| true)
}

/// [`simulate`], with reports of its progress.
pub fn simulate_with(scenario: &Scenario, progress: Progress) -> Result<Simulation> {
    let flawed = notes_of_flaw(scenario)?;
    Ok(annotated(simulate_plan(scenario, &Plan::of(scenario)?, progress)?, scenario, flawed))
}

/// The time that no algorithm in which only ranks combine can beat on a setup's network, and why.
pub fn lower_bound(setup: &Setup, progress: Progress) -> Result<LowerBound> {
    let plan = (!setup.is_synthesized()).then(|| Plan::of(setup)).transpose()?;
    let first_group = plan.and_then(|plan| plan.schedule.goal.first_group);
    Ok(Limits::of(setup, first_group, progress)?.explained(setup))
}

/// Proves a scenario's schedule for its `count`, or else with elements in every chunk. No data is allocated.
/// A program that was traced several times for these ranks is proved for each trace.
pub fn prove(scenario: &Scenario) -> Result<Proof> {
    let plan = scenario.plan()?;
    let mut proof = prove_plan(scenario, &plan)?;
    let traces =
        scenario.schedules.iter().filter(|each| plan.is_written && each.ranks == scenario.ranks);
    for trace in traces.skip(1) {
        if !proof.correct {
            break;
        }
        let setup = Setup { schedules: [trace.clone()].into(), ..scenario.setup.clone() };
        let other = prove_plan(&setup, &Plan::of(&setup)?)?;
        let elements = plural!(trace.count.unwrap_or(0), "{0} element", "{0} elements");
        let placed = |problem: Problem| Problem {
            message: msg!("with {0}, {1}", elements, problem.message),
            ..problem
        };
        proof = Proof {
            correct: other.correct,
            count: trace.count.filter(|_| !other.correct),
            ordered: proof.ordered && other.ordered,
            same_bits: proof.same_bits && other.same_bits,
            problems: other.problems.into_iter().map(placed).collect(),
            ..proof
        };
    }
    proof.notes.extend(scenario.note_for_proof());
    Ok(proof)
}

/// The scenario's schedule as the text of a file: `json`, `mpi`, `msccl`, `goal` or `trace`.
pub fn export(format: &str, scenario: &Scenario) -> Result<String> {
    crate::formats::export(format, scenario, scenario.flaw.as_ref())
}

/// A model of time leaves a flaw out, but still checks it, and has the notes that say so.
fn notes_of_flaw(scenario: &Scenario) -> Result<Option<Vec<Msg>>> {
    scenario.flaw.as_ref().map(|_| Ok(scenario.plan()?.notes)).transpose()
}

fn annotated(simulation: Simulation, scenario: &Scenario, flawed: Option<Vec<Msg>>) -> Simulation {
    let mut notes = flawed.unwrap_or(simulation.notes);
    notes.extend(simulation.idle_cards.iter().chain(&simulation.achieved_rates).cloned());
    notes.extend(simulation.approximation.clone());
    notes.extend(scenario.notes_for(TimeModel::Network));
    Simulation { notes, ..simulation }
}
