//! The messages as arrows, bundled where there are too many to tell apart.

use super::Grain;
use super::lineage::{Lineage, Message};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// A step in which all ranks send one or two distances round is that of a ring.
const MOST_TURNS: usize = 2;

/// One message, or the mean of some that run side by side.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Arrow {
    /// The sender and the receiver.
    pub ends: (f32, f32),
    /// The middle of the chunks that it leaves, and of those that it reaches.
    pub chunks: (f32, f32),
    /// When it sets out and when it arrives.
    pub span: (f64, f64),
    /// Its first and its last step, from 0.
    pub ticks: (usize, usize),
    /// What becomes of it.
    pub fate: Fate,
    /// Whether it goes round the end of the ranks, in a step in which all ranks send the same way round.
    pub wraps: bool,
    /// The number of arrows that it stands for.
    pub count: u32,
}

/// What the receiver does with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Fate {
    /// It is combined with what is there.
    Combines,
    /// It replaces what is there.
    Overwrites,
    /// It is never received.
    Unreceived,
}

/// `spans` has the times of each message. Arrows in modelled time bend at each column, since ranks can wait.
pub fn arrows(
    lineage: &Lineage,
    ranks: usize,
    spans: &[(f64, f64)],
    grain: Grain,
    is_timed: bool,
) -> Vec<Arrow> {
    let shift = |message: &Message| message.to as isize - message.from as isize;
    // The distances round the ranks that each step's messages go, as far as there are few.
    let (ranks, mut turns) = (ranks as isize, FxHashMap::<usize, Vec<isize>>::default());
    let mut sent = FxHashMap::<usize, isize>::default();
    for message in &lineage.messages {
        *sent.entry(message.tick).or_default() += 1;
        let (known, turn) =
            (turns.entry(message.tick).or_default(), shift(message).rem_euclid(ranks));
        known.extend((known.len() <= MOST_TURNS && !known.contains(&turn)).then_some(turn));
    }
    let arrow = |at: usize| {
        let message = &lineage.messages[at];
        let (reaches, fate) = match message.receipt {
            None => (message.leaves, Fate::Unreceived),
            Some((chunk, true)) => (chunk, Fate::Combines),
            Some((chunk, false)) => (chunk, Fate::Overwrites),
        };
        Arrow {
            ends: (message.from as f32, message.to as f32),
            chunks: (message.leaves, reaches),
            span: spans[at],
            ticks: (message.tick, message.tick),
            fate,
            wraps: shift(message).abs() * 2 > ranks
                && turns[&message.tick].len() <= MOST_TURNS
                && sent[&message.tick] >= ranks,
            count: 1,
        }
    };
    let single = lineage.in_step_order().into_iter().map(arrow);
    match grain {
        Grain { ranks: 1, steps: 1 } => single.collect(),
        _ => bundles(strands(single, if is_timed { grain.steps } else { usize::MAX }), grain),
    }
}

/// A message that goes straight on from where another arrived a step earlier lengthens that one's arrow.
fn strands(arrows: impl Iterator<Item = Arrow>, longest: usize) -> Vec<Arrow> {
    let (mut strands, mut open) = (Vec::<Arrow>::new(), FxHashMap::<_, Vec<usize>>::default());
    for arrow @ Arrow { ends: (from, to), ticks: (tick, _), fate, .. } in arrows {
        let key = |tick: usize, at: f32| (tick, at as u32, (to - from) as i32, fate);
        let earlier =
            open.get_mut(&key(tick, from)).filter(|_| tick % longest > 0).and_then(Vec::pop);
        let at = earlier.unwrap_or_else(|| {
            strands.push(arrow);
            strands.len() - 1
        });
        (strands[at].ends.1, strands[at].span.1, strands[at].ticks.1) = (to, arrow.span.1, tick);
        open.entry(key(tick + 1, to)).or_default().push(at);
    }
    strands
}

fn bundles(strands: Vec<Arrow>, Grain { ranks, steps }: Grain) -> Vec<Arrow> {
    let (mut bundles, mut places) = (Vec::<Arrow>::new(), FxHashMap::default());
    for strand @ Arrow { ends: (from, to), ticks: (first, last), fate, .. } in strands {
        let rows = (to - from).abs() as usize / (last + 1 - first) / ranks;
        // Where each rank has a row of its own, a line must end on one.
        let end = if ranks == 1 { to as usize } else { 0 };
        let key = (first / steps, end, from as usize / ranks, to > from, rows, fate);
        let at = *places.entry(key).or_insert_with(|| {
            bundles.push(Arrow { count: 0, ..strand });
            bundles.len() - 1
        });
        let Arrow { ends, span, ticks, count, .. } = &mut bundles[at];
        *count += 1;
        let share = 1.0 / f64::from(*count);
        *ends = (ends.0 + (from - ends.0) * share as f32, ends.1 + (to - ends.1) * share as f32);
        *span =
            (span.0 + (strand.span.0 - span.0) * share, span.1 + (strand.span.1 - span.1) * share);
        *ticks = (ticks.0.min(first), ticks.1.max(last));
    }
    bundles
}
