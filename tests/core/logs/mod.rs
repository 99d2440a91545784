//! What is read from the logs of benchmarks, besides their times.

mod clues;
mod digests;
mod refusals;
mod tables;

use allreduce_playground::formats::{Measurements, read};

const EVIDENCE: &str = include_str!("../../data/diagnosis/evidence-a.log");
const JSON: &str = include_str!("../../data/diagnosis/nccl-tests.json");
const MERGED: &str = include_str!("../../data/diagnosis/merged-a.log");
const RATES: &str = include_str!("../../data/diagnosis/refused-log-a.md");
const TORN: &str = include_str!("../../data/diagnosis/torn-a.log");
const NCCL: &str = include_str!("../../data/files/nccl.txt");
const CLOSING: &str = "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 1\n";

fn all(text: &str) -> Vec<Measurements> {
    read(text).unwrap_or_else(|error| panic!("{error}\n{text}")).series
}

#[track_caller]
fn only(text: &str) -> Measurements {
    let [series] = &all(text)[..] else { panic!("not one series:\n{text}") };
    series.clone()
}

fn notes(series: &Measurements) -> String {
    crate::support::english(&series.notes).join("\n")
}

/// The lines of nccl-tests before its rows, with 8 ranks on each host.
fn heading(ranks: usize, largest: u64) -> String {
    let place = |rank| {
        let (host, device) = (rank / 8, rank % 8);
        format!(
            "#  Rank {rank} Group  0 Pid 7 on box{host} device {device} [0000:1a:00] NVIDIA H200\n"
        )
    };
    format!(
        "# nThread 1 nGpus 1 minBytes 8 maxBytes {largest} step: 2(factor) warmup iters: 5\n# Using devices\n{}\
         # size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n",
        String::from_iter((0..ranks).map(place))
    )
}

/// A row at `algbw` GB/s, whose busbw is `factor` times that.
fn row(bytes: u64, operator: &str, algbw: f64, factor: f64) -> String {
    let half = format!("{:.2} {algbw:.2} {:.2} 0", bytes as f64 / algbw / 1e3, algbw * factor);
    format!("{bytes} {} float {operator} -1 {half} {half}\n", bytes / 4)
}

/// A whole allreduce run of the sizes 2^`powers`.
fn run(ranks: usize, powers: std::ops::RangeInclusive<u32>) -> String {
    let factor = 2.0 - 2.0 / ranks as f64;
    let rows = String::from_iter(powers.clone().map(|power| row(1 << power, "sum", 100.0, factor)));
    heading(ranks, 1 << powers.end()) + &rows + CLOSING
}

/// NCCL's messages as a host prints them.
fn logged(host: &str, messages: &[&str]) -> String {
    messages.iter().map(|message| format!("{host}:41:52 [0] NCCL INFO {message}\n")).collect()
}
