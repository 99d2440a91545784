//! The verdict in sentences, and what would settle one that is open.

use super::causes::{CauseKind, SWEEP};
use super::job::Job;
use super::judgement::{Judgement, Reason};
use super::limit::Limit;
use super::machines::Machines;
use super::rows::{Row, plateau};
use super::standing::Standing;
use crate::api::Expected;
use crate::base::msg::Msg;
use crate::base::words::{about, gigabits, rate, size};
use crate::gpu::{Algo, Inside, Machine};
use serde::Serialize;

/// What nccl-tests measures when it is given no sizes.
const DEFAULT_BYTES: f64 = (32 << 20) as f64;

/// What would settle a log that cannot be judged.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NextStep {
    /// What to give, paste or run.
    pub text: Msg,
    /// The command, where there is one to run.
    pub command: Option<String>,
}

pub struct Findings<'a> {
    pub job: &'a Job<'a>,
    pub rows: &'a [Row],
    pub machines: Option<&'a Machines>,
    pub limit: Option<&'a Limit>,
    pub judgement: &'a Judgement,
}

pub fn sentences(all: impl IntoIterator<Item = Option<Msg>>) -> Msg {
    Msg::joined(all.into_iter().flatten(), " ")
}

pub fn cards_of(machine: &Machine) -> Msg {
    let cards = machine.cards_per_host();
    plural!(cards, "{0} NIC of {1}", "{0} NICs of {1}", gigabits(machine.card_rate))
}

/// An algorithm of NCCL's, as a sentence names it.
pub fn way(algo: Algo) -> Msg {
    match algo {
        Algo::Ring => msg!("rings"),
        Algo::Tree => msg!("trees"),
        Algo::Nvls | Algo::NvlsTree => Msg::verbatim("NVLS"),
    }
}

impl Findings<'_> {
    pub fn headline(&self) -> Msg {
        let first = self.judgement.evidence.first().map(|own| own.0);
        match self.judgement.reason {
            _ if first == Some(CauseKind::WrongResults) => msg!("Faulty: the results are wrong"),
            _ if first == Some(CauseKind::Failure) => msg!("Faulty: the run failed"),
            Reason::WithinRange if self.judgement.is_low => msg!("Healthy, but at the low end"),
            Reason::WithinRange | Reason::NearLinkRate => msg!("Healthy"),
            Reason::BelowRange | Reason::Fault => msg!("Slow: this is a fault"),
            _ if self.has_sockets() => msg!("Likely a fault, if it has an RDMA fabric"),
            _ => msg!("Not enough is known to judge"),
        }
    }

    pub fn summary(&self) -> Msg {
        let row = plateau(self.rows);
        let (at, busbw) = (size(row.bytes as u64), rate(row.busbw));
        let reaches = msg!("At {0} it reaches a busbw of {1}.", at, busbw);
        let Some((machines, expected)) = self.machines.zip(row.expected.as_ref()) else {
            let why = match self.judgement.reason {
                Reason::NearLinkRate => Some(msg!("That is near the rate of its links.")),
                Reason::NoRange if self.job.is_mpi() => Some(msg!(
                    "There is no expected range for MPI, whose speed depends on the library and the CPUs."
                )),
                Reason::NoRange => Some(msg!("What it should reach depends on the GPUs.")),
                _ => None,
            };
            return sentences([Some(reaches), why]);
        };
        let should = self.should(&machines.usual, row, expected);
        let [least, most] = expected.busbw_range;
        let is_open = machines.usual.nodes > 1 && self.job.are_cards_guessed();
        let usually = || {
            msg!(
                "With the usual {0} in a node, a healthy machine reaches {1}.",
                cards_of(&machines.usual),
                should
            )
        };
        let why = match self.judgement.reason {
            Reason::WithinRange if row.busbw > most => {
                msg!("That is more than the {0} that was expected.", about(expected.busbw))
            }
            Reason::WithinRange => {
                // Two digits must not put the measured rate outside the range that it is in.
                let end = |end: f64| {
                    if (row.busbw / end - 1.0).abs() < 0.05 { rate(end) } else { about(end) }
                };
                msg!("Healthy machines like it reach {0} to {1}.", end(least), end(most))
            }
            Reason::Fault if row.busbw >= least => {
                msg!("That is a healthy rate, but the log shows a fault.")
            }
            Reason::Fault if is_open => usually(),
            Reason::Guess if self.has_sockets() => msg!(
                "Its traffic goes over TCP sockets, which is a fault unless the nodes have only plain Ethernet."
            ),
            Reason::Guess if is_open => {
                let cards = cards_of(&machines.inferred);
                let least = match Standing::of(self.job, self.rows, &machines.inferred) {
                    Standing::Below => {
                        msg!("That would be low even with {0}, the least that can carry it.", cards)
                    }
                    _ => msg!("That would be normal with {0}.", cards),
                };
                sentences([Some(least), Some(usually())])
            }
            Reason::Guess => {
                msg!("If it is the machine that was assumed, it should reach {0}.", should)
            }
            Reason::Impossible => {
                msg!("That is more than the links of the machine as described can carry.")
            }
            Reason::TooSmall => msg!("So small a run says little about the bandwidth."),
            _ if is_open => sentences([
                Some(msg!("That is too little even for {0}.", cards_of(&machines.poorest))),
                Some(usually()),
            ]),
            _ => msg!("A healthy machine like it reaches {0}.", should),
        };
        sentences([Some(reaches), Some(why)])
    }

    pub fn has_sockets(&self) -> bool {
        self.judgement.evidence.iter().any(|own| own.0 == CauseKind::Sockets)
    }

    /// A ring's busbw, and NCCL's best where that is well above it.
    fn should(&self, machine: &Machine, row: &Row, expected: &Expected) -> Msg {
        let ring = Expected::of(machine, self.job.series.collective, row.bytes, Some(Algo::Ring));
        match expected.busbw / ring.busbw {
            1.15..2.2 if ring.busbw >= expected.busbw_range[0] => msg!(
                "about {0} with a ring, and {1} with {2}",
                about(ring.busbw),
                about(expected.busbw),
                way(expected.algo)
            ),
            _ => msg!("about {0}", about(expected.busbw)),
        }
    }

    pub fn next_step(&self) -> Option<NextStep> {
        let step =
            |text, command: Option<&str>| Some(NextStep { text, command: command.map(Into::into) });
        let (job, matrix) = (self.job, Some("nvidia-smi topo -m"));
        let is_networked = self.machines.is_some_and(|own| own.usual.nodes > 1);
        match self.judgement.reason {
            Reason::TooSmall | Reason::NoRange if self.rows.len() == 1 && !job.is_mpi() => {
                let is_default = self.rows[0].bytes == DEFAULT_BYTES;
                let why = is_default
                    .then(|| msg!("This one row is what nccl-tests prints with no size flags."));
                step(
                    sentences([why, Some(msg!("Run all sizes, and paste that log."))]),
                    Some(SWEEP),
                )
            }
            Reason::TooSmall => {
                step(msg!("Paste the whole log, or run larger sizes."), Some(SWEEP))
            }
            Reason::Guess if is_networked && job.cards.is_none() => {
                let ask = match job.card_rate {
                    Some(_) => msg!("Give the number of NICs in a node."),
                    None => msg!("Give the number of NICs in a node, and their rate."),
                };
                let how = msg!("This command lists them, and its output can be pasted too.");
                step(sentences([Some(ask), Some(how)]), matrix)
            }
            Reason::Guess if is_networked && job.card_rate.is_none() => step(
                msg!(
                    "Give the rate of one NIC, such as 200Gb/s. On InfiniBand and RoCE, this command shows it."
                ),
                Some("ibstat | grep Rate"),
            ),
            Reason::Guess if is_networked && job.is_rate_doubtful() => {
                step(msg!("Check the unit of the NICs' rate."), None)
            }
            Reason::Guess if job.gpu.is_some_and(|gpu| gpu.value.domain.is_some()) => step(
                msg!("Run it again with NCCL's own log, which says how many GPUs NVLink joins."),
                Some(&format!("NCCL_DEBUG=INFO {SWEEP}")),
            ),
            Reason::Guess if self.machines.is_some_and(|own| own.usual.inside == Inside::Pcie) => {
                step(
                    msg!(
                        "The rate of PCIe depends on the slots. Paste the file that this run writes, which lists them."
                    ),
                    Some(&format!("NCCL_TOPO_DUMP_FILE=topology.xml {SWEEP}")),
                )
            }
            Reason::Guess | Reason::Impossible => step(
                msg!(
                    "Check the GPU, the NICs and their rate, or paste the output of this command."
                ),
                matrix,
            ),
            Reason::NoRange if job.is_mpi() => {
                let is_open = self.limit.is_none_or(|limit| !limit.is_certain);
                let ask = msg!(
                    "Give the hosts, their NICs and the NICs' rate, to see what share of them it reaches."
                );
                let run = msg!(
                    "To judge the network itself, run this between two hosts. It should come within a tenth of a NIC's rate."
                );
                step(
                    sentences([is_open.then_some(ask), Some(run)]),
                    Some("mpirun -np 2 --map-by node osu_bw"),
                )
            }
            Reason::NoRange => {
                step(msg!("Name the GPU, or paste the output of this command."), matrix)
            }
            _ => None,
        }
    }
}
