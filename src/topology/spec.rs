//! A network as a user describes it, before it is built for a number of ranks.

use super::{Generator, Graph, Imported, Placement, Routing, SWITCH, Topology};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::words::grouped;
use std::sync::Arc;

/// Which topology there is, where the ranks sit on it, and what is wrong with it.
#[derive(Clone, Debug)]
pub struct NetworkSpec {
    /// The topology's generator.
    pub generator: &'static Generator,
    /// The generator's options.
    pub options: Options,
    /// The topology itself, if it comes from a file.
    pub graph: Option<Arc<Graph>>,
    /// Whether a preset or a GPU names it as real hardware.
    pub is_preset: bool,
    /// The delay of a link.
    pub latency: f64,
    /// How a message chooses among several paths.
    pub routing: Routing,
    /// Which endpoint each rank sits on.
    pub placement: Placement,
    /// The seed of shuffled placement and hashed routing.
    pub seed: u32,
    /// What is slow, cut or late.
    pub impairments: Impairments,
}

/// What is wrong with a network.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Impairments {
    /// Links that are slower, and how many times.
    pub slow: Vec<(LinkName, f64)>,
    /// Cables that are gone.
    pub cut: Vec<LinkName>,
    /// Ranks that start late, and by how many seconds.
    pub late: Vec<(usize, f64)>,
}

/// A link as a user names it. Whether it exists is up to the topology.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LinkName {
    /// The name of the vertex that it leaves.
    pub from: String,
    /// The name of the vertex that it reaches.
    pub to: String,
    /// One of several cards between them, rather than all.
    pub card: Option<usize>,
}

impl NetworkSpec {
    /// One healthy switch, with the ranks in order and no delay on its links.
    pub fn plain_switch() -> Self {
        Self {
            generator: &SWITCH,
            options: Options::default(),
            graph: None,
            is_preset: false,
            latency: 0.0,
            routing: Routing::Static,
            placement: Placement::Linear,
            seed: 0,
            impairments: Impairments::default(),
        }
    }

    /// The topology as a scenario writes it.
    pub fn spelled(&self) -> String {
        self.options.spelled(self.generator.name)
    }

    /// Whether it is made of nodes, each with a switch inside and cards of its own.
    pub fn has_nodes(&self) -> bool {
        ["cluster", "rail"].contains(&self.generator.name)
    }

    /// The topology, with an endpoint for each rank and each server.
    pub fn build(&self, ranks: usize, servers: usize) -> Result<Box<dyn Topology>> {
        let topology: Box<dyn Topology> = match &self.graph {
            Some(graph) => Box::new(Imported::new(graph)),
            None => (self.generator.build)(ranks + servers, &self.options)?,
        };
        if ranks + servers <= topology.endpoints() {
            return Ok(topology);
        }
        let (name, room) = (self.spelled(), grouped(topology.endpoints() as u64));
        let ranks = plural!(ranks, "{0} rank", "{0} ranks");
        let why = match servers {
            0 => msg!(
                "there are more ranks than endpoints: {0}, and {1} has {2}.",
                ranks,
                name,
                room
            ),
            _ => msg!(
                "there are more ranks and servers than endpoints: {0} and {1}, and {2} has {3}.",
                ranks,
                plural!(servers, "{0} server", "{0} servers"),
                name,
                room
            ),
        };
        Err(Error::conflict("topology", why.then(msg!("Use fewer ranks or a larger topology."))))
    }
}
