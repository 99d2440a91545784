//! Topology files written again with only what their readers use.

use super::job::{self, Job};
use super::slurm::{self, Statement};
use super::{hostlist, smi};
use crate::base::error::Result;
use crate::formats::read_topology;
use crate::formats::text::{Text, Warnings};
use crate::formats::xml::{self, Xml};
use std::collections::BTreeSet;

/// Those that `nccl` and `pcie` read. The others include GUIDs and the host's hash.
const ATTRIBUTES: [&str; 13] = [
    "busid",
    "class",
    "count",
    "dev",
    "gcn",
    "link_speed",
    "link_width",
    "name",
    "rank",
    "sm",
    "speed",
    "target",
    "tclass",
];

/// Those that `slurm` reads, as Slurm spells them.
const SETTINGS: [&str; 5] = ["SwitchName", "BlockName", "Level", "Nodes", "Switches"];

pub fn machine(text: &Text) -> Option<Result<String>> {
    let Some(xml) = Xml::find(text, "system") else {
        return smi::find(text, &mut Warnings::default()).map(|found| found.map(matrix));
    };
    let is_used = |name: &str| ATTRIBUTES.contains(&name);
    Some(xml.parse().map(|document| xml::written(document.root_element(), &is_used)))
}

fn matrix((devices, mut classes): smi::Matrix) -> String {
    let mut written = format!("{} CPU Affinity\n", devices.join(" "));
    for (at, (device, row)) in devices.iter().zip(&mut classes).enumerate() {
        row[at] = "X";
        written += &format!("{device} {}\n", row.join(" "));
    }
    written
}

/// A topology.conf with those of the file's `nodes` that are a job's `hosts`, or else with all.
pub fn slurm(text: &Text, nodes: &[String], hosts: &[String]) -> Option<Result<String>> {
    Some(slurm::find(text, &mut Warnings::default())?.map(|statements| {
        let (job, mut lacks) = (Job { hosts: hosts.into(), ..Job::default() }, Vec::new());
        let own_job = text.whole.lines().rfind(|line| job::options(line).is_some());
        let places = job.places(text, nodes, &mut lacks).unwrap_or_default();
        let used = BTreeSet::from_iter(places.iter().map(|&at| &*nodes[at]));
        let write = |kept: Option<&BTreeSet<&str>>| {
            let lines = statements.iter().filter_map(|statement| line(statement, kept));
            String::from_iter(lines.chain(own_job.map(|line| format!("{}\n", line.trim()))))
        };
        let is_placed = !used.is_empty() && lacks.is_empty() && own_job.is_none();
        let fewer = is_placed.then(|| write(Some(&used)));
        fewer.filter(|fewer| read_topology(fewer).is_ok()).unwrap_or_else(|| write(None))
    }))
}

fn line(statement: &Statement, kept: Option<&BTreeSet<&str>>) -> Option<String> {
    statement.name()?;
    let setting = |key: &str| {
        let value = statement.get(&key.to_ascii_lowercase())?;
        let value = match kept.filter(|_| key == "Nodes").zip(hostlist::expand(value).ok()) {
            Some((kept, mut names)) => {
                names.retain(|name| kept.contains(&**name));
                names.join(",")
            }
            // A name in YAML may have what ends one here.
            None => value.replace(|c: char| c.is_whitespace() || "#;=".contains(c), "_"),
        };
        (!value.is_empty()).then(|| format!("{key}={value}"))
    };
    Some(Vec::from_iter(SETTINGS.into_iter().filter_map(setting)).join(" ") + "\n")
}

/// Lines keep their numbers, which the reader's warnings give.
pub fn links(text: &Text) -> String {
    let lines = text.lines().map(|(_, line)| line.split('#').next().unwrap_or("").trim_end());
    let lines = Vec::from_iter(lines.map(|line| if line.starts_with("//") { "" } else { line }));
    format!("{}\n", lines.join("\n").trim_end())
}
