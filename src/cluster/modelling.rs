//! The measured cluster as a scenario, what the network model says of it, and what would help.

use super::Calibration;
use super::findings::way;
use super::given::{Network, in_gigabits, pair};
use super::job::Job;
use super::judgement::{Health, Judgement};
use super::rows::Row;
use crate::api::{Expected, simulate};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::base::words::{rate, short, size, time};
use crate::cost::TimeModel;
use crate::formats;
use crate::gpu::{Algo, Machine};
use crate::network::Ranking;
use crate::scenario::{Pairs, Scenario};
use crate::schedule::Collective;
use serde::Serialize;

/// The what-ifs are some ten simulations, which beyond this would keep the answer waiting.
const MAX_SIMULATED_RANKS: usize = 512;
/// The same for the messages of one simulation, times the lanes that each is matched against.
const MAX_WORK: u64 = 2_000_000;

/// The model names a bottleneck only where its time is within this factor of the measured one.
const EXPLAINED: f64 = 2.0;

/// One change, and what the model makes of it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct WhatIf {
    /// The change in words.
    pub change: Msg,
    /// The keys that make it.
    pub keys: Pairs,
    /// The modelled time at the largest measured size.
    pub seconds: f64,
    /// That over the modelled time as things are.
    pub ratio: f64,
}

#[derive(Default)]
pub struct Modelling {
    pub keys: Pairs,
    pub sentences: Vec<Msg>,
    pub assumptions: Vec<Msg>,
    pub what_ifs: Vec<WhatIf>,
}

fn gigabytes(rate: f64) -> String {
    if rate.is_finite() { format!("{}GB/s", short(rate / 1e9)) } else { "inf".into() }
}

/// The key `topology` for hosts with so many cards; none where the user's own stays.
fn topology(job: &Job, cards: usize, inside_rate: f64) -> Result<Option<String>> {
    let (per_host, inside) = (job.per_host(), gigabytes(inside_rate));
    let (given, file) = (job.given.text("topology").unwrap_or(""), job.given.host());
    let is_whole_file = job.missing_links.is_none()
        && file.is_some_and(|host| job.is_on_one_host() && host.gpus == per_host)
        && job.inside_rate.is_none_or(|own| own.source == super::Source::File);
    if let Some(nodes) = job.given.slurm_nodes() {
        let (hosts, named) = (job.hosts.map_or(1, |own| own.value), &job.series.host_names);
        let names = if named.len() == hosts { named } else { &nodes[..hosts.min(nodes.len())] };
        let per_host = job.ranks.value.div_ceil(names.len());
        return formats::job_on(given, names, per_host, cards, inside_rate).map(Some);
    }
    Ok(match job.given.network {
        Network::Other => None,
        _ if is_whole_file || job.hosts.is_none() => None,
        Network::Nodes { .. } if given.trim_start().starts_with("rail") && cards == per_host => {
            Some(format!("rail:per-node={per_host},local-bandwidth={inside}"))
        }
        _ => Some(format!("cluster:per-node={per_host},nics={cards},local-bandwidth={inside}")),
    })
}

fn nccl(forced: Option<Algo>) -> String {
    let name = |algo: Algo| Algo::NAMES[(algo as usize).min(2)];
    forced.map_or("nccl".into(), |algo| format!("nccl:algo={}", name(algo)))
}

/// Whether the log is nearer to a ring's time than to that of NCCL's likely choice, which is well below it.
fn runs_like_a_ring(job: &Job, machine: &Machine, last: &Row) -> bool {
    let [likely, ring] = [None, Some(Algo::Ring)]
        .map(|algo| machine.choose(job.series.collective, last.bytes, algo).seconds);
    (1.15..2.2).contains(&(ring / likely)) && last.seconds > (ring * likely).sqrt()
}

/// Where the log's hosts are in a Slurm file, if it has them all.
fn seats(job: &Job) -> Option<Msg> {
    let (nodes, named) = (job.given.slurm_nodes()?, &job.series.host_names);
    ((1..=8).contains(&named.len()) && named.iter().all(|name| nodes.contains(name))).then(|| {
        msg!("The {0} ranks sit on {1}, as the log says.", job.ranks.value, named.join(", "))
    })
}

impl Modelling {
    fn start(job: &Job, last: &Row) -> Self {
        let mut keys = vec![pair("ranks", job.ranks.value), pair("bytes", last.bytes)];
        if job.series.collective != Collective::Allreduce {
            keys.push(pair("collective", job.series.collective.as_ref()));
        }
        Self { keys, ..Self::default() }
    }

    /// A healthy machine of GPUs that runs NCCL.
    pub fn of_gpus(
        job: &Job,
        machine: &Machine,
        last: &Row,
        judgement: &Judgement,
    ) -> Result<Self> {
        let health = judgement.reason.health();
        let mut model = Self::start(job, last);
        let cards = machine.cards_per_host();
        model.keys.extend(job.gpu.map(|gpu| pair("gpu", gpu.value.spelled())));
        model
            .keys
            .extend(topology(job, cards, machine.inside_rate)?.map(|text| pair("topology", text)));
        if !matches!(job.given.network, Network::Other) && !job.is_on_one_host() {
            model.keys.push(pair("fabric", machine.transport.as_ref()));
            model.keys.push(pair("bandwidth", in_gigabits(machine.card_rate)));
        }
        let ran =
            job.forced.or((health != Health::Slow && runs_like_a_ring(job, machine, last))
                .then_some(Algo::Ring));
        if !job.given.names_algorithm() {
            model.keys.push(pair("algorithm", nccl(ran)));
        }
        let is_certain = machine.nodes == 1 || !job.are_cards_guessed();
        let has_own_network = job.given.slurm_nodes().is_some() && job.card_rate.is_some();
        let is_told = match health {
            Health::Healthy => is_certain || has_own_network,
            Health::Unknown => has_own_network,
            Health::Slow => false,
        };
        // The verdict already says what limits one node.
        if is_told && machine.nodes > 1 && job.ranks.value <= MAX_SIMULATED_RANKS {
            model.explain(&job.given.with(&model.keys)?, last)?;
            model.sentences.extend(seats(job));
        }
        if health == Health::Healthy && job.given.text("schedule").is_none() {
            let may_grow = is_certain && !judgement.is_low;
            model.vary_nccl(job, (machine, ran), last.bytes, may_grow)?;
        }
        Ok(model)
    }

    /// The changes that an operator can make, timed as `predict` does.
    fn vary_nccl(
        &mut self,
        job: &Job,
        (machine, ran): (&Machine, Option<Algo>),
        bytes: f64,
        may_grow: bool,
    ) -> Result<()> {
        let expect = |machine, forced| Expected::of(machine, job.series.collective, bytes, forced);
        let now = expect(machine, ran);
        let mut changes = Vec::new();
        let free = expect(machine, None);
        if free.seconds < 0.95 * now.seconds {
            let change = msg!("Let NCCL use {0}", way(free.algo));
            changes.push((change, vec![pair("algorithm", nccl(None))], free.seconds));
        }
        let doubled = Machine { cards: 2 * machine.cards, ..*machine };
        let (cards, with_more) = (doubled.cards_per_host(), expect(&doubled, ran));
        if may_grow && cards <= job.per_host() && with_more.seconds < 0.95 * now.seconds {
            let keys =
                topology(job, cards, machine.inside_rate)?.map(|text| vec![pair("topology", text)]);
            let change = msg!("Give each node {0} NICs", cards);
            changes.extend(keys.map(|keys| (change, keys, with_more.seconds)));
        }
        self.keep(changes, now.seconds);
        Ok(())
    }

    /// Any other cluster, with the fitted α. Links that nothing tells the rate of are never the bottleneck.
    pub fn of_links(
        job: &Job,
        fit: Option<(&Calibration, &Pairs)>,
        last: &Row,
        health: Health,
    ) -> Result<Self> {
        let mut model = Self::start(job, last);
        let cards = job.cards.map_or(1, |own| own.value).min(job.per_host());
        let inside = job.inside_rate.map(|own| own.value);
        let wired = topology(job, cards, inside.unwrap_or(f64::INFINITY))?;
        let is_cluster = wired.is_some() && !job.is_on_one_host();
        if is_cluster {
            let is_unsaid = job.cards.is_none() && job.per_host() > 1;
            model.assumptions.extend(is_unsaid.then(|| msg!("One NIC (network card) in a node.")));
            let is_open = inside.is_none() && job.per_host() > 1;
            model
                .assumptions
                .extend(is_open.then(|| msg!("The links inside a node are not the limit.")));
        }
        model.keys.extend(
            wired.filter(|_| is_cluster || inside.is_some()).map(|text| pair("topology", text)),
        );
        let stated = job.card_rate.map(|own| own.value).or(inside.filter(|_| job.is_on_one_host()));
        let fitted =
            fit.filter(|fit| fit.0.determines_bandwidth).map(|fit| fit.0.bandwidth / cards as f64);
        if let Some(each) = fitted.filter(|_| stated.is_none()) {
            model.assumptions.push(msg!("Links of {0}, which is what the fit finds.", rate(each)));
        }
        let bandwidth = stated.map(|each| each.to_string()).or(fitted.map(gigabytes));
        model.keys.extend(bandwidth.clone().map(|text| pair("bandwidth", text)));
        if let Some((fit, fitted_as)) = fit {
            model.keys.push(pair("alpha", format!("{}us", short(fit.alpha * 1e6))));
            model.keys.extend_from_slice(fitted_as);
        }
        let is_allreduce = job.series.collective == Collective::Allreduce;
        if cards > 1 && is_allreduce && !job.is_mpi() && !job.given.names_algorithm() {
            model.keys.push(pair("algorithm", "parallel-rings"));
            model.assumptions.push(msg!("A ring through each NIC, as NCCL arranges them."));
        }
        match job.ranks.value {
            _ if health == Health::Slow => {}
            _ if bandwidth.is_none() => model.sentences.push(msg!(
                "There is no bandwidth to model with. Give one, or measure larger sizes."
            )),
            // A bottleneck in links that were made up to fit would be no finding.
            _ if stated.is_none() => {}
            ..=MAX_SIMULATED_RANKS => {
                let base = job.given.with(&model.keys)?;
                if let Some(now) = model.explain(&base, last)? {
                    model.vary_schedule(
                        job,
                        &base,
                        now,
                        health == Health::Healthy && is_cluster,
                    )?;
                }
            }
            _ => model.sentences.push(msg!(
                "What-ifs are only worked out for up to {0} ranks. Simulate the model by itself.",
                MAX_SIMULATED_RANKS
            )),
        }
        Ok(model)
    }

    /// Simulates the largest size, and gives that time if it explains the measured one.
    fn explain(&mut self, base: &Scenario, last: &Row) -> Result<Option<f64>> {
        let schedule = base.plan()?.schedule;
        if schedule.work().saturating_mul(schedule.lanes.len() as u64) > MAX_WORK {
            self.sentences.push(msg!(
                "It has too many messages to simulate here. Simulate the model by itself."
            ));
            return Ok(None);
        }
        let now = simulate(base)?;
        self.sentences.push(msg!(
            "At {0}, {1} takes {2} in the model, and {3} was measured.",
            size(base.bytes()),
            now.algorithm,
            time(now.seconds),
            time(last.seconds)
        ));
        let is_explained = (now.seconds / last.seconds).ln().abs() <= EXPLAINED.ln();
        self.sentences.push(match is_explained {
            true => now.bottleneck,
            false => msg!("The model is too far from the measurement to name its bottleneck."),
        });
        Ok(is_explained.then_some(now.seconds))
    }

    /// Other algorithms and placements, and more cards for a cluster that already fills its own.
    fn vary_schedule(
        &mut self,
        job: &Job,
        base: &Scenario,
        now: f64,
        may_grow: bool,
    ) -> Result<()> {
        let ranking =
            Ranking::at(base, base.ranks, base.bytes(), TimeModel::Network, &mut |_| true)?;
        let own = base.plan()?.algorithm.name;
        let others = ranking.entries.iter().map(|entry| &entry.algorithm);
        let others =
            others.filter(|name| ![Some(own), Some("nccl")].contains(&name.split(':').next()));
        let mut changes: Vec<(Msg, Pairs)> = others
            .take(3)
            .map(|name| (msg!("Use {0}", name), vec![pair("algorithm", name)]))
            .collect();
        changes.push(match job.given.text("placement").is_none_or(|own| own.trim() == "linear") {
            true => (msg!("Scatter the ranks at random"), vec![pair("placement", "shuffled")]),
            false => (msg!("Place the ranks in order"), vec![pair("placement", "linear")]),
        });
        let cards = 2 * base.topology()?.cards();
        let inside = job.inside_rate.map_or(f64::INFINITY, |own| own.value);
        if may_grow && cards <= job.per_host().min(64) {
            let change = msg!(
                "Give each node {0}, with a ring on each",
                plural!(cards, "{0} NIC", "{0} NICs")
            );
            let keys = |text| vec![pair("topology", text), pair("algorithm", "parallel-rings")];
            changes.extend(topology(job, cards, inside)?.map(|text| (change, keys(text))));
        }
        let timed = |(change, keys): (Msg, Pairs)| {
            let other = simulate(&job.given.with(&[&self.keys[..], &keys].concat()).ok()?).ok()?;
            Some((change, keys, other.seconds))
        };
        let changes = changes.into_iter().filter_map(timed).collect();
        self.keep(changes, now);
        Ok(())
    }

    fn keep(&mut self, changes: Vec<(Msg, Pairs, f64)>, now: f64) {
        let what_if =
            |(change, keys, seconds)| WhatIf { change, keys, seconds, ratio: seconds / now };
        self.what_ifs = changes.into_iter().map(what_if).collect();
        self.what_ifs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    }
}
