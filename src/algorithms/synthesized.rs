//! The entry that stands for a schedule that is made for the network. `synthesis` makes it, and this hands it on.

use super::{Algorithm, Formula, Plan, Setup, choose};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::options::Setting;
use crate::schedule::{Collective, Transfers};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// It is not in the catalogue, since finding it takes far longer than planning any other.
pub static SYNTHESIZED: Algorithm = Algorithm {
    name: "synthesized",
    title: static_msg!("Synthesized"),
    family: static_msg!("Made for the network"),
    idea: description!(
        "The vector is shared among trees that are chosen to load this network's links evenly. Each tree sums its share at its root and sends the result back."
    ),
    source: description!("Tree packing, as in Blink (2020) and ForestColl (2024)"),
    collectives: &[Collective::Allreduce, Collective::Allgather, Collective::ReduceScatter],
    options: &[Setting::new(
        "trees",
        static_msg!("the fastest number"),
        description!("The trees of an allreduce that is small enough to watch"),
    )],
    plan,
    ..Algorithm::PLAIN
};

/// What was made for one network, collective and size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Synthesized {
    /// The algorithm as it was asked for, the collective and the ranks.
    pub asked: String,
    /// The schedule, and then any small version of it. There is none where the catalogue has one as fast.
    pub versions: Vec<Arc<Transfers>>,
    /// That algorithm, as a scenario writes it.
    pub stand_in: String,
}

impl Synthesized {
    /// What a schedule must have been made for to serve a setup at all.
    pub(crate) fn question(setup: &Setup) -> String {
        format!("{} {} {}", setup.spelled(), setup.collective.as_ref(), setup.ranks)
    }

    /// A setup with the algorithm that this was made as, which may be only a rival of its own.
    pub(crate) fn asked_of(&self, setup: &Setup) -> Result<Setup> {
        let (algorithm, options) = choose(self.asked.split(' ').next().unwrap_or_default())?;
        Ok(setup.with_algorithm(algorithm, options))
    }
}

impl Setup {
    /// What was synthesized for it, if anything.
    pub(crate) fn made(&self) -> Option<&Synthesized> {
        self.synthesized.as_deref().filter(|made| made.asked == Synthesized::question(self))
    }

    /// Whether a synthesized schedule runs, rather than an algorithm of the catalogue.
    pub(crate) fn runs_trees(&self) -> bool {
        self.made().is_some_and(|made| !made.versions.is_empty())
    }

    /// Its algorithm for a sentence: the title, and any options.
    pub(crate) fn titled(&self) -> Msg {
        match self.spelled().split_once(':') {
            Some((_, options)) => msg!("{0} ({1})", self.algorithm.title, options),
            None => self.algorithm.title.into(),
        }
    }

    /// The same with the catalogue's algorithm that runs in place of a synthesized one, if one does.
    pub(crate) fn stand_in(&self) -> Result<Option<Self>> {
        let Some(made) = self.made().filter(|made| made.versions.is_empty()) else {
            return Ok(None);
        };
        let (algorithm, options) = choose(&made.stand_in)?;
        Ok(Some(self.with_algorithm(algorithm, options)))
    }
}

fn plan(setup: &Setup) -> Result<Plan> {
    if let Some(other) = setup.stand_in()? {
        let why = msg!(
            "The fastest schedule that was found is the built-in algorithm {0}.",
            other.titled()
        );
        return Plan::standing_in(&other, why);
    }
    let versions = setup.made().map_or(&[][..], |made| &made.versions);
    let Some(list) = (if setup.has_few_segments { versions.last() } else { versions.first() })
    else {
        let why = msg!(
            "a synthesized schedule is for one collective of one size, so it cannot be used here. Choose another algorithm."
        );
        return Err(Error::conflict("algorithm", why));
    };
    let blocks = setup.collective.blocks(setup.ranks);
    let [sent, combined] = list.busiest;
    let formula = Formula::estimate([sent, sent, combined], list.chunks());
    Ok(Plan::new(&SYNTHESIZED, list.schedule(blocks), formula))
}
