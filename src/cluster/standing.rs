//! How a log's largest sizes stand against the range of a healthy machine.

use super::job::Job;
use super::rows::{Row, peak, plateau};
use crate::gpu::{Expectation, Machine};

/// A size shows the bandwidth if transfers are this share of its time, or if it is as large as the next.
const TELLING_SHARE: f64 = 0.4;
const TELLING_BYTES: f64 = (128 << 20) as f64;

/// Below this size, a change of protocol can halve a healthy rate.
const LEAST_TELLING_BYTES: f64 = (16 << 20) as f64;

/// From this size on, twice the longest healthy time is a fault even where latency is most of that.
const PLAINLY_SLOW_BYTES: f64 = (1 << 20) as f64;

/// No algorithm makes busbw more than twice what a node's cards carry.
pub const MOST_OVER_CARDS: f64 = 2.1;

/// Nor this many times what a GPU's links do.
const MOST_OVER_LINKS: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Within,
    Below,
    /// Faster than the machine's wires allow, so that it is not the one that was measured.
    Impossible,
    /// The sizes do not show the bandwidth.
    TooSmall,
}

impl Standing {
    pub fn of(job: &Job, rows: &[Row], machine: &Machine) -> Self {
        let model = machine.model();
        let (last, busbw) = (&rows[rows.len() - 1], peak(rows).busbw);
        let Expectation { likely, high, .. } =
            model.expect(job.series.collective, last.bytes, job.forced);
        // The largest size, had it run at the best rate of those near it.
        let lateness = last.seconds * last.busbw / plateau(rows).busbw / high;
        let is_telling = last.bytes >= TELLING_BYTES
            || rows.len() > 1
                && last.bytes >= LEAST_TELLING_BYTES
                && likely.transfer >= TELLING_SHARE * likely.seconds;
        let is_over_cards =
            machine.nodes > 1 && busbw > MOST_OVER_CARDS * machine.cards as f64 * machine.card_rate;
        let is_over_links = machine.per_node > 1 && busbw > MOST_OVER_LINKS * machine.inside_rate;
        match is_telling {
            _ if is_over_cards || is_over_links => Self::Impossible,
            true if lateness > 1.0 => Self::Below,
            true => Self::Within,
            false if lateness > 2.0 && last.bytes >= PLAINLY_SLOW_BYTES => Self::Below,
            false => Self::TooSmall,
        }
    }
}
