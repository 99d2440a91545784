//! A schedule that is written out step by step, as a program or a file gives it.

use super::{Merge, Phase, Schedule, Split, Step, Terms};
use crate::base::msg::Msg;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Every step of every participant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExplicitSchedule {
    /// Participants that have an input and a goal.
    pub ranks: usize,
    /// See [`Schedule::on_switches`]. It has an entry for each helper.
    pub on_switches: Vec<Option<(usize, usize)>>,
    /// Each rule cuts the chunks of the one before.
    pub rules: Vec<Split>,
    /// The elements per rank that it was traced with, and so holds for.
    pub count: Option<u64>,
    /// See [`super::Goal::first_group`].
    pub first_group: Option<usize>,
    /// The tensor axis that the chunks are cut along.
    pub cut_axis: Option<usize>,
    /// Whether a message without elements is still sent.
    pub sends_empty: bool,
    /// Whether it only works on chunks of one length.
    pub equal_chunks: bool,
    /// The start-ups, and the [units](Split::units) sent and combined, each on its own critical path.
    pub critical: [usize; 3],
    /// The most vectors that a participant may hold, in its buffers and on their way.
    pub vectors: usize,
    /// The messages of all participants.
    pub messages: usize,
    /// The chunks that all its operations name.
    pub chunks_moved: usize,
    /// Each phase's name and length on the step clock.
    pub phases: Vec<(Msg, usize)>,
    /// The steps of each lane in order of their ticks, participant by participant.
    pub lanes: Vec<Vec<Step>>,
}

impl ExplicitSchedule {
    /// The lanes of one participant.
    pub fn width(&self) -> usize {
        self.lanes.len() / (self.ranks + self.on_switches.len())
    }

    fn step(&self, lane: usize, tick: usize) -> Option<&Step> {
        let steps = &self.lanes[lane];
        steps.get(steps.partition_point(|step| step.tick < tick)).filter(|step| step.tick == tick)
    }

    /// The same steps in the form that everything reads.
    pub fn schedule(self: &Arc<Self>) -> Schedule {
        let split = Split::nested(self.rules.iter().cloned()).unwrap_or(Split::WHOLE);
        let ([startups, sent, combined], chunks) = (self.critical, split.units() as f64);
        let mut schedule = Schedule::new(self.ranks, split, Vec::new());
        schedule.lanes = (0..self.width()).map(|lane| self.phases_of(lane)).collect();
        if let Some(first) = schedule.lanes[0].first_mut() {
            let [sent, combined] = [sent as f64 / chunks, combined as f64 / chunks];
            first.terms = Terms { startups: startups as f64, sent, combined };
            first.messages = self.messages as u64;
        }
        schedule.helpers = self.on_switches.len();
        schedule.on_switches.clone_from(&self.on_switches);
        schedule.goal.first_group = self.first_group;
        schedule.sends_empty = self.sends_empty;
        schedule.scattered_chunks = self.chunks_moved as u64 / 2;
        schedule
    }

    fn phases_of(self: &Arc<Self>, lane: usize) -> Vec<Phase> {
        let (mut phases, mut next, width) = (Vec::new(), 0, self.width());
        for (name, ticks) in &self.phases {
            let (start, [filler, busy, narrator]) = (next, [(); 3].map(|()| self.clone()));
            let phase = Phase::new(name.clone(), *ticks, 0, move |participant, tick, step| {
                if let Some(listed) = filler.step(participant * width + lane, start + tick) {
                    step.after.extend_from_slice(&listed.after);
                    step.sends.extend_from_slice(&listed.sends);
                    step.writes.extend_from_slice(&listed.writes);
                    step.in_arrival_order = listed.in_arrival_order;
                }
            })
            .busy_during(move |participant| {
                let last = busy.lanes[participant * width + lane].last();
                0..last.map_or(0, |step| (step.tick + 1).saturating_sub(start))
            })
            .captioned(move |tick| narrator.caption(start + tick));

            phases.push(phase);
            next += ticks;
        }
        phases
    }

    fn caption(&self, tick: usize) -> Msg {
        let (mut sent, mut combined, mut overwritten) = (0u64, 0u64, 0u64);
        for step in (0..self.lanes.len()).filter_map(|lane| self.step(lane, tick)) {
            sent += step.sends.len() as u64;
            for write in &step.writes {
                *(if write.merge == Merge::Overwrite {
                    &mut overwritten
                } else {
                    &mut combined
                }) += 1;
            }
        }
        let counts = [
            (sent, plural!(sent, "{0} send", "{0} sends")),
            (combined, plural!(combined, "{0} combination", "{0} combinations")),
            (overwritten, plural!(overwritten, "{0} overwrite", "{0} overwrites")),
        ];
        let listed = counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words);
        Msg::joined([Msg::joined(listed, ", "), Msg::verbatim(".")], "")
    }
}
