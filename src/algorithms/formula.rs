//! An algorithm's cost as a closed form.

use super::{Expression, Letter};
use crate::base::msg::Msg;
use serde::Serialize;

/// A closed form in letters. The phases hold the same factors as numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// The factors of α, of S/W and of Sγ, in P and the symbols.
    pub factors: [Expression; 3],
    /// The other letters in the factors: `(letter, value, meaning)`.
    pub symbols: Vec<(Letter, usize, Msg)>,
    /// How it relates to the schedule's own time.
    pub accuracy: Accuracy,
}

/// How a closed form relates to its schedule's time when the chunks are equally long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Accuracy {
    /// They are equal.
    Exact,
    /// The schedule never takes longer.
    Bound,
    /// The form leaves out how messages queue at the ports.
    Estimate,
}

impl Formula {
    /// An exact form, from the factors of α, of S/W and of Sγ.
    pub fn exact(
        startups: impl Into<Expression>,
        sent: impl Into<Expression>,
        combined: impl Into<Expression>,
    ) -> Self {
        Self::of([startups.into(), sent.into(), combined.into()])
    }

    #[inline(never)]
    fn of(factors: [Expression; 3]) -> Self {
        Self { factors, symbols: Vec::new(), accuracy: Accuracy::Exact }
    }

    /// The form of a schedule that is listed: its start-ups, and the parts of a vector of `units` that it sends and combines.
    pub(super) fn estimate([startups, sent, combined]: [usize; 3], units: usize) -> Self {
        let [sent, combined] = [sent, combined].map(|moved| match moved % units {
            0 => Expression::from(moved / units),
            _ => Expression::from(moved) / units,
        });
        Self { accuracy: Accuracy::Estimate, ..Self::exact(startups, sent, combined) }
    }

    /// Makes it an upper bound if `is_bound`.
    #[must_use]
    pub fn bound_if(self, is_bound: bool) -> Self {
        Self { accuracy: if is_bound { Accuracy::Bound } else { self.accuracy }, ..self }
    }

    /// Defines a letter.
    #[must_use]
    #[inline(never)]
    pub fn with(mut self, letter: Letter, value: usize, meaning: Msg) -> Self {
        self.symbols.push((letter, value, meaning));
        self
    }
}
