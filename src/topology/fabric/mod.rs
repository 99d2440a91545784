//! A topology as a scenario uses it: who sits where, what is slow or cut, and which paths are taken.

mod identity;
mod names;
mod paths;

pub use identity::Identity;
pub use paths::{Paths, Routing};

use super::detour::Graph;
use super::{AchievedLinks, InsideLinks, NetworkSpec, Topology};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::table::{Table, key};
use crate::base::words::grouped;
use crate::schedule::Schedule;

/// One direction of a cable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// The vertex that it leaves.
    pub from: usize,
    /// The vertex that it reaches.
    pub to: usize,
    /// Which of several between them it is.
    pub card: usize,
}

impl Link {
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        key(self.from, self.to, self.card)
    }
}

/// The network that a schedule's participants sit on.
pub struct Fabric {
    /// Its shape.
    pub topology: Box<dyn Topology>,
    /// The vertex of each participant.
    pub seats: Vec<usize>,
    /// The links that are slowed, and how many times.
    pub slow: Vec<(Link, f64)>,
    /// The links that are cut, in both directions.
    pub cut: Vec<Link>,
    /// What the links achieve, if they are those of a GPU machine.
    pub achieved: Option<AchievedLinks>,
    /// The topology as a scenario writes it, unless it is from a file.
    recipe: Option<String>,
    /// Each kind of vertex, and how many there are of it.
    kinds: Vec<(&'static str, usize)>,
    /// The endpoints of a node, if nodes have several cards.
    per_node: Option<usize>,
    speed: (f64, f64),
    routing: Routing,
    seed: u32,
    /// Positions in `slow`.
    slowed: Table,
    severed: Table,
    /// The cables that are left, where routes may have to be searched for.
    graph: Option<Graph>,
}

impl Fabric {
    /// Seats a schedule's participants, or says why they cannot all reach each other.
    pub fn of(
        network: &NetworkSpec,
        topology: Box<dyn Topology>,
        bandwidth: f64,
        schedule: &Schedule,
    ) -> Result<Self> {
        let mut fabric = Self {
            seats: seats(network, schedule, &*topology)?,
            kinds: [vec![("h", topology.endpoints())], topology.switches()].concat(),
            per_node: (topology.cards() > 1).then(|| topology.tiers()[0].span),
            topology,
            slow: Vec::new(),
            cut: Vec::new(),
            achieved: None,
            recipe: network.graph.is_none().then(|| network.spelled()),
            speed: (bandwidth, network.latency),
            routing: network.routing,
            seed: network.seed,
            slowed: Table::default(),
            severed: Table::default(),
            graph: None,
        };
        for (name, factor) in &network.impairments.slow {
            for link in fabric.find("slow", name)? {
                fabric.slowed.insert(link.key(), fabric.slow.len() as u32);
                fabric.slow.push((link, *factor));
            }
        }
        for name in &network.impairments.cut {
            for link in fabric.find("cut", name)? {
                fabric.severed.insert(link.key(), 0);
                fabric.severed.insert(key(link.to, link.from, link.card), 0);
                fabric.cut.push(link);
            }
        }
        if schedule.servers() < schedule.helpers || !fabric.cut.is_empty() {
            fabric.graph = Some(fabric.connected_graph(schedule.ranks)?);
        }
        Ok(fabric)
    }

    /// Endpoints and switches.
    pub fn vertices(&self) -> usize {
        self.kinds.iter().map(|(_, count)| count).sum()
    }

    /// The cables, unless they are too many to list for the sake of `key`.
    pub fn cables(&self, key: &str) -> Result<Vec<[usize; 2]>> {
        if self.topology.facts().links > limits::CABLES {
            let why = msg!(
                "the limit for listing or searching a network is {0} cables.",
                grouped(limits::CABLES)
            );
            return Err(Error::limit(key, why));
        }
        Ok(self.topology.cables())
    }

    fn connected_graph(&self, ranks: usize) -> Result<Graph> {
        let mut cables = self.cables(if self.cut.is_empty() { "topology" } else { "cut" })?;
        cables.retain(|&[from, to]| self.whole_link(from, to, 0).is_some());
        let graph = Graph::new(self.vertices(), &cables);
        let reached = graph.search(self.seats[0], None);
        let Some(lost) = self.seats.iter().position(|&seat| !reached.contains_key(&(seat as u64)))
        else {
            return Ok(graph);
        };
        let who = if lost < ranks { msg!("rank {0} on ", lost) } else { Msg::empty() };
        let (there, here) = (self.name(self.seats[lost]), self.name(self.seats[0]));
        let why = msg!(
            "the topology is disconnected: {0}{1} cannot reach rank 0 on {2}. Cut fewer cables.",
            who,
            there,
            here
        );
        Err(Error::conflict("cut", why))
    }

    /// The link between two neighbours on the first card from `card` on that is not cut.
    fn whole_link(&self, from: usize, to: usize, card: usize) -> Option<Link> {
        let cards = self.topology.wire(from, to).cards;
        let mut links = (card..card + cards).map(|card| Link { from, to, card: card % cards });
        links.find(|link| self.severed.is_empty() || !self.severed.contains_key(&link.key()))
    }

    /// The links from one vertex to a neighbour that are not cut.
    pub fn links(&self, from: usize, to: usize) -> impl Iterator<Item = Link> {
        let links =
            (0..self.topology.wire(from, to).cards).map(move |card| Link { from, to, card });
        links.filter(|link| !self.severed.contains_key(&link.key()))
    }

    /// How many times slower a link is than it should be.
    pub fn slowdown(&self, link: Link) -> f64 {
        self.slowed.get(&link.key()).map_or(1.0, |&at| self.slow[at as usize].1)
    }

    /// A link's rate and its delay.
    pub fn speed(&self, link: Link) -> (f64, f64) {
        let wire = self.topology.wire(link.from, link.to);
        let (bandwidth, latency) = wire.speed.unwrap_or(self.speed);
        let or = |own: f64, usual| if own.is_nan() { usual } else { own };
        let stated = (or(bandwidth, self.speed.0) * wire.bonded as f64, or(latency, self.speed.1));
        let (rate, latency) =
            self.achieved.map_or(stated, |achieved| achieved.speed(&*self.topology, link, stated));
        (rate / self.slowdown(link), latency)
    }

    /// Whether a path goes round its link at some position. In a GPU machine, a message between a GPU and a card of
    /// its own crosses no NVLink, though a `cluster` hangs its cards on the node's switch. A slowed link always counts.
    pub fn bypasses(&self, path: &[Link], at: usize) -> bool {
        let has_cards = |achieved: AchievedLinks| {
            achieved.inside_links == InsideLinks::Local || self.per_node.is_some()
        };
        if path.len() < 2 || !self.achieved.is_some_and(has_cards) {
            return false;
        }
        let (gpu, next) = match at {
            0 => (path[0].from, path[1]),
            _ if at + 1 == path.len() => (path[at].to, path[at - 1]),
            _ => return false,
        };
        let gpus = self.topology.tiers()[0].span;
        self.is_endpoint(gpu)
            && !self.is_endpoint(next.from.min(next.to))
            && next.card % gpus == gpu % gpus
            && self.slowdown(path[at]) == 1.0
    }

    /// The node whose card a link leads out of, where nodes have several.
    pub fn node_left_by(&self, Link { from, to, .. }: Link) -> Option<usize> {
        let (gpus, endpoints) = (self.per_node?, self.topology.endpoints());
        let is_outward = to >= endpoints + endpoints / gpus && from < to;
        is_outward.then(|| from.checked_sub(endpoints).unwrap_or(from / gpus))
    }

    /// The rate of the fastest link at any participant, if each has just one cable.
    pub fn port_rate(&self) -> Option<f64> {
        // Endpoints that are joined to each other can have too many cables to list.
        if self.vertices() == self.topology.endpoints() && self.vertices() > 2 {
            return None;
        }
        let mut cables = vec![None; self.vertices()];
        self.seats.iter().for_each(|&seat| cables[seat] = Some(0));
        let mut rate: f64 = 0.0;
        for [one, other] in self.cables("topology").ok()? {
            for (from, to) in [(one, other), (other, one)] {
                let Some(count) = &mut cables[from] else { continue };
                *count += self.topology.wire(from, to).cards;
                if *count > 1 || !self.is_endpoint(from) {
                    return None;
                }
                for link in [Link { from, to, card: 0 }, Link { from: to, to: from, card: 0 }] {
                    rate = rate.max(self.speed(link).0);
                }
            }
        }
        Some(rate)
    }

    /// Whether a vertex is not a switch.
    #[inline(always)]
    pub fn is_endpoint(&self, vertex: usize) -> bool {
        vertex < self.kinds[0].1
    }
}

/// The ranks sit where they are placed, servers on the first free endpoints, and the rest on switches.
fn seats(
    network: &NetworkSpec,
    schedule: &Schedule,
    topology: &dyn Topology,
) -> Result<Vec<usize>> {
    let mut seats = network.placement.endpoints(schedule.ranks, network.seed, topology)?;
    let mut is_taken = vec![false; topology.endpoints()];
    seats.iter().for_each(|&seat| is_taken[seat] = true);
    let (mut free, tiers) = ((0..is_taken.len()).filter(|&seat| !is_taken[seat]), topology.tiers());
    for helper in 0..schedule.helpers {
        seats.push(match schedule.on_switches.get(helper).copied().flatten() {
            Some((tier, rank)) => tiers[tier].reducer(seats[rank]),
            None => free.next().unwrap_or_default(),
        });
    }
    Ok(seats)
}
