use super::{Action, ChunkPreview, Entry};
use crate::base::table::{Queues, key};
use crate::schedule::{Buffer, Cursor, Layout, Merge, Schedule, Source, Span, Step, awaited_lane};

/// What a participant's chunks hold: numbers, or symbols that stand for them.
pub trait Memory {
    /// What a message carries.
    type Payload;

    /// Whether its rank's traffic tells the receivers apart, which takes room for each.
    const HAS_TRAFFIC: bool = true;

    /// Hears that a step starts.
    fn begin(&mut self, _step: &Step) {}

    /// Packs a span.
    fn read(&mut self, step: &Step, span: &Span) -> Self::Payload;

    /// Unpacks a payload of the same size into a span.
    fn write(&mut self, step: &Step, span: &Span, merge: Merge, payload: Self::Payload);

    /// Looks into a chunk, for the log.
    fn preview(&mut self, _buffer: Buffer, _chunk: usize) -> ChunkPreview {
        ChunkPreview::Values(Vec::new())
    }
}

/// A schedule bound to sizes: all that a rank needs besides its memory.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    /// The steps.
    pub schedule: &'a Schedule,
    /// The chunks of the data.
    pub layout: &'a Layout,
    /// The largest send that ends without its receive, and the chunks that it is measured in.
    pub buffering: Option<(u64, &'a Layout)>,
    /// The node id of each rank, for messages about them.
    pub ids: Option<&'a [String]>,
}

impl Program<'_> {
    fn is_unbuffered(&self, span: &Span) -> bool {
        span.mode()
            .waits(self.buffering.is_some_and(|(largest, layout)| layout.bytes_in(span) > largest))
    }
}

/// A message on its way.
pub struct Envelope<Payload> {
    /// The sender.
    pub from: usize,
    /// The receiver.
    pub to: usize,
    /// The tag.
    pub tag: usize,
    /// The sender's place on the step clock.
    pub tick: usize,
    /// The size of the elements in it.
    pub bytes: u64,
    /// What it carries. Without any, it says that the receive of an unbuffered send is posted.
    pub payload: Option<Payload>,
}

/// Says whether a participant may start its step at a tick, given how many combinations it has made.
/// Past its last step the tick is `usize::MAX`. One that is refused asks again when it is woken.
pub type Gate<'a> = &'a mut dyn FnMut(usize, usize, u64) -> bool;

/// `(sender, receiver, messages, bytes)`.
pub type Traffic = (usize, usize, u64, u64);

/// Why a lane cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// For another lane of the same participant.
    Lane(usize),
    /// For the message of a sender with a tag.
    Message(usize, usize),
    /// For a receiver to post the receive of an unbuffered send with a tag.
    Receive(usize, usize),
    /// For ever: a sender's message had this many bytes, and its receive that many.
    Misfit(usize, u64, u64),
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Between,
    /// Its step waits for other lanes.
    Held,
    Posted,
    /// It has no more steps, and waits to be let go.
    Leaving,
    Ended,
}

struct Lane {
    cursor: Cursor,
    step: Step,
    stage: Stage,
    /// How many of the step's writes, and then of its sends, have ended.
    ended: usize,
    wait: Option<Wait>,
}

impl Lane {
    fn has_steps(&self) -> bool {
        !matches!(self.stage, Stage::Leaving | Stage::Ended)
    }
}

/// One participant, which takes messages in and hands messages out but does no I/O.
pub struct Rank<M: Memory> {
    id: usize,
    memory: M,
    lanes: Vec<Lane>,
    /// By sender, whether it has a payload, and tag; each with its place among all arrivals.
    mailbox: Queues<(u32, Envelope<M::Payload>)>,
    arrivals: u32,
    combinations: u64,
    /// Sorted by receiver.
    sent: Vec<Traffic>,
    log: Option<Vec<Entry>>,
}

impl<M: Memory> Rank<M> {
    /// Participant `id` before its first step.
    pub fn new(id: usize, schedule: &Schedule, memory: M) -> Self {
        let lane = |lane| Lane {
            cursor: Cursor::new(id, lane),
            step: Step::default(),
            stage: Stage::Between,
            ended: 0,
            wait: None,
        };
        let lanes = (0..schedule.lanes.len()).map(lane).collect();
        Self {
            id,
            memory,
            lanes,
            mailbox: Queues::default(),
            arrivals: 0,
            combinations: 0,
            sent: Vec::new(),
            log: None,
        }
    }

    /// Keeps a log from now on, which opens with its input.
    pub fn start_log(&mut self, schedule: &Schedule) {
        self.log = Some(Vec::new());
        let input = Span::chunks(schedule.chunks_of(schedule.goal.input_blocks(self.id)));
        record(&mut self.log, &mut self.memory, &Step::default(), Action::Held, &input);
    }

    /// Takes a message in. It is used when its step comes.
    pub fn deliver(&mut self, envelope: Envelope<M::Payload>) {
        self.mailbox.push(
            key(envelope.from, envelope.payload.is_some().into(), envelope.tag),
            (self.arrivals, envelope),
        );
        self.arrivals += 1;
    }

    /// Goes on by at most one step in each lane, and says whether there may be more to do at once.
    pub fn advance(
        &mut self,
        program: Program,
        gate: Gate,
        outbox: &mut Vec<Envelope<M::Payload>>,
    ) -> bool {
        let mut moved = false;
        for index in 0..self.lanes.len() {
            // Ending a step first frees a payload for the next step's send.
            if self.lanes[index].stage == Stage::Posted
                && !matches!(self.lanes[index].wait, Some(Wait::Misfit(..)))
            {
                self.lanes[index].wait = self.end_step(index, program).err();
            }
            let lane = &mut self.lanes[index];
            if lane.stage == Stage::Between {
                let going = lane.cursor.advance(program.schedule, program.layout, &mut lane.step);
                lane.stage = if going { Stage::Held } else { Stage::Leaving };
                moved = true;
            }
            if lane.stage == Stage::Leaving && gate(self.id, usize::MAX, self.combinations) {
                lane.stage = Stage::Ended;
            }
            if lane.stage == Stage::Held {
                self.lanes[index].wait = self.awaited_by(index).map(Wait::Lane);
                if self.lanes[index].wait.is_none()
                    && gate(self.id, self.lanes[index].step.tick, self.combinations)
                {
                    self.post_step(index, program, outbox);
                    moved = true;
                }
            }
        }
        moved
    }

    fn awaited_by(&self, index: usize) -> Option<usize> {
        let next_tick = |lane: &Lane| if lane.has_steps() { lane.step.tick } else { usize::MAX };
        awaited_lane(&self.lanes[index].step.after, |other| next_tick(&self.lanes[other]))
    }

    fn post_step(
        &mut self,
        index: usize,
        program: Program,
        outbox: &mut Vec<Envelope<M::Payload>>,
    ) {
        let Lane { step, stage, ended, .. } = &mut self.lanes[index];
        self.memory.begin(step);
        for send in &step.sends {
            let (to, tag, bytes) = (send.to, send.tag, program.layout.bytes_in(&send.span));
            outbox.push(Envelope {
                from: self.id,
                to,
                tag,
                tick: step.tick,
                bytes,
                payload: Some(self.memory.read(step, &send.span)),
            });
            let receiver = if M::HAS_TRAFFIC { to } else { 0 };
            let at = self.sent.partition_point(|traffic| traffic.1 < receiver);
            if self.sent.get(at).is_none_or(|traffic| traffic.1 != receiver) {
                self.sent.insert(at, (self.id, receiver, 0, 0));
            }
            let (_, _, messages, total) = &mut self.sent[at];
            (*messages, *total) = (*messages + 1, *total + bytes);
            record(
                &mut self.log,
                &mut self.memory,
                step,
                Action::Sent { to, tag, card: send.card, overhead: send.span.overhead() },
                &send.span,
            );
        }
        for write in step.writes.iter().filter(|write| program.is_unbuffered(&write.span)) {
            if let Source::Message { from: to, tag } = write.source {
                outbox.push(Envelope {
                    from: self.id,
                    to,
                    tag,
                    tick: step.tick,
                    bytes: 0,
                    payload: None,
                });
            }
        }
        (*stage, *ended) = (Stage::Posted, 0);
    }

    /// Applies a step's writes in order as far as messages have come, and then sees its sends end.
    fn end_step(&mut self, index: usize, program: Program) -> Result<(), Wait> {
        let Lane { step, stage, ended, .. } = &mut self.lanes[index];
        let take = |mailbox: &mut Queues<_>, from, tag, has_payload: bool| {
            mailbox.pop(key(from, has_payload.into(), tag)).map(|(_, envelope)| envelope)
        };
        while *ended < step.writes.len() {
            if step.in_arrival_order {
                let arrival = |at: &usize| match step.writes[*at].source {
                    Source::Message { from, tag } => {
                        self.mailbox.peek(key(from, 1, tag)).map_or(u32::MAX, |mail| mail.0)
                    }
                    Source::Local(_) => u32::MAX,
                };
                let first = (*ended..step.writes.len()).min_by_key(arrival).unwrap_or(*ended);
                step.writes.swap(*ended, first);
            }
            let write = &step.writes[*ended];
            let (from, bytes, payload) = match &write.source {
                Source::Local(span) => {
                    (None, program.layout.bytes_in(span), self.memory.read(step, span))
                }
                &Source::Message { from, tag } => match take(&mut self.mailbox, from, tag, true) {
                    Some(Envelope { bytes, payload: Some(payload), .. }) => {
                        (Some((from, tag)), bytes, payload)
                    }
                    _ => return Err(Wait::Message(from, tag)),
                },
            };
            let room = program.layout.bytes_in(&write.span);
            if bytes != room {
                return Err(Wait::Misfit(from.map_or(self.id, |(from, _)| from), bytes, room));
            }
            self.memory.write(step, &write.span, write.merge, payload);
            self.combinations += u64::from(write.merge != Merge::Overwrite);
            let what = Action::Wrote { from, combined: write.merge != Merge::Overwrite };
            record(&mut self.log, &mut self.memory, step, what, &write.span);
            *ended += 1;
        }
        for send in &step.sends[*ended - step.writes.len()..] {
            if program.is_unbuffered(&send.span) {
                take(&mut self.mailbox, send.to, send.tag, false)
                    .ok_or(Wait::Receive(send.to, send.tag))?;
            }
            *ended += 1;
        }
        *stage = Stage::Between;
        Ok(())
    }

    /// Its number among the participants.
    pub fn id(&self) -> usize {
        self.id
    }

    /// Whether every lane has ended.
    pub fn has_ended(&self) -> bool {
        self.lanes.iter().all(|lane| lane.stage == Stage::Ended)
    }

    /// Whether a message has come that it has not used.
    pub fn has_mail(&self) -> bool {
        self.mailbox.values().any(|(_, envelope)| envelope.payload.is_some())
    }

    /// The tick at which a lane stands, and what it waits for there.
    pub fn wait_of(&self, lane: usize) -> Option<(usize, Wait)> {
        Some((self.lanes[lane].step.tick, self.lanes[lane].wait?))
    }

    /// The tick of its lane that is furthest behind, unless all are past their last step.
    pub fn tick(&self) -> Option<usize> {
        self.lanes.iter().filter(|lane| lane.has_steps()).map(|lane| lane.step.tick).min()
    }

    /// The participants whose messages, or whose receives, it is waiting for.
    pub fn awaited(&self) -> Vec<usize> {
        let mut peers = Vec::new();
        for Lane { step, ended, wait, .. } in
            self.lanes.iter().filter(|lane| lane.stage == Stage::Posted)
        {
            for write in step.writes.iter().skip(*ended) {
                if let Source::Message { from, tag } = write.source
                    && self.mailbox.peek(key(from, 1, tag)).is_none()
                {
                    peers.push(from);
                }
            }
            if let Some(Wait::Receive(peer, _)) = wait {
                peers.push(*peer);
            }
        }
        peers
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
        self.sent.iter().copied()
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
    what: Action,
    span: &Span,
) {
    if let Some(log) = log {
        let preview = |(buffer, chunk)| (buffer, chunk, memory.preview(buffer, chunk));
        let chunks = span.places().into_iter().map(preview).collect();
        log.push(Entry { tick: step.tick, lane: step.lane, what, chunks });
    }
}
