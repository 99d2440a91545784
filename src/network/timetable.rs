//! When each message of a recording is on its way, in either model.

use super::observe;
use crate::algorithms::Plan;
use crate::algorithms::Setup;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::words::grouped;
use crate::cost::{self, Observer, TimeModel};
use crate::schedule::{Send, Step};
use serde::Serialize;

/// One message's way.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Passage {
    /// Its step on the step clock, from 0.
    pub tick: usize,
    /// The sender.
    pub from: usize,
    /// The receiver.
    pub to: usize,
    /// When it sets out.
    pub start: f64,
    /// When it arrives. One that is empty at the size that is costed takes no time.
    pub end: f64,
}

/// A run in modelled time.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Timetable {
    /// When the last participant ends.
    pub seconds: f64,
    /// The messages, in the order of the recording's flights.
    pub messages: Vec<Passage>,
    /// For each participant and tick, when it has ended all its steps up to that tick.
    pub step_ends: Vec<Vec<f64>>,
}

impl Timetable {
    /// The times of the messages that a run of `recorded` sends, which may have a flaw, at the size that is costed.
    pub fn of(setup: &Setup, recorded: &Plan, model: TimeModel) -> Result<Self> {
        let timed = Plan::of(setup)?;
        let schedule = &timed.schedule;
        let (participants, width) = (schedule.participants(), schedule.lanes.len());
        let steps = (participants as u64).saturating_mul(schedule.ticks() as u64);
        if steps.max(schedule.work()) > limits::TIMETABLE {
            let most = grouped(limits::TIMETABLE);
            let why = msg!(
                "the limit for a picture in modelled time is {0} messages or steps. Use fewer ranks.",
                most
            );
            return Err(Error::limit("ranks", why));
        }
        let mut log = MessageLog {
            width,
            sends: vec![Vec::new(); participants * width],
            places: Vec::new(),
            step_ends: vec![vec![0.0; schedule.ticks()]; participants],
        };
        let seconds = match model {
            TimeModel::Textbook => cost::observe(setup, &timed, &mut log)?,
            TimeModel::Network => observe(setup, &timed, &mut log)?,
        };
        for ends in &mut log.step_ends {
            (1..ends.len()).for_each(|tick| ends[tick] = ends[tick].max(ends[tick - 1]));
        }
        let mut messages = log.passages(setup, recorded);
        // A closed form can be a hair off the schedule's time, and a race ends at the time that is shown.
        let last = log.step_ends.iter().flatten().copied().fold(0.0, f64::max);
        if last > 0.0 {
            let ways = messages.iter_mut().flat_map(|way| [&mut way.start, &mut way.end]);
            ways.chain(log.step_ends.iter_mut().flatten()).for_each(|at| *at *= seconds / last);
        }
        Ok(Self { seconds, messages, step_ends: log.step_ends })
    }
}

struct MessageLog {
    width: usize,
    /// The sends of each lane of each participant in program order, with their tags.
    sends: Vec<Vec<(Passage, usize)>>,
    /// Where each token's message is in those.
    places: Vec<(usize, usize)>,
    step_ends: Vec<Vec<f64>>,
}

impl MessageLog {
    fn passage(&mut self, token: u32) -> &mut Passage {
        let (lane, at) = self.places[token as usize];
        &mut self.sends[lane][at].0
    }

    /// A recording has any flaw and the size that is run, so its messages need not be those that were timed.
    fn passages(&mut self, setup: &Setup, recorded: &Plan) -> Vec<Passage> {
        let (schedule, layout) =
            (&recorded.schedule, recorded.layout(setup, recorded.count(setup)));
        let (mut passages, mut step) = (Vec::new(), Step::default());
        for tick in 0..schedule.ticks() {
            for (index, timed) in self.sends.iter_mut().enumerate() {
                let from = index / self.width;
                schedule.step_at(&layout, (from, index % self.width), tick, &mut step);
                timed.drain(..timed.partition_point(|(passage, _)| passage.tick < tick));
                for &Send { to, tag, .. } in &step.sends {
                    let found = (timed.iter().take_while(|(passage, _)| passage.tick == tick))
                        .position(|(passage, own)| (passage.to, *own) == (to, tag));
                    let ends = &self.step_ends[from];
                    let start = ends[..tick.min(ends.len())].last().copied().unwrap_or(0.0);
                    let untimed = Passage { tick, from, to, start, end: start };
                    passages.push(found.map_or(untimed, |at| timed.remove(at).0));
                }
            }
        }
        passages
    }
}

impl Observer for MessageLog {
    fn sent(&mut self, token: u32, from: usize, step: &Step, send: &Send, now: f64) {
        let lane = from * self.width + step.lane;
        self.places.resize(self.places.len().max(token as usize + 1), (0, 0));
        self.places[token as usize] = (lane, self.sends[lane].len());
        let passage = Passage { tick: step.tick, from, to: send.to, start: now, end: now };
        self.sends[lane].push((passage, send.tag));
    }

    fn started(&mut self, token: u32, now: f64) {
        self.passage(token).start = now;
    }

    fn arrived(&mut self, token: u32, now: f64) {
        self.passage(token).end = now;
    }

    fn ended(&mut self, participant: usize, tick: usize, now: f64) {
        self.step_ends[participant][tick] = now;
    }
}
