//! Holds each rank's final symbols against the goal.

use super::runs::Runs;
use super::symbols::{Shared, Symbols};
use super::value::{Defect, Sum, Value};
use super::{Evidence, Kind, MOST_PROBLEMS, Problem, name};
use crate::base::msg::Msg;
use crate::base::table::Map;
use crate::execute::Program;
use crate::schedule::Schedule;
use std::ops::Range;

pub struct OutputCheck<'a> {
    schedule: &'a Schedule,
    shared: &'a Shared,
    pub ordered: bool,
    pub same_bits: bool,
    /// For each rank that others must agree with, the bracketing of each chunk.
    bracketings: Map<Runs<Option<u64>>>,
    /// For each such rank, the chunks in which `Finished` has been reviewed and need not be again.
    reviewed: Map<Runs<Option<u64>>>,
}

impl<'a> OutputCheck<'a> {
    pub fn new(program: Program<'a>, shared: &'a Shared) -> Self {
        Self {
            schedule: program.schedule,
            shared,
            ordered: true,
            same_bits: true,
            bracketings: Map::default(),
            reviewed: Map::default(),
        }
    }

    pub fn read(&mut self, rank: usize, symbols: &Symbols, problems: &mut Vec<Problem>) {
        let (schedule, twin) = (self.schedule, self.schedule.goal.twin(rank));
        let output = schedule.chunks_of(schedule.goal.output_blocks(rank));
        for (chunks, value) in symbols.data().iter(output) {
            if *value == Value::Finished {
                let reviewed = self.reviewed.entry(twin as u64, || Runs::new(None));
                if reviewed.at(chunks.start, chunks.end) == (&Some(0), chunks.end) {
                    continue;
                }
                reviewed.set(chunks.clone(), Some(0));
            }
            for mut chunks in self.shared.filled(&[chunks]) {
                while !chunks.is_empty() && problems.len() < MOST_PROBLEMS {
                    let block = schedule.block_of(chunks.start);
                    let within_block =
                        chunks.start..chunks.end.min(schedule.chunks_of(block..block + 1).end);
                    let (value, end) = self.shared.resolve(value, within_block);
                    problems.extend(self.check(rank, chunks.start..end, &value));
                    chunks.start = end;
                }
            }
        }
    }

    fn check(&mut self, rank: usize, chunks: Range<usize>, value: &Value) -> Option<Problem> {
        let (chunk, last_tick) = (chunks.start, self.schedule.ticks().saturating_sub(1));
        let shared = self.shared;
        let ids = shared.ids.as_deref();
        let (kind, what) = match value {
            Value::Sum(sum) => self.check_sum(rank, chunks, sum)?,
            Value::Corrupt(corruption) => {
                let (kind, what) = match corruption.defect {
                    Defect::Twice(rank) => {
                        (Kind::Duplicate, msg!("rank {0} is counted twice", name(rank, ids)))
                    }
                    Defect::Mixed(one, other) => {
                        let foreign = chunk as i64 + i64::from(if one == 0 { other } else { one });
                        (Kind::Misplaced, msg!("data of chunk {0} is mixed in", foreign))
                    }
                    Defect::Garbage => {
                        (Kind::Misplaced, msg!("it is made from a buffer that holds no input yet"))
                    }
                };
                let elsewhere = if corruption.participant == rank {
                    Msg::empty()
                } else {
                    msg!(" on rank {0}", name(corruption.participant, ids))
                };
                let what = msg!("{0}, first at step {1}{2}", what, corruption.tick + 1, elsewhere);
                return Some(Problem {
                    origin: corruption.participant,
                    evidence: Evidence::CorruptWrite,
                    ..Problem::at(kind, (rank, ids), Some(chunk), corruption.tick, what)
                });
            }
            _ => (Kind::Missing, msg!("no input ever reaches it")),
        };
        Some(Problem::at(kind, (rank, ids), Some(chunk), last_tick, what))
    }

    fn check_sum(&mut self, rank: usize, chunks: Range<usize>, sum: &Sum) -> Option<(Kind, Msg)> {
        let (schedule, goal) = (self.schedule, self.schedule.goal);
        let named = |rank| name(rank, self.shared.ids.as_deref());
        let block = schedule.block_of(chunks.start);
        let wanted = goal.wanted(rank, block);
        let start_of = |block: usize| schedule.chunks_of(block..block).start as i64;
        let (chunk, holds) =
            (chunks.start as i64, |rank: &usize| sum.contributors.contains(*rank, goal.ranks));
        if i64::from(sum.shift) != start_of(wanted.block) - start_of(block) {
            let (held, needed) =
                (chunk + i64::from(sum.shift), chunk + start_of(wanted.block) - start_of(block));
            return Some((
                Kind::Misplaced,
                msg!("it holds data of chunk {0}, not of chunk {1}", held, needed),
            ));
        }
        // A set of all ranks needs no look inside.
        if sum.contributors.len() != goal.ranks || wanted.sources.len() != goal.ranks {
            let mut missing = wanted.sources.clone().filter(|source| !holds(source));
            match (missing.next(), missing.count()) {
                (Some(first), 0) => {
                    return Some((Kind::Missing, msg!("rank {0} is missing", named(first))));
                }
                (Some(first), more) => {
                    return Some((
                        Kind::Missing,
                        msg!("rank {0} and {1} more are missing", named(first), more),
                    ));
                }
                (None, _) if sum.contributors.len() > wanted.sources.len() => {
                    let stranger = (0..goal.ranks)
                        .find(|rank| holds(rank) && !wanted.sources.contains(rank))?;
                    return Some((
                        Kind::Misplaced,
                        msg!("rank {0} is in it and does not belong", named(stranger)),
                    ));
                }
                (None, _) => {}
            }
        }
        self.ordered &= sum.is_ordered;
        if goal.collective.reduces() {
            let bracketings = self.bracketings.entry(goal.twin(rank) as u64, || Runs::new(None));
            self.same_bits &= bracketings
                .iter(chunks.clone())
                .all(|(_, first)| first.is_none_or(|first| first == sum.bracketing));
            bracketings.set(chunks, Some(sum.bracketing));
        }
        None
    }
}
