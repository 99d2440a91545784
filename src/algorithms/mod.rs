//! The catalogue. Each algorithm is one file that turns a scenario into a [`Plan`].
//!
//! In costs P is the number of ranks, S the bytes per rank and W the bandwidth.

#[macro_use]
mod expression;
mod fold;
mod formula;
mod halves;
mod levels;
mod library;
mod locality;
mod pipeline;
mod plan;
mod setup;
mod synthesized;
mod written;

pub use expression::{Expression, Letter, P, ceil_log2, log2};
pub(crate) use fold::fold_name;
pub use formula::{Accuracy, Formula};
pub use library::{AUTO, Counterpart, Library};
pub(crate) use locality::placed_ranks;
pub use nccl::{NCCL, forced_algo};
pub use plan::Plan;
pub use setup::{Setup, Workload};
pub use synthesized::{SYNTHESIZED, Synthesized};
pub use written::{PROGRAM, SCHEDULE};

use crate::base::error::{Error, Result};
use crate::base::math::{all_but_one, log2_up};
use crate::base::msg::StaticMsg;
use crate::base::options::{Options, Setting};
use crate::schedule::Collective;
use serde::Serialize;

/// Declares each file and lists the algorithms in it, so that a new one takes one line.
macro_rules! catalogue {
    ($($file:ident: $($algorithm:ident),+;)*) => {
        $(mod $file;)*

        /// Every algorithm, the common choices first.
        pub static ALGORITHMS: &[&Algorithm] = &[$($(&$file::$algorithm),+),*];
    };
}

catalogue! {
    ring: RING;
    binomial: BINOMIAL;
    naive: NAIVE;
    recursive_doubling: RECURSIVE_DOUBLING;
    halving_doubling: HALVING_DOUBLING;
    tree: TREE;
    bidirectional_ring: BIDIRECTIONAL_RING;
    whole_vector_ring: WHOLE_VECTOR_RING;
    chain: CHAIN;
    double_binary_tree: DOUBLE_BINARY_TREE;
    recursive_multiplying: RECURSIVE_MULTIPLYING;
    circulant: CIRCULANT;
    swing: SWING;
    direct: ONE_SHOT, TWO_SHOT, DIRECT;
    parameter_server: PARAMETER_SERVER;
    shifts: PAIRWISE, BRUCK;
    scatter_allgather: SCATTER_ALLGATHER;
    hierarchical: HIERARCHICAL;
    torus: TORUS;
    parallel_rings: PARALLEL_RINGS;
    in_network: IN_NETWORK;
    nccl: NCCL;
    intercomm: SERIAL, EXCHANGE;
}

/// An entry of the catalogue.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Algorithm {
    /// Its name in a scenario.
    pub name: &'static str,
    /// Its name for people.
    pub title: StaticMsg,
    /// The heading that pickers put it under.
    pub family: StaticMsg,
    /// How it works, in two sentences.
    pub idea: StaticMsg,
    /// What else it is called.
    pub aliases: &'static [StaticMsg],
    /// Who uses it.
    pub users: StaticMsg,
    /// Where it is described or implemented.
    pub source: StaticMsg,
    /// The collectives that it can do.
    pub collectives: &'static [Collective],
    /// The MPI libraries that have it.
    pub counterparts: &'static [Counterpart],
    /// Its options.
    pub options: &'static [Setting],
    /// The options that show its idea best, which the page starts it with.
    pub for_the_stage: &'static str,
    /// The topologies whose shape it uses. From any other, the page moves to the first.
    pub at_home_on: &'static [&'static str],
    /// Whether it runs on none but those.
    pub home_only: bool,
    /// Whether its allreduce follows the scenario's `root`.
    pub rooted: bool,
    /// Builds its schedule and closed form.
    #[serde(skip)]
    pub plan: fn(&Setup) -> Result<Plan>,
}

impl Algorithm {
    /// What an entry need not spell out: an allreduce without aliases, options or root.
    pub const PLAIN: Self = Self {
        name: "",
        title: StaticMsg::NONE,
        family: StaticMsg::NONE,
        idea: StaticMsg::NONE,
        aliases: &[],
        users: StaticMsg::NONE,
        source: StaticMsg::NONE,
        collectives: &[Collective::Allreduce],
        counterparts: &[],
        options: &[],
        for_the_stage: "",
        at_home_on: &[],
        home_only: false,
        rooted: false,
        plan: |setup| {
            Err(Error::invalid("algorithm", msg!("{0} has no plan.", setup.algorithm.name)))
        },
    };
}

/// Reads `name:option=value,...`.
pub fn choose(text: &str) -> Result<(&'static Algorithm, Options)> {
    choose_among(&[ALGORITHMS, &[&AUTO, &SYNTHESIZED, &PROGRAM, &SCHEDULE]].concat(), text)
}

fn choose_among(all: &[&'static Algorithm], text: &str) -> Result<(&'static Algorithm, Options)> {
    let entries: Vec<_> = all.iter().map(|entry| (entry.name, entry.options)).collect();
    let (index, options) = Options::parse("algorithm", text, &entries)?;
    Ok((all[index], options))
}

/// The name of the algorithm that a collective has unless another is asked for.
pub fn usual(collective: Collective) -> &'static str {
    match collective {
        Collective::Alltoall => "pairwise",
        _ if collective.is_rooted() => "binomial",
        _ => "ring",
    }
}
