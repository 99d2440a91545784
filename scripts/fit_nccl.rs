//! Fits the prediction's constants on measured sweeps, cross-validates them by publisher, and rewrites
//! `src/gpu/fitted.rs`. Run it with `npm run fit`.

use allreduce_playground::gpu::{
    Algo, Constant, Constants, GpuSpec, Machine, Model, Spread, Transport,
};
use allreduce_playground::schedule::Collective::Allreduce;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use strum::VariantArray;

const SWEEPS: &str = "tests/data/nccl-sweeps.jsonl";
const LARGE: f64 = (256 << 20) as f64;
/// A log error below this counts by its square, and one above by its size, so that noisy rows do not lead.
const SOFTNESS: f64 = 0.1;
/// How strongly a constant is pulled towards its prior, where a sweep's mean error weighs 1.
const PULL: f64 = 0.05;
/// Headers take the rest of any link.
const MOST_SHARE: f64 = 0.97;
/// The share of held-out measurements that lie beyond each end of the range.
const TAIL: f64 = 0.1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    id: String,
    group: String,
    gpu: String,
    inside: String,
    per_node: usize,
    nodes: usize,
    cards: usize,
    card_gbps: Option<f64>,
    fabric: Option<Transport>,
    settings: Option<BTreeMap<String, String>>,
    gpus_per_process: Option<usize>,
    healthy: Option<bool>,
    points: Vec<[f64; 2]>,
}

struct Sweep {
    record: Record,
    machine: Machine,
    forced: Option<Algo>,
}

impl Sweep {
    fn of(record: Record) -> Result<Self, Box<dyn Error>> {
        let Record { gpu, inside, per_node, nodes, cards, .. } = &record;
        let per_process = record.gpus_per_process.unwrap_or(1);
        let spec = GpuSpec::parse(
            &format!("{gpu}:inside={inside},per-process={per_process}"),
            record.fabric.unwrap_or(Transport::Infiniband),
        )?;
        let card_rate = record.card_gbps.unwrap_or(0.0) * 1e9 / 8.0;
        let machine = Machine::of_hosts(&spec, per_node * nodes, [*per_node, *cards], card_rate);
        let forced = record.settings.as_ref().and_then(|all| Algo::named(all.get("NCCL_ALGO")?));
        Ok(Self { record, machine, forced })
    }

    fn model<'a>(&self, constants: &'a Constants) -> Model<'a> {
        Model { constants, ..self.machine.model() }
    }

    /// Whether even the best of its largest sizes is below the range, which a diagnosis calls slow.
    fn is_slow(&self, constants: &Constants) -> bool {
        let points = &self.record.points;
        let [last, _] = points[points.len() - 1];
        let high = self.model(constants).expect(Allreduce, last, self.forced).high;
        let mut largest = points.iter().filter(|point| point[0] * 8.0 >= last);
        largest.all(|[bytes, seconds]| bytes / seconds < last / high)
    }

    fn loss(&self, constants: &Constants) -> f64 {
        let (model, points) = (self.model(constants), &self.record.points);
        let loss = |&[bytes, seconds]: &[f64; 2]| {
            (model.choose(Allreduce, bytes, self.forced).seconds / seconds).ln().hypot(SOFTNESS)
        };
        points.iter().map(loss).sum::<f64>() / points.len() as f64
    }
}

/// A share is bounded, and it is far better known beforehand than a time is.
fn is_share(constant: Constant) -> bool {
    constant.as_ref().ends_with("Share")
}

fn loss(sweeps: &[&Sweep], constants: &Constants) -> f64 {
    let pull = |&constant: &Constant| {
        let weight = if is_share(constant) { 4.0 * PULL } else { PULL };
        weight * (constants[constant] / Constants::PRIORS[constant]).ln().powi(2)
    };
    sweeps.iter().map(|sweep| sweep.loss(constants)).sum::<f64>()
        + Constant::VARIANTS.iter().map(pull).sum::<f64>()
}

/// A compass search in the constants' logarithms. The model takes minima, so it has no gradient to follow.
fn fit(sweeps: &[&Sweep]) -> Constants {
    let (mut best, mut least) = (Constants::PRIORS, loss(sweeps, &Constants::PRIORS));
    let mut step = 0.25f64;
    while step > 0.002 {
        let before = least;
        for &constant in Constant::VARIANTS {
            for factor in [step.exp(), (-step).exp()] {
                let mut tried = best;
                let most = if is_share(constant) { MOST_SHARE } else { f64::INFINITY };
                tried.0[constant as usize] = (best[constant] * factor).min(most);
                let own = loss(sweeps, &tried);
                if own < least {
                    (best, least) = (tried, own);
                }
            }
        }
        step /= if before - least < 1e-4 { 2.0 } else { 1.0 };
    }
    best
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut sorted: Vec<f64> = values.collect();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN)
}

/// A measurement beside its prediction.
struct Row {
    bytes: f64,
    /// The measured time over the predicted one.
    ratio: f64,
    /// The same for a machine without NVLS.
    plain_ratio: f64,
    /// Whether a well-known rate fixes most of the time.
    is_firm: bool,
    is_one_node: bool,
}

fn rows(sweep: &Sweep, constants: &Constants) -> Vec<Row> {
    let model = sweep.model(constants);
    let row = |&[bytes, seconds]: &[f64; 2]| {
        let [likely, plain] = [false, true]
            .map(|is_plain| Model { is_plain, ..model }.choose(Allreduce, bytes, sweep.forced));
        Row {
            bytes,
            ratio: seconds / likely.seconds,
            plain_ratio: seconds / plain.seconds,
            is_firm: model.firmness(&likely) > 0.5,
            is_one_node: sweep.machine.is_one_usual_node(),
        }
    };
    sweep.record.points.iter().map(row).collect()
}

fn report(name: &str, rows: &[Row]) {
    let percent = |from: f64, share| {
        let rows = rows.iter().filter(|row| row.bytes >= from);
        100.0 * quantile(rows.map(|row| (1.0 / row.ratio - 1.0).abs()), share)
    };
    let [all, worst, large, large_worst] = [(0.0, 0.5), (0.0, 0.9), (LARGE, 0.5), (LARGE, 0.9)]
        .map(|(from, share)| percent(from, share));
    println!("{name:30} {all:5.1} {worst:5.1}   {large:5.1} {large_worst:5.1}");
}

fn spread(rows: &[Row]) -> Spread {
    let ends = |is_among: fn(&Row) -> bool| {
        let own = || rows.iter().filter(move |row| is_among(row));
        [
            1.0 / quantile(own().map(|row| row.ratio), TAIL),
            quantile(own().map(|row| row.plain_ratio), 1.0 - TAIL),
        ]
    };
    Spread {
        latency: ends(|row| !row.is_firm),
        transfer: ends(|row| row.is_firm),
        one_node: ends(|row| row.is_firm && row.is_one_node),
    }
}

fn source(constants: &Constants, Spread { latency, transfer, one_node }: &Spread) -> String {
    let line = |&constant: &Constant| {
        format!("    {:.4}, // {}\n", constants[constant], constant.as_ref())
    };
    let lines: String = Constant::VARIANTS.iter().map(line).collect();
    format!(
        "//! Written by `npm run fit`.\n\nuse super::{{Constants, Spread}};\n\n\
         /// The constants that fit the measured sweeps.\n#[rustfmt::skip]\n#[allow(clippy::approx_constant)]\n\
         pub const FITTED: Constants = Constants([\n{lines}]);\n\n\
         /// How far the sweeps of a publisher lie from a fit on the others.\n\
         pub const SPREAD: Spread =\n    \
         Spread {{ latency: {latency:.2?}, transfer: {transfer:.2?}, one_node: {one_node:.2?} }};\n"
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut sweeps = Vec::new();
    for line in fs::read_to_string(SWEEPS)?.lines() {
        sweeps.push(Sweep::of(serde_json::from_str(line)?)?);
    }
    sweeps.retain(|sweep| sweep.record.healthy.is_some());
    let healthy = || sweeps.iter().filter(|sweep| sweep.record.healthy == Some(true));
    println!("Error in %: the median and the 90th percentile, at all sizes and from 256 MiB");
    let mut held_out = Vec::new();
    for group in BTreeSet::from_iter(sweeps.iter().map(|sweep| &sweep.record.group)) {
        let constants =
            fit(&Vec::from_iter(healthy().filter(|sweep| sweep.record.group != *group)));
        for sweep in sweeps.iter().filter(|sweep| sweep.record.group == *group) {
            let (id, is_healthy) = (&sweep.record.id, sweep.record.healthy == Some(true));
            if is_healthy {
                let rows = rows(sweep, &constants);
                report(id, &rows);
                held_out.extend(rows);
            }
            if sweep.is_slow(&constants) == is_healthy {
                println!("{id} gets the wrong verdict when it is held out.");
            }
        }
    }
    report("Held out", &held_out);
    let constants = fit(&Vec::from_iter(healthy()));
    report("Fitted", &Vec::from_iter(healthy().flat_map(|sweep| rows(sweep, &constants))));
    Ok(fs::write("src/gpu/fitted.rs", source(&constants, &spread(&held_out)))?)
}
