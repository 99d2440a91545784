//! When a mean is divided. In narrow floats, after can overflow and before can underflow.

use super::Job;
use crate::data::{Op, divide};
use crate::named::named_enum;

named_enum! {
    /// When a mean divides by the number of inputs.
    pub enum Divide {
        /// The sum is divided.
        After = "after",
        /// Each input is divided.
        Before = "before",
        /// Both are, by the square root.
        Half = "half",
    }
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
        match self.scenario.divide {
            _ if self.scenario.op != Op::Mean || inputs == 1 => {}
            Divide::Half => divide(self.scenario.dtype, elements, (inputs as f64).sqrt()),
            when if when == now => divide(self.scenario.dtype, elements, inputs as f64),
            _ => {}
        }
    }
}
