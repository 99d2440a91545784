use super::{Group, NewParcel, Rank, Status, Values, block_parcel};
use crate::algorithms::Plan;
use crate::data::{Inputs, Op, Shape};
use crate::error::{Code, Error, Result};
use crate::limits;
use crate::scenario::Scenario;
use crate::schedule::Layout;
use crate::words::{grouped, size};
use std::ops::Range;

/// A scenario that is ready to run: planned, with its defaults filled in and within the limits.
pub struct Job {
    /// What was asked for.
    pub scenario: Scenario,
    /// The schedule.
    pub plan: Plan,
    /// The chunks of the data that is run.
    pub layout: Layout,
    /// What the ranks start with.
    pub inputs: Inputs,
}

impl Job {
    /// Plans a scenario. No data is allocated.
    pub fn new(scenario: Scenario) -> Result<Self> {
        let ranks = scenario.ranks;
        if ranks > limits::RUN_RANKS {
            let most = grouped(limits::RUN_RANKS as u64);
            return Err(Error::limit(
                "ranks",
                format!("the limit for a run is {most} ranks. Use cost for more."),
            ));
        }
        let plan = Plan::of(&scenario)?;
        if !plan.schedule.can_be_followed() {
            let (messages, most) =
                (grouped(plan.schedule.messages()), grouped(limits::FOLLOWED_MESSAGES));
            return Err(Error::limit(
                "algorithm",
                format!("this has {messages} messages; the limit for a run is {most}."),
            ));
        }
        let count = scenario.count.unwrap_or(plan.schedule.split.chunks().max(ranks) as u64);
        let inputs = scenario.inputs.clone().unwrap_or(
            match Inputs::digits_fit(scenario.dtype, ranks, count) {
                true => Inputs::Digits,
                false => Inputs::Random { seed: scenario.seed },
            },
        );
        let job = Self { layout: plan.layout(&scenario, count), scenario, plan, inputs };
        if job.data_bytes() > limits::RUN_BYTES {
            let (held, most) = (size(job.data_bytes()), size(limits::RUN_BYTES));
            let key = if job.scenario.shape.is_some() { "shape" } else { "count" };
            let why = format!(
                "the ranks would hold {held} in all; the limit for a run is {most}. Run fewer elements, and give the size to cost as bytes."
            );
            return Err(Error::limit(key, why));
        }
        Ok(job)
    }

    /// The data of all participants. Under `concat` an element ends up naming every rank.
    pub fn data_bytes(&self) -> u64 {
        let element_bytes = match self.scenario.op {
            Op::Concat => 4 * self.scenario.ranks as u64,
            _ => self.layout.element_bytes,
        };
        (self.layout.elements() * element_bytes)
            .saturating_mul(self.plan.schedule.participants() as u64)
    }

    /// The ranks whose inputs make up the result of `rank`.
    pub fn sources(&self, rank: usize) -> Range<usize> {
        self.plan.schedule.goal.sources(self.scenario.ranks, rank)
    }

    pub(super) fn cut(&self) -> Option<(&Shape, usize)> {
        self.plan.cut(&self.scenario)
    }

    /// Some of the participants, holding their inputs.
    pub fn group(
        &self,
        participants: Range<usize>,
        new_parcel: NewParcel,
        logged: bool,
    ) -> Group<Values> {
        self.group_of(participants.map(|id| (id, Values::new(self, id, new_parcel))), logged)
    }

    /// The same participants back at the start.
    pub fn rewind(&self, group: Group<Values>, logged: bool) -> Group<Values> {
        let reloaded = group.into_ranks().into_iter().map(|rank| {
            let (id, mut values) = (rank.id(), rank.into_memory());
            values.load(self, id);
            (id, values)
        });
        self.group_of(reloaded, logged)
    }

    fn group_of(
        &self,
        members: impl Iterator<Item = (usize, Values)>,
        logged: bool,
    ) -> Group<Values> {
        let mut ranks: Vec<_> =
            members.map(|(id, values)| Rank::new(id, &self.plan.schedule, values)).collect();
        if logged {
            ranks.iter_mut().for_each(|rank| rank.start_log(&self.plan.schedule));
        }
        Group::new(ranks)
    }

    /// Turns what the schedule left in a group that has ended into its results.
    pub fn finish(&self, group: &mut Group<Values>) {
        for rank in group.ranks_mut().iter_mut().filter(|rank| rank.id() < self.scenario.ranks) {
            let id = rank.id();
            rank.memory_mut().finish(self, id);
        }
    }

    /// The one-thread driver: runs all participants to the end.
    pub fn run_here(&self, logged: bool) -> Result<Group<Values>> {
        let mut group = self.group(0..self.plan.schedule.participants(), block_parcel, logged);
        if group.advance(&self.plan.schedule, &self.layout, u64::MAX, &mut drop)? != Status::Ended {
            return Err(Self::deadlock());
        }
        self.finish(&mut group);
        group.ranks_mut().iter_mut().for_each(|rank| rank.memory_mut().settle(self));
        Ok(group)
    }

    /// The error of a run in which every rank that has not ended is waiting.
    pub fn deadlock() -> Error {
        Error::failed(Code::Deadlock, "The ranks wait for messages that are never sent.".into())
    }
}
