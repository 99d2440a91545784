use super::fold::{CORE, Fold};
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
    options: &[],
    rooted: false,
    plan,
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let fold = Fold::new(scenario.ranks);
    let schedule =
        Schedule::new(scenario.ranks, Split::WHOLE, fold.around(1, vec![exchange(fold)]));
    let formula = match fold.extra {
        0 => Formula::exact(["log₂P", "log₂P", "log₂P"]),
        _ => Formula::exact(["log₂Q+2", "log₂Q+2", "log₂Q+1"]).with("Q", fold.core, CORE),
    };
    Ok(Plan::new(&RECURSIVE_DOUBLING, schedule, formula))
}

fn exchange(fold: Fold) -> Phase {
    let levels = fold.levels();
    Phase::new("exchange", levels, (fold.core * levels) as u64, |rank, tick, step| {
        let partner = rank ^ (1 << tick);
        step.send(partner, Span::whole());
        step.receive(partner, Span::whole(), Merge::in_rank_order(rank, partner));
    })
    .costing(levels, levels as f64, levels as f64)
    .captioned(move |tick| {
        format!(
            "{} swap whole vectors and combine them, so groups of {} then agree.",
            fold.partners(tick),
            2 << tick
        )
    })
}
