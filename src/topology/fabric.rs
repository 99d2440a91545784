//! A topology as a scenario uses it: who sits where, what is slow or cut, and which paths are taken.

use super::detour::Graph;
use super::{AchievedLinks, InsideLinks, LinkName, NetworkSpec, Topology, Way};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::math::hash;
use crate::base::msg::Msg;

use crate::base::table::{Table, key};
use crate::base::words::{grouped, quoted};
use crate::schedule::Schedule;

/// How a message chooses where there are several paths.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Routing {
    /// By the generator's own rule.
    Static,
    /// By a hash of its ends and the seed, as ECMP does.
    Hashed,
    /// It is spread evenly over all of them.
    Sprayed,
}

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

/// The paths of one message. It is refilled, so that tracing allocates nothing.
#[derive(Default)]
pub struct Paths {
    /// Their links, one path after another.
    pub links: Vec<Link>,
    /// Where each path ends in `links`.
    pub ends: Vec<usize>,
    stops: Vec<usize>,
}

/// All that a fabric is made from. Fabrics with the same one have the same routes, rates and delays.
#[derive(PartialEq)]
pub struct Identity(String, Vec<u64>);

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

    /// What tells it from others, unless its topology is from a file.
    pub fn identity(&self) -> Option<Identity> {
        // No field is left unnamed, so that a new one cannot be forgotten.
        let Self {
            topology: _,
            seats,
            slow,
            cut,
            achieved,
            recipe,
            kinds,
            per_node,
            speed,
            routing,
            seed,
            slowed: _,
            severed: _,
            graph,
        } = self;
        let (recipe, mut words) = (recipe.clone()?, vec![speed.0.to_bits(), speed.1.to_bits()]);
        let settings =
            [*routing as usize, *seed as usize, per_node.unwrap_or(0), graph.is_some().into()];
        for numbers in [&settings, &[seats.len(), kinds.len(), slow.len(), cut.len()], &seats[..]] {
            words.extend(numbers.iter().map(|&number| number as u64));
        }
        kinds.iter().for_each(|&(_, count)| words.push(count as u64));
        slow.iter()
            .for_each(|(link, factor)| words.extend_from_slice(&[link.key(), factor.to_bits()]));
        cut.iter().for_each(|link| words.push(link.key()));
        achieved
            .iter()
            .flat_map(AchievedLinks::figures)
            .for_each(|figure| words.push(figure.to_bits()));
        Some(Identity(recipe, words))
    }

    /// Endpoints and switches.
    pub fn vertices(&self) -> usize {
        self.kinds.iter().map(|(_, count)| count).sum()
    }

    /// A vertex's kind, such as `h` or `leaf`, and its number among those.
    pub fn kind(&self, mut vertex: usize) -> (&'static str, usize) {
        for &(kind, count) in &self.kinds {
            if vertex < count {
                return (kind, vertex);
            }
            vertex -= count;
        }
        ("", vertex)
    }

    /// A vertex's name, such as `h3` or `leaf0`. There is only ever one `sw`.
    pub fn name(&self, vertex: usize) -> String {
        if let Some(name) = self.topology.names().get(vertex) {
            return name.clone();
        }
        match self.kind(vertex) {
            (kind @ "sw", _) => kind.into(),
            (kind, index) => format!("{kind}{index}"),
        }
    }

    /// Which card a link is, for a picture: −1 where there is only one.
    pub fn card_of(&self, Link { from, to, card }: Link) -> i32 {
        if self.topology.wire(from, to).cards > 1 { card as i32 } else { -1 }
    }

    /// A link as `slow` and `cut` name it.
    pub fn link_name(&self, Link { from, to, card }: Link) -> String {
        let card =
            if self.topology.wire(from, to).cards > 1 { format!("@{card}") } else { String::new() };
        format!("{}>{}{card}", self.name(from), self.name(to))
    }

    fn vertex(&self, key: &str, name: &str) -> Result<usize> {
        if let Some(vertex) =
            self.topology.names().iter().position(|own| own.eq_ignore_ascii_case(name))
        {
            return Ok(vertex);
        }
        let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let (index, mut first) = (name[kind.len()..].parse().unwrap_or(0), 0);
        let mut known = Vec::new();
        for &(each, count) in self.kinds.iter().filter(|kind| kind.1 > 0) {
            if each == kind && index < count && self.name(first + index) == name {
                return Ok(first + index);
            }
            let last = if count > 1 {
                msg!(" to {0}", self.name(first + count - 1))
            } else {
                Msg::empty()
            };
            known.push(Msg::joined([Msg::verbatim(self.name(first)), last], ""));
            first += count;
        }
        Err(Error::conflict(
            key,
            msg!(
                "{0} is not in this topology, which has {1}.",
                quoted(name),
                Msg::joined(known, ", ")
            ),
        ))
    }

    /// The links that a name stands for: one card's, or every card's.
    fn find(&self, key: &str, name: &LinkName) -> Result<Vec<Link>> {
        let (from, to) = (self.vertex(key, &name.from)?, self.vertex(key, &name.to)?);
        let is_direct = from != to
            && from.max(to) < self.topology.endpoints()
            && self.topology.stops(from, to, Way::default()).len() == 2;
        if !is_direct {
            let far_ends = self.cables(key)?.into_iter().filter(|ends| ends.contains(&from));
            let neighbours: Vec<_> = far_ends.map(|[one, other]| one + other - from).collect();
            if !neighbours.contains(&to) {
                let example = neighbours
                    .first()
                    .map(|&to| msg!(" There is {0}>{1}.", name.from, self.name(to)));
                let why = msg!(
                    "no cable joins {0} and {1}.{2}",
                    name.from,
                    name.to,
                    example.unwrap_or_else(Msg::empty)
                );
                return Err(Error::conflict(key, why));
            }
        }
        match (self.topology.wire(from, to).cards, name.card) {
            (cards, Some(card)) if card >= cards => Err(Error::conflict(
                key,
                msg!(
                    "{0}>{1} has no NIC {2}. The last is {3}.",
                    name.from,
                    name.to,
                    card,
                    cards - 1
                ),
            )),
            (_, Some(card)) => Ok(vec![Link { from, to, card }]),
            (cards, None) => Ok((0..cards).map(|card| Link { from, to, card }).collect()),
        }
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

    /// Finds the paths that share a message between two participants evenly. There is at least one.
    pub fn trace(&self, sender: usize, receiver: usize, card: Option<usize>, paths: &mut Paths) {
        let (from, to) = (self.seats[sender], self.seats[receiver]);
        paths.links.clear();
        paths.ends.clear();
        if from != to && self.is_endpoint(from.max(to)) {
            let is_plain = self.routing == Routing::Static && self.cut.is_empty();
            let count = if is_plain { 1 } else { self.topology.paths(from, to) };
            let first = match self.routing {
                Routing::Hashed => {
                    hash(self.seed.wrapping_add(card.unwrap_or(0) as u32), from as u32, to as u32)
                        as usize
                        % count
                }
                _ => 0,
            };
            for path in first..first + count {
                let way = Way { path: path % count, card };
                paths.stops.clear();
                self.topology.route(from, to, way, &mut paths.stops);
                self.add_path(way, paths);
                if self.routing != Routing::Sprayed && !paths.ends.is_empty() {
                    break;
                }
            }
        }
        if paths.ends.is_empty() {
            paths.stops = self.graph.as_ref().map_or(vec![from], |graph| graph.shortest(from, to));
            self.add_path(Way { path: 0, card }, paths);
        }
    }

    /// The vertices that a message passes, and the NIC of each hop; of a sprayed one, those of its first path.
    pub fn stops(&self, sender: usize, receiver: usize, card: Option<usize>) -> [Vec<usize>; 2] {
        let (mut stops, mut paths) = (vec![self.seats[sender]], Paths::default());
        self.trace(sender, receiver, card, &mut paths);
        let mut nics = Vec::new();
        for link in &paths.links[..paths.ends[0]] {
            stops.push(link.to);
            nics.push(link.card);
        }
        [stops, nics]
    }

    /// Adds the path along the stops, unless one of its links is cut.
    fn add_path(&self, way: Way, Paths { links, ends, stops }: &mut Paths) {
        for at in 1..stops.len() {
            let (from, to) = (stops[at - 1], stops[at]);
            if self.per_node.is_none() && self.cut.is_empty() {
                links.push(Link { from, to, card: 0 });
                continue;
            }
            // On the way up it is the sender's card, and on the way down the receiver's.
            let owner = stops[if from < to { 0 } else { stops.len() - 1 }];
            let card = way.card.unwrap_or(owner % self.per_node.unwrap_or(1)) + way.path;
            let Some(link) = self.whole_link(from, to, card) else {
                return links.truncate(ends.last().copied().unwrap_or(0));
            };
            links.push(link);
        }
        ends.push(links.len());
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
