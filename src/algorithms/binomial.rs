use super::library::{Counterpart, Library};
use super::{Algorithm, Formula, Plan, all_but_one, log2_up};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::Collective::{Allreduce, Broadcast, Gather, Reduce, Scatter};
use crate::schedule::{Merge, Phase, Schedule, Span, Split};
use crate::words::counted;

pub static BINOMIAL: Algorithm = Algorithm {
    name: "binomial",
    title: "Binomial tree",
    family: "Trees",
    idea: "Ranks pair up and half of them drop out at each step until one holds the result, which then \
           spreads the same way in reverse. It needs few steps, but each of them moves the whole vector.",
    aliases: &["reduce and broadcast", "the textbook tree"],
    users: "Any program that calls MPI_Reduce and then MPI_Bcast",
    source: "MPICH, src/mpi/coll/reduce",
    collectives: &[Allreduce, Reduce, Broadcast, Gather, Scatter],
    counterparts: &[
        Counterpart { library: Library::OpenMpi, name: "nonoverlapping", is_exact: false },
        Counterpart { library: Library::Mpich, name: "sched_naive", is_exact: false },
    ],
    rooted: true,
    plan,
    ..Algorithm::PLAIN
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    const DEPTH: &str = "⌈log₂P⌉";
    let (ranks, root) = (scenario.ranks, scenario.root);
    // A tree that is rotated to another root would not keep rank order, so rank 0 reduces.
    let [reduce, forward, broadcast] =
        [reduce(ranks), forward(root), broadcast(ranks).rooted_at(root, ranks)];
    let (phases, factors) = match (scenario.collective, root) {
        (Broadcast, _) => (vec![broadcast], [DEPTH, DEPTH, "0"]),
        (Scatter, _) => (vec![scatter(ranks, root)], [DEPTH, "(P−1)/P", "0"]),
        (Gather, _) => {
            let caption = |tick| {
                format!(
                    "ranks {} apart pair up, and the one farther from the root hands over all the chunks it has.",
                    1 << tick
                )
            };
            (
                vec![scatter(ranks, root).mirrored("gather", Merge::Overwrite).captioned(caption)],
                [DEPTH, "(P−1)/P", "0"],
            )
        }
        (Reduce, 0) => (vec![reduce], [DEPTH; 3]),
        (Reduce, _) => (vec![reduce, forward], ["⌈log₂P⌉+1", "⌈log₂P⌉+1", DEPTH]),
        (_, 0) => (vec![reduce, broadcast], ["2⌈log₂P⌉", "2⌈log₂P⌉", DEPTH]),
        _ => (vec![reduce, forward, broadcast], ["2⌈log₂P⌉+1", "2⌈log₂P⌉+1", DEPTH]),
    };
    let split = if matches!(scenario.collective, Gather | Scatter) {
        Split::Even(ranks)
    } else {
        Split::WHOLE
    };
    Ok(Plan::new(&BINOMIAL, Schedule::new(ranks, split, phases), Formula::exact(factors)))
}

/// Sends from rank 0 outward, the farthest first. `span(child, size)` is what a subtree gets.
fn outward(
    name: &'static str,
    ranks: usize,
    span: impl Fn(usize, usize) -> Span + 'static,
) -> Phase {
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
    outward("broadcast", ranks, |_, _| Span::whole()).costing(levels, levels as f64, 0.0).captioned(move |tick| {
        let distance = 1usize << (levels - 1 - tick);
        let (places, reached) = (counted(distance as u64, "place"), ranks.div_ceil(distance));
        format!("ranks that have the result send it {places} on, so that {reached} of the {ranks} have it.")
    })
}

/// Leaves the reduction, in rank order, on rank 0.
pub fn reduce(ranks: usize) -> Phase {
    broadcast(ranks).mirrored("reduce", Merge::Append).captioned(move |tick| {
        let held = ranks.min(2 << tick);
        format!("ranks {} apart pair up and the higher hands over its vector, so rank 0 then holds {held} of the {ranks} contributions.", 1 << tick)
    })
}

fn scatter(ranks: usize, root: usize) -> Phase {
    outward("scatter", ranks, move |child, size| Span::wrapping(root + child, size, ranks))
        .rooted_at(root, ranks)
        .costing(log2_up(ranks), all_but_one(ranks), 0.0)
        .captioned(|_| "ranks that hold several chunks hand the farther half of them on.".into())
}

fn forward(root: usize) -> Phase {
    let hops = root.min(1);
    Phase::new("forward", hops, hops as u64, move |rank, _, step| match rank {
        0 => step.send(root, Span::whole()),
        _ if rank == root => step.receive(0, Span::whole(), Merge::Overwrite),
        _ => {}
    })
    .costing(hops, hops as f64, 0.0)
    .captioned(move |_| {
        format!("rank 0 has the result in rank order and hands it to the root, rank {root}.")
    })
}
