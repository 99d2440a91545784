//! What the stage animates: the ranks' own logs of a run, joined with who is in each chunk.

mod assemble;
mod captions;
mod overview;
mod shape;

pub(crate) use assemble::helper_names;
pub use overview::Overview;
pub use shape::{Form, Shape};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::grouped;
use crate::data::{Block, Inputs, Op};
use crate::execute::{Entry, Job};
use serde::Serialize;

/// One chunk of one buffer at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cell {
    /// Which chunk it is.
    pub chunk: usize,
    /// One digit per rank: how many times that rank's contribution is in the chunk, up to 9.
    pub slots: String,
    /// Its first few elements.
    pub values: Vec<String>,
    /// Whether it holds what the goal asks of it.
    pub complete: bool,
}

/// A cell's new state.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Change {
    /// Whose cell it is.
    pub participant: usize,
    /// Its buffer: 0 for data, then scratch.
    pub buffer: usize,
    /// What it holds.
    pub cell: Cell,
    /// Whether it is a partial result that has been passed on, rather than one just written.
    pub stale: bool,
}

/// A message on the stage.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Flight {
    /// The sender.
    pub from: usize,
    /// The receiver.
    pub to: usize,
    /// The vertices on its way.
    pub route: Vec<usize>,
    /// The NIC of each hop.
    pub nics: Vec<usize>,
    /// Whether the receiver combines it, rather than overwriting.
    pub combines: bool,
    /// What it carries.
    pub cells: Vec<Cell>,
    /// Its size in the scenario that is costed.
    pub bytes: u64,
}

/// One step of the logical clock.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Frame {
    /// The phase's name.
    pub phase: Msg,
    /// What happens, as a sentence that follows the phase's name.
    pub caption: Msg,
    /// The messages sent.
    pub flights: Vec<Flight>,
    /// The cells that change, in order.
    pub changes: Vec<Change>,
    /// The bytes that each participant has sent by the end of it, in the scenario that is costed.
    pub sent: Vec<u64>,
}

/// A whole run, step by step.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Recording {
    /// The number of ranks, and so of slots in a cell.
    pub ranks: usize,
    /// The node id of each rank, where the scenario gives ids.
    pub ids: Option<Vec<String>>,
    /// The names of the participants after the ranks.
    pub helpers: Vec<Msg>,
    /// How elements are combined.
    pub op: Op,
    /// The number of elements in each chunk of the data that ran.
    pub chunk_elements: Vec<u64>,
    /// The number of buffers that each participant uses.
    pub buffers: Vec<usize>,
    /// What everyone holds at the start.
    pub start: Vec<Change>,
    /// What is to be done, in a sentence.
    pub opening: Msg,
    /// What a correct run has achieved, in a sentence.
    pub conclusion: Msg,
    /// The algorithm's own shape.
    pub shape: Shape,
    /// Whether the network is one sound switch, which has nothing to show.
    pub is_network_plain: bool,
    /// The chunks of the schedule that is costed, which are more where a pipeline was run with few segments.
    pub costed_chunks: usize,
    /// The steps; none if nothing happens in any.
    pub frames: Vec<Frame>,
    /// Each rank's first inputs, as text.
    pub inputs: Vec<Vec<String>>,
    /// The number of elements in each rank's result.
    pub output_lengths: Vec<usize>,
    /// The first elements of each rank's result, as text.
    pub outputs: Vec<Vec<String>>,
    /// The first elements of each rank's exact result, as text. One that is rounded to be shown starts with ≈.
    pub exact: Vec<Vec<String>>,
}

impl Recording {
    /// Rejects a job that is too large for the stage.
    pub fn check_limits(job: &Job) -> Result<()> {
        let size_key = match &job.setup {
            setup if setup.shape.is_some() => "shape",
            _ if matches!(job.options.inputs, Some(Inputs::Rows(_))) => "inputs",
            _ => "count",
        };
        let limits = [
            ("ranks", job.setup.ranks as u64, limits::STAGE_RANKS as u64, msg!("ranks")),
            (
                "algorithm",
                job.plan.schedule.helpers as u64,
                limits::STAGE_RANKS as u64,
                msg!("servers"),
            ),
            (
                "algorithm",
                job.layout.split.chunks() as u64,
                limits::STAGE_CHUNKS as u64,
                msg!("chunks"),
            ),
            ("algorithm", job.plan.schedule.ticks() as u64, limits::STAGE_STEPS, msg!("steps")),
            ("algorithm", job.plan.schedule.work(), limits::STAGE_WORK, msg!("chunks in messages")),
            (size_key, job.layout.elements(), limits::STAGE_ELEMENTS, msg!("elements per rank")),
        ];
        match limits.into_iter().find(|(_, asked, most, _)| asked > most) {
            None => Ok(()),
            Some((key, asked, most, noun)) => {
                let (asked, most) = (grouped(asked), grouped(most));
                Err(Error::limit(
                    key,
                    msg!(
                        "the stage draws up to {0} {1}, not {2}. The API and the command line allow more.",
                        most,
                        noun,
                        asked
                    ),
                ))
            }
        }
    }

    /// The recording of a run, from the log of each participant and the output of each rank.
    pub fn of(job: &Job, logs: &[Vec<Entry>], outputs: &[Block]) -> Result<Self> {
        Self::check_limits(job)?;
        assemble::recording(job, logs, outputs)
    }
}
