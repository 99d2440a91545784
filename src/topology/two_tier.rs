//! Groups of endpoints, each group under a switch of its own: what leaves and nodes have in common.

use super::{Facts, Tier, Wire, parts, product};
use crate::base::error::Result;
use crate::base::msg::StaticMsg;
use crate::base::options::{Options, Setting};

pub const PER_NODE: Setting =
    Setting::new("per-node", StaticMsg::verbatim("8"), description!("Endpoints in a node"));
pub const NODES: Setting =
    Setting::new("nodes", static_msg!("the fewest that fit"), description!("The number of nodes"));
pub const LOCAL_BANDWIDTH: Setting = Setting::new(
    "local-bandwidth",
    StaticMsg::verbatim("300GB/s"),
    description!("One-way rate of a link inside a node, or inf"),
);
pub const LOCAL_LATENCY: Setting = Setting::new(
    "local-latency",
    StaticMsg::verbatim("0.5us"),
    description!("Delay of a link inside a node"),
);

/// The wire inside a node.
pub fn local_wire(options: &Options) -> Result<Wire> {
    let bandwidth = options.bandwidth(LOCAL_BANDWIDTH.name)?.unwrap_or(300e9);
    let latency = options.seconds(LOCAL_LATENCY.name)?.unwrap_or(0.5e-6);
    Ok(Wire { speed: Some((bandwidth, latency)), ..Wire::PLAIN })
}

#[derive(Clone, Copy)]
pub struct Groups {
    pub size: usize,
    pub count: usize,
}

impl Groups {
    /// From the options that give the size and the count. A lone group is no larger than it need be.
    pub fn read(
        wanted: usize,
        options: &Options,
        [size, count]: [&str; 2],
        usual: usize,
    ) -> Result<Self> {
        let count = parts(options, count)?;
        let size = parts(options, size)?.unwrap_or(count.map_or(usual.min(wanted), |_| usual));
        let count = count.unwrap_or(wanted.div_ceil(size));
        product(&[size, count]).map(|_| Self { size, count })
    }

    /// Each run of so many groups as one.
    pub fn joined(self, groups: usize) -> Self {
        Self { size: self.size * groups, count: self.count.div_ceil(groups) }
    }

    pub fn endpoints(self) -> usize {
        self.size * self.count
    }

    /// The groups' switches, which are the first vertices after the endpoints.
    pub fn tier(self) -> Tier {
        Tier::each(self.endpoints(), 1, self.size)
    }

    /// The first vertex after the groups' switches.
    pub fn above(self) -> usize {
        self.endpoints() + self.count
    }

    pub fn tiers(self, peers: usize) -> Vec<Tier> {
        vec![self.tier(), Tier::top(self.above(), peers)]
    }

    pub fn are_together(self, one: usize, other: usize) -> bool {
        one / self.size == other / self.size
    }

    /// The cables to the groups' switches, and from each of those to every one of `uplinks`.
    pub fn cables(self, uplinks: &[usize]) -> Vec<[usize; 2]> {
        let mut cables: Vec<_> =
            (0..self.endpoints()).map(|endpoint| [endpoint, self.tier().over(endpoint)]).collect();
        for switch in self.endpoints()..self.above() {
            cables.extend(uplinks.iter().map(|&above| [switch, above]));
        }
        cables
    }

    /// Through the group's switch, and between groups through `above` too.
    pub fn route(self, from: usize, to: usize, above: usize, stops: &mut Vec<usize>) {
        match (self.tier().over(from), self.tier().over(to)) {
            (first, last) if first == last => stops.extend_from_slice(&[from, first, to]),
            (first, last) => stops.extend_from_slice(&[from, first, above, last, to]),
        }
    }

    pub fn facts(self, uplinks: usize) -> Facts {
        let [size, count, uplinks] = [self.size, self.count, uplinks].map(|number| number as u64);
        // Some groups go whole, and single endpoints make up the difference.
        let cut = |whole: u64| whole * uplinks + (size * count / 2 - whole * size);
        Facts {
            links: count * (size + uplinks),
            diameter: if count > 1 { 4 } else { 2 * usize::from(size > 1) },
            bisection: Some(cut(0).min(cut(count / 2))),
        }
    }
}
