//! The network model's run as trace events for Perfetto, with an arrow for each message.

use crate::algorithms::Plan;
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::network::{Observer, observe};
use crate::schedule::{Layout, Schedule, Send, Step};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// In microseconds. An arrow needs a slice around each of its ends, so none is shorter.
const SHORTEST: f64 = 0.004;
const KINDS: [&str; 3] = ["send", "receive", "combine"];

struct Slice {
    participant: usize,
    kind: usize,
    name: String,
    phase: String,
    start: f64,
    end: f64,
    bytes: u64,
    /// The number of its message, from 1.
    arrow: Option<usize>,
}

struct Slices<'a> {
    schedule: &'a Schedule,
    layout: Layout,
    all: Vec<Slice>,
    /// The position of each message's send, which its receive follows.
    in_flight: BTreeMap<u32, usize>,
}

impl Observer for Slices<'_> {
    fn sent(&mut self, token: u32, from: usize, step: &Step, send: &Send, now: f64) {
        self.in_flight.insert(token, self.all.len());
        let (phase, bytes, arrow) = (
            &self.schedule.lanes[step.lane][step.phase].name,
            self.layout.bytes_in(&send.span),
            Some(self.all.len() + 1),
        );
        for (kind, participant, name) in [
            (0, from, format!("send to {}", send.to)),
            (1, send.to, format!("receive from {from}")),
        ] {
            self.all.push(Slice {
                participant,
                kind,
                name,
                phase: phase.to_string(),
                start: now,
                end: now,
                bytes,
                arrow,
            });
        }
    }

    fn arrived(&mut self, token: u32, now: f64) {
        if let Some(at) = self.in_flight.remove(&token) {
            (self.all[at].end, self.all[at + 1].end) = (now, now);
        }
    }

    fn combined(&mut self, participant: usize, start: f64, end: f64) {
        self.all.push(Slice {
            participant,
            kind: 2,
            name: "combine".into(),
            phase: "combine".into(),
            start,
            end,
            bytes: 0,
            arrow: None,
        });
    }
}

pub fn write(setup: &Setup, plan: &Plan) -> Result<String> {
    let layout = plan.layout(setup, setup.elements);
    let mut slices =
        Slices { schedule: &plan.schedule, layout, all: Vec::new(), in_flight: BTreeMap::new() };
    observe(setup, plan, &mut slices)?;
    slices.all.sort_by(|one, other| one.start.total_cmp(&other.start));
    let mut events = Vec::new();
    let mut add = |event: Value| events.push(event.to_string());
    for participant in 0..plan.schedule.participants() {
        let name =
            format!("{} {participant}", if participant < setup.ranks { "rank" } else { "helper" });
        add(
            json!({"ph": "M", "name": "process_name", "pid": participant + 1, "args": {"name": name}}),
        );
    }
    // Slices on one track may not overlap, so each takes the first of its kind that is free.
    let (mut tracks, mut threads) =
        (BTreeMap::<(usize, usize), Vec<(usize, f64)>>::new(), plan.schedule.participants());
    // Whole nanoseconds, as Perfetto keeps them, so that slices that touch do not overlap.
    let microseconds = |seconds: f64| (seconds * 1e9).round() / 1e3;
    for Slice { participant, kind, name, phase, start, end, bytes, arrow } in slices.all {
        let (pid, start, own) =
            (participant + 1, microseconds(start), tracks.entry((participant, kind)).or_default());
        let end = microseconds(end).max(start + SHORTEST);
        let track = own.iter().position(|&(_, until)| until <= start).unwrap_or_else(|| {
            threads += 1;
            add(json!({"ph": "M", "name": "thread_name", "pid": pid, "tid": threads, "args": {"name": KINDS[kind]}}));
            own.push((threads, 0.0));
            own.len() - 1
        });
        let (tid, length) = (own[track].0, microseconds((end - start) / 1e6));
        own[track].1 = end;
        add(
            json!({"ph": "X", "name": name, "cat": phase, "pid": pid, "tid": tid, "ts": start, "dur": length, "args": {"bytes": bytes}}),
        );
        match arrow {
            Some(id) if kind == 0 => add(
                json!({"ph": "s", "name": "message", "cat": "message", "id": id, "pid": pid, "tid": tid, "ts": start + length / 4.0}),
            ),
            Some(id) => add(
                json!({"ph": "f", "bp": "e", "name": "message", "cat": "message", "id": id, "pid": pid, "tid": tid, "ts": end - length / 4.0}),
            ),
            None => {}
        }
    }
    Ok(format!("{{\"traceEvents\":[\n{}\n]}}\n", events.join(",\n")))
}
