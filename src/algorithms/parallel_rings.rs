use super::Setup;
use super::halves::HALVES;
use super::ring::{MOST_CHANNELS, Rings};
use super::{Algorithm, Plan, locality};
use crate::base::error::Result;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::schedule::{Collective, Split, Teams};
use std::rc::Rc;

pub static PARALLEL_RINGS: Algorithm = Algorithm {
    name: "parallel-rings",
    title: static_msg!("Parallel rings"),
    family: static_msg!("Shaped to the network"),
    idea: description!(
        "Several rings each take a slice of the vector, and are laid out so that they share no slow link. \
         Each visits a whole node before it leaves by a NIC of its own; on a DGX-1 they fill every \
         NVLink."
    ),
    aliases: &[static_msg!("multi-rail ring"), static_msg!("NCCL's ring channels")],
    users: StaticMsg::verbatim("NCCL"),
    source: description!("NCCL, src/graph/search.cc and connect.cc"),
    collectives: HALVES,
    options: &[Setting::new(
        "rings",
        static_msg!("one for each NIC, or as many as the cables allow"),
        description!("The number of rings"),
    )],
    at_home_on: &["rail", "cluster", "dgx-1"],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let circuits = Circuits::of(setup)?;
    let usual = circuits.circles().max(circuits.cards).min(MOST_CHANNELS);
    let channels = setup.options.whole("rings", 1..=MOST_CHANNELS)?.unwrap_or(usual);
    circuits.rings(&PARALLEL_RINGS, setup, channels)
}

/// The ways round all the ranks that a network offers.
pub(super) struct Circuits {
    /// The ranks along each of the network's own circles.
    circles: Vec<Vec<usize>>,
    nodes: Vec<Vec<usize>>,
    cards: usize,
}

impl Circuits {
    pub fn of(setup: &Setup) -> Result<Self> {
        let (network, seats) = locality::placed_ranks(setup)?;
        let mut circles = network.circles_among(&Vec::from_iter(seats.iter().map(|seat| seat.0)));
        circles.iter_mut().flatten().for_each(|at| *at = seats[*at].1);
        let nodes = locality::nodes(setup)?
            .unwrap_or_else(|| seats.iter().map(|&(_, rank)| vec![rank]).collect());
        Ok(Self { circles, nodes, cards: network.cards() })
    }

    pub fn circles(&self) -> usize {
        self.circles.len()
    }

    /// The order of the ranks in each of some channels.
    pub fn orders(&self, channels: usize) -> Vec<Rc<Teams>> {
        let order = |ring: usize| match self.circles.get(ring) {
            Some(circle) => circle.clone(),
            // Ring c enters each node at local rank c, whose card it uses.
            None => (self.nodes.iter())
                .flat_map(|node| (0..node.len()).map(move |at| node[(ring + at) % node.len()]))
                .collect(),
        };
        let widest = self.nodes.iter().map(Vec::len).max().unwrap_or(1);
        let different = if self.circles.is_empty() { widest } else { self.circles() }.min(channels);
        let orders: Vec<_> = (0..different).map(|ring| Teams::new(order(ring), vec![0])).collect();
        orders.into_iter().cycle().take(channels).collect()
    }

    /// A ring in each of some channels, each on its own card.
    pub fn rings(
        &self,
        algorithm: &'static Algorithm,
        setup: &Setup,
        channels: usize,
    ) -> Result<Plan> {
        let (ranks, collective, orders) = (setup.ranks, setup.collective, self.orders(channels));
        let owns_own = collective != Collective::Allreduce;
        let rings = Rings { ranks, collective, channels, segments: 1, owns_own };
        let mut plan = rings.plan(algorithm, setup, Split::Even(ranks), |_| false)?;
        plan.schedule.edit_phases(|ring, phase| {
            let phase = match owns_own {
                true => {
                    phase.with_blocks_of(&orders[ring].owners(), channels, 0..channels, channels)
                }
                false => phase,
            };
            phase.in_teams(&orders[ring], 1, 1.0).on_card(ring)
        });
        Ok(plan)
    }
}
