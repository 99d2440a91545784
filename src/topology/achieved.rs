//! What the links of a GPU machine achieve, in place of their nominal figures.

use super::{Link, Topology};

/// The rates and delays that a collective gets out of a GPU machine.
#[derive(Clone, Copy, Debug)]
pub struct AchievedLinks {
    /// Which links are inside a node.
    pub inside_links: InsideLinks,
    /// The nominal rate of a GPU's links inside a node, and the rate that is achieved.
    pub inside: [f64; 2],
    /// The same for a card.
    pub card: [f64; 2],
    /// The delay of a message inside a node.
    pub inside_hop: f64,
    /// The same between nodes.
    pub network_hop: f64,
    /// The most of a message's delay that its sender waits for.
    pub held: f64,
    /// The time until the first messages are sent.
    pub start: f64,
    /// What the scenario adds to the delay of a link inside a node of a `cluster` or a `rail`.
    pub local_latency: f64,
}

/// Where a topology's nodes end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsideLinks {
    /// It is all one node.
    All,
    /// Each GPU is a node.
    None,
    /// It is a `cluster` or a `rail`, whose links inside a node have a speed of their own.
    Local,
    /// Those at a GPU are inside, and those between switches are not.
    AtEndpoints,
}

impl AchievedLinks {
    /// All that there is to it, as numbers.
    pub(super) fn figures(&self) -> [f64; 10] {
        let Self {
            inside_links,
            inside,
            card,
            inside_hop,
            network_hop,
            held,
            start,
            local_latency,
        } = *self;
        let kind = f64::from(inside_links as u8);
        [
            kind,
            inside[0],
            inside[1],
            card[0],
            card[1],
            inside_hop,
            network_hop,
            held,
            start,
            local_latency,
        ]
    }

    /// A link's rate and delay, given those that the topology and the scenario state for it.
    pub(super) fn speed(
        &self,
        topology: &dyn Topology,
        Link { from, to, .. }: Link,
        (rate, latency): (f64, f64),
    ) -> (f64, f64) {
        let ends = [from, to].iter().filter(|&&end| end < topology.endpoints()).count();
        // A hop's delay is that of a whole route, which has a half at each end.
        let (is_inside, halves) = match self.inside_links {
            InsideLinks::Local if topology.wire(from, to).speed.is_some() => {
                return (self.inside[1], self.inside_hop / 2.0 + self.local_latency);
            }
            InsideLinks::Local => (false, 1),
            InsideLinks::All => (true, ends),
            InsideLinks::None => (false, ends),
            InsideLinks::AtEndpoints => {
                let last = topology.tiers().first().map(|tier| tier.over(topology.endpoints() - 1));
                (ends > 0, usize::from(Some(from.min(to)) <= last))
            }
        };
        let ([nominal, own], hop) =
            if is_inside { (self.inside, self.inside_hop) } else { (self.card, self.network_hop) };
        let rate = match nominal.is_finite() {
            true => rate * own / nominal,
            false => rate.min(own),
        };
        (rate, latency + hop * halves as f64 / 2.0)
    }
}
