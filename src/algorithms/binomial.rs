use super::Setup;
use super::library::{Counterpart, Library};
use super::{Algorithm, Formula, P, Plan, all_but_one, ceil_log2, log2_up};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::schedule::Collective::{Allreduce, Broadcast, Gather, Reduce, Scatter};
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

pub static BINOMIAL: Algorithm = Algorithm {
    name: "binomial",
    title: static_msg!("Binomial tree"),
    family: static_msg!("Trees"),
    idea: description!(
        "Ranks pair up and half of them drop out at each step until one holds the result, which then \
           spreads the same way in reverse. It needs few steps, but each of them moves the whole vector."
    ),
    aliases: &[static_msg!("reduce and broadcast"), static_msg!("the textbook tree")],
    users: description!("Any program that calls MPI_Reduce and then MPI_Bcast"),
    source: description!("MPICH, src/mpi/coll/reduce"),
    collectives: &[Allreduce, Reduce, Broadcast, Gather, Scatter],
    counterparts: &[
        Counterpart { library: Library::OpenMpi, name: "nonoverlapping", is_exact: false },
        Counterpart { library: Library::Mpich, name: "sched_naive", is_exact: false },
    ],
    rooted: true,
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let (ranks, root) = (setup.ranks, setup.root);
    // A tree that is rotated to another root would not keep rank order, so rank 0 reduces.
    let [reduce, forward, broadcast] =
        [reduce(ranks), forward(root), broadcast(ranks).rooted_at(root, ranks)];
    let (phases, formula) = match (setup.collective, root) {
        (Broadcast, _) => (vec![broadcast], Formula::exact(ceil_log2(P), ceil_log2(P), 0)),
        (Scatter, _) => (vec![scatter(ranks, root)], Formula::exact(ceil_log2(P), (P - 1) / P, 0)),
        (Gather, _) => {
            let caption = |tick| {
                msg!(
                    "ranks {0} apart pair up, and the one farther from the root hands over all the chunks it has.",
                    1 << tick
                )
            };
            (
                vec![
                    scatter(ranks, root)
                        .mirrored(msg!("gather"), Merge::Overwrite)
                        .captioned(caption),
                ],
                Formula::exact(ceil_log2(P), (P - 1) / P, 0),
            )
        }
        (Reduce, 0) => (vec![reduce], Formula::exact(ceil_log2(P), ceil_log2(P), ceil_log2(P))),
        (Reduce, _) => (
            vec![reduce, forward],
            Formula::exact(ceil_log2(P) + 1, ceil_log2(P) + 1, ceil_log2(P)),
        ),
        (_, 0) => (
            vec![reduce, broadcast],
            Formula::exact(2 * ceil_log2(P), 2 * ceil_log2(P), ceil_log2(P)),
        ),
        _ => (
            vec![reduce, forward, broadcast],
            Formula::exact(2 * ceil_log2(P) + 1, 2 * ceil_log2(P) + 1, ceil_log2(P)),
        ),
    };
    let split = if matches!(setup.collective, Gather | Scatter) {
        Split::Even(ranks)
    } else {
        Split::WHOLE
    };
    Ok(Plan::new(&BINOMIAL, Schedule::new(ranks, split, phases), formula))
}

/// Sends from rank 0 outward, the farthest first. `span(child, size)` is what a subtree gets.
fn outward(name: Msg, ranks: usize, span: impl Fn(usize, usize) -> Span + 'static) -> Phase {
    let levels = log2_up(ranks);
    Phase::new(name, levels, ranks as u64 - 1, move |rank, tick, step| {
        let distance = 1 << (levels - 1 - tick);
        let (parent, child) = (rank & !distance, rank | distance);
        if rank.is_multiple_of(distance) && child < ranks {
            let span = span(child, distance.min(ranks - child));
            if rank == child {
                step.receive(parent, span, Merge::Overwrite)
            } else {
                step.send(child, span)
            }
        }
    })
}

/// Copies rank 0's vector to all.
pub fn broadcast(ranks: usize) -> Phase {
    let levels = log2_up(ranks);
    outward(msg!("broadcast"), ranks, |_, _| Span::whole())
        .costing(levels, levels as f64, 0.0)
        .captioned(move |tick| {
            let distance = 1usize << (levels - 1 - tick);
            let (places, reached) =
                (plural!(distance, "{0} place", "{0} places"), ranks.div_ceil(distance));
            msg!(
                "ranks that have the result send it {0} ahead, so that {1} of the {2} have it.",
                places,
                reached,
                ranks
            )
        })
}

/// Leaves the reduction, in rank order, on rank 0.
pub fn reduce(ranks: usize) -> Phase {
    broadcast(ranks).mirrored(msg!("reduce"), Merge::Append).captioned(move |tick| {
        let held = ranks.min(2 << tick);
        msg!("ranks {0} apart pair up and the higher hands over its vector, so rank 0 then holds {1} of the {2} contributions.", 1 << tick, held, ranks)
    })
}

/// Leaves chunk r of the root's vector on rank r.
pub fn scatter(ranks: usize, root: usize) -> Phase {
    outward(msg!("scatter"), ranks, move |child, size| Span::wrapping(root + child, size, ranks))
        .rooted_at(root, ranks)
        .costing(log2_up(ranks), all_but_one(ranks), 0.0)
        .captioned(|_| {
            msg!("ranks that hold several chunks pass on the half that has farther to go.")
        })
}

fn forward(root: usize) -> Phase {
    let hops = root.min(1);
    Phase::new(msg!("forward"), hops, hops as u64, move |rank, _, step| match rank {
        0 => step.send(root, Span::whole()),
        _ if rank == root => step.receive(0, Span::whole(), Merge::Overwrite),
        _ => {}
    })
    .costing(hops, hops as f64, 0.0)
    .captioned(move |_| {
        msg!("rank 0 has the result in rank order and hands it to the root, rank {0}.", root)
    })
}
