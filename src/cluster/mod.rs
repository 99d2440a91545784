//! What measured times say of a cluster. The page loads this on demand.

mod basis;
mod calibration;
mod causes;
mod devices;
mod diagnosis;
mod evidence;
mod facts;
mod findings;
mod given;
mod job;
mod judgement;
mod libraries;
mod limit;
mod machines;
mod modelling;
mod remarks;
mod rows;
mod standing;

pub use calibration::{Calibration, Point, Regime, fit};
pub use causes::{Cause, CauseKind};
pub use diagnosis::{Diagnosis, diagnose};
pub use facts::{Fact, Source};
pub use findings::NextStep;
pub use judgement::Health;
pub use libraries::fit_as_mpi;
pub use modelling::WhatIf;
pub use rows::Row;

use crate::base::error::{Error, Result};
use crate::cost::{Series, bus_factor};
use crate::formats;

/// A log's times for some number of ranks, as points for the cost chart; none if it has none for so many.
pub fn charted(log: &str, ranks: usize) -> Result<Option<Series>> {
    let all = formats::read(log)
        .map_err(|error| Error::invalid("measured", error.reason.clone()))?
        .series;
    let fitting = all.into_iter().filter(|series| series.ranks.is_none_or(|own| own == ranks));
    let own = fitting.min_by_key(|series| std::cmp::Reverse(series.points.len()));
    Ok(own.map(|series| {
        let busbw = |&[bytes, seconds]: &[f64; 2]| {
            [bytes, bytes / seconds * bus_factor(series.collective, ranks)]
        };
        let busbw = series.points.iter().map(busbw).collect();
        Series {
            algorithm: "measured".into(),
            title: static_msg!("Measured"),
            points: series.points,
            busbw,
            ratio: Vec::new(),
            current: None,
        }
    }))
}
