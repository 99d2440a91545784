//! Many simulations within one allowance of work. Work is counted, not timed, so an answer is the
//! same on every machine.

use super::Progress;
use super::driver::{Driver, FEWEST_STEPS, REPORT_EFFORT};
use crate::algorithms::Plan;
use crate::algorithms::Setup;
use crate::base::error::{Code, Error, Result};

/// The work of about a millisecond.
pub const MILLISECOND: u64 = REPORT_EFFORT;

pub struct Budget<'a> {
    /// The work that is expected in all, which progress is measured against.
    pub total: u64,
    pub spent: u64,
    reported: u64,
    progress: Progress<'a>,
}

impl<'a> Budget<'a> {
    pub fn new(total: u64, progress: Progress<'a>) -> Self {
        Self { total, spent: 0, reported: 0, progress }
    }

    /// A plan's time on its network; none if finding it takes more work than `allowance`.
    pub fn time(&mut self, setup: &Setup, plan: &Plan, allowance: u64) -> Result<Option<f64>> {
        let least = least_effort_with_skips(setup, plan);
        if least > allowance {
            return Ok(None);
        }
        let mut driver = Driver::new(setup, plan)?;
        let (before, mut is_over) = (self.spent, false);
        let outcome = driver.run(&mut |_| {
            is_over = self.spent - before > allowance;
            !is_over && self.spend_until(self.spent + REPORT_EFFORT)
        });
        if !is_over {
            outcome?;
        }
        match self.spend_until(before + driver.effort().max(least)) {
            true => Ok((!is_over).then_some(driver.fluid.now)),
            false => Err(cancelled()),
        }
    }

    /// Counts work that is done elsewhere.
    pub fn spend(&mut self, effort: u64) -> Result<()> {
        if self.spend_until(self.spent + effort) { Ok(()) } else { Err(cancelled()) }
    }

    fn spend_until(&mut self, spent: u64) -> bool {
        self.spent = self.spent.max(spent);
        if self.spent < self.reported + REPORT_EFFORT {
            return true;
        }
        self.reported = self.spent;
        (self.progress)((self.spent as f64 / self.total as f64).min(1.0))
    }
}

/// The work of setting a simulation up and going through its steps, when nothing is shared.
pub fn least_effort(plan: &Plan) -> u64 {
    let schedule = &plan.schedule;
    let lanes = (schedule.participants() * schedule.lanes.len()) as u64;
    schedule.work().saturating_mul(8).saturating_add(1000 + 100 * lanes)
}

/// The same if all but a few steps of each steady phase turn out to repeat.
fn least_effort_with_skips(setup: &Setup, plan: &Plan) -> u64 {
    let mut effort = least_effort(plan);
    if setup.gpu.is_none() && plan.layout(setup, setup.elements).is_uniform() {
        for phase in plan.schedule.lanes.iter().flatten().filter(|phase| phase.is_steady) {
            let skipped = phase.ticks.saturating_sub(FEWEST_STEPS) as u64;
            effort -= 8 * (phase.messages / phase.ticks.max(1) as u64 * skipped).min(effort / 8);
        }
    }
    effort
}

pub fn cancelled() -> Error {
    Error::failed(Code::Cancelled, msg!("It was cancelled."))
}

/// Turns any failure but a cancellation into no answer.
pub fn if_possible<T>(outcome: Result<Option<T>>) -> Result<Option<T>> {
    outcome.or_else(|error| if error.code == Code::Cancelled { Err(error) } else { Ok(None) })
}
