use crate::algorithms::{ALGORITHMS, Algorithm};
use crate::scenario::{KEYS, Setting};
use crate::topology::{Generator, TOPOLOGIES};
use serde::Serialize;

/// Everything that a scenario can name. Controls and help texts are made from it.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Catalogue {
    /// The algorithms.
    pub algorithms: &'static [&'static Algorithm],
    /// The topology generators.
    pub topologies: &'static [&'static Generator],
    /// The keys of a scenario.
    pub keys: &'static [Setting],
}

/// Lists the algorithms, topologies and keys.
pub fn catalogue() -> Catalogue {
    Catalogue { algorithms: ALGORITHMS, topologies: TOPOLOGIES, keys: KEYS }
}
