use super::diagram::Housing;
use super::elevation::Elevation;
use super::{Diagram, Facts, Generator, Room, Tier, Topology, Way};
use crate::base::error::Error;
use crate::base::msg::Msg;
use crate::base::options::Setting;

pub static FAT_TREE: Generator = Generator {
    name: "fat-tree",
    title: static_msg!("a fat tree"),
    family: static_msg!("Data centres"),
    idea: description!(
        "Three levels of switches with k ports each join k³/4 hosts at full bisection. A message goes up \
         through switches chosen by its destination's number, and then takes the only path down."
    ),
    options: &[Setting::new(
        "ports",
        static_msg!("the fewest that fit"),
        description!("Ports on a switch, an even number"),
    )],
    for_the_stage: ("", 16),
    build: |wanted, options| match options.whole("ports", 2..=256)? {
        Some(ports) if ports % 2 == 1 => Err(Error::invalid(
            "topology",
            msg!("ports must be even: half go up and half go down."),
        )),
        Some(ports) => Ok(Box::new(FatTree(ports / 2))),
        None => Ok(Box::new(FatTree((1..128).find(|&half| hosts(half) >= wanted).unwrap_or(128)))),
    },
};

/// By half its ports.
struct FatTree(usize);

fn hosts(half: usize) -> usize {
    2 * half.pow(3)
}

impl FatTree {
    /// Edge switches, and equally aggregation switches.
    fn per_level(&self) -> usize {
        2 * self.0 * self.0
    }

    fn edge(&self, host: usize) -> usize {
        hosts(self.0) + host / self.0
    }

    fn aggregation(&self, host: usize, index: usize) -> usize {
        hosts(self.0) + self.per_level() + host / (self.0 * self.0) * self.0 + index
    }

    fn core(&self, aggregation: usize, index: usize) -> usize {
        hosts(self.0) + 2 * self.per_level() + aggregation * self.0 + index
    }

    /// The levels above the edge that a message climbs.
    fn climb(&self, from: usize, to: usize) -> u32 {
        u32::from(self.edge(from) != self.edge(to))
            + u32::from(self.aggregation(from, 0) != self.aggregation(to, 0))
    }
}

impl Topology for FatTree {
    fn endpoints(&self) -> usize {
        hosts(self.0)
    }

    fn switches(&self) -> Vec<(&'static str, usize)> {
        vec![("edge", self.per_level()), ("agg", self.per_level()), ("core", self.0 * self.0)]
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        // Each level has as many cables as there are hosts.
        let mut cables = Vec::new();
        for host in 0..hosts(self.0) {
            let (edge, index) = (self.edge(host), host % self.0);
            let aggregation = self.aggregation(host, index);
            let core = self.core(index, host / self.0 % self.0);
            cables.extend([[host, edge], [edge, aggregation], [aggregation, core]]);
        }
        cables
    }

    fn paths(&self, from: usize, to: usize) -> usize {
        self.0.pow(self.climb(from, to))
    }

    fn route(&self, from: usize, to: usize, way: Way, stops: &mut Vec<usize>) {
        let (index, above) = ((to + way.path) % self.0, (to + way.path) / self.0 % self.0);
        let (first, last) = (self.edge(from), self.edge(to));
        let (up, down) = (self.aggregation(from, index), self.aggregation(to, index));
        match self.climb(from, to) {
            0 => stops.extend_from_slice(&[from, first, to]),
            1 => stops.extend_from_slice(&[from, first, up, last, to]),
            _ => {
                stops.extend_from_slice(&[from, first, up, self.core(index, above), down, last, to])
            }
        }
    }

    fn facts(&self) -> Facts {
        let hosts = hosts(self.0) as u64;
        Facts { links: 3 * hosts, diameter: 6, bisection: Some(hosts / 2) }
    }

    fn diagram(&self, room: Room) -> Diagram {
        let (half, pod) = (self.0, self.0 * self.0);
        let mut elevation = Elevation::new(2 * half, pod, room);
        elevation.tier(pod, 0.0, false).named(msg!("Hosts"), msg!("Hosts"));
        elevation.tier(half, 0.22, true).named(msg!("Edge"), Msg::verbatim("edge"));
        elevation.tier(half, 0.52, false).named(msg!("Aggregation"), Msg::verbatim("agg"));
        elevation.boxed(Housing::Pod).shared(pod).named(msg!("Core"), Msg::verbatim("core"));
        elevation.diagram
    }

    fn tiers(&self) -> Vec<Tier> {
        vec![
            Tier::each(self.edge(0), 1, self.0),
            Tier::each(self.aggregation(0, 0), self.0, self.0 * self.0),
            Tier::top(self.core(0, 0), self.0 * self.0),
        ]
    }
}
