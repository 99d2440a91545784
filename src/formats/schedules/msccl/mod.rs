//! MSCCL's XML: GPUs with thread blocks, each a list of steps on equal chunks.

mod read;
mod write;

pub use read::read;
pub use write::write;

use crate::schedule::Collective;

const COLLECTIVES: [(&str, Collective); 6] = [
    ("allreduce", Collective::Allreduce),
    ("reduce", Collective::Reduce),
    ("broadcast", Collective::Broadcast),
    ("reduce_scatter", Collective::ReduceScatter),
    ("allgather", Collective::Allgather),
    ("alltoall", Collective::Alltoall),
];
