//! A machine in words, and where it lies outside the sweeps that the constants were fitted on.

use super::{Generation, Inside, Machine, Transport};
use crate::base::msg::Msg;
use crate::base::words::{gigabits, grouped, rate};

/// The GPUs that no sweep has. An H200 has the links of an H100.
const NOT_MEASURED: [&str; 3] = ["gb200", "mi300x", "l40s"];

/// The most nodes of any sweep.
const MOST_NODES_MEASURED: usize = 64;

impl Machine {
    /// What joins the GPUs of a node, by its maker's name.
    pub fn inside_title(&self) -> &'static str {
        match self.inside {
            Inside::Pcie => "PCIe",
            _ if self.generation() == Generation::Instinct => "XGMI",
            _ => "NVLink",
        }
    }

    /// Its nodes and its cards, in a sentence.
    pub fn description(&self) -> Msg {
        let gpus = plural!(self.per_node, "{0} {1} GPU", "{0} {1} GPUs", self.gpu.title);
        let gpus = match self.per_node {
            1 => gpus,
            _ => msg!("{0} on {1} at {2}", gpus, self.inside_title(), rate(self.inside_rate)),
        };
        let count = grouped(self.nodes as u64);
        let nodes = match (self.nodes, self.hosts_per_node) {
            (1, 1) => return msg!("One node of {0}.", gpus),
            (1, hosts) => return msg!("One NVLink domain of {0}, over {1} hosts.", gpus, hosts),
            (_, 1) => msg!("{0} nodes of {1}", count, gpus),
            _ => msg!("{0} NVLink domains of {1}", count, gpus),
        };
        msg!(
            "{0}, each with {1} of {2} on {3}.",
            nodes,
            plural!(self.cards, "{0} NIC", "{0} NICs"),
            gigabits(self.card_rate),
            self.transport.title()
        )
    }

    /// Whether it is one whole node or more of an NVLink domain, of a generation that was measured.
    pub fn is_one_usual_node(&self) -> bool {
        let gpu = self.gpu;
        (self.nodes, self.inside) == (1, gpu.inside)
            && self.per_node >= gpu.per_node
            && gpu.generation != Generation::Instinct
    }

    /// The ways in which no fitted sweep is like it, in sentences.
    pub fn outside_data(&self) -> Vec<Msg> {
        let (gpu, is_networked) = (self.gpu, self.nodes > 1);
        let is_other_board = self.per_node > 1 && self.inside != gpu.inside;
        let is_other_rate =
            self.inside_rate > (gpu.links as f64 * gpu.link_rate).max(gpu.pcie_rate);
        let reasons = [
            (
                NOT_MEASURED.contains(&gpu.name),
                msg!("The logs behind the prediction have no {0}.", gpu.title),
            ),
            (
                is_other_board || is_other_rate,
                msg!("In the logs behind the prediction, the {0} has other links.", gpu.title),
            ),
            (
                self.per_node > 8,
                msg!("The logs behind the prediction have at most 8 GPUs in a node."),
            ),
            (
                self.nodes > MOST_NODES_MEASURED,
                msg!("The logs behind the prediction have at most {0} nodes.", MOST_NODES_MEASURED),
            ),
            (
                is_networked && self.inside == Inside::Pcie && self.per_node > 1,
                msg!("The logs behind the prediction have no cluster of PCIe boxes."),
            ),
            (
                self.nodes > 2
                    && matches!(self.transport, Transport::Roce | Transport::Efa | Transport::Tcp),
                msg!(
                    "The logs behind the prediction have at most 2 nodes on {0}.",
                    self.transport.title()
                ),
            ),
        ];
        reasons.into_iter().filter(|reason| reason.0).map(|reason| reason.1).collect()
    }
}
