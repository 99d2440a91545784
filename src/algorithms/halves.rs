//! Allreduce as reduce-scatter and then allgather, either of which is a collective of its own.

use super::Setup;
use super::{Algorithm, Expression, Formula, P, Plan};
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

/// The form of halves that each send all chunks but one, given the start-ups of one half.
pub fn formula(collective: Collective, startups: Expression) -> Formula {
    match collective {
        Collective::Allreduce => Formula::exact(2 * startups, 2 * (P - 1) / P, (P - 1) / P),
        Collective::ReduceScatter => Formula::exact(startups, (P - 1) / P, (P - 1) / P),
        _ => Formula::exact(startups, (P - 1) / P, 0),
    }
}

/// The plan of halves over P chunks, of which rank r finishes chunk r.
pub fn plan(
    algorithm: &'static Algorithm,
    setup: &Setup,
    halves: [Phase; 2],
    startups: Expression,
) -> Plan {
    let schedule =
        Schedule::new(setup.ranks, Split::Even(setup.ranks), needed(setup.collective, halves));
    Plan::new(algorithm, schedule, formula(setup.collective, startups))
}
