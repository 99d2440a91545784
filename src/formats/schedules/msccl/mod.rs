//! MSCCL's XML: GPUs with thread blocks, each a list of steps on equal chunks.

mod blocks;
mod lower;
mod read;
mod runtime;
mod units;
mod write;

pub use read::read;
pub use write::{pipelines, write};

use crate::base::error::Error;
use crate::base::msg::Msg;
use crate::schedule::Collective;

/// As the runtimes spell them.
const COLLECTIVES: [(&str, Collective); 6] = [
    ("allreduce", Collective::Allreduce),
    ("reduce", Collective::Reduce),
    ("broadcast", Collective::Broadcast),
    ("reducescatter", Collective::ReduceScatter),
    ("allgather", Collective::Allgather),
    ("alltoall", Collective::Alltoall),
];

fn refused(why: Msg) -> Error {
    super::unsupported("MSCCL", why)
}
