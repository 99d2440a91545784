//! Allreduce as reduce-scatter and then allgather, either of which is a collective of its own.

use super::{Algorithm, Formula, Plan};
use crate::scenario::Scenario;
use crate::schedule::{Collective, Phase, Schedule, Split};

/// The collectives of an algorithm that has the two halves.
pub const HALVES: &[Collective] =
    &[Collective::Allreduce, Collective::ReduceScatter, Collective::Allgather];

/// The halves that a collective needs.
pub fn needed(collective: Collective, [reduce_scatter, allgather]: [Phase; 2]) -> Vec<Phase> {
    match collective {
        Collective::ReduceScatter => vec![reduce_scatter],
        Collective::Allgather => vec![allgather],
        _ => vec![reduce_scatter, allgather],
    }
}

/// The form of halves that each send all chunks but one, given the start-ups of one and of both.
pub fn formula(collective: Collective, [one, both]: [&'static str; 2]) -> Formula {
    Formula::exact(match collective {
        Collective::Allreduce => [both, "2(P−1)/P", "(P−1)/P"],
        Collective::ReduceScatter => [one, "(P−1)/P", "(P−1)/P"],
        _ => [one, "(P−1)/P", "0"],
    })
}

/// The plan of halves over P chunks, of which rank r finishes chunk r.
pub fn plan(
    algorithm: &'static Algorithm,
    scenario: &Scenario,
    halves: [Phase; 2],
    startups: [&'static str; 2],
) -> Plan {
    let schedule = Schedule::new(
        scenario.ranks,
        Split::Even(scenario.ranks),
        needed(scenario.collective, halves),
    );
    Plan::new(algorithm, schedule, formula(scenario.collective, startups))
}

pub const LINEAR: [&str; 2] = ["P−1", "2(P−1)"];
pub const LOGARITHMIC: [&str; 2] = ["⌈log₂P⌉", "2⌈log₂P⌉"];
