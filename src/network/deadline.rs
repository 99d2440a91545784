//! Whether a plan ends by some time, found with as little work as will do.

use super::Progress;
use super::budget::cancelled;
use super::driver::Driver;
use super::ports::NO_LINK;
use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::schedule::{Cursor, Schedule, Step};

/// The messages between two reports of progress: about a millisecond's.
const REPORT_MESSAGES: u64 = 10_000;

/// What is known of a plan's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    /// It takes this long.
    At(f64),
    /// It takes at least this long, which is past the deadline.
    NotBefore(f64),
}

/// A plan's time, unless that is after `deadline`.
pub fn finish_by(setup: &Setup, plan: &Plan, deadline: f64, progress: Progress) -> Result<Finish> {
    let mut driver = Driver::new(setup, plan)?;
    if deadline.is_finite() {
        let least = least_time(setup, &plan.schedule, &mut driver, deadline, progress)?;
        if least > deadline {
            return Ok(Finish::NotBefore(least));
        }
    }
    driver.deadline = deadline;
    driver.run(progress)?;
    let now = driver.fluid.now;
    Ok(if now > deadline { Finish::NotBefore(now) } else { Finish::At(now) })
}

/// The longest that any link, port or lane is busy for, as far as it must be summed to pass `deadline`.
fn least_time(
    setup: &Setup,
    schedule: &Schedule,
    driver: &mut Driver,
    deadline: f64,
    progress: Progress,
) -> Result<f64> {
    let Driver { fabric, layout, routes, fluid, .. } = driver;
    let (alpha, mut step) = (setup.hardware.alpha, Step::default());
    let turn = if fabric.achieved.is_some() { 0.0 } else { alpha };
    // For each link: its time draining, and that of the port at its far end.
    let (mut busy, mut least, mut messages) = (Vec::<[f64; 2]>::new(), 0.0, 0);
    for participant in 0..schedule.participants() {
        for lane in 0..schedule.lanes.len() {
            let (mut cursor, mut elapsed) = (Cursor::new(participant, lane), 0.0);
            while least <= deadline && cursor.advance(schedule, layout, &mut step) {
                let mut longest = 0.0;
                for send in &step.sends {
                    let bytes = layout.bytes_in(&send.span) as f64;
                    let route = *routes.between(fabric, fluid, (participant, send.to, send.card));
                    busy.resize(fluid.pipes.len(), [0.0; 2]);
                    let mut add = |link: u32, at: usize, seconds: f64| {
                        let total = &mut busy[link as usize][at];
                        *total += seconds;
                        least = if *total > least { *total } else { least };
                    };
                    for hop in &fluid.hops[route.hops()] {
                        add(
                            hop.other,
                            0,
                            bytes * hop.share / fluid.pipes[hop.other as usize].capacity,
                        );
                    }
                    if route.ends[1] != NO_LINK {
                        add(route.ends[1], 1, turn);
                    }
                    let delay =
                        if fabric.achieved.is_some() { alpha } else { alpha + route.latency };
                    longest = (delay + bytes / route.rate).max(longest);
                    messages += 1;
                    if messages % REPORT_MESSAGES == 0 && !progress(0.0) {
                        return Err(cancelled());
                    }
                }
                elapsed += longest;
                least = if elapsed > least { elapsed } else { least };
            }
            if least > deadline {
                return Ok(least);
            }
        }
    }
    Ok(least)
}
