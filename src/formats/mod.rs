//! Files in and out. The page loads all of this on demand, so nothing else may depend on it.

mod benchmarks;
mod cells;
mod pack;
mod prefixes;
mod reading;
mod schedules;
mod text;
mod topologies;
mod xml;

pub use benchmarks::Measurements;
pub use reading::{FileKind, Reading, read};
pub use schedules::{Arranged, Entry, Operation, Script, export};
pub use topologies::{Machine, Outline};

use crate::Msg;
use crate::error::{Code, Error, Result};
use crate::scenario::{EXPLICIT_SCHEDULES, GRAPH, NOTES, PACKED};
use crate::schedule::ExplicitSchedule;
use crate::words::quoted;
use text::{Text, Warnings};

/// A scenario's keys with their texts.
pub type Pairs = Vec<(String, String)>;

/// Replaces each file among a scenario's keys with what it says.
pub fn resolve(mut pairs: Pairs) -> Result<Pairs> {
    if let Some((key, _)) = pairs.iter().find(|(key, _)| key.starts_with(PACKED)) {
        let why = msg!("{0} is not a scenario key.", quoted(key));
        return Err(Error::new(Code::UnknownKey, Some(key), why));
    }
    if take(&mut pairs, "program").is_some() {
        let why = msg!(
            "a program runs in the npm package. Export it from there as JSON, and give that as schedule."
        );
        return Err(Error::conflict("program", why));
    }
    if let Some(text) = take(&mut pairs, "schedule") {
        let script = read_schedule(&text)?;
        pairs = with_explicit_schedule(pairs, &script, &script.arranged()?.explicit_schedule)?;
    }
    match take(&mut pairs, "topology") {
        Some(text) if is_file(&text) => {
            let (graph, outline) = read_topology(&text)?;
            let sets_ranks = |(key, text): &(String, String)| match &**key {
                "ranks" | "ids" => !text.trim().is_empty(),
                "inputs" | "placement" => text.contains(|c: char| c.is_ascii_digit()),
                _ => false,
            };
            if !pairs.iter().any(sets_ranks) {
                pairs.push(("ranks".into(), graph.endpoints.to_string()));
            }
            pairs.push((GRAPH.into(), pack::graph(&graph)));
            pairs.push((NOTES.into(), Msg::joined(outline.doubts, "\n").to_string()));
        }
        name => pairs.extend(name.map(|name| ("topology".into(), name))),
    }
    Ok(pairs)
}

/// Whether the text of `topology` is a file rather than a generator's name.
pub(crate) fn is_file(text: &str) -> bool {
    text.trim().contains(['\n', '\r', '<']) || text.to_ascii_lowercase().contains("name=")
}

pub(crate) fn read_topology(text: &str) -> Result<(crate::topology::Graph, Outline)> {
    let (text, warnings) = (Text::clean("topology", text)?, &mut Warnings::default());
    let (graph, mut outline) = match topologies::read_marked(&text, warnings).transpose()? {
        Some(found) => found,
        None => topologies::read_links(&text, warnings)?,
    };
    outline
        .doubts
        .extend(warnings.first_skipped().map(|skipped| msg!("In the topology: {0}", skipped)));
    Ok((graph, outline))
}

/// Reads a schedule file.
pub fn read_schedule(text: &str) -> Result<Script> {
    Ok(schedules::read("schedule", text, &mut Warnings::default())?.1)
}

/// A schedule as a line of the packed key.
pub fn packed(script: &Script) -> Result<String> {
    Ok(pack::explicit_schedule(&script.arranged()?.explicit_schedule))
}

/// Adds a schedule, and the keys that it decides, to a scenario.
pub(crate) fn with_explicit_schedule(
    mut pairs: Pairs,
    script: &Script,
    explicit_schedule: &ExplicitSchedule,
) -> Result<Pairs> {
    let ranks = script.ranks.len();
    for (key, own, said) in [
        ("ranks", ranks.to_string(), plural!(ranks, "{0} rank", "{0} ranks")),
        ("collective", script.collective.name().into(), Msg::verbatim(script.collective.name())),
        ("root", script.root.to_string(), msg!("root {0}", script.root)),
    ] {
        if take(&mut pairs, key).is_some_and(|given| !given.trim().eq_ignore_ascii_case(&own)) {
            return Err(Error::conflict(
                key,
                msg!("the schedule is for {0}. Leave {1} out.", said, key),
            ));
        }
        pairs.push((key.into(), own));
    }
    take(&mut pairs, "algorithm");
    pairs.extend([
        ("algorithm".into(), "schedule".into()),
        (EXPLICIT_SCHEDULES.into(), pack::explicit_schedule(explicit_schedule)),
    ]);
    Ok(pairs)
}

/// Removes a key, and returns its last text unless that is blank.
fn take(pairs: &mut Pairs, key: &str) -> Option<String> {
    let taken = pairs.extract_if(.., |(name, _)| name == key).last();
    taken.map(|(_, text)| text).filter(|text| !text.trim().is_empty())
}
