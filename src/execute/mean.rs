//! When a mean is divided. In narrow floats, after can overflow and before can underflow.

use super::Job;
use crate::data::{Op, divide};

/// When a mean divides by the number of inputs.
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
pub enum Divide {
    /// The sum is divided.
    After,
    /// Each input is divided.
    Before,
    /// Both are, by the square root.
    Half,
}

impl Job {
    /// Divides the input of `rank`, if the scenario asks for that.
    pub fn divide_before(&self, rank: usize, input: &mut [u8]) {
        self.divide(Divide::Before, self.plan.schedule.goal.inputs_beside(rank), input);
    }

    /// Divides the output of `rank`, if the scenario asks for that.
    pub fn divide_after(&self, rank: usize, output: &mut [u8]) {
        self.divide(Divide::After, self.plan.schedule.goal.inputs_of(rank), output);
    }

    fn divide(&self, now: Divide, inputs: usize, elements: &mut [u8]) {
        match self.options.divide {
            _ if self.setup.op != Op::Mean || inputs == 1 => {}
            Divide::Half => divide(self.setup.dtype, elements, (inputs as f64).sqrt()),
            when if when == now => divide(self.setup.dtype, elements, inputs as f64),
            _ => {}
        }
    }
}
