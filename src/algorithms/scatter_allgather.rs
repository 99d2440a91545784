use super::ring::Rings;
use super::{Algorithm, Formula, P, Plan, Setup, binomial, ceil_log2};
use crate::base::error::Result;
use crate::base::msg::StaticMsg;
use crate::schedule::Collective::{Allgather, Broadcast};
use crate::schedule::{Schedule, Split};

pub static SCATTER_ALLGATHER: Algorithm = Algorithm {
    name: "scatter-allgather",
    title: static_msg!("Scatter-allgather"),
    family: static_msg!("Rings"),
    idea: description!(
        "The root scatters one chunk to each rank down a binomial tree, and a ring then allgathers them. \
         A long broadcast takes the time of two vectors, where the tree alone takes that of log₂P."
    ),
    aliases: &[StaticMsg::verbatim("van de Geijn")],
    users: description!("MPICH, for long broadcasts"),
    source: description!("MPICH, src/mpi/coll/bcast"),
    collectives: &[Broadcast],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let ranks = setup.ranks;
    let ring = Rings { ranks, collective: Allgather, channels: 1, segments: 1, owns_own: true };
    let phases = vec![binomial::scatter(ranks, setup.root), ring.allgather(0, false)];
    let formula = Formula::exact(ceil_log2(P) + P - 1, 2 * (P - 1) / P, 0);
    Ok(Plan::new(&SCATTER_ALLGATHER, Schedule::new(ranks, Split::Even(ranks), phases), formula))
}
