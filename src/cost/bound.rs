use crate::algorithms::Setup;
use crate::base::Hardware;
use crate::base::math::all_but_one;
use crate::base::math::log2_up;
use crate::schedule::{Collective, Schedule};
use serde::Serialize;

/// What no schedule for a goal can do with less of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Least {
    /// Messages one after another.
    pub startups: usize,
    /// Bytes through the busiest port.
    pub bytes: f64,
    /// Bytes combined by the busiest participant.
    pub combined: f64,
}

impl Least {
    pub(crate) fn of(setup: &Setup, schedule: &Schedule) -> Self {
        let (ranks, elements, others) =
            (schedule.ranks, setup.elements, all_but_one(schedule.ranks));
        if ranks == 1 || elements == 0 {
            return Self::default();
        }
        // The inputs that a rank has heard of at most double with each message it receives.
        let (heard_of, sent, combinations) =
            match (schedule.goal.collective, schedule.goal.first_group) {
                (_, Some(first)) => (first.max(ranks - first) + 1, 1.0, ranks - 2),
                (Collective::Allreduce, _) if schedule.helpers == 0 => {
                    (ranks, 2.0 * others, ranks - 1)
                }
                (Collective::Allreduce | Collective::Reduce, _) => (ranks, 1.0, ranks - 1),
                (Collective::Broadcast, _) => (ranks, 1.0, 0),
                (Collective::ReduceScatter, _) => (ranks, others, ranks - 1),
                (Collective::Allgather | Collective::Alltoall, _) => (ranks, others, 0),
                // Only the ranks whose blocks have elements take part, and the root's block may be a long one.
                (Collective::Gather | Collective::Scatter, _) => (
                    elements.min(ranks as u64) as usize,
                    1.0 - elements.div_ceil(ranks as u64) as f64 / elements as f64,
                    0,
                ),
            };
        let bytes = setup.bytes() as f64;
        Self {
            startups: log2_up(heard_of),
            bytes: sent * bytes,
            combined: combinations as f64 / schedule.participants() as f64 * bytes,
        }
    }

    /// The longest of the three. Their sum is no bound, because they can overlap.
    pub fn seconds(self, hardware: Hardware) -> f64 {
        (self.startups as f64 * hardware.alpha)
            .max(self.bytes / hardware.bandwidth)
            .max(self.combined * hardware.gamma)
    }
}

/// What nccl-tests multiplies algbw by to get busbw.
pub fn bus_factor(collective: Collective, ranks: usize) -> f64 {
    match collective {
        Collective::Allreduce => 2.0 * all_but_one(ranks),
        Collective::Reduce | Collective::Broadcast => 1.0,
        _ => all_but_one(ranks),
    }
}
