//! Keys and their texts as the typed parts that the lower layers read. It is the one parser behind
//! links, attributes, flags and the API.

mod fields;
mod files;
mod ids;
mod ignored;
mod keys;
mod parse;
mod rows;
mod size;
mod wiring;
mod written;

pub use files::{Attachments, Defaults, Pairs, Prepared};
pub use keys::{KEYS, TRAINING_KEYS};
pub use size::DEFAULT_BYTES;
pub(crate) use written::given;
pub use written::{Choice, IMPAIRMENT_KEYS, Impairment, KeySummary, impaired};

use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::execute::{Job, RunOptions};
use crate::schedule::Flaw;
use std::ops::Deref;

/// The `timeout` of a scenario that gives none.
const USUAL_TIMEOUT: f64 = 2.0;

/// Everything that a run, a cost or a picture depends on. [`KEYS`] describes the text form.
///
/// It can be passed wherever a [`Setup`] is wanted, and the workload's fields can be read from it,
/// as in `scenario.dtype`.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The algorithm, its workload and the machine.
    pub setup: Setup,
    /// A mistake to put into the schedule. Runs and proofs have it, and the models of time do not.
    pub flaw: Option<Flaw>,
    /// The data of a run, and how it is carried out.
    pub run: RunOptions,
}

impl Deref for Scenario {
    type Target = Setup;

    fn deref(&self) -> &Setup {
        &self.setup
    }
}

impl Scenario {
    /// Reads `(key, value)` pairs. Keys that are left out take their defaults.
    pub fn parse<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let pairs = pairs.into_iter().map(|(key, text)| (key.into(), text.into()));
        let mut prepared = Prepared::read(pairs.collect())?;
        let scenario = prepared.scenario()?;
        if !scenario.is_synthesized() {
            return Ok(scenario);
        }
        prepared.attach_synthesis(&scenario.spelled(), &mut |_| true)?;
        prepared.scenario()
    }

    /// The plan that runs: the algorithm's, with any flaw.
    pub fn plan(&self) -> Result<Plan> {
        Plan::with_flaw(&self.setup, self.flaw.as_ref())
    }

    /// The scenario, ready to run.
    pub fn job(&self) -> Result<Job> {
        Job::new(self.setup.clone(), self.run.clone(), self.flaw.as_ref())
    }
}
