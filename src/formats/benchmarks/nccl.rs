//! nccl-tests and rccl-tests, in their old and new layouts. The time is the out-of-place one.

use super::numbers::{self, DecimalMarks};
use super::{Measurements, Scan, is_wrong, number_after, quoted_name};
use crate::base::math::all_but_one;
use crate::base::msg::Msg;
use crate::formats::cells::words;
use crate::formats::text::{Text, Warnings};
use std::collections::BTreeSet;

const OPERATORS: [&str; 7] = ["sum", "prod", "min", "max", "avg", "mulsum", "none"];

/// What the lines before a table say of its run.
#[derive(Default)]
struct Run {
    program: Option<String>,
    ranks: BTreeSet<usize>,
    has_groups: bool,
    hosts: BTreeSet<String>,
}

struct Table {
    /// The names of its columns, from `size` on.
    names: Vec<String>,
    lead: usize,
    per_second: f64,
    series: Measurements,
    /// What it is instead of an allreduce.
    other: Option<Msg>,
    /// `[algbw, busbw]` of its fastest row.
    peak: [f64; 2],
}

pub fn read(text: &Text, marks: DecimalMarks, warnings: &mut Warnings) -> Scan {
    let (mut found, mut run, mut table) = (Scan::default(), Run::default(), None::<Table>);
    // The start of a row into which a line of NCCL's log was printed.
    let mut interrupted: Option<(usize, String)> = None;
    for (number, line) in text.lines() {
        let (line, is_cut) = without_log(line, &run);
        let cells = words(line);
        let program = cells.iter().find_map(|word| {
            word.rsplit('/').next()?.trim_end_matches("_mpi").strip_suffix("_perf")
        });
        let has = |name: &str| cells.iter().any(|word| word.trim_start_matches('#') == name);
        let is_header = has("busbw") && has("algbw") && (has("size") || has("bytes"));
        let ends_table = is_header
            || program.is_some()
            || has("nThread")
            || line.contains("Avg bus")
            || line.contains("Using devices");
        if ends_table && let Some(ended) = table.take() {
            finish(ended, &run, &mut found, warnings);
            run = if is_header { run } else { Run::default() };
        }
        if let Some(program) = program {
            run.program = (!line.contains("concluded")).then(|| program.to_owned());
        } else if line.contains("Out of bounds") && line.contains("FAILED") {
            warnings.add(msg!(
                "Line {0} reports wrong elements: {1}.",
                number,
                crate::base::words::quoted(line.trim_start_matches(['#', ' ']))
            ));
        } else if has("Rank") && has("Pid") {
            run.has_groups |= number_after(line, &["Group"]).is_some();
            let rank = cells
                .iter()
                .skip_while(|word| !word.ends_with("Rank"))
                .nth(1)
                .and_then(|rank| rank.parse::<u16>().ok());
            run.ranks
                .extend(rank.map(usize::from).filter(|_| number_after(line, &["Group"]).is_none()));
            run.hosts.extend(
                cells.iter().skip_while(|word| **word != "on").nth(1).map(|&host| host.to_owned()),
            );
        } else if is_header {
            let size = cells
                .iter()
                .position(|word| ["size", "bytes"].contains(&word.trim_start_matches('#')))
                .unwrap_or(0);
            let lead = cells[..size].iter().filter(|word| **word != "#").count();
            table = Some(Table::new(
                number,
                cells[size..].iter().map(|&name| name.to_owned()).collect(),
                lead,
            ));
            found.is_recognised = true;
        } else if let Some(table) = table.as_mut().filter(|_| has("(B)")) {
            table.per_second = cells
                .iter()
                .filter(|cell| cell.starts_with('('))
                .find_map(|cell| numbers::unit_in(cell))
                .unwrap_or(1e6);
        } else {
            if table.is_none()
                && let Some(names) = names_by_shape(&cells)
            {
                warnings.add(msg!(
                    "The rows from line {0} have no header, and were read as those of nccl-tests.",
                    number
                ));
                (table, found.is_recognised) = (Some(Table::new(number, names, 0)), true);
            }
            let Some(table) = table.as_mut().filter(|_| !cells.is_empty()) else { continue };
            let (number, row) = match interrupted.take() {
                Some((first, start)) if !table.is_row(&cells) => (first, format!("{start} {line}")),
                Some((first, start)) => {
                    table.read(first, &words(&start), marks, warnings);
                    (number, line.to_owned())
                }
                None => (number, line.to_owned()),
            };
            match is_cut
                && words(&row).len() < table.lead + table.names.len()
                && table.is_row(&words(&row))
            {
                true => interrupted = Some((number, row)),
                false => table.read(number, &words(&row), marks, warnings),
            }
        }
    }
    if let Some(mut ended) = table {
        if let Some((number, start)) = interrupted {
            ended.read(number, &words(&start), marks, warnings);
        }
        finish(ended, &run, &mut found, warnings);
    }
    found
}

/// The part of a row in a line that may have `host:pid:thread [device] NCCL INFO …` in it, and whether it has.
fn without_log<'a>(line: &'a str, run: &Run) -> (&'a str, bool) {
    let Some(start) = line.find("NCCL INFO").or_else(|| line.find("NCCL WARN")) else {
        return (line, false);
    };
    let before =
        line[..start].split(':').next().filter(|before| before.len() < start).unwrap_or("");
    // The host's name may be joined to the last cell.
    let host =
        run.hosts.iter().take(64).filter(|host| before.ends_with(&**host)).map(String::len).max();
    let last = before.rsplit(' ').next().unwrap_or("");
    let name =
        host.unwrap_or_else(|| if last.starts_with("-1") { last.len() - 2 } else { last.len() });
    if !before[..before.len() - name].trim().is_empty() {
        return (&before[..before.len() - name], true);
    }
    // Or a whole row follows the log's text.
    let cells: Vec<&str> = line[start..].split_whitespace().collect();
    let row = (0..cells.len()).find(|&at| names_by_shape(&cells[at..]).is_some());
    (row.map_or("", |at| &line[cells[at].as_ptr() as usize - line.as_ptr() as usize..]), true)
}

/// The columns of a row that was pasted without its header.
fn names_by_shape(cells: &[&str]) -> Option<Vec<String>> {
    let [size, count, _, operator, next, _, _, ..] = cells else { return None };
    (size.parse::<u64>().is_ok() && count.parse::<u64>().is_ok() && OPERATORS.contains(operator))
        .then(|| {
            let has_root = *next == "-1" || [9, 13].contains(&cells.len());
            let half = ["time", "algbw", "busbw", if has_root { "#wrong" } else { "error" }];
            let names = ["size", "count", "type", "redop"]
                .into_iter()
                .chain(has_root.then_some("root"))
                .chain(half)
                .chain(half);
            names.map(String::from).collect()
        })
}

impl Table {
    fn new(line: usize, names: Vec<String>, lead: usize) -> Self {
        Self {
            // The first layout, whose size is called bytes, has milliseconds and no line of units.
            per_second: if names[0].ends_with("bytes") { 1e3 } else { 1e6 },
            names,
            lead,
            series: Measurements::new(line, None),
            other: None,
            peak: [0.0; 2],
        }
    }

    fn is_row(&self, cells: &[&str]) -> bool {
        let cells = cells.get(self.lead..).unwrap_or_default();
        cells.first().is_some_and(|size| numbers::whole(size).is_ok())
            && cells.get(1).is_none_or(|count| numbers::whole(count).is_ok())
    }

    fn read(
        &mut self,
        number: usize,
        cells: &[&str],
        marks: DecimalMarks,
        warnings: &mut Warnings,
    ) {
        if !self.is_row(cells) {
            return;
        }
        let named = || self.names.iter().zip(&cells[self.lead..]);
        let cell =
            |wanted: &str| named().find(|(name, _)| name.ends_with(wanted)).map(|(_, cell)| *cell);
        let is_reduced =
            self.names.iter().any(|name| name.ends_with("op")) && cell("op") != Some("none");
        if !is_reduced || cell("root").is_some_and(|root| root.parse::<u32>().is_ok()) {
            self.other = Some(if is_reduced {
                quoted_name("reduce")
            } else {
                let quote = || Msg::verbatim("\"");
                Msg::joined([quote(), msg!("a collective that reduces nothing"), quote()], "")
            });
            return;
        }
        let required = |wanted| cell(wanted).ok_or_else(|| msg!("it is cut short."));
        let decimal = |wanted| marks.decimal(required(wanted)?);
        let point = decimal("time").and_then(|time| {
            // Without the next cell, the time itself may have lost digits.
            required("algbw")?;
            Ok([numbers::whole(cells[self.lead])?, time / self.per_second])
        });
        if let (Ok(algbw), Ok(busbw)) = (decimal("algbw"), decimal("busbw"))
            && algbw > self.peak[0]
        {
            self.peak = [algbw, busbw];
        }
        if let (Ok([bytes, seconds]), Ok(algbw @ 0.1..)) = (&point, decimal("algbw"))
            && !(0.5..2.0).contains(&(bytes / seconds / 1e9 / algbw))
            && cell("cputime").is_none()
        {
            warnings.add(msg!("In line {0}, the size divided by the time does not match the algbw. Check its columns and units.", number));
        }
        let is_bad = |(name, cell): &(&String, &&str)| {
            (name.ends_with("wrong") && is_wrong(cell)) || cell.ends_with('*')
        };
        if let Some((_, cell)) = named().find(is_bad) {
            self.series.note_wrong(number, cell, warnings);
        }
        self.series.push(number, point, warnings);
    }
}

fn finish(table: Table, run: &Run, found: &mut Scan, warnings: &mut Warnings) {
    let Table { mut series, peak: [algbw, busbw], .. } = table;
    series.ranks =
        run.ranks.last().map(|last| if run.has_groups { run.ranks.len() } else { last + 1 });
    series.hosts = Some(run.hosts.len())
        .filter(|&hosts| hosts > 0 && series.ranks == Some(run.ranks.len()) && !run.has_groups);
    // busbw is algbw × 2(P−1)/P for an allreduce, and less for the others. Both have two decimals.
    let fits = |ranks: usize| (algbw * 2.0 * all_but_one(ranks) - busbw).abs() <= 0.016;
    let is_other = algbw > 0.1 && busbw < 0.97 * algbw && series.ranks != Some(1) && busbw > 0.0;
    let is_pairwise =
        algbw > 0.1 && fits(2) && series.ranks.is_some_and(|ranks| ranks > 2) && !run.has_groups;
    let named = run.program.as_deref().filter(|&program| program != "all_reduce").map(quoted_name);
    let unnamed = table
        .other
        .or(is_other.then(|| quoted_name("reduce_scatter")))
        .or(is_pairwise.then(|| quoted_name("sendrecv")));
    // A command line further up may belong to another run, so the rows have the last word.
    if let Some(other) =
        unnamed.map(|unnamed| named.clone().unwrap_or(unnamed)).or(named.filter(|_| algbw <= 0.1))
    {
        return found.skip_benchmark(other);
    }
    let implied: Vec<usize> = if algbw > 0.1 {
        (2..=4096).filter(|&ranks| fits(ranks)).take(2).collect()
    } else {
        Vec::new()
    };
    match (series.ranks, &implied[..]) {
        (None, &[only]) => series.ranks_hint = Some(only),
        (Some(listed), &[only]) if listed != only => {
            warnings.add(msg!("The table at line {0} lists {1} ranks, but its busbw implies {2}, so that number was used.", series.line, listed, only));
            (series.ranks, series.hosts) = (Some(only), None);
        }
        _ => {}
    }
    let rows = |series: &Measurements| series.points.len() + series.zero_size_rows;
    match found.series.last_mut() {
        Some(last)
            if rows(&series) == 1 && rows(last) == last.runs && last.ranks == series.ranks =>
        {
            last.points.append(&mut series.points);
            last.zero_size_rows += series.zero_size_rows;
            (last.wrong_rows, last.runs) = (last.wrong_rows + series.wrong_rows, last.runs + 1);
        }
        _ => found.series.push(series),
    }
}
