//! A network while it is being read: named vertices, and cables in any order.

use super::layout;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::words::{grouped, quoted};
use crate::formats::text::Text;
use crate::topology::{Graph, circles};
use std::collections::{BTreeMap, BTreeSet};

const MAX_NAME_LENGTH: usize = 48;
/// Stands for the scenario's rate or delay.
pub const UNSPECIFIED: f64 = f64::NAN;

#[derive(Default)]
pub struct GraphBuilder {
    pub names: Vec<String>,
    pub is_endpoint: Vec<bool>,
    /// By its ends, the lower first: its rate and its delay.
    pub cables: BTreeMap<(usize, usize), (f64, f64)>,
    known: BTreeMap<(bool, String), usize>,
}

impl GraphBuilder {
    /// The vertex of a name, which is added if it is new.
    pub fn vertex(&mut self, name: &str, is_endpoint: bool) -> usize {
        *self.known.entry((is_endpoint, name.into())).or_insert_with(|| {
            self.names.push(name.into());
            self.is_endpoint.push(is_endpoint);
            self.names.len() - 1
        })
    }

    /// A cable that is given twice is still one.
    pub fn join(&mut self, one: usize, other: usize, rate: f64, delay: f64) {
        if one != other {
            self.cables.insert((one.min(other), one.max(other)), (rate, delay));
        }
    }

    /// The network of just some vertices, in that order.
    pub fn only(&self, vertices: impl IntoIterator<Item = usize>) -> Self {
        let (mut part, mut numbers) = (Self::default(), vec![None; self.names.len()]);
        for vertex in vertices {
            numbers[vertex] = Some(part.vertex(&self.names[vertex], self.is_endpoint[vertex]));
        }
        for (&(one, other), &(rate, delay)) in &self.cables {
            if let (Some(one), Some(other)) = (numbers[one], numbers[other]) {
                part.join(one, other, rate, delay);
            }
        }
        part
    }

    pub fn check_limits(&self, text: &Text) -> Result<()> {
        if self.names.len() <= limits::IMPORTED_VERTICES
            && self.cables.len() <= limits::IMPORTED_CABLES
        {
            return Ok(());
        }
        let [vertices, cables] =
            [limits::IMPORTED_VERTICES, limits::IMPORTED_CABLES].map(|most| grouped(most as u64));
        Err(text.past_limit(msg!(
            "the limit for a topology file is {0} nodes and switches, and {1} cables.",
            vertices,
            cables
        )))
    }

    /// For each vertex, the lowest that it is connected to by the cables that `counts`.
    pub fn components(&self, counts: impl Fn(usize, usize) -> bool) -> Vec<usize> {
        let mut lowest: Vec<usize> = (0..self.names.len()).collect();
        let find = |lowest: &mut Vec<usize>, mut vertex: usize| {
            while lowest[vertex] != vertex {
                lowest[vertex] = lowest[lowest[vertex]];
                vertex = lowest[vertex];
            }
            vertex
        };
        for &(one, other) in self.cables.keys().filter(|&&(one, other)| counts(one, other)) {
            let (one, other) = (find(&mut lowest, one), find(&mut lowest, other));
            lowest[one.max(other)] = one.min(other);
        }
        (0..self.names.len()).map(|vertex| find(&mut lowest, vertex)).collect()
    }

    /// Whether each endpoint can reach each other one.
    pub fn is_connected(&self) -> bool {
        let components = self.components(|_, _| true);
        (0..components.len())
            .filter(|&vertex| self.is_endpoint[vertex])
            .map(|vertex| components[vertex])
            .collect::<BTreeSet<_>>()
            .len()
            == 1
    }

    /// The least that an endpoint's cables carry together, if all their rates are known.
    pub fn least_rate(&self) -> Option<f64> {
        let mut rates = vec![0.0; self.names.len()];
        for (&(one, other), &(rate, _)) in &self.cables {
            (rates[one], rates[other]) = (rates[one] + rate, rates[other] + rate);
        }
        let own = || {
            rates
                .iter()
                .zip(&self.is_endpoint)
                .filter(|(_, is_endpoint)| **is_endpoint)
                .map(|(rate, _)| *rate)
        };
        own().all(|rate| rate > 0.0).then(|| own().fold(f64::INFINITY, f64::min))
    }

    /// Numbers the endpoints in the order in which they came, and the switches from the lowest.
    pub fn finish(self, text: &Text, relays: bool) -> Result<Graph> {
        self.check_limits(text)?;
        // Names that differ only in letters that did not decode would become one vertex.
        if let Some(name) = self.names.iter().find(|name| name.contains('\u{fffd}')) {
            return Err(text.error(msg!(
                "the name {0} has a letter that is not UTF-8. Save the file as UTF-8 text.",
                quoted(name)
            )));
        }
        let mut order: Vec<usize> =
            (0..self.names.len()).filter(|&vertex| self.is_endpoint[vertex]).collect();
        let (endpoints, components) = (order.len(), self.components(|_, _| true));
        let &first = order
            .first()
            .ok_or_else(|| text.error(msg!("it has no GPUs or nodes to place ranks on.")))?;
        if let Some(&lost) = order.iter().find(|&&vertex| components[vertex] != components[first]) {
            let (lost, first) = (quoted(&self.names[lost]), quoted(&self.names[first]));
            return Err(text.error(msg!(
                "it is disconnected: {0} cannot reach {1}. Add the link that joins them.",
                lost,
                first
            )));
        }
        let mut neighbours = vec![Vec::new(); self.names.len()];
        for (&(one, other), &(rate, delay)) in &self.cables {
            neighbours[one].push((other, rate, delay));
            neighbours[other].push((one, rate, delay));
        }
        let (mut numbers, mut levels) = (vec![usize::MAX; self.names.len()], vec![0; endpoints]);
        order.iter().enumerate().for_each(|(number, &vertex)| numbers[vertex] = number);
        let mut next = 0;
        while let Some(&vertex) = order.get(next) {
            for &(other, ..) in &neighbours[vertex] {
                if numbers[other] == usize::MAX {
                    numbers[other] = order.len();
                    order.push(other);
                    levels.push(levels[next] + 1);
                }
            }
            next += 1;
        }
        let renumbered = |&vertex: &usize| {
            let mut links: Vec<_> = neighbours[vertex]
                .iter()
                .map(|&(other, rate, delay)| (numbers[other], rate, delay))
                .collect();
            links.sort_by_key(|link| link.0);
            links
        };
        let mut graph = Graph {
            names: plain_names(order.iter().map(|&vertex| &*self.names[vertex])),
            endpoints,
            relays,
            neighbours: order.iter().map(renumbered).collect(),
            ..Graph::default()
        };
        // Hosts forward where nothing else joins the switches.
        let switches =
            self.components(|one, other| !self.is_endpoint[one] && !self.is_endpoint[other]);
        graph.relays |=
            order[endpoints..].iter().any(|&vertex| switches[vertex] != switches[order[endpoints]])
                || graph.neighbours[..endpoints]
                    .iter()
                    .any(|links| links.iter().all(|link| link.0 < endpoints));
        (graph.diameter, graph.per_leaf, graph.places) =
            (diameter(&graph), per_leaf(&graph), layout::places(&graph, &levels));
        graph.circles = circles::fullest(&graph.mesh()).0;
        Ok(graph)
    }
}

/// Names that `slow` and `cut` can list: distinct, and without the marks that separate their entries.
fn plain_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let plain = |(number, name): (usize, &str)| {
        let is_mark = |c: char| c.is_whitespace() || c.is_control() || ",;[]{}>:@'\"→".contains(c);
        let mut name: String =
            name.chars().take(MAX_NAME_LENGTH).map(|c| if is_mark(c) { '_' } else { c }).collect();
        while name.is_empty() || name.ends_with('-') || !taken.insert(name.to_ascii_lowercase()) {
            name += &format!("_{number}");
        }
        name
    };
    names.enumerate().map(plain).collect()
}

/// Exact, unless the network is so large that only some of its endpoints can be tried.
fn diameter(graph: &Graph) -> usize {
    const MAX_WORK: usize = 20_000_000;
    let work = graph.names.len() + graph.neighbours.iter().map(Vec::len).sum::<usize>();
    let mut seen = BTreeSet::new();
    let unlike = (0..graph.endpoints).filter(|&start| {
        seen.insert(Vec::from_iter(graph.neighbours[start].iter().map(|link| link.0)))
    });
    let starts: Vec<usize> = unlike.collect();
    let farthest = |start: usize| {
        let distances = graph.distances(start);
        (0..graph.endpoints).map(|end| (usize::from(distances[end]), end)).max().unwrap_or((0, 0))
    };
    let tried = starts.iter().step_by((starts.len() / (MAX_WORK / work).max(1)).max(1));
    let (longest, end) = tried.map(|&start| farthest(start)).max().unwrap_or((0, 0));
    longest.max(farthest(end).0)
}

fn per_leaf(graph: &Graph) -> Option<usize> {
    let leaf = |endpoint: usize| {
        graph.neighbours[endpoint].iter().map(|link| link.0).find(|&other| other >= graph.endpoints)
    };
    let span = (0..graph.endpoints)
        .take_while(|&endpoint| leaf(endpoint) == Some(graph.endpoints))
        .count();
    let is_even = span > 0
        && (0..graph.endpoints)
            .all(|endpoint| leaf(endpoint) == Some(graph.endpoints + endpoint / span));
    (is_even
        && span < graph.endpoints
        && graph.names.len() > graph.endpoints + graph.endpoints.div_ceil(span))
    .then_some(span)
}
