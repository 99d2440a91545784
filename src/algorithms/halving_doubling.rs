use super::fold::{CORE, Fold};
use super::{Algorithm, Formula, Plan, all_but_one};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

pub static HALVING_DOUBLING: Algorithm = Algorithm {
    name: "halving-doubling",
    title: "Halving-doubling",
    family: "Butterflies",
    idea: "Partners trade halves of what they still hold until each rank has one finished chunk, then \
           retrace their steps, doubling what they have. It sends as little as the ring in only 2 log₂P steps.",
    aliases: &["Rabenseifner", "recursive halving and doubling", "reduce_scatter_allgather"],
    users: "MPICH and Open MPI, for long messages; Gloo",
    source: "MPICH, src/mpi/coll/allreduce",
    options: &[],
    rooted: false,
    plan,
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let fold = Fold::new(scenario.ranks);
    let phases = fold.around(fold.core, vec![halving(fold), doubling(fold)]);
    let formula = match fold.extra {
        0 => Formula::exact(["2log₂P", "2(P−1)/P", "(P−1)/P"]),
        _ => Formula::exact(["2log₂Q+2", "2(Q−1)/Q+2", "(Q−1)/Q+1"]).with("Q", fold.core, CORE),
    };
    Ok(Plan::new(
        &HALVING_DOUBLING,
        Schedule::new(scenario.ranks, Split::Even(fold.core), phases),
        formula,
    ))
}

/// The chunks that `rank` keeps at a level: bit k of the rank picks the half at level k.
fn kept(ranks: usize, rank: usize, level: usize) -> Span {
    let start = (0..=level).map(|bit| (rank >> bit & 1) * (ranks >> (bit + 1))).sum();
    Span::chunks(start..start + (ranks >> (level + 1)))
}

fn halving(fold: Fold) -> Phase {
    let (ranks, levels) = (fold.core, fold.levels());
    Phase::new("reduce-scatter", levels, (ranks * levels) as u64, move |rank, level, step| {
        let partner = rank ^ (1 << level);
        step.send(partner, kept(ranks, partner, level));
        step.receive(partner, kept(ranks, rank, level), Merge::in_rank_order(rank, partner));
    })
    .costing(levels, all_but_one(ranks), all_but_one(ranks))
    .captioned(move |level| {
        format!(
            "{} trade halves, and each combines the 1/{} of the vector that it keeps.",
            fold.partners(level),
            2 << level
        )
    })
}

fn doubling(fold: Fold) -> Phase {
    let (ranks, levels) = (fold.core, fold.levels());
    Phase::new("allgather", levels, (ranks * levels) as u64, move |rank, tick, step| {
        let level = levels - 1 - tick;
        let partner = rank ^ (1 << level);
        step.send(partner, kept(ranks, rank, level));
        step.receive(partner, kept(ranks, partner, level), Merge::Overwrite);
    })
    .costing(levels, all_but_one(ranks), 0.0)
    .captioned(move |tick| {
        format!(
            "{} swap what is finished, and each then has {} of the {ranks} chunks.",
            fold.partners(levels - 1 - tick),
            2 << tick
        )
    })
}
