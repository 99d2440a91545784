//! Streams segments through trees whose ways share links.
//!
//! A sender cannot wait for another's link, so there is no plan to keep to. Instead every way of every tree carries
//! one segment in each step. Fair sharing then ends a step within the time that the busiest link needs for it.

use super::messages::Message;
use super::packing::{DOWN, Tree, UP};
use super::ways::Ways;

/// The messages of some trees, each of which has a lane of its own.
pub fn streamed(ways: &Ways, trees: &[Tree], segments: usize) -> Vec<Message> {
    let mut messages = Vec::<(Message, u64)>::new();
    for (lane, tree) in trees.iter().enumerate() {
        // The tick at which each rank can send its first segment on.
        let mut ready = vec![0; ways.ranks];
        let up = tree.halves[UP].iter().rev().map(|&way| (way, true));
        for (way, is_up) in up.chain(tree.halves[DOWN].iter().map(|&way| (way, false))) {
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
