//! The estimate by which NCCL 2.30 ranks its algorithms. It is for ranking, not a prediction.

mod search;
mod tuning;

use super::{Axis, Series, contenders};
use crate::algorithms::Setup;
use crate::base::error::{Error, Result};
use crate::base::msg::{Msg, StaticMsg};
use crate::base::options::{Options, Setting};
use crate::data::{Dtype, Op};
use crate::gpu::{Generation, GpuSpec, Inside, Machine, Transport};
use crate::schedule::Collective;
use search::{Graph, Search};
use serde::Serialize;
use tuning::{Choice, Tuning};

/// The generations of GPU that NCCL has figures for.
pub const GPUS: [&str; 4] = ["volta", "ampere", "hopper", "blackwell"];
/// The GPU that stands for each.
const USUAL: [&str; 4] = ["v100", "a100", "h100", "b200"];

/// What NCCL finds out by searching the real machine, and so has to be assumed.
const ASSUMED: &[Setting] = &[
    Setting::new(
        "channels",
        static_msg!("enough to fill the links"),
        description!("Rings or trees side by side"),
    ),
    Setting::new(
        "bandwidth",
        static_msg!("the links' rate shared among the channels"),
        description!("The rate of a channel"),
    ),
    Setting::new("cpu", StaticMsg::verbatim("intel"), description!("The host CPU's vendor"))
        .one_of(&["intel", "amd"]),
    Setting::new(
        "inside",
        static_msg!("as the machine has"),
        description!("What joins the GPUs of a node"),
    )
    .one_of(&["nvlink", "pci"]),
    Setting::new("nvls", StaticMsg::verbatim("on"), description!("Whether NVSwitches may sum"))
        .one_of(&["on", "off"]),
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

/// The scenario's ranks as GPUs of a generation. Its own `gpu` gives the machine where that agrees.
fn machine(setup: &Setup, generation: usize, options: &Options) -> Result<Machine> {
    let usual = GpuSpec::parse(USUAL[generation], Transport::Infiniband)?;
    let agrees =
        |own: &GpuSpec| [usual.gpu.generation, Generation::Pcie].contains(&own.gpu.generation);
    let mut spec = setup.gpu.filter(agrees).unwrap_or(usual);
    match options.text("inside") {
        Some("pci") => spec.inside = Some(Inside::Pcie),
        Some(_) if spec.inside() == Inside::Pcie => spec = usual,
        _ => {}
    }
    Machine::of(&spec, &setup.network, setup.ranks, setup.hardware.bandwidth)
}

/// Whether an NVSwitch can combine the scenario's elements.
fn switch_combines(setup: &Setup) -> bool {
    match setup.op {
        Op::Sum => setup.dtype != Dtype::U8,
        Op::Min | Op::Max => !matches!(setup.dtype, Dtype::U8 | Dtype::F32 | Dtype::F64),
        _ => false,
    }
}

fn tuning(setup: &Setup, generation: usize, options: &Options) -> Result<(Machine, Tuning)> {
    let machine = machine(setup, generation, options)?;
    let search = Search::new(&machine, generation);
    let found = search.rings();
    let total = found.channels * found.intra;
    let channels = options.whole("channels", 1..=64)?.map(|channels| channels as f64);
    let given = match (channels, options.bandwidth("bandwidth")?.map(|rate| rate / 1e9)) {
        (Some(channels), rate) => Some(Graph::even(channels, rate.unwrap_or(total / channels))),
        (None, rate) => rate.map(|rate| Graph::even((total / rate).ceil().clamp(1.0, 32.0), rate)),
    };
    let has_nvls =
        machine.has_nvls() && switch_combines(setup) && options.text("nvls") != Some("off");
    let has_nvlink = machine.inside != Inside::Pcie;
    let tuning = Tuning {
        generation,
        ranks: machine.ranks,
        nodes: machine.nodes,
        rings: given.unwrap_or(found),
        trees: given.unwrap_or_else(|| search.trees(found)),
        nvls: search.nvls().filter(|_| has_nvls),
        is_amd: options.text("cpu") == Some("amd"),
        // GPUs that are sold in NVLink domains come with Arm CPUs.
        is_x86: machine.gpu.domain.is_none(),
        has_nvlink: options.text("inside").map_or(has_nvlink, |inside| inside != "pci"),
    };
    Ok((machine, tuning))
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
        let (machine, tuned) = tuning(setup, generation, &options)?;
        let [by_size, by_ranks] = [Axis::Size, Axis::Ranks].map(|axis| {
            let places = axis.samples(&own);
            let seconds = |&count: &u64| match axis {
                Axis::Size => Some(tuned.choose(count * setup.dtype.bytes() as u64).seconds),
                Axis::Ranks if count < 2 => None,
                Axis::Ranks => {
                    let (_, tuned) =
                        tuning(&axis.moved(setup, count), generation, &options).ok()?;
                    Some(tuned.choose(setup.bytes()).seconds)
                }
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
        let Choice { name: choice, seconds, channels, rate } = tuned.choose(setup.bytes());
        let assumptions = msg!(
            "{0} of {1}, with {2} of {3} GB/s",
            plural!(machine.nodes, "{0} node", "{0} nodes"),
            plural!(machine.per_node, "{0} GPU", "{0} GPUs"),
            plural!(channels, "{0} channel", "{0} channels"),
            (rate * 100.0).round() / 100.0
        );
        Ok(Self { choice, seconds, assumptions, by_size, by_ranks })
    }
}
