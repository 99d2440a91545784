//! A closed form with a scenario's numbers put in.

use super::{PhaseCost, add_to_phase};
use crate::algorithms::Setup;
use crate::algorithms::{Accuracy, Expression, Letter, Plan};
use crate::base::math::all_but_one;
use crate::base::msg::Msg;
use crate::schedule::{Phase, Terms};
use serde::Serialize;

/// One of the three terms of a closed form.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Term {
    /// Its factor in letters, such as `2(P−1)`.
    pub text: Msg,
    /// Whether that is a sum, which needs brackets before it is multiplied.
    pub is_sum: bool,
    /// That factor, if it is a plain whole number.
    pub constant: Option<usize>,
    /// That factor's value.
    pub factor: f64,
    /// The term's time.
    pub seconds: f64,
}

impl Term {
    fn new(expression: &Expression, factor: f64, unit_seconds: f64) -> Self {
        Self {
            text: expression.to_msg(),
            is_sum: expression.is_sum(),
            constant: expression.constant(),
            factor,
            seconds: factor * unit_seconds,
        }
    }
}

/// A letter of a closed form.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Symbol {
    /// The letter.
    pub letter: String,
    /// Its value.
    pub value: usize,
    /// What it stands for.
    pub meaning: Msg,
}

/// A closed form, worked out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Worked {
    /// The multiple of α.
    pub startup: Term,
    /// The multiple of S/W.
    pub transfer: Term,
    /// The multiple of Sγ.
    pub combine: Term,
    /// The letters other than P.
    pub symbols: Vec<Symbol>,
    /// The sum of the terms.
    pub seconds: f64,
    /// How it relates to the schedule's own time.
    pub accuracy: Accuracy,
    /// The large-P shortcut, where the transfer has a factor (P−1)/P: that term with 1 in its place, and no other.
    pub shortcut: Option<Term>,
    /// Whether the chunks are equally long, as the form assumes.
    pub even_chunks: bool,
}

/// The numbers of a closed form alone, which is all that a curve needs. Each array has the terms of α, S/W and Sγ.
pub(crate) struct Evaluation {
    pub factors: [f64; 3],
    pub term_seconds: [f64; 3],
    pub seconds: f64,
    /// Whether the transfer is (P−1)/P or twice that, and so has a large-P shortcut.
    pub has_shortcut: bool,
}

impl Evaluation {
    pub fn of(setup: &Setup, plan: &Plan) -> Self {
        let sum =
            |term: usize| acting(plan).fold(0.0, |sum, phase| sum + factors(phase.terms)[term]);
        let (factors, unit_seconds) = ([sum(0), sum(1), sum(2)], unit_seconds(setup));
        let term_seconds = [0, 1, 2].map(|term| factors[term] * unit_seconds[term]);
        let whole = factors[1] / all_but_one(setup.ranks);
        let is_whole = [1.0, 2.0].iter().any(|times| (whole - times).abs() < 1e-9);
        Self {
            factors,
            term_seconds,
            seconds: term_seconds[0] + term_seconds[1] + term_seconds[2],
            has_shortcut: is_whole && plan.formula.factors[1].has_all_but_one(),
        }
    }
}

impl Worked {
    pub(crate) fn of(setup: &Setup, plan: &Plan) -> Self {
        let (Evaluation { factors, seconds, has_shortcut, .. }, unit_seconds) =
            (Evaluation::of(setup, plan), unit_seconds(setup));
        let term = |at: usize| Term::new(&plan.formula.factors[at], factors[at], unit_seconds[at]);
        let whole = (factors[1] / all_but_one(setup.ranks)).round();
        let symbol = |(letter, value, meaning): &(Letter, usize, Msg)| Symbol {
            letter: letter.to_msg().to_string(),
            value: *value,
            meaning: meaning.clone(),
        };
        Self {
            startup: term(0),
            transfer: term(1),
            combine: term(2),
            symbols: plan.formula.symbols.iter().map(symbol).collect(),
            seconds,
            accuracy: plan.formula.accuracy,
            shortcut: has_shortcut
                .then(|| Term::new(&(whole as usize).into(), whole, unit_seconds[1])),
            even_chunks: plan.layout(setup, setup.elements).is_uniform(),
        }
    }
}

/// The closed form of each phase. Lanes share the ports, so their phases of one name add up.
pub(super) fn phases(setup: &Setup, plan: &Plan) -> Vec<PhaseCost> {
    let mut phases = Vec::new();
    for phase in acting(plan) {
        let terms = factors(phase.terms).into_iter().zip(unit_seconds(setup));
        add_to_phase(&mut phases, &phase.name, terms.map(|(factor, unit)| factor * unit).sum());
    }
    phases
}

fn acting(plan: &Plan) -> impl Iterator<Item = &Phase> {
    plan.schedule.lanes.iter().flatten().filter(|phase| phase.ticks > 0)
}

fn factors(terms: Terms) -> [f64; 3] {
    [terms.startups, terms.sent, terms.combined]
}

/// α, S/W and Sγ.
fn unit_seconds(setup: &Setup) -> [f64; 3] {
    let (hardware, bytes) = (setup.hardware, setup.bytes() as f64);
    [hardware.alpha, bytes / hardware.bandwidth, bytes * hardware.gamma]
}
