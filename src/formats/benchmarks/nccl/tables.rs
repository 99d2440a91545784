//! The finished tables of a file. Runs of one size each are put together into a sweep.

use super::rows::Table;
use super::run::Run;
use crate::formats::benchmarks::debug::{Clues, Gathered};
use crate::formats::benchmarks::private::QUOTE_CHARS;
use crate::formats::benchmarks::{Measurements, Scan};
use crate::formats::text::Warnings;
use crate::gpu::Transport;
use crate::schedule::Collective;

struct Kept {
    table: Table,
    log: Gathered,
    per_host: Option<usize>,
    setup: Option<Setup>,
}

#[derive(Default)]
pub struct Tables {
    kept: Vec<Kept>,
    /// Whether the latest table is the last of those.
    is_latest_kept: bool,
    /// Of the runs that left no row.
    deaths: Warnings,
    pub found: Scan,
}

fn rows(series: &Measurements) -> usize {
    series.points.len() + series.zero_size_rows
}

/// The network and the settings that a run's log shows.
type Setup = (Option<Transport>, Vec<(String, String)>);

fn setup_in(log: &Gathered) -> Option<Setup> {
    let Clues { network, settings, .. } = Clues::of(&log.lines());
    let settings = Vec::from_iter(settings.into_iter().map(|setting| setting.value));
    (network.is_some() || !settings.is_empty())
        .then(|| (network.map(|network| network.value), settings))
}

impl Tables {
    pub fn add(&mut self, mut table: Table, run: &Run) {
        self.is_latest_kept = false;
        if rows(&table.series) == 0 {
            self.add_death(run);
        }
        table.series.collective = match table.collective(run) {
            Ok(collective) => collective,
            Err(other) => return self.found.skip_benchmark(other),
        };
        self.is_latest_kept = true;
        run.describe(&mut table.series, &mut table.warnings);
        run.check_end(&mut table.series, table.has_header, &mut table.warnings);
        let next = Kept {
            table,
            log: run.log.clone(),
            per_host: run.per_host(),
            setup: setup_in(&run.log),
        };
        match self.kept.last_mut() {
            Some(last) if last.continues_with(&next) => last.append(next),
            _ => self.kept.push(next),
        }
    }

    /// Reports a run without rows, if it failed.
    pub fn add_death(&mut self, run: &Run) {
        if let Some(failure) = &run.failure {
            let line = run.log.hosts.hidden_in(failure, QUOTE_CHARS);
            self.deaths.add(msg!("A run in the file failed before its first row: \"{0}\"", line));
        }
    }

    /// Gives the last table the lines of NCCL's log that were pasted after it.
    pub fn add_log(&mut self, log: Gathered) {
        if let Some(last) = self.kept.last_mut().filter(|_| self.is_latest_kept) {
            last.log.append(log);
        }
    }

    pub fn finish(mut self, warnings: &mut Warnings) -> Scan {
        for Kept { table, log, per_host, .. } in self.kept {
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
        warnings.append(self.deaths);
        self.found
    }
}

impl Kept {
    fn continues_with(&self, next: &Self) -> bool {
        let (one, other) = (&self.table.series, &next.table.series);
        // The jobs of a sweep may land on other hosts, and only the first may have been logged. One size again is a comparison.
        let is_new_size = one.points.last().is_none_or(|last| last[0] != other.largest());
        rows(other) == 1
            && rows(one) == one.runs
            && (one.ranks, one.hosts, one.collective, one.per_process, &one.device)
                == (other.ranks, other.hosts, other.collective, other.per_process, &other.device)
            && (is_new_size || one.host_names == other.host_names)
            && (self.setup == next.setup || (is_new_size && next.setup.is_none()))
            && self.table.hosts.zip(next.table.hosts).is_none_or(|(one, other)| one == other)
            && self.table.ratio.and(next.table.ratio).is_some()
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
