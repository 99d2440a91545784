//! A schedule as a file gives it: each participant's steps in order, on no common clock.

use super::arrange::{self, Arranged};
use crate::algorithms::Setup;
use crate::algorithms::{Plan, Workload};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::words::grouped;
use crate::schedule::{Collective, Source, Span, Split, Step};

/// What a reader makes of a file, and a writer takes.
#[derive(Clone, Debug)]
pub struct Script {
    /// What it claims to do.
    pub collective: Collective,
    /// The root of a rooted collective.
    pub root: usize,
    /// In an allreduce between two groups, the size of the first.
    pub first_group: Option<usize>,
    /// Each rule cuts the chunks of the one before.
    pub rules: Vec<Split>,
    /// See [`crate::schedule::ExplicitSchedule::count`].
    pub count: Option<u64>,
    /// The tensor axis that the chunks are cut along.
    pub cut_axis: Option<usize>,
    /// Whether a message without elements is still sent.
    pub sends_empty: bool,
    /// Whether it only works on chunks of one length.
    pub equal_chunks: bool,
    /// The steps of each rank.
    pub ranks: Vec<Vec<Entry>>,
    /// Each helper's switch as `(tier, rank)`, if it sits on one, and its steps.
    pub helpers: Vec<Helper>,
}

/// A helper's switch as `(tier, rank)`, if it sits on one, and its steps.
pub type Helper = (Option<(usize, usize)>, Vec<Entry>);

/// One step.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Its lane and what it does. Its tick and its waits are left to [`Script::arranged`].
    pub step: Step,
    /// The phase that starts with it.
    pub phase: Option<String>,
    /// The earliest tick for it.
    pub at: Option<usize>,
    /// The positions of the participant's steps that it waits for.
    pub after: Vec<usize>,
    /// The line of the program behind each send, and then behind each write.
    pub lines: Vec<Option<usize>>,
}

/// A send or a write of some step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    /// Whose it is.
    pub participant: usize,
    /// The position of its step.
    pub entry: usize,
    /// Its position among the step's sends, or among its writes.
    pub index: usize,
}

impl Script {
    /// An allreduce on even chunks.
    pub fn new(chunks: usize, ranks: Vec<Vec<Entry>>) -> Self {
        Self {
            collective: Collective::Allreduce,
            root: 0,
            first_group: None,
            rules: vec![Split::Even(chunks)],
            count: None,
            cut_axis: None,
            sends_empty: false,
            equal_chunks: false,
            ranks,
            helpers: Vec::new(),
        }
    }

    /// Writes out a plan's schedule.
    pub fn of(setup: &Setup, plan: &Plan) -> Result<Self> {
        let schedule = &plan.schedule;
        let chunks = schedule.split.chunks();
        if schedule.messages() > limits::OPERATIONS as u64 / 2
            || schedule.participants() > limits::FOLLOWED_RANKS
            || chunks > limits::LISTED_CHUNKS
        {
            return Err(too_large("ranks"));
        }
        let layout =
            plan.layout(&Workload { shape: None, ..setup.workload.clone() }, chunks as u64);
        let entries = |participant| {
            let lanes = 0..schedule.lanes.len();
            let mut steps: Vec<Step> =
                lanes.flat_map(|lane| schedule.steps(&layout, participant, lane)).collect();
            steps.sort_by_key(|step| step.tick);
            let (mut entries, mut named) = (Vec::new(), None);
            for step in &steps {
                let name = &schedule.lanes[step.lane][step.phase].name;
                let awaited = |&(lane, tick): &(usize, usize)| {
                    let past = steps.partition_point(|other| other.tick <= tick);
                    steps[..past].iter().rposition(|other| other.lane == lane)
                };
                entries.push(Entry {
                    step: Step { after: Vec::new(), ..step.clone() },
                    phase: (named.replace(name) != Some(name)).then(|| name.to_string()),
                    at: Some(step.tick),
                    after: step.after.iter().filter_map(awaited).collect(),
                    lines: Vec::new(),
                });
            }
            entries
        };
        let switch_of = |helper| schedule.on_switches.get(helper).copied().flatten();
        Ok(Self {
            collective: schedule.goal.collective,
            root: schedule.goal.root,
            first_group: schedule.goal.first_group,
            rules: flattened(&schedule.split),
            count: plan.traced_count,
            cut_axis: plan.cut_axis,
            sends_empty: schedule.sends_empty,
            equal_chunks: plan.equal_chunks,
            ranks: (0..schedule.ranks).map(entries).collect(),
            helpers: (0..schedule.helpers)
                .map(|helper| (switch_of(helper), entries(schedule.ranks + helper)))
                .collect(),
        })
    }

    /// The number of chunks.
    pub fn chunks(&self) -> usize {
        self.rules.iter().map(Split::chunks).product()
    }

    /// The steps of each rank, and then of each helper.
    pub fn participants(&self) -> Vec<&[Entry]> {
        self.ranks
            .iter()
            .chain(self.helpers.iter().map(|helper| &helper.1))
            .map(|own| &own[..])
            .collect()
    }

    /// Puts the steps on one clock.
    pub fn arranged(&self) -> Result<Arranged> {
        Ok(self.untimed()?.timed())
    }

    /// [`Self::arranged`], before [`Arranged::timed`].
    pub fn untimed(&self) -> Result<Arranged> {
        arrange::arrange(self)
    }
}

impl Entry {
    /// The buffers that it names.
    pub fn buffers(&self) -> usize {
        self.spans().flat_map(Span::pieces).map(|(buffer, _)| buffer.0).max().unwrap_or(0) + 1
    }

    /// All that it reads and writes.
    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        let sources = self.step.writes.iter().filter_map(|write| match &write.source {
            Source::Local(source) => Some(source),
            Source::Message { .. } => None,
        });
        let sent = self.step.sends.iter().map(|send| &send.span);
        sent.chain(self.step.writes.iter().map(|write| &write.span)).chain(sources)
    }
}

fn flattened(split: &Split) -> Vec<Split> {
    match split {
        Split::Nested(rules) => rules.iter().flat_map(flattened).collect(),
        rule => vec![rule.clone()],
    }
}

pub fn too_large(key: &str) -> Error {
    let [participants, operations, chunks] =
        [limits::FOLLOWED_RANKS, limits::OPERATIONS, limits::LISTED_CHUNKS]
            .map(|most| grouped(most as u64));
    let why = msg!(
        "the limit for a written schedule is {0} participants, {1} operations and {2} chunks.",
        participants,
        operations,
        chunks
    );
    Error::limit(key, why)
}
