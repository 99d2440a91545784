//! The GPUs that the key `gpu` names, with their makers' figures. Rates are one way.

use super::{Inside, Transport};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::StaticMsg;
use crate::base::options::{Options, Setting, spelled_with};
use serde::Serialize;
use strum::{VariantArray, VariantNames};

/// GPUs whose links behave alike, and which so share their constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    /// NVLink 2.
    Volta,
    /// NVLink 3.
    Ampere,
    /// NVLink 4.
    Hopper,
    /// NVLink 5.
    Blackwell,
    /// AMD's XGMI.
    Instinct,
    /// Any GPU that has only PCIe.
    Pcie,
}

/// A GPU, and the node that it is usually sold in.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Gpu {
    /// Its name in a scenario.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// Its peak FLOP/s on dense matrices of 16-bit floats.
    pub peak_flops: f64,
    /// The bytes of its memory, in the larger of its usual sizes and in its maker's GB.
    pub memory: f64,
    /// The constants that it has.
    #[serde(skip)]
    pub generation: Generation,
    /// Its NVLinks or XGMI links.
    pub links: usize,
    /// The rate of one of them.
    pub link_rate: f64,
    /// The GPUs among which those links are shared, where its boards fix that.
    #[serde(skip)]
    pub peers: Option<usize>,
    /// The rate of its PCIe slot.
    pub pcie_rate: f64,
    /// What usually joins the GPUs of a node.
    pub inside: Inside,
    /// The GPUs of the usual host.
    pub per_node: usize,
    /// The GPUs that NVLink usually joins, where that spans hosts.
    pub domain: Option<usize>,
    /// The network cards of the usual host.
    pub cards: usize,
    /// The rate of one of them.
    pub card_rate: f64,
}

/// Sixteen lanes of a PCIe generation, from the third on.
const fn pcie(generation: u32) -> f64 {
    15.75e9 * (1 << (generation - 3)) as f64
}

const H100: Gpu = Gpu {
    name: "h100",
    title: "H100",
    peak_flops: 989e12,
    memory: 80e9,
    generation: Generation::Hopper,
    links: 18,
    link_rate: 25e9,
    peers: None,
    pcie_rate: pcie(5),
    inside: Inside::Nvswitch,
    per_node: 8,
    domain: None,
    cards: 8,
    card_rate: 50e9,
};

const B200: Gpu = Gpu {
    name: "b200",
    title: "B200",
    peak_flops: 2250e12,
    memory: 180e9,
    generation: Generation::Blackwell,
    link_rate: 50e9,
    ..H100
};

const L40S: Gpu = Gpu {
    name: "l40s",
    title: "L40S",
    peak_flops: 362e12,
    memory: 48e9,
    generation: Generation::Pcie,
    links: 0,
    link_rate: 0.0,
    pcie_rate: pcie(4),
    inside: Inside::Pcie,
    cards: 1,
    card_rate: 25e9,
    ..H100
};

/// Every GPU.
pub static GPUS: &[Gpu] = &[
    Gpu {
        name: "v100",
        title: "V100",
        peak_flops: 125e12,
        memory: 32e9,
        generation: Generation::Volta,
        links: 6,
        peers: Some(4),
        pcie_rate: pcie(3),
        inside: Inside::Nvlink,
        cards: 4,
        card_rate: 12.5e9,
        ..H100
    },
    Gpu {
        name: "a100",
        title: "A100",
        peak_flops: 312e12,
        memory: 80e9,
        generation: Generation::Ampere,
        links: 12,
        pcie_rate: pcie(4),
        card_rate: 25e9,
        ..H100
    },
    H100,
    Gpu { name: "h200", title: "H200", memory: 141e9, ..H100 },
    Gpu {
        name: "gh200",
        title: "GH200",
        memory: 96e9,
        peers: Some(3),
        inside: Inside::Nvlink,
        per_node: 4,
        cards: 4,
        card_rate: 25e9,
        ..H100
    },
    B200,
    Gpu {
        name: "gb200",
        title: "GB200",
        peak_flops: 2500e12,
        memory: 186e9,
        pcie_rate: pcie(6),
        per_node: 4,
        domain: Some(72),
        cards: 4,
        ..B200
    },
    Gpu {
        name: "mi300x",
        title: "MI300X",
        peak_flops: 1307e12,
        memory: 192e9,
        generation: Generation::Instinct,
        links: 7,
        link_rate: 64e9,
        peers: Some(7),
        inside: Inside::Nvlink,
        ..H100
    },
    Gpu {
        name: "t4",
        title: "T4",
        peak_flops: 65e12,
        memory: 16e9,
        pcie_rate: pcie(3),
        per_node: 4,
        card_rate: 6.25e9,
        ..L40S
    },
    L40S,
    Gpu {
        name: "rtx4090",
        title: "RTX 4090",
        peak_flops: 165e12,
        memory: 24e9,
        card_rate: 12.5e9,
        ..L40S
    },
];

/// The options of the key `gpu`.
pub const GPU_OPTIONS: &[Setting] = &[
    Setting::new(
        "inside",
        static_msg!("as usually sold"),
        description!("What joins the GPUs of a node"),
    )
    .one_of(<Inside as VariantNames>::VARIANTS),
    Setting::new(
        "per-process",
        StaticMsg::verbatim("1"),
        description!("GPUs that one process drives"),
    ),
    Setting::new(
        "domain",
        static_msg!("72 for gb200, else one host"),
        description!("GPUs that NVLink joins, where that spans hosts"),
    ),
];

/// What the keys `gpu` and `fabric` say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GpuSpec {
    /// The GPU.
    pub gpu: &'static Gpu,
    /// What joins the GPUs of a node, if that was given.
    pub inside: Option<Inside>,
    /// The GPUs that one process drives.
    pub per_process: usize,
    /// The GPUs that NVLink joins, where that spans hosts.
    pub domain: Option<usize>,
    /// What carries messages between nodes.
    pub transport: Transport,
}

impl GpuSpec {
    /// Reads `name:option=value,...`.
    pub fn parse(text: &str, transport: Transport) -> Result<Self> {
        let entries: Vec<_> = GPUS.iter().map(|gpu| (gpu.name, GPU_OPTIONS)).collect();
        let (index, options) = Options::parse("gpu", text, &entries)?;
        let gpu = &GPUS[index];
        let inside = (<Inside as VariantArray>::VARIANTS.iter().copied())
            .find(|inside| Some(inside.as_ref()) == options.text("inside"));
        let domain = options.whole("domain", 1..=limits::RANKS)?;
        let has_nvlink = gpu.links > 0 && inside != Some(Inside::Pcie);
        if !has_nvlink && (domain.is_some() || inside.is_some_and(|own| own != Inside::Pcie)) {
            let why = msg!("this {0} has no NVLink. Leave out inside and domain.", gpu.title);
            return Err(Error::conflict("gpu", why));
        }
        let is_usual = inside.is_none_or(|inside| inside == gpu.inside);
        Ok(Self {
            gpu,
            inside,
            per_process: options.whole("per-process", 1..=64)?.unwrap_or(1),
            domain: domain.or(gpu.domain.filter(|_| is_usual)),
            transport,
        })
    }

    /// The key `gpu` that says the same.
    pub fn spelled(&self) -> String {
        let per_process = Some(self.per_process).filter(|&gpus| gpus > 1);
        let domain = self.domain.filter(|_| self.domain != self.gpu.domain);
        let options = [
            ("inside", self.inside.map(|inside| inside.as_ref().to_owned())),
            ("per-process", per_process.map(|gpus| gpus.to_string())),
            ("domain", domain.map(|gpus| gpus.to_string())),
        ];
        spelled_with(self.gpu.name, &options)
    }

    /// What joins the GPUs of a node, unless the topology shows something else.
    pub fn inside(&self) -> Inside {
        self.inside.unwrap_or(if self.domain.is_some() {
            Inside::Nvswitch
        } else {
            self.gpu.inside
        })
    }

    /// What all of a GPU's links inside a node carry together.
    pub fn inside_rate(&self) -> f64 {
        match self.inside() {
            Inside::Pcie => self.gpu.pcie_rate,
            _ => self.gpu.links as f64 * self.gpu.link_rate,
        }
    }

    /// The topology of a scenario that gives none.
    pub fn usual_topology(&self) -> String {
        format!("cluster:per-node={},nics={}", self.gpu.per_node, self.gpu.cards)
    }

    /// The cards that so many GPUs of a host usually have on its fabric, and the rate of one unless that is given.
    pub fn usual_cards(&self, gpus: usize, rate: Option<f64>) -> (usize, f64) {
        let gpu = self.gpu;
        // AWS divides a generation's total among more or fewer cards.
        let on_aws = match gpu.generation {
            Generation::Hopper | Generation::Blackwell => 400e9,
            Generation::Ampere => 50e9,
            _ => gpu.card_rate.min(12.5e9),
        };
        let usual_rate =
            if self.transport == Transport::Efa { on_aws.min(12.5e9) } else { gpu.card_rate };
        let each = rate.unwrap_or(usual_rate);
        let cards = match self.transport {
            Transport::Efa => ((on_aws / each) as usize).clamp(1, 32),
            Transport::Tcp => 1,
            _ => gpu.cards,
        };
        ((cards * gpus.min(gpu.per_node)).div_ceil(gpu.per_node), each)
    }

    /// The `bandwidth` of a scenario that gives none. Two of the generators are the inside of a node.
    pub fn usual_bandwidth(&self, generator: &str) -> f64 {
        match generator {
            "switch" => self.inside_rate(),
            "dgx-1" if self.gpu.links > 0 => self.gpu.link_rate,
            _ => self.gpu.card_rate,
        }
    }
}
