//! A closed form with a scenario's numbers put in.

use super::{PhaseCost, add_to_phase};
use crate::algorithms::Setup;
use crate::algorithms::{Accuracy, Expression, Plan};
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

impl Worked {
    pub(crate) fn out(setup: &Setup, plan: &Plan) -> Self {
        let unit_seconds = unit_seconds(setup);
        let [startup, transfer, combine] = [0, 1, 2].map(|index| {
            let factor = acting(plan).fold(0.0, |sum, phase| sum + factors(phase.terms)[index]);
            Term::new(&plan.formula.factors[index], factor, unit_seconds[index])
        });
        let symbols = plan.formula.symbols.iter().cloned();
        let whole = transfer.factor / all_but_one(setup.ranks);
        let has_shortcut = plan.formula.factors[1].has_all_but_one()
            && [1.0, 2.0].iter().any(|times| (whole - times).abs() < 1e-9);
        let factor = whole.round();
        Self {
            shortcut: has_shortcut
                .then(|| Term::new(&(factor as usize).into(), factor, unit_seconds[1])),
            seconds: startup.seconds + transfer.seconds + combine.seconds,
            startup,
            transfer,
            combine,
            symbols: symbols
                .map(|(letter, value, meaning)| Symbol {
                    letter: letter.to_msg().to_string(),
                    value,
                    meaning,
                })
                .collect(),
            accuracy: plan.formula.accuracy,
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
