//! The simulator against the plainest one that could be written.

use crate::support::*;
use allreduce_playground::algorithms::Plan;
use allreduce_playground::network::simulate_plan;
use allreduce_playground::simulate_flows;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use std::collections::{BTreeMap, VecDeque};

#[derive(Debug)]
struct Message {
    /// Each link, and the part of the message that crosses it.
    uses: Vec<(usize, f64)>,
    delay: f64,
    bytes: f64,
    after: Vec<usize>,
}

/// Max-min fair rates, from nothing, by filling one link at a time.
fn rates(capacities: &[f64], flows: &[&Message]) -> Vec<f64> {
    let (mut rates, mut spare) = (vec![None; flows.len()], capacities.to_vec());
    loop {
        let mut weights = vec![0.0; spare.len()];
        for (flow, _) in flows.iter().zip(&rates).filter(|(_, rate)| rate.is_none()) {
            flow.uses.iter().for_each(|&(link, share)| weights[link] += share);
        }
        let levels = (0..spare.len())
            .filter(|&link| weights[link] > 0.0)
            .map(|link| (spare[link] / weights[link], link));
        let Some((level, full)) = levels.min_by(|one, other| one.0.total_cmp(&other.0)) else {
            return rates.into_iter().map(|rate| rate.unwrap_or(f64::INFINITY)).collect();
        };
        for (flow, rate) in flows.iter().zip(&mut rates) {
            if rate.is_none() && flow.uses.iter().any(|&(link, _)| link == full) {
                *rate = Some(level);
                flow.uses.iter().for_each(|&(link, share)| spare[link] -= level * share);
            }
        }
    }
}

fn finishes(capacities: &[f64], messages: &[Message]) -> Vec<f64> {
    let (mut finish, mut now) = (vec![f64::INFINITY; messages.len()], 0.0);
    let mut left: Vec<_> = messages.iter().map(|message| message.bytes).collect();
    while finish.contains(&f64::INFINITY) {
        let start = |message: &Message| {
            message.after.iter().map(|&id| finish[id]).fold(0.0, f64::max) + message.delay
        };
        let starts: Vec<_> = messages.iter().map(start).collect();
        let draining: Vec<_> = (0..messages.len())
            .filter(|&id| starts[id] <= now && finish[id].is_infinite())
            .collect();
        let rates =
            rates(capacities, &draining.iter().map(|&id| &messages[id]).collect::<Vec<_>>());
        let ends: Vec<_> =
            draining.iter().zip(&rates).map(|(&id, rate)| now + left[id] / rate).collect();
        let next = starts
            .iter()
            .filter(|&&start| start > now)
            .chain(&ends)
            .copied()
            .fold(f64::INFINITY, f64::min);
        for ((&id, rate), end) in draining.iter().zip(rates).zip(ends) {
            match end <= next * (1.0 + 1e-14) {
                true => finish[id] = next,
                false => left[id] -= rate * (next - now),
            }
        }
        now = next;
    }
    finish
}

/// A scenario's messages, each of which waits for all that its lane has sent and received before.
fn plain_seconds(link: &str) -> f64 {
    let scenario = scenario(link);
    let plan = Plan::of(&scenario).unwrap();
    let (schedule, layout) = (&plan.schedule, plan.layout(&scenario, scenario.elements));
    let fabric = scenario.fabric(schedule).unwrap();
    let lanes = || {
        (0..schedule.participants())
            .flat_map(|who| (0..schedule.lanes.len()).map(move |lane| (who, lane)))
    };
    let (mut links, mut messages, mut channels) =
        (Vec::new(), Vec::new(), BTreeMap::<_, VecDeque<_>>::new());
    for (who, lane) in lanes() {
        for send in schedule.steps(&layout, who, lane).flat_map(|step| step.sends) {
            let paths = paths_on(&fabric, who, send.to, send.card);
            let mut position = |link| {
                links.extend((!links.contains(&link)).then_some(link));
                links.iter().position(|&other| other == link).unwrap()
            };
            let latency = paths
                .iter()
                .map(|path| path.iter().map(|&link| fabric.speed(link).1).sum())
                .fold(0.0, f64::max);
            channels.entry((who, send.to, send.tag)).or_default().push_back(messages.len());
            messages.push(Message {
                uses: paths
                    .iter()
                    .flatten()
                    .map(|&link| (position(link), 1.0 / paths.len() as f64))
                    .collect(),
                delay: latency,
                bytes: layout.bytes_in(&send.span) as f64,
                after: Vec::new(),
            });
        }
    }
    let mut id = 0;
    for (who, lane) in lanes() {
        let mut before = Vec::new();
        for step in schedule.steps(&layout, who, lane) {
            let sent = id..id + step.sends.len();
            sent.clone().for_each(|id| messages[id].after = before.clone());
            id = sent.end;
            before.extend(sent.chain(step.receives().map(|(from, tag)| {
                channels.get_mut(&(from, who, tag)).unwrap().pop_front().unwrap()
            })));
        }
    }
    let capacities: Vec<_> = links.iter().map(|&link| fabric.speed(link).0).collect();
    finishes(&capacities, &messages).into_iter().fold(0.0, f64::max)
}

/// Links are a bandwidth and a latency. A message is its links, its bytes and those that it comes after.
fn assert_like_the_plain_solver(links: &[(f64, f64)], traffic: &[(Vec<usize>, f64, Vec<usize>)]) {
    let message = |(id, (route, bytes, after)): (usize, &(Vec<usize>, f64, Vec<usize>))| Message {
        uses: route.iter().map(|&link| (link, 1.0)).collect(),
        delay: route.iter().map(|&link| links[link].1).sum(),
        bytes: *bytes,
        after: after.iter().copied().filter(|&earlier| earlier < id).collect(),
    };
    let messages: Vec<_> = traffic.iter().enumerate().map(message).collect();
    let case = json!({
        "links": Vec::from_iter(links.iter().map(|(bandwidth, latency)| json!({ "bandwidth": bandwidth, "latency": latency }))),
        "routes": Vec::from_iter(traffic.iter().enumerate().map(|(id, (route, ..))| json!({ "src": id, "dst": 0, "links": route }))),
        "messages": Vec::from_iter(messages.iter().enumerate().map(|(id, each)| json!({ "src": id, "dst": 0, "bytes": each.bytes, "after": each.after }))),
    });
    let ours = simulate_flows(&serde_json::from_value(case).unwrap()).unwrap().finish;
    let plain = finishes(&Vec::from_iter(links.iter().map(|link| link.0)), &messages);
    assert!(
        ours.iter().zip(&plain).all(|(&ours, &plain)| is_close(ours, plain)),
        "{ours:?} against {plain:?}"
    );
}

const LINKS: usize = 7;
const TOPOLOGIES: [&str; 9] = [
    "ring",
    "torus",
    "tree",
    "hypercube",
    "fat-tree",
    "leaf-spine:hosts=3,spines=2",
    "dragonfly:routers=2,globals=1",
    "cluster:per-node=3,nics=2",
    "rail:per-node=2",
];

proptest! {
    #![proptest_config(Config { cases: crate::support::sized(80, 400), rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_traffic_arrives_when_the_plain_solver_says(
        links in vec((select(&[1.0, 1.0, 2.0, 3.0, 50.0][..]), select(&[0.0, 0.0, 1.0, 0.37][..])), LINKS),
        traffic in vec((vec(0..LINKS, 0..4), select(&[0.0, 6.0, 6.0, 12.0, 7.3, 100.0][..]), vec(0..99usize, 0..3)), 1..60),
    ) {
        assert_like_the_plain_solver(&links, &traffic);
    }

    #[test]
    fn so_do_crowds_on_a_few_routes(
        links in vec((select(&[1.0, 1.0, 2.0, 3.0, 50.0][..]), select(&[0.0, 0.0, 1.0, 0.37][..])), LINKS),
        routes in vec(vec(0..LINKS, 0..4), 4),
        traffic in vec((select(&[0, 0, 0, 0, 1, 1, 1, 1, 2, 3][..]), 0..40u8, vec(0..400usize, 0..3)), 150..200),
    ) {
        let traffic = traffic.into_iter().map(|(route, bytes, after): (usize, _, _)| (routes[route].clone(), bytes.into(), after));
        assert_like_the_plain_solver(&links, &Vec::from_iter(traffic));
    }

    #[test]
    fn any_schedule_takes_what_the_plain_solver_says(
        variant in select(Vec::from_iter(variants().into_iter().filter(|variant| !variant.contains("gpu=")))),
        topology in select(&TOPOLOGIES[..]),
        routing in select(&["static", "hashed", "sprayed"][..]),
        latency in select(&["0", "1us", "5us"][..]),
        (ranks, seed, bytes) in (2..12usize, 0..99u32, 1..200_000u32),
    ) {
        let topology = if variant.contains("in-network") { "fat-tree" } else { topology };
        let link = format!("topology={topology}&bytes={bytes}&{variant}&ranks={ranks}&placement=shuffled&seed={seed}&routing={routing}&latency={latency}&bandwidth=1GB/s");
        // The plain solver has no ports, so α is 0; but only once the plan has chosen its segments.
        let (plan, portless) = (Plan::of(&scenario(&link)).unwrap(), scenario(&format!("{link}&alpha=0")));
        let ours = simulate_plan(&portless, &plan, &mut |_| true).unwrap().seconds;
        let plain = plain_seconds(&link);
        prop_assert!((ours / plain - 1.0).abs() < 1e-8, "{link}: {ours} against {plain}");
    }
}
