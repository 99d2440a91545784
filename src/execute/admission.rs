//! What a run will take, as far as that is known before it starts, and the limits on it.

use super::Job;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::words::{grouped, size};
use crate::data::Op;
use crate::schedule::{Cursor, Phase, Step};

/// What a Worker takes before it holds any data.
const WORKER_BYTES: u64 = 10 << 20;

/// What a message from one Worker to another takes besides its data.
const MESSAGE_BYTES: u64 = 1400;
/// What a result of `concat` takes as a string, besides the ranks that it names.
const TEXT_BYTES: u64 = 96;
/// Checking a byte of input against a result takes as long as sending this many.
const CHECK_WEIGHT: u64 = 16;
/// And a byte of 16-bit floats, which are widened to be combined, as long as this many of another type.
const HALF_WEIGHT: u64 = 4;

impl Job {
    /// The data of all participants, with the copies that they have on their way at once. Under
    /// `concat` an element ends up naming every rank.
    pub fn data_bytes(&self) -> u64 {
        let (vector, copies) = match self.setup.op {
            Op::Concat => (self.layout.elements() * 4 * self.setup.ranks as u64, 1),
            _ => (self.layout.bytes(), self.plan.copies_in_flight.max(1)),
        };
        vector.saturating_mul(self.plan.schedule.participants() as u64 * copies as u64)
    }

    /// Rejects a run that would take too much memory or time.
    pub(super) fn admit(&self) -> Result<()> {
        let key = if self.setup.shape.is_some() { "shape" } else { "count" };
        let (data, repeat) = (self.data_bytes(), self.options.repeat as u64);
        if data > limits::RUN_BYTES {
            let why = msg!(
                "the ranks would hold {0} in all; the limit for a run is {1}. Run fewer elements, and give the size to cost as bytes.",
                size(data),
                size(limits::RUN_BYTES)
            );
            return Err(Error::limit(key, why));
        }
        let (memory, sent) = self.memory_and_volume();
        let is_half = self.setup.dtype.is_float() && self.setup.dtype.bytes() == 2;
        let checked = self.results() * self.setup.ranks as u64 * u64::from(self.has_own_results());
        let moved = ((data + sent) * repeat + CHECK_WEIGHT * checked)
            * if is_half { HALF_WEIGHT } else { 1 };
        check_memory(key, memory)?;
        let (key, why) = if moved > limits::RUN_VOLUME {
            let why = msg!(
                "the run would be as much work as moving {0}; the limit is {1}.",
                size(moved),
                size(limits::RUN_VOLUME)
            );
            (if repeat > 1 { "repeat" } else { key }, why)
        } else if self.plan.schedule.work() * repeat > limits::TRACKED_MESSAGES {
            let most = grouped(limits::TRACKED_MESSAGES);
            ("repeat", msg!("the limit is {0} messages in all the repeats.", most))
        } else {
            return Ok(());
        };
        Err(Error::limit(key, why))
    }

    /// About the most memory that the run takes, and the bytes that one repeat sends.
    fn memory_and_volume(&self) -> (u64, u64) {
        let (schedule, vector) = (&self.plan.schedule, self.layout.bytes() as f64);
        let (mut in_flight, mut sent) = (0.0f64, 0.0);
        for Phase { terms, ticks, messages, .. } in schedule.lanes.iter().flatten() {
            // Some steps send more than the average one.
            in_flight = in_flight.max(1.5 * terms.sent / (*ticks).max(1) as f64);
            sent += *messages as f64 * (terms.sent / terms.startups.max(1.0)).min(1.0);
        }
        let participants = schedule.participants();
        let held = (participants as f64 * vector * (1.0 + in_flight.min(1.0))) as u64;
        let workers = participants.min(limits::WORKERS) as u64 * WORKER_BYTES;
        (held.max(self.data_bytes()) + self.results() + workers, (sent * vector) as u64)
    }

    fn has_own_results(&self) -> bool {
        self.plan.has_own_orders && self.setup.dtype.is_float() && self.setup.op != Op::Concat
    }

    /// The bytes of all the results that differ.
    fn results(&self) -> u64 {
        let goal = self.plan.schedule.goal;
        let distinct =
            (0..goal.ranks).filter(|&rank| self.has_own_results() || goal.twin(rank) == rank);
        let elements: u64 = distinct.map(|rank| self.output_range(rank).len() as u64).sum();
        elements
            * match self.setup.op {
                Op::Concat => TEXT_BYTES + 8 * goal.ranks as u64,
                _ => self.setup.dtype.bytes() as u64,
            }
    }

    /// Rejects a run whose hosts would pass each other too many messages. The middle host speaks for all.
    pub fn admit_to_hosts(&self, hosts: usize) -> Result<()> {
        let (schedule, most) = (&self.plan.schedule, limits::WORKER_MESSAGES);
        let (participants, messages) =
            (schedule.participants(), schedule.messages() * self.options.repeat as u64);
        if hosts < 2 {
            return Ok(());
        }
        let queued = schedule.messages_at_once() * MESSAGE_BYTES;
        check_memory("engine", self.memory_and_volume().0 + queued)?;
        if messages <= most {
            return Ok(());
        }
        let own = participants / 2..participants / 2 + (participants / hosts).max(1);
        let (mut step, mut all, mut leaving) = (Step::default(), 0, 0);
        for participant in own.clone() {
            for lane in 0..schedule.lanes.len() {
                let mut cursor = Cursor::new(participant, lane);
                while all < most && cursor.advance(schedule, &self.layout, &mut step) {
                    all += step.sends.len() as u64;
                    leaving += step.sends.iter().filter(|send| !own.contains(&send.to)).count();
                }
            }
        }
        if messages * leaving as u64 <= most * all {
            return Ok(());
        }
        let why = msg!(
            "the limit is {0} messages between Workers in all the repeats. Use single-thread.",
            grouped(most)
        );
        Err(Error::limit("engine", why))
    }
}

fn check_memory(key: &str, memory: u64) -> Result<()> {
    if memory <= limits::RUN_MEMORY {
        return Ok(());
    }
    let why = msg!(
        "with its messages and results the run would take {0} of memory; the limit is {1}.",
        size(memory),
        size(limits::RUN_MEMORY)
    );
    Err(Error::limit(key, why))
}
