//! The estimate by which NCCL 2.30 ranks its ring against its tree. It is for ranking, not a prediction.

use super::{Axis, Series, contenders};
use crate::algorithms;
use crate::algorithms::Setup;
use crate::base::error::{Error, Result};
use crate::base::msg::{Msg, StaticMsg};
use crate::base::options::{Options, Setting};
use crate::schedule::Collective;
use serde::Serialize;

/// The generations of GPU that NCCL has figures for.
pub const GPUS: [&str; 4] = ["volta", "ampere", "hopper", "blackwell"];

/// What NCCL finds out by searching the real machine, and so has to be assumed.
const ASSUMED: &[Setting] = &[
    Setting::new(
        "channels",
        static_msg!("enough to fill the links"),
        static_msg!("Rings or trees side by side"),
    ),
    Setting::new(
        "bandwidth",
        static_msg!("the links' rate shared among the channels"),
        static_msg!("The rate of a channel"),
    ),
    Setting::new("cpu", StaticMsg::verbatim("intel"), static_msg!("The host CPU's vendor"))
        .one_of(&["intel", "amd"]),
    Setting::new(
        "inside",
        StaticMsg::verbatim("nvlink"),
        static_msg!("What joins the GPUs of a node"),
    )
    .one_of(&["nvlink", "pci"]),
];

const PROTOCOLS: [&str; 3] = ["LL", "LL128", "Simple"];
const LL: usize = 0;
const LL128: usize = 1;
const SIMPLE: usize = 2;

/// Microseconds by protocol, for the tree and the ring.
type Latencies = [[f64; 3]; 2];
const BASE: Latencies = [[6.8, 14.0, 8.4], [6.6, 14.0, 8.4]];
const NVLINK: Latencies = [[0.6, 1.25, 4.0], [0.6, 1.9, 3.4]];
const PCI: Latencies = [[1.0, 1.9, 4.0], [1.0, 2.5, 5.7]];
const NET: Latencies = [[5.0, 8.5, 14.0], [2.7, 4.0, 14.0]];

/// GB/s by generation; for the trees, per channel on one node, two and more.
const LL_IN_ONE_NODE: [f64; 4] = [39.0, 87.7, 141.0, 282.0];
const RING_LL128: [f64; 4] = [20.0, 20.0, 36.7, 40.0];
const TREE_LL128: [[f64; 3]; 4] = [[20.0; 3], [20.0; 3], [36.7, 36.7, 29.0], [55.6, 31.67, 20.0]];
const TREE: [[f64; 3]; 4] =
    [[26.5, 18.5, 10.0], [24.0, 23.6, 17.8], [38.7, 41.4, 36.0], [70.0, 42.8, 24.0]];

/// The tenths of its bandwidth that a tree reaches, by protocol and by doubling from 64 B.
const TREE_TENTHS: [[u8; 23]; 3] = [
    [10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10],
    [10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10],
    [9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9],
];

/// What NCCL would choose, and how long it thinks that takes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NcclEstimate {
    /// Its algorithm and protocol, such as `Ring LL128`.
    pub choice: String,
    /// Its estimate for that choice.
    pub seconds: f64,
    /// What was assumed, in words.
    pub assumptions: Msg,
    /// The estimate against size.
    pub by_size: Series,
    /// The estimate against ranks.
    pub by_ranks: Series,
}

struct Machine {
    generation: usize,
    nodes: usize,
    per_node: usize,
    channels: f64,
    /// GB/s.
    per_channel: f64,
    is_amd: bool,
    has_nvlink: bool,
}

impl Machine {
    fn of(setup: &Setup, generation: usize, options: &Options) -> Result<Self> {
        let network = setup.topology()?;
        let lowest = network.tiers().first().map(|tier| tier.over(0));
        let local = lowest.and_then(|switch| network.wire(0, switch).speed);
        // Where a topology has no nodes of its own, a switch or a DGX-1 is one node, and any other has a GPU in each.
        let nodes = match algorithms::nodes(setup)? {
            Some(nodes) if local.is_some() => nodes.len(),
            None if lowest.is_some() || !network.circles().is_empty() => 1,
            _ => setup.ranks,
        };
        let total = match local {
            Some((bandwidth, _)) if nodes == 1 => bandwidth,
            _ => setup.hardware.bandwidth * network.cards().max(network.circles().len()) as f64,
        };
        let per_channel = options.bandwidth("bandwidth")?;
        let filling = (total / per_channel.unwrap_or(25e9)).ceil().clamp(1.0, 32.0);
        let channels =
            options.whole("channels", 1..=64)?.map_or(filling, |channels| channels as f64);
        Ok(Self {
            generation,
            nodes,
            per_node: setup.ranks.div_ceil(nodes),
            channels,
            per_channel: per_channel.unwrap_or(total / channels) / 1e9,
            is_amd: options.text("cpu") == Some("amd"),
            has_nvlink: options.text("inside") != Some("pci"),
        })
    }

    /// The latency in µs and the bandwidth in GB/s of one algorithm and protocol.
    fn figures(&self, is_ring: bool, protocol: usize, bytes: u64) -> (f64, f64) {
        let (row, scale) = (usize::from(is_ring), self.nodes.min(3) - 1);
        let (nodes, ranks) = (self.nodes as f64, (self.nodes * self.per_node) as f64);
        let intra = if self.has_nvlink { NVLINK } else { PCI }[row][protocol];
        let inter = NET[if self.per_node == 1 { 0 } else { row }][protocol];
        let most_ll = [
            LL_IN_ONE_NODE[self.generation],
            if self.is_amd { 22.5 } else { 39.0 },
            if self.is_amd { 19.0 } else { 20.4 },
        ][scale];
        let (all, channels) = (self.channels * self.per_channel, self.channels);
        if is_ring {
            let posting = f64::from(
                u8::from(self.nodes > 1)
                    * (1 + u8::from(self.is_amd))
                    * if protocol == SIMPLE { 3 } else { 1 },
            );
            let mut latency = BASE[row][protocol]
                + 2.0 * (ranks - nodes) * intra.max(posting)
                + 2.0 * (nodes - 1.0) * inter;
            if protocol == SIMPLE && self.nodes > 1 && bytes as f64 >= 64.0 * ranks * 2.0 * channels
            {
                latency *= if self.generation == 0 { 1.9 } else { 1.4 };
            }
            let bus = [
                most_ll.min(all / 2.0),
                (0.92 * all).min(channels * RING_LL128[self.generation]),
                all,
            ][protocol];
            return (latency, bus * ranks / (2.0 * (ranks - 1.0)));
        }
        let latency = BASE[row][protocol]
            + 2.0 * ((self.per_node - 1) as f64 * intra + f64::from(self.nodes.ilog2()) * inter);
        let simple = (0.92 * all).min(channels * TREE[self.generation][scale]);
        let bus = match protocol {
            LL => (simple / 3.8).min(most_ll),
            LL128 => (simple * if self.nodes == 1 { 7.0 / 9.0 } else { 120.0 / 128.0 })
                .min(channels * TREE_LL128[self.generation][scale]),
            _ => simple,
        };
        let tenths = (bytes / 64)
            .checked_ilog2()
            .and_then(|doubling| TREE_TENTHS[protocol].get(doubling as usize));
        let pattern = if self.per_node == 1 { 0.85 } else { 1.0 };
        (latency, bus * pattern / 2.0 * tenths.map_or(1.0, |&tenths| f64::from(tenths) / 10.0))
    }

    /// The fastest of the pairs that are allowed, and its seconds.
    fn choose(&self, bytes: u64) -> (String, f64) {
        let mut best = (String::new(), f64::INFINITY);
        for (is_ring, name) in [(false, "Tree"), (true, "Ring")] {
            for protocol in (0..3).filter(|&protocol| protocol != LL128 || self.has_nvlink) {
                let (latency, bandwidth) = self.figures(is_ring, protocol, bytes);
                let seconds = (latency + bytes as f64 / (1000.0 * bandwidth)) / 1e6;
                if seconds < best.1 {
                    best = (format!("{name} {}", PROTOCOLS[protocol]), seconds);
                }
            }
        }
        best
    }
}

impl NcclEstimate {
    /// The estimate for a scenario's ranks as GPUs, which are written like `hopper:channels=8,bandwidth=24GB/s`.
    pub fn of(setup: &Setup, gpus: &str) -> Result<Self> {
        let (generation, options) =
            Options::parse("nccl", gpus, &GPUS.map(|name| (name, ASSUMED)))?;
        if setup.collective != Collective::Allreduce || setup.ranks < 2 {
            return Err(Error::conflict(
                "nccl",
                msg!("its estimate is for an allreduce on 2 or more ranks."),
            ));
        }
        let (own, _) = contenders(setup, Some(&[]))?;
        let machine = Machine::of(setup, generation, &options)?;
        let [by_size, by_ranks] = [Axis::Size, Axis::Ranks].map(|axis| {
            let places = axis.samples(&own);
            let seconds = |&count: &u64| match axis {
                Axis::Size => Some(machine.choose(count * setup.dtype.bytes() as u64).1),
                Axis::Ranks => Some(
                    Machine::of(&axis.moved(setup, count), generation, &options)
                        .ok()?
                        .choose(setup.bytes())
                        .1,
                ),
            };
            let series =
                axis.series(&own, &places, &[places.iter().map(seconds).collect()]).remove(0);
            Series {
                algorithm: "nccl".into(),
                title: static_msg!("NCCL's estimate"),
                ratio: Vec::new(),
                ..series
            }
        });
        let (choice, seconds) = machine.choose(setup.bytes());
        let assumptions = msg!(
            "{0} of {1}, with {2} of {3} GB/s",
            plural!(machine.nodes, "{0} node", "{0} nodes"),
            plural!(machine.per_node, "{0} GPU", "{0} GPUs"),
            plural!(machine.channels, "{0} channel", "{0} channels"),
            (machine.per_channel * 10.0).round() / 10.0
        );
        Ok(Self { choice, seconds, assumptions, by_size, by_ranks })
    }
}
