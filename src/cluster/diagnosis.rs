//! Whether a cluster is healthy, and if not, why.

use super::causes::{Cause, Site};
use super::facts::Fact;
use super::findings::{Findings, NextStep};
use super::given::{Given, pair};
use super::job::{Job, ranks_of};
use super::judgement::{Health, Judgement, Reason};
use super::limit::Limit;
use super::machines::Machines;
use super::modelling::{Modelling, WhatIf};
use super::rows::{Row, peak, rows_of};
use super::{Calibration, fit, fit_as_mpi};
use crate::api::{Expected, PREDICTED};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::formats::Measurements;
use crate::gpu::Generation;
use crate::scenario::Pairs;
use serde::Serialize;

/// A verdict, its causes, and all that it rests on.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagnosis {
    /// The verdict.
    pub verdict: Health,
    /// It in a few words.
    pub headline: Msg,
    /// Its figures, in a sentence or two.
    pub summary: Msg,
    /// The likely causes, the likeliest first.
    pub causes: Vec<Cause>,
    /// What to give or run, where the verdict is `unknown`.
    pub next: Option<NextStep>,
    /// `[bytes, seconds, low, high]` of a healthy machine at each measured size; none where the GPUs are unknown.
    pub expected: Vec<[f64; 4]>,
    /// That machine, in a sentence.
    pub expected_for: Option<Msg>,
    /// The ways in which it is unlike all that the prediction was fitted on.
    pub outside_data: Vec<Msg>,
    /// The measurements beside their expectations, from the smallest size.
    pub rows: Vec<Row>,
    /// What the verdict rests on, and where each comes from.
    pub facts: Vec<Fact>,
    /// What is doubtful in the log, and where the log, the files and the keys disagree.
    pub warnings: Vec<Msg>,
    /// The fit; none for a log of one size.
    pub fit: Option<Calibration>,
    /// The best busbw over the rate that a rank's or a node's links have, if that rate is known.
    pub share_of_link: Option<f64>,
    /// What else the measurements say, in sentences.
    pub measured: Vec<Msg>,
    /// What the network model says, in sentences. Of a slow cluster it says nothing.
    pub modelled: Vec<Msg>,
    /// What had to be assumed, in sentences.
    pub assumptions: Vec<Msg>,
    /// The keys that turn the given scenario into the model of this cluster.
    pub keys: Pairs,
    /// Other choices, from the fastest. Only a healthy cluster is offered more hardware.
    pub what_ifs: Vec<WhatIf>,
}

/// Diagnoses measured times. The keys give what the log does not; besides a scenario's, they may be `hosts` and `nics`.
pub fn diagnose(series: &Measurements, pairs: Pairs) -> Result<Diagnosis> {
    if !PREDICTED.contains(&series.collective) {
        let why = msg!("a diagnosis is for an allreduce, an allgather or a reduce-scatter.");
        return Err(Error::invalid("series", why));
    }
    let given = Given::read(pairs)?;
    let ranks = ranks_of(series, &given)?;
    let mut rows = rows_of(series, ranks.value)?;
    let job = &Job::of(series, given, ranks, peak(&rows))?;
    let machines = Machines::of(job, peak(&rows));
    let (machines, usual) = (machines.as_ref(), machines.as_ref().map(|own| &own.usual));
    for row in &mut rows {
        row.expected = usual.map(|own| Expected::of(own, series.collective, row.bytes, job.forced));
    }
    let limit = Limit::of(job, machines.map(|own| &own.inferred), peak(&rows))?;
    let judgement = &Judgement::of(job, &rows, machines, limit.as_ref());
    let (verdict, last) = (judgement.reason.health(), &rows[rows.len() - 1]);
    let fitted = (rows.len() > 1).then(|| fit_of(job)).transpose()?;
    let fitted_as = fitted.as_ref().map(|(fit, keys)| (fit, keys));
    let model = match machines {
        Some(own) if judgement.reason == Reason::Guess => {
            Modelling::of_gpus(job, &own.inferred, last, judgement)?
        }
        Some(own) => Modelling::of_gpus(job, &own.usual, last, judgement)?,
        None => Modelling::of_links(job, fitted_as, last, verdict)?,
    };
    // Wrong keys are refused even where nothing is fitted or simulated.
    let doubts = job.given.with(&model.keys)?.setup.notes;
    let findings = Findings { job, rows: &rows, machines, limit: limit.as_ref(), judgement };
    let site = Site {
        fabric: job.fabric.value,
        is_networked: job.is_networked(usual),
        is_amd: usual.is_some_and(|own| own.gpu.generation == Generation::Instinct),
        is_mpi: job.is_mpi(),
    };
    let cause = |(kind, evidence): &(_, Msg)| site.cause(*kind, evidence.clone());
    let expected = rows.iter().filter_map(|row| row.expected.as_ref());
    let fit = fitted.map(|(fit, _)| fit);
    Ok(Diagnosis {
        verdict,
        headline: findings.headline(),
        summary: findings.summary(),
        causes: judgement.evidence.iter().map(cause).collect(),
        next: findings.next_step(),
        expected: expected.map(|own| [own.bytes, own.seconds, own.low, own.high]).collect(),
        expected_for: usual.map(|own| own.description()),
        outside_data: usual.map(|own| own.outside_data()).unwrap_or_default(),
        facts: findings.facts(),
        warnings: [&series.notes[..], &job.warnings, &judgement.oddities, &findings.doubts()]
            .concat(),
        share_of_link: limit.as_ref().map(|limit| limit.share),
        measured: findings.measured(fit.as_ref()),
        modelled: model.sentences,
        assumptions: [findings.assumptions(), model.assumptions, doubts].concat(),
        keys: model.keys,
        what_ifs: model.what_ifs,
        fit,
        rows,
    })
}

/// The fit in the textbook model, which needs no topology, and the keys that say what it was fitted as.
fn fit_of(job: &Job) -> Result<(Calibration, Pairs)> {
    let mut keys =
        vec![pair("ranks", job.ranks.value), pair("collective", job.series.collective.as_ref())];
    if !job.given.names_algorithm() || job.given.host().is_some() {
        keys.push(pair("topology", "switch"));
    }
    let (scenario, points) = (job.given.with(&keys)?, &job.series.points);
    match scenario.algorithm.name {
        _ if job.is_mpi() && !job.given.names_algorithm() => fit_as_mpi(&scenario, points),
        // What NCCL runs changes with the size and has its own constants, so α and W are those of its ring.
        "nccl" => {
            keys.push(pair("algorithm", "ring"));
            Ok((fit(&job.given.with(&keys)?.setup, points)?, Pairs::new()))
        }
        _ => Ok((fit(&scenario, points)?, Pairs::new())),
    }
}
