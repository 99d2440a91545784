//! The one kind of hash table, since each further kind adds its own code to the download.

/// Positions by key.
pub type Table = rustc_hash::FxHashMap<u64, u32>;

/// The key of two vertices or participants, and a tag or a card.
pub fn key(from: usize, to: usize, tag: usize) -> u64 {
    (tag as u64) << 48 | (from as u64) << 24 | to as u64
}
