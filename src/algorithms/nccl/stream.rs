//! Segments that climb a tree as sums and come down it as results, both at once.
//!
//! Each direction has a lane, so that neither waits for the other. The root turns a segment round
//! in the lane that it came up in, so a stream has one tag for both.

use crate::algorithms::Formula;
use crate::algorithms::double_binary_tree::InOrderTree;
use crate::algorithms::pipeline::Tree;
use crate::base::msg::Msg;
use crate::schedule::{Merge, Phase, Send, Source, Span, Step, Terms, Write};
use smallvec::SmallVec;

letters!(K, h, k, m);

/// The trees between some nodes, which share the vector evenly. A lone node needs only one.
pub fn trees_between(nodes: usize) -> Vec<InOrderTree> {
    let both = [false, true].map(|is_second| InOrderTree { ranks: nodes, is_second });
    both[..nodes.min(2)].to_vec()
}

/// Where a participant is in a tree.
pub struct Branch {
    pub depth: usize,
    pub parent: Option<usize>,
    pub children: SmallVec<[usize; 3]>,
}

impl Branch {
    /// That of the participant which stands for a node, where `leader` gives each node's.
    pub fn of_node(tree: InOrderTree, node: usize, leader: impl Fn(usize) -> usize) -> Self {
        Self {
            depth: tree.depth(node),
            parent: tree.parent(node).map(&leader),
            children: tree.children(node).map(leader).collect(),
        }
    }
}

/// Trees that run side by side. Each segment of the vector has a chunk for each of them.
#[derive(Clone, Copy)]
pub struct Streams {
    pub count: usize,
    pub segments: usize,
    pub height: usize,
}

/// One of those.
#[derive(Clone, Copy)]
pub struct Stream {
    pub among: Streams,
    pub index: usize,
    pub tag: usize,
    pub card: usize,
}

impl Streams {
    pub fn ticks(self) -> usize {
        if self.height == 0 { 0 } else { self.segments + 2 * self.height - 1 }
    }

    /// The segment that is `delay` ticks behind the clock.
    pub fn segment(self, tick: usize, delay: usize) -> Option<usize> {
        tick.checked_sub(delay).filter(|&segment| segment < self.segments)
    }

    /// Whether any segment is still climbing at a tick, and whether any is coming down.
    pub fn caption(self, tick: usize, [up, down]: [Msg; 2]) -> Msg {
        let up = (tick + 1 < self.segments + self.height).then_some(up);
        let down = (tick >= self.height).then_some(down);
        Msg::joined([Msg::joined(up.into_iter().chain(down), "; "), Msg::verbatim(".")], "")
    }

    /// Gives the lanes a bound on their cost: in each step, a port serves `turns` messages
    /// that hold `neighbours` segments between them.
    pub fn costed(
        self,
        mut lanes: Vec<Phase>,
        turns: usize,
        neighbours: usize,
    ) -> (Vec<Vec<Phase>>, Formula) {
        let sent = self.ticks() as f64 * neighbours as f64 / self.segments as f64;
        lanes[0].terms =
            Terms { startups: self.ticks() as f64 * turns as f64, sent, combined: sent };
        let steps = || K + 2 * h - 1;
        let formula = Formula::exact(m * steps(), k * steps() / K, k * steps() / K)
            .bound_if(true)
            .with(m, turns, msg!("the most messages through a port in a step"))
            .with(k, neighbours, msg!("the most segments through a port in a step"))
            .with(h, self.height, msg!("the trees' height"))
            .with(K, self.segments, msg!("the segments of each tree"));
        (lanes.into_iter().map(|phase| vec![phase]).collect(), formula)
    }
}

impl Stream {
    fn span(self, tick: usize, delay: usize) -> Option<Span> {
        let segment = self.among.segment(tick, delay)?;
        Some(Span::chunk(segment * self.among.count + self.index))
    }

    /// The ticks by which a segment's way out of a depth is behind the clock, upward and downward.
    pub fn delays(self, depth: usize) -> [usize; 2] {
        [self.among.height - depth, self.among.height + depth]
    }

    pub fn send(self, to: usize, (tick, delay): (usize, usize), step: &mut Step) {
        let (tag, card) = (self.tag, Some(self.card));
        step.sends.extend(self.span(tick, delay).map(|span| Send { to, tag, span, card }));
    }

    pub fn receive(
        self,
        from: usize,
        (tick, delay): (usize, usize),
        merge: Merge,
        step: &mut Step,
    ) {
        let write = |span| Write { source: Source::Message { from, tag: self.tag }, span, merge };
        step.writes.extend(self.span(tick, delay).map(write));
    }

    /// A step of the upward lane. The first child's data is merged by `first`.
    pub fn climb(self, branch: &Branch, first: Merge, tick: usize, step: &mut Step) {
        let [up, _] = self.delays(branch.depth);
        for (at, &child) in branch.children.iter().enumerate() {
            self.receive(child, (tick, up - 1), if at == 0 { first } else { Merge::Append }, step);
        }
        match branch.parent {
            Some(parent) => self.send(parent, (tick, up), step),
            None => self.hand_down(branch, (tick, up), step),
        }
    }

    /// A step of the downward lane.
    pub fn descend(self, branch: &Branch, tick: usize, step: &mut Step) {
        let (Some(parent), [_, down]) = (branch.parent, self.delays(branch.depth)) else { return };
        self.receive(parent, (tick, down - 1), Merge::Overwrite, step);
        self.hand_down(branch, (tick, down), step);
    }

    /// The first child is served last. Where it is a switch, its multicast then follows every use of the chunk.
    fn hand_down(self, branch: &Branch, when: (usize, usize), step: &mut Step) {
        branch.children.iter().rev().for_each(|&child| self.send(child, when, step));
    }
}
