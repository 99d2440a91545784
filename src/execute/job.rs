use super::{Group, NewPayload, Program, Rank, RunOptions, Status, Values, block_payload};
use crate::algorithms::Plan;
use crate::base::error::{Code, Error, Result};
use crate::base::limits;
use crate::data::{Block, Dtype, Inputs, Op, Shape};

use crate::algorithms::Setup;
use crate::base::words::grouped;
use crate::schedule::{Flaw, Layout};
use std::ops::Range;

/// A setup that is ready to run: planned, with its defaults filled in and within the limits.
pub struct Job {
    /// What was asked for.
    pub setup: Setup,
    /// Its data, and how it is carried out.
    pub options: RunOptions,
    /// The schedule.
    pub plan: Plan,
    /// The chunks of the data that is run.
    pub layout: Layout,
    /// The chunks of the size that is costed.
    pub costed: Layout,
    /// What the ranks start with.
    pub inputs: Inputs,
}

impl Job {
    /// Plans a run. No data is allocated.
    pub fn new(setup: Setup, options: RunOptions, flaw: Option<&Flaw>) -> Result<Self> {
        let (ranks, most) = (setup.ranks, grouped(limits::RUN_RANKS as u64));
        if ranks > limits::RUN_RANKS {
            return Err(Error::limit(
                "ranks",
                msg!("the limit for a run is {0} ranks. Use cost for more.", most),
            ));
        }
        let plan = Plan::with_flaw(&setup, flaw)?;
        if plan.schedule.helpers > limits::RUN_RANKS
            || plan.schedule.work() > limits::TRACKED_MESSAGES
        {
            let why = msg!(
                "the limit for a run is {0} servers and {1} messages.",
                most,
                grouped(limits::TRACKED_MESSAGES)
            );
            return Err(Error::limit("algorithm", why));
        }
        let count = plan.count(&setup);
        let fit = |dtype| Inputs::digits_fit(dtype, ranks, count);
        let inputs = options.inputs.clone().unwrap_or(match options.is_by_hand {
            // A wider type holds more digits than a card does.
            true if !fit(setup.dtype) || !fit(Dtype::F32) => Inputs::small(setup.op),
            _ if fit(setup.dtype) => Inputs::Digits,
            _ => Inputs::Random { seed: options.seed },
        });
        let [layout, costed] =
            [count, setup.elements].map(|elements| plan.layout(&setup, elements));
        let job = Self { setup, options, plan, layout, costed, inputs };
        job.admit()?;
        job.options.faults.iter().try_for_each(|fault| fault.check(&job))?;
        job.options.emulation.check(&job)?;
        Ok(job)
    }

    /// What each rank is given to follow.
    pub fn program(&self) -> Program<'_> {
        let buffering = self.setup.buffered.map(|largest| (largest, &self.costed));
        Program {
            schedule: &self.plan.schedule,
            layout: &self.layout,
            buffering,
            ids: self.setup.ids.as_deref(),
        }
    }

    /// The elements of its row that are the output of `rank`.
    pub fn output_range(&self, rank: usize) -> Range<usize> {
        let schedule = &self.plan.schedule;
        let Range { start, end } =
            self.layout.range(&schedule.chunks_of(schedule.goal.output_blocks(rank)));
        start as usize..end as usize
    }

    /// The chunk of each element, in the order of the row.
    pub fn chunk_of_each_element(&self) -> Vec<u32> {
        let mut chunks = Block::zeroed(self.layout.elements() as usize * size_of::<u32>());
        for chunk in 0..self.layout.split.chunks() {
            let Range { start, end } = self.layout.range(&(chunk..chunk + 1));
            bytemuck::cast_slice_mut(&mut chunks)[start as usize..end as usize].fill(chunk as u32);
        }
        if let Some((shape, axis)) = self.cut() {
            chunks = shape.axis_back(axis, chunks);
        }
        bytemuck::cast_slice(&chunks).to_vec()
    }

    pub(super) fn cut(&self) -> Option<(&Shape, usize)> {
        self.plan.cut(&self.setup)
    }

    /// Some of the participants, holding their inputs.
    pub fn group(
        &self,
        participants: Range<usize>,
        new_payload: NewPayload,
        logged: bool,
    ) -> Group<Values> {
        let is_symbolic = self.setup.op == Op::Concat;
        self.group_of(
            participants
                .map(|id| (id, Values::new(self, id, [is_symbolic, logged], new_payload)))
                .collect(),
            logged,
        )
    }

    /// The same participants back at the start, and if `reloads` with their inputs again.
    pub fn rewind(&self, group: Group<Values>, logged: bool, reloads: bool) -> Group<Values> {
        let reloaded = group.into_ranks().into_iter().map(|rank| {
            let (id, mut values) = (rank.id(), rank.into_memory());
            if reloads {
                values.load(self, id);
            }
            (id, values)
        });
        self.group_of(reloaded.collect(), logged)
    }

    fn group_of(&self, members: Vec<(usize, Values)>, logged: bool) -> Group<Values> {
        let mut ranks: Vec<_> = members
            .into_iter()
            .map(|(id, values)| Rank::new(id, &self.plan.schedule, values))
            .collect();
        if logged {
            ranks.iter_mut().for_each(|rank| rank.start_log(&self.plan.schedule));
        }
        Group::new(ranks)
    }

    /// Turns what the schedule left in a group that has ended into its results.
    pub fn finish(&self, group: &mut Group<Values>) {
        for rank in group.ranks_mut().iter_mut().filter(|rank| rank.id() < self.setup.ranks) {
            let id = rank.id();
            rank.memory_mut().finish(self, id);
        }
    }

    /// The one-thread driver: runs all participants to the end.
    pub fn run_here(&self, logged: bool) -> Result<Group<Values>> {
        let mut group = self.group(0..self.plan.schedule.participants(), block_payload, logged);
        if group.run(self.program()) != Status::Ended || group.ranks().iter().any(Rank::has_mail) {
            return Err(Self::deadlock());
        }
        self.finish(&mut group);
        group.ranks_mut().iter_mut().for_each(|rank| rank.memory_mut().settle(self));
        Ok(group)
    }

    /// Runs as far as it can as if under `concat`, which tells who is in each chunk.
    pub fn traced(&self, logged: bool) -> Group<Values> {
        let members = (0..self.plan.schedule.participants())
            .map(|id| (id, Values::new(self, id, [true, logged], block_payload)));
        let mut group = self.group_of(members.collect(), logged);
        group.run(self.program());
        group
    }

    /// The error of a run in which every rank that has not ended is waiting.
    pub fn deadlock() -> Error {
        Error::failed(Code::Deadlock, msg!("The ranks wait for messages that are never sent."))
    }
}
