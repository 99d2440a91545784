//! Puts GPUs into the nodes of a Slurm file.

use super::builder::UNSPECIFIED;
use super::job::{Job, MAX_CARDS, MAX_PER_NODE};
use super::{Context, Machine, layout};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::grouped;
use crate::formats::text::Text;
use crate::gpu::Inside;
use crate::topology::{Graph, Nodes};

/// As in the `cluster` topology.
const USUAL_RATE: f64 = 300e9;
const DELAY: f64 = 0.5e-6;
/// PCIe 4.0 x16.
const USUAL_PCIE_RATE: f64 = 31.5e9;

/// What each node holds.
#[derive(Clone, Copy)]
pub struct Contents {
    pub nodes: Nodes,
    /// The rate of each GPU's link to the others of its node.
    rate: f64,
}

impl Contents {
    /// By the job's comment, else the machine, else the scenario's GPU, else the ranks that have to fit
    /// on `hosts` nodes. None where a node holds just one rank.
    pub fn choose(
        job: &Job,
        machine: Option<&Machine>,
        context: &Context,
        hosts: usize,
        notes: &mut Vec<Msg>,
    ) -> Option<Self> {
        let usual = context.gpu.map(|spec| spec.gpu);
        let known =
            job.per_node.or(machine.map(|machine| machine.gpus)).or(usual.map(|gpu| gpu.per_node));
        let size = known.unwrap_or(context.ranks.map_or(1, |ranks| ranks.div_ceil(hosts.max(1))));
        let cards = machine.map(|machine| machine.cards).filter(|&cards| cards > 0);
        let cards = cards.or(usual.map(|gpu| gpu.cards)).unwrap_or(1).min(size).min(MAX_CARDS);
        let cards = job.cards.unwrap_or(cards.max(1));
        if size > MAX_PER_NODE || (size <= 1 && cards == 1) {
            return None;
        }
        let own = job.inside_rate.or_else(|| inside_rate(machine?, context));
        let is_pcie = machine.is_some_and(|machine| machine.inside == Some(Inside::Pcie));
        let guess = if is_pcie { USUAL_PCIE_RATE } else { USUAL_RATE };
        let rate = own.or(context.gpu.map(|spec| spec.inside_rate())).unwrap_or(guess);
        let (nics, speed) = (plural!(cards, "{0} NIC", "{0} NICs"), (rate / 1e8).round() / 10.0);
        if known.is_none() && size > 1 {
            notes.push(msg!(
                "There are more ranks than the file's {0}, so each node holds {1}, with {2} and {3} GB/s inside. Add the output of nvidia-smi topo -m to describe a node.",
                plural!(hosts, "{0} node", "{0} nodes"),
                plural!(size, "{0} rank", "{0} ranks"),
                nics,
                speed
            ));
        } else if job.inside_rate.is_none() {
            let gpus = plural!(size, "{0} GPU", "{0} GPUs");
            notes.push(msg!(
                "Each node was given {0}, {1} and {2} GB/s inside.",
                gpus,
                nics,
                speed
            ));
        }
        Some(Self { nodes: Nodes { size: size.max(1), cards }, rate })
    }

    /// The most nodes that can be filled.
    pub fn most_nodes(self) -> usize {
        limits::IMPORTED_VERTICES / self.nodes.size
    }

    /// The network in which each endpoint of `fabric` has become a switch over its GPUs.
    pub fn fill(self, text: &Text, fabric: Graph) -> Result<Graph> {
        let (hosts, size) = (fabric.endpoints, self.nodes.size);
        if hosts > self.most_nodes() {
            return Err(text.past_limit(msg!(
                "the limit for the GPUs in a Slurm file's nodes is {0}. Give fewer ranks.",
                grouped(limits::IMPORTED_VERTICES as u64)
            )));
        }
        let gpus = hosts * size;
        let mut graph = Graph {
            names: (0..gpus)
                .map(|gpu| format!("{}/{}", fabric.names[gpu / size], gpu % size))
                .collect(),
            endpoints: gpus,
            per_leaf: fabric.per_leaf.map(|hosts| hosts * size),
            nodes: Some(self.nodes),
            diameter: fabric.diameter + 2 * usize::from(gpus > 1),
            neighbours: (0..gpus).map(|gpu| vec![(gpus + gpu / size, self.rate, DELAY)]).collect(),
            ..Graph::default()
        };
        let mut levels = vec![0; gpus];
        for (vertex, links) in fabric.neighbours.iter().enumerate() {
            let own = (vertex * size..(vertex + 1) * size).filter(|_| vertex < hosts);
            let outer = links.iter().map(|link| (gpus + link.0, UNSPECIFIED, UNSPECIFIED));
            let links: Vec<_> = own.map(|gpu| (gpu, self.rate, DELAY)).chain(outer).collect();
            // Vertices are numbered level by level, so the first neighbour is one level down.
            levels.push(levels[links[0].0] + 1);
            graph.neighbours.push(links);
        }
        graph.names.extend(fabric.names);
        graph.places = layout::places(&graph, &levels);
        Ok(graph)
    }
}

/// What rings carry among all of a machine's GPUs, where its file or the scenario's GPU tells.
fn inside_rate(machine: &Machine, context: &Context) -> Option<f64> {
    match machine.inside? {
        Inside::Pcie => machine.gpu_pcie_rate.or(context.gpu.map(|spec| spec.gpu.pcie_rate)),
        _ => {
            Some(machine.ring_links(&[])? as f64 * machine.link_rate.unwrap_or(context.link_rate()))
        }
    }
}
