//! The lines with which a run dies, and what is said of a table that stops early.

use super::Measurements;
use super::private::{Hosts, QUOTE_CHARS};
use crate::base::words::size;
use crate::formats::prefixes::unprefixed;
use crate::formats::text::Warnings;

/// nccl-tests' own, which may be printed into a row.
const OWN: [&str; 5] =
    ["Test NCCL failure", "Test CUDA failure", "Test HIP failure", "Test timeout", "Test failure"];
/// Those of shells, launchers, MPI libraries and PyTorch.
const OTHERS: [&str; 25] = [
    "Segmentation fault",
    "Bus error",
    "Aborted",
    "Killed",
    "Terminated",
    "core dumped",
    "Caught signal",
    "exited on signal",
    "exited with non-zero status",
    "Exited with exit code",
    "BAD TERMINATION",
    "MPI_ABORT",
    "Fatal error in",
    "An error occurred in MPI",
    "CANCELLED AT",
    "oom-kill",
    "out of memory",
    "Invalid number of GPUs",
    "error while loading shared libraries",
    "command not found",
    "not enough slots",
    "NCCL error",
    "NCCL failure",
    "Cuda failure",
    "Watchdog caught",
];

/// What a line of the file says of a failure, if it reports one.
pub fn in_line(line: &str) -> Option<&str> {
    if let Some(start) = OWN.iter().find_map(|mark| line.find(mark)) {
        return Some(line[start..].trim_end());
    }
    if line.trim().starts_with("^C") || line.trim_end().ends_with("^C") {
        return Some("^C");
    }
    let mark = OTHERS.iter().find(|mark| line.contains(**mark) && !line.contains("NCCL INFO"))?;
    // "Signal: Aborted" has the shape of a launcher's prefix.
    Some(Some(unprefixed(line)).filter(|rest| rest.contains(mark)).unwrap_or(line.trim()))
}

impl Measurements {
    /// The lines that show NCCL breaking down, its own warning first. A job that was stopped, or asked for too much memory, has none.
    pub fn breakdown(&self) -> Vec<&str> {
        let marks = ["NCCL failure", "NCCL error", "Test timeout", "Watchdog caught"];
        let failure =
            self.failure.as_deref().filter(|line| marks.iter().any(|mark| line.contains(mark)));
        let warnings = || self.log_lines.iter().filter(|line| line.starts_with("NCCL WARN"));
        if failure.is_none()
            || warnings().chain(&self.failure).any(|line| line.contains("out of memory"))
        {
            return Vec::new();
        }
        warnings().next_back().map(String::as_str).into_iter().chain(failure).collect()
    }

    /// Records that the run died after the rows so far.
    pub(super) fn fail(&mut self, line: &str, hosts: &Hosts, warnings: &mut Warnings) {
        let line = hosts.hidden_in(line, QUOTE_CHARS);
        let last = size(self.largest() as u64);
        self.note(
            msg!(
                "The table at line {0} stops at {1}, because the run failed: \"{2}\"",
                self.line,
                last,
                line
            ),
            warnings,
        );
        self.failure = Some(line);
    }

    /// For a tool that does not say how far it meant to go: a failure counts if it comes before its `usual` last size.
    pub(super) fn watch_for_failure(&mut self, line: &str, usual: f64, warnings: &mut Warnings) {
        if self.failure.is_none()
            && self.points.last().is_some_and(|last| last[0] < usual)
            && let Some(line) = in_line(line)
        {
            self.fail(line, &Hosts::default(), warnings);
        }
    }
}
