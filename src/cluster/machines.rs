//! The machines that a log may be of. Where nothing was guessed, they are all the same.

use super::facts::Source;
use super::job::Job;
use super::rows::Row;
use crate::gpu::{Generation, GpuSpec, Inside, Machine};

/// The numbers of cards that hosts are sold with, and the rates of cards.
const COUNTS: [usize; 6] = [1, 2, 4, 8, 16, 32];
const RATES: [f64; 8] = [0.125e9, 1.25e9, 3.125e9, 6.25e9, 12.5e9, 25e9, 50e9, 100e9];

/// Eight lanes of PCIe 3, the least that joins GPUs of an unknown kind.
const SLOWEST_INSIDE: f64 = 8e9;

pub struct Machines {
    /// With each guess as such GPUs are usually sold, or better if the log shows that.
    pub usual: Machine,
    /// With each guess as poor as it can be.
    pub poorest: Machine,
    /// With the fewest and slowest cards that can carry the measured rate.
    pub inferred: Machine,
}

impl Machines {
    pub fn of(job: &Job, peak: &Row) -> Option<Self> {
        let gpu = job.gpu?;
        let (spec, per_host) = (gpu.value, job.per_host());
        let with = |spec: &GpuSpec, (cards, card_rate): (usize, f64)| {
            let machine = Machine::of_hosts(spec, job.ranks.value, [per_host, cards], card_rate);
            let inside_rate = job.inside_rate.map_or(machine.inside_rate, |rate| rate.value);
            Machine { inside_rate, ..machine }
        };
        let (count, rate) = (job.cards.map(|own| own.value), job.card_rate.map(|own| own.value));
        let (usual_count, usual_rate) = spec.usual_cards(per_host, rate);
        let usual = (count.unwrap_or(usual_count), usual_rate);

        // From the least that the cards may carry: one ever faster card, and then ever more of them.
        let count = count.or(job.cards_in_use);
        let slower =
            RATES.iter().filter(|&&own| rate.is_none() && (count.is_some() || own < usual_rate));
        let more = COUNTS.iter().filter(|_| count.is_none()).map(|&cards| (cards, usual_rate));
        let ladder: Vec<_> = slower.map(|&own| (count.unwrap_or(1), own)).chain(more).collect();
        let explains = |cards: &&(usize, f64)| {
            let machine = with(&spec, **cards);
            let limit = machine.achieved().cards;
            // Beyond the usual cards, a tree on two nodes is the likelier explanation.
            let has_tree = machine.nodes == 2 && carried(**cards) >= carried(usual);
            peak.busbw <= 1.1 * limit * if has_tree { 2.0 } else { 1.0 }
        };
        let least = ladder.first().copied().unwrap_or((count.unwrap_or(usual.0), usual_rate));
        let inferred = ladder.iter().chain([&least]).find(explains).copied().unwrap_or(usual);
        let best = if carried(inferred) > carried(usual) { inferred } else { usual };

        let is_domain_guessed = gpu.source != Source::Given && job.clues.nvlink_domain.is_none();
        let alone = GpuSpec { domain: spec.domain.filter(|_| !is_domain_guessed), ..spec };
        let mut poorest = with(&alone, least);
        match job.inside_rate {
            None if gpu.is_guessed() => {
                (poorest.inside, poorest.inside_rate) = (Inside::Pcie, SLOWEST_INSIDE);
            }
            // Slots of eight lanes are common.
            None if poorest.inside == Inside::Pcie => poorest.inside_rate /= 2.0,
            // So are boards without a switch, on which a few GPUs have only the links between them.
            None if spec.inside != Some(Inside::Nvswitch) && poorest.per_node > 1 => {
                let others = if spec.gpu.generation == Generation::Volta { 6.0 } else { 3.0 };
                let direct = spec.inside_rate() * (poorest.per_node - 1) as f64 / others;
                poorest.inside_rate = poorest.inside_rate.min(direct);
            }
            // Makers quote the sum of both directions.
            Some(own) if own.source == Source::Given => {
                poorest.inside_rate = own.value.min(spec.inside_rate());
            }
            _ => {}
        }
        // And gigabytes get typed for gigabits.
        if job.is_rate_doubtful() {
            poorest.card_rate /= 8.0;
        }
        Some(Self { usual: with(&spec, best), poorest, inferred: with(&spec, inferred) })
    }
}

fn carried((cards, rate): (usize, f64)) -> f64 {
    cards as f64 * rate
}
