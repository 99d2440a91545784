//! What the lines around a table say of its run.

use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::{quoted, size};
use crate::formats::benchmarks::debug::Gathered;

use crate::formats::benchmarks::{Measurements, number_after};
use crate::formats::text::Warnings;
use std::collections::BTreeMap;

const MAX_NAME_CHARS: usize = 255;

/// Where a rank runs.
#[derive(Clone, Default)]
pub struct Place {
    pub host: String,
    pub device: Option<usize>,
    pub gpu: String,
}

/// The sizes that the benchmark was asked for.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub largest: f64,
    pub factor: f64,
    pub step: f64,
}

#[derive(Default)]
pub struct Run {
    /// Such as `all_reduce`.
    pub program: Option<String>,
    /// The ranks of the first group, which is the one whose times are printed.
    pub places: BTreeMap<usize, Place>,
    pub has_groups: bool,
    pub per_thread: Option<usize>,
    pub sweep: Option<Sweep>,
    pub log: Gathered,
    pub failure: Option<String>,
    /// Whether its closing lines were seen.
    pub is_closed: bool,
    /// Its tables so far.
    pub tables: usize,
}

/// The name of the collective in `./build/all_reduce_perf`.
pub fn program_in(word: &str) -> Option<&str> {
    word.rsplit('/').next()?.trim_end_matches("_mpi").strip_suffix("_perf")
}

impl Run {
    /// `# nThread 1 nGpus 8 minBytes 8 maxBytes 1024 step: 2(factor) …`
    pub fn read_options(&mut self, line: &str, cells: &[&str]) {
        let number = |name: &str| {
            let cell = cells.iter().skip_while(|cell| **cell != name).nth(1)?;
            cell.split('(').next()?.parse::<u64>().ok().map(|number| number as f64)
        };
        self.per_thread = number_after(line, &["nGpus"]);
        self.sweep = number("maxBytes").map(|largest| match number("step:") {
            Some(step) if line.contains("(bytes)") => Sweep { largest, factor: 1.0, step },
            factor => Sweep { largest, factor: factor.unwrap_or(2.0), step: 0.0 },
        });
    }

    /// `# Reducing maxBytes to 1024 due to memory limitation`
    pub fn read_limit(&mut self, cells: &[&str]) {
        if let Some((sweep, largest)) =
            self.sweep.as_mut().zip(cells.iter().find_map(|cell| cell.parse::<u64>().ok()))
        {
            sweep.largest = largest as f64;
        }
    }

    /// `#  Rank  0 Group  0 Pid 4100 on box01 device  0 [0x10] NVIDIA A100-SXM4-80GB`
    pub fn read_rank(&mut self, line: &str, cells: &[&str]) {
        let after = |name: &'static str| {
            cells
                .iter()
                .copied()
                .skip_while(move |cell| cell.trim_start_matches('#') != name)
                .skip(1)
        };
        let number = |name| after(name).next()?.parse().ok();
        let gpu = after("device").skip(1).skip_while(|cell| cell.starts_with('['));
        let place = Place {
            host: after("on").next().unwrap_or("").into(),
            device: number("device"),
            gpu: gpu.collect::<Vec<_>>().join(" "),
        };
        if let Some(rank) = number("Rank") {
            self.place(rank, number_after(line, &["Group"]).is_some(), place);
        }
    }

    pub fn place(&mut self, rank: usize, is_of_later_group: bool, mut place: Place) {
        for name in [&mut place.host, &mut place.gpu] {
            *name = name
                .chars()
                .filter(|c| !c.is_control())
                .take(MAX_NAME_CHARS)
                .collect::<String>()
                .trim()
                .into();
        }
        self.log.hosts.add(&place.host);
        self.has_groups |= is_of_later_group;
        if !is_of_later_group && rank < limits::RANKS {
            self.places.insert(rank, place);
        }
    }

    pub fn ranks(&self) -> Option<usize> {
        let last = self.places.keys().next_back()?;
        Some(if self.has_groups { self.places.len() } else { last + 1 })
    }

    /// The ranks on each host, where a shortened list still shows where the first host ends.
    pub fn per_host(&self) -> Option<usize> {
        let first = &self.places.get(&0)?.host;
        let count =
            (0..).find(|rank| self.places.get(rank).is_none_or(|place| place.host != *first))?;
        let is_in_blocks = self.places.range(count..).all(|(_, place)| place.host != *first);
        (self.places.contains_key(&count) && is_in_blocks).then_some(count)
    }

    /// Fills in who ran the table.
    pub fn describe(&self, series: &mut Measurements, warnings: &mut Warnings) {
        (series.ranks, series.per_process) = (self.ranks(), self.per_thread);
        let (mut numbers, mut gpus) = (BTreeMap::new(), BTreeMap::<&str, usize>::new());
        for place in self.places.values().filter(|place| !place.host.is_empty()) {
            let next = numbers.len();
            let host = *numbers.entry(&place.host).or_insert(next);
            series.host_names.extend((host == next).then(|| place.host.clone()));
            series.host_of_rank.push(host);
            series.devices.extend(place.device.filter(|_| host == 0));
            *gpus.entry(&place.gpu).or_default() += 1;
        }
        if series.ranks == Some(series.host_of_rank.len()) {
            series.hosts = Some(numbers.len());
        } else {
            series.host_of_rank.clear();
            series.devices.truncate(self.per_host().unwrap_or(0));
        }
        gpus.remove("");
        let mut gpus = Vec::from_iter(gpus);
        gpus.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        series.device = gpus.first().map(|&(gpu, _)| gpu.into());
        // A torn line has the start of the name.
        gpus.dedup_by(|other, most| most.0.starts_with(other.0) && other.1 == 1 && most.1 > 2);
        if let [(most, _), (other, _), ..] = gpus[..] {
            series.note(msg!("The ranks do not all have the same GPU: some have {0}, and some {1}. The first was assumed for all.", quoted(most), quoted(other)), warnings);
        }
    }

    /// Says where the table stops and why, if that is before its end.
    pub fn check_end(&self, series: &mut Measurements, has_header: bool, warnings: &mut Warnings) {
        let last = series.largest();
        // Sizes are rounded down to whole elements for each rank.
        let is_short = |sweep: &Sweep| {
            last * sweep.factor + sweep.step <= sweep.largest && last < 0.9 * sweep.largest
        };
        let stop = || size(last as u64);
        let note: Msg = match (&self.failure, self.sweep) {
            _ if series.points.is_empty() => return,
            (Some(failure), _) if !self.is_closed => {
                return series.fail(failure, &self.log.hosts, warnings);
            }
            (_, Some(sweep)) if is_short(&sweep) && self.is_closed => {
                msg!(
                    "The table at line {0} stops at {1}, though the run went up to {2}. Its last rows are missing from the text.",
                    series.line,
                    stop(),
                    size(sweep.largest as u64)
                )
            }
            (_, Some(sweep)) if is_short(&sweep) => {
                msg!(
                    "The table at line {0} stops at {1}, before the {2} that the run was asked for, and has no closing lines. The run hung or was stopped, or the text is cut short.",
                    series.line,
                    stop(),
                    size(sweep.largest as u64)
                )
            }
            (_, None) if has_header && !self.is_closed => {
                msg!(
                    "The table at line {0} stops at {1} without its closing lines, so it may be cut short.",
                    series.line,
                    stop()
                )
            }
            _ => return,
        };
        series.note(note, warnings);
    }
}
