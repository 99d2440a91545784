use super::KEYS;
use crate::base::error::{Code, Error, Result};
use crate::base::options::{position, variant};
use crate::base::units::{self, Read};
use crate::base::words::{quoted, suggestion};
use crate::topology::{PRESETS, Preset};
use strum::{VariantArray, VariantNames};

use std::ops::RangeInclusive;

/// A scenario's text by key. A blank value counts as left out.
pub struct Fields<'a> {
    pairs: Vec<(&'a str, &'a str)>,
    preset: Option<&'static Preset>,
}

impl<'a> Fields<'a> {
    pub fn new(pairs: Vec<(&'a str, &'a str)>) -> Result<Self> {
        let known: Vec<_> = KEYS.iter().map(|key| key.name).collect();
        match pairs.iter().find(|(key, _)| !known.contains(key)) {
            None => {
                let (fields, names) =
                    (Self { pairs, preset: None }, PRESETS.iter().map(|preset| preset.name));
                let preset =
                    fields.read("preset", |text| position(text, &Vec::from_iter(names)))?;
                Ok(Self { preset: preset.map(|at| &PRESETS[at]), ..fields })
            }
            Some((key, _)) => Err(Error::new(
                Code::UnknownKey,
                Some(key),
                msg!("{0} is not a scenario key. {1}", quoted(key), suggestion(key, &known)),
            )),
        }
    }

    /// The last value given for `key`, or else the preset's.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        let given = self.pairs.iter().rfind(|(name, _)| *name == key).map(|(_, value)| *value);
        given
            .filter(|value| !value.trim().is_empty())
            .or(self.preset(key).filter(|_| key != "ranks"))
    }

    fn preset(&self, key: &str) -> Option<&'static str> {
        Some(self.preset?.fields.iter().find(|(name, _)| *name == key)?.1)
    }

    pub fn has_preset(&self) -> bool {
        self.preset.is_some()
    }

    /// The preset's ranks, which give way to every key that implies a number of them.
    pub fn preset_ranks(&self) -> Option<u64> {
        self.preset("ranks")?.parse().ok()
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(&str) -> Read<T>) -> Result<Option<T>> {
        self.text(key).map(read).transpose().map_err(|why| Error::invalid(key, why))
    }

    pub fn whole(&self, key: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        self.read(key, |text| units::whole_in(text, range))
    }

    pub fn named<T: Copy + VariantArray + VariantNames>(&self, key: &str) -> Result<Option<T>> {
        self.read(key, variant)
    }
}
