use super::{Algorithm, Formula, Plan};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

pub static NAIVE: Algorithm = Algorithm {
    name: "naive",
    title: "Naive",
    family: "Direct",
    idea: "Every rank sends its whole vector to one root, which combines them and sends the result \
           back to each. All messages queue at the root's port, so the time grows in step with the ranks.",
    aliases: &["gather and broadcast", "basic linear", "centralized"],
    users: "Open MPI, as basic_linear; Burn's centralized strategy",
    source: "Open MPI, coll_base_allreduce.c",
    options: &[],
    rooted: true,
    plan,
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let (ranks, root) = (scenario.ranks, scenario.root);
    let schedule =
        Schedule::new(ranks, Split::WHOLE, vec![gather(ranks, root), broadcast(ranks, root)]);
    Ok(Plan::new(&NAIVE, schedule, Formula::exact(["2(P−1)", "2(P−1)", "P−1"])))
}

fn gather(ranks: usize, root: usize) -> Phase {
    let others = ranks - 1;
    Phase::new("gather", others.min(1), others as u64, move |rank, _, step| {
        if rank != root {
            return step.send(root, Span::whole());
        }
        // Outward from the root, so that each input joins the run of ranks at its own end.
        for peer in (0..root).rev().chain(root + 1..ranks) {
            step.receive(peer, Span::whole(), Merge::in_rank_order(root, peer));
        }
    })
    .costing(others, others as f64, others as f64)
    .captioned(move |_| format!("every other rank sends its whole vector to rank {root}, which combines them one by one."))
}

fn broadcast(ranks: usize, root: usize) -> Phase {
    let others = ranks - 1;
    Phase::new("broadcast", others.min(1), others as u64, move |rank, _, step| {
        if rank != root {
            return step.receive(root, Span::whole(), Merge::Overwrite);
        }
        (0..ranks).filter(|&peer| peer != root).for_each(|peer| step.send(peer, Span::whole()));
    })
    .costing(others, others as f64, 0.0)
    .captioned(move |_| format!("rank {root} sends the result to every other rank, one after another through its one port."))
}
