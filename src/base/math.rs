//! Small functions that algorithms, topologies and inputs share.

/// ⌈log₂ n⌉.
pub(crate) fn log2_up(n: usize) -> usize {
    n.next_power_of_two().ilog2() as usize
}

/// (n−1)/n: all of a vector but one of its n chunks.
pub(crate) fn all_but_one(n: usize) -> f64 {
    (n - 1) as f64 / n as f64
}

/// Well-mixed bits that are the same on every machine.
pub(crate) fn hash(seed: u32, rank: u32, index: u32) -> u32 {
    let mut bits = seed
        .wrapping_add(rank.wrapping_mul(0x9e37_79b1))
        .wrapping_add(index.wrapping_mul(0x85eb_ca77));
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// The greatest common divisor.
pub(crate) fn common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}
