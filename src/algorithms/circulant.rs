use super::halves::{self, HALVES, LOGARITHMIC};
use super::{Algorithm, Plan, all_but_one, log2_up};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::{Merge, Phase, Span};

pub static CIRCULANT: Algorithm = Algorithm {
    name: "circulant",
    title: "Circulant",
    family: "Butterflies",
    idea: "Each rank hands the farther half of the chunks that it still holds to a rank that far ahead, \
           until only its own is left, and then retraces the steps. It is optimal in steps and in bytes for any P, with no fold.",
    aliases: &["Träff's algorithm", "circulant reduce-scatter and allgather"],
    users: "Research; MPICH is adding related collectives",
    source: "Träff, arXiv 2410.14234",
    collectives: HALVES,
    plan,
    ..Algorithm::PLAIN
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let ranks = scenario.ranks;
    let reduce_scatter = allgather(ranks).mirrored("reduce-scatter", Merge::Prepend).captioned(move |level| {
        let (held, skip) = (held(ranks, level), held(ranks, level + 1));
        format!("each rank sends the last {} of its {held} open chunks {skip} ahead, and combines what comes from {skip} behind.", held - skip)
    });
    Ok(halves::plan(&CIRCULANT, scenario, [reduce_scatter, allgather(ranks)], LOGARITHMIC))
}

/// The chunks that a rank holds, from its own on, after some halvings.
fn held(ranks: usize, halvings: usize) -> usize {
    ranks.div_ceil(1 << halvings)
}

fn allgather(ranks: usize) -> Phase {
    let levels = log2_up(ranks);
    Phase::new("allgather", levels, (ranks * levels) as u64, move |rank, tick, step| {
        let skip = held(ranks, levels - tick);
        let count = held(ranks, levels - tick - 1) - skip;
        step.send((rank + ranks - skip) % ranks, Span::wrapping(rank, count, ranks));
        step.receive(
            (rank + skip) % ranks,
            Span::wrapping(rank + skip, count, ranks),
            Merge::Overwrite,
        );
    })
    .costing(levels, all_but_one(ranks), 0.0)
    .captioned(move |tick| {
        let (skip, after) = (held(ranks, levels - tick), held(ranks, levels - tick - 1));
        format!(
            "each rank gets finished chunks from {skip} ahead, and then has {after} of the {ranks}."
        )
    })
}
