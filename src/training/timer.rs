//! Times each distinct collective of a step once.

use super::program::{Program, Request};
use super::{Group, TimedBy, Training};
use crate::algorithms::{self, Plan, Setup, Workload, placed_ranks};
use crate::api::predict;
use crate::base::error::{Code, Error, Result};
use crate::cost;
use crate::network::{Budget, MILLISECOND, Progress, least_effort};
use crate::schedule::Collective;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// The work that the step itself may take before sizes are interpolated.
const FOR_A_STEP: u64 = 4000 * MILLISECOND;

const MOST_KEPT: usize = 512;

/// The latest simulations, each as a hash of its question and its time. They only spare work.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Timings(Vec<(f64, f64)>);

/// It has 64 bits in wasm too, where the tables' own hash has 32 and would mix questions up.
fn hash(question: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(question)
}

/// A group and its collective.
type Kind = (Group, Collective);

/// The times of some sizes of each kind.
#[derive(Clone, Default)]
pub struct Lengths {
    times: BTreeMap<(usize, usize, u64), f64>,
    /// Whether some sizes of the step itself were not timed.
    pub is_rough: bool,
}

impl Lengths {
    fn key((group, collective): Kind, bytes: u64) -> (usize, usize, u64) {
        (group as usize, collective as usize, bytes)
    }

    fn has(&self, request: &Request) -> bool {
        self.times.contains_key(&Self::key((request.group, request.collective), request.bytes))
    }

    /// A size that was not timed lies on the line between its neighbours, if it has both.
    fn at(&self, request: &Request) -> Option<f64> {
        let key = |bytes| Self::key((request.group, request.collective), bytes);
        let (&(.., below), &early) = self.times.range(key(0)..=key(request.bytes)).next_back()?;
        let (&(.., above), &late) = self.times.range(key(request.bytes)..=key(u64::MAX)).next()?;
        let share = (request.bytes - below) as f64 / (above - below).max(1) as f64;
        Some(early + share * (late - early))
    }

    /// The time of each of a program's requests.
    pub fn of(&self, program: &Program) -> Option<Vec<f64>> {
        program.requests.iter().map(|request| self.at(request)).collect()
    }
}

pub struct Timer<'a> {
    pub timings: Timings,
    /// The work that may still be spent on what is optional.
    pub allowance: u64,
    budget: Budget<'a>,
}

impl<'a> Timer<'a> {
    pub fn new(timings: Timings, progress: Progress<'a>) -> Self {
        Self { timings, allowance: 0, budget: Budget::new(1, progress) }
    }

    /// The times of a step's own collectives. Progress leaves room for so much `later` work.
    pub fn step(&mut self, training: &Training, program: &Program, later: u64) -> Result<Lengths> {
        let (kinds, mut lengths) = (sizes(&[program], &Lengths::default()), Lengths::default());
        let mut chosen = Vec::new();
        for (kind, sizes) in &kinds {
            let subject = Subject::of(training, *kind)?;
            let effort = subject.effort(sizes[sizes.len() - 1])?;
            // Where NCCL has a prediction, that can stand in for the small end.
            let least = if training.has_floor { 1 } else { 2 };
            let timed = spread(sizes, (FOR_A_STEP / kinds.len() as u64 / effort).max(least));
            self.budget.total += effort * timed.len() as u64;
            lengths.is_rough |= timed.len() < sizes.len();
            chosen.push((subject, sizes[0], timed));
        }
        self.budget.total += later;
        for (subject, smallest, sizes) in chosen {
            let mut insert =
                |bytes, seconds| lengths.times.insert(Lengths::key(subject.kind, bytes), seconds);
            for &bytes in &sizes {
                let seconds = self.time(&subject, bytes, u64::MAX)?.unwrap_or(f64::INFINITY);
                insert(bytes, seconds);
                if sizes.len() == 1 && smallest < bytes {
                    let scaled = seconds * smallest as f64 / bytes as f64;
                    insert(smallest, subject.predicted(smallest)?.max(scaled));
                }
            }
        }
        Ok(lengths)
    }

    /// Adds to what is `known` as many of some programs' sizes as the allowance gives.
    pub fn more(
        &mut self,
        training: &Training,
        programs: &[&Program],
        mut known: Lengths,
    ) -> Result<Lengths> {
        let kinds = sizes(programs, &known);
        for (done, (kind, sizes)) in kinds.iter().enumerate() {
            let subject = Subject::of(training, *kind)?;
            let effort = subject.effort(sizes[sizes.len() - 1])?;
            // Half is left for what comes after, unless both ends need it.
            let share = self.allowance / (kinds.len() - done) as u64;
            let count = (share / 2 / effort).max((share / effort).min(2));
            for bytes in spread(sizes, count) {
                let before = self.budget.spent;
                let seconds = self.time(&subject, bytes, self.allowance)?;
                known.times.extend(seconds.map(|seconds| (Lengths::key(*kind, bytes), seconds)));
                self.allowance =
                    self.allowance.saturating_sub(effort.max(self.budget.spent - before));
            }
        }
        Ok(known)
    }

    /// None if it takes more work than `allowance`.
    fn time(&mut self, subject: &Subject, bytes: u64, allowance: u64) -> Result<Option<f64>> {
        let training = subject.training;

        if training.timed_by == TimedBy::Prediction {
            return subject.predicted(bytes).map(Some);
        }
        let question = (hash((subject.hash, bytes)) >> 11) as f64;
        let kept = &mut self.timings.0;
        let seconds = match kept.iter().position(|timing| timing.0 == question) {
            Some(at) => Some(kept.remove(at).1),
            None => self.work_out(subject, bytes, allowance)?,
        };
        let kept = &mut self.timings.0;
        kept.extend(seconds.map(|seconds| (question, seconds)));
        kept.drain(..kept.len().saturating_sub(MOST_KEPT));
        let floor = if training.has_floor { subject.predicted(bytes)? } else { 0.0 };
        Ok(seconds.map(|seconds| seconds.max(floor)))
    }

    fn work_out(&mut self, subject: &Subject, bytes: u64, allowance: u64) -> Result<Option<f64>> {
        let (setup, plan) = subject.planned(bytes)?;
        if subject.training.timed_by == TimedBy::Network {
            return self.budget.time(&setup, &plan, allowance).map_err(with_remedy);
        }
        let effort = textbook_effort(&setup, &plan);
        if effort > allowance {
            return Ok(None);
        }
        self.budget.spend(effort)?;
        cost::time(&setup, &plan).map(Some)
    }
}

fn with_remedy(error: Error) -> Error {
    let remedy =
        msg!("The algorithm nccl on a healthy gpu needs no simulation, nor does timing=textbook.");
    match error.code {
        Code::Limit => Error::limit("ranks", error.reason.clone().then(remedy)),
        _ => error,
    }
}

fn textbook_effort(setup: &Setup, plan: &Plan) -> u64 {
    let is_followed = plan.schedule.can_be_tracked() && cost::must_follow(setup, plan);
    if is_followed { least_effort(plan) } else { 1000 + setup.ranks as u64 }
}

/// The distinct sizes of each kind that are not yet known, in rising order.
fn sizes(programs: &[&Program], known: &Lengths) -> Vec<(Kind, Vec<u64>)> {
    let mut kinds = Vec::<(Kind, Vec<u64>)>::new();
    let requests = programs.iter().flat_map(|program| &program.requests);
    for request in requests.filter(|request| !known.has(request)) {
        match kinds.iter_mut().find(|kind| kind.0 == (request.group, request.collective)) {
            Some((_, sizes)) => sizes.push(request.bytes),
            None => kinds.push(((request.group, request.collective), vec![request.bytes])),
        }
    }
    for (_, sizes) in &mut kinds {
        sizes.sort_unstable();
        sizes.dedup();
    }
    kinds
}

/// Up to `count` of some sizes, evenly by position and with both ends. A single one is the largest.
fn spread(sizes: &[u64], count: u64) -> Vec<u64> {
    let (last, count) = (sizes.len() as u64 - 1, count.min(sizes.len() as u64));
    (0..count).rev().map(|back| sizes[(last - back * last / (count - 1).max(1)) as usize]).collect()
}

/// One kind of collective on one machine.
struct Subject<'a> {
    training: &'a Training,
    kind: Kind,
    group: Setup,
    hash: u64,
}

impl<'a> Subject<'a> {
    fn of(training: &'a Training, (group, collective): Kind) -> Result<Self> {
        training.check(group, collective)?;
        let (machine, members) = (&training.machine, training.job.members(group));
        let how = (members, collective as usize, training.timed_by as usize);
        let hash = self::hash((&machine.pairs, machine.attachments.to_bytes(), how));
        let alone = training.alone(group, collective)?.setup;
        Ok(Self { training, kind: (group, collective), group: alone, hash })
    }

    fn alone(&self, bytes: u64) -> Setup {
        let elements = bytes / self.group.dtype.bytes() as u64;
        Setup {
            workload: Workload { elements, ..self.group.workload.clone() },
            ..self.group.clone()
        }
    }

    fn predicted(&self, bytes: u64) -> Result<f64> {
        Ok(predict(&self.alone(bytes))?.expected.seconds)
    }

    /// For the simulator, all the groups run at once on the whole network, so that they share its links.
    fn planned(&self, bytes: u64) -> Result<(Setup, Plan)> {
        let (alone, whole) = (self.alone(bytes), &self.training.scenario.setup);
        let plan = Plan::of(&alone)?;
        if alone.ranks == whole.ranks || self.training.timed_by != TimedBy::Network {
            return Ok((alone, plan));
        }
        let (members, (topology, seats)) =
            (self.training.job.members(self.kind.0), placed_ranks(whole)?);
        let ranks = Vec::from_iter(members.positions(whole.ranks).map(|at| seats[at].1));
        let (stride, tiers) = (members.stride, topology.tiers().len());
        let schedule = plan.schedule.in_groups(
            &ranks,
            move |group, card| card * stride + group % stride,
            |tier| Some(tier.min(tiers.checked_sub(1)?)),
        );
        // NCCL's choice for the whole machine says nothing of a group's pace, so it has the usual one.
        let (algorithm, options) = algorithms::choose("ring")?;
        let workload = Workload { elements: alone.elements, ..whole.workload.clone() };
        Ok((
            Setup { workload, ..whole.with_algorithm(algorithm, options) },
            Plan { schedule, ..plan },
        ))
    }

    /// The least work of timing one size.
    fn effort(&self, bytes: u64) -> Result<u64> {
        if self.training.timed_by == TimedBy::Prediction {
            return Ok(1);
        }
        let alone = self.alone(bytes);
        let (plan, groups) = (Plan::of(&alone)?, self.training.job.ranks / alone.ranks);
        Ok(match self.training.timed_by {
            TimedBy::Network => least_effort(&plan).saturating_mul(groups as u64),
            _ => textbook_effort(&alone, &plan),
        })
    }
}
