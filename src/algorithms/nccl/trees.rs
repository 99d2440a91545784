//! NCCL's Tree. Each channel has a chain inside each node, whose first GPU is in two trees between the nodes.

use super::nodes::Nodes;
use super::stream::{Branch, Stream, Streams, trees_between};
use super::{Choice, FEW, NCCL};
use crate::algorithms::double_binary_tree::InOrderTree;
use crate::algorithms::parallel_rings::Circuits;
use crate::algorithms::{Plan, Setup, log2_up};
use crate::base::error::Result;
use crate::schedule::{Merge, Phase, Schedule, Split};

pub(super) fn plan(
    setup: &Setup,
    choice: &Choice,
    circuits: &Circuits,
    channels: usize,
) -> Result<Plan> {
    let orders = circuits.orders(channels);
    let (nodes, trees) = (&choice.nodes, trees_between(choice.nodes.count()));
    let (count, height) = (orders.len() * trees.len(), log2_up(nodes.count()) + nodes.widest() - 1);
    let mut streams = Streams { count, height, segments: 1 };
    // Through a switch, channels that start at different GPUs cross a node side by side. Unless every GPU
    // starts one, some of them meet, and more so in a long chain.
    let abreast = match channels {
        _ if circuits.circles() > 0 => 1.0,
        _ if channels >= nodes.widest() => {
            channels as f64 / channels.div_ceil(nodes.widest()) as f64
        }
        _ => (channels as f64 * (6.0 / nodes.widest() as f64).min(0.75)).max(1.0),
    };
    let vectors = (nodes.widest() - 1) as f64 / abreast;
    streams.segments = choice.segments(setup, streams, vectors, FEW)?;
    let messages = 2 * (setup.ranks as u64 - 1) * streams.segments as u64;
    let mut lanes = Vec::new();
    for index in 0..count {
        let (card, tree) = (index / trees.len(), trees[index % trees.len()]);
        let stream = Stream { among: streams, index, tag: 2 * index, card };
        for is_upward in [true, false] {
            let (nodes, counted) = (nodes.clone(), if is_upward { messages } else { 0 });
            let phase =
                Phase::new(msg!("trees"), streams.ticks(), counted, move |at, tick, step| {
                    match is_upward {
                        true => stream.climb(&branch(&nodes, tree, at), Merge::Append, tick, step),
                        false => stream.descend(&branch(&nodes, tree, at), tick, step),
                    }
                });
            lanes.push(phase.in_teams(&orders[card], 1, 1.0).captioned(move |tick| {
                let up =
                    msg!("sums climb the chain in each node, and then the trees between nodes");
                streams.caption(tick, [up, msg!("finished segments come down the same way")])
            }));
        }
    }
    // A parent, the next in the chain and two other nodes.
    let neighbours = 4.min(setup.ranks - 1);
    let (lanes, formula) = streams.costed(lanes, neighbours * count, neighbours);
    let split = Split::nested([Split::Even(streams.segments), Split::Even(count)])?;
    Ok(Plan::new(&NCCL, Schedule { lanes, ..Schedule::new(setup.ranks, split, vec![]) }, formula))
}

fn branch(nodes: &Nodes, tree: InOrderTree, position: usize) -> Branch {
    let node = nodes.at(position);
    let (chain, mut branch) =
        (nodes.positions(node), Branch::of_node(tree, node, |node| nodes.positions(node).start));
    if position > chain.start {
        branch.depth += position - chain.start;
        branch.parent = Some(position - 1);
        branch.children.clear();
    }
    if position + 1 < chain.end {
        branch.children.insert(0, position + 1);
    }
    branch
}
