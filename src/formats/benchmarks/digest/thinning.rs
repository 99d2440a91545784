//! The rows of a long table that go into a link.

use super::Row;
use std::collections::BTreeSet;

/// Links hold 64 KiB.
const MAX_ROWS: usize = 400;
const SLOWEST_ROWS: usize = 40;

/// Keeps the ends, each column's peak and the rows furthest below it, and an even sample of the rest.
pub fn thinned(rows: Vec<Row>) -> Vec<Row> {
    if rows.len() <= MAX_ROWS {
        return rows;
    }
    let mut kept = BTreeSet::new();
    for column in 0..2 {
        let timed =
            rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.0, row.1[column]?)));
        let timed = Vec::from_iter(timed);
        let peak = timed.iter().map(|(_, bytes, seconds)| bytes / seconds).fold(0.0, f64::max);
        let floor = timed.iter().map(|row| row.2).fold(f64::INFINITY, f64::min);
        let mut keep_highest = |count: usize, score: &dyn Fn(f64, f64) -> f64| {
            let mut scored = Vec::from_iter(
                timed.iter().map(|&(at, bytes, seconds)| (score(bytes, seconds), at)),
            );
            scored.sort_by(|one, other| other.0.total_cmp(&one.0));
            kept.extend(scored.iter().take(count).map(|row| row.1));
        };
        keep_highest(1, &|bytes, _| bytes);
        keep_highest(1, &|bytes, _| -bytes);
        keep_highest(1, &|_, seconds| seconds);
        keep_highest(1, &|_, seconds| -seconds);
        keep_highest(1, &|bytes, seconds| bytes / seconds);
        keep_highest(SLOWEST_ROWS, &|bytes, seconds| seconds / (floor + bytes / peak));
    }
    let rest = Vec::from_iter((0..rows.len()).filter(|at| !kept.contains(at)));
    let room = MAX_ROWS - kept.len();
    kept.extend(
        (0..room).map(|step| rest[(step as u64 * rest.len() as u64 / room as u64) as usize]),
    );
    kept.into_iter().map(|at| rows[at]).collect()
}
