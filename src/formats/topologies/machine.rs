//! What a file says of one machine.

use super::gpu_links::GpuLinks;
use super::pcie::{PcieLimit, PcieTree};
use crate::gpu::Inside;
use serde::Serialize;

/// One machine, as a node of a cluster of its like.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Machine {
    /// Its GPUs.
    pub gpus: usize,
    /// The network cards that NCCL would use: the fastest, and of those the nearest to the GPUs.
    pub cards: usize,
    /// The rate of its fastest kind of card, where the file says.
    pub card_rate: Option<f64>,
    /// The least that a GPU's links carry together, where that is known.
    pub gpu_rate: Option<f64>,
    /// What joins all its GPUs, where the file says.
    pub inside: Option<Inside>,
    /// An NVIDIA GPU's compute capability, such as 90.
    pub sm: Option<u32>,
    /// An AMD GPU's architecture, such as `gfx942`.
    pub gcn: Option<String>,
    /// The one-way rate of one NVLink or XGMI link, where the file determines it.
    pub link_rate: Option<f64>,
    /// The rate of the slowest PCIe slot of a GPU, where the file says.
    pub gpu_pcie_rate: Option<f64>,
    #[serde(skip)]
    pub(super) links: GpuLinks,
    #[serde(skip)]
    pub(super) pcie: PcieTree,
}

impl Machine {
    /// How many links' worth of rings run among some GPUs, by their device numbers; none if NVLink
    /// or XGMI does not join them. An empty list, or one with a GPU that the file lacks, means all.
    pub fn ring_links(&self, devices: &[usize]) -> Option<usize> {
        self.links.ring_links(devices)
    }

    /// What the cards carry together, if PCIe holds that below `card_rate` for each.
    pub fn card_limit(&self, card_rate: f64) -> Option<PcieLimit> {
        self.pcie.limit(card_rate)
    }
}

/// Of the cards whose distances from each GPU are given, those that are some GPU's nearest.
/// A GPU that is as near to a nearer GPU's card as to any other shares that one.
pub fn nearest_cards(distances: &[Vec<usize>]) -> Vec<usize> {
    let mut gpus: Vec<(usize, &Vec<usize>)> =
        distances.iter().filter_map(|own| Some((*own.iter().min()?, own))).collect();
    gpus.sort_by_key(|gpu| gpu.0);
    let mut used_at = vec![usize::MAX; distances.first().map_or(0, Vec::len)];
    for (least, own) in gpus {
        let nearest = || (0..own.len()).filter(|&card| own[card] == least);
        if nearest().all(|card| used_at[card] >= least) {
            nearest().for_each(|card| used_at[card] = least);
        }
    }
    (0..used_at.len()).filter(|&card| used_at[card] != usize::MAX).collect()
}
