//! The catalogue. Each algorithm is one file that turns a scenario into a [`Plan`].
//!
//! In costs P is the number of ranks, S the bytes per rank and W the bandwidth.

mod fold;
mod plan;

pub use plan::{Formula, Plan};

use crate::error::{Error, Result};
use crate::scenario::{Options, Scenario, Setting};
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
    intercomm: SERIAL, EXCHANGE;
}

/// An entry of the catalogue.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Algorithm {
    /// Its name in a scenario.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// The heading that pickers put it under.
    pub family: &'static str,
    /// How it works, in two sentences.
    pub idea: &'static str,
    /// What else it is called.
    pub aliases: &'static [&'static str],
    /// Who uses it.
    pub users: &'static str,
    /// Where it is described or implemented.
    pub source: &'static str,
    /// Its options.
    pub options: &'static [Setting],
    /// Whether it follows the scenario's `root`.
    pub rooted: bool,
    /// Builds its schedule and closed form.
    #[serde(skip)]
    pub plan: fn(&Scenario) -> Result<Plan>,
}

impl Algorithm {
    /// What an entry need not spell out: no aliases, options or root.
    pub const PLAIN: Self = Self {
        name: "",
        title: "",
        family: "",
        idea: "",
        aliases: &[],
        users: "",
        source: "",
        options: &[],
        rooted: false,
        plan: |scenario| {
            Err(Error::invalid("algorithm", format!("{} has no plan.", scenario.algorithm.name)))
        },
    };
}

/// Reads `name:option=value,...`.
pub fn choose(text: &str) -> Result<(&'static Algorithm, Options)> {
    let entries: Vec<_> = ALGORITHMS.iter().map(|entry| (entry.name, entry.options)).collect();
    let (index, options) = Options::parse("algorithm", text, &entries)?;
    Ok((ALGORITHMS[index], options))
}

/// ⌈log₂ n⌉.
pub(crate) fn log2_up(n: usize) -> usize {
    n.next_power_of_two().ilog2() as usize
}

/// (n−1)/n: all of a vector but one of its n chunks.
pub(crate) fn all_but_one(n: usize) -> f64 {
    (n - 1) as f64 / n as f64
}
