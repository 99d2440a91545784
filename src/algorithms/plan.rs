use super::{ALGORITHMS, Algorithm, Formula, library};
use super::{Setup, Workload};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::options::Options;
use crate::data::Shape;
use crate::schedule::{Collective, Flaw, Goal, Layout, Schedule};

/// What an algorithm makes of a scenario.
pub struct Plan {
    /// What runs, after any fallback.
    pub algorithm: &'static Algorithm,
    /// Its schedule.
    pub schedule: Schedule,
    /// Its closed form.
    pub formula: Formula,
    /// The tensor axis that the chunks are cut along; without one they are cut from the flat vector.
    pub cut_axis: Option<usize>,
    /// The most copies of its vector that every rank has on their way at once.
    pub copies_in_flight: usize,
    /// Whether each rank adds in an order of its own, so that float results may all differ.
    pub has_own_orders: bool,
    /// Whether it comes from a user rather than the catalogue, and so may be wrong.
    pub is_written: bool,
    /// Whether a mistake was put into it on purpose.
    pub is_flawed: bool,
    /// Whether sizes are rounded up so that all chunks have one length.
    pub equal_chunks: bool,
    /// The elements per rank that it was traced with, which is the only count that it is known to hold for.
    pub traced_count: Option<u64>,
    /// What the user should know, such as why another algorithm runs.
    pub notes: Vec<Msg>,
}

impl Plan {
    /// The plan for a setup's algorithm.
    pub fn of(setup: &Setup) -> Result<Self> {
        Self::with_flaw(setup, None)
    }

    /// The same, with a deliberate mistake put into its schedule if one is given.
    pub fn with_flaw(setup: &Setup, flaw: Option<&Flaw>) -> Result<Self> {
        let (asked, collective, root) = (setup.algorithm, setup.collective, setup.root);
        asked.check(collective)?;
        let mut plan = (asked.plan)(setup)?;
        plan.schedule.goal = Goal { collective, root, ..plan.schedule.goal };
        plan.notes.extend_from_slice(&setup.notes);
        if root != 0
            && !(collective.is_rooted()
                || collective == Collective::Allreduce && plan.algorithm.rooted)
        {
            plan.notes.push(msg!("This {0} has no root.", collective.as_ref()));
        }
        plan.notes.extend(
            library::note(setup, plan.algorithm).filter(|_| flaw.is_none() && !plan.is_written),
        );
        if let Some(flaw) = flaw {
            let layout = plan.proved_layout(setup);
            flaw.apply(&mut plan.schedule, &layout)?;
            plan.is_flawed = true;
            plan.notes.push(msg!("A flaw was put in on purpose. Costs leave it out."));
        }
        Ok(plan)
    }

    /// A plan without notes, whose chunks are cut from the flat vector.
    #[inline(never)]
    pub fn new(algorithm: &'static Algorithm, schedule: Schedule, formula: Formula) -> Self {
        Self {
            algorithm,
            schedule,
            formula,
            cut_axis: None,
            copies_in_flight: 1,
            has_own_orders: false,
            is_written: false,
            is_flawed: false,
            equal_chunks: false,
            traced_count: None,
            notes: Vec::new(),
        }
    }

    /// The plan of another algorithm with its default options, which says `why` it stands in.
    pub(super) fn instead(setup: &Setup, algorithm: &'static Algorithm, why: Msg) -> Result<Self> {
        Self::standing_in(&setup.with_algorithm(algorithm, Options::default()), why)
    }

    /// The same for a setup that already has the other algorithm and its options.
    pub(super) fn standing_in(other: &Setup, why: Msg) -> Result<Self> {
        let mut plan = (other.algorithm.plan)(other)?;
        plan.notes.insert(0, why);
        Ok(plan)
    }

    /// The chunks bound to a vector of `elements`.
    pub fn layout(&self, workload: &Workload, elements: u64) -> Layout {
        let multiple = if self.equal_chunks { self.schedule.split.chunks() } else { 1 };
        let elements = elements.next_multiple_of(multiple as u64);
        let slices = match self.cut(workload) {
            Some((shape, axis)) if elements > 0 && shape.elements() == elements => shape.0[axis],
            _ => elements,
        };
        Layout {
            split: self.schedule.split.clone(),
            slices,
            slice_elements: elements.checked_div(slices).unwrap_or(1),
            element_bytes: workload.dtype.bytes() as u64,
        }
    }

    /// The elements per rank that are run: the workload's, or else one per chunk and at least one per rank.
    pub fn count(&self, workload: &Workload) -> u64 {
        workload
            .count
            .or(self.traced_count)
            .unwrap_or(self.schedule.split.chunks().max(workload.ranks) as u64)
    }

    /// The chunks that a proof follows. Where they are left open, it covers both what is run and what is costed.
    pub fn proved_layout(&self, workload: &Workload) -> Layout {
        let count = workload.count.or(self.traced_count);
        self.layout(workload, count.unwrap_or(self.count(workload).max(workload.elements)))
    }

    /// The tensor's shape and the axis that is cut, if one is.
    pub fn cut<'a>(&self, workload: &'a Workload) -> Option<(&'a Shape, usize)> {
        workload.shape.as_ref().zip(self.cut_axis)
    }
}

impl Algorithm {
    /// Rejects a collective that it cannot do.
    pub(crate) fn check(&self, collective: Collective) -> Result<()> {
        if !self.collectives.contains(&collective) {
            let able = ALGORITHMS.iter().filter(|other| other.collectives.contains(&collective));
            let able: Vec<_> = able.map(|other| other.name).collect();
            let why = msg!(
                "{0} has no {1}. Use one of: {2}.",
                self.name,
                collective.as_ref(),
                able.join(", ")
            );
            return Err(Error::conflict("algorithm", why));
        }
        Ok(())
    }
}
