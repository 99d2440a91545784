//! What the measurements say besides the verdict.

use super::Calibration;
use super::findings::{Findings, sentences, way};
use super::judgement::Reason;
use super::machines::Machines;
use super::rows::{Row, peak, plateau};
use crate::base::msg::Msg;
use crate::base::words::{about, nominal, percent, rate, size};
use crate::gpu::{Inside, Transport};

impl Findings<'_> {
    pub fn measured(&self, fit: Option<&Calibration>) -> Vec<Msg> {
        let best = peak(self.rows);
        // The summary has the plateau, which is usually the peak too.
        let reach = (best.busbw > 1.02 * plateau(self.rows).busbw).then(|| {
            let (at, algbw) = (size(best.bytes as u64), rate(best.bytes / best.seconds));
            msg!(
                "At best, at {0}, it reaches algbw {1} and busbw {2}.",
                at,
                algbw,
                rate(best.busbw)
            )
        });
        let share = self.limit.map(|limit| {
            let (share, whole) = (percent(limit.share), nominal(limit.rate));
            msg!("Its best busbw is {0}% of the {1} of {2}.", share, whole, limit.what)
        });
        let balance =
            fit.and_then(|fit| fit.balance).filter(|_| self.judgement.evidence.is_empty());
        let balance = balance.map(|bytes| {
            msg!("Latency dominates below about {0}, and bandwidth above.", size(bytes as u64))
        });
        let changes = fit.filter(|fit| !fit.changes.is_empty() && self.machines.is_none()).map(|fit| {
            let sizes: Vec<String> = fit.changes.iter().map(|&bytes| size(bytes as u64)).collect();
            msg!("The times bend or jump at {0}, as when a library changes algorithm or protocol.", sizes.join(", "))
        });
        [reach, share, self.ceiling(), self.latency(), self.spikes(), balance, changes]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Why a healthy machine measures no more, or seems to measure more than its wires carry.
    fn ceiling(&self) -> Option<Msg> {
        let row = plateau(self.rows);
        let expected = row.expected.as_ref();
        let is_over = self.limit.is_some_and(|limit| limit.share > 1.0);
        let (Some(Machines { usual: machine, .. }), Reason::WithinRange) =
            (self.machines, self.judgement.reason)
        else {
            return is_over.then(|| msg!("Busbw is a rescaled time, not a wire's speed: it exceeds the link rate where there are more NICs than given, or where less than a ring's traffic crosses them."));
        };
        let (achieved, is_networked) = (machine.achieved(), machine.nodes > 1);
        let is_card_bound =
            is_networked && (machine.per_node == 1 || achieved.cards < achieved.inside);
        let ring = if is_card_bound { achieved.cards } else { achieved.inside };
        let domain = (machine.hosts_per_node > 1 && !is_networked)
            .then(|| msg!("NVLink joins these hosts, so their NICs are not the limit."));
        let why = match row.busbw > 1.05 * ring {
            true if is_card_bound && machine.nodes == 2 => msg!(
                "Busbw can exceed the NICs' rate on two nodes, because a tree sends only half of a ring's traffic between them."
            ),
            true if machine.has_nvls() && !is_card_bound => msg!(
                "It is normal to exceed the {0} of a ring: NVLink SHARP (NVLS) sums in the switch.",
                about(ring)
            ),
            _ if self.judgement.is_low && is_networked => msg!(
                "A ring can reach about {0} here. If equal hosts measure more, check for ACS, for GDRDMA in NCCL's log, and for a slow port.",
                about(ring)
            ),
            _ if self.judgement.is_low => msg!(
                "A ring can reach about {0} here. If equal hosts measure more, check the GPUs' links and clocks.",
                about(ring)
            ),
            _ if row.busbw < 0.9 * ring || !is_card_bound && self.job.gpu?.is_guessed() => {
                return domain;
            }
            _ if row.busbw < 0.85 * expected?.busbw => msg!(
                "It is at a ring's ceiling. With {0} it would reach about {1}, so check that NCCL is recent and that no setting rules that out.",
                way(expected?.algo),
                about(expected?.busbw)
            ),
            _ if is_card_bound
                && (self.job.are_cards_guessed() || machine.transport == Transport::Tcp) =>
            {
                return None;
            }
            _ if is_card_bound => msg!("It is at the ceiling: the NICs carry no more."),
            _ if machine.inside == Inside::Pcie => {
                msg!("It is near the ceiling of GPUs that are joined by PCIe.")
            }
            _ => msg!(
                "It is at the ceiling: {0} delivers about {1}% of its line rate, which is about {2} on this machine.",
                machine.inside_title(),
                (achieved.inside / machine.inside_rate * 10.0).round() * 10.0,
                about(achieved.inside)
            ),
        };
        Some(sentences([Some(why), domain]))
    }

    fn latency(&self) -> Option<Msg> {
        let small = self.rows.iter().filter(|row| row.bytes <= 65536.0);
        let times = |row: &Row| {
            row.expected.as_ref().map(|own| (row.seconds / own.high, row.seconds / own.seconds))
        };
        let (beyond, times) =
            small.filter_map(times).min_by(|one, other| one.0.total_cmp(&other.0))?;
        (beyond > 1.5).then(|| {
            msg!("Small sizes take at least {0} times as long as expected. Check that each rank has a CPU core of its own.", times.floor())
        })
    }

    /// Sizes that take far longer than a larger one does.
    fn spikes(&self) -> Option<Msg> {
        let (mut least, mut sizes) = (f64::INFINITY, Vec::new());
        for row in self.rows.iter().rev() {
            sizes.extend((row.seconds > 10.0 * least).then(|| size(row.bytes as u64)));
            least = least.min(row.seconds);
        }
        sizes.reverse();
        sizes.truncate(8);
        (!sizes.is_empty()).then(|| {
            msg!("The time spikes at {0}, as when a run has no warm-up or something else uses the hosts.", sizes.join(", "))
        })
    }
}
