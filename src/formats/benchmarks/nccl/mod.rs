//! nccl-tests and rccl-tests, in their old and new layouts. The time is the out-of-place one.

mod json;
mod rows;
mod run;
mod tables;
mod torn;

use super::numbers::{self, DecimalMarks};
use super::{Scan, debug, failure};
use crate::base::words::quoted;
use crate::formats::cells::words;
use crate::formats::text::{Text, Warnings};
use rows::{Table, names_by_shape};
use run::{Run, program_in};
use tables::Tables;

/// Each of them copies the list of ranks.
const MAX_TABLES_OF_RUN: usize = 32;

#[derive(Default)]
struct Reader {
    marks: DecimalMarks,
    tables: Tables,
    run: Run,
    table: Option<Table>,
    /// The start of a row into which a line of NCCL's log was printed.
    interrupted: Option<(usize, String)>,
    /// Whether other text has come since the last row.
    follows_text: bool,
    /// The machines that such text speaks of.
    hosts: Option<usize>,
}

pub fn read(text: &Text, marks: DecimalMarks, warnings: &mut Warnings) -> Scan {
    if let Some(found) = json::read(text, warnings) {
        return found;
    }
    let mut reader = Reader { marks, ..Reader::default() };
    for ((number, line), whole) in text.lines().zip(text.whole.lines()) {
        reader.read_line(number, line, whole);
    }
    reader.end_table();
    reader.tables.add_death(&reader.run);
    if reader.run.sweep.is_none() && reader.run.places.is_empty() && reader.run.program.is_none() {
        reader.tables.add_log(reader.run.log);
    }
    reader.tables.finish(warnings)
}

impl Reader {
    /// `whole` is the line with its prefixes, which name the host.
    fn read_line(&mut self, number: usize, line: &str, whole: &str) {
        let is_logged = debug::start_in(whole).is_some();
        if is_logged {
            self.run.log.read(whole);
        } else if let Some(failure) = failure::in_line(whole) {
            if self.table.is_some() || self.run.sweep.is_some() {
                self.run.failure.get_or_insert_with(|| failure.into());
            }
            // It may name the program, but starts no run.
            return self.read_row(number, line.strip_suffix(failure).unwrap_or(""), false);
        }
        let line = if is_logged { torn::without_log(line, &self.run) } else { line };
        let cells = words(line);
        let has = |name: &str| cells.iter().any(|word| word.trim_start_matches('#') == name);
        // A table that someone has made from a log has fewer columns, and is a plain one.
        let is_header = || {
            has("busbw")
                && has("algbw")
                && (has("size") || has("bytes"))
                && has("type")
                && (has("time") || has("cputime"))
        };
        if let Some(program) = cells.iter().find_map(|word| program_in(word)) {
            self.run.is_closed |= self.table.is_some() && line.contains("concluded");
            self.end_run();
            self.run.program = (!line.contains("concluded")).then(|| program.to_owned());
            self.run.log.read_settings(line.split_whitespace());
        } else if has("nThread") {
            self.end_run();
            if self.run.sweep.is_some() {
                // The run before this one died before its table.
                self.tables.add_death(&self.run);
                self.run = Run { program: self.run.program.take(), ..Run::default() };
            }
            self.run.read_options(line, &cells);
        } else if line.contains("Using devices") {
            self.end_run();
        } else if line.contains("Reducing maxBytes") {
            self.run.read_limit(&cells);
        } else if line.contains("Out of bounds") {
            self.read_verdict(number, line);
        } else if line.contains("Avg bus") {
            self.run.is_closed |= self.table.is_some();
            self.end_run();
        } else if has("Rank") && has("Pid") {
            if self.table.as_ref().is_some_and(|table| !table.series.points.is_empty()) {
                self.end_run();
            }
            self.run.read_rank(line, &cells);
        } else if is_header() {
            self.read_header(number, &cells);
        } else if let Some(table) = self.table.as_mut().filter(|_| has("(B)")) {
            let units = cells.iter().filter(|cell| cell.starts_with('('));
            table.per_second =
                units.filter_map(|cell| numbers::unit_in(cell)).next().unwrap_or(1e6);
        } else if ["export ", "-x ", "NCCL_"].iter().any(|start| line.starts_with(start)) {
            if self.run.is_closed {
                self.end_run();
            }
            self.run.log.read_settings(line.split_whitespace());
        } else {
            self.read_row(number, line, is_logged);
        }
    }

    fn read_verdict(&mut self, number: usize, line: &str) {
        self.flush();
        let Some(table) = &mut self.table else { return };
        self.run.is_closed = true;
        if line.contains("FAILED") {
            table.series.wrong_rows = table.series.wrong_rows.max(1);
            let said = quoted(line.trim_start_matches(['#', ' ']));
            table.series.note(
                msg!("Line {0} reports wrong elements: {1}.", number, said),
                &mut table.warnings,
            );
        }
    }

    fn read_header(&mut self, number: usize, cells: &[&str]) {
        let is_size = |word: &&str| ["size", "bytes"].contains(&word.trim_start_matches('#'));
        let size = cells.iter().position(is_size).unwrap_or(0);
        let lead = cells[..size].iter().filter(|word| **word != "#").count();
        let names = cells[size..].iter().map(|&name| name.to_owned()).collect();
        self.run.tables += 1;
        if self.run.is_closed || self.run.tables > MAX_TABLES_OF_RUN {
            self.end_run()
        } else {
            self.end_table()
        }
        self.start(Table::new(number, names, lead, true));
    }

    fn start(&mut self, table: Table) {
        self.table = Some(table);
        self.tables.found.is_recognised = true;
    }

    /// Reads what may be a row, or a part of one if `is_cut`.
    fn read_row(&mut self, number: usize, line: &str, is_cut: bool) {
        let cells = words(line);
        if cells.is_empty() {
            return;
        }
        if self.table.is_none()
            && let Some(names) = names_by_shape(&cells)
        {
            let mut table = Table::new(number, names, 0, false);
            table.series.note(
                msg!(
                    "The rows from line {0} have no header, and were read as those of nccl-tests.",
                    number
                ),
                &mut table.warnings,
            );
            self.start(table);
        }
        let Some(table) = &self.table else { return self.read_text(&cells) };
        let (number, row) = match self.interrupted.take_if(|_| !torn::starts_row(table, &cells)) {
            Some((first, start)) => (first, format!("{start} {line}")),
            None => (number, line.to_owned()),
        };
        let cells = words(&row);
        let (is_row, is_whole) =
            (table.is_row(&cells), cells.len() >= table.lead + table.names.len());
        self.flush();
        match is_row {
            true if is_cut && !is_whole => self.interrupted = Some((number, row)),
            true => self.add_row(number, &cells),
            false if !is_cut => self.read_text(&cells),
            false => {}
        }
    }

    /// A caption such as `-- 2 machine(s) --`.
    fn read_text(&mut self, cells: &[&str]) {
        self.follows_text |= cells.iter().any(|cell| cell.contains(char::is_alphanumeric));
        let is_hosts = |word: &str| {
            ["machine", "node", "host", "server"].iter().any(|name| {
                word.to_ascii_lowercase()
                    .strip_prefix(name)
                    .is_some_and(|end| end.chars().all(|c| "s():,.".contains(c)))
            })
        };
        let mut counts = cells
            .windows(2)
            .filter(|pair| is_hosts(pair[1]))
            .filter_map(|pair| pair[0].parse::<u16>().ok());
        if let Some(count) = counts.next().filter(|&count| count > 0) {
            self.hosts = counts.next().is_none().then_some(count.into());
        }
    }

    fn add_row(&mut self, number: usize, cells: &[&str]) {
        let follows_text = std::mem::take(&mut self.follows_text);
        // A run that lists its ranks and has not closed may repeat its sizes, with other lines in between.
        let may_end = self.run.is_closed || self.run.places.is_empty();
        let Some(table) = &self.table else { return };
        if table.is_left_by(cells, follows_text && may_end, self.marks) {
            let mut next = Table::new(number, table.names.clone(), table.lead, false);
            next.per_second = table.per_second;
            self.end_run();
            self.start(next);
        }
        if let Some(table) = &mut self.table {
            if table.series.points.is_empty() {
                table.hosts = self.hosts.take().or(table.hosts);
            }
            table.read(number, cells, self.marks);
            // Only what follows the last row can have ended the run.
            if cells.len() >= table.lead + table.names.len() {
                self.run.failure = None;
            }
        }
    }

    fn flush(&mut self) {
        if let Some((number, start)) = self.interrupted.take() {
            self.add_row(number, &words(&start));
        }
    }

    fn end_table(&mut self) {
        self.flush();
        if let Some(table) = self.table.take() {
            self.tables.add(table, &self.run);
            self.run.failure = None;
        }
    }

    /// Ends the run if it has a table. Until then, what is known of it is still being gathered.
    fn end_run(&mut self) {
        if self.table.is_some() {
            self.end_table();
            self.run = Run::default();
        }
    }
}
