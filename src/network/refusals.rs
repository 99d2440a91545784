//! Simulations that would take too much memory or time.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::grouped;
use crate::schedule::Schedule;

/// After this much work, the rest can be foreseen from it.
pub const FORECAST_EFFORT: u64 = 10_000_000;

/// Rejects a schedule that has too many messages on their way at once.
pub fn check_flows(schedule: &Schedule) -> Result<()> {
    if schedule.messages_at_once() > limits::FLOWS { Err(too_many_flows("ranks")) } else { Ok(()) }
}

/// The error for too many flows, where `key` is what there should be fewer of.
pub fn too_many_flows(key: &str) -> Error {
    let (flows, hops) = (grouped(limits::FLOWS), grouped(limits::HOPS as u64));
    let why = msg!(
        "the limit for a simulation is {0} links, and {1} messages in flight at once, over {2} hops in total.",
        flows,
        flows,
        hops
    );
    refusal(key, why)
}

/// Rejects a simulation that will pass the limit if all its messages take as much work as those so far.
pub fn check_forecast(key: &str, work: u64, [so_far, all]: [u64; 2]) -> Result<()> {
    if work as f64 * all as f64 <= limits::SIMULATION_WORK * so_far.max(1) as f64 {
        return Ok(());
    }
    let why = msg!(
        "the limit for a simulation is about a minute of work, and these messages share too many links for that."
    );
    Err(refusal(key, why))
}

fn refusal(key: &str, why: Msg) -> Error {
    let advice =
        if key == "ranks" { msg!("Use fewer ranks.") } else { msg!("Use fewer messages.") };
    Error::limit(key, why.then(advice))
}
