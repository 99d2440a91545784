//! What a run needs besides its setup. No model of time reads any of it.

use super::{Divide, Fault, Job};
use crate::base::Hardware;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::data::Inputs;

/// The data of a run, and how it is carried out.
#[derive(Clone, Debug)]
pub struct RunOptions {
    /// The inputs, unless they are left to the default.
    pub inputs: Option<Inputs>,
    /// Whether the default inputs are ones that can be added by hand.
    pub is_by_hand: bool,
    /// The seed of random inputs.
    pub seed: u32,
    /// When a mean divides.
    pub divide: Divide,
    /// What goes wrong.
    pub faults: Vec<Fault>,
    /// The seconds within which the other ranks learn that one is lost.
    pub timeout: f64,
    /// How it is slowed down on purpose.
    pub emulation: Emulation,
    /// What should run the ranks, where there is a choice.
    pub engine: Option<Engine>,
    /// Timed repetitions.
    pub repeat: usize,
}

/// What runs the ranks.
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
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Engine {
    /// A Worker for each rank.
    Workers,
    /// One thread that takes the ranks in turn.
    SingleThread,
}

/// How a run is slowed down on purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Emulation {
    /// A message holds its two ports for this many times its textbook time.
    pub scale: f64,
    /// It is held for up to this many seconds more, at random.
    pub jitter: f64,
    /// The seconds that a combination takes.
    pub combine: f64,
}

impl Emulation {
    /// Rejects a scale at which a message would take too long.
    pub fn check(self, job: &Job) -> Result<()> {
        let Hardware { alpha, bandwidth, .. } = job.setup.hardware;
        match self.scale * (alpha + job.costed.bytes() as f64 / bandwidth) > limits::WAIT {
            true => Err(Error::limit(
                "emulate",
                msg!(
                    "the limit is {0} s to send a whole vector. Use a smaller scale.",
                    limits::WAIT
                ),
            )),
            false => Ok(()),
        }
    }
}
