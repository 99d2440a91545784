//! Streams segments through trees whose ways share links.
//!
//! A sender cannot wait for another's link, so there is no plan to keep to. Instead every way of every tree carries
//! one segment in each step. Fair sharing then ends a step within the time that the busiest link needs for it.

use super::crowd::Crowd;
use super::messages::Message;
use super::packing::{Packing, Tree};
use super::ways::Ways;

/// Each arrival makes the simulator share out the links of a whole crowd. With this many messages times
/// their crowd, it takes some seconds.
const MUCH_SHARING: f64 = 2.5e8;
/// The share of the time that a schedule must save for that much sharing, and for each 100,000 messages.
const WORTH_IT: [f64; 2] = [0.015, 0.004];
/// The same for each tree.
const PER_TREE: f64 = 0.0005;

/// What the time of some streaming trees depends on.
#[derive(Clone, Copy)]
pub struct Streams {
    pub trees: usize,
    /// The ways of one tree.
    pub ways: usize,
    /// The time that the busiest link is in use for, and that one way of one tree adds to such a link.
    pub load: f64,
    pub alone: f64,
    pub depth: usize,
    /// The α and the latency of a message.
    pub delay: f64,
    /// The time that a step's messages take to get through a port.
    pub turns: f64,
    pub crowd: Crowd,
}

impl Streams {
    /// The same with the trees that were found.
    pub fn with(self, ways: &Ways, packing: &Packing) -> Self {
        Self {
            load: packing.load,
            depth: packing.depth(),
            crowd: Crowd::of(ways, &packing.trees),
            ..self
        }
    }

    /// The share of a step that each level of a tree adds. Among many ways on a link, one starts early and one ends late.
    /// The constants are fitted to simulations.
    pub fn filling(&self) -> f64 {
        let share = 1.6 * self.alone / self.load;
        if share < 0.85 { share.max(0.3) } else { 0.85 }
    }

    /// An estimate.
    pub fn seconds(&self, segments: usize) -> f64 {
        let step = (self.load / segments as f64 + self.delay).max(self.turns);
        let waits = (self.depth - 1) as f64;
        step * (segments as f64 + self.filling() * waits)
            + (1.0 - self.filling()) * waits * self.delay
    }

    fn messages(&self, segments: usize) -> f64 {
        (segments * self.trees * self.ways) as f64
    }

    /// How slow it is to simulate, where 1 is some seconds.
    pub fn slowness(&self, segments: usize) -> f64 {
        // Beyond two trees, streams on long routes keep upsetting each other's rates.
        let unrest =
            1.0 + (self.crowd.length - 2.0).max(0.0) * self.trees.saturating_sub(2) as f64 / 4.0;
        self.messages(segments) * self.trees as f64 * self.crowd.hops * unrest / MUCH_SHARING
    }

    /// The best number of segments, after its time with a surcharge, of some weight, for being slow to simulate.
    pub fn best_cut(&self, most_chunks: usize, weight: f64) -> (f64, usize) {
        let most = (most_chunks / self.trees).max(1);
        let counts =
            std::iter::successors(Some(most), |&count| (count > 1).then(|| count * 9 / 10));
        let scored = counts.map(|segments| {
            let slowness = self.slowness(segments);
            let surcharge = WORTH_IT[0] * slowness * (1.0 + slowness)
                + WORTH_IT[1] * self.messages(segments) / 1e5;
            (
                self.seconds(segments) * (1.0 + weight * surcharge + PER_TREE * self.trees as f64),
                segments,
            )
        });
        scored.min_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or((f64::INFINITY, 1))
    }
}

/// The messages of some trees, each of which has a lane of its own.
pub fn streamed(ways: &Ways, trees: &[Tree], segments: usize) -> Vec<Message> {
    let mut messages = Vec::<(Message, u64)>::new();
    for (lane, tree) in trees.iter().enumerate() {
        // The tick at which each rank can send its first segment on.
        let mut ready = vec![0; ways.ranks];
        for (way, is_up) in tree.ways() {
            let way = &ways.all[way];
            let first = ready[way.from];
            ready[way.to] = ready[way.to].max(first + 1);
            messages.extend((0..segments).map(|segment| {
                (
                    Message {
                        tick: first + segment,
                        chunk: lane * segments + segment,
                        ranks: [way.from, way.to],
                        lanes: [lane; 2],
                        tag: lane,
                        card: way.card,
                        is_up,
                    },
                    way.pace.to_bits(),
                )
            }));
        }
    }
    // Messages take turns at a port, so the slowest go first.
    messages.sort_by_key(|&(message, pace)| (message.tick, std::cmp::Reverse(pace)));
    messages.into_iter().map(|(message, _)| message).collect()
}
