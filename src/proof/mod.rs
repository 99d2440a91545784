//! Proves a schedule by running it on symbols: each chunk holds which inputs are in it, not numbers.
//!
//! The ranks are the same state machines that run real data. A receive names its sender and tag, so
//! without a race every order of delivery gives the same result, and one run speaks for all.

mod contributors;
mod goal;
mod races;
mod runs;
mod stall;
mod suspects;
mod symbols;
mod value;

use crate::algorithms::Plan;

use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::base::words::label;
use crate::data::Op;
use crate::execute::{Group, Program, Rank, Status};
use serde::Serialize;
pub use stall::stall_error;
use std::rc::Rc;
use symbols::{Shared, Symbols};

/// The most problems that are listed. One mistake early on shows in every rank's every chunk.
const MOST_PROBLEMS: usize = 32;

/// What can be wrong with a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ProblemKind"))]
pub enum Kind {
    /// An input is not in an output that needs it.
    Missing,
    /// An input is in an output twice.
    Duplicate,
    /// An output holds data that belongs elsewhere.
    Misplaced,
    /// Participants wait for each other in a circle.
    Deadlock,
    /// A send has no receive, a receive has no send, or their sizes differ.
    Unmatched,
    /// Two lanes of a participant use the same thing in no fixed order.
    Race,
}

/// How a problem was found, which tells what operation to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// A write corrupt a chunk, at the problem's `origin` and `step`.
    CorruptWrite,
    /// The rank sends more messages than are received.
    SurplusSend,
    /// An output is wrong, a rank waits, or lanes race.
    Other,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Problem {
    /// Its kind.
    pub kind: Kind,
    /// The participant that has it.
    pub rank: usize,
    /// The chunk, where it is about one.
    pub chunk: Option<usize>,
    /// The step, from 1, at which it first shows.
    pub step: usize,
    /// The participant at which it first shows.
    pub origin: usize,
    /// What is wrong, in a sentence.
    pub message: Msg,
    /// How it was found.
    #[serde(skip)]
    pub evidence: Evidence,
    /// The message without its rank and chunk.
    #[serde(skip)]
    pub what: Msg,
}

/// The verdict on a schedule.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Proof {
    /// The name of what was proved, after any fallback.
    pub algorithm: &'static str,
    /// Whether it ends, with every output holding each of its inputs once and in its place.
    pub correct: bool,
    /// Whether it is correct and combines in rank order, so is safe for an operator that does not commute.
    pub ordered: bool,
    /// Whether it is correct and all ranks get the same bits: they bracket each sum alike, or under `concat` keep one order.
    pub same_bits: bool,
    /// The first 32 problems.
    pub problems: Vec<Problem>,
    /// The elements per rank that the problems are about, if a program is right with those that are run.
    pub count: Option<u64>,
    /// The messages followed.
    pub messages: u64,
    /// What the user should know, such as why another algorithm was proved.
    pub notes: Vec<Msg>,
}

/// Proves a plan's schedule for its workload's `count`, or else with elements in every chunk. No data is allocated.
pub fn prove_plan(setup: &Setup, plan: &Plan) -> Result<Proof> {
    let (layout, costed) = (plan.proved_layout(setup), plan.layout(setup, setup.elements));
    let program = Program {
        schedule: &plan.schedule,
        layout: &layout,
        buffering: setup.buffered.map(|largest| (largest, &costed)),
        ids: setup.ids.as_deref(),
    };
    let mut proof = prove_for(program, setup.op)?;
    if plan.is_written && !proof.correct && setup.count.or(plan.traced_count).is_none() {
        // With chunks of one length a wrong index shows as what it is, not as a wrong size.
        let even = plan.layout(setup, plan.schedule.split.chunks() as u64);
        let plainer = prove_for(Program { layout: &even, ..program }, setup.op)?;
        proof = if plainer.correct { proof } else { plainer };
    }

    Ok(Proof { algorithm: plan.algorithm.name, notes: plan.notes.clone(), ..proof })
}

/// Proves any schedule.
pub fn prove_program(program: Program) -> Result<Proof> {
    prove_for(program, Op::Sum)
}

fn prove_for(program: Program, op: Op) -> Result<Proof> {
    let schedule = program.schedule;
    schedule.check_tracked(msg!("a proof"))?;
    let shared = Rc::new(Shared::new(program, op));
    let rank = |id| Rank::new(id, schedule, Symbols::new(id, &shared));
    let mut group = Group::new((0..schedule.participants()).map(rank).collect());
    let has_ended = group.run(program) == Status::Ended;

    let ranks = group.ranks();
    let mut problems: Vec<_> =
        ranks.iter().flat_map(|rank| rank.memory().races()).take(MOST_PROBLEMS).collect();
    problems.extend(stall::problems(program, ranks, has_ended));
    let mut outputs = goal::OutputCheck::new(program, &shared);
    if has_ended {
        ranks[..schedule.ranks]
            .iter()
            .for_each(|rank| outputs.read(rank.id(), rank.memory(), &mut problems));
    }
    problems.truncate(MOST_PROBLEMS);
    let correct = has_ended && problems.is_empty();
    Ok(Proof {
        algorithm: "",
        correct,
        ordered: correct && outputs.ordered,
        same_bits: correct && outputs.same_bits,
        problems,
        count: None,
        messages: ranks.iter().flat_map(Rank::traffic).map(|(_, _, messages, _)| messages).sum(),
        notes: Vec::new(),
    })
}

impl Problem {
    /// A problem that shows where it arises.
    fn at(
        kind: Kind,
        (rank, ids): (usize, Ids),
        chunk: Option<usize>,
        tick: usize,
        what: Msg,
    ) -> Self {
        let mut problem = Self {
            kind,
            rank,
            chunk,
            step: tick + 1,
            origin: rank,
            message: Msg::empty(),
            evidence: Evidence::Other,
            what,
        };
        problem.message = problem.located(name(rank, ids));
        problem
    }

    /// Its message, with `rank` for the participant that has it.
    pub(crate) fn located(&self, rank: Msg) -> Msg {
        let place = self.chunk.map_or(Msg::empty(), |chunk| msg!(", chunk {0}", chunk));
        msg!("rank {0}{1}: {2}", rank, place, self.what)
    }
}

/// The node id of each rank, where the scenario gives ids.
type Ids<'a> = Option<&'a [String]>;

/// A rank's number, and its id if there are ids.
fn name(rank: usize, ids: Ids) -> Msg {
    label(rank, ids.map_or(usize::MAX, <[String]>::len), ids)
}
