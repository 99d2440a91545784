//! A log's measurements by size.

use crate::api::Expected;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::words::grouped;
use crate::cost::bus_factor;
use crate::formats::Measurements;
use serde::Serialize;

const MAX_POINTS: usize = 10_000;

/// One size of a log.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "DiagnosedRow"))]
pub struct Row {
    /// The size per rank.
    pub bytes: f64,
    /// The measured time; the shortest, where the size was run several times.
    pub seconds: f64,
    /// Its busbw.
    pub busbw: f64,
    /// The busbw of the same size in place, where the log has one.
    pub in_place_busbw: Option<f64>,
    /// What a healthy machine measures, where the machine is known.
    pub expected: Option<Expected>,
}

/// The points of a size above 0, unless one of them is no measurement.
pub fn checked(given: &[[f64; 2]]) -> Result<Vec<[f64; 2]>> {
    let points: Vec<[f64; 2]> = given.iter().copied().filter(|point| point[0] != 0.0).collect();
    if points.len() > MAX_POINTS {
        let why = msg!("the limit for a fit is {0} points.", grouped(MAX_POINTS as u64));
        return Err(Error::limit("series", why));
    }
    let is_wrong = |[bytes, seconds]: &&[f64; 2]| {
        !((1.0..=limits::BYTES as f64).contains(bytes) && (1e-15..1e15).contains(seconds))
    };
    match points.iter().find(is_wrong) {
        None => Ok(points),
        Some([bytes, seconds]) => Err(Error::invalid(
            "series",
            msg!("[{0}, {1}] is not a size up to 1 TiB and a time above 0.", bytes, seconds),
        )),
    }
}

fn fastest_by_size(given: &[[f64; 2]]) -> Result<Vec<[f64; 2]>> {
    let mut points = checked(given)?;
    points.sort_by(|one, other| one[0].total_cmp(&other[0]).then(one[1].total_cmp(&other[1])));
    points.dedup_by_key(|point| point[0]);
    Ok(points)
}

/// The rows of a log from its smallest size. There is at least one.
pub fn rows_of(series: &Measurements, ranks: usize) -> Result<Vec<Row>> {
    let (factor, in_place) =
        (bus_factor(series.collective, ranks), fastest_by_size(&series.in_place)?);
    let row = |[bytes, seconds]: [f64; 2]| {
        let twin = in_place.binary_search_by(|point| point[0].total_cmp(&bytes)).ok();
        Row {
            bytes,
            seconds,
            busbw: bytes / seconds * factor,
            in_place_busbw: twin.map(|at| bytes / in_place[at][1] * factor),
            expected: None,
        }
    };
    let rows: Vec<Row> = fastest_by_size(&series.points)?.into_iter().map(row).collect();
    if rows.is_empty() {
        return Err(Error::invalid("series", msg!("it has no time for a size above 0.")));
    }
    Ok(rows)
}

/// The row with the best busbw.
pub fn peak(rows: &[Row]) -> &Row {
    rows.iter().fold(&rows[0], |best, row| if row.busbw > best.busbw { row } else { best })
}

/// The best of the largest sizes, since noise only slows a run.
pub fn plateau(rows: &[Row]) -> &Row {
    peak(largest(rows))
}

/// The rows from an eighth of the largest size on.
pub fn largest(rows: &[Row]) -> &[Row] {
    &rows[rows.partition_point(|row| row.bytes * 8.0 < rows[rows.len() - 1].bytes)..]
}
