use super::{Algorithm, Formula, Plan, all_but_one, tree};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

pub static RING: Algorithm = Algorithm {
    name: "ring",
    title: "Ring",
    family: "Rings",
    idea: "The vector is cut into one chunk per rank, and each chunk travels once round the ring \
           collecting contributions, then once more to hand out the result. Every link is busy all the \
           time and no rank sends more than twice its vector, but it takes 2(P−1) steps.",
    aliases: &["chunked ring", "bucket", "reduce-scatter and allgather"],
    users: "NCCL, Gloo, Open MPI, MPICH",
    source: "Open MPI, coll_base_allreduce.c; Gloo, docs/algorithms.md",
    options: &[],
    rooted: false,
    plan,
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let ranks = scenario.ranks;
    let cut = scenario.shape.as_ref().map(|shape| (shape.longest_axis(), shape));
    if let Some((axis, shape)) = cut.filter(|(axis, shape)| shape.0[*axis] < ranks as u64) {
        let why = format!(
            "The tensor's longest axis has length {}, too short to cut among {ranks} ranks, so the binary tree runs instead of the ring.",
            shape.0[axis]
        );
        return Plan::instead(scenario, &tree::TREE, why);
    }
    let schedule =
        Schedule::new(ranks, Split::Even(ranks), vec![reduce_scatter(ranks), allgather(ranks)]);
    let formula = Formula::exact(["2(P−1)", "2(P−1)/P", "(P−1)/P"]);
    Ok(Plan { cut_axis: cut.map(|(axis, _)| axis), ..Plan::new(&RING, schedule, formula) })
}

/// One lap in which rank r first sends chunk r + `first`, and then whatever it last received.
fn lap(name: &'static str, ranks: usize, first: usize, merge: Merge) -> Phase {
    Phase::new(name, ranks - 1, ranks as u64 * (ranks as u64 - 1), move |rank, tick, step| {
        let previous = (rank + ranks - 1) % ranks;
        let sent_by = |sender: usize| Span::chunk((sender + first + ranks - tick) % ranks);
        step.send((rank + 1) % ranks, sent_by(rank));
        step.receive(previous, sent_by(previous), merge);
    })
}

/// Leaves the finished chunk r+1 on rank r.
fn reduce_scatter(ranks: usize) -> Phase {
    lap("reduce-scatter", ranks, 0, Merge::Prepend)
        .costing(ranks - 1, all_but_one(ranks), all_but_one(ranks))
        .captioned(move |tick| {
            let which = if tick == 0 { "one of its chunks" } else { "the chunk it just added to" };
            match tick + 2 {
                held if held == ranks => format!("each rank passes on {which}, and the next rank completes it."),
                held => format!("each rank passes on {which}, which then holds {held} of the {ranks} contributions."),
            }
        })
}

fn allgather(ranks: usize) -> Phase {
    lap("allgather", ranks, 1, Merge::Overwrite)
        .costing(ranks - 1, all_but_one(ranks), 0.0)
        .captioned(move |tick| {
            let which = if tick == 0 {
                "the chunk it finished"
            } else {
                "the finished chunk it just received"
            };
            format!(
                "each rank passes on {which}, and then has {} of the {ranks} finished chunks.",
                tick + 2
            )
        })
}
