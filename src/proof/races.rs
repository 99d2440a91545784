//! Two lanes of one participant race if they use a chunk or a channel, at least one of them to change
//! it, and neither use is known to come first. Vector clocks carry that knowledge through `after` and
//! through messages.

use super::{Kind, Problem, name};
use crate::base::table::key;
use crate::schedule::{Span, Step};
use std::ops::Range;
use std::rc::Rc;

/// What lanes can race for. Channels are matched in order, so every use of one changes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resource {
    Buffer(usize),
    SendsTo(usize, usize),
    ReceivesFrom(usize, usize),
}

impl Resource {
    pub fn key(self) -> u64 {
        match self {
            Self::Buffer(buffer) => key(0, buffer, 0),
            Self::SendsTo(peer, tag) => key(1, peer, tag),
            Self::ReceivesFrom(peer, tag) => key(2, peer, tag),
        }
    }
}

pub fn channels(step: &Step) -> impl Iterator<Item = Resource> + '_ {
    let receives = step.receives().map(|(from, tag)| Resource::ReceivesFrom(from, tag));
    step.sends.iter().map(|send| Resource::SendsTo(send.to, send.tag)).chain(receives)
}

/// For each lane of each suspect, how many of its uses are known to have happened.
pub type Clock = Rc<Vec<u32>>;

struct Use {
    resource: Resource,
    chunks: Range<usize>,
    changes: bool,
    tick: usize,
}

#[derive(Default)]
struct Lane {
    clock: Clock,
    /// Its clock at the end of each earlier step, by tick.
    history: Vec<(usize, Clock)>,
    tick: usize,
    uses: Vec<Use>,
}

/// One participant's clocks.
pub struct RaceDetector {
    participant: usize,
    ids: Option<Rc<[String]>>,
    /// Where its own lanes are in a clock, if it is a suspect.
    first_entry: Option<usize>,
    lanes: Vec<Lane>,
    pub problems: Vec<Problem>,
}

impl RaceDetector {
    pub fn new(
        participant: usize,
        suspects: &[usize],
        lanes: usize,
        ids: Option<Rc<[String]>>,
    ) -> Self {
        let clock = Rc::new(vec![0; suspects.len() * lanes]);
        Self {
            participant,
            ids,
            first_entry: suspects.binary_search(&participant).ok().map(|index| index * lanes),
            lanes: (0..lanes).map(|_| Lane { clock: clock.clone(), ..Lane::default() }).collect(),
            problems: Vec::new(),
        }
    }

    pub fn begin(&mut self, step: &Step) {
        let lane = &mut self.lanes[step.lane];
        lane.history.push((std::mem::replace(&mut lane.tick, step.tick), lane.clock.clone()));
        for &(other, tick) in &step.after {
            let other = &self.lanes[other];
            let past = other
                .history
                .iter()
                .rev()
                .find(|(earlier, _)| *earlier <= tick)
                .map(|(_, clock)| clock);
            if let Some(clock) = if other.tick <= tick { Some(&other.clock) } else { past }.cloned()
            {
                self.learn(step.lane, &clock);
            }
        }
        channels(step).for_each(|channel| self.note(step, channel, 0..1, true));
    }

    pub fn read(&mut self, step: &Step, span: &Span) -> Clock {
        span.ranges.iter().for_each(|chunks| {
            self.note(step, Resource::Buffer(span.buffer.0), chunks.clone(), false)
        });
        self.lanes[step.lane].clock.clone()
    }

    pub fn write(&mut self, step: &Step, span: &Span, senders: &Clock) {
        self.learn(step.lane, senders);
        span.ranges.iter().for_each(|chunks| {
            self.note(step, Resource::Buffer(span.buffer.0), chunks.clone(), true)
        });
    }

    fn learn(&mut self, lane: usize, other: &Clock) {
        let clock = Rc::make_mut(&mut self.lanes[lane].clock);
        clock.iter_mut().zip(other.iter()).for_each(|(own, &known)| *own = known.max(*own));
    }

    fn note(&mut self, step: &Step, resource: Resource, chunks: Range<usize>, changes: bool) {
        let Some(first_entry) = self.first_entry.filter(|_| self.problems.is_empty()) else {
            return;
        };
        let known = &self.lanes[step.lane].clock[first_entry..];
        let rival = self.lanes.iter().zip(known).enumerate().find_map(|(other, (lane, &known))| {
            let overlaps = |earlier: &&Use| {
                earlier.chunks.start.max(chunks.start) < earlier.chunks.end.min(chunks.end)
            };
            let mut unordered = lane.uses[known as usize..].iter().filter(overlaps);
            unordered
                .find(|earlier| earlier.resource == resource && (changes || earlier.changes))
                .map(|earlier| (other, earlier))
        });
        if let Some((other, earlier)) = rival {
            let ids = self.ids.as_deref();
            let (chunk, what) = match resource {
                Resource::Buffer(_) => {
                    (Some(earlier.chunks.start.max(chunks.start)), msg!("use it"))
                }
                Resource::SendsTo(to, _) => {
                    (None, msg!("send to rank {0} with the same tag", name(to, ids)))
                }
                Resource::ReceivesFrom(from, _) => {
                    (None, msg!("receive from rank {0} with the same tag", name(from, ids)))
                }
            };
            let what = msg!(
                "lane {0} at step {1} and lane {2} at step {3} {4} in no fixed order",
                other,
                earlier.tick + 1,
                step.lane,
                step.tick + 1,
                what
            );
            self.problems.push(Problem::at(
                Kind::Race,
                (self.participant, ids),
                chunk,
                step.tick.max(earlier.tick),
                what,
            ));
        }
        let lane = &mut self.lanes[step.lane];
        lane.uses.push(Use { resource, chunks, changes, tick: step.tick });
        Rc::make_mut(&mut lane.clock)[first_entry + step.lane] += 1;
    }
}
