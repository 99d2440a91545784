//! What is said of a run that left no row of times.

use super::debug::{self, Clues, Gathered};
use super::failure;
use super::private::QUOTE_CHARS;
use crate::base::msg::Msg;
use crate::formats::text::Text;
use crate::gpu::Transport;

/// How to get a log that can be judged.
pub fn what_to_run() -> Msg {
    msg!(
        "Run all_reduce_perf -b 8 -e 8G -f 2 -g 1 from nccl-tests, with one rank for each GPU and NCCL_DEBUG=INFO, and paste all of its output."
    )
}

/// Whether a line of the text reports a failure.
pub fn has_failure(text: &Text) -> bool {
    text.whole.lines().any(|line| failure::in_line(line).is_some())
}

/// What the text is, why it failed and what to run; none if it shows no sign of a run.
pub fn explain(text: &Text) -> Option<Msg> {
    let has = |marks: &[&str]| marks.iter().any(|mark| text.whole.contains(mark));
    let mut log = Gathered::default();
    text.whole.lines().for_each(|line| log.read(line));
    let failed = text
        .whole
        .lines()
        .filter(|line| debug::start_in(line).is_none())
        .find_map(failure::in_line);
    let is_mpi = has(&["OSU ", "osu_allreduce", "IMB-MPI1", "MPI Benchmarks", "# Benchmarking"]);
    let what = if has(&[
        "nThread",
        "Using devices",
        "Collective test starting",
        "Test NCCL failure",
        "Test CUDA failure",
    ]) {
        msg!("it is the start of an nccl-tests run, without any row of times.")
    } else if has(&["NCCL INFO", "NCCL WARN"]) && has(&["torch", "[rank", "ProcessGroupNCCL"]) {
        msg!("it is NCCL's debug output from a PyTorch job, which has no times.")
    } else if has(&["NCCL INFO", "NCCL WARN"]) {
        msg!("it is NCCL's debug output, which has no times.")
    } else {
        failed.map(|_| msg!("it is the output of a run that failed before any row of times."))?
    };
    let lines = log.lines();
    let failed =
        failed.map(|line| msg!("The failure: \"{0}\".", log.hosts.hidden_in(line, QUOTE_CHARS)));
    let warned = lines
        .iter()
        .find(|line| line.starts_with("NCCL WARN"))
        .map(|line| msg!("NCCL's first warning: \"{0}\".", line));
    let sockets = Clues::of(&lines).network.filter(|network| network.value == Transport::Tcp);
    let sockets = sockets.map(|network| {
        msg!("It does show that NCCL would use TCP sockets between hosts: \"{0}\".", network.line)
    });
    let next = if is_mpi {
        msg!("Run osu_allreduce or IMB-MPI1 Allreduce to its end, and paste all of its output.")
    } else {
        what_to_run()
    };
    Some(Msg::joined([Some(what), failed, warned, sockets, Some(next)].into_iter().flatten(), " "))
}
