//! Segments that flow down a tree, or up it, each as soon as it is ready.

use super::Setup;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::options::Setting;
use crate::schedule::{Merge, Phase, Span};
use crate::topology::KaryTree;
use std::ops::Range;

pub const SEGMENTS: Setting = Setting::new(
    "segments",
    static_msg!("the fastest, up to 128 chunks in all"),
    description!("The number of pieces in the pipeline"),
);
pub const SEGMENT: Setting = Setting::new(
    "segment",
    static_msg!("none"),
    description!("The size of a piece, in place of segments"),
);

/// Enough to show that segments follow each other, in all pipelines together.
const FEW_SEGMENTS: usize = 4;

/// The meaning of K in a closed form.
pub fn meaning_of_segments() -> Msg {
    msg!("the segments")
}

pub trait Tree: Copy + 'static {
    fn size(self) -> usize;
    fn height(self) -> usize;
    fn depth(self, rank: usize) -> usize;
    fn parent(self, rank: usize) -> Option<usize>;
    fn children(self, rank: usize) -> impl Iterator<Item = usize>;
}

impl Tree for KaryTree {
    fn size(self) -> usize {
        self.nodes()
    }
    fn height(self) -> usize {
        self.height()
    }
    fn depth(self, rank: usize) -> usize {
        self.depth(rank)
    }
    fn parent(self, rank: usize) -> Option<usize> {
        self.parent(rank)
    }
    fn children(self, rank: usize) -> impl Iterator<Item = usize> {
        self.children(rank)
    }
}

/// The steps from the first segment leaving one end of a tree to the last reaching the other.
pub fn slots(height: usize, segments: usize) -> usize {
    if height == 0 { 0 } else { height + segments - 1 }
}

/// Copies the root's `segments` to all, at a cost of `messages` per step of `share` of the vector each.
pub fn down(tree: impl Tree, segments: Range<usize>, messages: usize, share: f64) -> Phase {
    let (first, count) = (segments.start, segments.len());
    let ticks = slots(tree.height(), count);
    Phase::new(
        msg!("broadcast"),
        ticks,
        (tree.size() as u64 - 1) * count as u64,
        move |rank, tick, step| {
            let segment = |delay: usize| {
                tick.checked_sub(delay)
                    .filter(|&index| index < count)
                    .map(|index| Span::chunk(first + index))
            };
            let depth = tree.depth(rank);
            if let Some(span) = segment(depth) {
                tree.children(rank).for_each(|child| step.send(child, span.clone()));
            }
            if let Some(parent) = tree.parent(rank)
                && let Some(span) = segment(depth - 1)
            {
                step.receive(parent, span, Merge::Overwrite);
            }
        },
    )
    .busy_during(move |rank| tree.depth(rank).saturating_sub(1)..tree.depth(rank) + count)
    .costing(ticks * messages, (ticks * messages) as f64 * share, 0.0)
}

/// The number of segments in each of some `pipelines` that take `height` steps to fill.
pub fn segments(setup: &Setup, pipelines: usize, height: usize) -> Result<usize> {
    let (options, most) = (&setup.options, limits::CHUNKS as usize / pipelines);
    let (bytes, elements) =
        (setup.bytes().div_ceil(pipelines as u64), setup.elements.div_ceil(pipelines as u64));
    let segments = match (options.whole(SEGMENTS.name, 1..=most)?, options.bytes(SEGMENT.name)?) {
        (Some(_), Some(_)) => {
            return Err(Error::conflict("algorithm", msg!("give segments or segment, not both.")));
        }
        (Some(segments), None) => return Ok(segments),
        (None, Some(0)) => 1,
        (None, Some(size)) => bytes.div_ceil(size),
        (None, None) => {
            // More segments fill the pipeline sooner, and each costs a start-up.
            let transfer = bytes as f64 / setup.hardware.bandwidth;
            let best = (height.saturating_sub(1) as f64 * transfer / setup.hardware.alpha).sqrt();
            let chunks = if setup.has_few_segments { FEW_SEGMENTS } else { limits::STAGE_CHUNKS };
            (best.round() as u64).min((chunks / pipelines) as u64)
        }
    };
    let segments = segments.clamp(1, elements.max(1));
    if segments > most as u64 {
        Err(crate::schedule::Split::too_many())
    } else {
        Ok(segments as usize)
    }
}
