//! The changes that would shorten a step.

use super::charts::{Charter, Curve};
use super::groups::spelled_rate;
use super::remarks::size;
use super::{Changes, Job, Memory, Parallel, Training};
use crate::algorithms::NCCL;
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::scenario::IMPAIRMENT_KEYS;
use crate::topology::Impairments;
use serde::Serialize;

/// A change must save this share of the step.
const WORTHWHILE: f64 = 0.01;
/// The share of a GPU's memory that a change may fill. The rest is for the activations.
const FOR_STATE: f64 = 0.8;

/// A step after one change.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TrainingWhatIf"))]
pub struct WhatIf {
    /// The change, in words.
    pub change: Msg,
    /// The keys that make it.
    pub changes: Changes,
    /// The time of the step.
    pub seconds: f64,
    /// The part of it that waits.
    pub exposed: f64,
}

/// The changes that are worth trying.
fn candidates(training: &Training) -> Vec<(Msg, Changes)> {
    let Training { job, scenario, nodes, .. } = training;
    let has_shard =
        job.parallel == Parallel::Hsdp && job.shard != nodes.usual_shard(job.ranks, job.tensor);
    let parallel = |other: Job| {
        let spelled = other.spelled(has_shard && other.parallel == Parallel::Hsdp);
        vec![("parallel", Some(spelled))]
    };
    let mut all = Vec::new();
    if training.late > 0.0 || scenario.network.impairments != Impairments::default() {
        all.push((
            msg!("Mend what is slow, cut or late"),
            IMPAIRMENT_KEYS.map(|key| (key, None)).into(),
        ));
    }
    if !job.overlap {
        all.push((msg!("Turn overlap on"), parallel(Job { overlap: true, ..job.clone() })));
    }
    if job.dtype.bytes() > 2 {
        all.push((
            msg!("Send bf16 instead of {0}", job.dtype.as_ref()),
            vec![("dtype", Some("bf16".into()))],
        ));
    }
    for other in [Parallel::Ddp, Parallel::Zero1, Parallel::Fsdp, Parallel::Hsdp] {
        // Without nodes, hsdp would only seem to gain from having two queues on one link.
        let has_nodes = nodes.size.is_some_and(|size| job.tensor < size && size < job.ranks);
        if other != job.parallel && (other != Parallel::Hsdp || has_nodes) {
            let change = msg!("Use {0}", other.entry().title);
            all.push((change, parallel(Job { parallel: other, ..job.clone() })));
        }
    }
    if job.tensor.is_multiple_of(2) {
        let halved = Job { tensor: job.tensor / 2, ..job.clone() };
        all.push((msg!("Halve the ways of tensor parallelism"), parallel(halved)));
    }
    let has_several = nodes.size.is_none_or(|size| size < job.ranks);
    if scenario.gpu.is_some() && scenario.algorithm.name != NCCL.name {
        all.push((
            msg!("Let NCCL choose the algorithm"),
            vec![("algorithm", Some(NCCL.name.into()))],
        ));
    } else if scenario.gpu.is_none() && nodes.size.is_some() && has_several {
        all.push((
            msg!("Use the hierarchical algorithm"),
            vec![("algorithm", Some("hierarchical".into()))],
        ));
    }
    if has_several {
        let change = match nodes.size.is_some() || scenario.gpu.is_some() {
            true => msg!("Double the rate of each NIC"),
            false => msg!("Double the rate of each link"),
        };
        all.push((
            change,
            vec![("bandwidth", Some(spelled_rate(2.0 * scenario.hardware.bandwidth)))],
        ));
    }
    all
}

/// The fastest first. None needs more memory than the step has now, unless the GPU has room for it.
/// Where some make the model fit, they are the only ones, and may be slower.
pub fn what_ifs(charter: &mut Charter, by_bucket: Option<&Curve>) -> Result<Vec<WhatIf>> {
    let (training, own) = (charter.training, charter.own.seconds);
    let mut candidates = candidates(training);
    if let Some((curve, best)) = by_bucket.and_then(|curve| Some((curve, curve.best?))) {
        let change = match best + 1 == curve.points.len() {
            true => msg!("Use one bucket"),
            false => msg!("Use buckets of {0}", size(curve.points[best].at as u64)),
        };
        candidates.insert(0, (change, curve.points[best].changes.clone()));
    }
    let Memory { total, capacity, fits, .. } = Memory::of(training);
    let (mut fitting, mut faster) = (Vec::new(), Vec::new());
    let room = FOR_STATE * capacity.unwrap_or(0.0);
    for (change, changes) in candidates {
        let Ok(other) = training.with(&changes) else { continue };
        let needed = Memory::of(&other).total;
        let makes_it_fit = fits == Some(false) && needed <= room;
        let Some(point) = (if needed <= total.max(room) { charter.other(&other)? } else { None })
        else {
            continue;
        };
        if makes_it_fit || point.seconds < own * (1.0 - WORTHWHILE) {
            let change =
                if makes_it_fit { msg!("{0}, so that the model fits", change) } else { change };
            let (seconds, exposed) = (point.seconds, point.seconds - point.compute);
            let list = if makes_it_fit { &mut fitting } else { &mut faster };
            list.push(WhatIf { change, changes, seconds, exposed });
        }
    }
    let mut all = if fitting.is_empty() { faster } else { fitting };
    all.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    Ok(all)
}
