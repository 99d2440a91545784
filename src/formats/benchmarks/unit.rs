//! The unit of times that come without one, where their sizes leave no real doubt.

use crate::base::msg::Msg;

/// No allreduce moves more bytes a second than this.
const FASTEST_RATE: f64 = 5e12;
/// A start-up time and a rate that are slow but usual, and those that nothing is slower than.
const SLOW: (f64, f64) = (2e-3, 5e7);
const SLOWEST: (f64, f64) = (2e-2, 1e6);

/// The unit's name and how many of it make a second. Each point is a size and a time above 0.
pub fn guess(points: &[[f64; 2]]) -> Option<(Msg, f64)> {
    let least = points.iter().map(|point| point[1]).fold(f64::INFINITY, f64::min);
    let is_not_too_fast = |per_second: f64| {
        points.iter().all(|[bytes, time]| bytes * per_second <= FASTEST_RATE * time)
    };
    let is_within = |per_second: f64, (start, rate): (f64, f64)| {
        move |[bytes, time]: &[f64; 2]| time / per_second <= start + bytes / rate
    };
    // No allreduce takes half a second at its smallest size, or less than half a microsecond.
    let (unit, could_be_ms) = match least >= 0.5 {
        true => (
            (msg!("microseconds"), 1e6),
            least <= SLOW.0 * 1e3 && points.iter().all(is_within(1e3, SLOW)),
        ),
        false => ((msg!("seconds"), 1.0), least >= SLOW.0),
    };
    let is_possible = is_not_too_fast(unit.1) && points.iter().any(is_within(unit.1, SLOWEST));
    (is_possible && !(could_be_ms && is_not_too_fast(1e3))).then_some(unit)
}
