use super::Setup;
use super::library::{Counterpart, Library};
use super::{Algorithm, Formula, Plan, pipeline};
use crate::base::error::Result;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::schedule::{Merge, Schedule, Split};
use crate::topology::{ARITY, KaryTree};

letters!(h, k);

pub static TREE: Algorithm = Algorithm {
    name: "tree",
    title: static_msg!("k-ary tree"),
    family: static_msg!("Trees"),
    idea: description!(
        "Each rank combines its children's vectors with its own and passes the sum to its parent; the \
           result then flows back down. A parent serves its children one at a time, so a wider tree is \
           shallower but slower at each level."
    ),
    aliases: &[static_msg!("heap tree"), static_msg!("binary tree")],
    users: description!("Burn, across nodes; MPICH"),
    source: description!("The burn-collective crate"),
    counterparts: &[Counterpart::exact(Library::Mpich, "tsp_tree")],
    options: &[
        ARITY,
        Setting::new(
            "order",
            StaticMsg::verbatim("rank"),
            description!("Whether a parent adds its children in rank order, or as they arrive"),
        )
        .one_of(&["rank", "arrival"]),
    ],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let kary_tree = KaryTree::with_options(setup.ranks, &setup.options)?;
    let (height, down) =
        (kary_tree.height(), || pipeline::down(kary_tree, 0..1, kary_tree.widest(), 1.0));
    let (reduce, is_racy) = (
        down().mirrored(msg!("reduce"), Merge::Append),
        setup.options.text("order") == Some("arrival"),
    );
    let phases = vec![
        if is_racy { reduce.in_arrival_order() } else { reduce }.captioned(move |tick| {
            msg!("the ranks at depth {0} send their vectors up, and each parent combines them with its own.", height - tick)
        }),
        down().captioned(|tick| msg!("parents pass the result down to their children at depth {0}.", tick + 1)),
    ];
    let formula = Formula::exact(2 * h * k, 2 * h * k, h * k)
        .bound_if(true)
        .with(h, height, msg!("the tree's height"))
        .with(k, kary_tree.widest(), msg!("the most children of a rank"));
    let mut plan = Plan::new(&TREE, Schedule::new(setup.ranks, Split::WHOLE, phases), formula);
    plan.notes.extend(is_racy.then(|| {
        msg!("Children are added as they arrive, so float results can change from run to run.")
    }));
    Ok(plan)
}
