//! Slurm's topology.yaml, as the statements that a topology.conf would have.

use super::slurm::Statement;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::words::quoted;
use crate::formats::text::{Text, Warnings};
use saphyr_parser::{Event, Parser};
use std::collections::BTreeMap;

const MAX_DEPTH: usize = 16;
const KINDS: [&str; 5] = ["tree", "block", "flat", "ring", "torus3d"];

/// A scalar, a list, or a mapping whose items are its keys and values in turn.
#[derive(Default)]
struct Value {
    line: usize,
    text: String,
    items: Vec<Value>,
    is_mapping: bool,
}

impl Value {
    fn get(&self, key: &str) -> Option<&Value> {
        let mut entries = self.items.chunks_exact(2).filter(|_| self.is_mapping);
        entries.find(|entry| entry[0].text.eq_ignore_ascii_case(key)).map(|entry| &entry[1])
    }

    fn text_of(&self, key: &str) -> &str {
        self.get(key).map_or("", |value| &value.text)
    }

    /// A scalar or a list of them, as one list of hosts.
    fn hostlist(&self) -> String {
        let texts = self.items.iter().chain([self]).map(|item| &*item.text);
        let names = texts.flat_map(str::split_whitespace).map(|name| name.trim_matches(','));
        Vec::from_iter(names.filter(|name| !["", "~", "null"].contains(name))).join(",")
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn has_key(line: &str, key: &str) -> bool {
    let start = line.trim_start_matches([' ', '\t', '-', '{', '"', '\'']).strip_prefix(key);
    start.is_some_and(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
}

/// The list of topologies without what surrounds it, such as a prompt, a matrix or a Helm chart.
/// Its lines keep their numbers.
fn find(text: &Text) -> Option<String> {
    if !text.whole.contains("topology") {
        return None;
    }
    let lines: Vec<&str> = text.whole.lines().collect();
    let is_item = |line: &str| line.split_whitespace().next() == Some("-");
    let named = lines.iter().position(|line| {
        has_key(line, "topology")
            && (is_item(line) || indent(line) > 0)
            && !line.trim().ends_with(':')
    })?;
    let first = (0..=named).rfind(|&at| {
        is_item(lines[at]) && (at == named || indent(lines[at]) < indent(lines[named]))
    })?;
    let margin = indent(lines[first]);
    let belongs = |line: &&&str| {
        let content = line.trim();
        let is_other_file = content.starts_with('<') || content.starts_with("GPU0");
        content.is_empty()
            || content.starts_with('#')
            || (indent(line) > margin && !is_other_file)
            || (indent(line) == margin && is_item(line))
    };
    let own: Vec<&str> = lines[first..].iter().take_while(belongs).copied().collect();
    let has_kind = |line: &&str| {
        KINDS.iter().any(|kind| has_key(line, kind) || (line.contains('{') && line.contains(kind)))
    };
    own.iter().any(has_kind).then(|| "\n".repeat(first) + &own.join("\n"))
}

fn parse(text: &Text, source: &str) -> Result<Value> {
    let (mut open, mut anchors, mut copied) = (vec![Value::default()], BTreeMap::new(), 0);
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| {
            let why = msg!("the YAML is broken or cut short ({0}).", error.info());
            text.error_at(error.marker().line(), why)
        })?;
        let line = span.start.line();
        let done = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                open.push(Value { line, is_mapping, ..Value::default() });
                None
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop(),
            Event::Scalar(scalar, _, anchor, _) => {
                anchors.extend((anchor > 0).then(|| (anchor, scalar.to_string())));
                Some(Value { line, text: scalar.into(), ..Value::default() })
            }
            Event::Alias(anchor) => {
                let scalar: &String = anchors.get(&anchor).ok_or_else(|| {
                    let why = msg!("an alias of a list or a mapping is not read. Write it out.");
                    text.error_at(line, why)
                })?;
                copied += scalar.len();
                Some(Value { line, text: scalar.clone(), ..Value::default() })
            }
            _ => None,
        };
        if open.len() > MAX_DEPTH || copied > limits::FILE_BYTES {
            return Err(text.past_limit(msg!(
                "the limit for YAML is {0} levels, and the size of a file once its aliases are written out.",
                MAX_DEPTH
            )));
        }
        if let Some(parent) = open.last_mut() {
            parent.items.extend(done);
        }
    }
    Ok(open.pop().and_then(|mut stream| stream.items.pop()).unwrap_or_default())
}

/// A topology's switches or blocks. The other kinds have neither.
fn statements_of(topology: &Value) -> Vec<Statement> {
    let mut statements = Vec::new();
    for (kind, list, name) in [("tree", "switches", "switch"), ("block", "blocks", "block")] {
        let entries = topology.get(kind).and_then(|kind| kind.get(list));
        for entry in entries.iter().flat_map(|entries| &entries.items) {
            let mut settings = Vec::new();
            let own = Some(entry.text_of(name)).filter(|own| !own.is_empty());
            settings.extend(own.map(|own| (format!("{name}name"), own.to_owned())));
            for (key, setting) in [("nodes", "nodes"), ("children", "switches")] {
                settings.extend(entry.get(key).map(|list| (setting.into(), list.hostlist())));
            }
            statements.push(Statement { line: entry.line, settings });
        }
    }
    statements
}

/// Those of the cluster's default topology, or of the first that has any if that has none.
pub fn statements(text: &Text, warnings: &mut Warnings) -> Option<Result<Vec<Statement>>> {
    Some(parse(text, &find(text)?).and_then(|list| {
        let is_default = |topology: &&Value| {
            ["true", "yes", "on"].contains(&&*topology.text_of("cluster_default").to_lowercase())
        };
        let default = list.items.iter().find(is_default);
        let (chosen, statements) = (default.into_iter().chain(&list.items))
            .map(|topology| (topology, statements_of(topology)))
            .find(|(_, statements)| !statements.is_empty())
            .ok_or_else(|| {
                text.error(msg!(
                    "it lists no switches or blocks. For a flat, ring or torus3d topology, name the generator switch, ring or torus instead."
                ))
            })?;
        let name = quoted(chosen.text_of("topology"));
        if default.is_some_and(|default| std::ptr::eq(default, chosen)) {
            if list.items.len() > 1 {
                warnings.add(msg!("Of its {0} topologies, the cluster's default was read: {1}.", list.items.len(), name));
            }
        } else if list.items.len() > 1 {
            warnings.add(msg!(
                "Of its {0} topologies, none with switches or blocks is the cluster's default, so the first of those was read: {1}.",
                list.items.len(),
                name
            ));
        }
        Ok(statements)
    }))
}
