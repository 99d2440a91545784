//! Measured times, from the logs of benchmarks and from plain tables. Columns are found by their names.

mod busbw;
mod debug;
mod digest;
mod failure;
mod header;
mod imb;
mod measurements;
mod nccl;
mod no_rows;
mod numbers;
mod osu;
mod private;
mod rates;
mod table;
mod unit;

pub use debug::{Clues, Quoted};
pub use digest::read as read_digest;
pub use measurements::{Measurements, Tool};
pub use no_rows::{explain as explain_no_rows, what_to_run};
pub use rates::names_rates;
pub use table::read as read_table;

use super::cells::words;
use super::text::{Text, WarningKind, Warnings};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::base::words::quoted;
use crate::schedule::Collective;
use numbers::{DecimalMarks, RowError};

/// What one tool's reader has found.
#[derive(Default)]
struct Scan {
    series: Vec<Measurements>,
    /// Reduce-scatters and allgathers with their warnings, which are read if the file has no allreduce.
    halves: Vec<(Measurements, Warnings)>,
    /// The other benchmarks that were seen.
    others: Vec<Msg>,
    is_recognised: bool,
}

impl Scan {
    /// Whether to read the table whose header is on this line, given what its title said.
    fn is_wanted(
        &mut self,
        is_allreduce: Option<bool>,
        line: usize,
        warnings: &mut Warnings,
    ) -> bool {
        self.is_recognised = true;
        if is_allreduce.is_none() {
            warnings.add(msg!(
                "The table at line {0} has no title, and was assumed to be an allreduce.",
                line
            ));
        }
        is_allreduce != Some(false)
    }

    fn settle_halves(&mut self, warnings: &mut Warnings) {
        let has_allreduce = !self.series.is_empty();
        for (series, own) in std::mem::take(&mut self.halves) {
            if has_allreduce || series.points.is_empty() {
                let is_gathered = series.collective == Collective::Allgather;
                self.skip_benchmark(quoted_name(if is_gathered {
                    "all_gather"
                } else {
                    "reduce_scatter"
                }));
            } else {
                warnings.append(own);
                self.series.push(series);
            }
        }
    }

    fn skip_benchmark(&mut self, name: Msg) {
        if self.others.len() < 8 && !self.others.contains(&name) {
            self.others.push(name);
        }
    }
}

fn quoted_name(name: &str) -> Msg {
    Msg::verbatim(quoted(name))
}

/// The columns of a table whose rows are all numbers.
#[derive(Clone, Copy)]
struct Columns {
    count: usize,
    size: usize,
    time: usize,
    per_second: f64,
    wrong: Option<usize>,
    /// Words before the header that no rule took for a prefix. The rows have as many.
    lead: usize,
}

impl Columns {
    /// Reads a line if it is one of the table's rows.
    fn read(
        self,
        (number, line): (usize, &str),
        marks: DecimalMarks,
        series: &mut Measurements,
        warnings: &mut Warnings,
    ) {
        let all = words(line);
        let cells = all.get(self.lead..).unwrap_or_default();
        let Some(Ok(bytes)) = cells
            .get(self.size)
            .filter(|_| cells.len() > 1 || self.count > 1)
            .map(|cell| numbers::whole(cell))
        else {
            return;
        };
        let point = match cells.get(self.time).map(|cell| marks.decimal(cell)) {
            _ if ["time-out", "out-of-mem", "int-overflow"]
                .iter()
                .any(|end| line.contains(end)) =>
            {
                Err(RowError::Other(msg!("the benchmark gave up on that size.")))
            }
            Some(Err(why)) => Err(why),
            Some(Ok(time))
                if series.points.last().is_some_and(|last| {
                    is_stray(*last, [bytes, time / self.per_second], cells[self.time])
                }) =>
            {
                Err(RowError::Other(msg!(
                    "it is cut short, or is not a row of the table above it."
                )))
            }
            Some(Ok(time)) if cells.len() == self.count => Ok([bytes, time / self.per_second]),
            _ => Err(RowError::Other(msg!(
                "it has {0}, and the header names {1}.",
                plural!(cells.len(), "{0} column", "{0} columns"),
                self.count
            ))),
        };
        if let Some(cell) =
            self.wrong.and_then(|at| cells.get(at)).filter(|cell| is_wrong(cell) && point.is_ok())
        {
            series.note_wrong(number, cell, warnings);
        }
        series.push(number, point, warnings);
    }
}

/// Sizes rise down a table, and times are printed with decimals.
fn is_stray(last: [f64; 2], [bytes, seconds]: [f64; 2], time: &str) -> bool {
    !time.contains(['.', ',']) && (bytes < last[0] || seconds < last[1] / 3.0)
}

fn is_wrong(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("fail")
        || cell.replace(',', ".").parse::<f64>().is_ok_and(|count| count > 0.0)
}

/// The format and the allreduce tables of a benchmark's log; none if it is no tool's.
pub fn read_log(
    text: &Text,
    warnings: &mut Warnings,
) -> Option<Result<(&'static str, Vec<Measurements>)>> {
    type Reader = fn(&Text, DecimalMarks, &mut Warnings) -> Scan;
    let readers: [(Tool, Reader); 3] =
        [(Tool::NcclTests, nccl::read), (Tool::Osu, osu::read), (Tool::Imb, imb::read)];
    let marks = DecimalMarks::of(text);
    let mut all = Scan::default();
    for (tool, reader) in readers {
        let mut found = reader(text, marks, warnings);
        found.series.retain(|series| !series.points.is_empty());
        found.series.iter_mut().for_each(|series| series.tool = Some(tool));
        found.halves.iter_mut().for_each(|(series, _)| series.tool = Some(tool));
        all.halves.append(&mut found.halves);
        all.series.append(&mut found.series);
        all.others.append(&mut found.others);
        all.is_recognised |= found.is_recognised;
    }
    all.settle_halves(warnings);
    all.series.sort_by_key(|series| series.line);
    let format = all.series.first().map(Measurements::format);
    let others = (!all.others.is_empty()).then(|| Msg::joined(all.others, ", "));
    let Some(format) = format else {
        let why = match (warnings.first_skipped(), others) {
            _ if !all.is_recognised => return None,
            (_, None) if no_rows::has_failure(text) => no_rows::explain(text)?,
(Some(skipped), _) => msg!("it has no allreduce row that can be read. {0}", skipped),
(None, None) => match read_table(text, warnings) {
Ok(series) => return Some(Ok(("table", series))),
Err(_) => no_rows::explain(text).filter(|_| !text.whole.contains("Avg bus")).unwrap_or_else(|| msg!(
"it has the heading of a benchmark, but no allreduce rows. Paste the whole log, without any prefix on its lines."
)),
},
            (None, Some(others)) => msg!("it has no Allreduce section, only {0}.", others),
        };
        return Some(Err(text.error(why)));
    };
    if let Some(others) = others {
        warnings.add(msg!("Tables that are not of an allreduce were left out: {0}.", others));
    }
    note_gaps(&all.series, warnings);
    Some(Ok((format, all.series)))
}

fn note_gaps(all: &[Measurements], warnings: &mut Warnings) {
    let empty: usize = all.iter().map(|series| series.zero_size_rows).sum();
    if empty > 0 {
        warnings.add(msg!("Rows of size 0 send no data, and were left out: {0}.", empty));
    }
    match all.iter().find(|series| series.ranks.is_none()).map(|series| series.ranks_hint) {
        Some(Some(hint)) => warnings.add_as(
            WarningKind::UnknownRanks,
            msg!(
                "The table does not give the number of ranks. The text around it suggests {0}.",
                hint
            ),
        ),
        Some(None) => warnings.add_as(
            WarningKind::UnknownRanks,
            msg!("The table does not give the number of ranks. Give it as ranks."),
        ),
        None => {}
    }
}

/// The whole number after any of some words, as in `-np 8`, `--ntasks=8` or `#processes = 8`.
fn number_after(line: &str, names: &[&str]) -> Option<usize> {
    let mut words = line
        .split(|c: char| c.is_whitespace() || "=:,;|#\"(".contains(c))
        .filter(|word| !word.is_empty());
    words.find(|word| names.iter().any(|name| word.eq_ignore_ascii_case(name)))?;
    words.next()?.parse().ok().filter(|number| (1..=crate::base::limits::RANKS).contains(number))
}
