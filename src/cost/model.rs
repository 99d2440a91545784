//! Which model's time leads.

use crate::algorithms::Setup;
use crate::topology::Impairments;

/// A way to time a schedule.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum TimeModel {
    /// One send port and one receive port each, and no topology.
    Textbook,
    /// Messages share the links of the topology.
    Network,
}

/// The generators that stand for real machines.
const MACHINES: [&str; 3] = ["cluster", "rail", "dgx-1"];

impl TimeModel {
    /// The network where real hardware is named or something is wrong with it, or the schedule is made for it. Else the textbook.
    pub fn leading(setup: &Setup) -> Self {
        let network = &setup.network;
        let is_real = network.is_preset
            || network.graph.is_some()
            || MACHINES.contains(&network.generator.name);
        let is_healthy = network.impairments == Impairments::default();
        if is_real || !is_healthy || setup.is_synthesized() {
            Self::Network
        } else {
            Self::Textbook
        }
    }
}
