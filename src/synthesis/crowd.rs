//! How far a change in one stream's rate can spread, which tells how slow streams are to simulate.

use super::packing::Tree;
use super::ways::{Way, Ways};

/// A link that is this many times faster than a way's slowest does not hold it up.
const FAR_FASTER: f64 = 5.0;

/// The largest set of some trees' ways that hold each other up, directly or through others.
#[derive(Clone, Copy, Default)]
pub struct Crowd {
    /// The links on all their routes, for each tree.
    pub hops: f64,
    /// The links that can hold up the average one.
    pub length: f64,
}

impl Crowd {
    pub fn of(ways: &Ways, trees: &[Tree]) -> Self {
        let used = trees.iter().flat_map(|tree| &tree.halves).flatten();
        let used: Vec<&Way> = used.map(|&way| &ways.all[way]).collect();
        let slow_links = |at: usize| {
            let (way, hops) = (used[at], &ways.hops[used[at].hops.clone()]);
            hops.iter().filter(|hop| FAR_FASTER * hop.1 > way.pace).map(|hop| hop.0)
        };
        let mut users = vec![Vec::new(); ways.links];
        (0..used.len()).for_each(|at| slow_links(at).for_each(|link| users[link].push(at)));
        let mut is_found = vec![false; used.len()];
        let sums_from = |first: usize| {
            let (mut waiting, [mut hops, mut slow, mut count]) = (vec![first], [0; 3]);
            while let Some(at) = waiting.pop() {
                if !std::mem::replace(&mut is_found[at], true) {
                    (hops, count) = (hops + used[at].hops.len(), count + 1);
                    for link in slow_links(at) {
                        waiting.append(&mut users[link]);
                        slow += 1;
                    }
                }
            }
            [hops, slow, count]
        };
        let [hops, slow, count] = (0..used.len()).map(sums_from).max().unwrap_or_default();
        Self { hops: hops as f64 / trees.len() as f64, length: slow as f64 / count.max(1) as f64 }
    }
}
