//! Decides how many trees and segments suit ways that share no link.

use super::brief::{Brief, Candidate, Effort, blocks};
use super::messages::transfers;
use super::packing::Costs;
use super::sequencing::sequenced;
use super::ways::Way;
use crate::base::error::Result;
use crate::network::Budget;

const MOST_TREES: usize = 256;
/// The trees times the ways stay below this, since each tree looks at every way.
const MOST_CHOICES: usize = 1 << 20;
/// A schedule within this share of the lower bound is not worth another try.
const CLOSE_ENOUGH: f64 = 0.02;
const EFFORT: Effort = Effort { passes: 6, seed: 0 };

/// More chunks leave less idle time at both ends, and cost more start-ups. It doubles or halves them while that pays.
pub fn best(brief: &Brief, budget: &mut Budget) -> Result<Candidate> {
    let (setup, ways, most, blocks) =
        (brief.setup, &brief.ways.all, brief.most_chunks(), blocks(brief.setup));
    let mean = |of: fn(&Way) -> f64| ways.iter().map(of).sum::<f64>() / ways.len() as f64;
    let delay = setup.hardware.alpha + mean(|way| way.latency);
    let (whole, degree) = (setup.bytes() as f64 * mean(|way| way.pace), ways.len() / setup.ranks);
    let cut_into = |chunks: usize| {
        let chunks = chunks.clamp(blocks, most);
        let segments = chunks.div_ceil(MOST_TREES.min(MOST_CHOICES / ways.len()).max(1));
        let trees = (chunks / segments / blocks).max(1) * blocks;
        [trees, chunks / trees]
    };
    let (bound, end) = (brief.limits.seconds(setup), brief.end_of_trying(budget));
    let mut tried = vec![cut_into((whole / delay * 1.5 * degree as f64).sqrt() as usize)];
    let mut best = with(brief, tried[0], budget)?;
    loop {
        let (chunks, lost) = (best.transfers.chunks(), best.seconds / bound - 1.0);
        let to_startups = delay * chunks as f64 / whole;
        let cut = cut_into(if lost > 2.0 * to_startups { chunks * 2 } else { chunks / 2 });
        if lost < CLOSE_ENOUGH || tried.contains(&cut) || budget.spent > end {
            return Ok(best);
        }
        tried.push(cut);
        let other = with(brief, cut, budget)?;
        if other.seconds < best.seconds {
            best = other;
        }
    }
}

/// The schedule with some number of trees and of segments.
pub fn with(
    brief: &Brief,
    [trees, segments]: [usize; 2],
    budget: &mut Budget,
) -> Result<Candidate> {
    let (setup, hardware, chunks) = (brief.setup, brief.setup.hardware, (trees * segments) as f64);
    let bytes = setup.bytes() as f64 / chunks;
    let costs =
        Costs { bytes, idle: Some(hardware.alpha), gamma: hardware.gamma, per_level: 1.0 / chunks };
    let packing = brief.pack(
        trees,
        (costs, brief.limits.seconds(setup) / segments as f64),
        EFFORT,
        budget,
    )?;
    let (messages, seconds) =
        sequenced(&brief.ways, (&packing.trees, segments), (bytes, hardware), budget)?;
    Ok(Candidate {
        transfers: transfers(setup.ranks, [trees, segments], &messages),
        seconds,
        at_most: None,
    })
}
