//! Takes addresses and host names out of the lines that travel in links and reports.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, Ipv6Addr};

/// The length at which a quoted line is cut.
pub const QUOTE_CHARS: usize = 240;
const HIDDEN: &str = "…";
/// What launchers and NCCL write before a host's name, and what comes before a user's.
const BEFORE_NAME: [&str; 9] = [
    " ON ",
    "on node ",
    "on host ",
    "Host: ",
    "host: ",
    "RUNNING AT ",
    "error: ",
    "/home/",
    "/users/",
];

/// The names of a run's hosts, without their domains.
#[derive(Clone, Default)]
pub struct Hosts(BTreeSet<String>);

fn short(host: &str) -> &str {
    host.split('.').next().unwrap_or(host)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "-_.".contains(letter)
}

impl Hosts {
    pub fn add(&mut self, host: &str) {
        if short(host).contains(char::is_alphabetic) && !self.0.contains(short(host)) {
            self.0.insert(short(host).into());
        }
    }

    pub fn append(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// The line with `…` for each address and name, on one line of at most `longest` characters.
    pub fn hidden_in(&self, line: &str, longest: usize) -> String {
        let line: String = line.chars().take(4 * longest).collect();
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let line = replaced(
            &line,
            |c| c.is_ascii_alphanumeric() || ":.".contains(c),
            |_, run, _| {
                // An interface's name may stand before the address, and a port after it.
                let is_address = |text: &str| text.len() > 3 && text.parse::<Ipv6Addr>().is_ok();
                let run = run.trim_end_matches(['.', ':']);
                let start = run.find(':').map_or(0, |colon| colon + 1);
                let end = run.rfind(':').unwrap_or(0);
                [0..run.len(), start..run.len(), 0..end]
                    .into_iter()
                    .find(|part| is_address(&run[part.clone()]))
            },
        );
        let line = replaced(&line, is_in_name, |before, run, after| {
            let name = run.trim_end_matches('.');
            let has_port = after
                .strip_prefix('<')
                .is_some_and(|port| port.starts_with(|c: char| c.is_ascii_digit()));
            let is_announced = BEFORE_NAME.iter().any(|mark| before.ends_with(mark))
                && (!before.ends_with("error: ") || after.starts_with(": task"));
            let is_private = name.parse::<Ipv4Addr>().is_ok()
                || self.0.contains(short(name))
                || (name.matches('.').count() >= 2
                    && name
                        .rsplit('.')
                        .next()
                        .is_some_and(|top| top.len() > 2 && top.chars().all(char::is_lowercase)))
                || has_port
                || is_announced
                || after.starts_with(" pid ")
                || after.starts_with(": task");
            (is_private && !name.is_empty()).then_some(0..name.len())
        });
        match line.char_indices().nth(longest) {
            Some((end, _)) => format!("{}{HIDDEN}", &line[..end]),
            None => line,
        }
    }
}

/// Hides the part that `private` finds in each run of some characters, given the text before it, the run and the rest.
fn replaced(
    line: &str,
    is_in_run: impl Fn(char) -> bool,
    private: impl Fn(&str, &str, &str) -> Option<std::ops::Range<usize>>,
) -> String {
    let (mut shown, mut copied) = (String::new(), 0);
    for run in line.split(|c| !is_in_run(c)).filter(|run| !run.is_empty()) {
        let start = run.as_ptr() as usize - line.as_ptr() as usize;
        if let Some(part) = private(&line[..start], run, &line[start + run.len()..]) {
            shown.extend([&line[copied..start + part.start], HIDDEN]);
            copied = start + part.end;
        }
    }
    shown + &line[copied..]
}
