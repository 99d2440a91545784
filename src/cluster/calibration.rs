//! Fits α and a bandwidth to a benchmark's times, and says how far the result can be trusted.

use crate::algorithms::Setup;
use crate::algorithms::{Accuracy, Plan};
use crate::base::Hardware;
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::words::{size, time};
use crate::cost::{self, Axis, Evaluation, NormalEquations, Series, bus_factor};
use serde::Serialize;

/// Where a closed form is not exact, schedules are followed for up to this many messages in each round.
const MAX_FOLLOWED: u64 = 500_000;
/// No timer is taken to be steadier than this.
const MIN_NOISE: f64 = 0.01;
/// A constant is determined if its term is this share of some time, and its standard error below the next.
const MIN_SHARE: f64 = 0.1;
const MAX_UNCERTAINTY: f64 = 0.5;
/// Not even two cores of one CPU pass a message sooner.
const LEAST_ALPHA: f64 = 0.1e-6;
/// A change of algorithm is only named where it cuts the squared error by this factor.
const CHANGE_GAIN: f64 = 3.0;

/// One measurement beside the fit.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "FittedPoint"))]
pub struct Point {
    /// The size per rank.
    pub bytes: f64,
    /// The measured time.
    pub seconds: f64,
    /// The fitted time.
    pub fitted: f64,
    /// The size over the measured time.
    pub algbw: f64,
    /// `algbw` scaled as nccl-tests does.
    pub busbw: f64,
}

/// A range of sizes that has a fit of its own.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Regime {
    /// Its smallest measured size.
    pub from: f64,
    /// Its largest measured size.
    pub to: f64,
    /// Seconds to start a message.
    pub alpha: f64,
    /// Bytes per second; infinite if the size makes no difference.
    pub bandwidth: f64,
    /// The root of its mean squared relative error.
    pub error: f64,
}

/// A least-squares fit on relative error, so that small sizes count as much as large ones.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Calibration {
    /// The name of the algorithm that was fitted.
    pub algorithm: &'static str,
    /// The MPI library whose choice was fitted at each size, if one was. `algorithm` is then that of the largest.
    pub library: Option<&'static str>,
    /// The number of ranks.
    pub ranks: usize,
    /// Seconds to start a message.
    pub alpha: f64,
    /// Bytes per second; infinite if the size makes no difference.
    pub bandwidth: f64,
    /// Whether the sizes determine α.
    pub determines_alpha: bool,
    /// Whether the sizes determine the bandwidth.
    pub determines_bandwidth: bool,
    /// Each measured time less the fitted one, over the measured one.
    pub residuals: Vec<f64>,
    /// The root of their mean square.
    pub error: f64,
    /// Each measurement, in the order given.
    pub points: Vec<Point>,
    /// The size at which start-ups and transfers take equally long, if both are determined.
    pub balance: Option<f64>,
    /// The ranges between which the library seems to change algorithm; one if it never does.
    pub regimes: Vec<Regime>,
    /// The first size of each regime after the first.
    pub changes: Vec<f64>,
    /// The measurements and the fit, by size, for a chart.
    pub curves: Vec<Series>,
    /// What cannot be trusted, and why.
    pub warnings: Vec<Msg>,
}

/// A measurement as `a·α + b·β ≈ c`: the start-ups, the bytes, and the time without combining, each over the time.
type Row = [f64; 3];

fn sums(rows: &[Row]) -> NormalEquations {
    let mut sums = NormalEquations::default();
    rows.iter().for_each(|&row| sums.add(row));
    sums
}

fn squared_error(
    NormalEquations { aa, ab, bb, ac, bc, cc }: NormalEquations,
    [alpha, beta]: [f64; 2],
) -> f64 {
    (alpha * alpha * aa + 2.0 * alpha * beta * ab + beta * beta * bb
        - 2.0 * (alpha * ac + beta * bc)
        + cc)
        .max(0.0)
}

/// Fits `[bytes, seconds]` under a scenario's algorithm, ranks and γ. Rows of size 0 are left out.
pub fn fit(setup: &Setup, given: &[[f64; 2]]) -> Result<Calibration> {
    let points = super::rows::checked(given)?;
    let places: Vec<u64> =
        points.iter().map(|point| (point[0] / setup.dtype.bytes() as f64).ceil() as u64).collect();
    let moved = |&place: &u64| {
        let moved = Axis::Size.moved(setup, place);
        Plan::of(&moved).map(|plan| (moved, plan))
    };
    let cases = places.iter().map(moved).collect::<Result<Vec<_>>>()?;
    let mut rows: Vec<Row> = (cases.iter().zip(&points))
        .map(|((moved, plan), [bytes, seconds])| {
            let form = Evaluation::of(moved, plan);
            [form.factors[0], form.factors[1] * bytes, seconds - form.term_seconds[2]]
                .map(|term| term / seconds)
        })
        .collect();
    if rows.iter().any(|row| row[0] == 0.0) {
        return Err(Error::conflict(
            "ranks",
            msg!("a fit needs messages to be sent, so at least 2 ranks."),
        ));
    }
    let too_few =
        || Error::invalid("series", msg!("a fit needs times for at least two sizes above 0."));
    let mut constants = sums(&rows).solve().ok_or_else(too_few)?;
    let inexact = cases.iter().filter(|(_, plan)| plan.formula.accuracy != Accuracy::Exact);
    if (1..=MAX_FOLLOWED).contains(&inexact.map(|(_, plan)| plan.schedule.work()).sum()) {
        for _ in 0..4 {
            rows = (cases.iter().zip(&points).zip(&rows))
                .map(|((case, point), &row)| {
                    along_critical_path(case, constants, point[1]).unwrap_or(row)
                })
                .collect();
            constants = sums(&rows).solve().unwrap_or(constants);
        }
    }
    let fitted = |[a, b, c]: Row| a * constants[0] + b * constants[1] + 1.0 - c;
    let residuals: Vec<f64> = rows.iter().map(|&row| 1.0 - fitted(row)).collect();
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&one, &other| points[one][0].total_cmp(&points[other][0]));
    let (sizes, sorted): (Vec<f64>, Vec<Row>) =
        order.iter().map(|&at| (points[at][0], rows[at])).unzip();
    let regimes = regimes(&sizes, &sorted, 2);
    let [determines_alpha, determines_bandwidth] = determined(&rows, constants);
    let curve = |share: &dyn Fn(usize) -> f64| {
        order.iter().map(|&at| Some(points[at][1] * share(at))).collect()
    };
    let last = sorted[sorted.len() - 1];
    let point = |(&[bytes, seconds], &row): (&[f64; 2], &Row)| {
        let algbw = bytes / seconds;
        Point {
            bytes,
            seconds,
            fitted: seconds * fitted(row),
            algbw,
            busbw: algbw * bus_factor(setup.collective, setup.ranks),
        }
    };
    let mut calibration = Calibration {
        algorithm: cases[order[order.len() - 1]].1.algorithm.name,
        library: None,
        ranks: setup.ranks,
        alpha: constants[0],
        bandwidth: 1.0 / constants[1],
        determines_alpha,
        determines_bandwidth,
        error: (residuals.iter().map(|residual| residual * residual).sum::<f64>()
            / rows.len() as f64)
            .sqrt(),
        residuals,
        points: points.iter().zip(&rows).map(point).collect(),
        balance: (determines_alpha && determines_bandwidth)
            .then(|| sizes[sizes.len() - 1] * last[0] * constants[0] / (last[1] * constants[1])),
        changes: regimes.iter().skip(1).map(|regime| regime.from).collect(),
        regimes,
        curves: Axis::Size.series(
            &[setup.clone(), setup.clone()],
            &Vec::from_iter(order.iter().map(|&at| places[at])),
            &[curve(&|_| 1.0), curve(&|at| fitted(rows[at]))],
        ),
        warnings: Vec::new(),
    };
    calibration.warnings = warnings(&calibration, &sizes);
    Ok(calibration)
}

/// The row of a schedule's own time, which near some constants is linear in them.
fn along_critical_path(
    (setup, plan): &(Setup, Plan),
    [alpha, beta]: [f64; 2],
    measured: f64,
) -> Option<Row> {
    let time = |alpha: f64, beta: f64| {
        let hardware = Hardware { alpha, bandwidth: 1.0 / beta, ..setup.hardware };
        cost::seconds(&Setup { hardware, ..setup.clone() }, plan).ok()
    };
    let (here, [more_alpha, more_beta]) =
        (time(alpha, beta)?, [measured * 1e-7, measured * 1e-7 / setup.bytes() as f64]);
    let (a, b) = (
        (time(alpha + more_alpha, beta)? - here) / more_alpha,
        (time(alpha, beta + more_beta)? - here) / more_beta,
    );
    Some([a, b, measured - (here - a * alpha - b * beta)].map(|term| term / measured))
}

fn determined(rows: &[Row], constants: [f64; 2]) -> [bool; 2] {
    let all = sums(rows);
    let noise =
        (squared_error(all, constants) / (rows.len() as f64 - 2.0).max(1.0)).sqrt().max(MIN_NOISE);
    [(0, all.bb), (1, all.aa)].map(|(which, other)| {
        let share = |row: &Row| {
            row[which] * constants[which] / (row[0] * constants[0] + row[1] * constants[1])
        };
        let uncertainty = noise * (other / all.determinant()).sqrt() / constants[which];
        // Two points fit any line, so then only a term that is nearly all of a time is known.
        let (least, most) = if rows.len() > 2 { (MIN_SHARE, MAX_UNCERTAINTY) } else { (0.9, 0.1) };
        rows.iter().any(|row| share(row) >= least) && uncertainty <= most
    })
}

/// Splits sorted rows where two fits explain them far better than one, to some depth.
fn regimes(sizes: &[f64], rows: &[Row], depth: usize) -> Vec<Regime> {
    const MIN_ROWS: usize = 3;
    let error =
        |sums: NormalEquations| sums.solve().map(|constants| squared_error(sums, constants));
    let running = |rows: &mut dyn Iterator<Item = &Row>| -> Vec<NormalEquations> {
        rows.scan(NormalEquations::default(), |sums, &row| {
            sums.add(row);
            Some(*sums)
        })
        .collect()
    };
    let (before, after, count) =
        (running(&mut rows.iter()), running(&mut rows.iter().rev()), rows.len());
    let (all, cuts) = (
        before[count - 1],
        (MIN_ROWS..=count.saturating_sub(MIN_ROWS))
            .filter(|&cut| depth > 0 && sizes[cut - 1] < sizes[cut]),
    );
    let best = cuts
        .filter_map(|cut| Some((cut, error(before[cut - 1])? + error(after[count - cut - 1])?)))
        .min_by(|one, other| one.1.total_cmp(&other.1));
    let whole = error(all).unwrap_or(0.0);
    match best {
        Some((cut, split_error))
            if whole > CHANGE_GAIN * split_error
                && whole > count as f64 * (3.0 * MIN_NOISE).powi(2) =>
        {
            [
                regimes(&sizes[..cut], &rows[..cut], depth - 1),
                regimes(&sizes[cut..], &rows[cut..], depth - 1),
            ]
            .concat()
        }
        _ => {
            let [alpha, beta] = all.solve().unwrap_or_default();
            vec![Regime {
                from: sizes[0],
                to: sizes[count - 1],
                alpha,
                bandwidth: 1.0 / beta,
                error: (whole / count as f64).sqrt(),
            }]
        }
    }
}

fn warnings(fit: &Calibration, sizes: &[f64]) -> Vec<Msg> {
    let (least, most) = (size(sizes[0] as u64), size(sizes[sizes.len() - 1] as u64));
    let warnings = [
        (
            sizes.len() < 3,
            msg!("Two points are too few to test a fit: a line goes through any two."),
        ),
        (
            !fit.determines_alpha,
            msg!(
                "These sizes cannot determine α (alpha): start-ups are too small a part of the time even at {0}. Measure smaller ones.",
                least
            ),
        ),
        (
            !fit.determines_bandwidth,
            msg!(
                "These sizes cannot determine the bandwidth: transfers are too small a part of the time even at {0}. Measure larger ones.",
                most
            ),
        ),
        (
            fit.determines_alpha && fit.alpha < LEAST_ALPHA,
            msg!(
                "No message starts in {0}, so what ran has fewer steps than {1}.",
                time(fit.alpha),
                fit.algorithm
            ),
        ),
        (
            fit.error > 0.2,
            msg!(
                "One α and one bandwidth describe these times badly: they are typically off by {0}%.",
                format!("{:.0}", fit.error * 100.0)
            ),
        ),
    ];
    warnings.into_iter().filter(|warning| warning.0).map(|warning| warning.1).collect()
}
