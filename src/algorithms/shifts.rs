//! Algorithms in which all ranks send the same distance round a circle at each step.

use super::Setup;
use super::halves;
use super::{Algorithm, Formula, P, Plan, all_but_one, ceil_log2, circulant, log2_up};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::schedule::Collective::{self, Allgather, Allreduce, Alltoall, ReduceScatter};
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

const COLLECTIVES: &[Collective] = &[Allreduce, ReduceScatter, Allgather, Alltoall];

letters!(b);

pub static PAIRWISE: Algorithm = Algorithm {
    name: "pairwise",
    title: static_msg!("Pairwise"),
    family: static_msg!("Direct"),
    idea: description!(
        "At step s each rank sends one chunk straight to the rank s ahead and receives one from s behind. \
           Every chunk travels once and no port is shared, in P−1 steps."
    ),
    aliases: &[static_msg!("pairwise exchange"), static_msg!("linear shift")],
    users: description!("MPICH and Open MPI, for long alltoall messages"),
    source: description!("MPICH, src/mpi/coll/alltoall"),
    collectives: COLLECTIVES,
    plan: pairwise,
    ..Algorithm::PLAIN
};

pub static BRUCK: Algorithm = Algorithm {
    name: "bruck",
    title: static_msg!("Bruck"),
    family: static_msg!("Butterflies"),
    idea: description!(
        "Ranks send over distances 1, 2, 4, …, bundling many chunks in each message. It takes ⌈log₂P⌉ \
           steps for any P, though in an alltoall a chunk is forwarded once for each bit of its distance."
    ),
    aliases: &[static_msg!("dissemination"), static_msg!("index algorithm")],
    users: description!("MPICH and Open MPI, for short alltoall and allgather messages"),
    source: description!("MPICH, src/mpi/coll/allgather"),
    collectives: COLLECTIVES,
    plan: bruck,
    ..Algorithm::PLAIN
};

fn pairwise(setup: &Setup) -> Result<Plan> {
    let ranks = setup.ranks;
    // `chunks(behind, rank, ahead)` gives the chunk that is sent and the one that is received into.
    let shift = |name, merge, chunks: fn(usize, usize, usize) -> [usize; 2], what: Msg| {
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
        .captioned(move |tick| msg!("each rank sends the rank {0} ahead {1}.", tick + 1, what))
    };
    if setup.collective == Alltoall {
        let exchange = shift(
            msg!("exchange"),
            Merge::Overwrite,
            |_, _, ahead| [ahead; 2],
            msg!("its chunk, and puts what arrives in that chunk's place"),
        );
        return Ok(Plan::new(
            &PAIRWISE,
            alltoall(ranks, exchange),
            halves::formula(Alltoall, P - 1),
        ));
    }
    let reduce_scatter = shift(
        msg!("reduce-scatter"),
        Merge::Prepend,
        |_, own, ahead| [ahead, own],
        msg!("the chunk that it will finish"),
    );
    let allgather = shift(
        msg!("allgather"),
        Merge::Overwrite,
        |behind, own, _| [own, behind],
        msg!("its own finished chunk"),
    );
    Ok(halves::plan(&PAIRWISE, setup, [reduce_scatter, allgather], P - 1))
}

fn bruck(setup: &Setup) -> Result<Plan> {
    let (ranks, levels) = (setup.ranks, log2_up(setup.ranks));
    if setup.collective != Alltoall {
        return Ok(circulant::with_skips(&BRUCK, setup, |ranks, tick| ranks.min(1 << tick)));
    }
    let hops: usize = (0..ranks).map(|distance| distance.count_ones() as usize).sum();
    let exchange =
        Phase::new(msg!("exchange"), levels, (ranks * levels) as u64, move |rank, level, step| {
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
            msg!("every chunk whose distance has bit {0} set moves {1} ahead.", level, 1 << level)
        });
    let formula = Formula::exact(ceil_log2(P), b / P, 0).with(
        b,
        hops,
        msg!("the set bits in the distances 1 to {0}−1", P.to_msg()),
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
    let sort = Phase::new(msg!("sort"), usize::from(ranks > 2), 0, move |rank, _, step| {
        let by_sender = Span::listed((0..ranks).map(|sender| (2 * rank + ranks - sender) % ranks));
        step.local(by_sender, Span::chunks(0..ranks), Merge::Overwrite);
    })
    .captioned(|_| {
        msg!("each rank puts the chunks in the order of their senders, without any message.")
    });
    Schedule::new(ranks, Split::Even(ranks), vec![exchange, sort])
}
