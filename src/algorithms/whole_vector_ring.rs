use super::{Algorithm, Formula, Plan};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::schedule::{Buffer, Merge, Phase, Schedule, Span, Split};

pub static WHOLE_VECTOR_RING: Algorithm = Algorithm {
    name: "whole-vector-ring",
    title: "Whole-vector ring",
    family: "Rings",
    idea: "Every rank's whole vector travels round the ring, and each rank adds each one as it passes. It \
           sends P/2 times as much as the chunked ring, and ranks add in different orders, so their float bits can differ.",
    aliases: &["circulate and add", "naive ring", "allreduce_ring"],
    users: "Gloo's older allreduce_ring; many textbook exercises",
    source: "Gloo, docs/algorithms.md",
    plan,
    ..Algorithm::PLAIN
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let (ranks, hops) = (scenario.ranks, scenario.ranks - 1);
    let passing = || Span::whole().of(Buffer::SCRATCH);
    let circulate = Phase::new("circulate", hops, ranks as u64 * hops as u64, move |rank, tick, step| {
        step.send((rank + 1) % ranks, if tick == 0 { Span::whole() } else { passing() });
        step.receive((rank + hops) % ranks, passing(), Merge::Overwrite);
        step.local(passing(), Span::whole(), Merge::Append);
    })
    .costing(hops, hops as f64, hops as f64)
    .captioned(move |tick| format!("each rank passes on a whole input and adds the one that arrives, making {} of the {ranks}.", tick + 2));
    let schedule = Schedule::new(ranks, Split::WHOLE, vec![circulate]);
    Ok(Plan::new(&WHOLE_VECTOR_RING, schedule, Formula::exact(["P−1", "P−1", "P−1"])))
}
