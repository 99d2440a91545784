//! Asks the tracer for runs of one program. A trace holds for one count and one order of arrival, so this chooses both.

use super::lower::{Lowered, Sizes, lower};
use super::trace::{Failure, FailureKind, Request, Trace};
use crate::algorithms::{PROGRAM, Setup, Workload};
use crate::api::prove;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::grouped;
use crate::formats::Arranged;
use crate::proof::Proof;
use crate::scenario::Scenario;
use std::sync::Arc;

/// Runs the program on the JSON of a [`Request`], and gives that of a [`Trace`]. None if the sandbox stopped it.
pub type Tracer<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// The orders of arrival that are tried where a receive from any source has a choice.
const ORDERS: u32 = 4;
/// With more ranks than this, only the earliest and the latest are.
const FEW_RANKS: usize = 6;

/// One traced run.
pub struct Run {
    pub count: u64,
    /// The trace without its events.
    pub trace: Trace,
    pub outcome: std::result::Result<Proved, Failure>,
}

/// A run's schedule and its proof.
pub struct Proved {
    pub lowered: Lowered,
    /// Not yet timed, since most are only proved.
    pub arranged: Arranged,
    /// For all the orders that were tried.
    pub proof: Proof,
    /// The schedules of the other orders.
    pub others: Vec<Arranged>,
    /// Whether this is not the first order, which was right.
    pub is_unlucky: bool,
}

impl Run {
    pub fn is_right(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|proved| proved.proof.correct)
    }

    pub fn is_even(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|proved| proved.lowered.is_even)
    }

    /// Whether it failed in a way that another count will not mend.
    pub fn is_hopeless(&self) -> bool {
        let kind = self.outcome.as_ref().err().map(|failure| failure.kind);
        kind.is_some_and(|kind| !matches!(kind, FailureKind::Exception | FailureKind::WrongResult))
    }
}

pub struct Session<'a> {
    pub tracer: Tracer<'a>,
    /// Whether the scenario has the key `buffered`. Without it a program that uses torch has no buffering.
    pub says_buffered: bool,
}

impl Session<'_> {
    /// A run with the scenario's count. Without one, with a count that the program divides evenly, so that its
    /// messages keep their proportions at any size. Failing that, the largest that is right, or else the first.
    pub fn usual(&mut self, scenario: &Scenario) -> Result<Run> {
        if let Some(count) = scenario.count {
            return self.run(scenario, count);
        }
        let ranks = scenario.ranks as u64;
        let halvable = ranks << (ranks.ilog2() - ranks.trailing_zeros());
        let mut best = self.run(scenario, ranks)?;
        let mut counts = vec![2 * ranks, halvable, 8 * ranks];
        counts.sort_unstable();
        counts.dedup();
        counts.retain(|&count| count > ranks && count * ranks <= limits::TRACED_ELEMENTS);
        for count in counts {
            if best.is_right() && best.is_even() || best.is_hopeless() {
                break;
            }
            let run = self.run(scenario, count)?;
            if run.is_hopeless() {
                break;
            } else if run.is_right() {
                best = run;
            }
        }
        Ok(best)
    }

    /// A run with one count, in an order of arrival that goes wrong if one is found.
    pub fn run(&mut self, scenario: &Scenario, count: u64) -> Result<Run> {
        let mut first = self.in_order(scenario, count, 0)?;
        for order in 1..if scenario.ranks <= FEW_RANKS { ORDERS } else { 2 } {
            if !first.trace.had_choice || !first.is_right() {
                break;
            }
            let mut run = self.in_order(scenario, count, order)?;
            match (&mut first.outcome, run.outcome) {
                (Ok(first), Ok(other)) if other.proof.correct => {
                    first.proof.ordered &= other.proof.ordered;
                    first.proof.same_bits &= other.proof.same_bits;
                    first.others.push(other.arranged);
                }
                (_, outcome) => {
                    run.outcome = outcome.map(|proved| Proved { is_unlucky: true, ..proved });
                    return Ok(run);
                }
            }
        }
        Ok(first)
    }

    /// The eager limit that a program brings with it, where the scenario has none.
    fn own_limit(&self, trace: &Trace) -> Option<u64> {
        (trace.is_torch && !self.says_buffered).then_some(0)
    }

    /// That limit as a scenario's key.
    pub fn own_key(&self, trace: &Trace) -> Option<(String, String)> {
        self.own_limit(trace).map(|largest| ("buffered".into(), largest.to_string()))
    }

    /// A run with one count and one order of arrival.
    pub fn in_order(&mut self, scenario: &Scenario, count: u64, order: u32) -> Result<Run> {
        let mut trace = self.trace(scenario, count, order);
        let buffered = self.own_limit(&trace).or(scenario.buffered);
        let sizes = Sizes {
            count,
            elements: scenario.elements,
            element_bytes: scenario.dtype.bytes() as u32,
            buffered,
        };
        let lowered = trace.failure.take().map_or_else(|| lower(&trace, sizes), Err);
        trace.ranks.clear();
        let lowered = match lowered {
            Ok(lowered) => lowered,
            Err(failure) => return Ok(Run { count, trace, outcome: Err(failure) }),
        };
        let arranged = lowered.script.untimed()?;
        let setup = Setup {
            workload: Workload { count: Some(count), shape: None, ..scenario.workload.clone() },
            algorithm: &PROGRAM,
            schedules: [Arc::new(arranged.explicit_schedule.clone())].into(),
            buffered,
            ..scenario.setup.clone()
        };
        let proof = prove(&Scenario { setup, flaw: None, run: scenario.run.clone() })?;
        let proved = Proved { lowered, arranged, proof, others: Vec::new(), is_unlucky: false };
        Ok(Run { count, trace, outcome: Ok(proved) })
    }

    fn trace(&mut self, scenario: &Scenario, count: u64, order: u32) -> Trace {
        let failed =
            |kind, why| Trace { failure: Some(Failure::new(kind, why)), ..Trace::default() };
        let ranks = scenario.ranks;
        if ranks > limits::TRACED_RANKS {
            return failed(
                FailureKind::Limit,
                msg!("the limit for Python is {0} ranks", limits::TRACED_RANKS),
            );
        } else if count > limits::LISTED_CHUNKS as u64
            || count * ranks as u64 > limits::TRACED_ELEMENTS
        {
            let why = msg!(
                "the limit for Python is {0} elements on a rank and {1} on all. Trace fewer, and give the size to cost as bytes",
                grouped(limits::LISTED_CHUNKS as u64),
                grouped(limits::TRACED_ELEMENTS)
            );
            return failed(FailureKind::Limit, why);
        }
        let is_unbuffered = self
            .says_buffered
            .then(|| scenario.buffered.is_some_and(|largest| largest < scenario.bytes()));
        let request = Request {
            ranks,
            count,
            dtype: scenario.dtype,
            op: scenario.op,
            seed: scenario.run.seed,
            is_unbuffered,
            order,
        };
        let Some(text) = serde_json::to_string(&request).ok().and_then(|text| (self.tracer)(&text))
        else {
            return failed(FailureKind::Stopped, Msg::empty());
        };
        let trace = serde_json::from_str::<Trace>(&text).ok();
        trace
            .filter(|trace| trace.failure.is_some() || trace.ranks.len() == ranks)
            .unwrap_or_else(|| Trace { failure: Some(Failure::damaged()), ..Trace::default() })
    }
}
