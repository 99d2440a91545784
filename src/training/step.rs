//! What is reported of a step.

use super::buckets::caps;
use super::program::Program;
use super::timeline::Timeline;
use super::timer::Lengths;
use super::{Job, Memory, Timings, Training, remarks};
use crate::base::msg::Msg;
use crate::schedule::Collective;
use serde::Serialize;
use std::collections::BTreeMap;

/// New texts for some keys. A key without one is left out.
pub type Changes = Vec<(&'static str, Option<String>)>;

/// The GPUs that take part in a collective. Each kind has a queue of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TrainingGroup"))]
pub enum Group {
    /// Those that train on different data, or under `hsdp` those that shard one copy of the model.
    Data,
    /// Under `hsdp`, those that hold the same shard.
    Replicas,
    /// Those that split each layer's matrices.
    Tensor,
}

/// The two passes over the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Pass {
    /// From the input to the loss.
    Forward,
    /// From the loss to the gradients.
    Backward,
}

/// What a transfer carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Cargo {
    /// In an allreduce or a reduce-scatter.
    Gradients,
    /// In an allgather.
    Weights,
    /// In the allreduces of tensor parallelism.
    Activations,
}

/// The part of the model that a transfer is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ModelPart"))]
pub enum Part {
    /// A bucket. They are numbered in the order in which they fill.
    Bucket,
    /// A layer. They are numbered from the input.
    Layer,
    /// A tensor of a list, under its number in that list.
    Tensor,
    /// The embeddings, with the head if that shares their weights.
    Embedding,
    /// The last layer, which gives the output.
    Head,
}

/// One collective of the step. Times are from the start of the step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Transfer {
    /// The collective.
    pub collective: Collective,
    /// Its size. As in nccl-tests, that is the full array.
    pub bytes: u64,
    /// When it is issued.
    pub ready: f64,
    /// When the one before it in its group's queue has ended too.
    pub start: f64,
    /// When it ends. It includes any wait for a late rank.
    pub end: f64,
    /// Who takes part.
    pub group: Group,
    /// What it carries.
    pub carries: Cargo,
    /// What that belongs to.
    pub part: Part,
    /// The number of that bucket, layer or tensor, from 1.
    pub number: usize,
    /// Its position in [`TrainingStep::calls`].
    pub call: usize,
}

/// A stretch of computing. One ends wherever a transfer is issued or awaited.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Work {
    /// The pass that it is in.
    pub pass: Pass,
    /// Its start.
    pub start: f64,
    /// Its end.
    pub end: f64,
}

/// What times the collectives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum TimedBy {
    /// The textbook model.
    Textbook,
    /// The simulator.
    Network,
    /// The prediction of NCCL's time.
    Prediction,
}

/// One of the distinct collectives of a step.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "CollectiveCall"))]
pub struct Call {
    /// The collective.
    pub collective: Collective,
    /// Its size.
    pub bytes: u64,
    /// Who takes part.
    pub group: Group,
    /// The GPUs in one such group. All the groups run it at once.
    pub ranks: usize,
    /// The time that it takes once all its ranks have come.
    pub seconds: f64,
    /// The transfers that are this call.
    pub count: usize,
    /// What turns the step's scenario into this collective alone, in one group. It has the view key `timing` too.
    pub changes: Changes,
}

/// The time of a training step, and where it goes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TrainingStep {
    /// The time of the step.
    pub seconds: f64,
    /// The part in which a GPU computes.
    pub compute: f64,
    /// The rest, in which it waits for the network or for a late rank.
    pub exposed: f64,
    /// The parameters of the model.
    pub parameters: u64,
    /// The collectives, in the order issued.
    pub transfers: Vec<Transfer>,
    /// The part of `compute` that is forward.
    pub forward: f64,
    /// The part that is backward.
    pub backward: f64,
    /// The time of the step if nothing ran beside anything else.
    pub without_overlap: f64,
    /// When a GPU computes.
    pub work: Vec<Work>,
    /// The start and the end of each wait. They add up to `exposed`.
    pub waits: Vec<[f64; 2]>,
    /// The distinct collectives.
    pub calls: Vec<Call>,
    /// What has timed them.
    pub timed_by: TimedBy,
    /// The name of the algorithm that runs them.
    pub algorithm: &'static str,
    /// The keys of training, with their defaults filled in.
    pub job: Job,
    /// The sizes at which the first bucket and any later one are sent, where there are buckets.
    pub bucket_caps: Option<[u64; 2]>,
    /// What one GPU holds.
    pub memory: Memory,
    /// One sentence on what the GPUs wait for most, unless they never wait.
    pub cause: Option<Msg>,
    /// What is taken for granted and what is left out, in sentences.
    pub assumptions: Vec<Msg>,
    /// The ways in which a predicted machine is unlike all that were fitted. They are also among the assumptions.
    pub outside_data: Vec<Msg>,
    /// What the user should know, such as an option that has no effect.
    pub notes: Vec<Msg>,
}

impl TrainingStep {
    /// `timed` has both ends of each kind's sizes.
    pub(super) fn of(training: &Training, program: &Program, timed: &Lengths) -> Self {
        let lengths = timed.of(program).expect("every size lies between two that were timed");
        let (job, line) = (&training.job, Timeline::of(program, &lengths, training.late));
        let (mut calls, mut positions) = (Vec::<Call>::new(), BTreeMap::new());
        let mut transfers = Vec::new();
        for ((request, times), &seconds) in
            program.requests.iter().zip(&line.requests).zip(&lengths)
        {
            let (group, collective, bytes) = (request.group, request.collective, request.bytes);
            let call = *positions
                .entry((group as usize, collective as usize, bytes))
                .or_insert(calls.len());
            if call == calls.len() {
                let (ranks, changes) =
                    (job.members(group).size, training.changes_to(group, collective, bytes));
                calls.push(Call { collective, bytes, group, ranks, seconds, count: 0, changes });
            }
            calls[call].count += 1;
            let (ready, start, end) = (times.ready, times.start, times.end);
            let (carries, (part, number)) = (request.carries, request.part);
            transfers.push(Transfer {
                collective,
                bytes,
                ready,
                start,
                end,
                group,
                carries,
                part,
                number,
                call,
            });
        }
        // A shard's allreduce is only issued once its reduce-scatter has ended.
        transfers.sort_by(|one, other| one.ready.total_cmp(&other.ready));
        let (compute, parameters) = (program.compute(), training.model.parameters());

        Self {
            seconds: line.seconds,
            compute,
            exposed: line.seconds - compute,
            parameters,
            transfers,
            forward: program.forward,
            backward: compute - program.forward,
            without_overlap: match job.overlap {
                true => compute + training.late + lengths.iter().sum::<f64>(),
                false => line.seconds,
            },
            calls,
            timed_by: training.timed_by,
            algorithm: training.scenario.algorithm.name,
            job: job.clone(),
            bucket_caps: (!job.parallel.shards_weights()).then(|| caps(job.bucket)),
            memory: Memory::of(training),
            cause: remarks::cause(training, program, &line, &lengths),
            assumptions: remarks::assumptions(training, program),
            outside_data: remarks::outside_data(training),
            notes: remarks::notes(training, timed.is_rough),
            work: line.work,
            waits: line.waits,
        }
    }
}

/// A result, with the timings that spare the next call the same simulations.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Timed<T> {
    /// The result.
    pub result: T,
    /// The timings.
    pub timings: Timings,
}
