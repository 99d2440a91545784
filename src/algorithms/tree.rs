use super::{Algorithm, Formula, Plan};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::{Merge, Phase, Schedule, Span, Split};
use crate::topology::{ARITY, Heap};

pub static TREE: Algorithm = Algorithm {
    name: "tree",
    title: "k-ary tree",
    family: "Trees",
    idea: "Each rank combines its children's vectors with its own and passes the sum to its parent; the \
           result then flows back down. A parent serves its children one at a time, so a wider tree is \
           shallower but slower at each level.",
    aliases: &["heap tree", "binary tree"],
    users: "Burn, across nodes; MPICH, as tsp_tree",
    source: "The burn-collective crate",
    options: &[ARITY],
    rooted: false,
    plan,
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let heap = Heap::with_options(scenario.ranks, &scenario.options)?;
    let schedule = Schedule::new(scenario.ranks, Split::WHOLE, vec![up(heap), down(heap)]);
    let formula = Formula::bound(["2hk", "2hk", "hk"])
        .with("h", heap.height(), "the tree's height")
        .with("k", heap.widest(), "the most children of a rank");
    Ok(Plan::new(&TREE, schedule, formula))
}

fn up(heap: Heap) -> Phase {
    let (height, hops) = (heap.height(), heap.height() * heap.widest());
    let sends_at = move |rank| height - heap.depth(rank);
    Phase::new("reduce", height, heap.nodes() as u64 - 1, move |rank, tick, step| match heap.parent(rank) {
        Some(parent) if tick == sends_at(rank) => step.send(parent, Span::whole()),
        _ => heap.children(rank).for_each(|child| step.receive(child, Span::whole(), Merge::Append)),
    })
    .busy_during(move |rank| sends_at(rank).saturating_sub(1)..sends_at(rank) + 1)
    .costing(hops, hops as f64, hops as f64)
    .captioned(move |tick| format!("the ranks at depth {} send their vectors up, and each parent combines them with its own.", height - tick))
}

fn down(heap: Heap) -> Phase {
    let (height, hops) = (heap.height(), heap.height() * heap.widest());
    Phase::new("broadcast", height, heap.nodes() as u64 - 1, move |rank, tick, step| {
        match heap.parent(rank) {
            Some(parent) if tick < heap.depth(rank) => {
                step.receive(parent, Span::whole(), Merge::Overwrite)
            }
            _ => heap.children(rank).for_each(|child| step.send(child, Span::whole())),
        }
    })
    .busy_during(move |rank| heap.depth(rank).saturating_sub(1)..heap.depth(rank) + 1)
    .costing(hops, hops as f64, 0.0)
    .captioned(|tick| {
        format!("parents pass the result down to their children at depth {}.", tick + 1)
    })
}
