//! The prediction along an axis of the cost chart.

use super::predict::{Expected, predict};
use crate::algorithms::{Setup, forced_algo};
use crate::base::error::Result;
use crate::cost::{Axis, Chart, Series};
use serde::Serialize;

/// What a healthy machine measures against size or ranks.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PredictedChart {
    /// A chart whose one series is the likely time.
    pub chart: Chart,
    /// The range of times as an outline: along its low end, and back along its high end.
    pub time: Vec<[f64; 2]>,
    /// The same for busbw.
    pub busbw: Vec<[f64; 2]>,
}

/// Predicts at the places of the cost chart. Numbers of ranks that the topology has no room for are left out.
pub fn predicted_chart(setup: &Setup, axis: Axis) -> Result<PredictedChart> {
    let (own, unit, forced) = (predict(setup)?.expected, axis.unit(setup), forced_algo(setup));
    let mut series = Series {
        algorithm: "predicted".into(),
        title: static_msg!("Predicted"),
        points: Vec::new(),
        busbw: Vec::new(),
        ratio: Vec::new(),
        current: Some(own.seconds),
    };
    let (mut time, mut busbw) = (Vec::new(), Vec::new());
    for count in axis.places(setup, 3) {
        let (moved, at) = (axis.moved(setup, count), count as f64 * unit);
        let Ok(Some(machine)) = moved.machine() else { continue };
        let there = Expected::of(&machine, setup.collective, moved.bytes() as f64, forced);
        series.points.push([at, there.seconds]);
        series.busbw.push([at, there.busbw]);
        let middle = time.len() / 2;
        for (outline, [low, high]) in
            [(&mut time, [there.low, there.high]), (&mut busbw, there.busbw_range)]
        {
            outline.insert(middle, [at, high]);
            outline.insert(middle, [at, low]);
        }
    }
    let chart = Chart {
        series: vec![series],
        lower_bound: Vec::new(),
        crossovers: Vec::new(),
        beyond: Vec::new(),
        current: axis.current(setup) as f64 * unit,
    };
    Ok(PredictedChart { chart, time, busbw })
}
