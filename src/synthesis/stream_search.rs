//! Decides how many trees and segments suit ways that share links.

use super::brief::{Brief, Candidate, Effort, blocks, halves};
use super::crowd::Crowd;
use super::messages::transfers;
use super::packing::{Costs, Packing};
use super::streaming::{Streams, streamed};
use crate::base::error::Result;
use crate::network::Budget;

const MOST_TREES: usize = 32;
const FEW_TREES: usize = 4;
/// Beyond this factor of the lower bound, it is worth a longer search and a slower simulation to come nearer.
const FAR: f64 = 1.1;
const PASSES: usize = 16;
/// The most times that the best number of trees is packed again.
const RETRIES: u32 = 6;
/// Streams that are slow to simulate have many long steps. From each slowness on, they stay well within this factor of their estimate.
const MARGINS: [(f64, f64); 2] = [(0.5, 1.3), (0.05, 1.6)];

/// Some number of trees at its best number of segments.
#[derive(Clone, Copy)]
struct Design {
    streams: Streams,
    segments: usize,
    score: f64,
}

impl Design {
    fn of(brief: &Brief, streams: Streams) -> Self {
        let (score, segments) = streams.best_cut(brief.most_chunks(), 1.0);
        Self { streams, segments, score }
    }
}

/// Whole trees fill the tightest links better in some numbers than in others, so the most hopeful are tried first.
pub fn best(brief: &Brief, budget: &mut Budget) -> Result<Candidate> {
    let (blocks, start, end) = (blocks(brief.setup), budget.spent, brief.end_of_trying(budget));
    // A few rough trees show how crowded any will be.
    let rough = packed(brief, &hope(brief, 4), 1, Effort { passes: 2, seed: 0 }, budget)?;
    let crowd = Crowd::of(&brief.ways, &rough.trees);
    let counts = (blocks..=brief.most_chunks().min(MOST_TREES).max(blocks)).step_by(blocks);
    // Each has a factor by which it is put back in the queue.
    let mut hopes: Vec<_> = counts
        .map(|trees| (Design::of(brief, Streams { crowd, ..hope(brief, trees) }), 1.0))
        .collect();
    let attempt = |hope: &Design, seed, budget: &mut Budget| -> Result<_> {
        let packing =
            packed(brief, &hope.streams, hope.segments, Effort { passes: PASSES, seed }, budget)?;
        Ok((Design::of(brief, hope.streams.with(&brief.ways, &packing)), packing, *hope))
    };
    let next = |hopes: &mut Vec<(Design, f64)>, budget: &mut Budget| -> Result<_> {
        let at = (0..hopes.len()).min_by_key(|&at| (hopes[at].0.score * hopes[at].1).to_bits());
        let hope = hopes.remove(at.unwrap_or(0)).0;
        let found = attempt(&hope, 0, budget)?;
        // More trees are unlikely to fit as tightly where these did not.
        for (other, doubt) in hopes.iter_mut().filter(|_| found.1.load > 1.02 * hope.streams.load) {
            if other.streams.trees > hope.streams.trees
                && other.streams.load < 1.001 * hope.streams.load
            {
                *doubt *= 1.02;
            }
        }
        Ok(found)
    };
    // A few trees are quick to pack and seldom far off, so the best such number goes first.
    let few = hopes.iter_mut().take(FEW_TREES).skip(1).min_by_key(|(hope, _)| hope.score.to_bits());
    few.into_iter().for_each(|(_, doubt)| *doubt = 0.0);
    let (mut best, mut seeds) = (next(&mut hopes, budget)?, 1..=RETRIES);
    let is_far = |design: &Design| design.score > FAR * brief.limits.seconds(brief.setup);
    while budget.spent < end + if is_far(&best.0) && !hopes.is_empty() { end - start } else { 0 } {
        hopes.retain(|(hope, _)| hope.score < best.0.score);
        // With no hope left, other trees of the best number may still be shallower.
        let other = match hopes.is_empty().then(|| seeds.next()) {
            None => next(&mut hopes, budget)?,
            Some(Some(seed)) => attempt(&best.2, seed, budget)?,
            Some(None) => break,
        };
        if other.0.score < best.0.score {
            best = other;
        }
    }
    let (_, segments) =
        best.0.streams.best_cut(brief.most_chunks(), if is_far(&best.0) { 0.3 } else { 1.0 });
    Ok(candidate(brief, (&best.0.streams, &best.1), segments))
}

/// The schedule with some number of trees and of segments.
pub fn with(
    brief: &Brief,
    [trees, segments]: [usize; 2],
    budget: &mut Budget,
) -> Result<Candidate> {
    let hope = hope(brief, trees);
    let packing = packed(brief, &hope, segments, Effort { passes: PASSES, seed: 0 }, budget)?;
    Ok(candidate(brief, (&hope.with(&brief.ways, &packing), &packing), segments))
}

/// The best that some number of trees can be.
fn hope(Brief { setup, limits, ways }: &Brief, trees: usize) -> Streams {
    let (halves, alpha) = (halves(setup), setup.hardware.alpha);
    Streams {
        trees,
        ways: halves * (setup.ranks - 1),
        load: limits.in_parts(setup, trees),
        alone: setup.bytes() as f64 / trees as f64 * limits.pace_of_a_link(),
        depth: (setup.ranks.ilog2() as usize + 2) * halves * 2 / 3,
        delay: alpha + ways.all.iter().fold(0.0, |most, way| way.latency.max(most)),
        turns: if setup.gpu.is_some() { 0.0 } else { 1.5 * (halves * trees) as f64 * alpha },
        crowd: Crowd::default(),
    }
}

/// Their load is that of all segments.
fn packed(
    brief: &Brief,
    hope: &Streams,
    segments: usize,
    effort: Effort,
    budget: &mut Budget,
) -> Result<Packing> {
    let (bytes, gamma) =
        (brief.setup.bytes() as f64 / hope.trees as f64, brief.setup.hardware.gamma);
    let costs = Costs { bytes, idle: None, gamma, per_level: hope.filling() / segments as f64 };
    brief.pack(hope.trees, (costs, hope.load), effort, budget)
}

fn candidate(
    brief: &Brief,
    (streams, packing): (&Streams, &Packing),
    segments: usize,
) -> Candidate {
    let (setup, trees, seconds) = (brief.setup, streams.trees, streams.seconds(segments));
    let transfers =
        transfers(setup.ranks, [trees, segments], &streamed(&brief.ways, &packing.trees, segments));
    // At worst a message has the longest chunk, is last at both its ports, and then last to be combined.
    let turns = (2 * transfers.busiest[0] / segments) as f64 * setup.hardware.alpha;
    let longest = setup.elements.div_ceil(transfers.chunks() as u64) as f64 * trees as f64
        / setup.elements as f64;
    let work = if setup.hardware.gamma > 0.0 { 2.0 } else { 1.0 } * packing.load * longest;
    let worst = (work + streams.delay + turns) * transfers.ticks as f64;
    let is_plain = setup.hardware.gamma == 0.0 && setup.buffered.is_none();
    let margin = MARGINS.iter().find(|&&(least, _)| is_plain && streams.slowness(segments) > least);
    let steps = margin.map_or(worst, |&(_, factor)| worst.min(factor * seconds));
    Candidate { transfers, seconds, at_most: Some(brief.limits.last_start(setup) + steps) }
}
