use super::{Algorithm, Formula, Plan, log2_up};
use crate::error::Result;
use crate::scenario::Scenario;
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
    options: &[],
    rooted: true,
    plan,
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let (ranks, root) = (scenario.ranks, scenario.root);
    // A tree that is rotated to another root would not keep rank order, so rank 0 reduces.
    let phases = vec![reduce(ranks), forward(root), broadcast(ranks).rooted_at(root, ranks)];
    let formula = Formula::exact(match root {
        0 => ["2⌈log₂P⌉", "2⌈log₂P⌉", "⌈log₂P⌉"],
        _ => ["2⌈log₂P⌉+1", "2⌈log₂P⌉+1", "⌈log₂P⌉"],
    });
    Ok(Plan::new(&BINOMIAL, Schedule::new(ranks, Split::WHOLE, phases), formula))
}

/// The `(parent, child)` pair that `rank` is in at one distance, if it is in any.
fn pair(ranks: usize, rank: usize, distance: usize) -> Option<(usize, usize)> {
    let parent = rank & !distance;
    (rank.is_multiple_of(distance) && parent + distance < ranks)
        .then_some((parent, parent + distance))
}

/// Leaves the reduction, in rank order, on rank 0.
pub fn reduce(ranks: usize) -> Phase {
    let levels = log2_up(ranks);
    Phase::new("reduce", levels, ranks as u64 - 1, move |rank, tick, step| match pair(ranks, rank, 1 << tick) {
        Some((parent, child)) if rank == child => step.send(parent, Span::whole()),
        Some((_, child)) => step.receive(child, Span::whole(), Merge::Append),
        None => {}
    })
    .costing(levels, levels as f64, levels as f64)
    .captioned(move |tick| {
        let held = ranks.min(2 << tick);
        format!("ranks {} apart pair up and the higher hands over its vector, so rank 0 then holds {held} of the {ranks} contributions.", 1 << tick)
    })
}

/// Copies rank 0's vector to all, the farthest first.
pub fn broadcast(ranks: usize) -> Phase {
    let levels = log2_up(ranks);
    let distance = move |tick: usize| 1 << (levels - 1 - tick);
    Phase::new("broadcast", levels, ranks as u64 - 1, move |rank, tick, step| match pair(ranks, rank, distance(tick)) {
        Some((parent, child)) if rank == child => step.receive(parent, Span::whole(), Merge::Overwrite),
        Some((_, child)) => step.send(child, Span::whole()),
        None => {}
    })
    .costing(levels, levels as f64, 0.0)
    .captioned(move |tick| {
        let (places, reached) = (counted(distance(tick) as u64, "place"), ranks.div_ceil(distance(tick)));
        format!("ranks that have the result send it {places} on, so that {reached} of the {ranks} have it.")
    })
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
