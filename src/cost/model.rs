//! Which model's time leads, and what each model leaves out.

use crate::msg::Msg;
use crate::named::named_enum;
use crate::scenario::{Scenario, USUAL_TIMEOUT};
use crate::topology::{Placement, Routing};

named_enum! {
    /// A way to time a schedule.
    pub enum TimeModel {
        /// One send port and one receive port each, and no topology.
        Textbook = "textbook",
        /// Messages share the links of the topology.
        Network = "network",
    }
}

/// The generators that stand for real machines.
const MACHINES: [&str; 3] = ["cluster", "rail", "dgx-1"];

impl TimeModel {
    /// The network where real hardware is named or something is wrong with it, and else the textbook.
    pub fn leading(scenario: &Scenario) -> Self {
        let is_real = scenario.has_preset
            || scenario.graph.is_some()
            || MACHINES.contains(&scenario.topology.name);
        let is_healthy =
            scenario.slow.is_empty() && scenario.cut.is_empty() && scenario.late.is_empty();
        if is_real || !is_healthy { Self::Network } else { Self::Textbook }
    }

    /// The keys that a scenario sets and this model ignores.
    pub fn ignored(self, scenario: &Scenario) -> Vec<&'static str> {
        let mut keys = if self == Self::Textbook { network_keys(scenario) } else { Vec::new() };
        keys.extend(run_keys(scenario));
        keys
    }

    /// Sentences that name those keys. The topology is left out, since a cost names it anyway.
    pub(crate) fn notes(self, scenario: &Scenario) -> Vec<Msg> {
        let mut keys = network_keys(scenario);
        keys.retain(|&key| self == Self::Textbook && key != "topology");
        let subject = msg!(
            "The {0} model",
            if self == Self::Textbook { msg!("textbook") } else { msg!("network") }
        );
        let notes = [
            ignoring(&subject, &keys, msg!("a simulation")),
            ignoring(&subject, &run_keys(scenario), msg!("a run")),
        ];
        notes.into_iter().flatten().collect()
    }
}

/// Says that `subject` ignores some keys, if there are any, and what heeds them.
pub(crate) fn ignoring(subject: &Msg, keys: &[&str], user: Msg) -> Option<Msg> {
    let (last, others) = keys.split_last()?;
    let and = if others.is_empty() {
        Msg::empty()
    } else {
        Msg::joined([Msg::empty(), msg!("and"), Msg::empty()], " ")
    };
    Some(msg!(
        "{0} ignores {1}{2}{3}, which {4} heeds.",
        subject,
        others.join(", "),
        and,
        last,
        user
    ))
}

fn network_keys(scenario: &Scenario) -> Vec<&'static str> {
    set(&[
        ("topology", scenario.topology.name != "switch"),
        ("latency", scenario.latency > 0.0),
        ("routing", scenario.routing != Routing::Static),
        ("placement", !matches!(scenario.placement, Placement::Linear)),
        ("slow", !scenario.slow.is_empty()),
        ("cut", !scenario.cut.is_empty()),
        ("late", !scenario.late.is_empty()),
        ("buffered", scenario.buffered.is_some()),
    ])
}

fn run_keys(scenario: &Scenario) -> Vec<&'static str> {
    set(&[
        ("fault", !scenario.faults.is_empty()),
        ("timeout", scenario.timeout != USUAL_TIMEOUT),
        ("emulate", scenario.emulation.scale > 0.0),
        ("jitter", scenario.emulation.jitter > 0.0),
        ("combine", scenario.emulation.combine > 0.0),
        ("engine", scenario.engine.is_some()),
        ("repeat", scenario.repeat > 1),
    ])
}

fn set(keys: &[(&'static str, bool)]) -> Vec<&'static str> {
    keys.iter().filter(|(_, is_set)| *is_set).map(|(key, _)| *key).collect()
}
