use super::diagram::Housing;
use super::elevation::Elevation;
use super::two_tier::{Groups, LOCAL_BANDWIDTH, LOCAL_LATENCY, NODES, PER_NODE, local_wire};
use super::{Diagram, Facts, Generator, Room, Tier, Topology, Way, Wire};

pub static RAIL: Generator = Generator {
    name: "rail",
    title: static_msg!("a rail cluster"),
    family: static_msg!("GPUs"),
    idea: description!(
        "Each GPU has a link to its node's fast switch, and a NIC of its own to the rail switch of its \
         local rank. A message to another rail first crosses its own node, to the GPU on that rail."
    ),
    options: &[PER_NODE, LOCAL_BANDWIDTH, LOCAL_LATENCY, NODES],
    for_the_stage: ("per-node=4", 8),
    build: |wanted, options| {
        let nodes = Groups::read(wanted, options, [PER_NODE.name, NODES.name], 8)?;
        Ok(Box::new(Rail { nodes, local: local_wire(options)? }))
    },
};

struct Rail {
    nodes: Groups,
    local: Wire,
}

impl Topology for Rail {
    fn endpoints(&self) -> usize {
        self.nodes.endpoints()
    }

    fn switches(&self) -> Vec<(&'static str, usize)> {
        vec![("node", self.nodes.count), ("rail", self.nodes.size)]
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        let mut cables = self.nodes.cables(&[]);
        cables.extend(
            (0..self.endpoints()).map(|gpu| [gpu, self.nodes.above() + gpu % self.nodes.size]),
        );
        cables
    }

    fn wire(&self, from: usize, to: usize) -> Wire {
        if from.max(to) < self.nodes.above() { self.local } else { Wire::PLAIN }
    }

    fn paths(&self, from: usize, to: usize) -> usize {
        if self.nodes.are_together(from, to) { 1 } else { self.nodes.size }
    }

    fn route(&self, from: usize, to: usize, way: Way, stops: &mut Vec<usize>) {
        let (size, tier) = (self.nodes.size, self.nodes.tier());
        if self.nodes.are_together(from, to) {
            return stops.extend_from_slice(&[from, tier.over(from), to]);
        }
        let rail = (way.card.unwrap_or(to) + way.path) % size;
        let (first, last) = (from / size * size + rail, to / size * size + rail);
        if first != from {
            stops.extend_from_slice(&[from, tier.over(from)]);
        }
        stops.extend_from_slice(&[first, self.nodes.above() + rail, last]);
        if last != to {
            stops.extend_from_slice(&[tier.over(to), to]);
        }
    }

    fn facts(&self) -> Facts {
        let (gpus, Groups { size, count }) = (self.endpoints() as u64, self.nodes);
        let diameter = 2 * (usize::from(size > 1) + usize::from(count > 1));
        Facts { links: 2 * gpus, diameter, bisection: Some(gpus / 2) }
    }

    fn diagram(&self, room: Room) -> Diagram {
        let Groups { size, count } = self.nodes;
        let mut elevation = Elevation::new(count, size, room);
        // Cables from opposite sides to different rails must not run along each other.
        elevation.is_aligned = true;
        elevation.tier(size, 0.22, false).tier(1, 0.0, true).boxed(Housing::Node).rails(size, 0.25);
        elevation.diagram
    }

    fn tiers(&self) -> Vec<Tier> {
        self.nodes.tiers(self.nodes.size)
    }

    fn cards(&self) -> usize {
        self.nodes.size
    }

    fn joined(&self, hosts: usize) -> Option<Box<dyn Topology>> {
        Some(Box::new(Self { nodes: self.nodes.joined(hosts), ..*self }))
    }
}
