//! Finds the participants whose lanes may race. Each lane of one adds an entry to every clock of the
//! proof, so all are left out that can be cleared by looking at them alone.

use super::races::{Resource, channels};
use super::runs::Runs;
use crate::base::table::Map;
use crate::execute::Program;
use crate::schedule::{Cursor, Source, Span, Step, awaited_lane};
use smallvec::SmallVec;
use std::ops::Range;

/// The participants in which two lanes use the same thing, and `after` does not order them.
pub fn suspects(program: Program) -> Vec<usize> {
    let has_lanes = program.schedule.lanes.len() > 1;
    (0..program.schedule.participants())
        .filter(|&own| has_lanes && shares(program, own) && !orders_itself(program, own))
        .collect()
}

/// Whether `holds` for all that a step uses. It is also told whether the step changes that.
fn all_uses(step: &Step, mut holds: impl FnMut(Resource, Range<usize>, bool) -> bool) -> bool {
    let mut in_span = |span: &Span, changes| {
        let mut filled = span.ranges.iter().filter(|chunks| !chunks.is_empty());
        filled.all(|chunks| holds(Resource::Buffer(span.buffer.0), chunks.clone(), changes))
    };
    step.sends.iter().all(|send| in_span(&send.span, false))
        && step.writes.iter().all(|write| match &write.source {
            Source::Local(source) => in_span(source, false) && in_span(&write.span, true),
            Source::Message { .. } => in_span(&write.span, true),
        })
        && channels(step).all(|channel| holds(channel, 0..1, true))
}

/// Whether two lanes of a participant use the same thing at all.
fn shares(Program { schedule, layout, .. }: Program, participant: usize) -> bool {
    let (mut users, mut step) = (Map::default(), Step::default());
    for lane in 0..schedule.lanes.len() {
        let mut cursor = Cursor::new(participant, lane);
        let mut claim = |resource: Resource, chunks: Range<usize>, _| {
            let users = users.entry(resource.key(), || Runs::new(None));
            if users.at(chunks.start, chunks.end) == (&Some(lane), chunks.end) {
                return true;
            }
            let is_own =
                users.iter(chunks.clone()).all(|(_, user)| user.is_none_or(|it| it == lane));
            users.set(chunks, Some(lane));
            is_own
        };
        while cursor.advance(schedule, layout, &mut step) {
            if !all_uses(&step, &mut claim) {
                return true;
            }
        }
    }
    false
}

/// Whether a participant's conflicting uses are all in a fixed order, without the help of messages.
fn orders_itself(Program { schedule, layout, .. }: Program, participant: usize) -> bool {
    let width = schedule.lanes.len();
    let next_tick = |(cursor, step): &mut (Cursor, Step)| {
        if cursor.advance(schedule, layout, step) { step.tick } else { usize::MAX }
    };
    let mut lanes: Vec<_> =
        (0..width).map(|lane| (Cursor::new(participant, lane), Step::default())).collect();
    let mut ticks: Vec<_> = lanes.iter_mut().map(next_tick).collect();
    let (mut clocks, mut users, mut moved) = (Clocks::new(width), Users::default(), true);
    // Steps that wait for each other in a circle are never reached, here or in the proof.
    while std::mem::take(&mut moved) {
        for (index, lane) in lanes.iter_mut().enumerate() {
            while ticks[index] != usize::MAX
                && awaited_lane(&lane.1.after, |other| ticks[other]).is_none()
            {
                if !users.admit(&lane.1, clocks.begin(&lane.1)) {
                    return false;
                }
                (ticks[index], moved) = (next_tick(lane), true);
            }
        }
    }
    true
}

/// Vector clocks over one participant's lanes. An entry is the tick before which that lane's steps have ended.
struct Clocks {
    /// One clock after another, from one that knows nothing.
    entries: Vec<usize>,
    /// For each lane, the tick of each step and where its clock starts.
    steps: Vec<Vec<(usize, usize)>>,
}

impl Clocks {
    fn new(width: usize) -> Self {
        Self { entries: vec![0; width], steps: vec![Vec::new(); width] }
    }

    /// The clock of a step whose `after` has been met.
    fn begin(&mut self, step: &Step) -> &[usize] {
        let width = self.steps.len();
        let mut start = self.steps[step.lane].last().map_or(0, |&(_, start)| start);
        if !step.after.is_empty() {
            self.entries.extend_from_within(start..start + width);
            start = self.entries.len() - width;
        }
        let (earlier, own) = self.entries.split_at_mut(start);
        for &(lane, tick) in &step.after {
            let steps = &self.steps[lane];
            let awaited = &steps[..steps.partition_point(|&(at, _)| at <= tick)];
            if let Some(&(tick, start)) = awaited.last() {
                own.iter_mut()
                    .zip(&earlier[start..])
                    .for_each(|(own, &known)| *own = known.max(*own));
                own[lane] = own[lane].max(tick + 1);
            }
        }
        self.steps[step.lane].push((step.tick, start));
        &own[..width]
    }
}

/// The lane and the tick of a step.
type Place = (usize, usize);

/// The uses of a chunk that the next may conflict with.
#[derive(Clone, Default, PartialEq)]
struct Latest {
    change: Option<Place>,
    /// The reads since, but for those that another of them follows.
    reads: SmallVec<[Place; 2]>,
}

#[derive(Default)]
struct Users {
    buffers: Map<Runs<Latest>>,
    channels: Map<Place>,
}

impl Users {
    /// Notes a step's uses, and says whether each follows all that it conflicts with.
    fn admit(&mut self, step: &Step, clock: &[usize]) -> bool {
        let place = (step.lane, step.tick);
        let is_past = |&(lane, tick): &Place| lane == step.lane || tick < clock[lane];
        all_uses(step, |resource, mut chunks, changes| {
            if !matches!(resource, Resource::Buffer(_)) {
                let last = self.channels.entry(resource.key(), || place);
                return is_past(&std::mem::replace(last, place));
            }
            let runs = self.buffers.entry(resource.key(), || Runs::new(Latest::default()));
            while !chunks.is_empty() {
                let (Latest { change, reads }, end) = runs.at(chunks.start, chunks.end);
                if !change.iter().all(is_past) || changes && !reads.iter().all(is_past) {
                    return false;
                }
                let latest = if changes {
                    Latest { change: Some(place), reads: SmallVec::new() }
                } else {
                    let others = reads.iter().copied().filter(|read| !is_past(read));
                    Latest { change: *change, reads: others.chain([place]).collect() }
                };
                runs.set(chunks.start..end, latest);
                chunks.start = end;
            }
            true
        })
    }
}
