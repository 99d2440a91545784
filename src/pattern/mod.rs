//! A whole run in one still picture: participants down, time across, and an arrow for each message.

mod arrows;
mod contents;
mod lineage;
mod trace;

pub use arrows::{Arrow, Fate};
pub use contents::Column;
pub use trace::{Leg, Spot, Stay, Trace};

use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::cost::TimeModel;
use crate::network::Timetable;
use crate::recording::helper_names;
use lineage::Lineage;
use serde::Serialize;

/// More arrows than this are a blur at any size, and slow to draw.
const MOST_ARROWS: usize = 6000;

/// How much one row and one column stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Grain {
    /// The participants in a row.
    pub ranks: usize,
    /// The steps in a column.
    pub steps: usize,
}

/// A space-time diagram. Its times are steps, or the seconds of a model.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pattern {
    /// The number of ranks.
    pub ranks: usize,
    /// The node id of each rank, where the scenario gives ids.
    pub ids: Option<Vec<String>>,
    /// The names of the participants after the ranks.
    pub helpers: Vec<Msg>,
    /// The number of chunks in a buffer.
    pub chunks: usize,
    /// The number of messages that are sent.
    pub messages: usize,
    /// What was bundled to fit the picture.
    pub grain: Grain,
    /// The model whose seconds it is in; none on the step clock.
    pub model: Option<TimeModel>,
    /// When the last participant has ended each step.
    pub ends: Vec<f64>,
    /// Each phase, with the number of steps before it.
    pub phases: Vec<(Msg, usize)>,
    /// The messages, in the order of their steps.
    pub arrows: Vec<Arrow>,
    /// What is held at the start, and after the steps of each column.
    pub columns: Vec<Column>,
}

impl Pattern {
    /// The pattern of a run of `plan`, for a picture with room for some `(rows, columns)`.
    pub fn of(
        setup: &Setup,
        plan: &Plan,
        (rows, columns): (usize, usize),
        model: Option<TimeModel>,
    ) -> Result<Self> {
        let (lineage, schedule) = (Lineage::of(setup, plan)?, &plan.schedule);
        let timetable = model.map(|model| Timetable::of(setup, plan, model)).transpose()?;
        let (participants, steps) = (schedule.participants(), schedule.ticks());
        // Powers of two, so that the bundles of a ring join up and those of a butterfly line up.
        let each = |things: usize, room: usize| things.div_ceil(room.max(1)).next_power_of_two();
        let mut grain = Grain { ranks: each(participants, rows), steps: each(steps, columns) };
        let spans = lineage.spans(timetable.as_ref());
        let arrows = loop {
            let arrows = arrows::arrows(&lineage, schedule.ranks, &spans, grain, model.is_some());
            if arrows.len() <= MOST_ARROWS || grain.ranks >= participants {
                break arrows;
            }
            grain = Grain {
                ranks: 2 * grain.ranks,
                steps: if grain.steps * 16 < steps { 2 * grain.steps } else { grain.steps },
            };
        };
        let time = |participant: usize, done: usize| match &timetable {
            Some(Timetable { step_ends, .. }) => {
                step_ends[participant].iter().take(done).next_back().copied().unwrap_or(0.0)
            }
            None => done as f64,
        };
        let end = |done| (0..participants).map(|each| time(each, done)).fold(0.0, f64::max);
        let mut phases: Vec<(Msg, usize)> = Vec::new();
        for tick in 0..steps {
            let starting = schedule.phase_at(tick).filter(|&(_, within)| within == 0);
            phases.extend(starting.map(|(phase, _)| (phase.name.clone(), tick)));
        }
        Ok(Self {
            ranks: schedule.ranks,
            ids: setup.ids.as_deref().map(<[String]>::to_vec),
            helpers: helper_names(schedule, &setup.fabric(schedule)?),
            chunks: schedule.split.chunks(),
            messages: lineage.messages.len(),
            grain,
            model,
            ends: (1..=steps).map(end).collect(),
            phases,
            arrows,
            columns: contents::columns(schedule, &lineage, grain, &time),
        })
    }
}
