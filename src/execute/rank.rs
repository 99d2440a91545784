use super::{Entry, Glimpse, Happening};
use crate::error::{Code, Error, Result};
use crate::schedule::{Buffer, Cursor, Layout, Merge, Schedule, Source, Span, Step};
use std::collections::BTreeMap;

/// What a participant's chunks hold: numbers, or symbols that stand for them.
pub trait Memory {
    /// What a message carries.
    type Payload;

    /// Packs a span.
    fn read(&mut self, span: &Span) -> Self::Payload;

    /// Unpacks a payload of the same size into a span.
    fn write(&mut self, span: &Span, merge: Merge, payload: Self::Payload);

    /// Looks into a chunk, for the log.
    fn glimpse(&mut self, buffer: Buffer, chunk: usize) -> Glimpse;
}

/// A message on its way.
pub struct Envelope<Payload> {
    /// The sender.
    pub from: usize,
    /// The receiver.
    pub to: usize,
    /// The tag.
    pub tag: usize,
    /// The size of the elements in it.
    pub bytes: u64,
    /// What it carries.
    pub payload: Payload,
}

/// `(sender, receiver, messages, bytes)`.
pub type Traffic = (usize, usize, u64, u64);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Between,
    /// Its step waits for other lanes.
    Held,
    /// Its sends are out and this many of its writes are done.
    Writing(usize),
    Ended,
}

struct Lane {
    cursor: Cursor,
    step: Step,
    stage: Stage,
}

/// One participant, which takes messages in and hands messages out but does no I/O.
pub struct Rank<M: Memory> {
    id: usize,
    memory: M,
    lanes: Vec<Lane>,
    /// By sender, tag and order of arrival.
    mailbox: BTreeMap<(usize, usize, u64), (u64, M::Payload)>,
    arrivals: u64,
    sent: BTreeMap<usize, (u64, u64)>,
    log: Option<Vec<Entry>>,
}

impl<M: Memory> Rank<M> {
    /// Participant `id` before its first step.
    pub fn new(id: usize, schedule: &Schedule, memory: M) -> Self {
        let lane = |lane| Lane {
            cursor: Cursor::new(id, lane),
            step: Step::default(),
            stage: Stage::Between,
        };
        let lanes = (0..schedule.lanes.len()).map(lane).collect();
        Self {
            id,
            memory,
            lanes,
            mailbox: BTreeMap::new(),
            arrivals: 0,
            sent: BTreeMap::new(),
            log: None,
        }
    }

    /// Keeps a log from now on, which opens with what it holds.
    pub fn start_log(&mut self, schedule: &Schedule) {
        self.log = Some(Vec::new());
        let everything = Span::chunks(0..schedule.split.chunks());
        record(&mut self.log, &mut self.memory, &Step::default(), Happening::Held, &everything);
    }

    /// Takes a message in. It is used when its step comes.
    pub fn deliver(&mut self, Envelope { from, tag, bytes, payload, .. }: Envelope<M::Payload>) {
        self.mailbox.insert((from, tag, self.arrivals), (bytes, payload));
        self.arrivals += 1;
    }

    /// Goes on by at most one step in each lane, and says whether there may be more to do at once.
    pub fn advance(
        &mut self,
        schedule: &Schedule,
        layout: &Layout,
        outbox: &mut Vec<Envelope<M::Payload>>,
    ) -> Result<bool> {
        let mut moved = false;
        for index in 0..self.lanes.len() {
            // Writing first frees a parcel for the next step's send.
            moved |= self.write(index, layout)?;
            let lane = &mut self.lanes[index];
            if lane.stage == Stage::Between {
                let going = lane.cursor.advance(schedule, layout, &mut lane.step);
                lane.stage = if going { Stage::Held } else { Stage::Ended };
                moved = true;
            }
            if self.lanes[index].stage == Stage::Held && self.may_start(index) {
                self.send(index, layout, outbox);
                moved = true;
            }
        }
        Ok(moved)
    }

    fn may_start(&self, index: usize) -> bool {
        self.lanes[index].step.after.iter().all(|&(other, tick)| {
            self.lanes[other].stage == Stage::Ended || self.lanes[other].step.tick > tick
        })
    }

    fn send(&mut self, index: usize, layout: &Layout, outbox: &mut Vec<Envelope<M::Payload>>) {
        let Lane { step, stage, .. } = &mut self.lanes[index];
        for send in &step.sends {
            let (to, tag, bytes) = (send.to, send.tag, layout.bytes_in(&send.span));
            outbox.push(Envelope {
                from: self.id,
                to,
                tag,
                bytes,
                payload: self.memory.read(&send.span),
            });
            let (messages, total) = self.sent.entry(to).or_default();
            (*messages, *total) = (*messages + 1, *total + bytes);
            record(&mut self.log, &mut self.memory, step, Happening::Sent { to, tag }, &send.span);
        }
        *stage = Stage::Writing(0);
    }

    /// Applies a step's writes in order, as far as messages have come. True if that ends the step.
    fn write(&mut self, index: usize, layout: &Layout) -> Result<bool> {
        let Lane { step, stage, .. } = &mut self.lanes[index];
        let Stage::Writing(done) = stage else { return Ok(false) };
        for write in &step.writes[*done..] {
            let (from, (bytes, payload)) = match &write.source {
                Source::Local(span) => (None, (layout.bytes_in(span), self.memory.read(span))),
                &Source::Message { from, tag } => {
                    let oldest = self
                        .mailbox
                        .range((from, tag, 0)..=(from, tag, u64::MAX))
                        .next()
                        .map(|(key, _)| *key);
                    let Some(letter) = oldest.and_then(|key| self.mailbox.remove(&key)) else {
                        return Ok(false);
                    };
                    (Some((from, tag)), letter)
                }
            };
            let room = layout.bytes_in(&write.span);
            if bytes != room {
                let (rank, sender) = (self.id, from.map_or(self.id, |(from, _)| from));
                let message = format!(
                    "rank {rank}, step {}: rank {sender} gives {bytes} bytes for a span of {room}.",
                    step.tick + 1
                );
                return Err(Error::failed(Code::Unmatched, message));
            }
            self.memory.write(&write.span, write.merge, payload);
            let what = Happening::Wrote { from, combined: write.merge != Merge::Overwrite };
            record(&mut self.log, &mut self.memory, step, what, &write.span);
            *done += 1;
        }
        *stage = Stage::Between;
        Ok(true)
    }

    /// Its number among the participants.
    pub fn id(&self) -> usize {
        self.id
    }

    /// Whether every lane has ended.
    pub fn has_ended(&self) -> bool {
        self.lanes.iter().all(|lane| lane.stage == Stage::Ended)
    }

    /// What it holds.
    pub fn memory(&self) -> &M {
        &self.memory
    }

    /// What it holds, to change.
    pub fn memory_mut(&mut self) -> &mut M {
        &mut self.memory
    }

    /// What it holds, for another run.
    pub fn into_memory(self) -> M {
        self.memory
    }

    /// What it has sent, by receiver.
    pub fn traffic(&self) -> impl Iterator<Item = Traffic> + '_ {
        self.sent.iter().map(|(&to, &(messages, bytes))| (self.id, to, messages, bytes))
    }

    /// Its log, if it keeps one.
    pub fn log(&self) -> &[Entry] {
        self.log.as_deref().unwrap_or_default()
    }
}

fn record(
    log: &mut Option<Vec<Entry>>,
    memory: &mut impl Memory,
    step: &Step,
    what: Happening,
    span: &Span,
) {
    if let Some(log) = log {
        let chunks = span.iter().map(|chunk| (chunk, memory.glimpse(span.buffer, chunk))).collect();
        log.push(Entry { tick: step.tick, lane: step.lane, what, buffer: span.buffer, chunks });
    }
}
