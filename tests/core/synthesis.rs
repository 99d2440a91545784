//! Synthesized schedules: right, near the bound, and never behind the catalogue.

use crate::support::*;
use allreduce_playground::algorithms::{ALGORITHMS, Plan, Setup};
use allreduce_playground::api::{export, lower_bound};
use allreduce_playground::cost::Axis;
use allreduce_playground::network::seconds;
use allreduce_playground::synthesis::{Synthesis, chart, synthesize};
use allreduce_playground::{Code, Scenario, prove, simulate};
use serde_json::Value;

const BROKEN_TORUS: &str = "topology=torus:4x4&ranks=16&cut=h0>h1&bandwidth=25GB/s&alpha=1us";

fn synthesized(keys: &str) -> Scenario {
    scenario(&format!("{keys}&algorithm=synthesized"))
}

fn time(setup: &Setup) -> f64 {
    seconds(setup, &Plan::of(setup).unwrap()).unwrap()
}

#[case]
fn the_recorded_networks_come_within_12_per_cent_of_their_bounds_and_5_on_average() {
    let mut ratios = Vec::new();
    for line in include_str!("../data/synthesis.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
        let keys = case["scenario"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| format!("{key}={}", text(value)));
        let (keys, name) = (keys.collect::<Vec<_>>().join("&"), &case["name"]);
        let least = lower_bound(&scenario(&keys), &mut |_| true).unwrap().seconds;
        assert!(is_close(least, case["lowerBound"].as_f64().unwrap()), "{name}");
        let own = time(&synthesized(&keys));
        assert!(own <= 1.12 * least, "{name}: {}", own / least);
        let rival = scenario(&format!("{keys}&algorithm={}", text(&case["catalogueBest"])));
        assert!(own <= time(&rival) * (1.0 + 1e-9), "{name}");
        ratios.push(own / least);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    assert!(ratios.len() == 12 && mean <= 1.05, "{ratios:?}");
}

#[case]
fn on_any_network_and_at_any_size_it_is_right_and_never_behind_the_catalogue() {
    let (random, mut own_wins) = (&mut random(3), 0);
    for _ in 0..sized(24, 2000) {
        let collective = pick(random, &["allreduce", "allreduce", "allgather", "reduce-scatter"]);
        let size = pick(
            random,
            sized(
                &["4", "300KB", "8MB", "40MB", "40MB"][..],
                &["0", "4", "100", "300KB", "8MB", "60MB", "2GB"],
            ),
        );
        let keys = format!("{}&collective={collective}&bytes={size}", some_network(random));
        let own = synthesized(&keys);
        let (proof, simulation) = (prove(&own).unwrap(), simulate(&own).unwrap());
        assert!(proof.correct, "{keys}: {:?}", english(&[proof.problems[0].message.clone()]));
        assert!(simulation.seconds >= simulation.lower_bound * (1.0 - 1e-9), "{keys}");
        own_wins += usize::from(simulation.algorithm == "synthesized");

        let options =
            ["swing:ports=all", "torus:ports=all", "ring:channels=2", "hierarchical:form=leader"];
        for name in ALGORITHMS.iter().map(|each| each.name).chain(options) {
            let Ok(rival) = parse(&format!("{keys}&algorithm={name}")) else { continue };
            let Ok(plan) = Plan::of(&rival) else { continue };
            if plan.schedule.helpers == 0 && plan.schedule.goal.first_group.is_none() {
                let other = seconds(&rival, &plan).unwrap_or(f64::INFINITY);
                assert!(
                    simulation.seconds <= other * (1.0 + 1e-9),
                    "{keys}: {name} takes {other}, not {}",
                    simulation.seconds
                );
            }
        }
    }
    assert!(own_wins >= 6, "{own_wins}");
}

#[case]
fn it_gives_the_rings_results_on_real_data_of_any_length() {
    let cluster = "topology=cluster:per-node=4,nics=2&ranks=8&slow=node1>sw@1:3";
    for network in [BROKEN_TORUS, cluster] {
        for (collective, count) in
            [("allreduce", 1), ("allreduce", 333), ("allgather", 45), ("reduce-scatter", 45)]
        {
            let keys = format!(
                "{network}&bytes=30MB&collective={collective}&count={count}&dtype=i64&inputs=random"
            );
            assert_eq!(outputs(&format!("{keys}&algorithm=synthesized")), outputs(&keys), "{keys}");
        }
    }
}

#[case]
fn a_scenario_always_gives_the_same_schedule_and_its_file_takes_the_same_time() {
    let keys = format!("{BROKEN_TORUS}&slow=h5>h6:3&bytes=8MB");
    let (one, other) = (synthesized(&keys), synthesized(&keys));
    assert_eq!(one.synthesized, other.synthesized);
    let file = export("json", &one).unwrap();
    let pairs = keys.split('&').filter_map(|pair| pair.split_once('='));
    assert!(is_close(
        time(&Scenario::parse(pairs.chain([("schedule", &*file)])).unwrap()),
        time(&one)
    ));
}

#[case]
fn where_the_catalogue_wins_it_runs_and_is_named() {
    let simulation = simulate(&synthesized("topology=dgx-1&ranks=8&bytes=1GB")).unwrap();
    assert_eq!(simulation.algorithm, "parallel-rings");
    assert!(simulation.notes[0].to_string().contains("Parallel rings"), "{}", simulation.notes[0]);
    for keys in
        ["ranks=1", "bytes=0", "bandwidth=inf&alpha=0", "topology=torus&ranks=9&bandwidth=inf"]
    {
        assert!(prove(&synthesized(keys)).unwrap().correct, "{keys}");
    }
}

#[case]
fn the_report_has_each_tree_and_the_times_of_both_versions() {
    let own = synthesized(&format!("{BROKEN_TORUS}&bytes=1GB"));
    let report = Synthesis::of(&own, &mut |_| true).unwrap();
    let (full, small) = (report.full.unwrap(), report.small.unwrap());
    assert_eq!((&*report.catalogue.algorithm, full.seconds), ("swing:ports=all", time(&own)));
    assert_prints(report.catalogue.seconds * 1e3, "43.8");
    assert_eq!(small.seconds, time(&Setup { has_few_segments: true, ..own.setup.clone() }));
    assert!(small.trees.len() == 4 && small.seconds < report.catalogue.seconds);
    assert_eq!(
        small.seconds,
        time(&scenario(&format!("{BROKEN_TORUS}&bytes=1GB&algorithm=synthesized:trees=4")))
    );
    for tree in full.trees.iter().chain(&small.trees) {
        let mut senders: Vec<_> =
            tree.up.iter().map(|branch| branch.from).chain([tree.root]).collect();
        let mut receivers: Vec<_> =
            tree.down.iter().map(|branch| branch.to).chain([tree.root]).collect();
        senders.sort_unstable();
        receivers.sort_unstable();
        assert_eq!((senders, receivers), (Vec::from_iter(0..16), Vec::from_iter(0..16)));
        let is_cut = |route: &[usize]| route == [0, 1] || route == [1, 0];
        assert!(
            tree.up
                .iter()
                .chain(&tree.down)
                .all(|branch| branch.route.len() == 2 && !is_cut(&branch.route))
        );
    }
}

#[case]
fn its_curve_has_each_sizes_own_schedule_between_the_bound_and_its_rivals() {
    let keys = "topology=mesh:3x2&ranks=6&slow=h0>h1:3";
    let drawn =
        chart(&synthesized(&format!("{keys}&bytes=3MB")), Some(&["ring"]), Axis::Size, &mut |_| {
            true
        })
        .unwrap();
    let (own, ring) = (&drawn.series[0].points, &drawn.series[1].points);
    assert!(own.len() == 12 && drawn.crossovers.is_empty(), "{own:?}");
    for ((own, ring), bound) in own.iter().zip(ring).zip(&drawn.lower_bound) {
        assert!(own[0] == ring[0] && own[0] == bound[0] && bound[1] <= own[1] && own[1] <= ring[1]);
    }
    assert!(own.contains(&[16_777_216.0, time(&synthesized(&format!("{keys}&bytes=16MiB")))]));
}

#[case]
fn what_it_cannot_do_is_refused_and_work_can_be_cancelled() {
    for (keys, code, key) in [
        ("algorithm=synthesized&ranks=257", Code::Limit, "ranks"),
        ("algorithm=synthesized&topology=full-mesh:1000", Code::Limit, "topology"),
        ("algorithm=synthesized&topology=line&cut=h1>h2", Code::Conflict, "cut"),
        ("algorithm=synthesized&collective=broadcast", Code::Conflict, "algorithm"),
        ("algorithm=synthesized:trees=2&collective=allgather", Code::Conflict, "algorithm"),
        ("algorithm=synthesized:trees=0", Code::InvalidValue, "algorithm"),
    ] {
        let error = parse(keys).unwrap_err();
        assert_eq!((error.code, error.key.as_deref()), (code, Some(key)), "{keys}");
    }
    let mut setup = synthesized(&format!("{BROKEN_TORUS}&bytes=4")).setup;
    setup.workload.elements = 1 << 28;
    for reports in [0, 1, 5] {
        let mut left = 0..reports;
        assert_eq!(
            synthesize(&setup, &mut |_| left.next().is_some()).unwrap_err().code,
            Code::Cancelled
        );
    }
}
