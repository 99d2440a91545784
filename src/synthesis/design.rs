//! Decides how many trees and segments suit a network and a size.

use super::messages::transfers;
use super::packing::{Costs, Packer, Packing};
use super::sequencing::sequenced;
use super::streaming::{Streams, streamed};
use super::ways::{Way, Ways};
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::base::limits;
use crate::network::{Budget, Limits, MILLISECOND};
use crate::schedule::{Collective, Transfers};
use std::sync::Arc;

/// The most chunks of a schedule.
const MOST_CHUNKS: usize = 2048;
/// The most messages, which is what an export holds.
const MOST_MESSAGES: usize = limits::OPERATIONS / 2;
/// The most trees where messages are put in sequence, and where they stream. Many streams are slow to simulate.
const MOST_TREES: [usize; 2] = [256, 32];
/// Sequenced trees times their ways stay below this, since each tree looks at every way.
const MOST_CHOICES: usize = 1 << 20;
/// Streams that are slow to simulate have long steps, and stay well within this factor of their estimate.
const MARGIN: f64 = 1.6;
/// No more numbers of trees or chunks are tried after this much work, for every 64 ranks.
const FOR_TRYING: u64 = 250 * MILLISECOND;

/// A schedule that may be the one.
pub struct Candidate {
    pub transfers: Arc<Transfers>,
    /// The time that it is expected to take.
    pub seconds: f64,
    /// A time that it cannot exceed, where that is known.
    pub at_most: Option<f64>,
}

pub struct Designer<'a> {
    setup: &'a Setup,
    limits: &'a Limits,
    /// All ways, if some of them share links.
    shared: Option<Ways>,
    /// Ways that share none, if they join all ranks.
    apart: Option<Ways>,
}

impl<'a> Designer<'a> {
    pub fn new(setup: &'a Setup, limits: &'a Limits, ways: Ways) -> Self {
        let apart = ways.apart();
        let is_shared = apart.as_ref().is_none_or(|apart| apart.all.len() < ways.all.len());
        Self { setup, limits, shared: is_shared.then_some(ways), apart }
    }

    /// The schedule that is expected to be fastest.
    pub fn best(&self, budget: &mut Budget) -> Result<Option<Candidate>> {
        let apart = self.apart.as_ref().map(|ways| self.best_sequence(ways, budget)).transpose()?;
        let shared = self.shared.as_ref().map(|ways| self.best_stream(ways, budget)).transpose()?;
        Ok(faster(apart.flatten(), shared.flatten()))
    }

    /// The same with a given number of trees and of segments.
    pub fn with(&self, cut: [usize; 2], budget: &mut Budget) -> Result<Option<Candidate>> {
        let apart = self.apart.as_ref().map(|ways| self.sequence(ways, cut, budget)).transpose()?;
        let stream = |ways| {
            let packing = self.packed(ways, &self.hope(ways, cut[0]), cut[1], budget);
            packing.map(|packing| self.stream(ways, &packing, cut[1]))
        };
        Ok(faster(apart, self.shared.as_ref().map(stream).transpose()?))
    }

    /// Trees come in multiples of this, since each block needs one at its own rank.
    pub fn blocks(&self) -> usize {
        if self.setup.collective == Collective::Allreduce { 1 } else { self.setup.ranks }
    }

    /// Whether trees have a way up, and a way down.
    fn halves(&self) -> [bool; 2] {
        [Collective::Allgather, Collective::ReduceScatter]
            .map(|without| self.setup.collective != without)
    }

    fn count_of_halves(&self) -> usize {
        self.halves().into_iter().map(usize::from).sum()
    }

    /// They are spread evenly, and in the order of the blocks.
    fn roots(&self, trees: usize) -> Vec<usize> {
        (0..trees).map(|tree| (2 * tree + 1) * self.setup.ranks / (2 * trees)).collect()
    }

    fn allowance(&self) -> u64 {
        FOR_TRYING * self.setup.ranks.div_ceil(64) as u64
    }

    fn most_chunks(&self) -> usize {
        let ranks = self.setup.ranks;
        let most = MOST_MESSAGES / (self.count_of_halves() * (ranks - 1));
        (self.setup.elements.min(most.min(MOST_CHUNKS) as u64) as usize).max(self.blocks())
    }

    /// More chunks leave less idle time at both ends, and cost more start-ups. It doubles or halves them while that pays.
    fn best_sequence(&self, ways: &Ways, budget: &mut Budget) -> Result<Option<Candidate>> {
        let (setup, most, blocks) = (self.setup, self.most_chunks(), self.blocks());
        let mean =
            |of: fn(&Way) -> f64| ways.all.iter().map(of).sum::<f64>() / ways.all.len() as f64;
        let delay = setup.hardware.alpha + mean(|way| way.latency);
        let (whole, degree) =
            (setup.bytes() as f64 * mean(|way| way.pace), ways.all.len() / setup.ranks);
        let mut chunks =
            ((whole / delay * 1.5 * degree as f64).sqrt() as usize).clamp(blocks, most);
        let (bound, before) = (self.limits.seconds(setup), budget.spent);
        let (mut best, mut tried) = (None::<Candidate>, Vec::new());
        loop {
            let segments = chunks.div_ceil(MOST_TREES[0].min(MOST_CHOICES / ways.all.len()).max(1));
            let cut = match chunks / segments / blocks * blocks {
                0 => [blocks, chunks / blocks],
                trees => [trees, chunks / trees],
            };
            if tried.contains(&cut) || budget.spent - before > self.allowance() {
                return Ok(best);
            }
            tried.push(cut);
            let own = self.sequence(ways, cut, budget)?;
            if best.as_ref().is_some_and(|best| best.seconds <= own.seconds) {
                return Ok(best);
            }
            let (lost, to_startups) = (own.seconds / bound - 1.0, delay * chunks as f64 / whole);
            chunks = match lost {
                ..0.02 => chunks,
                _ if lost > 2.0 * to_startups => chunks * 2,
                _ => chunks / 2,
            }
            .clamp(blocks, most);
            best = Some(own);
        }
    }

    fn sequence(
        &self,
        ways: &Ways,
        [trees, segments]: [usize; 2],
        budget: &mut Budget,
    ) -> Result<Candidate> {
        let (setup, hardware, chunks) = (self.setup, self.setup.hardware, trees * segments);
        let bytes = setup.bytes() as f64 / chunks as f64;
        let costs = Costs {
            bytes,
            idle: Some(hardware.alpha),
            gamma: hardware.gamma,
            per_level: 1.0 / chunks as f64,
        };
        let (least, effort) = (self.limits.seconds(setup) / segments as f64, [attempts(trees), 6]);
        let packing = Packer::new(ways, self.halves(), costs).pack(
            &self.roots(trees),
            least,
            effort,
            budget,
        )?;
        let (messages, seconds) =
            sequenced(ways, (&packing.trees, segments), (bytes, hardware), budget)?;
        Ok(Candidate {
            transfers: transfers(setup.ranks, [trees, segments], &messages),
            seconds,
            at_most: None,
        })
    }

    /// Whole trees fill the tightest links better in some numbers than in others, so the most hopeful are tried first.
    fn best_stream(&self, ways: &Ways, budget: &mut Budget) -> Result<Option<Candidate>> {
        let (most, blocks) = (self.most_chunks(), self.blocks());
        let counts = (blocks..=most.min(MOST_TREES[1]).max(blocks)).step_by(blocks);
        let mut hopes: Vec<_> = counts.map(|trees| self.hope(ways, trees)).collect();
        let (mut best, before) = (None::<(f64, usize, Packing)>, budget.spent);
        while let Some((at, (hope, segments))) =
            (hopes.iter().map(|hope| hope.best_cut(most)).enumerate())
                .min_by(|one, other| one.1.0.total_cmp(&other.1.0))
        {
            if best
                .as_ref()
                .is_some_and(|best| best.0 <= hope || budget.spent - before > self.allowance())
            {
                break;
            }
            let hope = hopes.swap_remove(at);
            let packing = self.packed(ways, &hope, segments, budget)?;
            let found = hope.with(ways, &packing);
            let (score, segments) = found.best_cut(most);
            for other in &mut hopes {
                other.crowd = found.crowd * other.trees / found.trees;
                // What is as tight as a fit that failed is unlikely to fit either.
                if found.load > 1.02 * hope.load && other.load < 1.001 * hope.load {
                    other.load += other.alone / 2.0;
                }
            }
            if best.as_ref().is_none_or(|best| score < best.0) {
                best = Some((score, segments, packing));
            }
        }
        Ok(best.map(|(_, segments, packing)| self.stream(ways, &packing, segments)))
    }

    /// The best that some number of trees can be.
    fn hope(&self, ways: &Ways, trees: usize) -> Streams {
        let (setup, halves, alpha) =
            (self.setup, self.count_of_halves(), self.setup.hardware.alpha);
        Streams {
            trees,
            ways: halves * (setup.ranks - 1),
            load: self.limits.in_parts(setup, trees),
            alone: setup.bytes() as f64 / trees as f64 * self.limits.pace_of_a_link(),
            depth: (setup.ranks.ilog2() as usize + 2) * halves * 2 / 3,
            delay: alpha + ways.all.iter().fold(0.0, |most, way| way.latency.max(most)),
            turns: if setup.gpu.is_some() { 0.0 } else { 1.5 * (halves * trees) as f64 * alpha },
            crowd: trees * halves * setup.ranks,
        }
    }

    /// Trees for streams. Their load is that of all segments.
    fn packed(
        &self,
        ways: &Ways,
        hope: &Streams,
        segments: usize,
        budget: &mut Budget,
    ) -> Result<Packing> {
        let (bytes, gamma) =
            (self.setup.bytes() as f64 / hope.trees as f64, self.setup.hardware.gamma);
        let costs = Costs { bytes, idle: None, gamma, per_level: hope.filling() / segments as f64 };
        let (roots, effort) = (self.roots(hope.trees), [attempts(hope.trees), 16]);
        Packer::new(ways, self.halves(), costs).pack(&roots, hope.load, effort, budget)
    }

    fn stream(&self, ways: &Ways, packing: &Packing, segments: usize) -> Candidate {
        let (setup, trees) = (self.setup, packing.trees.len());
        let streams = self.hope(ways, trees).with(ways, packing);
        let transfers =
            transfers(setup.ranks, [trees, segments], &streamed(ways, &packing.trees, segments));
        // At worst a message has the longest chunk, is last at both its ports, and then last to be combined.
        let turns = (2 * transfers.busiest[0] / segments) as f64 * setup.hardware.alpha;
        let longest = setup.elements.div_ceil(transfers.chunks() as u64) as f64 * trees as f64
            / setup.elements as f64;
        let work = if setup.hardware.gamma > 0.0 { 2.0 } else { 1.0 } * packing.load * longest;
        let (worst, seconds) =
            ((work + streams.delay + turns) * transfers.ticks as f64, streams.seconds(segments));
        let is_trusted = streams.sharing(segments) > 0.05
            && setup.hardware.gamma == 0.0
            && setup.buffered.is_none();
        let steps = if is_trusted { worst.min(MARGIN * seconds) } else { worst };
        Candidate { transfers, seconds, at_most: Some(self.limits.last_start(setup) + steps) }
    }
}

/// Few trees are quick to pack, and hard to fit.
fn attempts(trees: usize) -> usize {
    (48 / trees).clamp(1, 8)
}

fn faster(one: Option<Candidate>, other: Option<Candidate>) -> Option<Candidate> {
    one.into_iter().chain(other).min_by(|one, other| one.seconds.total_cmp(&other.seconds))
}
