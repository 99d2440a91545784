//! What is known of a cluster, and from where.

use serde::Serialize;

/// Where a fact comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Source {
    /// The user gave it.
    Given,
    /// The log says it.
    Log,
    /// A topology file says it.
    File,
    /// Nothing says it.
    Guessed,
}

/// A value with its source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Known<T> {
    pub value: T,
    pub source: Source,
}

impl<T> Known<T> {
    /// The first of some values that there is.
    pub fn first<const N: usize>(claims: [(Option<T>, Source); N]) -> Option<Self> {
        claims.into_iter().find_map(|(value, source)| Some(Self { value: value?, source }))
    }

    pub fn is_guessed(&self) -> bool {
        self.source == Source::Guessed
    }
}

/// One thing that a diagnosis rests on, for a field in which to give or correct it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fact {
    /// The key that gives it.
    #[cfg_attr(
        feature = "typescript",
        ts(type = r#""gpu" | "ranks" | "hosts" | "nics" | "bandwidth" | "fabric""#)
    )]
    pub key: &'static str,
    /// Its value as that key takes it; empty where there is not even a guess.
    pub value: String,
    /// Where it comes from.
    pub source: Source,
    /// Whether the verdict hangs on it.
    pub decides: bool,
}
