//! NVLS: each node's switch sums its GPUs' vectors and hands each slice of the sum to the GPU that owns it.
//! The owner hands it back for the switch to multicast. In NVLSTree, the owners of a slice first
//! allreduce it over two trees between the nodes.

use super::nodes::Nodes;
use super::stream::{Branch, Stream, Streams, trees_between};
use super::{Choice, NCCL};
use crate::algorithms::double_binary_tree::InOrderTree;
use crate::algorithms::pipeline::Tree;
use crate::algorithms::{Plan, Setup, log2_up};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::schedule::{Merge, Phase, Schedule, Span, Split, Step};
use std::rc::Rc;

/// The lanes of whole segments, towards the switch and back. The owners' lanes come after them.
const SUM: usize = 0;
const MULTICAST: usize = 1;
const OWNED: usize = 2;

struct Nvls {
    nodes: Nodes,
    /// Each rank's position among the nodes.
    positions: Vec<usize>,
    trees: Vec<InOrderTree>,
    streams: Streams,
    cards: usize,
}

pub(super) fn plan(setup: &Setup, choice: &Choice) -> Result<Plan> {
    let (nodes, cards) = (choice.nodes.clone(), choice.cards());
    let (trees, widest) = (trees_between(nodes.count()), nodes.widest());
    // As many for each GPU, and where cards set the pace as many for each card too.
    let is_even = |slices: &usize| !choice.candidate.is_card_bound || slices.is_multiple_of(cards);
    let least = cards.next_multiple_of(widest);
    let slices = (least..=8 * least).step_by(widest).find(is_even).unwrap_or(least);
    let slices = if setup.has_few_segments { widest } else { slices };
    // Below a node's owner are its switch and then its GPUs.
    let (count, height) = (slices * trees.len(), log2_up(nodes.count()) + 2);
    let mut streams = Streams { count, height, segments: 1 };
    streams.segments = choice.segments(setup, streams, 1.5, 1)?;
    let split = Split::nested([Split::Even(streams.segments), Split::Even(count)])?;
    let mut positions = vec![0; setup.ranks];
    nodes.ranks.iter().enumerate().for_each(|(position, &rank)| positions[rank] = position);
    let on_switches: Vec<_> = (0..nodes.count())
        .map(|node| Some((0, nodes.ranks[nodes.positions(node).start])))
        .collect();
    // A lone owner is a root, which needs no lane for the way down.
    let directions = trees.len();
    let width = OWNED + directions * trees.len() * slices.div_ceil(nodes.narrowest());
    let edges = (setup.ranks as u64) + (2 * nodes.count() as u64 - 1) * count as u64;
    let nvls = Rc::new(Nvls { nodes, positions, trees, streams, cards });
    let name = Msg::verbatim(choice.candidate.algo.title());
    let lane = |lane: usize| {
        let (own, is_lone) = (nvls.clone(), nvls.nodes.count() == 1);
        let messages = if lane == SUM { 2 * edges * streams.segments as u64 } else { 0 };
        Phase::new(name.clone(), streams.ticks(), messages, move |who, tick, step| {
            match (who.checked_sub(own.positions.len()), lane) {
                (Some(node), SUM | MULTICAST) => own.switch(node, lane, tick, step),
                (Some(_), _) => {}
                (None, _) => own.gpu(who, lane, tick, step),
            }
        })
        .captioned(move |tick| caption(streams, is_lone, tick))
    };
    // A switch has a message for each GPU and each tree, and an owner up to four for each of its own.
    let (turns, segments) = ((widest + count).max(4 * count + 1), (widest + 1).max(5));
    let (lanes, formula) = streams.costed((0..width).map(lane).collect(), turns, segments);
    let schedule = Schedule {
        lanes,
        helpers: on_switches.len(),
        on_switches,
        ..Schedule::new(setup.ranks, split, vec![])
    };
    Ok(Plan::new(&NCCL, schedule, formula))
}

fn caption(streams: Streams, is_lone: bool, tick: usize) -> Msg {
    let last = 2 * streams.height - 1;
    match tick {
        _ if streams.segments > 1 => streams.caption(
            tick,
            [
                msg!("the switch sums segments and hands each slice to its owner"),
                msg!("finished slices go back for it to multicast"),
            ],
        ),
        0 => msg!("each GPU's vector goes to its switch, which sums them."),
        1 if is_lone => msg!("each GPU reads its own slice of the sum."),
        _ if tick == last => msg!("the switch multicasts the finished slices to every GPU."),
        _ if is_lone => msg!("each GPU hands its finished slice back to the switch."),
        _ if tick < streams.height => {
            msg!(
                "each GPU reads its slice of the node's sum, and slices climb the trees between nodes."
            )
        }
        _ => msg!("finished slices come down the trees, and their owners hand them to the switch."),
    }
}

impl Nvls {
    fn stream(&self, index: usize) -> Stream {
        let card = index / self.trees.len() % self.cards;
        Stream { among: self.streams, index, tag: OWNED + index, card }
    }

    fn tree(&self, index: usize) -> InOrderTree {
        self.trees[index % self.trees.len()]
    }

    fn owner(&self, node: usize, index: usize) -> usize {
        let gpus = self.nodes.positions(node);
        self.nodes.ranks[gpus.start + index / self.trees.len() % gpus.len()]
    }

    /// The whole segment that moves between the GPUs and their switch in a lane.
    fn segment(&self, lane: usize, tick: usize) -> Option<Span> {
        let Streams { count, height, .. } = self.streams;
        let segment = self.streams.segment(tick, if lane == SUM { 0 } else { 2 * height - 1 })?;
        Some(Span::chunks(segment * count..(segment + 1) * count))
    }

    fn switch(&self, node: usize, lane: usize, tick: usize, step: &mut Step) {
        if let Some(span) = self.segment(lane, tick) {
            for (at, &gpu) in self.nodes.ranks[self.nodes.positions(node)].iter().enumerate() {
                match (lane, at) {
                    (SUM, 0) => step.receive(gpu, span.clone(), Merge::Overwrite),
                    (SUM, _) => step.receive(gpu, span.clone(), Merge::Append),
                    _ => step.send(gpu, span.clone()),
                }
            }
        }
        let depths: smallvec::SmallVec<[usize; 2]> =
            self.trees.iter().map(|tree| tree.depth(node)).collect();
        for index in 0..self.streams.count {
            let (stream, owner) = (self.stream(index), self.owner(node, index));
            let [up, down] = stream.delays(depths[index % depths.len()]);
            match lane {
                SUM => stream.send(owner, (tick, up - 1), step),
                _ => stream.receive(owner, (tick, down), Merge::Overwrite, step),
            }
        }
    }

    fn gpu(&self, rank: usize, lane: usize, tick: usize, step: &mut Step) {
        let position = self.positions[rank];
        let node = self.nodes.at(position);
        let (switch, gpus) = (self.positions.len() + node, self.nodes.positions(node));
        let Some(owned) = lane.checked_sub(OWNED) else {
            match self.segment(lane, tick) {
                Some(span) if lane == SUM => step.send(switch, span),
                Some(span) => step.receive(switch, span, Merge::Overwrite),
                None => {}
            }
            return;
        };
        let trees = self.trees.len();
        let (own, is_upward) = (owned / trees, owned % trees == 0);
        let index = (own / trees * gpus.len() + position - gpus.start) * trees + own % trees;
        if index < self.streams.count {
            let mut branch =
                Branch::of_node(self.tree(index), node, |node| self.owner(node, index));
            branch.children.insert(0, switch);
            match is_upward {
                // The switch's sum already has the owner's own data.
                true => self.stream(index).climb(&branch, Merge::Overwrite, tick, step),
                false => self.stream(index).descend(&branch, tick, step),
            }
        }
    }
}
