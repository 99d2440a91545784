//! A judgement in sentences.

use super::Calibration;
use super::causes::{CauseKind, SWEEP};
use super::facts::{Fact, Known, Source};
use super::job::Job;
use super::judgement::{Judgement, Reason};
use super::limit::Limit;
use super::machines::Machines;
use super::rows::{Row, largest, peak};
use crate::api::Expected;
use crate::base::msg::Msg;
use crate::base::words::{gigabits, percent, quoted, rate, size};
use crate::gpu::{Algo, FASTEST_CARD, Inside, Machine, Transport};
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

fn sentences(all: impl IntoIterator<Item = Option<Msg>>) -> Msg {
    Msg::joined(all.into_iter().flatten(), " ")
}

fn cards_of(machine: &Machine) -> Msg {
    let cards = machine.cards / machine.hosts_per_node;
    plural!(cards, "{0} NIC of {1}", "{0} NICs of {1}", gigabits(machine.card_rate))
}

impl Findings<'_> {
    pub fn headline(&self) -> Msg {
        let first = self.judgement.evidence.first().map(|own| own.0);
        match self.judgement.reason {
            _ if first == Some(CauseKind::WrongResults) => msg!("Faulty: the results are wrong"),
            Reason::WithinRange | Reason::NearLinkRate => msg!("Healthy"),
            Reason::BelowRange | Reason::Fault => msg!("Slow: this is a fault"),
            _ => msg!("Not enough is known to judge"),
        }
    }

    /// The best of the largest sizes, beside what a healthy machine measures there.
    fn plateau(&self) -> (&Row, Option<&Expected>) {
        let row = peak(largest(self.rows));
        (row, row.expected.as_ref())
    }

    pub fn summary(&self) -> Msg {
        let (row, expected) = self.plateau();
        let (at, busbw) = (size(row.bytes as u64), rate(row.busbw));
        let reaches = msg!("At {0} it reaches a busbw of {1}.", at, busbw);
        let Some((machines, expected)) = self.machines.zip(expected) else {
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
        let why = match self.judgement.reason {
            Reason::WithinRange => {
                let [least, most] = expected.busbw_range.map(rate);
                msg!("Healthy machines like it reach {0} to {1}.", least, most)
            }
            Reason::Fault if row.busbw >= expected.busbw_range[0] => {
                msg!("That is a healthy rate, but the log shows a fault.")
            }
            Reason::Guess | Reason::Fault
                if machines.usual.nodes > 1 && self.are_cards_guessed() =>
            {
                msg!(
                    "That would be normal with {0} in a node. With the usual {1}, a healthy machine reaches {2}.",
                    cards_of(&machines.inferred),
                    cards_of(&machines.usual),
                    should
                )
            }
            Reason::Guess => {
                msg!("If it is the machine that was assumed, it should reach {0}.", should)
            }
            Reason::Impossible => {
                msg!("That is more than the links of the machine as described can carry.")
            }
            Reason::TooSmall => msg!("So small a run says little about the bandwidth."),
            _ if machines.usual.nodes > 1 && self.are_cards_guessed() => msg!(
                "That is too little even for {0} in a node. With the usual {1}, a healthy machine reaches {2}.",
                cards_of(&machines.poorest),
                cards_of(&machines.usual),
                should
            ),
            _ => msg!("A healthy machine like it reaches {0}.", should),
        };
        // Sockets or a collapse explain a low rate better than few cards do.
        let is_explained =
            self.judgement.reason == Reason::Fault && row.busbw < expected.busbw_range[0];
        let why =
            if is_explained { msg!("The log shows a fault that holds it back.") } else { why };
        sentences([Some(reaches), Some(why)])
    }

    /// A ring's busbw, and NCCL's best where that is well above it.
    fn should(&self, machine: &Machine, row: &Row, expected: &Expected) -> Msg {
        let ring = Expected::of(machine, self.job.series.collective, row.bytes, Some(Algo::Ring));
        match expected.busbw / ring.busbw {
            1.15..2.2 if ring.busbw >= expected.busbw_range[0] => msg!(
                "about {0} with a ring, and {1} with {2}",
                rate(ring.busbw),
                rate(expected.busbw),
                expected.algo.title()
            ),
            _ => msg!("about {0}", rate(expected.busbw)),
        }
    }

    fn are_cards_guessed(&self) -> bool {
        self.job.cards.is_none() || self.job.card_rate.is_none()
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
            Reason::TooSmall => step(msg!("Run larger sizes, and paste that log."), Some(SWEEP)),
            Reason::Guess if is_networked && self.are_cards_guessed() => step(
                msg!(
                    "Give the number of NICs in a node, their rate and the fabric. This command lists the NICs, and its output can be pasted too."
                ),
                matrix,
            ),
            Reason::Guess if job.gpu.is_some_and(|gpu| gpu.value.domain.is_some()) => step(
                msg!("Run it again with NCCL's own log, which says how many GPUs NVLink joins."),
                Some(&format!("NCCL_DEBUG=INFO {SWEEP}")),
            ),
            Reason::Guess | Reason::Impossible => step(
                msg!(
                    "Check the GPU, the NICs and their rate, or paste the output of this command."
                ),
                matrix,
            ),
            Reason::NoRange if job.is_mpi() => step(
                msg!(
                    "Give the number of hosts, their NICs and the NICs' rate, to see what share of them it reaches. To judge the network itself, run this between two hosts: it should come within a tenth of a NIC's rate."
                ),
                Some("mpirun -np 2 --map-by node osu_bw"),
            ),
            Reason::NoRange => {
                step(msg!("Name the GPU, or paste the output of this command."), matrix)
            }
            _ => None,
        }
    }

    /// What the measurements say besides the verdict.
    pub fn measured(&self, fit: Option<&Calibration>) -> Vec<Msg> {
        let best = peak(self.rows);
        let reach = msg!(
            "At best, at {0}, it reaches algbw {1} and busbw {2}.",
            size(best.bytes as u64),
            rate(best.bytes / best.seconds),
            rate(best.busbw)
        );
        let share = self.limit.map(|limit| {
            msg!(
                "That is {0}% of the {1} of {2}.",
                percent(limit.share),
                rate(limit.rate),
                limit.what
            )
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
        [Some(reach), share, self.ceiling(), self.latency(), self.spikes(), balance, changes]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Why a healthy machine measures no more, or seems to measure more than its wires carry.
    fn ceiling(&self) -> Option<Msg> {
        let (row, expected) = self.plateau();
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
                "That is normal: NVLink SHARP (NVLS) sums in the switch, so busbw exceeds the {0} of a ring.",
                rate(ring)
            ),
            _ if row.busbw < 0.9 * ring => return domain,
            _ if row.busbw < 0.85 * expected?.busbw => msg!(
                "That is a ring's ceiling. Where NCCL chooses {0}, it reaches about {1}.",
                expected?.algo.title(),
                rate(expected?.busbw)
            ),
            _ if is_card_bound
                && (self.are_cards_guessed() || machine.transport == Transport::Tcp) =>
            {
                return None;
            }
            _ if is_card_bound => msg!("This is the ceiling: the NICs carry no more."),
            _ if machine.inside == Inside::Pcie => {
                msg!("This is about the ceiling of GPUs that are joined by PCIe.")
            }
            _ => msg!(
                "This is the ceiling: {0} delivers about {1}% of its line rate, which is about {2} on this machine.",
                machine.inside_title(),
                (achieved.inside / machine.inside_rate * 10.0).round() * 10.0,
                rate(achieved.inside)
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

    pub fn facts(&self) -> Vec<Fact> {
        let (job, reason) = (self.job, self.judgement.reason);
        let usual = self.machines.map(|own| &own.usual);
        let is_networked = usual.map_or(!job.is_on_one_host(), |own| own.nodes > 1);
        let fact = |key, known: Option<Known<String>>, guess: Option<String>, matters: bool| {
            let source = known.as_ref().map_or(Source::Guessed, |own| own.source);
            let decides = match reason {
                Reason::Guess | Reason::NoRange => source == Source::Guessed && matters,
                Reason::Impossible => matters,
                _ => false,
            };
            Fact {
                key,
                value: known.map(|own| own.value).or(guess).unwrap_or_default(),
                source,
                decides,
            }
        };
        fn text<T>(known: Option<Known<T>>, write: impl Fn(T) -> String) -> Option<Known<String>> {
            known.map(|Known { value, source }| Known { value: write(value), source })
        }
        let (count, in_gigabits) =
            (|count: usize| count.to_string(), |rate| gigabits(rate).replace(' ', ""));
        let mut facts = Vec::new();
        if !job.is_mpi() {
            facts.push(fact("gpu", text(job.gpu, |spec| spec.gpu.name.into()), None, true));
        }
        facts.push(fact("ranks", text(Some(job.ranks), count), None, false));
        facts.push(fact("hosts", text(job.hosts, count), None, job.is_mpi()));
        if is_networked {
            let matters = usual.is_some() || job.is_mpi();
            let cards = usual.map(|own| count(own.cards / own.hosts_per_node));
            facts.push(fact("nics", text(job.cards, count), cards, matters));
            let each = usual.map(|own| in_gigabits(own.card_rate));
            facts.push(fact("bandwidth", text(job.card_rate, in_gigabits), each, matters));
        } else if usual.is_none() || job.given.bandwidth.is_some() {
            let given =
                Known::first([(job.given.text("bandwidth").map(Into::into), Source::Given)]);
            facts.push(fact("bandwidth", given, None, job.is_mpi()));
        }
        if is_networked && !job.is_mpi() {
            let matters = self.judgement.evidence.iter().any(|own| own.0 == CauseKind::Sockets);
            facts.push(fact(
                "fabric",
                text(Some(job.fabric), |own| own.as_ref().into()),
                None,
                matters,
            ));
        }
        facts
    }

    /// What was guessed.
    pub fn assumptions(&self) -> Vec<Msg> {
        let (job, mut all) = (self.job, Vec::new());
        if job.ranks.is_guessed() {
            all.push(msg!("{0} ranks, as the text around the table suggests.", job.ranks.value));
        }
        if let Some(hosts) = job.hosts.filter(Known::is_guessed) {
            let hosts = plural!(hosts.value, "{0} host", "{0} hosts");
            all.push(msg!(
                "{0}, with {1} on each.",
                hosts,
                plural!(job.per_host(), "{0} rank", "{0} ranks")
            ));
        }
        let Some(Machines { usual, .. }) = self.machines else { return all };
        if job.gpu.is_some_and(|gpu| gpu.is_guessed()) {
            all.push(match &job.series.device {
                Some(device) => {
                    msg!("{0} has links like those of the {1}.", quoted(device), usual.gpu.title)
                }
                None => msg!("The GPUs have links like those of the {0}.", usual.gpu.title),
            });
        }
        if usual.nodes > 1 && self.are_cards_guessed() {
            all.push(msg!("About {0} in a node.", cards_of(usual)));
        }
        if usual.nodes > 1 && job.fabric.is_guessed() {
            all.push(msg!("The fabric is {0}.", usual.transport.title()));
        }
        all.extend(job.forced.map(|algo| msg!("NCCL_ALGO is {0}.", algo.title())));
        all
    }

    /// Where the description is hard to believe.
    pub fn doubts(&self) -> Vec<Msg> {
        let Some(Machines { usual, poorest, .. }) = self.machines else { return Vec::new() };
        let is_given = self.job.inside_rate.is_some_and(|own| own.source == Source::Given);
        let doubts = [
            (
                usual.nodes > 1 && usual.card_rate > FASTEST_CARD,
                msg!(
                    "No NIC carries {0}. Gigabits are written Gb/s, and the rate is that of one NIC.",
                    rate(usual.card_rate)
                ),
            ),
            (
                is_given && usual.inside_rate > 1.1 * poorest.inside_rate,
                msg!(
                    "The links of one {0} carry {1} each way. A maker's figure is often the sum of both ways.",
                    usual.gpu.title,
                    rate(poorest.inside_rate)
                ),
            ),
        ];
        doubts.into_iter().filter(|doubt| doubt.0).map(|doubt| doubt.1).collect()
    }
}
