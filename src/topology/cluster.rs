use super::diagram::Housing;
use super::elevation::Elevation;
use super::two_tier::{Groups, LOCAL_BANDWIDTH, LOCAL_LATENCY, NODES, PER_NODE, local_wire};
use super::{Diagram, Facts, Generator, Room, Tier, Topology, Way, Wire};
use crate::base::limits;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;

pub static CLUSTER: Generator = Generator {
    name: "cluster",
    title: static_msg!("a cluster"),
    family: static_msg!("GPUs"),
    idea: description!(
        "Each node has a fast switch inside, and NICs that join it to one outer switch. Local rank i uses \
         NIC i mod nics, unless its send names one."
    ),
    options: &[
        PER_NODE,
        Setting::new("nics", StaticMsg::verbatim("1"), description!("NICs in a node")),
        LOCAL_BANDWIDTH,
        LOCAL_LATENCY,
        NODES,
    ],
    for_the_stage: ("per-node=4", 8),
    build: |wanted, options| {
        Ok(Box::new(Cluster {
            nodes: Groups::read(wanted, options, [PER_NODE.name, NODES.name], 8)?,
            cards: options.whole("nics", 1..=64)?.unwrap_or(1),
            local: local_wire(options)?,
        }))
    },
};

struct Cluster {
    nodes: Groups,
    cards: usize,
    local: Wire,
}

impl Topology for Cluster {
    fn endpoints(&self) -> usize {
        self.nodes.endpoints()
    }

    fn switches(&self) -> Vec<(&'static str, usize)> {
        vec![("node", self.nodes.count), ("sw", 1)]
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        self.nodes.cables(&vec![self.nodes.above(); self.cards])
    }

    fn wire(&self, from: usize, to: usize) -> Wire {
        match from.min(to) < self.endpoints() {
            true => self.local,
            false => Wire { cards: self.cards, ..Wire::PLAIN },
        }
    }

    fn paths(&self, from: usize, to: usize) -> usize {
        if self.nodes.are_together(from, to) { 1 } else { self.cards }
    }

    fn route(&self, from: usize, to: usize, _: Way, stops: &mut Vec<usize>) {
        self.nodes.route(from, to, self.nodes.above(), stops);
    }

    fn facts(&self) -> Facts {
        self.nodes.facts(self.cards)
    }

    fn diagram(&self, room: Room) -> Diagram {
        let Groups { size, count } = self.nodes;
        let mut elevation = Elevation::new(count, size, room);
        elevation.tier(size, 0.0, false).tier(1, 0.5, true).boxed(Housing::Node).bus();
        elevation.diagram
    }

    fn tiers(&self) -> Vec<Tier> {
        self.nodes.tiers(1)
    }

    fn cards(&self) -> usize {
        self.cards
    }

    fn joined(&self, hosts: usize) -> Option<Box<dyn Topology>> {
        let cards = (self.cards * hosts).min(limits::CARDS);
        Some(Box::new(Self { nodes: self.nodes.joined(hosts), cards, ..*self }))
    }
}
