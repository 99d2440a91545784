//! Rows into which NCCL has printed lines of its own log.

use super::rows::{Table, names_by_shape};
use super::run::Run;
use crate::formats::benchmarks::debug;

/// The cells that may end a row's first part, to which a host's name is then joined.
const LAST_CELLS: [&str; 8] = ["-1", "sum", "prod", "min", "max", "avg", "none", "N/A"];

/// The part of a row in a line that has `host:pid:thread [device] NCCL INFO …` in it.
pub fn without_log<'a>(line: &'a str, run: &Run) -> &'a str {
    let Some(start) = debug::start_in(line) else { return "" };
    let before =
        line[..start].split(':').next().filter(|before| before.len() < start).unwrap_or("");
    let last = before.rsplit(' ').next().unwrap_or("");
    if before.len() > last.len() {
        let hosts =
            run.places.values().take(64).map(|place| place.host.split('.').next().unwrap_or(""));
        let host =
            hosts.filter(|host| !host.is_empty() && last.ends_with(host)).map(str::len).max();
        let cell =
            LAST_CELLS.iter().find(|cell| last.starts_with(**cell)).map_or(0, |cell| cell.len());
        let row = &before[..before.len() - host.unwrap_or(last.len() - cell)];
        if !row.trim().is_empty() {
            return row;
        }
    }
    // Or a whole row follows the log's text.
    let cells: Vec<&str> = line[start..].split_whitespace().collect();
    let row = (0..cells.len()).find(|&at| names_by_shape(&cells[at..]).is_some());
    row.map_or("", |at| &line[cells[at].as_ptr() as usize - line.as_ptr() as usize..])
}

/// Whether these cells start a row, rather than go on with one. A time of `29591` and a rate of `0.00` do not.
pub fn starts_row(table: &Table, cells: &[&str]) -> bool {
    table.is_row(cells)
        && cells.get(table.lead + 2).is_none_or(|kind| kind.starts_with(char::is_alphabetic))
}
