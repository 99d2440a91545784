//! What spares the simulator work: kept networks, skipped steps, convoys and batched rates.

use crate::support::*;
use allreduce_playground::algorithms::Plan;
use allreduce_playground::api::{self, simulate_with};
use allreduce_playground::network::Simulation;
use allreduce_playground::schedule::Step;
use allreduce_playground::{Code, simulate_flows};
use serde_json::json;

fn whole(link: &str) -> String {
    let report = api::simulation_report(&scenario(link), &mut |_| true).unwrap();
    serde_json::to_string(&(simulated(link), report)).unwrap()
}

fn forget_networks() {
    for ranks in 2..6 {
        simulated(&format!("ranks={ranks}&topology=line&bandwidth=7GB/s"));
    }
}

#[case]
fn no_result_depends_on_what_was_simulated_before() {
    let mut random = random(19);
    let algorithms = ["halving-doubling", "recursive-doubling", "ring", "direct", "tree", "swing"];
    let changes = [
        "",
        "",
        "",
        "&placement=shuffled",
        "&placement=shuffled&seed=2",
        "&routing=hashed",
        "&routing=sprayed",
        "&latency=2us",
        "&bandwidth=3GB/s",
        "&alpha=0",
        "&gamma=0.1ns/B",
        "&buffered=0",
        "&root=1",
    ];
    for _ in 0..sized(25, 400) {
        let network = some_network(&mut random);
        let mut link = || {
            let (algorithm, change) = (pick(&mut random, &algorithms), pick(&mut random, &changes));
            format!(
                "{network}&algorithm={algorithm}&bytes={}{change}",
                pick(&mut random, &["4KiB", "3MiB", "1000"])
            )
        };
        let (other, own) = (link(), link());
        forget_networks();
        let fresh = whole(&own);
        assert_eq!(whole(&own), fresh, "{own}");
        forget_networks();
        simulated(&other);
        assert_eq!(whole(&own), fresh, "{own} after {other}");
    }
}

#[case]
fn networks_that_differ_in_one_respect_are_not_mixed_up() {
    let base = "ranks=16&algorithm=halving-doubling&topology=leaf-spine:hosts=4,spines=2&placement=shuffled";
    for change in [
        "topology=leaf-spine:hosts=4,spines=1",
        "seed=5",
        "routing=sprayed",
        "latency=9us",
        "bandwidth=1GB/s",
        "slow=h0>leaf0:9",
        "cut=leaf0>spine0",
        "gpu=a100",
        "ranks=15",
        "collective=broadcast",
    ] {
        let link = format!("{base}&{change}");
        forget_networks();
        let fresh = whole(&link);
        assert_ne!(whole(base), fresh, "{change}");
        forget_networks();
        simulated(base);
        assert_eq!(whole(&link), fresh, "{change}");
    }
}

#[case]
fn a_steady_phases_steps_differ_only_in_their_chunks() {
    let mut steady = 0;
    let flawed = ["drop", "double", "lose", "misaddress"]
        .map(|flaw| format!("ranks=6&flaw={flaw}:rank=1,step=2"));
    let links = [cases([6, 12].into_iter()), other_collectives([7].into_iter()), flawed.into()];
    for link in links.concat() {
        let scenario = scenario(&link);
        let plan = scenario.plan().unwrap();
        let (schedule, mut layout) = (&plan.schedule, plan.layout(&scenario, scenario.elements));
        (layout.slices, layout.slice_elements) = (layout.split.units(), 1);
        let outline = |step: &Step| {
            let sends = step
                .sends
                .iter()
                .map(|send| (send.to, send.tag, send.card, layout.bytes_in(&send.span)));
            let writes =
                step.writes.iter().map(|write| (write.merge, layout.bytes_in(&write.span)));
            (Vec::from_iter(sends), Vec::from_iter(writes), Vec::from_iter(step.receives()))
        };
        for (lane, phases) in schedule.lanes.iter().enumerate() {
            for participant in 0..schedule.participants() {
                let steps: Vec<_> = schedule.steps(&layout, participant, lane).collect();
                for pair in steps.windows(2).filter(|pair| pair[0].phase == pair[1].phase) {
                    if phases[pair[0].phase].is_steady {
                        assert_eq!(outline(&pair[0]), outline(&pair[1]), "{link}");
                        assert!(
                            pair[1].after.is_empty() && pair[1].tick == pair[0].tick + 1,
                            "{link}"
                        );
                        steady += 1;
                    }
                }
            }
        }
    }
    assert!(steady > 1000);
}

fn with_reports(link: &str) -> (Simulation, usize) {
    let mut reports = 0;
    let simulation = simulate_with(&scenario(link), &mut |_| {
        reports += 1;
        true
    });
    (simulation.unwrap(), reports)
}

#[case]
fn skipping_steps_gives_what_following_them_does() {
    let mut random = random(7);
    let algorithms = [
        "ring",
        "ring",
        "ring:channels=2",
        "bidirectional-ring",
        "whole-vector-ring",
        "ring:segment=2KiB",
    ];
    let networks = [
        "switch",
        "switch&slow=h3>sw:1.5",
        "torus",
        "torus&cut=h0>h1",
        "line",
        "leaf-spine:hosts=4,spines=2&routing=sprayed",
        "leaf-spine:hosts=8,spines=1&slow=leaf0>spine0:3",
        "cluster:per-node=4,nics=2",
        "mesh&late=5:30us",
    ];
    let others =
        ["", "&latency=1us", "&latency=3us&alpha=0", "&gamma=0.05ns/B", "&buffered=0&latency=1us"];
    for _ in 0..sized(20, 400) {
        let (algorithm, topology) = (pick(&mut random, &algorithms), pick(&mut random, &networks));
        let (ranks, other) = (pick(&mut random, &[96, 128]), pick(&mut random, &others));
        let link =
            format!("algorithm={algorithm}&ranks={ranks}&bytes=384KiB&topology={topology}{other}");
        // A report has every step in its timeline, so it skips none.
        let followed = api::simulation_report(&scenario(&link), &mut |_| true).unwrap().simulation;
        let figures = |own: &Simulation| {
            let (parts, link) = (own.parts, own.busiest_link.as_ref().unwrap());
            let sum =
                parts.late + parts.startup + parts.transfer + parts.contention + parts.combining;
            [own.seconds, sum, own.messages as f64, link.bytes, link.busy]
        };
        let skipped = simulated(&link);
        let pairs = figures(&skipped).into_iter().zip(figures(&followed));
        assert!(pairs.clone().all(|(one, other)| is_close(one, other)), "{link}: {pairs:?}");
        assert_eq!(skipped.bottleneck.to_string(), followed.bottleneck.to_string(), "{link}");
    }
}

#[case]
fn a_ring_of_thousands_is_not_followed_step_by_step() {
    let link = "ranks=2048&bytes=8MiB&bandwidth=1GB/s&alpha=1us&latency=2us";
    let (simulation, reports) = with_reports(link);
    assert!(is_close(simulation.seconds, 2.0 * 2047.0 * (1e-6 + 4e-6 + 4096e-9)));
    assert!(is_close(simulation.parts.transfer, 2.0 * 2047.0 * 4096e-9));
    // Following its 8 million messages makes some 670 reports.
    assert!(simulation.messages == 2 * 2047 * 2048 && reports < 20, "{reports}");
}

#[case]
fn thousands_of_unequal_messages_share_one_link_exactly() {
    let count = 20_000;
    // Each host has a link of its own before the one that all share.
    let case = json!({
        "links": vec![json!({ "bandwidth": 1e9 }); count + 1],
        "routes": Vec::from_iter((0..count).map(|at| json!({ "src": at, "dst": count, "links": [at, count] }))),
        "messages": Vec::from_iter((0..count).map(|at| json!({ "src": at, "dst": count, "bytes": 1000 + 7 * at }))),
    });
    let finish = simulate_flows(&serde_json::from_value(case).unwrap()).unwrap().finish;
    let mut bytes = 0.0;
    for (at, &seconds) in finish.iter().enumerate() {
        bytes += if at == 0 { 1000.0 } else { 7.0 } * (count - at) as f64;
        assert!(is_close(seconds, bytes / 1e9), "{at}");
    }
}

#[case]
fn crowded_links_get_their_rates_in_batches_and_say_so() {
    let link = "algorithm=direct&topology=torus&placement=shuffled";
    assert_eq!(english(&simulated(&format!("{link}&ranks=16")).notes), Vec::<String>::new());
    let Simulation { seconds, parts, notes, lower_bound, .. } =
        simulated(&format!("{link}&ranks=128"));
    // From the same solver, with no tolerance.
    let exact = 0.011356046420274775;
    assert!(seconds != exact && (seconds / exact - 1.0).abs() < 0.01, "{seconds}");
    assert!(
        seconds > lower_bound
            && is_close(parts.startup + parts.transfer + parts.contention, seconds)
    );
    assert!(english(&notes).concat().contains("updated in batches"));
}

#[case]
fn what_would_take_minutes_is_refused_at_its_start() {
    let scenario = scenario("ranks=4096&topology=torus&placement=shuffled");
    assert!(Plan::of(&scenario).unwrap().schedule.can_be_followed());
    let mut done = 0.0;
    let error = simulate_with(&scenario, &mut |share| {
        done = share;
        true
    });
    let error = error.unwrap_err();
    assert!(
        error.code == Code::Limit && error.to_string().contains("about a minute") && done < 0.01
    );
}
