//! One table of times, with what its log says of the run.

use super::numbers;
use crate::base::msg::Msg;
use crate::base::words::quoted;
use crate::formats::text::{WarningKind, Warnings};
use crate::schedule::Collective;
use serde::{Deserialize, Serialize};

/// Notes travel in links, and a diagnosis repeats them.
const MAX_NOTES: usize = 12;

/// The benchmark that wrote a log.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Tool {
    /// nccl-tests or rccl-tests.
    NcclTests,
    /// The OSU micro-benchmarks.
    Osu,
    /// The Intel MPI Benchmarks.
    Imb,
}

/// One table of times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Measurements {
    /// The benchmark; none for a plain table.
    pub tool: Option<Tool>,
    /// What was timed: an allreduce, or nccl-tests' reduce-scatter or allgather.
    pub collective: Collective,
    /// The ranks, where the table lists them or its bus bandwidth shows them.
    pub ranks: Option<usize>,
    /// The ranks that the table or the text around it implies, where they are not listed.
    pub ranks_hint: Option<usize>,
    /// The machines that the ranks ran on, where it says.
    pub hosts: Option<usize>,
    /// `[bytes, seconds]` in the file's order, without the rows of size 0.
    pub points: Vec<[f64; 2]>,
    /// `[bytes, seconds]` of the in-place column, where there is one.
    pub in_place: Vec<[f64; 2]>,
    /// The GPU's name as the log prints it. Where ranks differ, the commonest.
    pub device: Option<String>,
    /// The GPUs that one thread drives: nccl-tests' `nGpus`. Its `nThread` threads launch side by side, as processes do.
    pub per_process: Option<usize>,
    /// The hosts that are listed, in the order of their first ranks.
    pub host_names: Vec<String>,
    /// Each rank's host, numbered in that order. Empty unless every rank is listed.
    pub host_of_rank: Vec<usize>,
    /// The device numbers of the first host's ranks.
    pub devices: Vec<usize>,
    /// The telling lines of NCCL's own log, one for each fact, without addresses and host names.
    pub log_lines: Vec<String>,
    /// The line that ended the run early, without addresses and host names.
    pub failure: Option<String>,
    /// The reader's warnings about this table.
    pub notes: Vec<Msg>,
    /// The rows of size 0.
    pub zero_size_rows: usize,
    /// The rows in which the benchmark found wrong elements; 1 if only its summary reports them.
    pub wrong_rows: usize,
    /// The runs that it was put together from.
    pub runs: usize,
    /// The line on which it starts.
    pub line: usize,
}

impl Default for Measurements {
    fn default() -> Self {
        Self {
            tool: None,
            collective: Collective::Allreduce,
            ranks: None,
            ranks_hint: None,
            hosts: None,
            points: Vec::new(),
            in_place: Vec::new(),
            device: None,
            per_process: None,
            host_names: Vec::new(),
            host_of_rank: Vec::new(),
            devices: Vec::new(),
            log_lines: Vec::new(),
            failure: None,
            notes: Vec::new(),
            zero_size_rows: 0,
            wrong_rows: 0,
            runs: 0,
            line: 0,
        }
    }
}

impl Measurements {
    pub(super) fn new(line: usize, ranks: Option<usize>) -> Self {
        Self { line, ranks, runs: 1, ..Self::default() }
    }

    /// Adds a row, or says why not.
    pub(super) fn push(
        &mut self,
        line: usize,
        point: numbers::Read<[f64; 2]>,
        warnings: &mut Warnings,
    ) {
        let skipped = match point {
            Ok([0.0, _]) => return self.zero_size_rows += 1,
            Ok([bytes, seconds]) if seconds > 0.0 => return self.points.push([bytes, seconds]),
            Ok(_) => msg!("Line {0} was skipped: its time is 0.", line),
            Err(why) => msg!("Line {0} was skipped: {1}", line, Msg::from(why)),
        };
        // Half the room is left for what is found at the table's end.
        if self.notes.len() < MAX_NOTES / 2 {
            self.keep_note(skipped.clone());
        }
        warnings.add_as(WarningKind::SkippedLine, skipped);
    }

    pub(super) fn note_wrong(&mut self, line: usize, cell: &str, warnings: &mut Warnings) {
        self.wrong_rows += 1;
        let note =
            msg!("Line {0} reports wrong elements ({1}). Its time is kept.", line, quoted(cell));
        if self.wrong_rows == 1 { self.note(note, warnings) } else { warnings.add(note) }
    }

    /// Warns the reader of the file, and keeps the warning with the table.
    pub(super) fn note(&mut self, note: Msg, warnings: &mut Warnings) {
        self.keep_note(note.clone());
        warnings.add(note);
    }

    pub(super) fn keep_note(&mut self, note: Msg) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The name of its format.
    pub(crate) fn format(&self) -> &'static str {
        self.tool.map_or("table", Into::into)
    }

    /// The largest size, or 0.
    pub(super) fn largest(&self) -> f64 {
        self.points.iter().map(|point| point[0]).fold(0.0, f64::max)
    }
}
