use super::KEYS;
use super::choice::position;
use super::quantity::Read;
use crate::error::{Code, Error, Result};
use crate::named::Named;
use crate::words::{quoted, suggestion};

/// A scenario's text by key. A blank value counts as left out.
pub struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    pub fn new(pairs: Vec<(&'a str, &'a str)>) -> Result<Self> {
        let known: Vec<_> = KEYS.iter().map(|key| key.name).collect();
        match pairs.iter().find(|(key, _)| !known.contains(key)) {
            None => Ok(Self(pairs)),
            Some((key, _)) => Err(Error {
                code: Code::UnknownKey,
                key: Some((*key).to_owned()),
                message: format!(
                    "{} is not a scenario key. {}",
                    quoted(key),
                    suggestion(key, &known)
                ),
            }),
        }
    }

    /// The last value given for `key`.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().rfind(|(name, _)| *name == key)?;
        Some(*value).filter(|value| !value.trim().is_empty())
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(&str) -> Read<T>) -> Result<Option<T>> {
        self.text(key).map(read).transpose().map_err(|why| Error::invalid(key, why))
    }

    pub fn named<T: Named>(&self, key: &str) -> Result<Option<T>> {
        self.read(key, |text| Ok(T::ALL[position(text, T::NAMES)?]))
    }
}
