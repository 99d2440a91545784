use super::Setup;
use super::pipeline::{self, SEGMENT, SEGMENTS};
use super::{Algorithm, Formula, Plan, locality};
use crate::base::error::{Error, Result};
use crate::base::msg::{Msg, StaticMsg};
use crate::schedule::{Merge, Phase, Schedule, Span, Split, Step};
use std::ops::Range;

letters!(K, h, k);

pub static IN_NETWORK: Algorithm = Algorithm {
    name: "in-network",
    title: static_msg!("In-network"),
    family: static_msg!("Shaped to the network"),
    idea: description!(
        "The switches do the sums: each combines its children's segments and passes one stream up, and the \
           result streams back down meanwhile. Each rank sends its vector only once, half of what any ring must."
    ),
    aliases: &[StaticMsg::verbatim("SHARP"), static_msg!("switch reduction")],
    users: description!("InfiniBand's SHARP; NCCL's NVLS is similar"),
    source: description!("stas00/ml-engineering, network/README.md"),
    options: &[SEGMENTS, SEGMENT],
    at_home_on: &["switch", "leaf-spine", "fat-tree", "dragonfly", "cluster", "rail"],
    home_only: true,
    plan,
    ..Algorithm::PLAIN
};

/// A rank or a switch.
struct Node {
    /// 0 for a rank.
    level: usize,
    parent: Option<usize>,
    /// Positions in [`Tree::order`].
    children: Range<usize>,
}

struct Tree {
    nodes: Vec<Node>,
    /// The ranks in the order of their endpoints, and then the switches level by level.
    order: Vec<usize>,
    height: usize,
    on_switches: Vec<Option<(usize, usize)>>,
}

impl Tree {
    fn of(setup: &Setup) -> Result<Self> {
        let (network, mut below) = locality::placed_ranks(setup)?;
        let tiers = network.tiers();
        if tiers.is_empty() {
            let (own, others) = (setup.network.generator.name, IN_NETWORK.at_home_on.join(", "));
            let why = msg!(
                "in-network needs switches, and {0} has none. Use one of these topologies: {1}.",
                own,
                others
            );
            return Err(Error::conflict("algorithm", why));
        }
        let mut tree = Self {
            nodes: below.iter().map(|_| Node { level: 0, parent: None, children: 0..0 }).collect(),
            order: below.iter().map(|&(_, rank)| rank).collect(),
            height: 0,
            on_switches: Vec::new(),
        };
        // `below` has an endpoint and a rank under each node of the highest level so far.
        let mut next_child = 0;
        while below.len() > 1 {
            let (tier, mut level) = (tiers[tree.height], Vec::new());
            for family in below.chunk_by(|one, other| tier.over(one.0) == tier.over(other.0)) {
                let (switch, children) = (tree.nodes.len(), next_child..next_child + family.len());
                tree.order[children.clone()]
                    .iter()
                    .for_each(|&child| tree.nodes[child].parent = Some(switch));
                next_child = children.end;
                tree.nodes.push(Node { level: tree.height + 1, parent: None, children });
                tree.order.push(switch);
                tree.on_switches.push(Some((tree.height, family[0].1)));
                level.push(family[0]);
            }
            (below, tree.height) = (level, tree.height + 1);
        }
        Ok(tree)
    }

    /// Segment s leaves level l upward at tick s + l, and downward at tick s + 2h − l.
    fn stream(&self, segments: usize, who: usize, tick: usize, step: &mut Step) {
        let Node { level, parent, ref children } = self.nodes[who];
        let segment =
            |delay: usize| tick.checked_sub(delay).filter(|&at| at < segments).map(Span::chunk);
        for (position, &child) in self.order[children.clone()].iter().enumerate() {
            if let Some(span) = segment(level - 1) {
                step.receive(
                    child,
                    span,
                    if position == 0 { Merge::Overwrite } else { Merge::Append },
                );
            }
            if let Some(span) = segment(2 * self.height - level) {
                step.send(child, span);
            }
        }
        let Some(parent) = parent else { return };
        if let Some(span) = segment(level) {
            step.send(parent, span);
        }
        if let Some(span) = segment(2 * self.height - level - 1) {
            step.receive(parent, span, Merge::Overwrite);
        }
    }
}

fn plan(setup: &Setup) -> Result<Plan> {
    let mut tree = Tree::of(setup)?;
    let (height, on_switches) = (tree.height, std::mem::take(&mut tree.on_switches));
    let segments = pipeline::segments(setup, 1, 2 * height)?;
    let ticks = pipeline::slots(2 * height, segments);
    let cables = |node: &Node| node.children.len() + usize::from(node.parent.is_some());
    let ports = tree.nodes.iter().map(cables).max().unwrap_or(0);
    let (messages, sent) = (
        2 * (tree.nodes.len() as u64 - 1) * segments as u64,
        ticks as f64 * ports as f64 / segments as f64,
    );
    let mut stream = Phase::new(msg!("stream"), ticks, messages, move |who, tick, step| {
        tree.stream(segments, who, tick, step)
    })
    .costing(ticks, sent, sent)
    .captioned(move |tick| {
        let up = (tick + 1 < segments + height)
            .then(|| msg!("segments climb, and each switch combines what its children send"));
        let down =
            (tick >= height).then(|| msg!("finished segments come down to every child at once"));
        Msg::joined([Msg::joined(up.into_iter().chain(down), "; "), Msg::verbatim(".")], "")
    });
    stream.terms.startups *= ports as f64;
    let formula =
        Formula::exact(k * (K + 2 * h - 1), k * (K + 2 * h - 1) / K, k * (K + 2 * h - 1) / K)
            .bound_if(true)
            .with(h, height, msg!("the levels of switches"))
            .with(k, ports, msg!("the most neighbours of a switch in the tree"))
            .with(K, segments, pipeline::meaning_of_segments());
    let schedule = Schedule {
        helpers: on_switches.len(),
        on_switches,
        ..Schedule::new(setup.ranks, Split::Even(segments), vec![stream])
    };
    let note = msg!(
        "The textbook model gives a switch one port, so only the network model shows what in-network gains."
    );
    Ok(Plan { notes: vec![note], ..Plan::new(&IN_NETWORK, schedule, formula) })
}
