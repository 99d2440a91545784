//! Algorithms in which all ranks send the same distance round a circle at each step.

use super::halves::{self, LINEAR};
use super::{Algorithm, Formula, Plan, all_but_one, circulant, log2_up};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::Collective::{self, Allgather, Allreduce, Alltoall, ReduceScatter};
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

const COLLECTIVES: &[Collective] = &[Allreduce, ReduceScatter, Allgather, Alltoall];

pub static PAIRWISE: Algorithm = Algorithm {
    name: "pairwise",
    title: "Pairwise",
    family: "Direct",
    idea: "At step s each rank sends one chunk straight to the rank s ahead and receives one from s behind. \
           Every chunk travels once and no port is shared, in P−1 steps.",
    aliases: &["pairwise exchange", "linear shift"],
    users: "MPICH and Open MPI, for long alltoall messages",
    source: "MPICH, src/mpi/coll/alltoall",
    collectives: COLLECTIVES,
    plan: pairwise,
    ..Algorithm::PLAIN
};

pub static BRUCK: Algorithm = Algorithm {
    name: "bruck",
    title: "Bruck",
    family: "Butterflies",
    idea: "Ranks send over distances 1, 2, 4, …, bundling many chunks in each message. It takes ⌈log₂P⌉ \
           steps for any P, though in an alltoall a chunk is forwarded once for each bit of its distance.",
    aliases: &["dissemination", "index algorithm"],
    users: "MPICH and Open MPI, for short alltoall and allgather messages",
    source: "MPICH, src/mpi/coll/allgather",
    collectives: COLLECTIVES,
    plan: bruck,
    ..Algorithm::PLAIN
};

fn pairwise(scenario: &Scenario) -> Result<Plan> {
    let ranks = scenario.ranks;
    // `chunks(behind, rank, ahead)` gives the chunk that is sent and the one that is received into.
    let shift = |name, merge, chunks: fn(usize, usize, usize) -> [usize; 2], what: &'static str| {
        Phase::new(name, ranks - 1, ranks as u64 * (ranks as u64 - 1), move |rank, tick, step| {
            let (ahead, behind) = ((rank + tick + 1) % ranks, (rank + ranks - tick - 1) % ranks);
            let [sent, received] = chunks(behind, rank, ahead);
            step.send(ahead, Span::chunk(sent));
            step.receive(behind, Span::chunk(received), merge);
        })
        .costing(
            ranks - 1,
            all_but_one(ranks),
            if merge == Merge::Overwrite { 0.0 } else { all_but_one(ranks) },
        )
        .captioned(move |tick| format!("each rank sends the rank {} ahead {what}.", tick + 1))
    };
    if scenario.collective == Alltoall {
        let exchange = shift(
            "exchange",
            Merge::Overwrite,
            |_, _, ahead| [ahead; 2],
            "its chunk, and puts what arrives in the freed place",
        );
        return Ok(Plan::new(
            &PAIRWISE,
            alltoall(ranks, exchange),
            halves::formula(Alltoall, LINEAR),
        ));
    }
    let reduce_scatter = shift(
        "reduce-scatter",
        Merge::Prepend,
        |_, own, ahead| [ahead, own],
        "the chunk that it will finish",
    );
    let allgather = shift(
        "allgather",
        Merge::Overwrite,
        |behind, own, _| [own, behind],
        "its own finished chunk",
    );
    Ok(halves::plan(&PAIRWISE, scenario, [reduce_scatter, allgather], LINEAR))
}

fn bruck(scenario: &Scenario) -> Result<Plan> {
    let (ranks, levels) = (scenario.ranks, log2_up(scenario.ranks));
    if scenario.collective != Alltoall {
        return Ok(circulant::with_skips(&BRUCK, scenario, |ranks, tick| ranks.min(1 << tick)));
    }
    let hops: usize = (0..ranks).map(|distance| distance.count_ones() as usize).sum();
    let exchange =
        Phase::new("exchange", levels, (ranks * levels) as u64, move |rank, level, step| {
            let moving = Span::listed(
                (0..ranks)
                    .filter(|distance| distance >> level & 1 == 1)
                    .map(|distance| (rank + distance) % ranks),
            );
            step.send((rank + (1 << level)) % ranks, moving.clone());
            step.receive((rank + ranks - (1 << level)) % ranks, moving, Merge::Overwrite);
        })
        .costing(levels, hops as f64 / ranks as f64, 0.0)
        .captioned(|level| {
            format!("every chunk whose distance has bit {level} set moves {} ahead.", 1 << level)
        });
    let formula = Formula::exact(["⌈log₂P⌉", "b/P", "0"]).with(
        "b",
        hops,
        "the set bits in the distances 1 to P−1",
    );
    let schedule = alltoall(ranks, exchange);
    Ok(Plan::new(
        &BRUCK,
        Schedule { scattered_chunks: ranks as u64 * hops as u64, ..schedule },
        formula,
    ))
}

/// An `exchange` leaves the chunk from d ranks behind at d places ahead, so they are then put in order.
fn alltoall(ranks: usize, exchange: Phase) -> Schedule {
    let sort = Phase::new("sort", usize::from(ranks > 2), 0, move |rank, _, step| {
        let by_sender = Span::listed((0..ranks).map(|sender| (2 * rank + ranks - sender) % ranks));
        step.local(by_sender, Span::chunks(0..ranks), Merge::Overwrite);
    })
    .captioned(|_| {
        "each rank puts the chunks in the order of their senders, without any message.".into()
    });
    Schedule::new(ranks, Split::Even(ranks), vec![exchange, sort])
}
