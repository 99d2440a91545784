//! The α and the bandwidth under which an algorithm's closed form comes nearest to measured times.

use super::{Axis, Evaluation, Series};
use crate::algorithms::Setup;
use crate::base::error::{Error, Result};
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
    pub fn of(setup: &Setup, points: &[[f64; 2]]) -> Result<Self> {
        let size = setup.dtype.bytes() as f64;
        let places: Vec<u64> =
            points.iter().map(|[bytes, _]| (bytes / size).ceil() as u64).collect();
        // The start-ups and the bytes on the critical path, each over the time.
        let mut rows = Vec::new();
        for (&place, [bytes, seconds]) in places.iter().zip(points) {
            let form =
                Axis::Size.at(setup, place).map(|(moved, plan)| Evaluation::of(&moved, &plan));
            let form = form.filter(|form| *seconds > 0.0 && form.factors[0] > 0.0);
            let form = form.ok_or_else(|| {
                Error::conflict(
                    "ranks",
                    msg!("a fit needs messages to be sent, and times above 0."),
                )
            })?;
            rows.push([form.factors[0] / seconds, form.factors[1] * bytes / seconds]);
        }
        let mut sums = NormalEquations::default();
        rows.iter().for_each(|&[a, b]| sums.add([a, b, 1.0]));
        let [alpha, beta] = sums.solve().ok_or_else(|| {
            Error::conflict("bytes", msg!("a fit needs times for at least two sizes."))
        })?;
        let shares: Vec<f64> = rows.iter().map(|[a, b]| alpha * a + beta * b).collect();
        let times = [
            points.iter().map(|point| Some(point[1])).collect(),
            points.iter().zip(&shares).map(|(point, share)| Some(point[1] * share)).collect(),
        ];
        let mut series = Axis::Size.series(&[setup.clone(), setup.clone()], &places, &times);
        Ok(Self {
            alpha,
            bandwidth: (beta > 0.0).then(|| 1.0 / beta),
            residuals: shares.iter().map(|share| 1.0 / share - 1.0).collect(),
            predicted: series.remove(1),
            measured: series.remove(0),
        })
    }
}

/// The sums that least squares needs for rows `a·α + b·β ≈ c`.
#[derive(Clone, Copy, Default)]
pub(crate) struct NormalEquations {
    pub aa: f64,
    pub ab: f64,
    pub bb: f64,
    pub ac: f64,
    pub bc: f64,
    pub cc: f64,
}

impl NormalEquations {
    pub fn add(&mut self, [a, b, c]: [f64; 3]) {
        (self.aa, self.ab, self.bb) = (self.aa + a * a, self.ab + a * b, self.bb + b * b);
        (self.ac, self.bc, self.cc) = (self.ac + a * c, self.bc + b * c, self.cc + c * c);
    }

    pub fn determinant(self) -> f64 {
        self.aa * self.bb - self.ab * self.ab
    }

    /// `[α, β]`, neither below 0; none if the rows cannot tell them apart.
    pub fn solve(self) -> Option<[f64; 2]> {
        let Self { aa, ab, bb, ac, bc, .. } = self;
        let determinant =
            Some(self.determinant()).filter(|&determinant| determinant > 1e-12 * aa * bb)?;
        Some(match [(ac * bb - bc * ab) / determinant, (bc * aa - ac * ab) / determinant] {
            [alpha, _] if alpha < 0.0 => [0.0, (bc / bb).max(0.0)],
            [_, beta] if beta < 0.0 => [(ac / aa).max(0.0), 0.0],
            both => both,
        })
    }
}
