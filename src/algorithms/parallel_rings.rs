use super::Setup;
use super::ring::{MOST_CHANNELS, Rings};
use super::{Algorithm, Plan, locality};
use crate::base::error::Result;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::schedule::{Collective, Split, Teams};

pub static PARALLEL_RINGS: Algorithm = Algorithm {
    name: "parallel-rings",
    title: static_msg!("Parallel rings"),
    family: static_msg!("Shaped to the network"),
    idea: static_msg!(
        "Several rings each take a slice of the vector, and are laid out so that they share no slow link. \
         Each visits a whole node before it leaves by a NIC of its own; on a DGX-1 they fill every \
         NVLink."
    ),
    aliases: &[static_msg!("multi-rail ring"), static_msg!("NCCL's ring channels")],
    users: StaticMsg::verbatim("NCCL"),
    source: static_msg!("NCCL, src/graph/search.cc and connect.cc"),
    options: &[Setting::new(
        "rings",
        static_msg!("one for each NIC, or as many as the cables allow"),
        static_msg!("The number of rings"),
    )],
    at_home_on: &["rail", "cluster", "dgx-1"],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let (ranks, (network, seats)) = (setup.ranks, locality::placed_ranks(setup)?);
    let circles = network.circles_among(&Vec::from_iter(seats.iter().map(|seat| seat.0)));
    let nodes = locality::nodes(setup)?
        .unwrap_or_else(|| seats.iter().map(|&(_, rank)| vec![rank]).collect());
    let usual = circles.len().max(network.cards()).min(MOST_CHANNELS);
    let channels = setup.options.whole("rings", 1..=MOST_CHANNELS)?.unwrap_or(usual);
    let order = |ring: usize| {
        let mut order = Vec::new();
        match circles.len() {
            // Ring c enters each node at local rank c, whose card it uses.
            0 => nodes.iter().for_each(|node| {
                order.extend((0..node.len()).map(|at| node[(ring + at) % node.len()]))
            }),
            count => order.extend(circles[ring % count].iter().map(|&at| seats[at].1)),
        }
        Teams::new(order, vec![0])
    };
    let orders: Vec<_> = (0..channels).map(order).collect();
    let rings =
        Rings { ranks, collective: Collective::Allreduce, channels, segments: 1, owns_own: false };
    let mut plan = rings.plan(&PARALLEL_RINGS, setup, Split::Even(ranks), |_| false)?;
    plan.schedule.edit_phases(|ring, phase| phase.in_teams(&orders[ring], 1, 1.0).on_card(ring));
    Ok(plan)
}
