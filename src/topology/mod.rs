//! Networks: their cables, their routes and where to draw them.

mod drawing;
mod heap;
mod places;

pub use drawing::{Drawing, Vertex};
pub use heap::{ARITY, Heap, TreeNode};

use crate::error::Result;
use crate::scenario::{Options, Setting};
use serde::Serialize;

mod full_mesh;
mod line;
mod ring;
mod switch;
mod tree;

/// Every generator, the common choices first.
pub static TOPOLOGIES: &[&Generator] =
    &[&ring::RING, &switch::SWITCH, &line::LINE, &tree::TREE, &full_mesh::FULL_MESH];

/// A place in the unit square, whose corners are the outermost places that a vertex can have.
pub type Point = [f64; 2];

/// A network. Its vertices are the endpoints, numbered from 0, and then the switches.
pub trait Topology {
    /// Vertices that a participant can sit on.
    fn endpoints(&self) -> usize;

    /// The names of the vertices that only forward.
    fn switches(&self) -> Vec<String> {
        Vec::new()
    }

    /// Each full-duplex cable, once.
    fn cables(&self) -> Vec<[usize; 2]>;

    /// The vertices that a message visits between two different endpoints, both included.
    fn route(&self, from: usize, to: usize) -> Vec<usize>;

    /// Where to draw each vertex in a frame that is `aspect` times as wide as it is tall.
    fn positions(&self, aspect: f64) -> Vec<Point>;
}

/// Builds a network with room for a number of participants.
pub type Build = fn(usize, &Options) -> Result<Box<dyn Topology>>;

/// An entry of the catalogue.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Generator {
    /// Its name in a scenario.
    pub name: &'static str,
    /// How a sentence names it, such as "a ring".
    pub title: &'static str,
    /// Its shape and how messages are routed.
    pub idea: &'static str,
    /// Its options.
    pub options: &'static [Setting],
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
