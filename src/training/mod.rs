//! A training step: when a GPU computes, which collectives run beside it, and how long it waits for them.
//!
//! A [`model`] and a [`Job`] give a program, the timer finds the time of each distinct collective in
//! it, and the timeline plays the one against the other.

mod buckets;
mod charts;
mod groups;
mod job;
mod keys;
mod memory;
mod model;
mod parallel;
mod program;
mod remarks;
mod step;
mod timeline;
mod timer;
mod what_ifs;

pub use charts::{Axis, Curve, Limit, Point, Side};
pub use job::Job;
pub use memory::Memory;
pub use model::Samples;
pub use parallel::{Parallel, Parallelism};
pub use step::{
    Call, Cargo, Changes, Group, Part, Pass, Timed, TimedBy, TrainingStep, Transfer, Work,
};
pub use timer::Timings;
pub use what_ifs::WhatIf;

use crate::base::error::Result;
use crate::cost::TimeModel;
use crate::network::{MILLISECOND, Progress};
use crate::scenario::Prepared;
use charts::Charter;
use keys::Training;
use program::Program;
use serde::Serialize;
use timer::Timer;

/// The work that each curve, and the what-ifs, may add to that of the step.
const FOR_A_CURVE: u64 = 200 * MILLISECOND;

/// Times a step. Without a `timing`, NCCL on healthy GPUs is predicted, a plain switch has its
/// textbook time, and all else is simulated.
pub fn training_step(
    scenario: &Prepared,
    timing: Option<TimeModel>,
    timings: Timings,
    progress: Progress,
) -> Result<Timed<TrainingStep>> {
    let (training, mut timer) = (Training::read(scenario, timing)?, Timer::new(timings, progress));
    let program = Program::of(&training.model, &training.job);
    let lengths = timer.step(&training, &program, 0)?;
    Ok(Timed { result: TrainingStep::of(&training, &program, &lengths), timings: timer.timings })
}

/// A step beside its neighbours.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TrainingCharts {
    /// Its time against the bucket size, where there are buckets, against the GPUs and against the tokens.
    pub curves: Vec<Curve>,
    /// What would help.
    pub what_ifs: Vec<WhatIf>,
}

/// The curves and the what-ifs of the step that [`training_step`] gives.
pub fn training_charts(
    scenario: &Prepared,
    timing: Option<TimeModel>,
    timings: Timings,
    progress: Progress,
) -> Result<Timed<TrainingCharts>> {
    let (training, mut timer) = (Training::read(scenario, timing)?, Timer::new(timings, progress));
    let mut charter = Charter::new(&training, &mut timer, 4 * FOR_A_CURVE)?;
    // Each leaves what it does not need to the next.
    charter.timer.allowance += FOR_A_CURVE;
    let by_tokens = charter.by_tokens()?;
    charter.timer.allowance += FOR_A_CURVE;
    let by_bucket = charter.by_bucket()?;
    charter.timer.allowance += FOR_A_CURVE;
    let what_ifs = what_ifs::what_ifs(&mut charter, by_bucket.as_ref())?;
    // More GPUs would use up any allowance, so this curve gets nothing that is left over.
    charter.timer.allowance = FOR_A_CURVE;
    let curves = by_bucket.into_iter().chain([charter.by_ranks()?, by_tokens]).collect();
    Ok(Timed { result: TrainingCharts { curves, what_ifs }, timings: timer.timings })
}

/// A model that has a name.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BuiltInModel {
    /// Its name in a scenario.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// Its parameters.
    pub parameters: u64,
    /// What `tokens` counts for it.
    pub samples: Samples,
}

/// The named values of `model` and `parallel`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TrainingCatalogue {
    /// From the smallest to the largest.
    pub models: Vec<BuiltInModel>,
    /// From the least sharded.
    pub parallelisms: &'static [Parallelism],
}

/// Lists them.
pub fn training_catalogue() -> TrainingCatalogue {
    let models = model::BUILT_IN.iter().map(|entry| {
        let (name, title, model) = (entry.name, entry.title, entry.model());
        BuiltInModel { name, title, parameters: model.parameters(), samples: model.samples() }
    });
    TrainingCatalogue { models: models.collect(), parallelisms: &parallel::PARALLELISMS }
}
