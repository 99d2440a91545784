//! NCCL's own log, which `NCCL_DEBUG=INFO` prints among a benchmark's lines.

mod clues;
mod fact;

pub use clues::{Clues, Quoted};

use super::private::Hosts;
use fact::Fact;
use std::collections::{BTreeMap, BTreeSet};

pub const MAX_LINES: usize = 64;
/// NCCL cuts its longest line, the list of cards, at about this length.
const MAX_LINE_BYTES: usize = 2200;
/// One for each process, where each is bound to its own card.
const MAX_LISTS: usize = 16;

/// Where the first `NCCL INFO` or `NCCL WARN` of a line starts.
pub fn start_in(line: &str) -> Option<usize> {
    let is_level =
        |at: &usize| ["INFO", "WARN"].iter().any(|level| line[at + 5..].starts_with(level));
    line.match_indices("NCCL ").map(|(at, _)| at).find(is_level)
}

/// The word before the last `:pid:thread` of a text, and where it starts.
fn host_in(text: &str) -> Option<(usize, &str)> {
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    text.split_whitespace().rev().take(4).find_map(|word| {
        let (rest, _) = word.rsplit_once(':').filter(|(_, thread)| is_number(thread))?;
        let (host, _) = rest.rsplit_once(':').filter(|(_, pid)| is_number(pid))?;
        Some((word.as_ptr() as usize - text.as_ptr() as usize, host.rsplit([':', ']']).next()?))
    })
}

/// The lines of one run that say something, gathered as they come.
#[derive(Clone, Default)]
pub struct Gathered {
    lines: Vec<(Fact, String)>,
    /// Each host's lists of cards.
    lists: BTreeMap<String, Vec<(Fact, String)>>,
    pub hosts: Hosts,
}

impl Gathered {
    /// Takes NCCL's messages from a line as it stands in the file.
    pub fn read(&mut self, line: &str) {
        let (mut before, mut rest) = line.split_at(start_in(line).unwrap_or(line.len()));
        while !rest.is_empty() {
            let host = host_in(before).map_or("", |(_, host)| host);
            self.hosts.add(host);
            (before, rest) = rest.split_at(start_in(&rest[1..]).map_or(rest.len(), |at| at + 1));
            // Where another process has printed into the line, its name is joined to the last word.
            let end =
                host_in(before).filter(|_| !rest.is_empty()).map_or(before.len(), |(at, _)| at);
            self.add(host, before[..end].trim());
        }
    }

    /// Takes `NCCL_ALGO=Ring` and its like from the words of a command or an environment.
    pub fn read_settings<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        for word in words.filter(|word| word.starts_with("NCCL_") && !word.contains('$')) {
            self.add("", word.trim_end_matches([';', '\\']));
        }
    }

    fn add(&mut self, host: &str, message: &str) {
        let Some(fact) = (message.len() <= MAX_LINE_BYTES).then(|| Fact::of(message)).flatten()
        else {
            return;
        };
        let (lines, room) = match fact {
            Fact::Cards(_) => (self.lists.entry(host.into()).or_default(), MAX_LISTS),
            _ => (&mut self.lines, fact.room()),
        };
        let alike = || lines.iter().map(|line| &line.0).filter(|other| other.is_same_kind(&fact));
        if alike().count() < room && alike().all(|other| *other != fact) {
            lines.push((fact, message.into()));
        }
    }

    /// Adds what was printed later.
    pub fn append(&mut self, later: Self) {
        later.lines.iter().for_each(|(_, line)| self.add("", line));
        for (host, lists) in &later.lists {
            lists.iter().for_each(|(_, line)| self.add(host, line));
        }
        self.hosts.append(later.hosts);
    }

    /// The lines to keep. Of the lists of cards, those of the host with the fewest, since it paces the rest.
    pub fn lines(&self) -> Vec<String> {
        let ports = |lists: &&Vec<(Fact, String)>| {
            let all = lists.iter().flat_map(|(fact, _)| fact.ports());
            all.map(|port| &port.name).collect::<BTreeSet<_>>().len()
        };
        let mut lines: Vec<_> = self
            .lists
            .values()
            .min_by_key(ports)
            .into_iter()
            .flatten()
            .chain(&self.lines)
            .collect();
        // What has most room says least in each line.
        if lines.len() > MAX_LINES {
            lines.sort_by_key(|(fact, _)| matches!(fact, Fact::Speed { .. } | Fact::Warning(_)));
        }
        let shown = |(fact, line): &(Fact, String)| match fact {
            Fact::Cards(_) => self.hosts.hidden_in(line, MAX_LINE_BYTES),
            _ => self.hosts.hidden_in(line, super::private::QUOTE_CHARS),
        };
        lines.into_iter().take(MAX_LINES).map(shown).collect()
    }
}
