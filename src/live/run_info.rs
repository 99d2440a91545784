use crate::base::msg::Msg;
use crate::data::{Dtype, Op};
use crate::execute::{Engine, Job};

use serde::Serialize;

/// What whoever coordinates a run needs to know of it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RunInfo {
    /// The name of what runs, after any fallback.
    pub algorithm: &'static str,
    /// What the user should know, such as why another algorithm runs.
    pub notes: Vec<Msg>,
    /// Ranks and helpers.
    pub participants: usize,
    /// The node id of each rank, where the scenario gives ids.
    pub ids: Option<Vec<String>>,
    /// For each rank, the lowest rank that must end with the same result.
    pub twins: Vec<usize>,
    /// The type of an element.
    pub dtype: Dtype,
    /// How elements are combined.
    pub op: Op,
    /// Whether it has to be checked for deadlocks and unmatched messages before it runs.
    pub may_stall: bool,
    /// The shape of a rank's data.
    pub shape: Vec<u64>,
    /// The data of all participants.
    pub data_bytes: u64,
    /// How long the schedule takes to follow, in messages.
    pub messages: u64,
    /// The engine asked for.
    pub engine: Option<Engine>,
    /// How long a rank may be silent, in seconds.
    pub timeout: f64,
    /// Timed repetitions.
    pub repeat: usize,
}

impl RunInfo {
    /// What there is to know of a job.
    pub fn of(job: &Job) -> Self {
        let (setup, schedule) = (&job.setup, &job.plan.schedule);
        Self {
            algorithm: job.plan.algorithm.name,
            notes: job.plan.notes.clone(),
            participants: schedule.participants(),
            ids: setup.ids.as_deref().map(<[String]>::to_vec),
            twins: (0..setup.ranks).map(|rank| schedule.goal.twin(rank)).collect(),
            dtype: setup.dtype,
            op: setup.op,
            // The catalogue is proved in the tests, so only what a scenario adds to it needs a look.
            may_stall: job.plan.is_written || job.plan.is_flawed || setup.buffered.is_some(),
            shape: setup
                .shape
                .as_ref()
                .map_or(vec![job.layout.elements()], |shape| shape.0.clone()),
            data_bytes: job.data_bytes(),
            messages: schedule.work(),
            engine: job.options.engine,
            timeout: job.options.timeout,
            repeat: job.options.repeat,
        }
    }
}
