//! What the links of a setup's GPU machine achieve for a schedule.

use super::{Choice, NCCL, usable_cards};
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::schedule::Schedule;
use crate::topology::{AchievedLinks, InsideLinks};

/// NCCL's choice has the pace of its algorithm and protocol, and any other schedule that of a large ring.
pub fn achieved_links(setup: &Setup, schedule: &Schedule) -> Result<Option<AchievedLinks>> {
    let Some(machine) = setup.machine()? else { return Ok(None) };
    let pace = match setup.algorithm.name == NCCL.name {
        true => Choice::of(setup)?.candidate.pace,
        false => machine.usual_pace(schedule.on_switches.iter().flatten().any(|seat| seat.0 == 0)),
    };
    let has_nodes = setup.network.has_nodes();
    let local_latency = has_nodes.then(|| setup.network.options.seconds("local-latency"));
    Ok(Some(AchievedLinks {
        inside_links: match (machine.nodes, machine.per_node) {
            _ if has_nodes => InsideLinks::Local,
            (_, 1) => InsideLinks::None,
            (1, _) => InsideLinks::All,
            _ => InsideLinks::AtEndpoints,
        },
        inside: [machine.inside_rate, pace.inside],
        card: [machine.card_rate, pace.cards / usable_cards(&machine) as f64],
        inside_hop: pace.inside_hop,
        network_hop: pace.network_hop,
        held: pace.mean_hop,
        start: pace.start,
        local_latency: local_latency.transpose()?.flatten().unwrap_or(0.0),
    }))
}
