use super::Setup;
use super::halves::{self, HALVES};
use super::{Algorithm, P, Plan, all_but_one, ceil_log2, log2_up};
use crate::base::error::Result;
use crate::schedule::{Merge, Phase, Span};

pub static CIRCULANT: Algorithm = Algorithm {
    name: "circulant",
    title: static_msg!("Circulant"),
    family: static_msg!("Butterflies"),
    idea: description!(
        "Each rank hands the farther half of the chunks that it still holds to a rank that far ahead, \
           until only its own is left, and then retraces the steps. It is optimal in steps and in bytes for any P, with no fold."
    ),
    aliases: &[
        static_msg!("Träff's algorithm"),
        static_msg!("circulant reduce-scatter and allgather"),
    ],
    users: description!("Research; MPICH is adding related collectives"),
    source: description!("Träff, arXiv 2410.14234"),
    collectives: HALVES,
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let held = |ranks: usize, tick: usize| ranks.div_ceil(1usize << (log2_up(ranks) - tick));
    Ok(with_skips(&CIRCULANT, setup, held))
}

/// The plan of an allgather before whose `tick` each rank holds `held(ranks, tick)` chunks from its
/// own on, and of the reduce-scatter that mirrors it. That number is also how far the step's messages skip.
pub fn with_skips(
    algorithm: &'static Algorithm,
    setup: &Setup,
    held: fn(usize, usize) -> usize,
) -> Plan {
    let (ranks, levels) = (setup.ranks, log2_up(setup.ranks));
    let allgather = || {
        Phase::new(msg!("allgather"), levels, (ranks * levels) as u64, move |rank, tick, step| {
            let skip = held(ranks, tick);
            let count = held(ranks, tick + 1) - skip;
            step.send((rank + ranks - skip) % ranks, Span::wrapping(rank, count, ranks));
            step.receive(
                (rank + skip) % ranks,
                Span::wrapping(rank + skip, count, ranks),
                Merge::Overwrite,
            );
        })
        .costing(levels, all_but_one(ranks), 0.0)
        .captioned(move |tick| {
            let (skip, after) = (held(ranks, tick), held(ranks, tick + 1));
            msg!(
                "each rank gets finished chunks from {0} ahead, and then has {1} of the {2}.",
                skip,
                after,
                ranks
            )
        })
    };
    let reduce_scatter = allgather().mirrored(msg!("reduce-scatter"), Merge::Prepend).captioned(move |tick| {
        let (open, skip) = (held(ranks, levels - tick), held(ranks, levels - tick - 1));
        msg!("each rank sends the last {0} of its {1} unfinished chunks {2} ahead, and combines what comes from {3} behind.", open - skip, open, skip, skip)
    });
    halves::plan(algorithm, setup, [reduce_scatter, allgather()], ceil_log2(P))
}
