//! What the header of a plain table says of its columns.

use super::numbers;
use super::rates::Rates;
use crate::base::units;

pub const RANKS: [&str; 12] = [
    "ranks",
    "p",
    "np",
    "nranks",
    "procs",
    "processes",
    "gpus",
    "ngpus",
    "world",
    "nprocs",
    "comm",
    "tasks",
];
/// Columns by which rows belong to different runs.
const GROUPS: [&str; 14] = [
    "op",
    "operation",
    "collective",
    "benchmark",
    "test",
    "algorithm",
    "algo",
    "nodes",
    "hosts",
    "dtype",
    "type",
    "library",
    "backend",
    "protocol",
];

#[derive(Clone, Default)]
pub struct Layout {
    pub size: usize,
    pub time: usize,
    /// Whether that column is a rate, for want of a time.
    pub is_from_rates: bool,
    pub rates: Rates,
    pub ranks: Option<usize>,
    pub groups: Vec<usize>,
    /// The columns that could have been the time too.
    pub other_times: Vec<usize>,
    pub size_unit: Option<f64>,
    pub per_second: Option<f64>,
    /// Whether the sizes are counts of elements.
    pub counts_elements: bool,
    pub names: Vec<String>,
}

/// As benchmarks write them, `K`, `M` and `G` alone are powers of 1024.
pub fn size_unit(unit: &str) -> Option<f64> {
    let lower = unit.to_ascii_lowercase();
    let spelled = match lower.trim_end_matches('s') {
        "b" | "byte" | "nbyte" => "B".into(),
        "k" | "m" | "g" if lower.len() == 1 => lower.to_ascii_uppercase() + "iB",
        "kib" | "mib" | "gib" | "tib" | "kibibyte" | "mebibyte" | "gibibyte" => {
            lower[..1].to_ascii_uppercase() + "iB"
        }
        "kb" | "mb" | "gb" | "tb" | "kilobyte" | "megabyte" | "gigabyte" | "kbyte" | "mbyte"
        | "gbyte" => lower[..1].to_ascii_uppercase() + "B",
        _ => return None,
    };
    units::bytes(&format!("1{spelled}")).ok().map(|bytes| bytes as f64)
}

/// A name's words in lower case. `timeMs` and `sizeKiB` have two each.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut run) = (String::new(), 0);
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && run > 1).then_some(' '));
        spaced.extend(letter.to_lowercase());
        run = if letter.is_lowercase() { run + 1 } else { 0 };
    }
    spaced
        .split(|c: char| !c.is_alphabetic() && c != '/')
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

pub fn is_rate(name: &str) -> bool {
    ["/s", "bw", "bandwidth", "bps"].iter().any(|mark| name.to_lowercase().contains(mark))
}

impl Layout {
    pub fn of(names: &[String]) -> Option<Self> {
        let words: Vec<Vec<String>> = names.iter().map(|name| words(name)).collect();
        let all = |is_wanted: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..names.len()).filter(|&at| !is_rate(&names[at]) && is_wanted(at)))
        };
        let find = |is_wanted: &dyn Fn(usize) -> bool| all(is_wanted).first().copied();
        let has = |at: usize, parts: &[&str]| {
            words[at].iter().any(|word| parts.iter().any(|part| word.contains(part)))
        };
        let is = |at: usize, known: &[&str]| words[at].iter().any(|word| known.contains(&&**word));
        let unit_of_size = |at: usize| words[at].iter().rev().find_map(|word| size_unit(word));
        let unit_of_time =
            |at: usize| words[at].iter().rev().find_map(|word| numbers::per_second(word));
        let ranks = find(&|at| {
            is(at, &RANKS)
                && !is(at, &["per"])
                && unit_of_time(at).is_none()
                && unit_of_size(at).is_none()
        });
        let may_be_size = |at: usize| {
            Some(at) != ranks
                && unit_of_time(at).is_none()
                && !has(at, &["batch", "node", "group", "window"])
        };
        let in_bytes = (find(&|at| may_be_size(at) && unit_of_size(at).is_some()))
            .or(find(&|at| may_be_size(at) && has(at, &["msg", "message", "payload"])))
            .or(find(&|at| may_be_size(at) && has(at, &["size", "length"])));
        let size = in_bytes.or(find(&|at| may_be_size(at) && has(at, &["count", "elem"])))?;
        let is_time = |at: usize| {
            at != size
                && (has(at, &["time", "latency", "duration", "elapsed"])
                    || unit_of_time(at).is_some())
                && !has(at, &["stamp"])
        };
        let plain =
            all(&|at| is_time(at) && !is(at, &["min", "max", "std", "stddev", "library", "total"]));
        let typical = find(&|at| is_time(at) && has(at, &["avg", "mean", "median", "average"]));
        let (timed, rates) =
            (typical.or(plain.first().copied()).or(find(&is_time)), Rates::among(names));
        let time = timed.or(rates.source().map(|column| column.at))?;
        Some(Self {
            size,
            time,
            is_from_rates: timed.is_none(),
            rates,
            ranks,
            groups: all(&|at| is(at, &GROUPS) && !is_time(at) && at != size && Some(at) != ranks),
            other_times: plain.into_iter().filter(|&at| at != time && typical.is_none()).collect(),
            size_unit: unit_of_size(size),
            per_second: unit_of_time(time),
            counts_elements: in_bytes.is_none(),
            names: names.to_vec(),
        })
    }
}
