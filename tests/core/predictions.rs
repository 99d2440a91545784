//! The prediction against the measured sweeps, and its shape on machines that nobody measured.

use crate::support::{case, parse, scenario};
use allreduce_playground::api::Expected;
use allreduce_playground::cluster::{CauseKind, Diagnosis, Health, diagnose};
use allreduce_playground::formats::Measurements;
use allreduce_playground::gpu::{Algo, GPUS};
use allreduce_playground::predict;
use serde_json::Value;

fn predicted(link: &str) -> Expected {
    predict(&scenario(link)).unwrap_or_else(|error| panic!("{link}: {error}")).expected
}

struct Sweep {
    id: String,
    is_healthy: bool,
    ranks: usize,
    /// Its machine as a user would describe it.
    link: String,
    points: Vec<[f64; 2]>,
}

impl Sweep {
    fn diagnosed_up_to(&self, bytes: f64) -> Diagnosis {
        let points = self.points.iter().copied().filter(|point| point[0] <= bytes).collect();
        let series = Measurements { ranks: Some(self.ranks), points, ..Measurements::default() };
        let pairs = self.link.split('&').filter_map(|pair| pair.split_once('='));
        diagnose(&series, pairs.map(|(key, text)| (key.into(), text.into())).collect()).unwrap()
    }
}

fn sweeps() -> Vec<Sweep> {
    let sweep = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| record[key].as_str().unwrap_or("").to_owned();
        let number = |key: &str| record[key].as_u64().unwrap_or(1).max(1);
        let is_ring = record["settings"]["NCCL_ALGO"] == "Ring";
        let link = format!(
            "gpu={}:inside={},per-process={}&fabric={}&topology=cluster:per-node={},nics={}&bandwidth={}Gb/s&algorithm={}",
            text("gpu"),
            text("inside"),
            number("gpusPerProcess"),
            text("fabric"),
            number("perNode"),
            number("cards"),
            number("cardGbps"),
            if is_ring { "nccl:algo=ring" } else { "" },
        );
        Some(Sweep {
            id: text("id"),
            is_healthy: record["healthy"].as_bool()?,
            ranks: (number("perNode") * number("nodes")) as usize,
            link,
            points: serde_json::from_value(record["points"].clone()).unwrap(),
        })
    };
    include_str!("../data/nccl-sweeps.jsonl").lines().filter_map(sweep).collect()
}

#[case]
fn the_fitted_sweeps_are_predicted_from_their_descriptions() {
    let mut rows = Vec::new();
    for Sweep { link, ranks, points, .. } in sweeps().iter().filter(|sweep| sweep.is_healthy) {
        for &[bytes, seconds] in points {
            let own = predicted(&format!("{link}&ranks={ranks}&bytes={bytes}"));
            let is_within = (own.low..=own.high).contains(&seconds);
            rows.push(((own.seconds / seconds - 1.0).abs(), bytes, is_within));
        }
    }
    rows.sort_by(|one, other| one.0.total_cmp(&other.0));
    let large: Vec<_> = rows.iter().filter(|row| row.1 >= (256 << 20) as f64).collect();
    assert!(rows[rows.len() / 2].0 < 0.10, "{:?}", rows[rows.len() / 2]);
    assert!(large[large.len() / 2].0 < 0.05, "{:?}", large[large.len() / 2]);
    assert!(rows.iter().filter(|row| row.2).count() * 10 > rows.len() * 9);
}

#[case]
fn every_sweep_gets_its_verdict() {
    for sweep in sweeps() {
        let Diagnosis { verdict, causes, what_ifs, .. } = sweep.diagnosed_up_to(f64::MAX);
        assert_eq!(
            verdict,
            if sweep.is_healthy { Health::Healthy } else { Health::Slow },
            "{}",
            sweep.id
        );
        assert_eq!(causes.is_empty(), sweep.is_healthy, "{}", sweep.id);
        assert!(sweep.is_healthy || what_ifs.is_empty(), "{}", sweep.id);
        if sweep.id.ends_with("-off") || sweep.id.ends_with("-no-hook") {
            assert_eq!(causes[0].kind, CauseKind::Sockets, "{}", sweep.id);
        }
    }
}

#[case]
fn a_healthy_sweep_that_stops_early_is_not_called_slow() {
    let mut called_slow = Vec::new();
    for sweep in sweeps().iter().filter(|sweep| sweep.is_healthy) {
        let is_slow = |point: &&[f64; 2]| sweep.diagnosed_up_to(point[0]).verdict == Health::Slow;
        let ends = sweep.points.iter().filter(|point| point[0] >= 65536.0);
        called_slow.extend(ends.filter(is_slow).map(|point| format!("{} {}", sweep.id, point[0])));
    }
    // This one really dips to a sixth of its plateau at 16 and 32 MiB, and only later rows show that it recovers.
    assert_eq!(called_slow, ["gh200-8x4-slingshot-alps 33554432"]);
}

#[case]
fn nccl_chooses_as_it_is_known_to() {
    for (link, choice) in [
        ("gpu=h100&bytes=1KiB", "Ring LL"),
        ("gpu=h100&bytes=1GiB", "NVLS Simple"),
        ("gpu=h100&ranks=2&bytes=1GiB", "Ring Simple"),
        ("gpu=h100&ranks=16&bytes=4GiB", "NVLSTree Simple"),
        ("gpu=h100&bytes=1GiB&algorithm=nccl:algo=ring", "Ring Simple"),
        ("gpu=a100&bytes=1GiB&algorithm=nccl:algo=nvls", "Ring Simple"),
        ("gpu=a100&ranks=512&bytes=1KiB", "Tree LL"),
        ("gpu=a100&ranks=32&bytes=8GiB", "Ring Simple"),
        ("gpu=h100&bytes=1GiB&collective=allgather", "Ring Simple"),
    ] {
        assert_eq!(predicted(link).choice, choice, "{link}");
    }
}

#[case]
fn time_grows_with_size_and_stays_in_its_range_on_any_machine() {
    for gpu in GPUS {
        for machine in
            ["ranks=2", "ranks=8", "ranks=13&fabric=tcp", "ranks=144&fabric=efa", "ranks=100000"]
        {
            let mut last = 0.0;
            for power in (2..=40).step_by(2) {
                let link = format!("gpu={}&{machine}&bytes={}", gpu.name, 1u64 << power);
                let Expected { seconds, low, high, .. } = predicted(&link);
                assert!(
                    last < seconds && low < seconds && seconds < high && high.is_finite(),
                    "{link}"
                );
                last = seconds;
            }
        }
    }
}

#[case]
fn an_nvlink_domain_is_one_node_and_an_allgather_is_half_a_ring() {
    let rack = |more: &str| predicted(&format!("gpu=gb200&ranks=72&bytes=8GiB&{more}"));
    assert_eq!(rack("bandwidth=1Gb/s").seconds, rack("").seconds);
    assert_eq!(rack("").algo, Algo::Nvls);
    assert!(rack("gpu=gb200:domain=4").busbw < 200e9);
    assert!(rack("topology=fat-tree").busbw < 50e9);
    let half = rack("collective=allgather").seconds / rack("algorithm=nccl:algo=ring").seconds;
    assert!((half - 0.5).abs() < 0.01, "{half}");
}

#[case]
fn a_machine_outside_the_data_is_named_and_one_without_gpus_is_refused() {
    let outside = |link| predict(&scenario(link)).unwrap().outside_data.len();
    assert_eq!(
        ["gpu=h100&ranks=16", "gpu=mi300x", "gpu=h100&ranks=100000"].map(outside),
        [0, 1, 1]
    );
    let key = |link| parse(link).and_then(|own| predict(&own)).unwrap_err().key.clone().unwrap();
    assert_eq!(
        [
            "ranks=8",
            "gpu=h1000",
            "gpu=t4:inside=nvswitch",
            "gpu=h100&ranks=1",
            "gpu=h100&fabric=wifi"
        ]
        .map(key),
        ["gpu", "gpu", "gpu", "ranks", "fabric"]
    );
}
