//! How real MPI libraries choose an algorithm, and what they run where ours would differ.

use super::Setup;
use super::{Algorithm, Plan, binomial, halving_doubling, naive, recursive_doubling, ring};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::words::size;
use crate::data::Op;
use crate::schedule::Collective;
use serde::Serialize;

/// An MPI library whose messages and float bits can be reproduced.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Library {
    /// Open MPI.
    OpenMpi,
    /// MPICH.
    Mpich,
}

impl Library {
    /// Its name, with the version that the results were checked against.
    pub fn title(self) -> &'static str {
        match self {
            Self::OpenMpi => "Open MPI 4.1.4",
            Self::Mpich => "MPICH 4.0.2",
        }
    }
}

/// A library's version of an algorithm.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Counterpart {
    /// The library.
    pub library: Library,
    /// What it calls the algorithm.
    pub name: &'static str,
    /// Whether ours sends the same messages and gives the same bits.
    pub is_exact: bool,
}

impl Counterpart {
    pub(super) const fn exact(library: Library, name: &'static str) -> Self {
        Self { library, name, is_exact: true }
    }
}

/// Whatever the scenario's library would choose. It is not in the catalogue, as it needs a library.
pub static AUTO: Algorithm = Algorithm {
    name: "auto",
    title: static_msg!("Library's choice"),
    family: static_msg!("Libraries"),
    idea: description!(
        "An MPI library picks an algorithm from the number of ranks and the size. This runs what it would pick."
    ),
    users: description!("Every program that calls MPI_Allreduce"),
    source: description!("Open MPI, coll_tuned_decision_fixed.c; MPICH's default tuning file"),
    plan,
    ..Algorithm::PLAIN
};

/// An entry holds below its size in bytes; the first that holds is taken.
type Choices = &'static [(u64, &'static Algorithm)];

const K: u64 = 1024;
const ANY: u64 = u64::MAX;
const NAIVE: &Algorithm = &naive::NAIVE;
const TREE: &Algorithm = &binomial::BINOMIAL;
const DOUBLING: &Algorithm = &recursive_doubling::RECURSIVE_DOUBLING;
const HALVING: &Algorithm = &halving_doubling::HALVING_DOUBLING;
/// Also stands for the segmented ring, which the table asks for without a segment size.
const RING: &Algorithm = &ring::RING;

fn open_mpi(ranks: usize, commutes: bool) -> Choices {
    match (commutes, ranks) {
        (true, ..4) => {
            const {
                &[
                    (8, RING),
                    (4 * K, DOUBLING),
                    (8 * K, RING),
                    (16 * K, DOUBLING),
                    (256 * K, RING),
                    (ANY, HALVING),
                ]
            }
        }
        (true, 4..8) => const { &[(16, RING), (8 * K, DOUBLING), (ANY, HALVING)] },
        (true, 8..16) => const { &[(8 * K, DOUBLING), (ANY, HALVING)] },
        (true, 16..32) => const { &[(64, RING), (4 * K, DOUBLING), (ANY, HALVING)] },
        (true, 32..64) => const { &[(128, RING), (ANY, HALVING)] },
        (true, 64..128) => const { &[(256 * K, DOUBLING), (ANY, HALVING)] },
        (true, 128..256) => const { &[(128 * K, TREE), (256 * K, DOUBLING), (ANY, HALVING)] },
        (true, 256..512) => const { &[(4 * K, TREE), (ANY, HALVING)] },
        (true, 512..2048) => const { &[(2 * K, TREE), (16 * K, DOUBLING), (ANY, HALVING)] },
        (true, 2048..4096) => {
            const { &[(2 * K, TREE), (4 * K, RING), (16 * K, DOUBLING), (ANY, HALVING)] }
        }
        (true, _) => const { &[(2 * K, TREE), (16 * K, RING), (32 * K, DOUBLING), (ANY, HALVING)] },
        (false, ..4) => const { &[(128 * K, DOUBLING), (ANY, NAIVE)] },
        (false, 8..16) => const { &[(1024 * K, DOUBLING), (ANY, TREE)] },
        (false, 4..128) => const { &[(ANY, DOUBLING)] },
        (false, 128..256) => const { &[(128 * K, TREE), (512 * K, DOUBLING), (ANY, TREE)] },
        (false, 256..512) => const { &[(4 * K, TREE), (512 * K, DOUBLING), (ANY, TREE)] },
        (false, _) => const { &[(2 * K, TREE), (ANY, DOUBLING)] },
    }
}

fn plan(setup: &Setup) -> Result<Plan> {
    let library = setup.library.ok_or_else(|| {
        Error::conflict(
            "algorithm",
            msg!("auto is a library's choice. Set library to openmpi or mpich."),
        )
    })?;
    let choices: Choices = match library {
        Library::OpenMpi => open_mpi(setup.ranks, setup.op != Op::Concat),
        Library::Mpich => const { &[(9, DOUBLING), (ANY, HALVING)] },
    };
    let chosen =
        choices.iter().find(|(below, _)| setup.bytes() < *below).map_or(HALVING, |entry| entry.1);
    let why = msg!(
        "For {0} on {1} ranks, {2} chooses {3}.",
        size(setup.bytes()),
        setup.ranks,
        library.title(),
        chosen.name
    );
    Plan::instead(setup, chosen, why)
}

/// Says how faithful a plan is to the scenario's library.
pub(super) fn note(setup: &Setup, algorithm: &Algorithm) -> Option<Msg> {
    let library = setup.library?;
    let counterpart =
        algorithm.counterparts.iter().find(|counterpart| counterpart.library == library);
    let (title, ours) = (library.title(), algorithm.name);
    Some(match counterpart.filter(|_| setup.collective == Collective::Allreduce) {
        Some(Counterpart { is_exact: false, name, .. }) => {
            msg!(
                "This only approximates {0}'s {1}, whose trees depend on the ranks and the size.",
                title,
                name
            )
        }
        Some(Counterpart { name, .. })
            if setup.options.given().iter().all(is_followed_by(library)) =>
        {
            match setup.count.filter(|&count| count != setup.elements) {
                None => {
                    msg!("These are the messages and the float bits of {0}'s {1}.", title, name)
                }
                Some(_) => msg!(
                    "This is {0}'s {1} for {2}. Leave out the key bytes to see what it does with the data that is run.",
                    title,
                    name,
                    size(setup.bytes())
                ),
            }
        }
        Some(Counterpart { name, .. }) => {
            msg!("With these options it is no longer {0}'s {1}.", title, name)
        }
        None => msg!(
            "No {0} {1} of {2} is modelled, so this follows the playground's own conventions.",
            ours,
            setup.collective.as_ref(),
            title
        ),
    })
}

/// Whether the library was recorded with an option's value.
fn is_followed_by(library: Library) -> impl Fn(&(&str, String)) -> bool {
    move |(name, value)| match (*name, value.as_str()) {
        ("arity", "2") | ("order", "near" | "rank") | ("direction", "up") | ("channels", "1") => {
            true
        }
        ("segment", _) | ("owner", "next") => library == Library::OpenMpi,
        ("owner", _) => library == Library::Mpich,
        _ => false,
    }
}
