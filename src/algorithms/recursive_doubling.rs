use super::Setup;
use super::fold::{Fold, meaning_of_core};
use super::library::{Counterpart, Library};
use super::{Algorithm, Formula, P, Plan, halving_doubling, log2};
use crate::base::error::Result;
use crate::schedule::Collective::{Allgather, Allreduce};
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

letters!(Q);

pub static RECURSIVE_DOUBLING: Algorithm = Algorithm {
    name: "recursive-doubling",
    title: static_msg!("Recursive doubling"),
    family: static_msg!("Butterflies"),
    idea: description!(
        "Ranks swap whole vectors with a partner 1, 2, 4, … places away, and both combine them. It \
           takes the fewest steps possible, which wins while messages are short."
    ),
    aliases: &[static_msg!("butterfly"), static_msg!("hypercube exchange")],
    users: description!("MPICH and Open MPI, for short messages and operators that do not commute"),
    source: description!("MPICH, src/mpi/coll/allreduce"),
    collectives: &[Allreduce, Allgather],
    counterparts: &[
        Counterpart::exact(Library::OpenMpi, "recursive_doubling"),
        Counterpart::exact(Library::Mpich, "recursive_doubling"),
    ],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    if setup.collective == Allgather {
        // Halving that starts with the farthest partner is retraced from the nearest.
        return Ok(halving_doubling::half(&RECURSIVE_DOUBLING, setup, true));
    }
    let fold = Fold::new(setup.ranks);
    let exchange = exchange(fold, |rank, level| rank ^ (1 << level)).captioned(move |level| {
        msg!(
            "{0} swap whole vectors and combine them, so groups of {1} then agree.",
            fold.partners(level),
            2 << level
        )
    });
    Ok(plan_of(&RECURSIVE_DOUBLING, fold, exchange))
}

/// Swaps of whole vectors with `partner(rank, level)`.
pub fn exchange(fold: Fold, partner: impl Fn(usize, usize) -> usize + 'static) -> Phase {
    let levels = fold.levels();
    Phase::new(msg!("exchange"), levels, (fold.core * levels) as u64, move |rank, level, step| {
        let partner = partner(rank, level);
        step.send(partner, Span::whole());
        step.receive(partner, Span::whole(), Merge::in_rank_order(rank, partner));
    })
    .costing(levels, levels as f64, levels as f64)
}

pub fn plan_of(algorithm: &'static Algorithm, fold: Fold, exchange: Phase) -> Plan {
    let formula = match fold.extra {
        0 => Formula::exact(log2(P), log2(P), log2(P)),
        _ => Formula::exact(log2(Q) + 2, log2(Q) + 2, log2(Q) + 1).with(
            Q,
            fold.core,
            meaning_of_core(),
        ),
    };
    Plan::new(
        algorithm,
        Schedule::new(fold.core + fold.extra, Split::WHOLE, fold.around(1, vec![exchange])),
        formula,
    )
}
