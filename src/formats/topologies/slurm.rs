//! Slurm's topology.conf or topology.yaml, as switches or as blocks. It gives no speeds.

use super::builder::{GraphBuilder, UNSPECIFIED};
use super::job::Job;
use super::nodes::Contents;
use super::{Context, Machine, Outline, hostlist, slurm_yaml};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::words::quoted;
use crate::formats::text::{Text, WarningKind, Warnings};
use crate::topology::Graph;
use std::collections::{BTreeMap, BTreeSet};

/// The settings of a line, and of those that a backslash joins to it.
pub struct Statement {
    pub line: usize,
    pub settings: Vec<(String, String)>,
}

impl Statement {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|(own, _)| own == key).map(|(_, value)| &**value)
    }

    /// A name that is left empty takes in the next setting.
    pub fn name(&self) -> Option<&str> {
        self.get("switchname").or(self.get("blockname")).filter(|name| !name.contains('='))
    }
}

fn statements(text: &Text) -> Vec<Statement> {
    let (mut statements, mut pending) = (Vec::new(), (0, String::new()));
    for (number, line) in text.lines() {
        let content = line.split('#').next().unwrap_or("").trim_end();
        pending.0 = if pending.1.is_empty() { number } else { pending.0 };
        pending.1 += content.trim_end_matches('\\');
        if content.ends_with('\\') {
            continue;
        }
        let (line, whole) = std::mem::take(&mut pending);
        let tight = whole
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" =", "=")
            .replace("= ", "=")
            .replace(", ", ",");
        let settings = tight.split([' ', ';']).filter_map(|word| word.split_once('='));
        let statement = Statement {
            line,
            settings: settings
                .map(|(key, value)| {
                    (key.trim_matches('"').to_ascii_lowercase(), value.trim_matches('"').into())
                })
                .collect(),
        };
        if ["switchname", "blockname", "nodes", "switches"]
            .iter()
            .any(|key| statement.get(key).is_some())
        {
            statements.push(statement);
        }
    }
    statements
}

/// The statements of a topology.conf or a topology.yaml, if the text holds one.
pub fn find(text: &Text, warnings: &mut Warnings) -> Option<Result<Vec<Statement>>> {
    let lower = text.whole.to_ascii_lowercase();
    (lower.contains("switchname") || lower.contains("blockname"))
        .then(|| statements(text))
        .filter(|statements| statements.iter().any(|each| each.name().is_some()))
        .map(Ok)
        .or_else(|| slurm_yaml::statements(text, warnings))
}

/// The network of some statements, whose nodes are like `machine` if there is one.
pub fn read(
    text: &Text,
    statements: &[Statement],
    machine: Option<&Machine>,
    context: &Context,
    warnings: &mut Warnings,
) -> Result<(Graph, Outline)> {
    let (mut builder, mut outline) = build(text, statements, warnings)?;
    let (job, notes) = (Job::read(text)?, &mut outline.doubts);
    let mut used = job.places(text, &outline.hosts, notes)?;
    let hosts = if used.is_empty() { outline.hosts.len() } else { used.len() };
    let contents = Contents::choose(&job, machine, context, hosts, notes);
    if let Some((contents, ranks)) = contents.zip(context.ranks)
        && used.is_empty()
        && hosts > contents.most_nodes()
    {
        used.extend(0..ranks.div_ceil(contents.nodes.size).min(hosts));
    }
    if !used.is_empty() {
        outline.hosts = used.iter().map(|&at| outline.hosts[at].clone()).collect();
        builder = between(&mut builder, &outline.hosts);
    }
    notes.iter().for_each(|note| warnings.add(note.clone()));
    warnings.add(match contents.map_or(1, |contents| contents.nodes.cards) {
        1 => msg!("Slurm gives no link speeds or cable counts, so each link is one cable of the scenario's bandwidth."),
        _ => msg!("Slurm gives no link speeds or cable counts, so each link has one cable of the scenario's bandwidth for each NIC of a node."),
    });
    let fabric = builder.finish(text, false)?;
    let graph = match contents {
        Some(contents) => contents.fill(text, fabric)?,
        None => fabric,
    };
    Ok((graph, outline))
}

/// Some nodes in that order, without the branches that lead to none of them.
fn between(builder: &mut GraphBuilder, hosts: &[String]) -> GraphBuilder {
    let hosts: Vec<usize> = hosts.iter().map(|host| builder.vertex(host, true)).collect();
    let switches = (0..builder.names.len()).filter(|&vertex| !builder.is_endpoint[vertex]);
    let part = builder.only(hosts.iter().copied().chain(switches));
    let mut neighbours = vec![BTreeSet::new(); part.names.len()];
    for &(one, other) in part.cables.keys() {
        neighbours[one].insert(other);
        neighbours[other].insert(one);
    }
    let mut open: Vec<usize> = (hosts.len()..part.names.len()).collect();
    while let Some(switch) = open.pop() {
        if let Some(&only) = neighbours[switch].first()
            && neighbours[switch].len() == 1
            && only >= hosts.len()
        {
            neighbours[switch].clear();
            neighbours[only].remove(&switch);
            open.push(only);
        }
    }
    part.only((0..part.names.len()).filter(|&vertex| !neighbours[vertex].is_empty()))
}

fn build(
    text: &Text,
    statements: &[Statement],
    warnings: &mut Warnings,
) -> Result<(GraphBuilder, Outline)> {
    let (mut builder, mut named) = (GraphBuilder::default(), 0);
    let (mut defined, mut listed, mut leaves) =
        (BTreeSet::new(), BTreeMap::new(), BTreeMap::<usize, BTreeSet<usize>>::new());
    for statement in statements {
        let Some(name) = statement.name() else {
            warnings.add_as(
                WarningKind::SkippedLine,
                msg!("Line {0} was skipped: it names no switch or block.", statement.line),
            );
            continue;
        };
        let switch = builder.vertex(name, false);
        defined.insert(switch);
        if ["nodes", "switches"].iter().all(|key| statement.get(key).is_none_or(str::is_empty)) {
            warnings.add(msg!("Line {0} lists nothing under {1}.", statement.line, quoted(name)));
        }
        // `scontrol show topology` lists every node under every switch above it.
        let is_above = statement.get("level").is_some_and(|level| level != "0")
            && statement.get("switches").is_some();
        for (key, is_node) in
            [("nodes", true), ("switches", false)].into_iter().skip(is_above.into())
        {
            let names =
                hostlist::expand(statement.get(key).filter(|list| *list != "(null)").unwrap_or(""));
            let names = names.map_err(|error| error.at(text, statement.line))?;
            named += names.len();
            for name in names {
                let below = builder.vertex(&name, is_node);
                builder.join(switch, below, UNSPECIFIED, UNSPECIFIED);
                match is_node {
                    true => drop(leaves.entry(below).or_default().insert(switch)),
                    false => drop(listed.insert(below, statement.line)),
                }
            }
            builder.check_limits(text)?;
            if named > 4 * limits::IMPORTED_CABLES {
                return Err(text.past_limit(msg!(
                    "line {0}: its lists name more hosts than the limit of a million.",
                    statement.line
                )));
            }
        }
    }
    for (&switch, line) in listed.iter().filter(|(switch, _)| !defined.contains(switch)) {
        warnings.add(msg!(
            "Line {0} lists the switch {1}, which no line defines.",
            line,
            quoted(&builder.names[switch])
        ));
    }
    for (number, _) in text.lines().filter(|(_, line)| {
        line.get(..8).is_some_and(|start| start.eq_ignore_ascii_case("include "))
    }) {
        warnings.add(msg!(
            "Line {0} includes another file, which was not read. Paste its lines in its place.",
            number
        ));
    }
    let blocks =
        statements.iter().filter(|statement| statement.get("switchname").is_none()).count();
    let shared = leaves.values().filter(|own| own.len() > 1).count();
    let roots: Vec<usize> =
        defined.iter().copied().filter(|switch| !listed.contains_key(switch)).collect();
    let outline = Outline::new(
        "slurm",
        [
            ("nodes", leaves.len()),
            ("switches", defined.len().saturating_sub(blocks)),
            ("blocks", blocks),
            (
                "leaf switches",
                leaves.values().flatten().collect::<BTreeSet<_>>().len().saturating_sub(blocks),
            ),
            ("roots", roots.len().saturating_sub(blocks)),
            ("nodes on several leaves", shared),
        ],
    );
    if shared > 0 {
        warnings.add(msg!("Nodes that are on several leaves have a cable to each: {0}.", shared));
    }
    let parts =
        builder.components(|one, other| !builder.is_endpoint[one] && !builder.is_endpoint[other]);
    let mut tops: BTreeMap<usize, usize> =
        defined.iter().map(|&switch| (parts[switch], switch)).collect();
    tops.extend(roots.iter().map(|&root| (parts[root], root)));
    if tops.len() > 1 {
        let top = builder.vertex("assumed-root", false);
        tops.values().for_each(|&root| builder.join(top, root, UNSPECIFIED, UNSPECIFIED));
        warnings.add(match blocks {
            0 => msg!("Its {0} parts have no common root, so one switch was assumed above them.", tops.len()),
            _ => msg!("Blocks say nothing of switches. Each was treated as one switch, with one more above them all."),
        });
    }
    let hosts = leaves.keys().map(|&node| builder.names[node].clone()).collect();
    Ok((builder, Outline { hosts, ..outline }))
}
