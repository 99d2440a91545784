use super::Job;
use crate::data::{Dtype, Op};
use crate::error::ErrorInfo;
use crate::msg::Msg;
use crate::scenario::Engine;
use serde::Serialize;

/// What whoever conducts a run needs to know of it.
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
    /// Why the run would never end or would leave messages behind, if it would.
    pub stall: Option<ErrorInfo>,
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
    /// The run info of a job.
    pub fn of(job: &Job) -> Self {
        let (scenario, schedule) = (&job.scenario, &job.plan.schedule);
        Self {
            algorithm: job.plan.algorithm.name,
            notes: job.plan.notes.clone(),
            participants: schedule.participants(),
            ids: scenario.ids.clone(),
            twins: (0..scenario.ranks).map(|rank| schedule.goal.twin(rank)).collect(),
            dtype: scenario.dtype,
            op: scenario.op,
            // The catalogue is proved in the tests, so only what a scenario adds to it needs a look.
            stall: (job.plan.is_written || scenario.flaw.is_some() || scenario.buffered.is_some())
                .then(|| job.stall().as_deref().cloned())
                .flatten(),
            shape: scenario
                .shape
                .as_ref()
                .map_or(vec![job.layout.elements()], |shape| shape.0.clone()),
            data_bytes: job.data_bytes(),
            messages: schedule.work(),
            engine: scenario.engine,
            timeout: scenario.timeout,
            repeat: scenario.repeat,
        }
    }
}
