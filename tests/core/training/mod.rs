mod charts;
mod groups;
mod models;
mod steps;

use allreduce_playground::Result;
use allreduce_playground::cost::TimeModel;
use allreduce_playground::scenario::Prepared;
use allreduce_playground::schedule::Collective;
use allreduce_playground::training::{Changes, Timings, TrainingStep, training_step};

/// Eight tensors of 100 MB, whose backward takes 10 ms each, and their allreduce 7 ms.
const EIGHT: &str =
    "model=8x25M&tokens=1000&flops=10T&ranks=8&topology=ring&alpha=0&bandwidth=25GB/s";

/// The scenario of a link, and its `timing`.
fn prepared(link: &str) -> Result<(Prepared, Option<TimeModel>)> {
    let pairs = link.split('&').filter_map(|pair| pair.split_once('='));
    let (timing, pairs): (Vec<_>, Vec<_>) = pairs.partition(|pair| pair.0 == "timing");
    let timing = timing
        .last()
        .map(|pair| if pair.1 == "network" { TimeModel::Network } else { TimeModel::Textbook });
    let pairs = pairs.into_iter().map(|(key, text)| (key.into(), text.into()));
    Ok((Prepared::read(pairs.collect())?, timing))
}

fn try_step(link: &str) -> Result<TrainingStep> {
    let (scenario, timing) = prepared(link)?;
    Ok(training_step(&scenario, timing, Timings::default(), &mut |_| true)?.result)
}

#[track_caller]
fn step(link: &str) -> TrainingStep {
    try_step(link).unwrap_or_else(|error| panic!("{link}: {error}"))
}

#[track_caller]
fn assert_refused(link: &str, words: &str) {
    let message = try_step(link).expect_err(link).to_string();
    assert!(message.contains(words), "{link}: {message}");
}

fn sizes(step: &TrainingStep, collective: Collective) -> Vec<u64> {
    let transfers = step.transfers.iter().filter(|transfer| transfer.collective == collective);
    transfers.map(|transfer| transfer.bytes).collect()
}

fn applied(link: &str, changes: &Changes) -> String {
    let is_kept =
        |pair: &&str| !changes.iter().any(|change| pair.split('=').next() == Some(change.0));
    let added = changes.iter().filter_map(|(key, text)| Some(format!("{key}={}", text.as_ref()?)));
    Vec::from_iter(link.split('&').filter(is_kept).map(str::to_owned).chain(added)).join("&")
}
