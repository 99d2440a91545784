//! Puts messages in their lanes, and makes each rank's uses of a chunk wait for each other.

use crate::schedule::{Act, End, Transfers};
use std::sync::Arc;

/// One chunk on one way.
#[derive(Clone, Copy)]
pub struct Message {
    pub tick: usize,
    pub chunk: usize,
    /// The sender and the receiver.
    pub ranks: [usize; 2],
    /// The lane of each.
    pub lanes: [usize; 2],
    pub tag: usize,
    pub card: Option<usize>,
    pub is_up: bool,
}

/// The schedule of some messages. They must be in order of their ticks within each lane, and each after all that
/// it depends on.
pub fn transfers(
    ranks: usize,
    [trees, segments]: [usize; 2],
    messages: &[Message],
) -> Arc<Transfers> {
    let most = |measure: fn(&Message) -> usize| messages.iter().map(measure).max().unwrap_or(0) + 1;
    let width = most(|message| message.lanes[0].max(message.lanes[1]));
    let mut lanes = vec![Vec::new(); ranks * width];
    // For each chunk of each rank, the use that the next must wait for.
    let mut last = vec![None; ranks * trees * segments];
    let mut counts = vec![[0; 3]; ranks];
    for message in messages {
        for side in 0..2 {
            let (rank, lane) = (message.ranks[side], message.lanes[side]);
            let act = match (side, message.is_up) {
                (0, _) => Act::Send,
                (_, true) => Act::Combine,
                (_, false) => Act::Keep,
            };
            let last = &mut last[message.chunk * ranks + rank];
            let (after_lane, after_tick) = match *last {
                Some((other, tick)) if other != lane => (other as u32 + 1, tick as u32),
                _ => (0, 0),
            };
            // A result's sends only read it, so they need not wait for each other.
            if act != Act::Send || message.is_up {
                *last = Some((lane, message.tick));
            }
            counts[rank][side] += 1;
            counts[rank][2] += usize::from(act == Act::Combine);
            lanes[rank * width + lane].push(End {
                tick: message.tick as u32,
                chunk: message.chunk as u32,
                peer: message.ranks[1 - side] as u32,
                tag: message.tag as u32,
                card: message.card.map_or(0, |card| card as u32 + 1),
                act,
                after_lane,
                after_tick,
            });
        }
    }
    let busiest = |at: usize| counts.iter().map(|own| own[at]).max().unwrap_or(0);
    let busiest = [busiest(0).max(busiest(1)), busiest(2)];
    Arc::new(Transfers {
        trees,
        segments,
        ticks: most(|message| message.tick),
        busiest,
        width,
        lanes,
    })
}
