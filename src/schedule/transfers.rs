//! A schedule as a list of messages of one chunk each. It takes a tenth of the room of its steps.

use super::{Merge, Phase, Schedule, Send, Source, Span, Split, Write};
use crate::base::msg::Msg;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::sync::Arc;

/// What one end of a message does with its chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Act {
    /// Sends it.
    Send,
    /// Combines it with its own.
    Combine,
    /// Keeps it in place of its own.
    Keep,
}

/// The send or the receive of a message. Its numbers are short, since there are up to half a million.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct End {
    /// Its place on the step clock, which is the same at both ends.
    pub tick: u32,
    /// The chunk.
    pub chunk: u32,
    /// The rank at the other end.
    pub peer: u32,
    /// The tag.
    pub tag: u32,
    /// One more than the card that it names, or 0.
    pub card: u32,
    /// What it does.
    pub act: Act,
    /// One more than the lane that it waits for, or 0.
    pub after_lane: u32,
    /// The tick that that lane must be past.
    pub after_tick: u32,
}

/// Every message of a schedule, lane by lane.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfers {
    /// The trees that the chunks travel in. Each has a run of them.
    pub trees: usize,
    /// The chunks of each tree.
    pub segments: usize,
    /// The length of the step clock.
    pub ticks: usize,
    /// The most chunks that any rank sends or receives, and the most that any combines.
    pub busiest: [usize; 2],
    /// The lanes of one rank.
    pub width: usize,
    /// The ends in each lane in order of their ticks, rank by rank.
    pub lanes: Vec<Vec<End>>,
}

impl Transfers {
    /// The number of chunks.
    pub fn chunks(&self) -> usize {
        self.trees * self.segments
    }

    /// The number of ranks.
    pub fn ranks(&self) -> usize {
        self.lanes.len() / self.width
    }

    /// The ends at a tick. Readers go tick by tick, so `next` keeps where the following one starts, to save a search.
    fn at(&self, lane: usize, tick: usize, next: &Cell<usize>) -> &[End] {
        let (ends, mut first) = (&self.lanes[lane], next.get());
        let is_earlier = |end: &End| (end.tick as usize) < tick;
        if !ends[..first].last().is_none_or(is_earlier) || ends.get(first).is_some_and(is_earlier) {
            first = ends.partition_point(is_earlier);
        }
        next.set(first + ends[first..].iter().take_while(|end| end.tick as usize == tick).count());
        &ends[first..next.get()]
    }

    /// The same messages in the form that everything reads. Chunks are cut from each of some `blocks`.
    pub fn schedule(self: &Arc<Self>, blocks: usize) -> Schedule {
        let rules = [Split::Even(blocks), Split::Even(self.chunks() / blocks)];
        let split = Split::nested(rules).unwrap_or(Split::WHOLE);
        let mut schedule = Schedule::new(self.ranks(), split, Vec::new());
        schedule.lanes = (0..self.width).map(|lane| vec![self.phase(lane)]).collect();
        schedule
    }

    fn phase(self: &Arc<Self>, lane: usize) -> Phase {
        let (list, narrator) = (self.clone(), self.clone());
        let places = vec![Cell::new(0); self.ranks()];
        let mut phase = Phase::new(msg!("trees"), self.ticks, 0, move |rank, tick, step| {
            for end in list.at(rank * list.width + lane, tick, &places[rank]) {
                let (peer, tag) = (end.peer as usize, end.tag as usize);
                let span = Span::chunk(end.chunk as usize);
                if end.after_lane > 0 {
                    step.after.push((end.after_lane as usize - 1, end.after_tick as usize));
                }
                if end.act == Act::Send {
                    let card = (end.card as usize).checked_sub(1);
                    step.sends.push(Send { to: peer, tag, span, card });
                } else {
                    let merge = if end.act == Act::Keep { Merge::Overwrite } else { Merge::Append };
                    step.writes.push(Write {
                        source: Source::Message { from: peer, tag },
                        span,
                        merge,
                    });
                }
            }
        })
        .captioned(move |tick| narrator.caption(tick));
        if lane == 0 {
            let ([sent, combined], chunks) = (self.busiest, self.chunks() as f64);
            phase = phase.costing(sent, sent as f64 / chunks, combined as f64 / chunks);
            phase.messages = self.lanes.iter().map(Vec::len).sum::<usize>() as u64 / 2;
        }
        phase
    }

    fn caption(&self, tick: usize) -> Msg {
        let mut counts = [0usize; 3];
        for lane in 0..self.lanes.len() {
            self.at(lane, tick, &Cell::new(0)).iter().for_each(|end| counts[end.act as usize] += 1);
        }
        let [_, up, down] = counts;
        let rising =
            plural!(up, "{0} partial sum goes up its tree", "{0} partial sums go up their trees");
        let falling =
            plural!(down, "{0} result comes down its tree", "{0} results come down their trees");
        match (up, down) {
            (_, 0) => msg!("{0}.", rising),
            (0, _) => msg!("{0}.", falling),
            _ => msg!("{0}, while {1}.", rising, falling),
        }
    }
}
