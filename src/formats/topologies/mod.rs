//! Networks, from the files that describe machines and clusters.

mod bare;
mod builder;
mod gpu_links;
mod hostlist;
mod job;
mod layout;
mod links;
mod machine;
mod nccl;
mod nodes;
mod pcie;
mod roles;
mod slurm;
mod slurm_yaml;
mod smi;

pub use bare::{links as bare_links, machine as bare_machine, slurm as bare_slurm};
pub use job::job_on;
pub use links::{is_list_of_links, read as read_links};
pub use machine::Machine;
pub use pcie::PcieLimit;

use super::text::{Text, Warnings};
use super::xml::Xml;
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::gpu::GpuSpec;
use crate::topology::Graph;
use serde::Serialize;
use std::collections::BTreeMap;

/// What a topology file says, besides the network itself.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outline {
    /// The name of its format.
    pub format: &'static str,
    /// What the file itself lists, such as `gpus`, `nics`, `switches` or `NV2 pairs`.
    pub counts: BTreeMap<String, usize>,
    /// Set if it describes the inside of one machine, alone or as each node of a Slurm file.
    pub machine: Option<Machine>,
    /// The guesses that decide how many ranks fit, which every result on this network repeats.
    #[serde(skip)]
    pub doubts: Vec<Msg>,
    /// The nodes of a Slurm file, in the order of the endpoints.
    #[serde(skip)]
    pub hosts: Vec<String>,
}

impl Outline {
    fn new<const N: usize>(format: &'static str, counts: [(&str, usize); N]) -> Self {
        Self {
            format,
            counts: counts.into_iter().map(|(name, count)| (name.into(), count)).collect(),
            ..Self::default()
        }
    }

    fn count(&mut self, name: String) {
        *self.counts.entry(name).or_default() += 1;
    }
}

/// What a scenario's other keys say where its topology file does not.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// Its ranks.
    pub ranks: Option<usize>,
    /// Its GPU.
    pub gpu: Option<GpuSpec>,
}

impl Context {
    fn known_link_rate(&self) -> Option<f64> {
        self.gpu.map(|spec| spec.gpu.link_rate).filter(|&rate| rate > 0.0)
    }

    /// One NVLink, one way: the GPU's, or else that from Volta to Hopper.
    fn link_rate(&self) -> f64 {
        self.known_link_rate().unwrap_or(25e9)
    }
}

/// Reads a topology in any format that marks itself as one.
pub fn read_marked(text: &Text, warnings: &mut Warnings) -> Option<Result<(Graph, Outline)>> {
    read_marked_for(text, &Context::default(), warnings)
}

/// The same within a scenario. A machine that comes with a Slurm file stands for each of its nodes.
pub fn read_marked_for(
    text: &Text,
    context: &Context,
    warnings: &mut Warnings,
) -> Option<Result<(Graph, Outline)>> {
    let one = read_machine(text, context, warnings);
    let Some(statements) = slurm::find(text, warnings) else { return one };
    Some(one.transpose().and_then(|one| {
        let one = one.map_or_else(Outline::default, |(_, outline)| outline);
        let (graph, mut outline) =
            slurm::read(text, &statements?, one.machine.as_ref(), context, warnings)?;
        outline.counts.extend(one.counts);
        Ok((graph, Outline { machine: one.machine, ..outline }))
    }))
}

fn read_machine(
    text: &Text,
    context: &Context,
    warnings: &mut Warnings,
) -> Option<Result<(Graph, Outline)>> {
    if let Some(xml) = Xml::find(text, "system") {
        return Some(
            xml.parse().and_then(|document| nccl::read(text, &document, context, warnings)),
        );
    }
    if Xml::find(text, "graphs").is_some() {
        let why = msg!(
            "its root element is <graphs>, not <system>: this is NCCL's graph file. Use the one from NCCL_TOPO_DUMP_FILE."
        );
        return Some(Err(text.error(why)));
    }
    smi::read(text, context, warnings)
}
