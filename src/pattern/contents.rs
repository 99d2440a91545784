//! Who is in each chunk, after each step that has a column.

use super::Grain;
use super::lineage::{Lineage, Version};
use crate::base::limits;
use crate::schedule::Schedule;
use serde::Serialize;

/// The shade of a chunk that holds what the goal asks of it.
const FULL: u32 = 8;
/// The most digits of each kind in all columns. No picture has room for more.
const MOST_DIGITS: usize = 60_000;

/// The data buffers after some steps. Its texts have a digit for each thing, row after row.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Column {
    /// The steps that are done.
    pub step: usize,
    /// When each row has done them.
    pub times: Vec<f64>,
    /// How much each row has gathered of what it must, from 0 to 8.
    pub rows: String,
    /// The same for each chunk; empty where there are too many.
    pub chunks: String,
    /// How many times each rank's contribution is in each chunk, up to 9; empty where there are too many.
    pub slots: String,
}

fn digit(number: u32) -> char {
    char::from(b'0' + number.min(9) as u8)
}

/// Anything at all gives at least 1, and only the right inputs give [`FULL`].
fn shade(schedule: &Schedule, lineage: &Lineage, version: &Version) -> u32 {
    let holder = (version.participant as usize).min(schedule.ranks - 1);
    let wanted = schedule.goal.wanted(holder, schedule.block_of(version.place as usize));
    let origin = &lineage.versions[version.origin as usize];
    let is_right = wanted.sources.contains(&(origin.participant as usize))
        && wanted.block == schedule.block_of(origin.place as usize);
    match (version.inputs, wanted.sources.len() as u32) {
        (0, _) => 0,
        (inputs, all) if inputs == all && is_right => FULL,
        (inputs, all) if inputs < all && is_right => (inputs * FULL / all).max(1),
        _ => 1,
    }
}

/// The contributions in each version, rank by rank.
fn slots_of(lineage: &Lineage, ranks: usize) -> Vec<u8> {
    let mut slots = vec![0u8; lineage.versions.len() * ranks];
    for (at, version) in lineage.versions.iter().enumerate() {
        if version.since == 0 {
            slots[at * ranks + version.participant as usize] = 1;
        }
        for (parent, rank) in
            version.parents().flat_map(|parent| (0..ranks).map(move |rank| (parent, rank)))
        {
            slots[at * ranks + rank] =
                (slots[at * ranks + rank] + slots[parent * ranks + rank]).min(9);
        }
    }
    slots
}

/// `time(participant, steps)` is when a participant has done some steps.
pub fn columns(
    schedule: &Schedule,
    lineage: &Lineage,
    grain: Grain,
    time: &dyn Fn(usize, usize) -> f64,
) -> Vec<Column> {
    let (ranks, participants) = (schedule.ranks, schedule.participants());
    let (chunks, steps) = (schedule.split.chunks(), schedule.ticks());
    let cells = participants * chunks * (steps + 1);
    let has_chunks = (grain.ranks, grain.steps) == (1, 1) && cells <= MOST_DIGITS;
    let has_slots = has_chunks && ranks <= limits::STAGE_RANKS && cells * ranks <= MOST_DIGITS;
    let slots = if has_slots { slots_of(lineage, ranks) } else { Vec::new() };
    let versions = &lineage.versions;
    let mut order =
        Vec::from_iter((0..versions.len()).filter(|&at| (versions[at].place as usize) < chunks));
    order.sort_by_key(|&at| versions[at].since);
    let mut is_used = vec![false; chunks];
    order.iter().for_each(|&at| is_used[versions[at].place as usize] = true);
    let used = is_used.iter().filter(|&&is| is).count().max(1) as u32;

    let mut order = order.into_iter().peekable();
    let (mut held, mut totals) = (vec![(None, 0); participants * chunks], vec![0; participants]);
    let column = |step: usize| {
        while let Some(at) = order.next_if(|&at| versions[at].since as usize <= step) {
            let (owner, shade) =
                (versions[at].participant as usize, shade(schedule, lineage, &versions[at]));
            let cell = &mut held[owner * chunks + versions[at].place as usize];
            totals[owner] = totals[owner] + shade - cell.1;
            *cell = (Some(at), shade);
        }
        let mean = |row: &[u32]| {
            let total = row.iter().sum::<u32>();
            digit((total / (used * row.len() as u32)).max(total.min(1)))
        };
        let last = |first: usize| {
            (first..participants.min(first + grain.ranks))
                .map(|each| time(each, step))
                .fold(0.0, f64::max)
        };
        let count = |at: Option<usize>, rank: usize| {
            digit(at.map_or(0, |at| slots[at * ranks + rank].into()))
        };
        let detailed = |has_room: bool| if has_room { &held[..] } else { &[] };
        Column {
            step,
            times: (0..participants).step_by(grain.ranks).map(last).collect(),
            rows: totals.chunks(grain.ranks).map(mean).collect(),
            chunks: detailed(has_chunks).iter().map(|&(_, shade)| digit(shade)).collect(),
            slots: (detailed(has_slots).iter())
                .flat_map(|&(at, _)| (0..ranks).map(move |rank| count(at, rank)))
                .collect(),
        }
    };
    (0..steps).step_by(grain.steps).chain([steps]).map(column).collect()
}
