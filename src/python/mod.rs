//! A student's Python as a schedule. The tracer in `www/python` runs the program on symbols, and this reads its trace.

mod lower;
mod session;
pub mod trace;

pub use session::Tracer;

use crate::algorithms::{Setup, Workload};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::lab::{self, Examination};
use crate::proof::Problem;
use crate::scenario::{Attachments, Pairs, Prepared, Scenario};
use crate::schedule::{Collective, ExplicitSchedule, Split};
use serde::Serialize;
use session::{Proved, Run, Session};
use std::sync::Arc;
use trace::{Failure, FailureKind, LibraryCall, Warning};

/// The most ranks on a program's cost curve.
const CHARTED_RANKS: usize = 16;

/// What a check found for one number of ranks. With neither an examination nor a failure, the program is
/// for two groups and there was one rank.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "PythonCheck"))]
pub struct Check {
    /// The verdict: for the first count that is wrong, or else for the one that is scored.
    pub examination: Option<Examination>,
    /// Why there is none.
    pub failure: Option<Failure>,
    /// The elements per rank of the run that the other fields are about.
    pub count: u64,
    /// What it printed.
    pub printed: Vec<String>,
    /// What it should not rely on.
    pub warnings: Vec<Warning>,
    /// The collectives that it left to the library.
    pub collectives: Vec<LibraryCall>,
}

/// Traces a program for a scenario, and attaches its schedules. With `is_charted`, also for other numbers of ranks.
pub fn attach(
    prepared: &mut Prepared,
    is_charted: bool,
    tracer: Tracer,
) -> Result<Option<Failure>> {
    let (scenario, mut session) = begin(prepared, tracer)?;
    let run = session.usual(&scenario)?;
    let (mut warnings, count) = (run.trace.warnings.clone(), run.count);
    let is_open = scenario.count.is_none() && run.is_right();
    let proved = match run.outcome {
        Ok(proved) => proved,
        Err(failure) => return Ok(Some(failure)),
    };
    warnings.extend(warnings_of(&proved));
    let mut notes: Vec<_> =
        warnings.into_iter().map(|Warning { line, why }| sentence(line, why)).collect();
    if scenario.elements != count {
        let elements = plural!(count, "{0} element", "{0} elements");
        notes.push(msg!(
            "The program was traced with {0}, and its messages are scaled to the size.",
            elements
        ));
    }
    if proved.lowered.has_barriers {
        notes.push(msg!("Its barriers, and the calls that make communicators, are checked for deadlock and cost nothing."));
    }
    let mut schedules = schedules_of(proved);
    if is_open {
        // A proof that names no count should not pass a program that drops a remainder.
        let uneven = session.in_order(&scenario, 2 * scenario.ranks as u64 + 1, 0)?;
        match uneven.outcome {
            Ok(proved) => schedules.extend(schedules_of(proved)),
            Err(Failure { kind: FailureKind::Stopped | FailureKind::Limit, .. }) => {
                notes
                    .push(msg!("It was too much work to trace it with other numbers of elements."));
            }
            Err(Failure { line, why, .. }) => {
                let elements = plural!(uneven.count, "{0} element", "{0} elements");
                notes.push(sentence(line, msg!("with {0}, {1}", elements, why)));
            }
        }
    }
    for ranks in (2..=CHARTED_RANKS).filter(|&ranks| is_charted && ranks != scenario.ranks) {
        // Its curve ends where it stops working.
        let Ok(Run { outcome: Ok(proved), .. }) = session.usual(&on_a_switch(&scenario, ranks)?)
        else {
            break;
        };
        schedules.push(Arc::new(proved.arranged.timed().explicit_schedule));
    }
    prepared.pairs.extend(session.own_key(&run.trace));
    prepared.attachments.notes.extend(notes);
    prepared.attach_program(vec![Attachments { schedules, ..Attachments::default() }]);
    Ok(None)
}

/// Proves a program for one number of ranks at several counts, and scores it. `counts` replaces the usual ones.
pub fn check(mut pairs: Pairs, counts: &[u64], tracer: Tracer) -> Result<Check> {
    let (scenario, mut session) = begin(&Prepared::read(pairs.clone())?, tracer)?;
    let mut scored = match counts.first() {
        Some(&count) => session.run(&scenario, count)?,
        None => session.usual(&scenario)?,
    };
    if scenario.ranks == 1
        && scored.outcome.is_err()
        && !scored.is_hopeless()
        && session.run(&on_a_switch(&scenario, 2)?, 2)?.trace.first_group.is_some()
    {
        return Ok(Check::default());
    }
    let (mut ordered, mut same_bits, mut warnings) = (true, true, Vec::new());
    let mut collectives = Vec::new();
    let mut note = |run: &Run| {
        warnings.extend(run.trace.warnings.iter().cloned());
        if let Ok(proved) = &run.outcome {
            collectives.extend(proved.lowered.collectives.iter().cloned());
            warnings.extend(warnings_of(proved));
            (ordered, same_bits) =
                (ordered && proved.proof.ordered, same_bits && proved.proof.same_bits);
        }
    };
    note(&scored);
    let mut right_at = None;
    for count in
        if counts.is_empty() { uneven_counts(scenario.ranks as u64) } else { counts.to_vec() }
    {
        if scored.is_right() && count != scored.count {
            let run = session.in_order(&scenario, count, 0)?;
            note(&run);
            right_at = (!run.is_right()).then_some(scored.count);
            if !run.is_right() || !counts.is_empty() && run.is_even() && !scored.is_even() {
                scored = run;
            }
        }
    }
    let ranks = scenario.ranks as u64;
    if let Some(count) = right_at.filter(|count| count % ranks == 0 && scored.count % ranks != 0) {
        let elements = plural!(count, "{0} element", "{0} elements");
        let why = msg!(
            "it is right with {0}, which the ranks divide evenly, so look at what becomes of a remainder",
            elements
        );
        warnings.push(Warning { line: None, why });
    }
    pairs.extend(session.own_key(&scored.trace));
    let Run { count, trace, outcome } = scored;
    let check = Check { count, printed: trace.printed, warnings, collectives, ..Check::default() };
    let proved = match outcome {
        Ok(proved) => proved,
        Err(failure) => return Ok(Check { failure: Some(failure), ..check }),
    };
    let mut examination =
        lab::examine_arranged(&proved.lowered.script, proved.arranged.timed(), pairs)?;
    (examination.ordered, examination.same_bits) = (ordered, same_bits);
    for finding in &mut examination.findings {
        // A rank that does nothing has no operation to point at.
        finding.line.get_or_insert(trace.heading);
        name_elements(&mut finding.problem, &proved.lowered.script.rules[0], count);
    }
    Ok(Check { examination: Some(examination), ..check })
}

/// A program has no chunks of its own, so a problem in one of several also names its elements.
fn name_elements(problem: &mut Problem, split: &Split, count: u64) {
    let Some(chunk) = problem.chunk.filter(|_| (2..count).contains(&(split.chunks() as u64)))
    else {
        return;
    };
    let [first, last] = [split.start(count, chunk), split.start(count, chunk + 1) - 1];
    let elements = if first == last {
        msg!("element {0}", first)
    } else {
        msg!("elements {0} to {1}", first, last)
    };
    problem.message =
        msg!("rank {0}, chunk {1} ({2}): {3}", problem.rank, chunk, elements, problem.what);
}

/// Counts that the ranks do not divide: every remainder for a few ranks, and the least and the greatest for more.
fn uneven_counts(ranks: u64) -> Vec<u64> {
    match ranks {
        ..=4 => (2 * ranks + 1..=3 * ranks).chain([13]).collect(),
        5..=8 => vec![2 * ranks + 1, 3 * ranks - 1],
        _ => vec![2 * ranks + 1],
    }
}

fn begin<'a>(prepared: &Prepared, tracer: Tracer<'a>) -> Result<(Scenario, Session<'a>)> {
    let scenario = prepared.scenario()?;
    if scenario.collective != Collective::Allreduce {
        return Err(Error::conflict(
            "collective",
            msg!("a Python program is an allreduce. Leave collective out."),
        ));
    }
    let given = prepared.pairs.iter().rfind(|(key, _)| key == "buffered");
    Ok((
        scenario,
        Session { tracer, says_buffered: given.is_some_and(|(_, text)| !text.trim().is_empty()) },
    ))
}

/// The same data on another number of ranks, which the scenario's own network may not have room for.
fn on_a_switch(scenario: &Scenario, ranks: usize) -> Result<Scenario> {
    let plain = Scenario::parse([])?;
    let workload = Workload { ranks, ids: None, root: 0, ..scenario.workload.clone() };
    let setup = Setup { workload, buffered: scenario.buffered, ..plain.setup };
    Ok(Scenario { setup, flaw: None, run: scenario.run.clone() })
}

fn schedules_of(proved: Proved) -> Vec<Arc<ExplicitSchedule>> {
    let all = [proved.arranged].into_iter().chain(proved.others);
    all.map(|arranged| Arc::new(arranged.timed().explicit_schedule)).collect()
}

fn warnings_of(proved: &Proved) -> impl Iterator<Item = Warning> + use<> {
    let why = msg!(
        "its receives from any source can get their messages in several orders, and this one goes wrong"
    );
    proved
        .lowered
        .warnings
        .clone()
        .into_iter()
        .chain(proved.is_unlucky.then_some(Warning { line: None, why }))
}

fn sentence(line: Option<usize>, why: Msg) -> Msg {
    let placed = line.map_or(why.clone(), |line| msg!("line {0}: {1}", line, why));
    Msg::joined([placed.capitalised(), Msg::verbatim(".")], "")
}
