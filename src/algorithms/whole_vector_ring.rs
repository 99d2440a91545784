use super::Setup;
use super::{Algorithm, Formula, P, Plan};
use crate::base::error::Result;
use crate::base::msg::StaticMsg;
use crate::schedule::{Buffer, Merge, Phase, Schedule, Span, Split};

pub static WHOLE_VECTOR_RING: Algorithm = Algorithm {
    name: "whole-vector-ring",
    title: static_msg!("Whole-vector ring"),
    family: static_msg!("Rings"),
    idea: description!(
        "Every rank's whole vector travels around the ring, and each rank adds each one as it passes. It \
         sends P/2 times as much as the chunked ring, and ranks add in different orders, so their float \
         bits can differ."
    ),
    aliases: &[
        static_msg!("circulate and add"),
        static_msg!("naive ring"),
        StaticMsg::verbatim("allreduce_ring"),
    ],
    users: description!("Gloo's older allreduce_ring; many textbook exercises"),
    source: description!("Gloo, docs/algorithms.md"),
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let (ranks, hops) = (setup.ranks, setup.ranks - 1);
    let passing = || Span::whole().of(Buffer::SCRATCH);
    let circulate = Phase::new(msg!("circulate"), hops, ranks as u64 * hops as u64, move |rank, tick, step| {
        step.send((rank + 1) % ranks, if tick == 0 { Span::whole() } else { passing() });
        step.receive((rank + hops) % ranks, passing(), Merge::Overwrite);
        step.local(passing(), Span::whole(), Merge::Append);
    })
    .steady()
    .costing(hops, hops as f64, hops as f64)
    .captioned(move |tick| msg!("each rank passes on a whole input and adds the one that arrives, making {0} of the {1}.", tick + 2, ranks));
    let schedule = Schedule::new(ranks, Split::WHOLE, vec![circulate]);
    let plan = Plan::new(&WHOLE_VECTOR_RING, schedule, Formula::exact(P - 1, P - 1, P - 1));
    Ok(Plan { has_own_orders: true, ..plan })
}
