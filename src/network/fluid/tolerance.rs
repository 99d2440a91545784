//! How long rates may stay as they are after a flow has started or ended.
//!
//! Where thousands of flows overlap, each start and end changes the rates of most others, and following them
//! all takes the square of the job in work. Once that has outgrown the job, changes that are close in time are
//! shared out together. Meanwhile new flows wait and freed capacity is idle, so no link is ever overfull.

use super::Fluid;
use crate::base::msg::Msg;
use crate::network::MILLISECOND;

/// The longest wait, as a share of the time that the flow takes, or the average step if that is longer.
const SHARE: f64 = 0.01;
/// Rates are exact until the work passes this much, and so much more for each hop of each message.
const EXACT_EFFORT: u64 = 1000 * MILLISECOND;
const EXACT_EFFORT_A_HOP: u64 = 50;
/// They stay so while all the work is on course for no more than this: a few seconds.
const BEARABLE_EFFORT: f64 = 6e8;
/// About what a hop takes until its flow ends, while changes wait.
const EFFORT_A_HOP: u64 = 150;
/// Flows with this many hops in all are a crowd.
const CROWD: usize = 1 << 20;

#[derive(Default)]
pub struct Tolerance {
    /// Whether changes may wait. Until [`Fluid::weigh_tolerance`] says so, none does.
    pub is_on: bool,
    /// The time of the average step so far.
    step_seconds: f64,
    /// When the changes so far must be shared out, if there are any.
    deadline: Option<f64>,
    /// Whether any change has waited.
    pub was_used: bool,
}

impl Tolerance {
    /// Hears of the start or the end of a flow that takes some seconds.
    #[inline(always)]
    pub fn allow(&mut self, now: f64, seconds: f64) {
        let own =
            now + SHARE * if seconds > self.step_seconds { seconds } else { self.step_seconds };
        if self.deadline.is_none_or(|deadline| own < deadline) {
            self.deadline = Some(own);
        }
    }

    /// Whether the changes so far can wait for the next event.
    #[inline(always)]
    pub fn puts_off_until(&mut self, next: f64) -> bool {
        let can_wait = self.is_on && self.deadline.is_some_and(|deadline| next < deadline);
        self.was_used |= can_wait;
        can_wait
    }

    /// Hears that all changes have been shared out.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.deadline = None;
    }

    /// Says that times are approximate, if they are.
    pub fn note(&self) -> Option<Msg> {
        self.was_used.then(|| {
            msg!("So many messages overlap that their rates are updated in batches. Times can be off by about 1%.")
        })
    }
}

impl Fluid {
    /// Lets changes wait from now on if exact rates are too much work, given the share of the messages that
    /// have arrived and the steps that have begun.
    pub fn weigh_tolerance(&mut self, done: f64, steps: impl FnOnce() -> usize) {
        let effort = self.effort();
        self.tolerance.is_on |= effort > EXACT_EFFORT + EXACT_EFFORT_A_HOP * self.hops_sent
            && effort as f64 > BEARABLE_EFFORT * done;
        if self.tolerance.is_on {
            // The flows so far cannot all end before the busiest link has carried their bytes.
            let pipes = self.used.iter().map(|&link| &self.pipes[link as usize]);
            let end = pipes.map(|pipe| pipe.bytes / pipe.capacity).fold(self.now, f64::max);
            self.tolerance.step_seconds = end / steps() as f64;
        }
    }

    /// The work that the flows so far will have taken when they end, less what is only done once.
    pub fn foreseen_effort(&self) -> u64 {
        let effort = self.effort();
        // Flows that start together are shared out once. These are the signs that their rates keep changing.
        let is_changing = effort > EXACT_EFFORT / 2 + 10 * self.hops_sent
            || self.hops_in_use > CROWD && self.partial_solves > 3;
        let to_come = u64::from(is_changing) * EFFORT_A_HOP * self.hops_in_use as u64;
        effort.saturating_sub(EXACT_EFFORT) + to_come + 2 * self.hops_sent
    }
}
