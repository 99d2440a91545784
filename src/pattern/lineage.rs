//! Every value that each chunk ever holds, and what it was made from.

use crate::algorithms::{Plan, Setup};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::words::grouped;
use crate::execute::{Group, Memory, Program, Rank};
use crate::network::Timetable;
use crate::schedule::{Layout, Merge, Span, Step};
use std::cell::RefCell;

/// What one chunk holds from one step on. Those that it was made from come before it.
pub struct Version {
    pub participant: u32,
    /// Its buffer times the number of chunks, plus its chunk.
    pub place: u32,
    /// The steps that are done when it is written, and when it is replaced.
    pub since: u32,
    pub until: u32,
    /// The version that was there, if it was combined with rather than overwritten.
    pub kept: Option<u32>,
    /// The version that was written to it, and the message that brought that.
    pub incoming: Option<u32>,
    pub message: Option<u32>,
    /// The number of inputs in it, and the version that is one of them.
    pub inputs: u32,
    pub origin: u32,
}

impl Version {
    pub fn parents(&self) -> impl Iterator<Item = usize> + use<> {
        [self.kept, self.incoming].into_iter().flatten().map(|at| at as usize)
    }
}

pub struct Message {
    pub tick: usize,
    pub lane: usize,
    pub from: usize,
    pub to: usize,
    pub card: Option<usize>,
    /// The middle of the chunks that it leaves.
    pub leaves: f32,
    /// The middle of those that it reaches, and whether it is combined there; none if it is never received.
    pub receipt: Option<(f32, bool)>,
}

#[derive(Default)]
pub struct Lineage {
    pub versions: Vec<Version>,
    /// In the order in which they were sent.
    pub messages: Vec<Message>,
    /// The chunks that were read and written.
    work: usize,
}

impl Lineage {
    /// Runs the ranks as far as they can go.
    pub fn of(setup: &Setup, plan: &Plan) -> Result<Self> {
        let schedule = &plan.schedule;
        let (participants, chunks) = (schedule.participants(), schedule.split.chunks());
        if schedule.ranks.max(schedule.helpers) > limits::PATTERN_RANKS {
            let most = limits::PATTERN_RANKS;
            let why = msg!("chunks are followed for up to {0} ranks and as many servers.", most);
            return Err(Error::limit("ranks", why));
        }
        let too_long = || {
            let most = grouped(limits::PATTERN_WORK as u64);
            let why = msg!(
                "up to {0} chunks in messages are followed. Use fewer ranks or segments.",
                most
            );
            Error::limit("algorithm", why)
        };
        let cells = participants as u64 * chunks.max(schedule.ticks()) as u64;
        if schedule.work().max(cells) > limits::PATTERN_WORK as u64 {
            return Err(too_long());
        }
        let [layout, costed] =
            [plan.count(setup), setup.elements].map(|count| plan.layout(setup, count));
        let lineage = RefCell::new(Self::default());
        let rank = |participant| {
            let mut memory = Holder {
                lineage: &lineage,
                layout: &layout,
                participant,
                places: Vec::new(),
                unread: 0,
            };
            for chunk in schedule.chunks_of(schedule.goal.input_blocks(participant)) {
                memory.add_input(chunk);
            }
            Rank::new(participant, schedule, memory)
        };
        let buffering = setup.buffered.map(|largest| (largest, &costed));
        Group::new((0..participants).map(rank).collect()).run(Program {
            schedule,
            layout: &layout,
            buffering,
            ids: None,
        });
        Some(lineage.into_inner()).filter(|lineage| !lineage.is_spent()).ok_or_else(too_long)
    }

    fn is_spent(&self) -> bool {
        self.work > 2 * limits::PATTERN_WORK
    }

    /// The messages' positions in the order of the step clock, which is that of a timetable.
    pub fn in_step_order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.messages.len());
        order.sort_by_key(|&at| {
            (self.messages[at].tick, self.messages[at].from, self.messages[at].lane)
        });
        order
    }

    /// When each message is on its way: in a timetable's seconds, or else in steps.
    pub fn spans(&self, timetable: Option<&Timetable>) -> Vec<(f64, f64)> {
        let step = |message: &Message| (message.tick as f64, message.tick as f64 + 1.0);
        let mut spans: Vec<_> = self.messages.iter().map(step).collect();
        let Some(timetable) = timetable else { return spans };
        // Where the ranks get stuck, the timetable has messages that are never sent.
        let mut passages = timetable.messages.iter();
        for at in self.in_step_order() {
            let Message { tick, from, to, .. } = self.messages[at];
            let passage = passages.find(|way| (way.tick, way.from, way.to) == (tick, from, to));
            spans[at] = passage.map_or((0.0, 0.0), |way| (way.start, way.end));
        }
        spans
    }
}

/// The memory of one participant, whose chunks hold versions.
struct Holder<'a> {
    lineage: &'a RefCell<Lineage>,
    layout: &'a Layout,
    participant: usize,
    places: Vec<Option<u32>>,
    /// The sends of the step that is starting, which are read before anything else.
    unread: usize,
}

fn middle(span: &Span) -> f32 {
    (span.iter().sum::<usize>() as f64 / span.iter().count().max(1) as f64) as f32
}

impl Holder<'_> {
    /// The places of a span's chunks that have elements.
    fn filled(&self, span: &Span) -> Vec<usize> {
        let filled = span.places().into_iter().filter(|&(_, chunk)| self.has_elements(chunk));
        filled.map(|(buffer, chunk)| buffer.0 * self.layout.split.chunks() + chunk).collect()
    }

    fn has_elements(&self, chunk: usize) -> bool {
        self.layout.elements_in(&Span::chunk(chunk)) > 0
    }

    fn held(&mut self, place: usize) -> &mut Option<u32> {
        self.places.resize(self.places.len().max(place + 1), None);
        &mut self.places[place]
    }

    fn blank(&self, place: usize, since: usize, origin: u32) -> Version {
        Version {
            participant: self.participant as u32,
            place: place as u32,
            since: since as u32,
            until: u32::MAX,
            kept: None,
            incoming: None,
            message: None,
            inputs: 1,
            origin,
        }
    }

    fn add_input(&mut self, chunk: usize) {
        if self.has_elements(chunk) {
            let versions = &mut self.lineage.borrow_mut().versions;
            *self.held(chunk) = Some(versions.len() as u32);
            versions.push(self.blank(chunk, 0, versions.len() as u32));
        }
    }
}

impl Memory for Holder<'_> {
    /// The message, unless the data is the participant's own, and the version in each chunk.
    type Payload = (Option<u32>, Vec<Option<u32>>);

    fn begin(&mut self, step: &Step) {
        self.unread = step.sends.len();
    }

    fn read(&mut self, step: &Step, span: &Span) -> Self::Payload {
        let lineage = &mut *self.lineage.borrow_mut();
        if lineage.is_spent() {
            return (None, Vec::new());
        }
        let send = step.sends.get(step.sends.len() - self.unread);
        let message = send.map(|send| {
            self.unread -= 1;
            lineage.messages.push(Message {
                tick: step.tick,
                lane: step.lane,
                from: self.participant,
                to: send.to,
                card: send.card,
                leaves: middle(span),
                receipt: None,
            });
            lineage.messages.len() as u32 - 1
        });
        let version = |place: usize| self.places.get(place).copied().flatten();
        let versions: Vec<_> = self.filled(span).into_iter().map(version).collect();
        lineage.work += span.iter().count();
        (message, versions)
    }

    fn write(&mut self, step: &Step, span: &Span, merge: Merge, (message, carried): Self::Payload) {
        let lineage = &mut *self.lineage.borrow_mut();
        if lineage.is_spent() {
            return;
        }
        if let Some(message) = message {
            lineage.messages[message as usize].receipt =
                Some((middle(span), merge != Merge::Overwrite));
        }
        lineage.work += span.iter().count();
        for (place, incoming) in self.filled(span).into_iter().zip(carried) {
            let versions = &mut lineage.versions;
            let replaced = self.held(place).replace(versions.len() as u32);
            let kept = replaced.filter(|_| merge != Merge::Overwrite);
            let mut version = Version {
                kept,
                incoming,
                message,
                inputs: 0,
                ..self.blank(place, step.tick + 1, 0)
            };
            for parent in version.parents() {
                version.inputs = version.inputs.saturating_add(versions[parent].inputs);
                version.origin = versions[parent].origin;
            }
            if let Some(replaced) = replaced {
                versions[replaced as usize].until = version.since;
            }
            versions.push(version);
        }
    }
}
