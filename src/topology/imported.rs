//! Any network, as a list of cables. Messages take the shortest paths, and of those the widest.

use super::circles::Mesh;
use super::diagram::{Bar, Housing};
use super::{Diagram, Facts, Generator, Point, Room, Tier, Topology, Way, Wire, places};
use crate::base::error::Error;
use crate::base::msg::{Msg, StaticMsg};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::sync::Arc;

/// The entry that stands for a topology file. It is not in the catalogue.
pub static IMPORTED: Generator = Generator {
    name: "imported",
    title: static_msg!("your topology"),
    family: static_msg!("Yours"),
    idea: StaticMsg::NONE,
    options: &[],
    for_the_stage: ("", 1),
    build: |_, _| Err(Error::invalid("topology", msg!("give the text of a topology file."))),
};

/// Tables of distances are dropped once they have this many entries in all.
const MOST_REMEMBERED: usize = 1 << 24;

/// More cards than this go round an ellipse, which has three times the room.
const MOST_CARDS_IN_A_ROW: usize = 8;

/// Equal nodes. Each is a switch over a run of endpoints, and they are the first switches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nodes {
    /// The endpoints of each.
    pub size: usize,
    /// The cards of each. Every link outside the nodes has a cable for each card.
    pub cards: usize,
}

/// What a topology file says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// The names of the endpoints, and then of the switches from the lowest.
    pub names: Vec<String>,
    /// The number of endpoints.
    pub endpoints: usize,
    /// Whether an endpoint passes on the messages of others.
    pub relays: bool,
    /// The nodes, if its endpoints are the GPUs of several machines.
    pub nodes: Option<Nodes>,
    /// The endpoints under each of the lowest switches outside nodes, if those are alike and have switches above.
    pub per_leaf: Option<usize>,
    /// Directed circles through all endpoints along the cables between them.
    pub circles: Vec<Vec<usize>>,
    /// The most links on a shortest path between two endpoints.
    pub diameter: usize,
    /// The place of each vertex in tiers, with the endpoints at the bottom. A network without tiers has none.
    pub places: Vec<Point>,
    /// Each vertex's neighbours in order, with the link's rate and delay. NaN stands for the scenario's.
    pub neighbours: Vec<Vec<(usize, f64, f64)>>,
}

impl Graph {
    /// The links from each vertex to `goal`, or `u16::MAX` where there is no way.
    pub fn distances(&self, goal: usize) -> Vec<u16> {
        let (mut distances, mut found, mut next) =
            (vec![u16::MAX; self.names.len()], vec![goal], 0);
        distances[goal] = 0;
        while let Some(&vertex) = found.get(next) {
            for &(other, ..) in
                self.neighbours[vertex].iter().filter(|_| self.forwards(vertex, goal))
            {
                if distances[other] == u16::MAX {
                    distances[other] = distances[vertex] + 1;
                    found.push(other);
                }
            }
            next += 1;
        }
        distances
    }

    /// Whether a cable joins two endpoints.
    pub fn has_direct_cables(&self) -> bool {
        self.neighbours[..self.endpoints].iter().flatten().any(|link| link.0 < self.endpoints)
    }

    /// The cables between endpoints. One whose rate is the scenario's counts as the widest.
    pub fn mesh(&self) -> Mesh {
        let direct = |endpoint: usize| {
            self.neighbours[endpoint].iter().filter(|link| link.0 < self.endpoints)
        };
        let widest = (0..self.endpoints).flat_map(direct).fold(1.0, |most, link| link.1.max(most));
        let mut mesh = vec![Vec::new(); self.endpoints];
        for (endpoint, links) in mesh.iter_mut().enumerate() {
            direct(endpoint).for_each(|link| links.push((link.0, link.1.min(widest).min(1e18))));
        }
        mesh
    }

    /// The first switch that is not a node.
    fn first_shared(&self) -> usize {
        self.endpoints + self.nodes.map_or(0, |nodes| self.endpoints / nodes.size)
    }

    /// A switch as a bar, if it stands over the middle of a run of endpoints that have no other way up.
    /// Above nodes a bar may stand over the `lower` bars, which keeps the cables of their cards apart.
    fn bar(&self, vertex: usize, lower: &[Bar]) -> Option<Bar> {
        let (mut span, mut count) = ([1.0f64, 0.0f64], 0.0);
        let (first, pitch) = (self.endpoints, 1.0 / (self.endpoints - 1) as f64);
        let end = if self.nodes.is_some() { vertex } else { first };
        for &(below, ..) in self.neighbours[vertex].iter().filter(|link| link.0 < end) {
            let ways_up = self.neighbours[below].iter().filter(|link| link.0 > below).count();
            if ways_up > 1 || self.places[below][1] == self.places[vertex][1] {
                return None;
            }
            let own = match below < first {
                true => [self.places[below][0]; 2],
                false => lower[lower.binary_search_by_key(&below, |bar| bar.vertex).ok()?].span,
            };
            span = [span[0].min(own[0]), span[1].max(own[1])];
            count += 1.0 + (own[1] - own[0]) / pitch;
        }
        let is_run = (span[1] - span[0]) / pitch < count - 0.5;
        let is_over =
            self.nodes.is_some() || (span[0] + span[1] - 2.0 * self.places[vertex][0]).abs() < 1e-9;
        (count > 1.0 && is_run && is_over).then_some(Bar { vertex, span, is_rail: false })
    }

    fn forwards(&self, vertex: usize, goal: usize) -> bool {
        self.relays || vertex >= self.first_shared() || vertex == goal
    }
}

pub struct Imported {
    graph: Arc<Graph>,
    /// By goal, and how many goals have any.
    distances: RefCell<(Vec<Vec<u16>>, usize)>,
}

impl Imported {
    pub fn new(graph: &Arc<Graph>) -> Self {
        Self { graph: graph.clone(), distances: RefCell::default() }
    }

    /// Walks a route, and gives the number of ways that its forks allow.
    fn walk(&self, from: usize, to: usize, mut path: usize, stops: &mut Vec<usize>) -> usize {
        let (graph, (tables, known)) = (&*self.graph, &mut *self.distances.borrow_mut());
        // All the hosts of a leaf share its table.
        let goal = if let [(only, ..)] = graph.neighbours[to][..] { only } else { to };
        if tables.is_empty() || *known * tables.len() > MOST_REMEMBERED {
            (*tables, *known) = (vec![Vec::new(); graph.names.len()], 0);
        }
        if tables[goal].is_empty() {
            (tables[goal], *known) = (graph.distances(goal), *known + 1);
        }
        let (distances, mut vertex, mut ways, mut destination) = (&tables[goal], from, 1usize, to);
        stops.push(from);
        if let Some(nodes) = graph.nodes {
            // The low digit of a path chooses the card.
            (vertex, path) = (graph.neighbours[from][0].0, path / nodes.cards);
            ways = if vertex == goal { 1 } else { nodes.cards };
            stops.push(vertex);
        }
        while vertex != goal {
            let (mut forks, mut widest) = (Vec::new(), 0.0);
            for &(other, rate, _) in &graph.neighbours[vertex] {
                let rate = rate.max(1.0);
                if distances[other] < distances[vertex]
                    && graph.forwards(other, goal)
                    && rate >= widest
                {
                    forks.truncate(if rate > widest { 0 } else { usize::MAX });
                    forks.push(other);
                    widest = rate;
                }
            }
            vertex = forks[(destination + path) % forks.len()];
            (destination, path) = (destination / forks.len(), path / forks.len());
            ways = ways.saturating_mul(forks.len());
            stops.push(vertex);
        }
        stops.extend((goal != to).then_some(to));
        ways.min(256)
    }
}

impl Topology for Imported {
    fn endpoints(&self) -> usize {
        self.graph.endpoints
    }

    fn switches(&self) -> Vec<(&'static str, usize)> {
        vec![("switch", self.graph.names.len() - self.endpoints())]
    }

    fn names(&self) -> &[String] {
        &self.graph.names
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        let mut cables = Vec::new();
        for (one, neighbours) in self.graph.neighbours.iter().enumerate() {
            for &(other, ..) in neighbours.iter().filter(|link| link.0 > one) {
                (0..self.wire(one, other).cards).for_each(|_| cables.push([one, other]));
            }
        }
        cables
    }

    fn wire(&self, from: usize, to: usize) -> Wire {
        let neighbours = &self.graph.neighbours[from];
        let link = neighbours.get(neighbours.partition_point(|link| link.0 < to));
        let cards = if from.min(to) < self.endpoints() { 1 } else { self.cards() };
        Wire { speed: link.map(|link| (link.1, link.2)), cards, ..Wire::PLAIN }
    }

    fn paths(&self, from: usize, to: usize) -> usize {
        self.walk(from, to, 0, &mut Vec::new())
    }

    fn route(&self, from: usize, to: usize, way: Way, stops: &mut Vec<usize>) {
        self.walk(from, to, way.path, stops);
    }

    fn facts(&self) -> Facts {
        let links = self.graph.neighbours.iter().map(|own| own.len() as u64).sum::<u64>() / 2;
        // With several cards, only the endpoints' own cables are single.
        let links =
            links + (self.cards() as u64 - 1) * links.saturating_sub(self.endpoints() as u64);
        Facts { links, diameter: self.graph.diameter, bisection: None }
    }

    fn diagram(&self, room: Room) -> Diagram {
        let (graph, endpoints) = (&*self.graph, self.endpoints());
        if graph.places.is_empty() {
            return match graph.names.len() - endpoints {
                0 => Diagram::of(places::ellipse(endpoints)).shaped(room, 1.0, 1.3),
                _ => super::switch::Switch(endpoints).diagram(room),
            };
        }
        let mut diagram = Diagram::of(graph.places.clone());
        if graph.has_direct_cables() || (room.marks.is_none() && endpoints > MOST_CARDS_IN_A_ROW) {
            let is_top = |place: &&Point| place[1] == 0.0;
            let has_one_top = graph.places.iter().filter(is_top).count() == 1;
            for place in &mut diagram.places {
                let turns = (place[0] * (endpoints - 1) as f64 + 0.5) / endpoints as f64;
                let share =
                    if has_one_top && place[1] == 0.0 { 0.0 } else { 0.25 + 0.75 * place[1] };
                *place = places::orbit(turns, share);
            }
            return diagram.shaped(room, 1.0, 2.1);
        }
        diagram.is_tiered = true;
        for vertex in endpoints..graph.names.len() {
            diagram.bars.extend(graph.bar(vertex, &diagram.bars));
        }
        if let Some(Nodes { size, .. }) = graph.nodes {
            diagram.enclose(Housing::Node, endpoints / size, &|node| {
                (vec![node * size, (node + 1) * size - 1, endpoints + node], [0.0, 1.0])
            });
            for (enclosure, name) in diagram.enclosures.iter_mut().zip(&graph.names[endpoints..]) {
                enclosure.label[0] = Msg::verbatim(name.clone());
            }
        }
        diagram
    }

    fn tiers(&self) -> Vec<Tier> {
        let (graph, mut tiers) = (&*self.graph, Vec::new());
        tiers.extend(graph.nodes.map(|nodes| Tier::each(graph.endpoints, 1, nodes.size)));
        tiers.extend(graph.per_leaf.map(|span| Tier::each(graph.first_shared(), 1, span)));
        tiers.extend(
            (graph.names.len() > graph.endpoints).then(|| Tier::top(graph.names.len() - 1, 1)),
        );
        tiers
    }

    fn cards(&self) -> usize {
        self.graph.nodes.map_or(1, |nodes| nodes.cards)
    }

    fn circles(&self) -> Vec<Vec<usize>> {
        self.graph.circles.clone()
    }

    fn mesh(&self) -> Mesh {
        if self.graph.has_direct_cables() { self.graph.mesh() } else { Vec::new() }
    }
}
