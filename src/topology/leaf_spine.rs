use super::elevation::Elevation;
use super::two_tier::Groups;
use super::{Diagram, Facts, Generator, Room, Tier, Topology, Way};
use crate::base::msg::Msg;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;

pub static LEAF_SPINE: Generator = Generator {
    name: "leaf-spine",
    title: static_msg!("a leaf-spine"),
    family: static_msg!("Data centres"),
    idea: description!(
        "Hosts connect to leaf switches, and every leaf has a cable to every spine. With fewer spines \
         than hosts on a leaf, traffic between leaves queues. The static route takes spine destination \
         mod spines."
    ),
    options: &[
        Setting::new("hosts", StaticMsg::verbatim("16"), description!("Endpoints on a leaf")),
        Setting::new("spines", StaticMsg::verbatim("4"), description!("The number of spines")),
        Setting::new(
            "leaves",
            static_msg!("the fewest that fit"),
            description!("The number of leaves"),
        ),
    ],
    for_the_stage: ("hosts=4,spines=2", 8),
    build: |wanted, options| {
        let leaves = Groups::read(wanted, options, ["hosts", "leaves"], 16)?;
        Ok(Box::new(LeafSpine { leaves, spines: options.whole("spines", 1..=1024)?.unwrap_or(4) }))
    },
};

struct LeafSpine {
    leaves: Groups,
    spines: usize,
}

impl Topology for LeafSpine {
    fn endpoints(&self) -> usize {
        self.leaves.endpoints()
    }

    fn switches(&self) -> Vec<(&'static str, usize)> {
        vec![("leaf", self.leaves.count), ("spine", self.spines)]
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        self.leaves.cables(&Vec::from_iter((self.leaves.above()..).take(self.spines)))
    }

    fn paths(&self, from: usize, to: usize) -> usize {
        if self.leaves.are_together(from, to) { 1 } else { self.spines }
    }

    fn route(&self, from: usize, to: usize, way: Way, stops: &mut Vec<usize>) {
        self.leaves.route(from, to, self.leaves.above() + (to + way.path) % self.spines, stops);
    }

    fn facts(&self) -> Facts {
        self.leaves.facts(self.spines)
    }

    fn diagram(&self, room: Room) -> Diagram {
        let Groups { size, count } = self.leaves;
        let mut elevation = Elevation::new(count, size, room);
        elevation.tier(size, 0.0, false).named(msg!("Hosts"), msg!("Hosts"));
        elevation.tier(1, 0.35, true).named(msg!("Leaves"), Msg::verbatim("leaf"));
        elevation.shared(self.spines).named(msg!("Spines"), Msg::verbatim("spine"));
        elevation.diagram
    }

    fn tiers(&self) -> Vec<Tier> {
        self.leaves.tiers(self.spines)
    }
}
