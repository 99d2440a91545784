//! Choices with options, written `name:option=value,...`, and the entries that describe them.

use super::units::{self, Read};
use crate::base::error::{Error, Result};
use crate::base::msg::{Msg, StaticMsg};
use crate::base::words::{quoted, suggestion};
use serde::Serialize;
use std::ops::RangeInclusive;
use strum::{VariantArray, VariantNames};

/// A key of the scenario, or an option of an algorithm or topology, as the catalogue lists it.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Setting {
    /// Its name.
    pub name: &'static str,
    /// What it means.
    pub help: StaticMsg,
    /// What holds when it is left out, in words.
    pub default: StaticMsg,
    /// Its values, where they are a few names.
    pub choices: &'static [&'static str],
}

impl Setting {
    /// A setting whose value is typed.
    pub const fn new(name: &'static str, default: StaticMsg, help: StaticMsg) -> Self {
        Self { name, help, default, choices: &[] }
    }

    /// A setting whose value is one of `choices`.
    #[must_use]
    pub const fn one_of(self, choices: &'static [&'static str]) -> Self {
        Self { choices, ..self }
    }
}

/// The position of `text` among `names`, whatever its case.
pub fn position(text: &str, names: &[&str]) -> Read<usize> {
    let text = text.trim();
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text));
    found.ok_or_else(|| msg!("{0} is not known. {1}", quoted(text), suggestion(text, names)))
}

/// The variant that `text` names, whatever its case.
pub fn variant<T: Copy + VariantArray + VariantNames>(text: &str) -> Read<T> {
    Ok(<T as VariantArray>::VARIANTS[position(text, <T as VariantNames>::VARIANTS)?])
}

/// The options of `name:option=value,...`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    key: &'static str,
    values: Vec<(&'static str, String)>,
}

impl Options {
    /// Reads `name:option=value,...` under `key`, and returns the name's position in `entries`.
    pub(crate) fn parse(
        key: &'static str,
        text: &str,
        entries: &[(&str, &'static [Setting])],
    ) -> Result<(usize, Self)> {
        let invalid = |why| Error::invalid(key, why);
        let (name, rest, pairs) = split(text);
        let names: Vec<_> = entries.iter().map(|entry| entry.0).collect();
        let index = position(name, &names).map_err(invalid)?;
        let (name, settings) = entries[index];
        let known: Vec<_> = settings.iter().map(|setting| setting.name).collect();
        let mut values: Vec<(&'static str, String)> = Vec::new();

        if pairs.clone().skip(1).any(|(option, _)| option.is_none()) {
            return Err(invalid(msg!(
                "in {0}, a comma starts another option=value. Write decimals as 2.5.",
                quoted(rest)
            )));
        }
        for (option, value) in pairs {
            let Some(&first) = known.first() else {
                return Err(invalid(msg!("{0} has no options. Remove {1}.", name, quoted(rest))));
            };
            let at = position(option.unwrap_or(first), &known)
                .map_err(|why| invalid(msg!("{0}'s option {1}", name, why)))?;
            let Setting { name: option, choices, .. } = settings[at];
            if values.iter().any(|(earlier, _)| *earlier == option) {
                return Err(invalid(msg!("{0} is given twice. Keep one.", option)));
            }
            let value = match choices {
                [] => value.trim(),
                _ => {
                    choices[position(value, choices)
                        .map_err(|why| invalid(Msg::verbatim(option).then(why)))?]
                }
            };
            values.push((option, value.to_owned()));
        }
        Ok((index, Self { key, values }))
    }

    /// The options that were given, as `(name, value)`.
    pub fn given(&self) -> &[(&'static str, String)] {
        &self.values
    }

    /// An option's value as it was given.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.values.iter().find(|(option, _)| *option == name).map(|(_, value)| value.as_str())
    }

    /// An option that is a whole number within `range`.
    pub fn whole(&self, name: &str, range: RangeInclusive<usize>) -> Result<Option<usize>> {
        let range = *range.start() as u64..=*range.end() as u64;
        self.read(name, |text| Ok(units::whole_in(text, range)? as usize))
    }

    /// An option that is a size.
    pub fn bytes(&self, name: &str) -> Result<Option<u64>> {
        self.read(name, units::bytes)
    }

    /// An option that is a rate.
    pub fn bandwidth(&self, name: &str) -> Result<Option<f64>> {
        self.read(name, units::bandwidth)
    }

    /// An option that is a time.
    pub fn seconds(&self, name: &str) -> Result<Option<f64>> {
        self.read(name, units::seconds)
    }

    /// An option that is a time to really wait for.
    pub fn wait(&self, name: &str) -> Result<Option<f64>> {
        self.read(name, |text| units::wait(text, 0.0))
    }

    /// An option that is the shape of a tensor.
    pub fn shape(&self, name: &str) -> Result<Option<Vec<u64>>> {
        self.read(name, units::axes)
    }

    /// An option that is the lengths of a grid's axes.
    pub fn axes(&self, name: &str) -> Result<Option<Vec<usize>>> {
        self.read(name, |text| match units::axes(text)? {
            axes if axes.contains(&0) => {
                Err(msg!("{0} has an empty axis. Write it like 8x4.", quoted(text)))
            }
            axes => Ok(axes.iter().map(|&axis| axis.min(u32::MAX.into()) as usize).collect()),
        })
    }

    fn read<T>(&self, name: &str, read: impl FnOnce(&str) -> Read<T>) -> Result<Option<T>> {
        let value = self.text(name).map(read).transpose();
        value.map_err(|why| Error::invalid(self.key, Msg::verbatim(name).then(why)))
    }

    /// `name` with these options, as a scenario writes it.
    pub fn spelled(&self, name: &str) -> String {
        spelled(name, &mut self.values.iter().map(|(option, value)| (*option, &**value)))
    }
}

/// The name in `name:option=value,...`, the text after it, and each value with its option, if it names one.
pub(crate) fn split(
    text: &str,
) -> (&str, &str, impl Iterator<Item = (Option<&str>, &str)> + Clone) {
    let (name, rest) = text.split_once(':').unwrap_or((text, ""));
    let pairs = rest.split(',').filter(|pair| !pair.trim().is_empty());
    (
        name,
        rest,
        pairs.map(|pair| {
            pair.split_once('=').map_or((None, pair), |(option, value)| (Some(option), value))
        }),
    )
}

/// The inverse of [`split`].
pub(crate) fn spelled(name: &str, options: &mut dyn Iterator<Item = (&str, &str)>) -> String {
    let pairs: Vec<_> = options.map(|(option, value)| format!("{option}={value}")).collect();
    if pairs.is_empty() { name.to_owned() } else { format!("{name}:{}", pairs.join(",")) }
}

/// The same, with only those of some options that have a value.
pub(crate) fn spelled_with(name: &str, options: &[(&str, Option<String>)]) -> String {
    let mut given = options.iter().filter_map(|(option, value)| Some((*option, value.as_deref()?)));
    spelled(name, &mut given)
}
