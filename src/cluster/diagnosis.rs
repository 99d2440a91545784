//! How far a cluster is from its limit, and what the network model says would help.

use super::{Calibration, fit};
use crate::api::simulate;
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::words::{quoted, size};
use crate::cost::TimeModel;
use crate::formats::{self, Machine, Measurements};
use crate::network::Ranking;
use crate::scenario::{Pairs, Prepared, Scenario};
use serde::Serialize;

/// The what-ifs are some ten simulations, which beyond this would keep the answer waiting.
const MAX_SIMULATED_RANKS: usize = 512;

/// No algorithm and no number of cards makes busbw this many times the rate of a link.
const MAX_SHARE: f64 = 10_000.0;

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

/// A fit, and what follows from it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagnosis {
    /// The fit.
    pub fit: Calibration,
    /// The best busbw over the rate that a rank's or a node's links have, if that rate is known.
    pub share_of_link: Option<f64>,
    /// What the measurements say, in sentences.
    pub measured: Vec<Msg>,
    /// What the network model says, in sentences.
    pub modelled: Vec<Msg>,
    /// What had to be assumed, in sentences.
    pub assumptions: Vec<Msg>,
    /// The keys that turn the given scenario into the model of this cluster.
    pub keys: Pairs,
    /// Other choices, from the fastest.
    pub what_ifs: Vec<WhatIf>,
}

/// Three digits.
fn short(number: f64) -> String {
    format!("{number:.2e}").parse::<f64>().unwrap_or(number).to_string()
}

fn rate(bytes_per_second: f64) -> String {
    if bytes_per_second >= 1e9 {
        format!("{} GB/s", short(bytes_per_second / 1e9))
    } else {
        format!("{} MB/s", short(bytes_per_second / 1e6))
    }
}

fn time(seconds: f64) -> String {
    let (scale, unit) = if seconds >= 1.0 {
        (1.0, "s")
    } else if seconds >= 1e-3 {
        (1e3, "ms")
    } else {
        (1e6, "µs")
    };
    format!("{} {unit}", short(seconds * scale))
}

/// A sentence after a space, or nothing, for the end of a template.
fn next_sentence(sentence: Option<Msg>) -> Msg {
    Msg::joined([Msg::empty()].into_iter().chain(sentence), " ")
}

fn given<'a>(pairs: &'a Pairs, key: &str) -> Option<&'a str> {
    pairs
        .iter()
        .rfind(|pair| pair.0 == key)
        .map(|pair| &*pair.1)
        .filter(|text| !text.trim().is_empty())
}

fn with(pairs: &Pairs, changes: &[(String, String)]) -> Result<Scenario> {
    Prepared::read([pairs, changes].concat())?.scenario()
}

fn pair(key: &str, text: impl ToString) -> (String, String) {
    (key.into(), text.to_string())
}

/// Diagnoses measured times. The scenario gives what they do not: the topology, a card's `bandwidth`, or the `ranks`.
pub fn diagnose(series: &Measurements, mut pairs: Pairs) -> Result<Diagnosis> {
    let (mut keys, mut assumptions) = (Pairs::new(), Vec::new());
    let asked = given(&pairs, "ranks")
        .map(|ranks| Scenario::parse([("ranks", ranks)]))
        .transpose()?
        .map(|scenario| scenario.ranks);
    let ranks = series.ranks.or(asked).or(series.ranks_hint).ok_or_else(|| {
        Error::invalid(
            "ranks",
            msg!("the measurements do not say how many ranks there were. Give their number."),
        )
    })?;
    if series.ranks.or(asked).is_none() {
        assumptions.push(msg!("{0} ranks, as the text around the table suggests.", ranks));
    }
    pairs.retain(|pair| {
        !["ranks", "bytes", "alpha", "count", "shape", "inputs", "ids"].contains(&&*pair.0)
    });
    keys.push(pair("ranks", ranks));
    let file = given(&pairs, "topology").filter(|text| formats::is_file(text));
    let machine =
        file.map(formats::read_topology).transpose()?.and_then(|(_, outline)| outline.machine);
    let machine = machine.as_ref();
    let nodes = series
        .hosts
        .filter(|hosts| *hosts > 0 && ranks % hosts == 0)
        .or(machine.map(|machine| ranks.div_ceil(machine.gpus)))
        .filter(|&nodes| nodes > 1);
    if let Some(nodes) = nodes.filter(|_| {
        machine.is_some() || given(&pairs, "topology").or(given(&pairs, "preset")).is_none()
    }) {
        keys.push(pair(
            "topology",
            cluster_of(ranks.div_ceil(nodes), nodes, machine, &mut assumptions),
        ));
    }
    if let Some(machine) = machine.filter(|machine| nodes.is_none() && machine.gpus < ranks) {
        let why = msg!(
            "the log ran {0} ranks on one host, and this machine has {1}. Use the topology of the machine that was measured.",
            ranks,
            plural!(machine.gpus, "{0} GPU", "{0} GPUs")
        );
        return Err(Error::conflict("topology", why));
    }
    let plain = with(&pairs, &keys)?;
    let network = plain.network.build(ranks, 0)?;
    let cards = network.cards().min(network.tiers().first().map_or(1, |tier| tier.span));
    let fit = fit(&plain, &series.points)?;
    let stated =
        given(&pairs, "bandwidth").or(given(&pairs, "preset")).map(|_| plain.hardware.bandwidth);
    let card_rate =
        stated.or(machine.and_then(|machine| machine.card_rate).filter(|_| nodes.is_some()));
    let link = match machine.filter(|_| nodes.is_none()).and_then(|machine| machine.gpu_rate) {
        Some(own) => Some((own, msg!("a GPU's own links"))),
        None => card_rate.map(|each| {
            (
                each * cards as f64,
                if cards > 1 { msg!("a node's {0} NICs", cards) } else { msg!("the link") },
            )
        }),
    };
    let peak = fit
        .points
        .iter()
        .copied()
        .reduce(|best, point| if point.busbw > best.busbw { point } else { best })
        .ok_or_else(|| Error::invalid("series", msg!("it is empty.")))?;
    let largest = fit
        .points
        .iter()
        .copied()
        .fold(peak, |largest, point| if point.bytes > largest.bytes { point } else { largest });
    let share_of_link = link.as_ref().map(|link| peak.busbw / link.0);
    if let Some(text) = given(&pairs, "bandwidth").filter(|_| share_of_link > Some(MAX_SHARE)) {
        let why = msg!(
            "{0} is far below the {1} that was measured. Check its unit, as in 100Gb/s; a bare number is bytes per second.",
            quoted(text),
            rate(peak.busbw)
        );
        return Err(Error::invalid("bandwidth", why));
    }
    let mut measured = vec![msg!(
        "At best, at {0}, it reaches algbw {1} and busbw {2}.",
        size(peak.bytes as u64),
        rate(peak.algbw),
        rate(peak.busbw)
    )];
    measured.push(match link.as_ref().zip(share_of_link) {
        Some(((whole, what), share)) => {
            let caveat = msg!("Busbw is a rescaled time, not a wire's speed: it exceeds the link rate where there are more NICs than given, or where less than a ring's traffic crosses them.");
            let above = next_sentence((share > 1.0).then_some(caveat));
            msg!("That is {0}% of the {1} of {2}.{3}", format!("{:.0}", share * 100.0), rate(*whole), what, above)
        }
        None => msg!("Give a link's bandwidth to see what share of it that is."),
    });
    measured.extend(fit.balance.map(|balance| {
        msg!("Latency dominates below about {0}, and bandwidth above.", size(balance as u64))
    }));
    if !fit.changes.is_empty() {
        let sizes: Vec<String> = fit.changes.iter().map(|&bytes| size(bytes as u64)).collect();
        measured.push(msg!(
            "The times bend or jump at {0}, as when a library changes algorithm or protocol.",
            sizes.join(", ")
        ));
    }
    let usual = card_rate.or((fit.determines_bandwidth).then(|| fit.bandwidth / cards as f64));
    if let Some(each) = usual.filter(|_| card_rate.is_none() && link.is_none()) {
        assumptions.push(msg!("Links of {0}, which is what the fit finds.", rate(each)));
    }
    keys.extend([
        pair("bytes", largest.bytes),
        pair("alpha", format!("{}us", short(fit.alpha * 1e6))),
    ]);
    keys.extend(usual.map(|each| {
        pair(
            "bandwidth",
            if Some(each) == card_rate {
                each.to_string()
            } else {
                format!("{}GB/s", short(each / 1e9))
            },
        )
    }));
    if cards > 1 && given(&pairs, "algorithm").is_none() {
        keys.push(pair("algorithm", "parallel-rings"));
        assumptions.push(msg!("A ring through each NIC, as NCCL arranges them."));
    }
    let mut diagnosis = Diagnosis {
        fit,
        share_of_link,
        measured,
        modelled: Vec::new(),
        assumptions,
        keys,
        what_ifs: Vec::new(),
    };
    match ranks {
        _ if usual.is_none() && link.is_none() => diagnosis
            .modelled
            .push(msg!("There is no bandwidth to model with. Give one, or measure larger sizes.")),
        ..=MAX_SIMULATED_RANKS => diagnosis.add_model(&pairs, largest.seconds)?,
        _ => diagnosis.modelled.push(msg!(
            "What-ifs are only worked out for up to {0} ranks. Simulate the model by itself.",
            MAX_SIMULATED_RANKS
        )),
    }
    Ok(diagnosis)
}

/// A cluster of nodes that are each like `machine`.
fn cluster_of(
    per_node: usize,
    nodes: usize,
    machine: Option<&Machine>,
    assumptions: &mut Vec<Msg>,
) -> String {
    let cards = machine.map_or(1, |machine| machine.cards.min(per_node).clamp(1, 64));
    let inside = machine.and_then(|machine| machine.gpu_rate).unwrap_or(300e9);
    let is_guessed = machine.is_none_or(|machine| machine.gpu_rate.is_none());
    let source =
        next_sentence(is_guessed.then(|| msg!("Paste nvidia-smi topo -m to replace this guess.")));
    assumptions.push(msg!(
        "{0} nodes of {1} on one switch, each with {2} and {3} to a switch inside it.{4}",
        nodes,
        plural!(per_node, "{0} rank", "{0} ranks"),
        plural!(cards, "{0} NIC (network card)", "{0} NICs (network cards)"),
        rate(inside),
        source
    ));
    format!("cluster:per-node={per_node},nics={cards},local-bandwidth={}GB/s", short(inside / 1e9))
}

impl Diagnosis {
    fn add_model(&mut self, pairs: &Pairs, measured: f64) -> Result<()> {
        let pairs = [&pairs[..], &self.keys].concat();
        let base = with(&pairs, &[])?;
        let now = simulate(&base)?;
        self.modelled.push(msg!(
            "At {0}, {1} takes {2} in the model, and {3} was measured.",
            size(base.bytes()),
            now.algorithm,
            time(now.seconds),
            time(measured)
        ));
        self.modelled.push(now.bottleneck);
        if now.seconds > 1.25 * measured {
            self.modelled.push(msg!("The cluster beats the model, so it has links or an algorithm that the model lacks. Treat what follows with care."));
        }
        let ranking =
            Ranking::at(&base, base.ranks, base.bytes(), TimeModel::Network, &mut |_| true)?;
        let others = ranking
            .entries
            .iter()
            .filter(|entry| entry.algorithm.split(':').next() != Some(base.algorithm.name));
        let mut changes: Vec<(Msg, Pairs)> = others
            .take(3)
            .map(|entry| {
                (msg!("Use {0}", entry.algorithm), vec![pair("algorithm", &entry.algorithm)])
            })
            .collect();
        changes.push(
            match given(&pairs, "placement").is_none_or(|placement| placement.trim() == "linear") {
                true => (msg!("Scatter the ranks at random"), vec![pair("placement", "shuffled")]),
                false => (msg!("Place the ranks in order"), vec![pair("placement", "linear")]),
            },
        );
        if base.network.generator.name == "cluster" {
            let (network, options) = (base.topology()?, base.network.options.given());
            let rest: String = options
                .iter()
                .filter(|option| option.0 != "nics")
                .map(|(name, value)| format!(",{name}={value}"))
                .collect();
            let counts = [network.cards() * 2, network.cards() / 2].into_iter();
            for cards in
                counts.filter(|cards| (1..=network.tiers()[0].span.min(64)).contains(cards))
            {
                let keys = vec![
                    pair("topology", format!("cluster:nics={cards}{rest}")),
                    pair("algorithm", "parallel-rings"),
                ];
                changes.push((
                    msg!(
                        "Give each node {0}, with a ring on each",
                        plural!(cards, "{0} NIC", "{0} NICs")
                    ),
                    keys,
                ));
            }
        }
        for (change, keys) in changes {
            if let Ok(other) = with(&pairs, &keys).and_then(|scenario| simulate(&scenario)) {
                self.what_ifs.push(WhatIf {
                    change,
                    keys,
                    seconds: other.seconds,
                    ratio: other.seconds / now.seconds,
                });
            }
        }
        self.what_ifs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        Ok(())
    }
}
