//! Smaller ways to do what the standard library does with large tables, or with much code for each type.
//! Every page downloads this crate before it shows anything.

use lexical_parse_float::FromLexical;
use std::collections::BinaryHeap;

/// As `text.parse::<f64>()`, without its 10 kB of powers of five.
pub fn float(text: &str) -> Option<f64> {
    f64::from_lexical(text.as_bytes()).ok()
}

/// As `sort_unstable`, for lists whose sorting takes no time that matters.
pub fn sort<T: Ord>(items: &mut Vec<T>) {
    *items = BinaryHeap::from(std::mem::take(items)).into_sorted_vec();
}
