//! The keys that a scenario sets and that a model of time or a proof ignores.

use super::{Scenario, USUAL_TIMEOUT};
use crate::base::msg::Msg;
use crate::cost::TimeModel;
use crate::topology::{Placement, Routing};

impl Scenario {
    /// The keys that it sets and `model` ignores.
    pub fn ignored_by(&self, model: TimeModel) -> Vec<&'static str> {
        let mut keys = if model == TimeModel::Textbook { network_keys(self) } else { Vec::new() };
        keys.extend(run_keys(self));
        keys
    }

    /// Sentences that name those keys. The topology is left out, since a cost names it anyway.
    pub(crate) fn notes_for(&self, model: TimeModel) -> Vec<Msg> {
        let mut keys = network_keys(self);
        keys.retain(|&key| model == TimeModel::Textbook && key != "topology");
        let name = if model == TimeModel::Textbook { msg!("textbook") } else { msg!("network") };
        let subject = msg!("The {0} model", name);
        let notes = [
            ignoring(&subject, &keys, msg!("a simulation")),
            ignoring(&subject, &run_keys(self), msg!("a run")),
        ];
        notes.into_iter().flatten().collect()
    }

    /// The sentence that says that a proof ignores its faults, if it has any.
    pub(crate) fn note_for_proof(&self) -> Option<Msg> {
        ignoring(&msg!("A proof"), &["fault"], msg!("a run"))
            .filter(|_| !self.run.faults.is_empty())
    }
}

/// Says that `subject` ignores some keys, if there are any, and what uses them.
fn ignoring(subject: &Msg, keys: &[&str], user: Msg) -> Option<Msg> {
    let (last, others) = keys.split_last()?;
    let and = if others.is_empty() {
        Msg::empty()
    } else {
        Msg::joined([Msg::empty(), msg!("and"), Msg::empty()], " ")
    };
    Some(msg!(
        "{0} ignores {1}{2}{3}, which {4} uses.",
        subject,
        others.join(", "),
        and,
        last,
        user
    ))
}

fn network_keys(scenario: &Scenario) -> Vec<&'static str> {
    set(&[
        ("topology", scenario.network.generator.name != "switch"),
        ("latency", scenario.network.latency > 0.0),
        ("routing", scenario.network.routing != Routing::Static),
        ("placement", !matches!(scenario.network.placement, Placement::Linear)),
        ("slow", !scenario.network.impairments.slow.is_empty()),
        ("cut", !scenario.network.impairments.cut.is_empty()),
        ("late", !scenario.network.impairments.late.is_empty()),
        ("buffered", scenario.buffered.is_some()),
    ])
}

fn run_keys(scenario: &Scenario) -> Vec<&'static str> {
    set(&[
        ("fault", !scenario.run.faults.is_empty()),
        ("timeout", scenario.run.timeout != USUAL_TIMEOUT),
        ("emulate", scenario.run.emulation.scale > 0.0),
        ("jitter", scenario.run.emulation.jitter > 0.0),
        ("combine", scenario.run.emulation.combine > 0.0),
        ("engine", scenario.run.engine.is_some()),
        ("repeat", scenario.run.repeat > 1),
    ])
}

fn set(keys: &[(&'static str, bool)]) -> Vec<&'static str> {
    keys.iter().filter(|(_, is_set)| *is_set).map(|(key, _)| *key).collect()
}
