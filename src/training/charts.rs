//! The time of a step against the bucket size, the GPUs and the tokens.

use super::buckets::caps;
use super::model::Samples;
use super::program::Program;
use super::remarks::size;
use super::timeline::{Timeline, load};
use super::timer::{Lengths, Timer};
use super::{Cargo, Changes, Job, Parallel, Training};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::{grouped, time};
use crate::network::if_possible;
use serde::Serialize;

/// Times within this share of each other are as good as equal.
const TIE: f64 = 1e-3;
const SMALLEST_BUCKET: u64 = 1 << 16;

/// What a curve varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TrainingAxis"))]
pub enum Axis {
    /// The size at which a bucket is sent.
    Bucket,
    /// The GPUs, each with as many tokens.
    Ranks,
    /// The tokens for each GPU.
    Tokens,
}

/// A step with one thing changed.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TrainingPoint"))]
pub struct Point {
    /// Its place on the axis.
    pub at: f64,
    /// The time of the step.
    pub seconds: f64,
    /// The part in which a GPU computes.
    pub compute: f64,
    /// The keys that lead to it.
    pub changes: Changes,
    #[serde(skip)]
    load: f64,
}

/// The side of a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "LimitSide"))]
pub enum Side {
    /// Larger values.
    Above,
    /// Smaller values.
    Below,
}

/// Where the collectives take as long as the computing that can hide them.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "HidingLimit"))]
pub struct Limit {
    /// Its place on the axis.
    pub at: f64,
    /// The side on which the network keeps up.
    pub hidden: Side,
}

/// The time of a step along one axis.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TrainingCurve"))]
pub struct Curve {
    /// What varies.
    pub axis: Axis,
    /// In rising order. Those that take too long to simulate are left out.
    pub points: Vec<Point>,
    /// The position of the scenario's own point. PyTorch's default bucket stands at 25 MiB.
    pub current: usize,
    /// The position of the fastest bucket size.
    pub best: Option<usize>,
    /// Where communication stops being hidden, if that is within the curve.
    pub limit: Option<Limit>,
    /// What it shows, in words.
    pub summary: Msg,
}

/// A step that has been timed, and the timer for its neighbours.
pub struct Charter<'a, 'b> {
    pub training: &'a Training,
    pub timer: &'a mut Timer<'b>,
    /// The scenario's own point, which is yet to be placed on an axis.
    pub own: Point,
    program: Program,
    lengths: Lengths,
}

fn point(training: &Training, job: &Job, program: &Program, lengths: &Lengths) -> Option<Point> {
    let lengths = lengths.of(program)?;
    Some(Point {
        at: 0.0,
        seconds: Timeline::of(program, &lengths, training.late).seconds,
        compute: program.compute(),
        changes: Vec::new(),
        load: load(program, &lengths, job),
    })
}

impl<'a, 'b> Charter<'a, 'b> {
    /// Times the step itself. Progress leaves room for so much `later` work.
    pub fn new(training: &'a Training, timer: &'a mut Timer<'b>, later: u64) -> Result<Self> {
        let program = Program::of(&training.model, &training.job);
        let lengths = timer.step(training, &program, later)?;
        let own = point(training, &training.job, &program, &lengths).expect("the step was timed");
        Ok(Self { training, timer, own, program, lengths })
    }

    fn own_at(&self, at: f64, changes: Changes) -> Point {
        Point { at, changes, ..self.own }
    }

    /// The step of another scenario, if it is valid and can be timed within the allowance.
    pub fn other(&mut self, other: &Training) -> Result<Option<Point>> {
        let program = Program::of(&other.model, &other.job);
        let lengths =
            if_possible(self.timer.more(other, &[&program], Lengths::default()).map(Some))?;
        Ok(lengths.and_then(|lengths| point(other, &other.job, &program, &lengths)))
    }

    /// The points of other jobs that have the same groups, with the scenario's own among them.
    fn points(&mut self, own: Point, jobs: Vec<(f64, Job, Changes)>) -> Result<Vec<Point>> {
        let training = self.training;
        let programs: Vec<_> =
            jobs.iter().map(|job| Program::of(&training.model, &job.1)).collect();
        let lengths =
            self.timer.more(training, &Vec::from_iter(&programs), self.lengths.clone())?;
        let points = jobs.into_iter().zip(&programs).filter_map(|((at, job, changes), program)| {
            Some(Point { at, changes, ..point(training, &job, program, &lengths)? })
        });
        Ok(with_own(points.collect(), own))
    }

    /// None where nothing is sent in buckets.
    pub fn by_bucket(&mut self) -> Result<Option<Curve>> {
        let (job, requests) = (&self.training.job, &self.program.requests);
        let gradients = requests.iter().filter(|request| request.carries == Cargo::Gradients);
        let total: u64 = gradients.map(|request| request.bytes).sum();
        if job.parallel.shards_weights() || total == 0 {
            return Ok(None);
        }
        let with = |bucket| Job { bucket, ..job.clone() };
        let changes = |job: &Job| vec![("parallel", Some(job.spelled(false)))];
        let place = caps(job.bucket)[1].clamp(1, total) as f64;
        let sizes = (SMALLEST_BUCKET.ilog2()..total.ilog2()).map(|bits| (1 << bits, 1 << bits));
        let jobs = sizes
            .chain([(total, u64::MAX)])
            .map(|(at, cap): (u64, u64)| (at as f64, with(Some(cap)), changes(&with(Some(cap)))));
        let points = self.points(self.own_at(place, changes(job)), jobs.collect())?;
        let current = position(&points, place);
        let least = points.iter().map(|point| point.seconds).fold(f64::INFINITY, f64::min);
        // Of sizes that tie, the one nearest to the scenario's is the best.
        let tied = (0..points.len()).filter(|&at| points[at].seconds <= least * (1.0 + TIE));
        let best = tied.min_by_key(|at| at.abs_diff(current)).unwrap_or(current);
        let limit = crossing(&points, place, job, Side::Above)
            .map(|[_, hidden]| Limit { at: hidden.at, hidden: Side::Above });
        let fastest = match &points[best] {
            _ if best == current => msg!("No other bucket size is faster."),
            point if point.at == total as f64 => {
                msg!("One bucket is fastest, at {0}.", time(point.seconds))
            }
            point => msg!(
                "Buckets of {0} are fastest, at {1}.",
                size(point.at as u64),
                time(point.seconds)
            ),
        };
        let summary = match limit {
            Some(limit) => fastest.then(msg!(
                "Below {0}, start-ups cost so much that the network does not keep up.",
                size(limit.at as u64)
            )),
            None => fastest,
        };
        Ok(Some(Curve { axis: Axis::Bucket, points, current, best: Some(best), limit, summary }))
    }

    pub fn by_tokens(&mut self) -> Result<Curve> {
        let job = &self.training.job;
        let changes = |tokens: f64| vec![("tokens", Some(tokens.to_string()))];
        let own = self.own_at(job.tokens, changes(job.tokens));
        // The axis stays put while the tokens move within it, and reaches the limit wherever that is.
        let even = own.load * job.tokens;
        let even = if even > 0.0 && job.overlap { even } else { job.tokens };
        let [low, high] =
            if job.samples == Samples::Images { [1.0, 1024.0] } else { [256.0, 65_536.0] };
        let low = job.tokens.min(even / 2.0).min(low).max(1.0).log2().floor() as u32;
        let high =
            job.tokens.max(even * 2.0).max(high).min(limits::TOKENS as f64).log2().ceil() as u32;
        let places =
            (low..high).flat_map(|bits| [1u64 << bits, (3 << bits) / 2]).chain([1 << high]);
        let mut places: Vec<_> = places.collect();
        places.dedup();
        let jobs = places.into_iter().map(|tokens| {
            let tokens = tokens as f64;
            (tokens, Job { tokens, ..job.clone() }, changes(tokens))
        });
        let points = self.points(own, jobs.collect())?;
        // The time that can hide the collectives is linear in the tokens.
        let limit = crossing(&points, job.tokens, job, Side::Above).map(|[exposed, hidden]| {
            let [from, to] = [exposed, hidden].map(|point| point.load.recip());
            let at = exposed.at + (hidden.at - exposed.at) * (1.0 - from) / (to - from);
            Limit { at, hidden: Side::Above }
        });
        let summary = match limit.map(|limit| (job.samples, grouped(limit.at.round() as u64))) {
            Some((Samples::Tokens, count)) => {
                msg!("The network keeps up from {0} tokens a GPU.", count)
            }
            Some((Samples::Images, count)) => {
                msg!("The network keeps up from {0} images a GPU.", count)
            }
            None => without_limit(&points, job),
        };
        let summary =
            if job.ranks == 1 { msg!("One GPU sends nothing.") } else { qualified(summary, job) };
        let current = position(&points, job.tokens);
        Ok(Curve { axis: Axis::Tokens, points, current, best: None, limit, summary })
    }

    /// The step on so many GPUs, unless the topology, a late rank or a slow link rules them out.
    fn on(&mut self, ranks: usize) -> Result<Option<Point>> {
        let changes = vec![("ranks", Some(ranks.to_string()))];
        let Ok(other) = self.training.with(&changes) else { return Ok(None) };
        Ok(self.other(&other)?.map(|point| Point { at: ranks as f64, changes, ..point }))
    }

    /// The search for its limit has as large an allowance as its points.
    pub fn by_ranks(&mut self) -> Result<Curve> {
        let (job, allowance) = (&self.training.job, self.timer.allowance);
        let most = (4 * job.ranks).next_power_of_two().clamp(4096, limits::RANKS);
        // Blocks of GPUs stay whole.
        let block = job.tensor * if job.parallel == Parallel::Hsdp { job.shard } else { 1 };
        let (mut points, mut ranks) = (Vec::new(), block >> block.trailing_zeros());
        while ranks <= most {
            if ranks != job.ranks {
                points.extend(self.on(ranks)?);
            }
            ranks *= 2;
        }
        let place = job.ranks as f64;
        let own = self.own_at(place, vec![("ranks", Some(job.ranks.to_string()))]);
        let points = with_own(points, own);
        self.timer.allowance = allowance;
        let (limit, summary) = match crossing(&points, place, job, Side::Below) {
            Some(pair) => {
                let (ranks, summary) =
                    self.first_exposed(pair.map(|point| point.at as usize), block)?;
                (Some(Limit { at: ranks as f64, hidden: Side::Below }), summary)
            }
            None => (None, without_limit(&points, job)),
        };
        let (current, summary) = (position(&points, place), qualified(summary, job));
        Ok(Curve { axis: Axis::Ranks, points, current, best: None, limit, summary })
    }

    /// Bisects between two numbers of GPUs. Beyond one node, it counts whole nodes.
    fn first_exposed(
        &mut self,
        [mut hidden, mut exposed]: [usize; 2],
        block: usize,
    ) -> Result<(usize, Msg)> {
        let unit = self.training.nodes.whole.filter(|&node| hidden >= node).unwrap_or(1).max(block);
        loop {
            let middle = hidden.midpoint(exposed) / unit * unit;
            let [from, to] = [hidden, exposed].map(|ranks| grouped(ranks as u64));
            if middle <= hidden {
                return Ok((exposed, msg!("The network stops keeping up at {0} GPUs.", to)));
            }
            match self.on(middle)? {
                Some(point) if point.load > 1.0 => exposed = middle,
                Some(_) => hidden = middle,
                None => {
                    return Ok((
                        exposed,
                        msg!("The network keeps up at {0} GPUs, but not at {1}.", from, to),
                    ));
                }
            }
        }
    }
}

fn with_own(mut points: Vec<Point>, own: Point) -> Vec<Point> {
    points.retain(|point| point.at != own.at);
    points.insert(position(&points, own.at), own);
    points
}

fn position(points: &[Point], at: f64) -> usize {
    points.partition_point(|point| point.at < at)
}

/// The neighbours between which the network starts or stops keeping up, in the order of the axis. Of
/// several such pairs it is the nearest that leads from the point at `place` to the other state.
fn crossing<'a>(
    points: &'a [Point],
    place: f64,
    job: &Job,
    hidden: Side,
) -> Option<[&'a Point; 2]> {
    let is_hidden = |point: &Point| point.load <= 1.0;
    let (current, wanted) =
        (position(points, place), [hidden == Side::Below, hidden == Side::Above]);
    let pair = |at: usize| [&points[at], &points[at + 1]];
    let crosses = |pair: &[&Point; 2]| job.overlap && pair.map(is_hidden) == wanted;
    match is_hidden(&points[current]) == wanted[0] {
        true => (current..points.len() - 1).map(pair).find(crosses),
        false => (0..current).rev().map(pair).find(crosses),
    }
}

fn without_limit(points: &[Point], job: &Job) -> Msg {
    match points.iter().filter(|point| point.load <= 1.0).count() {
        _ if points.len() < 2 => msg!("No other point can be worked out for this machine."),
        _ if !job.overlap => msg!("Overlap is off, so nothing is hidden."),
        0 => msg!("The network keeps up nowhere on this curve."),
        hidden if hidden == points.len() => {
            msg!("The network keeps up with the gradients all along this curve.")
        }
        _ => msg!("The network keeps up on only a part of this curve."),
    }
}

/// Keeping up says nothing of the collectives that no computing can hide.
fn qualified(summary: Msg, job: &Job) -> Msg {
    let never_hidden = [
        (job.tensor > 1, msg!("The allreduces of tensor parallelism are exposed everywhere.")),
        (
            job.parallel == Parallel::Zero1,
            msg!("The allgather of the weights is exposed everywhere."),
        ),
    ];
    let applies = never_hidden.into_iter().filter(|each| each.0 && job.overlap);
    applies.fold(summary, |summary, each| summary.then(each.1))
}
