//! What the tracer in `www/python` is asked, and what it answers. Both travel as JSON.
//!
//! A *value* is one element that depends on the inputs. Each rank numbers its own: its inputs are 0 to
//! `count − 1`, and each [`Event::Received`] and [`Event::Combine`] makes the next numbers. Ranks are
//! always those of the whole world, and lines those of the program's own text.

use crate::base::msg::Msg;
use crate::data::{Dtype, Op};
use crate::schedule::SendMode;
use serde::{Deserialize, Serialize};

/// One run of a program. The sandbox adds `text` and `modules`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// The number of ranks.
    pub ranks: usize,
    /// The elements of each.
    pub count: u64,
    /// Their type.
    pub dtype: Dtype,
    /// How they are to be combined.
    pub op: Op,
    /// The seed of the program's random numbers.
    pub seed: u32,
    /// Whether sends wait for their receives, if the scenario says so. It only limits what a receive from any source can get.
    pub is_unbuffered: Option<bool>,
    /// Which message a receive from any source gets: 0 for the earliest, 1 for the latest, and else a seeded choice.
    pub order: u32,
}

/// What a run did. With a `failure`, only `printed` means anything.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Trace {
    /// Why there is no schedule.
    pub failure: Option<Failure>,
    /// The lines that the ranks printed, each after `rank r: `.
    pub printed: Vec<String>,
    /// What works here and may not elsewhere, once for each line and kind.
    pub warnings: Vec<Warning>,
    /// The library's collectives that carried values, once for each name and line.
    pub collectives: Vec<LibraryCall>,
    /// The line of `def allreduce`.
    pub heading: usize,
    /// For `allreduce_inter`, the size of the first group.
    pub first_group: Option<usize>,
    /// Whether the program imports torch.
    pub is_torch: bool,
    /// Whether a receive from any source had several messages to choose from.
    pub had_choice: bool,
    /// What each rank did.
    pub ranks: Vec<RankTrace>,
}

/// Why a run gave no schedule.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "PythonFailure"))]
pub struct Failure {
    /// Its kind.
    pub kind: FailureKind,
    /// A sentence without its line, its capital and its full stop.
    pub why: Msg,
    /// The rank at fault.
    pub rank: Option<usize>,
    /// The line at fault.
    pub line: Option<usize>,
}

impl Failure {
    pub(super) fn new(kind: FailureKind, why: Msg) -> Self {
        Self { kind, why, rank: None, line: None }
    }

    /// That of a trace which cannot be read, or contradicts itself.
    pub(super) fn damaged() -> Self {
        Self::new(FailureKind::Exception, msg!("it changed something that tracing needs"))
    }
}

/// What kind of thing stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum FailureKind {
    /// The text does not parse or has no function to call, whatever the scenario.
    Text,
    /// The program raised an exception, or would have on real MPI.
    Exception,
    /// It does something that cannot be traced.
    NotCovered,
    /// It is past a limit.
    Limit,
    /// Its result is wrong in a way that no schedule shows: a wrong operator, factor, constant or length.
    WrongResult,
    /// The sandbox stopped it, and has the reason.
    Stopped,
    /// The tracer has a bug.
    Internal,
}

/// Something that the program should not rely on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Warning {
    /// Its line.
    pub line: Option<usize>,
    /// A sentence without its line, its capital and its full stop.
    pub why: Msg,
}

/// A call of one of the library's collectives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LibraryCall {
    /// Its name, as the program wrote it.
    pub name: String,
    /// Its line.
    pub line: usize,
    /// Whether it is an allreduce among all the ranks, which is the whole task.
    pub is_whole_task: bool,
}

/// What one rank did, in the order of its program.
#[derive(Clone, Debug, Deserialize)]
pub struct RankTrace {
    /// Its events. Messages to itself and to `PROC_NULL` have none.
    pub events: Vec<Event>,
    /// The value in each element of its result, or null for a constant or an element that was never written.
    /// A rank that waits for ever has no result, and its last event is what it waits in.
    pub output: Option<Vec<Option<usize>>>,
}

/// One thing that a rank does, written as `{"send": [to, values, padding, header, mode, line]}`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// Starts a send. A rank's sends are numbered from 0.
    Send {
        /// The receiver.
        to: usize,
        /// The values in the message, in order.
        values: Vec<usize>,
        /// Its bytes beyond one element for each value that grow with the vector: padding, or a wider type.
        padding: u32,
        /// Its bytes that do not: all those of a message without values.
        header: u32,
        /// `standard`, `buffered` or `synchronous`.
        mode: SendMode,
        /// Its line.
        line: usize,
    },
    /// Waits for the send with this number: `{"sent": 0}`.
    Sent(usize),
    /// Starts a receive. A rank's receives are numbered from 0.
    Post {
        /// The sender. For a receive from any source that nothing matches, some other rank: one that waits too, if any does.
        from: usize,
        /// The number of the sender's send that matches it, if one ever does.
        send: Option<usize>,
        /// Its line.
        line: usize,
    },
    /// Waits for the receive with this number, and makes a value for each of the message's: `{"received": 0}`.
    Received(usize),
    /// Makes the value `left[i] ⊕ right[i]` for each i in turn. Null, on one side only, is an element that was never written.
    Combine {
        /// The left operands.
        left: Vec<Option<usize>>,
        /// The right operands.
        right: Vec<Option<usize>>,
        /// Its line.
        line: usize,
    },
    /// Waits until all `members` have come to the barrier with this `id`. Making a communicator is one too.
    Barrier {
        /// The same number on all its members, and another for each barrier.
        id: usize,
        /// The ranks that meet.
        members: Vec<usize>,
        /// Its line.
        line: usize,
    },
    /// Names the events that follow, as in `{"phase": "Bcast"}`, until the next name. It may be empty.
    Phase(String),
}
