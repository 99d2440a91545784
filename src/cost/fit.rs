//! The α and the bandwidth under which an algorithm's closed form comes nearest to measured times.

use super::{Axis, Series, Worked};
use crate::error::{Error, Result};
use crate::scenario::Scenario;
use serde::Serialize;

/// A least-squares fit on relative error, so that small sizes count as much as large ones.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fit {
    /// Seconds to start a message.
    pub alpha: f64,
    /// Bytes per second; none if the size makes no difference.
    pub bandwidth: Option<f64>,
    /// Each measured time over the fitted one, less 1.
    pub residuals: Vec<f64>,
    /// The measurements.
    pub measured: Series,
    /// The closed form with the fitted constants, at the same sizes.
    pub predicted: Series,
}

impl Fit {
    /// Fits `[bytes, seconds]` under a scenario's algorithm and ranks. Combining counts as part of the transfer.
    pub fn of(scenario: &Scenario, points: &[[f64; 2]]) -> Result<Self> {
        let size = scenario.dtype.bytes() as f64;
        let places: Vec<u64> =
            points.iter().map(|[bytes, _]| (bytes / size).ceil() as u64).collect();
        // The start-ups and the bytes on the critical path, each over the time.
        let mut rows = Vec::new();
        for (&place, [bytes, seconds]) in places.iter().zip(points) {
            let form =
                Axis::Size.at(scenario, place).map(|(moved, plan)| Worked::out(&moved, &plan));
            let form = form.filter(|form| *seconds > 0.0 && form.startup.factor > 0.0);
            let form = form.ok_or_else(|| {
                Error::conflict("ranks", "a fit needs messages to be sent, and times above 0.")
            })?;
            rows.push([form.startup.factor / seconds, form.transfer.factor * bytes / seconds]);
        }
        let sum = |term: &dyn Fn(&[f64; 2]) -> f64| rows.iter().map(term).sum::<f64>();
        let (aa, ab, bb) = (sum(&|[a, _]| a * a), sum(&|[a, b]| a * b), sum(&|[_, b]| b * b));
        let (a, b, determinant) = (sum(&|[a, _]| *a), sum(&|[_, b]| *b), aa * bb - ab * ab);
        if determinant.is_nan() || determinant <= 1e-12 * aa * bb {
            return Err(Error::conflict("bytes", "a fit needs times for at least two sizes."));
        }
        let (alpha, beta) = match ((a * bb - b * ab) / determinant, (b * aa - a * ab) / determinant)
        {
            (alpha, _) if alpha < 0.0 => (0.0, b / bb),
            (_, beta) if beta < 0.0 => (a / aa, 0.0),
            both => both,
        };
        let shares: Vec<f64> = rows.iter().map(|[a, b]| alpha * a + beta * b).collect();
        let times = [
            points.iter().map(|point| Some(point[1])).collect(),
            points.iter().zip(&shares).map(|(point, share)| Some(point[1] * share)).collect(),
        ];
        let mut series = Axis::Size.series(&[scenario.clone(), scenario.clone()], &places, &times);
        Ok(Self {
            alpha,
            bandwidth: (beta > 0.0).then(|| 1.0 / beta),
            residuals: shares.iter().map(|share| 1.0 / share - 1.0).collect(),
            predicted: series.remove(1),
            measured: series.remove(0),
        })
    }
}
