//! The one representation of an algorithm. Execution, costs and pictures all read it.
//!
//! A *participant* is a rank, or a helper numbered after the ranks. It runs one or more *lanes*
//! side by side; a lane is a sequence of [`Phase`]s, and a phase one of [`Step`]s. Steps address
//! *chunks*, which a [`Layout`] binds to elements afterwards.

mod blocks;
mod copies;
mod explicit_schedule;
mod flaw;
mod goal;
mod phase;
mod span;
mod split;
mod step;
mod teams;
mod transfers;
mod transforms;

pub use blocks::Owners;
pub use explicit_schedule::ExplicitSchedule;
pub use flaw::Flaw;
pub use goal::{Collective, Goal, Wanted};
pub use phase::{Phase, Terms};
pub use span::{Buffer, Framing, Overhead, SendMode, Span};
pub use split::{Layout, Split};
pub use step::{Merge, Send, Source, Step, Write, awaited_lane};
pub use teams::Teams;
pub use transfers::{Act, End, Transfers};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::grouped;
use std::ops::Range;

/// Who sends what to whom, and in which order.
pub struct Schedule {
    /// Participants that have an input and a goal.
    pub ranks: usize,
    /// Participants after the ranks, such as servers.
    pub helpers: usize,
    /// `(tier, rank)` for each helper that sits on that tier's switch over that rank. Other helpers take an endpoint.
    pub on_switches: Vec<Option<(usize, usize)>>,
    /// How the vector is cut into chunks.
    pub split: Split,
    /// What the ranks must end with.
    pub goal: Goal,
    /// Whether a message without elements is still sent.
    pub sends_empty: bool,
    /// The chunks that its messages list one by one, which are as much work to follow as messages.
    pub scattered_chunks: u64,
    /// The phases of each lane.
    pub lanes: Vec<Vec<Phase>>,
}

impl Schedule {
    /// An allreduce in one lane.
    #[inline(never)]
    pub fn new(ranks: usize, split: Split, phases: Vec<Phase>) -> Self {
        let lanes = vec![phases];
        Self {
            ranks,
            helpers: 0,
            on_switches: Vec::new(),
            split,
            goal: Goal::allreduce(ranks),
            sends_empty: false,
            scattered_chunks: 0,
            lanes,
        }
    }

    /// Replaces each phase with `edit(lane, phase)`.
    pub fn edit_phases(&mut self, edit: impl Fn(usize, Phase) -> Phase) {
        for (lane, phases) in self.lanes.iter_mut().enumerate() {
            *phases = phases.drain(..).map(|phase| edit(lane, phase)).collect();
        }
    }

    /// Ranks and helpers.
    pub fn participants(&self) -> usize {
        self.ranks + self.helpers
    }

    /// The helpers that need an endpoint.
    pub fn servers(&self) -> usize {
        self.helpers - self.on_switches.iter().flatten().count()
    }

    /// The number of messages, empty ones included, without computing any step.
    pub fn messages(&self) -> u64 {
        self.lanes.iter().flatten().map(|phase| phase.messages).sum()
    }

    /// The length of the longest lane on the step clock.
    pub fn ticks(&self) -> usize {
        self.lanes.iter().map(|lane| lane.iter().map(|phase| phase.ticks).sum()).max().unwrap_or(0)
    }

    /// Whether it is small enough to follow message by message.
    pub fn can_be_followed(&self) -> bool {
        self.ranks.max(self.helpers) <= limits::FOLLOWED_RANKS
            && self.work() <= limits::FOLLOWED_MESSAGES
    }

    /// Whether it is also small enough to prove, and to time in the textbook model.
    pub fn can_be_tracked(&self) -> bool {
        self.can_be_followed()
            && self.work() <= limits::TRACKED_MESSAGES
            && self.messages_at_once() <= limits::TRACKED_AT_ONCE
    }

    /// How long it takes to follow, in messages.
    pub fn work(&self) -> u64 {
        self.messages().max(self.scattered_chunks)
    }

    /// The chunks of some of the goal's blocks.
    pub fn chunks_of(&self, blocks: Range<usize>) -> Range<usize> {
        let per_block = self.split.chunks() / self.goal.blocks();
        blocks.start * per_block..blocks.end * per_block
    }

    /// The goal's block that a chunk is in.
    pub fn block_of(&self, chunk: usize) -> usize {
        chunk / (self.split.chunks() / self.goal.blocks())
    }

    /// The phase at a tick of the step clock, and the tick within it.
    pub fn phase_at(&self, tick: usize) -> Option<(&Phase, usize)> {
        self.lanes.iter().find_map(|lane| {
            let mut start = 0;
            lane.iter().find_map(|phase| {
                start += phase.ticks;
                (tick < start).then(|| (phase, tick + phase.ticks - start))
            })
        })
    }

    /// Puts what a participant's lane does at a tick into `step`, which may be nothing.
    pub fn step_at(
        &self,
        layout: &Layout,
        (participant, lane): (usize, usize),
        tick: usize,
        step: &mut Step,
    ) {
        let mut start = 0;
        step.clear();
        (step.lane, step.tick) = (lane, tick);
        for phase in &self.lanes[lane] {
            if tick >= start && phase.busy(participant).contains(&(tick - start)) {
                phase.fill(participant, tick - start, step);
            }
            start += phase.ticks;
        }
        if !self.sends_empty && !step.is_idle() && !layout.fills_every_chunk() {
            step.drop_empty(layout);
        }
    }

    /// The messages of the average tick of its fullest phases.
    pub fn messages_at_once(&self) -> u64 {
        let per_tick = |phase: &Phase| phase.messages / phase.ticks.max(1) as u64;
        self.lanes.iter().map(|lane| lane.iter().map(per_tick).max().unwrap_or(0)).sum()
    }

    /// Rejects a schedule that is too large for `purpose`, which follows it message by message.
    pub fn check_limits(&self, purpose: Msg) -> Result<()> {
        self.check_size(purpose, limits::FOLLOWED_MESSAGES)
    }

    /// Rejects a schedule that [cannot be tracked](Self::can_be_tracked), as `purpose` needs.
    pub fn check_tracked(&self, purpose: Msg) -> Result<()> {
        self.check_size(purpose.clone(), limits::TRACKED_MESSAGES)?;
        if self.can_be_tracked() {
            return Ok(());
        }
        let why = msg!(
            "the limit for {0} is {1} messages on their way at once; this has {2}.",
            purpose,
            grouped(limits::TRACKED_AT_ONCE),
            grouped(self.messages_at_once())
        );
        Err(Error::limit("ranks", why))
    }

    fn check_size(&self, purpose: Msg, most_messages: u64) -> Result<()> {
        if self.can_be_followed() && self.work() <= most_messages {
            return Ok(());
        }
        let [ranks, messages, own_ranks, own_messages] = [
            limits::FOLLOWED_RANKS as u64,
            most_messages,
            self.ranks.max(self.helpers) as u64,
            self.work(),
        ]
        .map(grouped);
        let why = msg!(
            "the limit for {0} is {1} ranks and {2} messages; this has {3} and {4}.",
            purpose,
            ranks,
            messages,
            own_ranks,
            own_messages
        );
        Err(Error::limit("ranks", why))
    }

    /// The steps that are not idle in one lane of a participant.
    pub fn steps<'a>(
        &'a self,
        layout: &'a Layout,
        participant: usize,
        lane: usize,
    ) -> impl Iterator<Item = Step> + 'a {
        let mut cursor = Cursor::new(participant, lane);
        std::iter::from_fn(move || {
            let mut step = Step::default();
            cursor.advance(self, layout, &mut step).then_some(step)
        })
    }
}

/// A place in one lane of one participant. It refills a [`Step`], so reading allocates nothing.
#[derive(Clone, Debug)]
pub struct Cursor {
    participant: usize,
    lane: usize,
    phase: usize,
    phase_start: usize,
    /// The ticks of the phase that are still to come, once it has been entered.
    ticks: Option<Range<usize>>,
    may_be_empty: bool,
}

impl Cursor {
    /// A cursor before the lane's first step.
    pub fn new(participant: usize, lane: usize) -> Self {
        Self { participant, lane, phase: 0, phase_start: 0, ticks: None, may_be_empty: false }
    }

    /// Whose lane it is in.
    #[inline(always)]
    pub fn participant(&self) -> usize {
        self.participant
    }

    /// The position of its phase in the lane.
    pub fn phase(&self) -> usize {
        self.phase
    }

    /// The steps to come that are like its last: the rest of a steady phase.
    pub fn repeats(&self, schedule: &Schedule) -> usize {
        let phase = schedule.lanes[self.lane].get(self.phase);
        self.ticks
            .as_ref()
            .filter(|_| phase.is_some_and(|phase| phase.is_steady))
            .map_or(0, Range::len)
    }

    /// Passes over some of the [`Self::repeats`].
    pub fn skip(&mut self, steps: usize) {
        self.ticks.iter_mut().for_each(|ticks| ticks.start += steps);
    }

    /// Puts the next step that is not idle into `step`; false at the end of the lane.
    pub fn advance(&mut self, schedule: &Schedule, layout: &Layout, step: &mut Step) -> bool {
        step.lane = self.lane;
        while let Some(phase) = schedule.lanes[self.lane].get(self.phase) {
            let ticks = self.ticks.get_or_insert_with(|| {
                self.may_be_empty = !schedule.sends_empty && !layout.fills_every_chunk();
                phase.busy(self.participant)
            });
            for tick in ticks {
                step.clear();
                phase.fill(self.participant, tick, step);
                if self.may_be_empty {
                    step.drop_empty(layout);
                }
                if !step.is_idle() {
                    (step.phase, step.tick) = (self.phase, self.phase_start + tick);
                    return true;
                }
            }
            (self.phase, self.phase_start, self.ticks) =
                (self.phase + 1, self.phase_start + phase.ticks, None);
        }
        step.clear();
        false
    }
}
