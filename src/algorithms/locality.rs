//! What the algorithms that use a network's shape know of it.

use super::Setup;
use crate::base::error::Result;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::topology::Topology;

/// The option of an algorithm on a grid that has it use every link at once.
pub const PORTS: Setting = Setting::new(
    "ports",
    StaticMsg::verbatim("one"),
    description!("Whether slices of the vector start on each axis and in both directions at once"),
)
.one_of(&["one", "all"]);

/// `(endpoint, rank)` for each rank, in the order of the endpoints.
type Placed = Vec<(usize, usize)>;

pub fn placed_ranks(setup: &Setup) -> Result<(Box<dyn Topology>, Placed)> {
    let network = setup.topology()?;
    let mut sitting = vec![None; network.endpoints()];
    let endpoints =
        setup.network.placement.endpoints(setup.ranks, setup.network.seed, &*network)?;
    for (rank, endpoint) in endpoints.into_iter().enumerate() {
        sitting[endpoint] = Some((endpoint, rank));
    }
    Ok((network, sitting.into_iter().flatten().collect()))
}

/// The ranks under each of the lowest switches, if there are switches above those.
pub fn nodes(setup: &Setup) -> Result<Option<Vec<Vec<usize>>>> {
    let (network, seats) = placed_ranks(setup)?;
    let [lowest, _, ..] = network.tiers()[..] else { return Ok(None) };
    let nodes = seats.chunk_by(|one, other| lowest.over(one.0) == lowest.over(other.0));
    Ok(Some(nodes.map(|node| node.iter().map(|&(_, rank)| rank).collect()).collect()))
}

/// The axes of a grid that the ranks fill, and the rank at each of its places.
pub fn grid(setup: &Setup) -> Result<Option<(Vec<usize>, Vec<usize>)>> {
    let network = setup.topology()?;
    if network.axes().is_empty() || network.endpoints() != setup.ranks {
        return Ok(None);
    }
    let ranks = placed_ranks(setup)?.1.into_iter().map(|(_, rank)| rank);
    Ok(Some((network.axes().to_vec(), ranks.collect())))
}

/// The slices that a grid of some axes runs at once: each one's first axis, and whether it goes downward.
pub fn slices(setup: &Setup, axes: usize) -> Vec<(usize, bool)> {
    let count = if setup.options.text(PORTS.name) == Some("all") { 2 * axes } else { 1 };
    (0..count.max(1)).map(|slice| (slice / 2, slice % 2 == 1)).collect()
}
