//! Networks: their cables, their routes and where to draw them.

mod achieved;
pub(crate) mod circles;
mod detour;
mod diagram;
mod drawing;
mod elevation;
mod fabric;
mod grids;
mod imported;
mod kary_tree;
mod lattice;
mod placement;
mod places;
mod presets;
mod spec;
mod two_tier;

pub use achieved::{AchievedLinks, InsideLinks};
pub use diagram::{Bar, Course, Diagram, Enclosure, Housing, Label, Room};
pub use drawing::{Drawing, Vertex};
pub use fabric::{Fabric, Identity, Link, Paths, Routing};
use imported::Imported;
pub use imported::{Graph, IMPORTED, Nodes};
pub use kary_tree::{ARITY, KaryTree, TreeNode};
pub use lattice::{SIZE, squarest};
pub use placement::Placement;
pub(crate) use places::spread;
pub use presets::{PRESETS, Preset};
pub use spec::{Impairments, LinkName, NetworkSpec};
use switch::SWITCH;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::StaticMsg;
use crate::base::options::{Options, Setting};
use crate::base::words::grouped;
use serde::Serialize;

/// Declares each file and lists the generators in it, so that a new one takes one line.
macro_rules! catalogue {
    ($($file:ident: $($generator:ident),+;)*) => {
        $(mod $file;)*

        /// Every generator, the common choices first.
        pub static TOPOLOGIES: &[&Generator] = &[$($(&$file::$generator),+),*];
    };
}

catalogue! {
    ring: RING, LINE;
    switch: SWITCH;
    tree: TREE;
    full_mesh: FULL_MESH;
    torus: MESH, TORUS, HYPERCUBE;
    leaf_spine: LEAF_SPINE;
    fat_tree: FAT_TREE;
    dragonfly: DRAGONFLY;
    cluster: CLUSTER;
    rail: RAIL;
    dgx_1: DGX_1;
}

/// A place in the unit square, whose corners are the outermost places that a vertex can have.
pub type Point = [f64; 2];

/// A network. Its vertices are the endpoints, numbered from 0, and then the switches.
pub trait Topology {
    /// Vertices that a participant can sit on.
    fn endpoints(&self) -> usize;

    /// The vertices that only forward: each kind's name, and how many there are of it.
    fn switches(&self) -> Vec<(&'static str, usize)> {
        Vec::new()
    }

    /// The name of each vertex, where they have their own.
    fn names(&self) -> &[String] {
        &[]
    }

    /// Each full-duplex cable, once.
    fn cables(&self) -> Vec<[usize; 2]>;

    /// What joins two neighbours.
    fn wire(&self, _from: usize, _to: usize) -> Wire {
        Wire::PLAIN
    }

    /// The number of paths that routing can choose from between two different endpoints.
    fn paths(&self, _from: usize, _to: usize) -> usize {
        1
    }

    /// Fills the empty `stops` with the vertices that a message visits between two different endpoints, both included.
    fn route(&self, from: usize, to: usize, way: Way, stops: &mut Vec<usize>);

    /// Its closed forms.
    fn facts(&self) -> Facts;

    /// How to draw it.
    fn diagram(&self, room: Room) -> Diagram;

    /// The levels of a tree of switches over the endpoints, from the lowest.
    fn tiers(&self) -> Vec<Tier> {
        Vec::new()
    }

    /// The length of each axis, if it is a grid.
    fn axes(&self) -> &[usize] {
        &[]
    }

    /// The network cards of a node.
    fn cards(&self) -> usize {
        1
    }

    /// The same with each run of some `hosts` as one node, if it has nodes.
    fn joined(&self, _hosts: usize) -> Option<Box<dyn Topology>> {
        None
    }

    /// Directed circles through all endpoints that fill its direct links evenly, if it is built round such.
    fn circles(&self) -> Vec<Vec<usize>> {
        Vec::new()
    }

    /// Its cables from endpoint to endpoint, if rings are to be searched for on them.
    fn mesh(&self) -> circles::Mesh {
        Vec::new()
    }
}

impl dyn Topology {
    /// Rings that keep to its direct links among some endpoints, which are in rising order. Each lists
    /// positions in `endpoints`.
    pub fn circles_among(&self, endpoints: &[usize]) -> Vec<Vec<usize>> {
        let circles = if endpoints.len() == self.endpoints() { self.circles() } else { Vec::new() };
        match self.mesh() {
            mesh if mesh.is_empty() || !circles.is_empty() => circles,
            mesh => circles::tours(&circles::part(&mesh, endpoints)),
        }
    }

    /// [`Topology::route`] as a list of its own.
    pub fn stops(&self, from: usize, to: usize, way: Way) -> Vec<usize> {
        let mut stops = Vec::new();
        self.route(from, to, way, &mut stops);
        stops
    }
}

/// Which of several paths a message takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Way {
    /// From 0, which is the static route.
    pub path: usize,
    /// The network card that its send names.
    pub card: Option<usize>,
}

/// The cables between two neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Wire {
    /// Their one-way rate and their delay, where those are not the scenario's. NaN stands for the scenario's.
    pub speed: Option<(f64, f64)>,
    /// Cables that act as one link.
    pub bonded: usize,
    /// Links side by side, of which a message takes one.
    pub cards: usize,
}

impl Wire {
    /// One cable of the scenario's bandwidth and latency.
    pub const PLAIN: Self = Self { speed: None, bonded: 1, cards: 1 };
}

/// A level of switches, each of which serves a run of endpoints.
#[derive(Clone, Copy, Debug)]
pub struct Tier {
    /// The first switch.
    pub first: usize,
    /// From one switch to the next.
    pub stride: usize,
    /// The endpoints under each.
    pub span: usize,
    /// The switches, from each of those on, that serve the same endpoints.
    pub peers: usize,
}

impl Tier {
    /// A level in which each of `peers` switches is over everything.
    fn top(first: usize, peers: usize) -> Self {
        Self { first, stride: 0, span: usize::MAX, peers }
    }

    /// A level with a switch for each `span` endpoints.
    fn each(first: usize, stride: usize, span: usize) -> Self {
        Self { first, stride, span, peers: 1 }
    }

    /// The switch that reduces for an endpoint. Neighbours get different ones where there are several.
    pub fn reducer(self, endpoint: usize) -> usize {
        self.over(endpoint) + endpoint % self.peers
    }

    /// The switch over an endpoint.
    pub fn over(self, endpoint: usize) -> usize {
        self.first + endpoint / self.span * self.stride
    }
}

/// The figures by which networks are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Facts {
    /// Its full-duplex cables.
    pub links: u64,
    /// The most links on a shortest path between two endpoints.
    pub diameter: usize,
    /// The fewest cables that split the endpoints into halves; none where that is not known.
    pub bisection: Option<u64>,
}

/// Builds a network. Sizes that its options leave out are chosen to give a number of endpoints.
pub type Build = fn(usize, &Options) -> Result<Box<dyn Topology>>;

/// An entry of the catalogue.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Generator {
    /// Its name in a scenario.
    pub name: &'static str,
    /// How a sentence names it, such as "a ring".
    pub title: StaticMsg,
    /// The heading that pickers put it under.
    pub family: StaticMsg,
    /// Its shape and how messages are routed.
    pub idea: StaticMsg,
    /// Its options.
    pub options: &'static [Setting],
    /// The options that show its shape best, and the fewest ranks that do. The page starts it with them.
    pub for_the_stage: (&'static str, usize),
    /// Builds it.
    #[serde(skip)]
    pub build: Build,
}

/// Reads `name:option=value,...`.
pub fn choose(text: &str) -> Result<(&'static Generator, Options)> {
    let entries: Vec<_> = TOPOLOGIES.iter().map(|entry| (entry.name, entry.options)).collect();
    let (index, options) = Options::parse("topology", text, &entries)?;
    Ok((TOPOLOGIES[index], options))
}

const ENDPOINTS: Setting =
    Setting::new("endpoints", static_msg!("one per rank"), description!("The number of endpoints"));

/// The most endpoints, which leaves room for rounding up the most ranks and as many servers.
const MOST_ENDPOINTS: usize = 4 * limits::RANKS;

/// An option that counts parts of a network.
fn parts(options: &Options, name: &str) -> Result<Option<usize>> {
    options.whole(name, 1..=limits::RANKS)
}

/// The product of some counts, unless a network would be too large with it.
fn product(counts: &[usize]) -> Result<usize> {
    let product = counts.iter().fold(1usize, |product, &count| product.saturating_mul(count));
    if product > MOST_ENDPOINTS {
        let most = grouped(MOST_ENDPOINTS as u64);
        return Err(Error::limit(
            "topology",
            msg!("the limit is {0} endpoints or switches.", most),
        ));
    }
    Ok(product)
}
