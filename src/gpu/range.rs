//! The times between which healthy machines lie.

use super::{Algo, Candidate, Generation, Model, SPREAD, Transport};
use crate::schedule::Collective;

/// How many times faster and slower than predicted the held-out measurements are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// Where latency is all of the time.
    pub latency: [f64; 2],
    /// Where the transfer is.
    pub transfer: [f64; 2],
    /// The same on one whole node as it is usually sold, which leaves little to differ.
    pub one_node: [f64; 2],
}

/// What a healthy machine measures at one size.
#[derive(Clone, Copy, Debug)]
pub struct Expectation {
    /// NCCL's likely choice, and its time.
    pub likely: Candidate,
    /// The shortest time of the range.
    pub low: f64,
    /// The longest.
    pub high: f64,
}

impl Model<'_> {
    /// The likely time and its range, whose slow end is that of a machine without NVLS.
    pub fn expect(&self, collective: Collective, bytes: f64, forced: Option<Algo>) -> Expectation {
        let likely = self.choose(collective, bytes, forced);
        let plain = Model { is_plain: true, ..*self }.choose(collective, bytes, forced);
        let transfer =
            if self.machine.is_one_usual_node() { SPREAD.one_node } else { SPREAD.transfer };
        let factor = |candidate: &Candidate, end: usize| {
            let share = self.firmness(candidate);
            transfer[end].powf(share) * SPREAD.latency[end].powf(1.0 - share)
        };
        let high = (plain.seconds * factor(&plain, 1)).max(likely.seconds * factor(&likely, 1));
        Expectation { likely, low: likely.seconds / factor(&likely, 0), high }
    }

    /// The share of a time that a well-known rate fixes. Those of PCIe and sockets depend on the host.
    pub fn firmness(&self, candidate: &Candidate) -> f64 {
        let is_loose = match candidate.is_card_bound {
            true => self.machine.transport == Transport::Tcp,
            false => self.machine.generation() == Generation::Pcie,
        };
        if is_loose { 0.0 } else { candidate.transfer / candidate.seconds }
    }
}
