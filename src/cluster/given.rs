//! The keys that come with a log. They say what is installed, where the log says what happened.

use crate::base::error::{Error, Result};
use crate::base::units::{self, Read};
use crate::base::words::{gigabits, quoted};
use crate::base::{limits, options};
use crate::formats::{self, Outline};
use crate::gpu::Transport;
use crate::scenario::{Pairs, Prepared, Scenario};
use crate::topology::PRESETS;

/// The keys that only a diagnosis takes.
const OWN_KEYS: [&str; 2] = ["nics", "hosts"];

/// The keys that the log's own figures replace.
const MEASURED_KEYS: [&str; 8] =
    ["ranks", "bytes", "alpha", "count", "shape", "inputs", "ids", "collective"];

/// A bare number below this was meant as gigabits or gigabytes.
const LEAST_BARE_RATE: f64 = 1e6;

/// What the key `topology` holds.
pub enum Network {
    Unnamed,
    /// A `cluster` or a `rail`, with the options that were given.
    Nodes {
        per_node: Option<usize>,
        cards: Option<usize>,
        inside_rate: Option<f64>,
    },
    /// A machine's file, a Slurm file or both.
    Files(Box<Outline>),
    /// Any other generator, or a list of links.
    Other,
}

pub struct Given {
    /// The scenario keys among them.
    pub pairs: Pairs,
    pub ranks: Option<usize>,
    /// The ranks of a schedule file.
    pub scheduled: Option<usize>,
    pub hosts: Option<usize>,
    pub cards: Option<usize>,
    pub bandwidth: Option<f64>,
    pub fabric: Option<Transport>,
    pub network: Network,
}

pub fn pair(key: &str, text: impl ToString) -> (String, String) {
    (key.into(), text.to_string())
}

/// A card's rate as the key `bandwidth` takes it.
pub fn in_gigabits(rate: f64) -> String {
    gigabits(rate).replace(' ', "")
}

/// A key's last text, or else the preset's.
fn text<'a>(pairs: &'a Pairs, key: &str) -> Option<&'a str> {
    let own = |key: &str| {
        let found = pairs.iter().rfind(|pair| pair.0 == key)?;
        Some(&*found.1).filter(|text| !text.trim().is_empty())
    };
    own(key).or_else(|| {
        let name = own("preset")?.trim();
        let preset = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))?;
        Some(preset.fields.iter().find(|field| field.0 == key && key != "ranks")?.1)
    })
}

fn read<T>(pairs: &Pairs, key: &str, read: impl FnOnce(&str) -> Read<T>) -> Result<Option<T>> {
    text(pairs, key).map(read).transpose().map_err(|why| Error::invalid(key, why))
}

fn rate_with_unit(text: &str) -> Read<f64> {
    let (read, digits) =
        (units::bandwidth(text), text.trim().trim_end_matches(|c: char| !c.is_ascii_digit()));
    let unit = text.trim()[digits.len()..].trim_start();
    let is_unclear = unit.is_empty() || read.is_err() && unit.starts_with(['G', 'g']);
    match digits.parse::<f64>() {
        Ok(number) if is_unclear && number > 0.0 && number < LEAST_BARE_RATE => Err(msg!(
            "{0} has no unit that is known. Did you mean {1}Gb/s, as NICs are rated, or {1}GB/s?",
            quoted(text),
            digits
        )),
        _ => read,
    }
}

impl Given {
    pub fn read(mut pairs: Pairs) -> Result<Self> {
        let count = |key, most: usize| {
            read(&pairs, key, |text| Ok(units::whole_in(text, 1..=most as u64)? as usize))
        };
        let [ranks, hosts, cards] =
            [count("ranks", limits::RANKS)?, count("hosts", limits::RANKS)?, count("nics", 64)?];
        let bandwidth = read(&pairs, "bandwidth", rate_with_unit)?.filter(|rate| rate.is_finite());
        let fabric = read(&pairs, "fabric", options::variant)?;
        let network = text(&pairs, "topology").map_or(Ok(Network::Unnamed), Network::read)?;
        let schedule = text(&pairs, "schedule").map(formats::read_schedule).transpose()?;
        let scheduled = schedule.map(|script| script.ranks.len());
        pairs.retain(|(key, _)| !OWN_KEYS.contains(&&**key) && !MEASURED_KEYS.contains(&&**key));
        Ok(Self { pairs, ranks, scheduled, hosts, cards, bandwidth, fabric, network })
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        text(&self.pairs, key)
    }

    /// Whether the user has said what ran.
    pub fn names_algorithm(&self) -> bool {
        self.text("algorithm").or(self.text("schedule")).is_some()
    }

    /// The scenario of these keys, with some changed.
    pub fn with(&self, changes: &[(String, String)]) -> Result<Scenario> {
        Prepared::read([&self.pairs, changes].concat())?.scenario()
    }

    /// What a file says of one host.
    pub fn host(&self) -> Option<&formats::Machine> {
        self.outline()?.machine.as_ref()
    }

    /// The nodes of a Slurm file.
    pub fn slurm_nodes(&self) -> Option<&[String]> {
        Some(&self.outline()?.hosts[..]).filter(|nodes| !nodes.is_empty())
    }

    fn outline(&self) -> Option<&Outline> {
        if let Network::Files(outline) = &self.network { Some(outline) } else { None }
    }
}

impl Network {
    fn read(text: &str) -> Result<Self> {
        if formats::is_file(text) {
            let (_, outline) = formats::read_topology(text)?;
            let is_known = outline.machine.is_some() || !outline.hosts.is_empty();
            return Ok(if is_known { Self::Files(Box::new(outline)) } else { Self::Other });
        }
        let (generator, options) = crate::topology::choose(text)?;
        if !["cluster", "rail"].contains(&generator.name) {
            return Ok(Self::Other);
        }
        let per_node = options.whole("per-node", 1..=limits::RANKS)?;
        let on_rails = (generator.name == "rail").then(|| per_node.unwrap_or(8).min(64));
        Ok(Self::Nodes {
            per_node,
            cards: on_rails.or(options.whole("nics", 1..=64)?),
            inside_rate: options.bandwidth("local-bandwidth")?,
        })
    }
}
