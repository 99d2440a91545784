use super::fold::{CORE, Fold};
use super::library::{Counterpart, Library};
use super::{Algorithm, Formula, Plan};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

pub static RECURSIVE_DOUBLING: Algorithm = Algorithm {
    name: "recursive-doubling",
    title: "Recursive doubling",
    family: "Butterflies",
    idea: "Ranks swap whole vectors with a partner 1, 2, 4, … places away, and both combine them. It \
           takes the fewest steps possible, which wins while messages are short.",
    aliases: &["butterfly", "hypercube exchange"],
    users: "MPICH and Open MPI, for short messages and operators that do not commute",
    source: "MPICH, src/mpi/coll/allreduce",
    counterparts: &[
        Counterpart::exact(Library::OpenMpi, "recursive_doubling"),
        Counterpart::exact(Library::Mpich, "recursive_doubling"),
    ],
    plan,
    ..Algorithm::PLAIN
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let fold = Fold::new(scenario.ranks);
    let exchange = exchange(fold, |rank, level| rank ^ (1 << level)).captioned(move |level| {
        format!(
            "{} swap whole vectors and combine them, so groups of {} then agree.",
            fold.partners(level),
            2 << level
        )
    });
    Ok(plan_of(&RECURSIVE_DOUBLING, fold, exchange))
}

/// Swaps of whole vectors with `partner(rank, level)`.
pub fn exchange(fold: Fold, partner: impl Fn(usize, usize) -> usize + 'static) -> Phase {
    let levels = fold.levels();
    Phase::new("exchange", levels, (fold.core * levels) as u64, move |rank, level, step| {
        let partner = partner(rank, level);
        step.send(partner, Span::whole());
        step.receive(partner, Span::whole(), Merge::in_rank_order(rank, partner));
    })
    .costing(levels, levels as f64, levels as f64)
}

pub fn plan_of(algorithm: &'static Algorithm, fold: Fold, exchange: Phase) -> Plan {
    let formula = match fold.extra {
        0 => Formula::exact(["log₂P", "log₂P", "log₂P"]),
        _ => Formula::exact(["log₂Q+2", "log₂Q+2", "log₂Q+1"]).with("Q", fold.core, CORE),
    };
    Plan::new(
        algorithm,
        Schedule::new(fold.core + fold.extra, Split::WHOLE, fold.around(1, vec![exchange])),
        formula,
    )
}
