use super::formula::unit_seconds;
use crate::algorithms::{all_but_one, log2_up};
use crate::scenario::Scenario;
use crate::schedule::{Goal, Schedule};

/// The largest of the bounds on start-ups, on bytes sent and on bytes combined. They hold one at a
/// time; their sum is no bound, because the three can overlap.
pub fn lower_bound(scenario: &Scenario, schedule: &Schedule) -> f64 {
    let ranks = schedule.ranks;
    if ranks == 1 || scenario.elements == 0 {
        return 0.0;
    }
    // The inputs that a rank has heard of at most double with each message it receives.
    let (heard_of, sent, combinations) = match schedule.goal {
        Goal::Allreduce if schedule.helpers == 0 => (ranks, 2.0 * all_but_one(ranks), ranks - 1),
        Goal::Allreduce => (ranks, 1.0, ranks - 1),
        Goal::OtherGroup { first } => (first.max(ranks - first) + 1, 1.0, ranks - 2),
    };
    let [alpha, transfer, combine] = unit_seconds(scenario);
    let combined = combinations as f64 / schedule.participants() as f64;
    (log2_up(heard_of) as f64 * alpha).max(sent * transfer).max(combined * combine)
}
