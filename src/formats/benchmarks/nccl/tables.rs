//! The finished tables of a file. Runs of one size each are put together into a sweep.

use super::rows::Table;
use super::run::Run;
use crate::formats::benchmarks::debug::{Clues, Gathered};
use crate::formats::benchmarks::{Measurements, Scan};
use crate::formats::text::Warnings;
use crate::schedule::Collective;

struct Kept {
    table: Table,
    log: Gathered,
    per_host: Option<usize>,
}

#[derive(Default)]
pub struct Tables {
    kept: Vec<Kept>,
    /// Whether the latest table is the last of those.
    is_latest_kept: bool,
    pub found: Scan,
}

fn rows(series: &Measurements) -> usize {
    series.points.len() + series.zero_size_rows
}

/// Whether two runs could have had the same settings and network.
fn is_alike(one: &Gathered, other: &Gathered) -> bool {
    let gist = |lines: &[String]| {
        let Clues { network, settings, .. } = Clues::of(lines);
        (
            network.map(|network| network.value),
            Vec::from_iter(settings.into_iter().map(|setting| setting.value)),
        )
    };
    let (one, other) = (one.lines(), other.lines());
    one.is_empty() || other.is_empty() || gist(&one) == gist(&other)
}

impl Tables {
    pub fn add(&mut self, mut table: Table, run: &Run) {
        self.is_latest_kept = false;
        table.series.collective = match table.collective(run) {
            Ok(collective) => collective,
            Err(other) => return self.found.skip_benchmark(other),
        };
        self.is_latest_kept = true;
        run.describe(&mut table.series, &mut table.warnings);
        run.check_end(&mut table.series, table.has_header, &mut table.warnings);
        let next = Kept { table, log: run.log.clone(), per_host: run.per_host() };
        match self.kept.last_mut() {
            Some(last) if last.continues_with(&next) => last.append(next),
            _ => self.kept.push(next),
        }
    }

    /// Gives the last table the lines of NCCL's log that were pasted after it.
    pub fn add_log(&mut self, log: Gathered) {
        if let Some(last) = self.kept.last_mut().filter(|_| self.is_latest_kept) {
            last.log.append(log);
        }
    }

    pub fn finish(mut self, warnings: &mut Warnings) -> Scan {
        for Kept { table, log, per_host } in self.kept {
            let Table { mut series, warnings: mut own, ratio, hosts, .. } = table;
            series.log_lines = log.lines();
            series.settle_ranks(ratio, hosts, &mut own);
            let filled = series.ranks.zip(per_host).filter(|(ranks, each)| ranks % each == 0);
            series.hosts = series.hosts.or(filled.map(|(ranks, each)| ranks / each));
            if series.collective == Collective::Allreduce {
                warnings.append(own);
                self.found.series.push(series);
            } else {
                self.found.halves.push((series, own));
            }
        }
        self.found
    }
}

impl Kept {
    fn continues_with(&self, next: &Self) -> bool {
        let (one, other) = (&self.table.series, &next.table.series);
        rows(other) == 1
            && rows(one) == one.runs
            && (one.ranks, one.hosts, one.collective, one.per_process) == (other.ranks, other.hosts, other.collective, other.per_process)
            && one.device == other.device
            // The jobs of a sweep may land on other hosts, but one size on other hosts is a comparison of them.
            && (one.host_names == other.host_names || one.points.last().map(|last| last[0]) != Some(other.largest()))
            && self.table.hosts.zip(next.table.hosts).is_none_or(|(one, other)| one == other)
            && self.table.ratio.and(next.table.ratio).is_some()
            && is_alike(&self.log, &next.log)
    }

    fn append(&mut self, next: Self) {
        let (series, mut more) = (&mut self.table.series, next.table.series);
        series.points.append(&mut more.points);
        series.in_place.append(&mut more.in_place);
        series.zero_size_rows += more.zero_size_rows;
        series.wrong_rows += more.wrong_rows;
        series.runs += 1;
        series.failure = series.failure.take().or(more.failure);
        more.notes.into_iter().for_each(|note| series.keep_note(note));
        self.table.ratio.narrow(next.table.ratio);
        self.table.warnings.append(next.table.warnings);
        self.log.append(next.log);
    }
}
