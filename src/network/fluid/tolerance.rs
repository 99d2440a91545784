//! How long rates may stay as they are after a flow has started or ended.
//!
//! Where thousands of flows overlap, each start and end changes the rates of most others, and following them
//! all takes the square of the job in work. Once that has outgrown the job, changes that are close in time are
//! shared out together. Meanwhile new flows wait and freed capacity is idle, so no link is ever overfull.

use super::Fluid;
use crate::base::msg::Msg;
use crate::network::MILLISECOND;

/// The longest wait, as a share of the time that the flow takes, or the average step if that is longer.
const MOST_SHARE: f64 = 0.01;
/// Rates are exact until the work passes this much, and so much more for each hop of each message.
const EXACT_EFFORT: u64 = 500 * MILLISECOND;
const EXACT_EFFORT_A_HOP: u64 = 50;
/// About what a hop takes until its flow ends, at the longest wait.
const EFFORT_A_HOP: u64 = 150;
/// Flows with this many hops in all are a crowd.
const CROWD: usize = 1 << 20;

#[derive(Default)]
pub struct Tolerance {
    /// Whether rates must be exact, whatever the work.
    pub is_forbidden: bool,
    share: f64,
    /// The time of the average step so far, if the flows are in steps.
    pub step_seconds: f64,
    /// When the changes so far must be shared out, if there are any.
    deadline: Option<f64>,
    /// Whether any change has waited.
    pub was_used: bool,
}

impl Tolerance {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.share > 0.0
    }

    /// Hears of the start or the end of a flow that takes some seconds.
    #[inline(always)]
    pub fn allow(&mut self, now: f64, seconds: f64) {
        let own = now
            + self.share * if seconds > self.step_seconds { seconds } else { self.step_seconds };
        if self.deadline.is_none_or(|deadline| own < deadline) {
            self.deadline = Some(own);
        }
    }

    /// Whether the changes so far can wait for the next event.
    #[inline(always)]
    pub fn puts_off_until(&mut self, next: f64) -> bool {
        let can_wait = self.is_on() && self.deadline.is_some_and(|deadline| next < deadline);
        self.was_used |= can_wait;
        can_wait
    }

    /// Starts afresh after a sharing-out. The share grows from nothing while the work doubles.
    #[inline(always)]
    pub fn adjust(&mut self, effort: u64, hops: u64) {
        let exact = EXACT_EFFORT + EXACT_EFFORT_A_HOP * hops;
        let excess = if self.is_forbidden { 0 } else { effort.saturating_sub(exact).min(exact) };
        (self.share, self.deadline) = (MOST_SHARE * excess as f64 / exact as f64, None);
    }

    /// Says that times are approximate, if they are.
    pub fn note(&self) -> Option<Msg> {
        self.was_used.then(|| {
            msg!("So many messages overlap that their rates are updated in batches. Times can be off by about 1%.")
        })
    }
}

impl Fluid {
    /// The work that the flows so far will have taken when they end, less what is only done once.
    pub fn foreseen_effort(&self) -> u64 {
        let effort = self.effort();
        // Flows that start together are shared out once. These are the signs that their rates keep changing.
        let is_changing = effort > EXACT_EFFORT + 10 * self.hops_sent
            || self.hops_in_use > CROWD && self.partial_solves > 3;
        let to_come = u64::from(is_changing) * EFFORT_A_HOP * self.hops_in_use as u64;
        effort.saturating_sub(2 * EXACT_EFFORT) + to_come + 2 * self.hops_sent
    }
}
