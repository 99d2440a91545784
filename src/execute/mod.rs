//! Running a schedule on data. A [`Rank`] is a state machine without I/O; a [`Group`] drives the
//! ranks of one thread, which is one rank in a Worker and all of them in a run without Workers.

mod admission;
mod check;
mod fault;
mod group;
mod history;
mod job;
mod log;
mod mean;
mod numbers;
mod options;
mod payload;
mod rank;
mod relay;
mod values;
mod verdict;

pub(crate) use fault::tensor;
pub use fault::{Fault, FaultKind};
pub use group::{Group, Status};
pub(crate) use history::{COMBINE, rank_of};
pub use job::Job;
pub use log::{Action, ChunkPreview, Entry};
pub use mean::Divide;
pub use options::{Emulation, Engine, RunOptions};
pub use payload::{NewPayload, Payload, TILE_BYTES, block_payload};
pub use rank::{Envelope, Gate, Memory, Program, Rank, Traffic, Wait};
pub use values::Values;
pub(crate) use verdict::Checker;
pub use verdict::Verdict;
