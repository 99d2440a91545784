//! The ways to spread training over GPUs: the key `parallel`.

use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::schedule::Collective::{self, Allgather, Allreduce, ReduceScatter};
use serde::Serialize;

/// What is sharded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::AsRefStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Parallel {
    /// Nothing.
    Ddp,
    /// The optimiser's state.
    #[serde(rename = "zero-1")]
    #[strum(serialize = "zero-1")]
    Zero1,
    /// The weights, the gradients and the optimiser's state, over all GPUs.
    Fsdp,
    /// The same, within each node.
    Hsdp,
}

impl Parallel {
    /// Whether it gathers weights layer by layer, rather than sending gradients in buckets.
    pub fn shards_weights(self) -> bool {
        matches!(self, Self::Fsdp | Self::Hsdp)
    }

    pub(super) fn entry(self) -> &'static Parallelism {
        &PARALLELISMS[self as usize]
    }
}

/// An entry of the catalogue.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Parallelism {
    /// Its name in a scenario.
    pub name: Parallel,
    /// Its name for people.
    pub title: StaticMsg,
    /// How it works.
    pub idea: StaticMsg,
    /// What it needs of the algorithm. Tensor parallelism adds allreduce.
    pub collectives: &'static [Collective],
    /// The options that have an effect on it.
    pub options: &'static [Setting],
}

pub const BUCKET: Setting = Setting::new(
    "bucket",
    static_msg!("PyTorch's: 1 MiB, then 25 MiB"),
    static_msg!("The size at which a bucket of gradients is sent, or inf"),
);
pub const OVERLAP: Setting = Setting::new(
    "overlap",
    StaticMsg::verbatim("on"),
    static_msg!("Whether collectives run while the GPUs compute"),
)
.one_of(&["on", "off"]);
pub const TENSOR: Setting = Setting::new(
    "tensor",
    StaticMsg::verbatim("1"),
    static_msg!("The GPUs that split each layer's matrices"),
);
pub const SHARD: Setting = Setting::new(
    "shard",
    static_msg!("those of a node"),
    static_msg!("The GPUs that shard one copy of the model"),
);

/// In the order of [`Parallel`].
pub static PARALLELISMS: [Parallelism; 4] = [
    Parallelism {
        name: Parallel::Ddp,
        title: StaticMsg::verbatim("DDP"),
        idea: static_msg!(
            "Every GPU holds the whole model. Gradients fill buckets during backward, and each full bucket is allreduced."
        ),
        collectives: &[Allreduce],
        options: &[BUCKET, OVERLAP, TENSOR],
    },
    Parallelism {
        name: Parallel::Zero1,
        title: StaticMsg::verbatim("ZeRO-1"),
        idea: static_msg!(
            "Each GPU keeps the optimiser's state for one shard. Buckets are reduce-scattered, and the new weights are allgathered."
        ),
        collectives: &[ReduceScatter, Allgather],
        options: &[BUCKET, OVERLAP, TENSOR],
    },
    Parallelism {
        name: Parallel::Fsdp,
        title: StaticMsg::verbatim("FSDP"),
        idea: static_msg!(
            "Each GPU keeps one shard of everything. A layer's weights are allgathered for forward and again for backward, and its gradients are reduce-scattered."
        ),
        collectives: &[ReduceScatter, Allgather],
        options: &[OVERLAP, TENSOR],
    },
    Parallelism {
        name: Parallel::Hsdp,
        title: StaticMsg::verbatim("HSDP"),
        idea: static_msg!(
            "Each node shards a copy of the model as FSDP does. Only each shard's gradients are allreduced between nodes."
        ),
        collectives: &[ReduceScatter, Allgather, Allreduce],
        options: &[OVERLAP, TENSOR, SHARD],
    },
];
