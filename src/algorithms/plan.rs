use super::Algorithm;
use crate::data::Shape;
use crate::error::Result;
use crate::scenario::{Options, Scenario};
use crate::schedule::{Layout, Schedule};

/// A closed form as text: the factors of α, S/W and Sγ. The phases hold the same as numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// The factors of α, of S/W and of Sγ, written in P and the symbols.
    pub factors: [&'static str; 3],
    /// The other letters in the factors: `(letter, value, meaning)`.
    pub symbols: Vec<(&'static str, usize, &'static str)>,
    /// Whether the schedule may take less time than the formula says.
    pub is_bound: bool,
}

impl Formula {
    /// A form that equals the schedule's time whenever the chunks are equally long.
    pub fn exact(factors: [&'static str; 3]) -> Self {
        Self { factors, symbols: Vec::new(), is_bound: false }
    }

    /// A form that the schedule's time never exceeds when the chunks are equally long.
    pub fn bound(factors: [&'static str; 3]) -> Self {
        Self { is_bound: true, ..Self::exact(factors) }
    }

    /// Defines a letter.
    #[must_use]
    pub fn with(mut self, letter: &'static str, value: usize, meaning: &'static str) -> Self {
        self.symbols.push((letter, value, meaning));
        self
    }
}

/// What an algorithm makes of a scenario.
pub struct Plan {
    /// What runs, after any fallback.
    pub algorithm: &'static Algorithm,
    /// Its schedule.
    pub schedule: Schedule,
    /// Its closed form.
    pub formula: Formula,
    /// The tensor axis that the chunks are cut along; without one they are cut from the flat vector.
    pub cut_axis: Option<usize>,
    /// What the user should know, such as why another algorithm runs.
    pub notes: Vec<String>,
}

impl Plan {
    /// The plan for a scenario's algorithm.
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let mut plan = (scenario.algorithm.plan)(scenario)?;
        if scenario.root != 0 && !plan.algorithm.rooted {
            plan.notes.push(format!("{} does not use root.", plan.algorithm.title));
        }
        Ok(plan)
    }

    /// A plan without notes, whose chunks are cut from the flat vector.
    pub fn new(algorithm: &'static Algorithm, schedule: Schedule, formula: Formula) -> Self {
        Self { algorithm, schedule, formula, cut_axis: None, notes: Vec::new() }
    }

    /// The plan of another algorithm with its default options, which says `why` it stands in.
    pub(super) fn instead(
        scenario: &Scenario,
        algorithm: &'static Algorithm,
        why: String,
    ) -> Result<Self> {
        let mut plan = (algorithm.plan)(&Scenario {
            algorithm,
            options: Options::default(),
            ..scenario.clone()
        })?;
        plan.notes.insert(0, why);
        Ok(plan)
    }

    /// The chunks bound to a vector of `elements`.
    pub fn layout(&self, scenario: &Scenario, elements: u64) -> Layout {
        let slices = match self.cut(scenario) {
            Some((shape, axis)) if elements > 0 && shape.elements() == elements => shape.0[axis],
            _ => elements,
        };
        Layout {
            split: self.schedule.split.clone(),
            slices,
            slice_elements: elements.checked_div(slices).unwrap_or(1),
            element_bytes: scenario.dtype.bytes() as u64,
        }
    }

    /// The tensor's shape and the axis that is cut, if one is.
    pub fn cut<'a>(&self, scenario: &'a Scenario) -> Option<(&'a Shape, usize)> {
        scenario.shape.as_ref().zip(self.cut_axis)
    }
}
