//! Where what one chunk holds has come from, and where it goes.

use super::lineage::Lineage;
use crate::algorithms::{Plan, Setup};
use crate::base::error::{Error, Result};
use crate::cost::TimeModel;
use crate::network::Timetable;
use serde::{Deserialize, Serialize};

/// A chunk of a participant after some steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Spot {
    /// Whose chunk it is.
    pub participant: usize,
    /// The chunk. Those of the scratch buffers are numbered on from the data's.
    pub chunk: usize,
    /// The steps that are done.
    pub step: usize,
}

/// A message that carries some of what is traced.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Leg {
    /// The sender's chunk, before the step in which it is sent.
    pub from: Spot,
    /// The receiver's chunk, once it is written.
    pub to: Spot,
    /// When it sets out and when it arrives, on the clock of the [`Pattern`](super::Pattern).
    pub span: (f64, f64),
    /// The vertices on its way.
    pub route: Vec<usize>,
    /// The NIC that it takes on each hop.
    pub nics: Vec<usize>,
    /// Whether the receiver combines it, rather than overwriting.
    pub combines: bool,
    /// Whether it leads on from the traced chunk, rather than to it.
    pub is_onward: bool,
}

/// Some of what is traced, at rest in one chunk.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stay {
    /// The chunk, once it has been written.
    pub first: Spot,
    /// The last step after which it is still needed there.
    pub last: usize,
    /// Whether it was made from the traced chunk, rather than goes into it.
    pub is_onward: bool,
}

/// The past and the future of one chunk's contents.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Trace {
    /// The chunk: the nearest to the one that was asked for.
    pub spot: Spot,
    /// The number of chunks in a buffer.
    pub chunks: usize,
    /// The number of participants.
    pub participants: usize,
    /// One digit per rank: how many times its contribution is in the chunk, up to 9.
    pub slots: String,
    /// The messages, in the order of their steps.
    pub legs: Vec<Leg>,
    /// Where some of it rests.
    pub stays: Vec<Stay>,
    /// The number of ranks whose result has it.
    pub reached: usize,
}

impl Trace {
    /// Traces a chunk through a run of `plan`, on the step clock or else in a model's time.
    pub fn of(setup: &Setup, plan: &Plan, asked: Spot, model: Option<TimeModel>) -> Result<Self> {
        let (lineage, schedule) = (Lineage::of(setup, plan)?, &plan.schedule);
        let (versions, steps, chunks) =
            (&lineage.versions, schedule.ticks(), schedule.split.chunks());
        let step = asked.step.min(steps);
        let distance = |&at: &usize| {
            let version = &versions[at];
            let participant = asked.participant.abs_diff(version.participant as usize);
            (participant, asked.chunk.abs_diff(version.place as usize), usize::MAX - at)
        };
        let chosen = ((0..versions.len()).filter(|&at| versions[at].since as usize <= step))
            .min_by_key(distance)
            .ok_or_else(|| Error::invalid("trace", msg!("there are no elements to follow.")))?;
        let spot_of = |at: usize, step: usize| Spot {
            participant: versions[at].participant as usize,
            chunk: versions[at].place as usize,
            step,
        };

        // How many times each version is in the chosen one, and whether the chosen one is in it.
        let (mut times, mut is_onward) = (vec![0u8; versions.len()], vec![false; versions.len()]);
        (times[chosen], is_onward[chosen]) = (1, true);
        for at in (0..=chosen).rev() {
            versions[at]
                .parents()
                .for_each(|parent| times[parent] = (times[parent] + times[at]).min(9));
        }
        for at in chosen + 1..versions.len() {
            is_onward[at] = versions[at].parents().any(|parent| is_onward[parent]);
        }

        let timetable = model.map(|model| Timetable::of(setup, plan, model)).transpose()?;
        let (fabric, spans) = (setup.fabric(schedule)?, lineage.spans(timetable.as_ref()));
        let (mut slots, mut legs) = (vec![0u8; schedule.ranks], Vec::new());
        let mut needed: Vec<_> = versions.iter().map(|version| version.since as usize).collect();
        let mut has_it = vec![false; schedule.ranks];
        needed[chosen] = step;
        for (at, version) in versions.iter().enumerate() {
            let (owner, since) = (version.participant as usize, version.since as usize);
            if times[at] == 0 && !is_onward[at] {
                continue;
            }
            if since == 0 {
                slots[owner] = (slots[owner] + times[at]).min(9);
            }
            let outputs = schedule.chunks_of(schedule.goal.output_blocks(owner));
            if is_onward[at]
                && version.until == u32::MAX
                && outputs.contains(&(version.place as usize))
            {
                (has_it[owner], needed[at]) = (true, steps);
            }
            let counts = |parent: &usize| at <= chosen || is_onward[*parent];
            for parent in version.parents().filter(counts) {
                let message = version.message.filter(|_| version.incoming == Some(parent as u32));
                let sent = message.map(|message| &lineage.messages[message as usize]);
                needed[parent] = needed[parent].max(sent.map_or(since - 1, |sent| sent.tick));
                let Some((sent, message)) = sent.zip(message) else { continue };
                let [route, nics] = fabric.stops(sent.from, sent.to, sent.card);
                legs.push(Leg {
                    from: spot_of(parent, sent.tick),
                    to: spot_of(at, since),
                    span: spans[message as usize],
                    route,
                    nics,
                    combines: version.kept.is_some(),
                    is_onward: at > chosen,
                });
            }
        }
        legs.sort_by_key(|leg| leg.from.step);
        let stays = (0..versions.len()).filter(|&at| times[at] > 0 || is_onward[at]);
        let stay = |at: usize| Stay {
            first: spot_of(at, versions[at].since as usize),
            last: needed[at],
            is_onward: at > chosen,
        };
        Ok(Self {
            spot: spot_of(chosen, step),
            chunks,
            participants: schedule.participants(),
            slots: slots.iter().map(|count| char::from(b'0' + count)).collect(),
            legs,
            stays: joined(stays.map(stay).collect()),
            reached: has_it.iter().filter(|&&has| has).count(),
        })
    }
}

/// Stays in one chunk that follow each other become one.
fn joined(mut stays: Vec<Stay>) -> Vec<Stay> {
    let place = |stay: &Stay| (stay.first.participant, stay.first.chunk, stay.is_onward);
    stays.sort_by_key(|stay| (place(stay), stay.first.step));
    stays.dedup_by(|later, earlier| {
        let is_next = place(later) == place(earlier) && later.first.step <= earlier.last + 1;
        if is_next {
            earlier.last = earlier.last.max(later.last);
        }
        is_next
    });
    stays
}
