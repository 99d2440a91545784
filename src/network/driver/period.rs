//! Skips steps that only repeat those before them, as most of a ring's do.
//!
//! In a steady phase each step sends the same messages as the last. Once the whole state is what it was some
//! steps ago, all that happened in between will happen again, until the first lane reaches the end of its phase.

use super::matching::{NOBODY, RECEIVER, SENDER};
use super::{Chain, Driver};

/// States are alike if their times differ by no more than this share of the period, and rounding.
const ALIKE: f64 = 1e-11;
const ROUNDING: f64 = 1e-14;
/// A phase with fewer steps left is not worth watching.
pub const FEWEST_STEPS: usize = 64;
/// The numbers that describe a lane.
const TRAITS: usize = 7;

#[derive(Default)]
pub struct Watch {
    /// The time of the steps that were skipped. The fluid's clock leaves it out until the end.
    pub skipped: f64,
    pub skipped_messages: u64,
    /// The first lane's tick at which to look again.
    pub due: usize,
    misses: usize,
    /// A hash of the order in which lanes have gone on since the last look. That order settles ties.
    order: u32,
    last: Sighting,
}

impl Watch {
    #[inline(always)]
    pub fn see_step(&mut self, lane: u32) {
        self.order = (self.order.rotate_left(5) ^ lane).wrapping_mul(0x9e37_79b9);
    }
}

#[derive(Default)]
struct Sighting {
    /// All that decides what happens next, with times counted from now.
    state: Vec<f64>,
    /// Whether the one before was the same. What ended since then began in the same period too.
    is_repeat: bool,
    now: f64,
    messages: u64,
    ticks: Vec<usize>,
    /// Two for each lane. Each has its own position as its `point`, which then shows where a later chain comes from.
    chains: Vec<Chain>,
    /// The bytes and the delay of each link in use.
    totals: Vec<[f64; 2]>,
}

impl Driver<'_> {
    /// Whether nothing needs every step, and a steady phase's messages are all of one size. A GPU's outlive
    /// their steps, with chains of their own.
    pub(super) fn may_skip(&self) -> bool {
        self.recorder.is_none()
            && self.observer.is_none()
            && self.fabric.achieved.is_none()
            && self.layout.is_uniform()
    }

    #[inline(never)]
    pub(super) fn look_for_period(&mut self) {
        let first = &self.lanes[0];
        if first.cursor.repeats(self.schedule) < FEWEST_STEPS || self.held > 0 {
            (self.watch.due, self.watch.misses) = (first.tick.saturating_add(1), 0);
            return;
        }
        let (last, state) = (std::mem::take(&mut self.watch.last), self.state());
        let slack = (ALIKE * (self.fluid.now - last.now) + ROUNDING * self.fluid.now).min(0.5);
        let is_repeat = state.len() == last.state.len()
            && state.iter().zip(&last.state).all(|(one, other)| (one - other).abs() <= slack);
        if is_repeat && last.is_repeat {
            self.skip(&last);
        }
        // Ever longer gaps find longer periods, and cost little where there is none.
        self.watch.misses += usize::from(!is_repeat);
        self.watch.due = self.lanes[0].tick + 2 * (1 + self.watch.misses / 12);
        let (now, messages) = (self.fluid.now, self.messages);
        let mut sighting = Sighting { state, is_repeat, now, messages, ..Sighting::default() };
        self.lanes.iter().for_each(|lane| sighting.ticks.push(lane.tick));
        for at in 0..2 * self.lanes.len() {
            self.chain(at).point = at as u32;
            sighting.chains.push(*self.chain(at));
        }
        for &link in &self.fluid.used {
            let pipe = &self.fluid.pipes[link as usize];
            sighting.totals.push([pipe.bytes, pipe.delay]);
        }
        (self.watch.last, self.watch.order) = (sighting, 0);
    }

    #[inline(never)]
    fn chain(&mut self, at: usize) -> &mut Chain {
        if at.is_multiple_of(2) { &mut self.lanes[at / 2].chain } else { &mut self.timed[at / 2] }
    }

    fn state(&self) -> Vec<f64> {
        let mut state = Vec::new();
        for lane in &self.lanes {
            let (pending, receives) = (f64::from(lane.pending), f64::from(lane.receives));
            let traits: [f64; TRAITS] =
                [0.0, 0.0, 0.0, 0.0, lane.cursor.phase() as f64, pending, receives];
            state.extend_from_slice(&traits);
        }
        for (token, [start, left]) in self.fluid.under_way() {
            let traits = &mut state[TRAITS * self.lane_of(token)..][..3];
            // A token's highest bits say what it waits for.
            traits[0] += f64::from(1 + (token >> 24));
            (traits[1], traits[2]) = (traits[1] + start, traits[2] + left);
        }
        for message in &self.matching.messages {
            if message.has_arrived && message.lanes[RECEIVER] == NOBODY {
                state[TRAITS * message.lanes[SENDER] as usize + 3] += 1.0;
            }
        }
        let now = self.fluid.now;
        for times in [self.ports.free_at.as_flattened(), &self.combining_until] {
            for &time in times {
                state.push(if time > now { time - now } else { 0.0 });
            }
        }
        // The order only matters where lanes compete for a participant's ports and its combining.
        let order = if self.schedule.lanes.len() > 1 { self.watch.order } else { 0 };
        state.extend_from_slice(&[self.fluid.used.len() as f64, order.into()]);
        state
    }

    /// Does again all that has happened since a sighting, as often as the phases allow.
    fn skip(&mut self, last: &Sighting) {
        let (steps, mut periods) = (self.lanes[0].tick - last.ticks[0], usize::MAX);
        for (lane, &tick) in self.lanes.iter().zip(&last.ticks) {
            match lane.tick - tick {
                0 => {}
                own if own == steps => {
                    periods = periods.min(lane.cursor.repeats(self.schedule) / steps)
                }
                _ => return,
            }
        }
        let (mut chains, mut growth) = (Vec::new(), Vec::new());
        for (lane, &tick) in self.lanes.iter_mut().zip(&last.ticks) {
            let skipped = periods * (lane.tick - tick);
            lane.cursor.skip(skipped);
            lane.tick += skipped;
        }
        for at in 0..last.chains.len() {
            let chain = *self.chain(at);
            chains.push(chain);
            growth.push(last.chains[chain.point as usize].then(-1.0, &chain));
        }
        // A chain may pass from lane to lane, so the growth of 2, 4, 8 ... periods is put together.
        let mut left = periods;
        while left > 0 {
            if left % 2 == 1 {
                chains = grown(&chains, &growth);
            }
            (growth, left) = (grown(&growth, &growth), left / 2);
        }
        for (at, chain) in chains.iter().enumerate() {
            *self.chain(at) = *chain;
        }
        let times = periods as f64;
        for (&link, [bytes, delay]) in self.fluid.used.iter().zip(&last.totals) {
            let pipe = &mut self.fluid.pipes[link as usize];
            pipe.bytes += times * (pipe.bytes - bytes);
            pipe.delay += times * (pipe.delay - delay);
        }
        let messages = periods as u64 * (self.messages - last.messages);
        (self.messages, self.arrived) = (self.messages + messages, self.arrived + messages);
        self.watch.skipped_messages += messages;
        self.watch.skipped += times * (self.fluid.now - last.now);
    }
}

/// What each lane's chains become, when each continues the one that its `point` names.
#[inline(never)]
fn grown(chains: &[Chain], growth: &[Chain]) -> Vec<Chain> {
    growth.iter().map(|more| chains[more.point as usize].then(1.0, more)).collect()
}
