//! Files in and out. The page loads all of this on demand, so nothing else may depend on it.

mod arrange;
mod json;
mod pack;
mod script;

pub use arrange::Arranged;
pub use script::{Entry, Operation, Script};

use crate::error::{Code, Error, Result};
use crate::limits;
use crate::scenario::{LISTINGS, PACKED, Scenario};
use crate::schedule::Listing;
use crate::words::{counted, quoted, size};

/// A scenario's keys with their texts.
pub type Pairs = Vec<(String, String)>;

/// Replaces each file among a scenario's keys with what it says.
pub fn resolve(mut pairs: Pairs) -> Result<Pairs> {
    if let Some((key, _)) = pairs.iter().find(|(key, _)| key.starts_with(PACKED)) {
        let why = format!("{} is not a scenario key.", quoted(key));
        return Err(Error::new(Code::UnknownKey, Some(key), why));
    }
    if take(&mut pairs, "program").is_some() {
        let why = "a program runs in the npm package. Export it from there as JSON, and give that as schedule.";
        return Err(Error::conflict("program", why));
    }
    match take(&mut pairs, "schedule") {
        Some(text) => {
            let script = read_schedule(&text)?;
            with_listing(pairs, &script, &script.arranged()?.listing)
        }
        None => Ok(pairs),
    }
}

/// Reads a schedule file.
pub fn read_schedule(text: &str) -> Result<Script> {
    json::read(admitted("schedule", text)?)
}

/// A schedule as a line of the packed key.
pub fn packed(script: &Script) -> Result<String> {
    Ok(pack::pack(&script.arranged()?.listing))
}

/// The scenario's schedule as the text of a file.
pub fn export(format: &str, scenario: &Scenario) -> Result<String> {
    match format {
        "json" => json::write(&Script::of(scenario)?),
        _ => Err(Error::invalid("format", format!("{} is not known.", quoted(format)))),
    }
}

/// Adds a schedule, and the keys that it decides, to a scenario.
pub(crate) fn with_listing(mut pairs: Pairs, script: &Script, listing: &Listing) -> Result<Pairs> {
    let ranks = script.ranks.len();
    for (key, own, said) in [
        ("ranks", ranks.to_string(), counted(ranks as u64, "rank")),
        ("collective", script.collective.name().into(), script.collective.name().into()),
        ("root", script.root.to_string(), format!("root {}", script.root)),
    ] {
        if take(&mut pairs, key).is_some_and(|given| !given.trim().eq_ignore_ascii_case(&own)) {
            return Err(Error::conflict(
                key,
                format!("the schedule is for {said}. Leave {key} out."),
            ));
        }
        pairs.push((key.into(), own));
    }
    take(&mut pairs, "algorithm");
    pairs.extend([("algorithm".into(), "schedule".into()), (LISTINGS.into(), pack::pack(listing))]);
    Ok(pairs)
}

/// Removes a key, and returns its last text unless that is blank.
fn take(pairs: &mut Pairs, key: &str) -> Option<String> {
    let taken = pairs.extract_if(.., |(name, _)| name == key).last();
    taken.map(|(_, text)| text).filter(|text| !text.trim().is_empty())
}

/// A file's text without its byte order mark, unless it is too long.
fn admitted<'a>(key: &str, text: &'a str) -> Result<&'a str> {
    if text.len() > limits::FILE_BYTES {
        let most = size(limits::FILE_BYTES as u64);
        return Err(Error::limit(key, format!("the limit for a file is {most}.")));
    }
    Ok(text.trim_start_matches('\u{feff}'))
}
