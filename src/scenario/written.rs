//! Keys as they are written, taken apart and put together for a page's controls. Nothing here judges
//! them, since a control must also show a value that is wrong.

use super::wiring::{entries, link};
use super::{Pairs, Prepared};
use crate::base::options::{spelled, split};
use crate::topology::LinkName;
use serde::Serialize;

/// The keys that list impairments.
pub const IMPAIRMENT_KEYS: [&str; 3] = ["slow", "cut", "late"];

/// The parts of `name:option=value,...`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Choice {
    /// The name, in lower case.
    pub name: String,
    /// Each option's name, in lower case, and its value.
    pub options: Pairs,
}

impl Choice {
    /// Takes a text apart. A value without an option's name is that of `first_option`.
    pub fn read(text: &str, first_option: &str) -> Self {
        let (name, _, pairs) = split(text);
        let mut options = Pairs::new();
        for (option, value) in pairs {
            match (option, options.last_mut()) {
                // The parser rejects `1,5KiB`, and its control must show all that was typed.
                (None, Some((_, before))) => *before = format!("{before},{}", value.trim()),
                _ => options.push((
                    option.unwrap_or(first_option).trim().to_ascii_lowercase(),
                    value.trim().into(),
                )),
            }
        }
        Self { name: name.trim().to_ascii_lowercase(), options }
    }

    /// The text of a name with some options, without those that are blank.
    pub fn write(name: &str, options: &Pairs) -> String {
        let given = options.iter().filter(|(_, value)| !value.trim().is_empty());
        spelled(name, &mut given.map(|(option, value)| (&**option, &**value)))
    }
}

/// A slow link, a cut cable or a late rank.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Impairment {
    /// The key that lists it.
    #[cfg_attr(feature = "typescript", ts(type = r#""slow" | "cut" | "late""#))]
    pub key: &'static str,
    /// The link, or the rank.
    pub subject: String,
    /// How many times slower, or how late.
    pub amount: String,
}

/// What a scenario's keys say at a glance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct KeySummary {
    /// Whether a key holds a file, which [`Prepared::read`] has to read.
    pub has_file: bool,
    /// Whether `inputs` has rows of numbers, rather than the name of a pattern.
    pub has_rows: bool,
    /// Whether a key other than `ranks` sets the number of ranks.
    pub implies_ranks: bool,
    /// Each entry of `slow`, `cut` and `late`.
    pub impairments: Vec<Impairment>,
}

/// A key's last text.
pub(super) fn text<'a>(pairs: &'a Pairs, key: &str) -> &'a str {
    pairs.iter().rfind(|(name, _)| name == key).map_or("", |(_, text)| text)
}

/// The same, unless it is blank, which counts as leaving the key out.
pub(crate) fn given<'a>(pairs: &'a Pairs, key: &str) -> Option<&'a str> {
    Some(text(pairs, key)).filter(|text| !text.trim().is_empty())
}

impl KeySummary {
    /// The summary of some keys.
    pub fn of(pairs: &Pairs) -> Self {
        let is_listed = |key| text(pairs, key).contains(|c: char| c.is_ascii_digit());
        Self {
            has_file: Prepared::has_file(pairs),
            has_rows: is_listed("inputs"),
            implies_ranks: is_listed("inputs")
                || is_listed("placement")
                || given(pairs, "ids").is_some(),
            impairments: IMPAIRMENT_KEYS.iter().flat_map(|key| impairments(pairs, key)).collect(),
        }
    }
}

fn impairments(pairs: &Pairs, key: &'static str) -> Vec<Impairment> {
    let parts = |entry: &String| {
        let (subject, amount) = entry.split_once(':').unwrap_or((entry, ""));
        Impairment { key, subject: subject.into(), amount: amount.into() }
    };
    entries(text(pairs, key)).iter().map(parts).collect()
}

/// The new text of each key of impairments, once `subject` has none but the one `added`, as `(key, amount)`.
pub fn impaired(
    pairs: &Pairs,
    subject: &str,
    added: Option<(&str, &str)>,
) -> Vec<(&'static str, Option<String>)> {
    let written = |subject: &str, amount: &str| match amount {
        "" => subject.to_owned(),
        _ => format!("{subject}:{amount}"),
    };
    let change = |key| {
        let kept = impairments(pairs, key)
            .into_iter()
            .filter(|each| !each.subject.eq_ignore_ascii_case(subject));
        let mut listed: Vec<_> = kept.map(|each| written(&each.subject, &each.amount)).collect();
        listed.extend(added.filter(|added| added.0 == key).map(|added| written(subject, added.1)));
        (key, (!listed.is_empty()).then(|| listed.join(",")))
    };
    IMPAIRMENT_KEYS.into_iter().map(change).collect()
}

impl LinkName {
    /// The link that a text such as `h3>sw@1` names, if it names one.
    pub fn read(text: &str) -> Option<Self> {
        link(text, "").ok()
    }
}
