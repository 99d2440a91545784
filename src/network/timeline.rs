//! What each participant did when, in a size that does not grow with the schedule.

use super::driver::{Chain, RECEIVER, SENDER};
use super::fluid::Arrival;
use crate::schedule::Schedule;
use serde::Serialize;

const MOST_BARS_IN_A_ROW: usize = 128;
const MOST_BARS: usize = 1 << 20;
/// Up to this many participants have a row each. More share half as many rows.
const MOST_ROWS: usize = 64;

/// Some steps of one lane, in seconds: its start and end, and then how long it waited for a message
/// to set out, and spent on start-up, transfer, contention and combining.
pub type Bar = [f32; 7];

/// One or more participants.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TimelineRow"))]
pub struct Row {
    /// The first of them.
    pub first: usize,
    /// The last of them.
    pub last: usize,
    /// The bars of whichever of their lanes ends last, one after another. A bar without steps is all zeros.
    pub bars: Vec<f32>,
}

/// A simulation in modelled time.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Timeline {
    /// The participants, from the first.
    pub rows: Vec<Row>,
    /// The steps that a bar sums up.
    pub steps_per_bar: usize,
    /// When the last participant ends each bar's steps.
    pub bar_ends: Vec<f32>,
    /// The critical path as `(seconds, row)`, from its start.
    pub path: Vec<(f32, usize)>,
    /// Whether other paths are as long.
    pub has_ties: bool,
}

/// A lane's step so far.
#[derive(Clone, Copy, Default)]
struct Current {
    start: f64,
    /// Its last send or, without any, its last receive: when that arrived, and whether it was a send.
    shown: Option<(f64, Arrival, bool)>,
}

#[derive(Clone, Copy, Default)]
struct Point {
    seconds: f32,
    lane: u32,
    bars_done: u32,
    before: u32,
}

pub struct Recorder {
    width: usize,
    steps_per_bar: usize,
    bars_in_a_row: usize,
    bars: Vec<Bar>,
    current: Vec<Current>,
    /// Point 0 comes before every chain.
    points: Vec<Point>,
}

impl Recorder {
    pub fn new(schedule: &Schedule) -> Self {
        let (width, ticks) = (schedule.lanes.len(), schedule.ticks());
        let lanes = schedule.participants() * width;
        let steps_per_bar = ticks.div_ceil((MOST_BARS / lanes).clamp(1, MOST_BARS_IN_A_ROW)).max(1);
        let bars_in_a_row = ticks.div_ceil(steps_per_bar);
        Self {
            width,
            steps_per_bar,
            bars_in_a_row,
            bars: vec![Bar::default(); lanes * bars_in_a_row],
            current: vec![Current::default(); lanes],
            points: vec![Point::default()],
        }
    }

    pub fn arrive(&mut self, lanes: [u32; 2], now: f64, arrival: Arrival) {
        if let Some(sender) = self.current.get_mut(lanes[SENDER] as usize) {
            sender.shown = Some((now, arrival, true));
        }
        if let Some(receiver) = self.current.get_mut(lanes[RECEIVER] as usize)
            && !matches!(receiver.shown, Some((.., true)))
        {
            receiver.shown = Some((now, arrival, false));
        }
    }

    /// Records the step at a tick, or without one the lane's start.
    pub fn end_step(
        &mut self,
        lane: usize,
        tick: Option<usize>,
        now: f64,
        combining: f64,
        chain: &mut Chain,
    ) {
        let Current { start, shown } =
            std::mem::replace(&mut self.current[lane], Current { start: now, shown: None });
        let bars_done = tick.map_or(0, |tick| tick / self.steps_per_bar + 1);
        if tick.is_none() || bars_done as u32 > self.points[chain.point as usize].bars_done {
            self.points.push(Point {
                seconds: now as f32,
                lane: lane as u32,
                bars_done: bars_done as u32,
                before: chain.point,
            });
            chain.point = self.points.len() as u32 - 1;
        }
        if tick.is_none() {
            return;
        }
        let bar = &mut self.bars[lane * self.bars_in_a_row + bars_done - 1];
        if bar[1] == 0.0 {
            bar[0] = start as f32;
        }
        (bar[1], bar[6]) = (now as f32, bar[6] + combining as f32);
        if let Some((arrived, Arrival { delay, transfer, contention, .. }, _)) = shown {
            // A message that set out before the step began is shown from then on.
            let mut room = arrived - start;
            for (slot, seconds) in [(5, contention), (4, transfer), (3, delay), (2, f64::INFINITY)]
            {
                bar[slot] += seconds.min(room) as f32;
                room -= seconds.min(room);
            }
        }
    }

    pub fn finish(self, critical: &Chain, seconds: f64) -> Timeline {
        let participants = self.current.len() / self.width;
        let per_row =
            if participants <= MOST_ROWS { 1 } else { participants.div_ceil(MOST_ROWS / 2) };
        let bars_of = |lane: usize| &self.bars[lane * self.bars_in_a_row..][..self.bars_in_a_row];
        let row = |first: usize| {
            let end = participants.min(first + per_row);
            let lanes = first * self.width..end * self.width;
            let last_to_end =
                lanes.max_by_key(|&lane| self.current[lane].start.to_bits()).unwrap_or(0);
            Row { first, last: end - 1, bars: bars_of(last_to_end).as_flattened().to_vec() }
        };
        let mut bar_ends = vec![0.0f32; self.bars_in_a_row];
        for lane in 0..self.current.len() {
            let mut latest = 0.0f32;
            for (end, bar) in bar_ends.iter_mut().zip(bars_of(lane)) {
                latest = latest.max(bar[1]);
                *end = end.max(latest);
            }
        }
        let (mut path, mut at) = (Vec::new(), critical.point as usize);
        while at != 0 {
            let point = self.points[at];
            path.push((point.seconds, point.lane as usize / self.width / per_row));
            at = point.before as usize;
        }
        path.reverse();
        // The last bar's point is from its first step.
        path.extend(
            path.last().filter(|last| last.0 < seconds as f32).map(|last| (seconds as f32, last.1)),
        );
        // A message ends its sender and its receiver together, and is still one path.
        let ending_last = self.current.iter().filter(|lane| lane.start >= seconds * (1.0 - 1e-9));
        Timeline {
            rows: (0..participants).step_by(per_row).map(row).collect(),
            steps_per_bar: self.steps_per_bar,
            bar_ends,
            path,
            has_ties: ending_last.count() > 2,
        }
    }
}
