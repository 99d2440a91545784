//! What a verdict rests on: the facts, the guesses among them, and what is hard to believe.

use super::facts::{Fact, Known, Source};
use super::findings::{Findings, cards_of};
use super::given::in_gigabits;
use super::judgement::Reason;
use super::machines::Machines;
use crate::base::msg::Msg;
use crate::base::words::{gigabits, quoted, rate};

impl Findings<'_> {
    pub fn facts(&self) -> Vec<Fact> {
        let (job, reason) = (self.job, self.judgement.reason);
        let usual = self.machines.map(|own| &own.usual);
        let is_networked = job.is_networked(usual);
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
        let count = |count: usize| count.to_string();
        let mut facts = Vec::new();
        if !job.is_mpi() {
            facts.push(fact("gpu", text(job.gpu, |spec| spec.gpu.name.into()), None, true));
        }
        facts.push(fact("ranks", text(Some(job.ranks), count), None, false));
        facts.push(fact("hosts", text(job.hosts, count), None, job.is_mpi()));
        if is_networked {
            let matters = usual.is_some() || job.is_mpi();
            let cards = usual.map(|own| count(own.cards_per_host()));
            facts.push(fact("nics", text(job.cards, count), cards, matters));
            let each = usual.map(|own| in_gigabits(own.card_rate));
            let mut own = fact("bandwidth", text(job.card_rate, in_gigabits), each, matters);
            own.decides |= reason == Reason::Guess && job.is_rate_doubtful();
            facts.push(own);
        } else if usual.is_none() || job.given.bandwidth.is_some() {
            let given =
                Known::first([(job.given.text("bandwidth").map(Into::into), Source::Given)]);
            facts.push(fact("bandwidth", given, None, job.is_mpi()));
        }
        if is_networked && !job.is_mpi() {
            let matters = self.has_sockets();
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
        let Some(Machines { usual, inferred, .. }) = self.machines else { return all };
        if job.gpu.is_some_and(|gpu| gpu.is_guessed()) {
            all.push(match &job.series.device {
                Some(device) => {
                    msg!("{0} has links like those of the {1}.", quoted(device), usual.gpu.title)
                }
                None => msg!("The GPUs have links like those of the {0}.", usual.gpu.title),
            });
        }
        if usual.nodes > 1 && self.job.are_cards_guessed() {
            let [usual, inferred] = [usual, inferred].map(cards_of);
            let cards = match self.judgement.reason {
                Reason::Guess => msg!(
                    "The range is for the usual {0} in a node, and the network model has {1}, the least that can carry the measured rate.",
                    usual,
                    inferred
                ),
                _ => msg!("Each node has {0}.", usual),
            };
            all.push(cards);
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
                usual.nodes > 1 && self.job.is_rate_doubtful(),
                msg!(
                    "{0} is {1} for each NIC. Did you mean {2}?",
                    rate(usual.card_rate),
                    gigabits(usual.card_rate),
                    gigabits(poorest.card_rate)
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
