//! Puts each participant's steps on one clock, so that no message arrives before it is sent.

use super::script::{Entry, Operation, Script};
use crate::base::Hardware;
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::table::{Queues, key};
use crate::cost::follow;
use crate::schedule::{ExplicitSchedule, Layout, Source, Span, Step};
use std::sync::Arc;

/// Looks at a step or one of its messages that arranging may take: under a second's worth.
const MAX_WORK: usize = 60_000_000;
/// Later changes of phase go unnamed.
const MAX_PHASES: usize = 128;
const MAX_NAME_LENGTH: usize = 40;

/// A script on the step clock.
pub struct Arranged {
    /// The schedule.
    pub explicit_schedule: ExplicitSchedule,
    /// The tick of each participant's each step.
    pub ticks: Vec<Vec<usize>>,
    /// For each participant's each step, the send that each write receives.
    pub senders: Vec<Vec<Vec<Option<Operation>>>>,
}

impl Arranged {
    /// The same with its critical paths, which a cost needs and a proof does not.
    #[must_use]
    pub fn timed(mut self) -> Self {
        self.explicit_schedule.critical = critical(&self.explicit_schedule);
        self
    }
}

/// A step among those of all participants.
#[derive(Default)]
struct Node {
    lane: usize,
    earliest: Option<usize>,
    after: Vec<usize>,
    senders: Vec<usize>,
    receivers: Vec<usize>,
}

pub fn arrange(script: &Script) -> Result<Arranged> {
    let participants = script.participants();
    let entries = || participants.iter().flat_map(|own| own.iter());
    let width = entries().map(|entry| entry.step.lane + 1).max().unwrap_or(1);
    let firsts: Vec<usize> = participants
        .iter()
        .scan(0, |next, own| Some(std::mem::replace(next, *next + own.len())))
        .collect();
    let senders = senders(&participants);
    let mut nodes: Vec<Node> = entries().map(|_| Node::default()).collect();
    for (participant, own) in participants.iter().enumerate() {
        for (position, entry) in own.iter().enumerate() {
            let id = firsts[participant] + position;
            (nodes[id].lane, nodes[id].earliest) =
                (participant * width + entry.step.lane, entry.at);
            nodes[id].after = entry.after.iter().map(|other| firsts[participant] + other).collect();
            for send in senders[participant][position].iter().flatten() {
                nodes[id].senders.push(firsts[send.participant] + send.entry);
                nodes[firsts[send.participant] + send.entry].receivers.push(id);
            }
        }
    }
    let all_ticks = clock(&nodes, participants.len() * width)?;
    let ticks: Vec<Vec<usize>> = firsts
        .iter()
        .zip(&participants)
        .map(|(&first, own)| all_ticks[first..][..own.len()].to_vec())
        .collect();
    let mut lanes = vec![Vec::new(); participants.len() * width];
    for ((entry, node), &tick) in entries().zip(&nodes).zip(&all_ticks) {
        let after = node.after.iter().map(|&other| (nodes[other].lane % width, all_ticks[other]));
        lanes[node.lane].push(Step { tick, after: after.collect(), ..entry.step.clone() });
    }
    let length = |span: &Span| span.ranges.iter().map(ExactSizeIterator::len).sum::<usize>();
    let sent = entries()
        .flat_map(|entry| &entry.step.sends)
        .map(|send| length(&send.span) as u64)
        .sum::<u64>();
    let written =
        entries().flat_map(|entry| &entry.step.writes).map(|write| length(&write.span) as u64);
    let in_flight = sent.div_ceil(script.chunks() as u64 * participants.len() as u64);
    let explicit_schedule = ExplicitSchedule {
        ranks: script.ranks.len(),
        on_switches: script.helpers.iter().map(|helper| helper.0).collect(),
        rules: script.rules.clone(),
        count: script.count,
        first_group: script.first_group,
        cut_axis: script.cut_axis,
        sends_empty: script.sends_empty,
        equal_chunks: script.equal_chunks,
        critical: [0; 3],
        vectors: entries().map(Entry::buffers).max().unwrap_or(1) + in_flight as usize,
        messages: entries().map(|entry| entry.step.sends.len()).sum(),
        chunks_moved: (sent + written.sum::<u64>()).min(1 << 30) as usize,
        phases: phases(&participants, &ticks),
        lanes,
    };
    Ok(Arranged { explicit_schedule, ticks, senders })
}

/// Pairs messages first in, first out per sender, receiver and tag.
fn senders(participants: &[&[Entry]]) -> Vec<Vec<Vec<Option<Operation>>>> {
    let mut sends = Queues::default();
    for (participant, own) in participants.iter().enumerate() {
        for (entry, Entry { step, .. }) in own.iter().enumerate() {
            for (index, send) in step.sends.iter().enumerate() {
                sends.push(
                    key(participant, send.to, send.tag),
                    Operation { participant, entry, index },
                );
            }
        }
    }
    let mut sender = |to: usize, source: &Source| match *source {
        Source::Message { from, tag } => sends.pop(key(from, to, tag)),
        Source::Local(_) => None,
    };
    let mut senders = vec![Vec::new(); participants.len()];
    for (to, own) in participants.iter().enumerate() {
        for entry in *own {
            senders[to]
                .push(entry.step.writes.iter().map(|write| sender(to, &write.source)).collect());
        }
    }
    senders
}

/// Each step's tick. Both ends of a message share one where that is possible, as it draws best.
fn clock(nodes: &[Node], lanes: usize) -> Result<Vec<usize>> {
    const UNPLACED: usize = usize::MAX;
    let mut waiting = vec![Vec::new(); lanes];
    nodes.iter().enumerate().rev().for_each(|(id, node)| waiting[node.lane].push(id));
    let (mut ticks, mut is_chosen) = (vec![UNPLACED; nodes.len()], vec![false; nodes.len()]);
    let mut work = 0;
    for tick in 0.. {
        waiting.retain(|lane| !lane.is_empty());
        let heads: Vec<usize> = waiting.iter().filter_map(|lane| lane.last().copied()).collect();
        let ends = |&id: &usize| {
            1 + nodes[id].after.len() + nodes[id].senders.len() + nodes[id].receivers.len()
        };
        work += lanes + heads.iter().map(ends).sum::<usize>();
        if heads.is_empty() {
            break;
        } else if work > MAX_WORK {
            return Err(Error::limit(
                "schedule",
                msg!(
                    "it has too many steps for so many ranks and lanes: working out the step clock exceeds the limit."
                ),
            ));
        }
        let is_due = |id: usize| nodes[id].earliest.is_none_or(|at| at <= tick);
        for prefers_together in [true, false] {
            for &id in &heads {
                is_chosen[id] =
                    is_due(id) && nodes[id].after.iter().all(|&other| ticks[other] < tick);
            }
            let mut to_check = heads.clone();
            while let Some(id) = to_check.pop() {
                let node = &nodes[id];
                let is_there = |&other: &usize| is_chosen[other] || ticks[other] != UNPLACED;
                let waits_for_receivers = prefers_together && node.earliest.is_none();
                if is_chosen[id]
                    && !(node.senders.iter().all(is_there)
                        && (!waits_for_receivers || node.receivers.iter().all(is_there)))
                {
                    is_chosen[id] = false;
                    to_check.extend(node.senders.iter().chain(&node.receivers));
                    work += 8 * ends(&id);
                }
                work += if is_chosen[id] { ends(&id) } else { 0 };
                if work > MAX_WORK {
                    break;
                }
            }
            if heads.iter().any(|&id| is_chosen[id]) {
                break;
            }
        }
        // In a deadlock all go on, so that the proof can name the circle.
        let is_stuck = heads.iter().all(|&id| is_due(id) && !is_chosen[id]);
        for (lane, &id) in waiting.iter_mut().zip(&heads) {
            if std::mem::take(&mut is_chosen[id]) || is_stuck {
                ticks[id] = tick;
                lane.pop();
            }
        }
    }
    Ok(ticks)
}

/// A tick is in the phase of the first participant that acts in it.
fn phases(participants: &[&[Entry]], ticks: &[Vec<usize>]) -> Vec<(Msg, usize)> {
    let mut names = vec![None; ticks.iter().flatten().max().map_or(0, |last| last + 1)];
    for (own, ticks) in participants.iter().zip(ticks) {
        let mut name = "exchange";
        for (entry, &tick) in own.iter().zip(ticks) {
            name = entry.phase.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or(name);
            names[tick].get_or_insert(name);
        }
    }
    let mut phases: Vec<(&str, usize)> = Vec::new();
    for name in names {
        let is_full = phases.len() == MAX_PHASES;
        match phases.last_mut() {
            Some((last, ticks)) if is_full || name.is_none_or(|name| name == *last) => *ticks += 1,
            _ => phases.push((name.unwrap_or("waiting"), 1)),
        }
    }
    let plain = |name: &str| {
        name.trim()
            .chars()
            .take(MAX_NAME_LENGTH)
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect::<String>()
    };
    // The playground's own names are translated, and a user's stay as they are.
    let named = |name| match name {
        "exchange" => msg!("exchange"),
        "waiting" => msg!("waiting"),
        "output" => msg!("output"),
        _ => Msg::verbatim(plain(name)),
    };
    phases.into_iter().map(|(name, ticks)| (named(name), ticks)).collect()
}

/// Times it three times, with only start-ups, only transfers and only combining taking any time.
fn critical(explicit_schedule: &ExplicitSchedule) -> [usize; 3] {
    let mut without_headers = explicit_schedule.clone();
    let sends = without_headers.lanes.iter_mut().flatten().flat_map(|step| &mut step.sends);
    sends
        .filter_map(|send| send.span.framing.as_mut())
        .for_each(|framing| framing.overhead.header = 0);
    let schedule = Arc::new(without_headers).schedule();
    let slices = schedule.split.units();
    let layout =
        Layout { split: schedule.split.clone(), slices, slice_elements: 1, element_bytes: 1 };
    [(1.0, f64::INFINITY, 0.0), (0.0, 1.0, 0.0), (0.0, f64::INFINITY, 1.0)].map(
        |(alpha, bandwidth, gamma)| {
            follow(&schedule, &layout, Hardware { alpha, bandwidth, gamma })
                .map_or(0, |timing| timing.seconds.min(2e9) as usize)
        },
    )
}
