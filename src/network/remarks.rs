//! What a simulation says about the machine that it ran on.

use super::driver::Driver;
use crate::algorithms::{NCCL, Plan, Setup};
use crate::base::msg::Msg;
use crate::base::table::{Table, key};
use crate::base::words::rate;
use crate::topology::{Fabric, InsideLinks};

/// The algorithm that spreads rings over the cards.
const PARALLEL_RINGS: &str = "parallel-rings";

/// Says that links have achieved rates, if they do.
pub fn achieved_rates(fabric: &Fabric, is_networked: bool) -> Option<Msg> {
    let achieved = fabric.achieved?;
    let of = |[nominal, own]: [f64; 2], what: Msg| {
        nominal
            .is_finite()
            .then(|| msg!("{0} of the nominal {1} {2}", rate(own), rate(nominal), what))
    };
    let inside = of(achieved.inside, msg!("inside a node"))
        .filter(|_| achieved.inside_links != InsideLinks::None);
    let card = of(achieved.card, msg!("on a NIC")).filter(|_| is_networked);
    let rates = match (inside, card) {
        (Some(inside), Some(card)) => msg!("{0}, and {1}", inside, card),
        (inside, card) => inside.or(card)?,
    };
    Some(msg!("Links run at achieved rates: {0}.", rates))
}

/// Says that no node sends on all its cards, if that is so, and what would.
pub fn idle_cards(driver: &Driver, setup: &Setup, plan: &Plan) -> Option<Msg> {
    let (fabric, name) = (&driver.fabric, plan.algorithm.name);
    let mut used = Table::default();
    for (&(link, _), pipe) in driver.routes.links.iter().zip(&driver.fluid.pipes) {
        if let Some(node) = fabric.node_left_by(link).filter(|_| pipe.bytes > 0.0) {
            *used.entry(key(node, 0, 0)).or_default() += 1;
        }
    }
    let (most, cards) = (*used.values().max()? as usize, fabric.topology.cards());
    // A cut card is idle for every algorithm.
    let is_spread =
        [NCCL.name, PARALLEL_RINGS].contains(&name) || !fabric.cut.is_empty() && most > 1;
    let better = match setup.collective {
        _ if most >= cards || is_spread => return None,
        _ if plan.schedule.goal.first_group.is_some() => Msg::empty(),
        other if NCCL.collectives.contains(&other) => {
            msg!(
                " The algorithms {0} and {1} spread their messages over them.",
                NCCL.name,
                PARALLEL_RINGS
            )
        }
        _ => Msg::empty(),
    };
    Some(msg!("This sends on only {0} of a node's {1} NICs.{2}", most, cards, better))
}
