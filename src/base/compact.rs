//! Smaller ways to do what the standard library does with large tables, or with much code for each type.
//! Every page downloads this crate before it shows anything.

use lexical_parse_float::FromLexical;
use std::collections::BinaryHeap;

/// As `text.parse::<f64>()`, without its 10 kB of powers of five.
pub fn float(text: &str) -> Option<f64> {
    f64::from_lexical(text.as_bytes()).ok()
}

/// As `(TAU * turns).sin_cos()`, to 15 digits, without the tables that reduce an angle of any size.
pub fn sin_cos(turns: f64) -> (f64, f64) {
    let quarters = (4.0 * turns).round();
    let angle = std::f64::consts::TAU * (turns - quarters / 4.0);
    // The terms of e^(i·angle) go to the cosine and the sine in turn, with the sign of i^n.
    let (mut sums, mut term) = ([0.0; 4], 1.0);
    for n in 0..20 {
        sums[(n + quarters as i64).rem_euclid(4) as usize] += term;
        term *= angle / (n + 1) as f64;
    }
    (sums[1] - sums[3], sums[0] - sums[2])
}

/// As `sort_unstable`, for lists whose sorting takes no time that matters.
pub fn sort<T: Ord>(items: &mut Vec<T>) {
    *items = BinaryHeap::from(std::mem::take(items)).into_sorted_vec();
}
