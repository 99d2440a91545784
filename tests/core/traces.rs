//! Traces of Python programs, written here without Python, against the schedules that are made of them.

use crate::support::*;
use allreduce_playground::api::export;
use allreduce_playground::formats::{Arranged, Operation, read_schedule};
use allreduce_playground::proof::Kind;
use allreduce_playground::scenario::Prepared;
use allreduce_playground::{Code, Scenario, cost, prove, python, run, simulate};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

fn pairs(link: &str) -> Vec<(String, String)> {
    let pairs = link.split('&').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, text)| (key.into(), text.into())).collect()
}

/// `program` gives the ranks of a trace for a number of ranks and a count.
fn tracer(program: impl Fn(usize, usize) -> Value) -> impl FnMut(&str) -> Option<String> {
    move |request| {
        let request: Value = serde_json::from_str(request).unwrap();
        let [ranks, count] = ["ranks", "count"].map(|key| request[key].as_u64().unwrap() as usize);
        Some(json!({ "heading": 1, "ranks": program(ranks, count) }).to_string())
    }
}

fn traced(link: &str, program: impl Fn(usize, usize) -> Value) -> Scenario {
    let mut prepared = Prepared::read(pairs(link)).unwrap();
    let failure = python::attach(&mut prepared, false, &mut tracer(program)).unwrap();
    assert!(failure.is_none(), "{failure:?}");
    prepared.scenario().unwrap()
}

/// A ring that receives into a spare array and then adds. `start(chunk, ranks, count)` cuts the vector.
fn ring(start: fn(usize, usize, usize) -> usize) -> impl Fn(usize, usize) -> Value {
    move |ranks, count| {
        let own = |rank: usize| {
            let (mut held, mut next, mut events) = (Vec::from_iter(0..count), count, Vec::new());
            let chunk = |back: usize| {
                let chunk = (rank + 2 * ranks - back) % ranks;
                start(chunk, ranks, count)..start(chunk + 1, ranks, count)
            };
            for hop in 0..2 * (ranks - 1) {
                let (sent, coming) = (&held[chunk(hop)], chunk(hop + 1));
                events.push(json!({"send": [(rank + 1) % ranks, sent, 0, 0, "standard", 2]}));
                events.push(json!({"post": [(rank + ranks - 1) % ranks, hop, 3]}));
                events.extend([json!({"received": hop}), json!({"sent": hop})]);
                let mut fresh = Vec::from_iter(next..next + coming.len());
                next += coming.len();
                if hop < ranks - 1 {
                    events.push(json!({"combine": [held[coming.clone()], fresh, 4]}));
                    fresh = Vec::from_iter(next..next + coming.len());
                    next += coming.len();
                }
                held.splice(coming, fresh);
            }
            json!({ "events": events, "output": held })
        };
        (0..ranks).map(own).collect()
    }
}

fn evenly(chunk: usize, ranks: usize, count: usize) -> usize {
    chunk * (count / ranks) + chunk.min(count % ranks)
}

fn without_tail(chunk: usize, ranks: usize, count: usize) -> usize {
    chunk * (count / ranks)
}

#[case]
fn a_traced_ring_is_the_built_in_ring() {
    for ranks in 2..8 {
        let link = format!("ranks={ranks}&gamma=0.1ns/B&buffered=0");
        let own = traced(&link, ring(evenly));
        let schedule: Value = serde_json::from_str(&export("json", &own).unwrap()).unwrap();
        assert_eq!((&schedule["version"], &schedule["chunks"]), (&json!(1), &json!(ranks)));
        let steps = schedule["ranks"][0].as_array().unwrap();
        let verbs =
            steps.iter().flat_map(|step| step["ops"].as_array().unwrap()).map(|op| &op["op"]);
        let expected =
            [["send", "add"].repeat(ranks - 1), ["send", "recv"].repeat(ranks - 1)].concat();
        assert_eq!(Vec::from_iter(verbs), expected);
        assert!(!schedule.to_string().contains("buffer"));
        assert_eq!(steps.len(), 2 * (ranks - 1));
        assert!((cost(&own).unwrap().seconds / costed(&link).seconds - 1.0).abs() < 1e-6);
        assert!((simulate(&own).unwrap().seconds / simulated(&link).seconds - 1.0).abs() < 1e-6);
    }
}

#[case]
fn uneven_messages_keep_their_proportions_at_any_size() {
    let own = traced("ranks=3&count=13&bytes=52000", ring(evenly));
    assert_eq!(run(&own).unwrap().traffic, [(0, 1, 4, 72), (1, 2, 4, 68), (2, 0, 4, 68)]);
    assert_eq!(cost(&own).unwrap().volume.unwrap().busiest, 72_000.0);
}

#[case]
fn a_dropped_remainder_is_found_where_no_count_is_given() {
    assert!(prove(&traced("ranks=4&count=8", ring(without_tail))).unwrap().correct);
    let problems = prove(&traced("ranks=4", ring(without_tail))).unwrap().problems;
    assert_eq!(
        problems[0].message.to_string(),
        "with 9 elements, rank 0, chunk 4: rank 1 and 2 more are missing"
    );
    let check = |counts| {
        python::check(pairs("ranks=4"), counts, &mut tracer(ring(without_tail)))
            .unwrap()
            .examination
            .unwrap()
    };
    assert_eq!((check(&[]).count, check(&[]).findings[0].problem.kind), (Some(9), Kind::Missing));
    let [finding, ..] = &check(&[]).findings[..] else { panic!() };
    assert!(finding.problem.message.to_string().starts_with("rank 0, chunk 4 (element 8): "));
    assert_eq!(finding.line, Some(1));
    assert_eq!(check(&[4, 12]).score.unwrap().steps, 6);
}

#[case]
fn a_trace_that_contradicts_itself_is_the_programs_error() {
    for events in [
        json!([{"sent": 0}]),
        json!([{"received": 0}]),
        json!([{"send": [5, [0], 0, 0, "standard", 1]}]),
        json!([{"send": [1, [9], 0, 0, "standard", 1]}]),
        json!([{"post": [1, 3, 1]}]),
        json!([{"combine": [[null], [null], 1]}]),
        json!([{"combine": [[1], [0], 1]}]),
        json!([{"barrier": [0, [0, 7], 1]}]),
        json!([{"barrier": [0, [0, 1], 1]}]),
    ] {
        let ranks = json!([{"events": events, "output": [0]}, {"events": [], "output": [0]}]);
        let check =
            python::check(pairs("ranks=2"), &[1], &mut tracer(|_, _| ranks.clone())).unwrap();
        assert!(check.failure.unwrap().why.to_string().contains("tracing needs"), "{events}");
    }
}

/// A program of random sends, receives, waits, sums and barriers, and what it does with numbers.
#[derive(Default)]
struct Random {
    state: u64,
    events: Vec<Vec<Value>>,
    numbers: Vec<Vec<i64>>,
    outputs: Vec<Vec<usize>>,
    traffic: BTreeMap<(usize, usize), (u64, u64)>,
    /// `(event, other)`: without buffering, the first cannot happen until the rank of the other has come to it.
    waits: Vec<[(usize, usize); 2]>,
}

/// A message on its way through a [`Random`].
struct Flight {
    from: usize,
    to: usize,
    send: usize,
    numbers: Vec<i64>,
    sent_at: usize,
    waited_at: Option<usize>,
    /// The receive's number and event.
    post: Option<(usize, usize)>,
    is_received: bool,
}

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    /// Mostly runs of neighbours, as slices give.
    fn values(&mut self, rank: usize, length: usize) -> Vec<usize> {
        let (known, mut next) = (self.numbers[rank].len(), None);
        let mut value = || {
            let value = next
                .filter(|&next| next < known && self.below(4) > 0)
                .unwrap_or_else(|| self.below(known));
            next = Some(value + 1);
            value
        };
        (0..length).map(|_| value()).collect()
    }

    fn push(&mut self, rank: usize, event: Value) -> usize {
        self.events[rank].push(event);
        self.events[rank].len() - 1
    }

    fn combine(&mut self, rank: usize, left: Vec<usize>, right: Vec<usize>) {
        let numbers = &mut self.numbers[rank];
        left.iter()
            .zip(&right)
            .for_each(|(&left, &right)| numbers.push(numbers[left].wrapping_add(numbers[right])));
        self.push(rank, json!({"combine": [left, right, 1]}));
    }

    fn advance(&mut self, flight: &mut Flight) {
        let Some((receive, _)) = flight.post else {
            let receive =
                self.events[flight.to].iter().filter(|event| event.get("post").is_some()).count();
            flight.post = Some((
                receive,
                self.push(flight.to, json!({"post": [flight.from, flight.send, 2]})),
            ));
            return;
        };
        if !std::mem::replace(&mut flight.is_received, true) {
            let at = self.push(flight.to, json!({"received": receive}));
            self.waits.push([(flight.to, at), (flight.from, flight.sent_at)]);
            let (own, first) =
                (self.values(flight.to, flight.numbers.len()), self.numbers[flight.to].len());
            self.numbers[flight.to].extend(&flight.numbers);
            let arrived = Vec::from_iter(first..first + own.len());
            match self.below(3) {
                0 => self.combine(flight.to, own, arrived),
                1 => self.combine(flight.to, arrived, own),
                _ => {}
            }
        }
    }

    fn new(seed: u64, ranks: usize, count: usize) -> Self {
        let mut this = Self { state: seed, events: vec![Vec::new(); ranks], ..Self::default() };
        this.numbers =
            (0..ranks).map(|_| (0..count).map(|_| this.below(1 << 30) as i64).collect()).collect();
        let mut flights: Vec<Flight> = Vec::new();
        for turn in 0..this.below(60) {
            let (rank, length, chosen) =
                (this.below(ranks), this.below(2 * count), this.below(flights.len().max(1)));
            match (this.below(12), flights.get_mut(chosen)) {
                (0..=1, _) => {
                    let (to, values) =
                        ((rank + 1 + this.below(ranks - 1)) % ranks, this.values(rank, length));
                    let [padding, header] =
                        [8, 3].map(|unit| unit * this.below(4).saturating_sub(1));
                    let header = header + usize::from(length + padding == 0);
                    let (messages, bytes) = this.traffic.entry((rank, to)).or_default();
                    (*messages, *bytes) =
                        (*messages + 1, *bytes + (8 * length + padding + header) as u64);
                    flights.push(Flight {
                        from: rank,
                        to,
                        send: flights.iter().filter(|flight| flight.from == rank).count(),
                        numbers: values.iter().map(|&value| this.numbers[rank][value]).collect(),
                        sent_at: this.push(
                            rank,
                            json!({"send": [to, values, padding, header, "standard", 3]}),
                        ),
                        waited_at: None,
                        post: None,
                        is_received: false,
                    });
                }
                (2..=3, Some(flight)) if flight.waited_at.is_none() => {
                    flight.waited_at = Some(this.push(flight.from, json!({"sent": flight.send})));
                }
                (4, _) => {
                    let [left, right] = [(); 2].map(|()| this.values(rank, length));
                    this.combine(rank, left, right);
                }
                (5, _) if turn % 4 == 0 => {
                    let barrier = json!({"barrier": [turn, Vec::from_iter(0..ranks), 4]});
                    let places = Vec::from_iter(
                        (0..ranks).map(|rank| (rank, this.push(rank, barrier.clone()))),
                    );
                    this.waits.extend(
                        places
                            .iter()
                            .flat_map(|&one| places.iter().map(move |&other| [one, other])),
                    );
                }
                (_, Some(flight)) => this.advance(flight),
                _ => {}
            }
        }
        for flight in &mut flights {
            this.advance(flight);
            let posted = (flight.to, flight.post.unwrap().1);
            this.waits.extend(flight.waited_at.map(|at| [(flight.from, at), posted]));
        }
        this.outputs = (0..ranks).map(|rank| this.values(rank, count)).collect();
        this
    }

    fn ranks(&self) -> Value {
        let own = |(events, output)| json!({ "events": events, "output": output });
        self.events.iter().zip(&self.outputs).map(own).collect()
    }

    fn ends_unbuffered(&self) -> bool {
        let mut at = vec![0; self.events.len()];
        for rank in (0..at.len()).cycle().take(at.len() * self.events.concat().len()) {
            let mut own = self.waits.iter().filter(|[event, _]| *event == (rank, at[rank]));
            at[rank] += usize::from(own.all(|&[_, (other, event)]| at[other] >= event));
        }
        at.iter().zip(&self.events).all(|(&at, events)| at >= events.len())
    }
}

#[case]
fn any_trace_keeps_its_numbers_its_traffic_and_its_deadlocks() {
    let mut seen = BTreeSet::new();
    for seed in 0..sized(400, 20_000) as u64 {
        let (ranks, count) = (2 + seed as usize % 3, 1 + seed as usize % 7);
        let program = Random::new(seed, ranks, count);
        let inputs = Vec::from_iter(program.numbers.iter().map(|own| &own[..count]));
        let link = format!("dtype=i64&inputs={}", json!(inputs));
        let number = |rank: usize, value: &usize| program.numbers[rank][*value].to_string();
        let outputs = program.outputs.iter().enumerate();
        let expected = Vec::from_iter(
            outputs.map(|(rank, own)| Vec::from_iter(own.iter().map(|value| number(rank, value)))),
        );
        let traffic = Vec::from_iter(
            program
                .traffic
                .iter()
                .map(|(&(from, to), &(messages, bytes))| (from, to, messages, bytes)),
        );
        let own = traced(&link, |_, _| program.ranks());
        let (text, inputs) = (export("json", &own).unwrap(), json!(inputs).to_string());
        let read =
            Scenario::parse([("schedule", &*text), ("dtype", "i64"), ("inputs", &inputs)]).unwrap();
        let (unbuffered, ends) = (
            traced(&format!("{link}&buffered=0"), |_, _| program.ranks()),
            program.ends_unbuffered(),
        );
        for scenario in [&own, &read].into_iter().chain(ends.then_some(&unbuffered)) {
            let outcome = run(scenario).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let found =
                Vec::from_iter(outcome.outputs.iter().map(|output| own.dtype.texts(output)));
            assert_eq!((&found, &outcome.traffic), (&expected, &traffic), "seed {seed}");
            let bytes: u64 = traffic.iter().map(|pair| pair.3).sum();
            assert_eq!(cost(scenario).unwrap().volume.unwrap().bytes, bytes as f64, "seed {seed}");
            simulate(scenario).unwrap();
        }
        if !ends {
            assert_eq!(run(&unbuffered).unwrap_err().code, Code::Deadlock, "seed {seed}");
            assert_eq!(prove(&unbuffered).unwrap().problems[0].kind, Kind::Deadlock, "seed {seed}");
        }
        let script = read_schedule(&text).unwrap();
        let Arranged { ticks, senders, .. } = script.arranged().unwrap();
        for (own, senders) in ticks.iter().zip(&senders) {
            let sent = |senders: &Vec<Option<Operation>>| {
                senders.iter().flatten().map(|send| ticks[send.participant][send.entry]).max()
            };
            assert!(
                own.iter().zip(senders).all(|(&tick, senders)| sent(senders) <= Some(tick)),
                "seed {seed}"
            );
        }
        for format in ["mpi", "goal", "trace"] {
            export(format, &own).unwrap();
        }
        seen.insert((ends, text.contains("buffers")));
    }
    assert_eq!(seen.len(), 4);
}
