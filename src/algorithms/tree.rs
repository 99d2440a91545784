use super::library::{Counterpart, Library};
use super::{Algorithm, Formula, Plan, pipeline};
use crate::error::Result;
use crate::scenario::{Scenario, Setting};
use crate::schedule::{Merge, Schedule, Split};
use crate::topology::{ARITY, KaryTree};

pub static TREE: Algorithm = Algorithm {
    name: "tree",
    title: "k-ary tree",
    family: "Trees",
    idea: "Each rank combines its children's vectors with its own and passes the sum to its parent; the \
           result then flows back down. A parent serves its children one at a time, so a wider tree is \
           shallower but slower at each level.",
    aliases: &["kary_tree tree", "binary tree"],
    users: "Burn, across nodes; MPICH",
    source: "The burn-collective crate",
    counterparts: &[Counterpart::exact(Library::Mpich, "tsp_tree")],
    options: &[
        ARITY,
        Setting::new(
            "order",
            "rank",
            "Whether a parent adds its children in rank order, or as they arrive",
        )
        .one_of(&["rank", "arrival"]),
    ],
    plan,
    ..Algorithm::PLAIN
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let kary_tree = KaryTree::with_options(scenario.ranks, &scenario.options)?;
    let (height, down) =
        (kary_tree.height(), || pipeline::down(kary_tree, 0..1, kary_tree.widest(), 1.0));
    let (reduce, is_racy) = (
        down().mirrored("reduce", Merge::Append),
        scenario.options.text("order") == Some("arrival"),
    );
    let phases = vec![
        if is_racy { reduce.in_arrival_order() } else { reduce }.captioned(move |tick| {
            format!("the ranks at depth {} send their vectors up, and each parent combines them with its own.", height - tick)
        }),
        down().captioned(|tick| format!("parents pass the result down to their children at depth {}.", tick + 1)),
    ];
    let formula = Formula::exact(["2hk", "2hk", "hk"])
        .bound_if(true)
        .with("h", height, "the tree's height")
        .with("k", kary_tree.widest(), "the most children of a rank");
    let mut plan = Plan::new(&TREE, Schedule::new(scenario.ranks, Split::WHOLE, phases), formula);
    plan.notes.extend(is_racy.then(|| {
        "Children are added as they arrive, so float results can change from run to run.".into()
    }));
    Ok(plan)
}
