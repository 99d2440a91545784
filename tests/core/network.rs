use crate::support::*;
use allreduce_playground::api::{self, simulate_with};
use allreduce_playground::cost::{Axis, TimeModel};
use allreduce_playground::network::{Case, MapAxes, Ranking, SimulationReport, marks};
use allreduce_playground::{Code, simulate_flows};
use serde_json::{Value, json};

fn recorded() -> impl Iterator<Item = Value> {
    include_str!("../data/flows.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

fn agrees(ours: f64, theirs: &Value) -> bool {
    (ours / theirs.as_f64().unwrap() - 1.0).abs() <= 1e-8
}

#[case]
fn every_message_arrives_when_simgrid_has_it_arrive() {
    assert_eq!(recorded().count(), 33);
    for case in recorded() {
        let times = simulate_flows(&serde_json::from_value(case.clone()).unwrap()).unwrap();
        let expected = case["expected"]["finish"].as_array().unwrap();
        assert_eq!(times.finish.len(), expected.len());
        assert!(
            times.finish.iter().zip(expected).all(|(&ours, theirs)| agrees(ours, theirs)),
            "{}",
            case["name"]
        );
        assert!(agrees(times.seconds, &case["expected"]["makespan"]));
    }
}

fn link_of(meta: &Value) -> String {
    let shape = &meta["topology"];
    let algorithm = match meta["algorithm"].as_str().unwrap() {
        "rd" => "recursive-doubling",
        "hd" => "halving-doubling",
        "tree" => "binomial",
        "direct" => "two-shot",
        same => same,
    };
    let topology = match shape["kind"].as_str().unwrap() {
        "torus" => format!("torus:{}x{}", shape["dims"][0], shape["dims"][1]),
        "fattree" => {
            format!("leaf-spine:hosts={},spines={}", shape["hosts_per_leaf"], shape["spines"])
        }
        "multinode" => format!(
            "cluster:per-node={},local-bandwidth={},local-latency={}",
            shape["hosts_per_node"], shape["intra_bandwidth"], shape["intra_latency"]
        ),
        same => same.into(),
    };
    format!(
        "algorithm={algorithm}&topology={topology}&alpha=0&dtype=u8&ranks={}&bytes={}&bandwidth={}&latency={}&placement={}&slow={}",
        meta["ranks"],
        meta["bytes"],
        shape["bandwidth"],
        shape["latency"],
        meta["host_of_rank"],
        shape.get("slowdown").map_or(String::new(), Value::to_string),
    )
}

#[case]
fn our_generators_and_schedules_reach_simgrids_makespans() {
    let cases: Vec<_> = recorded().filter(|case| case["meta"]["wait"] == "sendrecv").collect();
    assert_eq!(cases.len(), 27);
    for case in cases {
        let ours = simulated(&link_of(&case["meta"]));
        assert!(
            agrees(ours.seconds, &case["expected"]["makespan"]),
            "{}: {}",
            case["name"],
            ours.seconds
        );
        assert_eq!(ours.messages as usize, case["messages"].as_array().unwrap().len());
    }
}

#[case]
fn a_wrong_case_is_refused_with_its_entry() {
    let refusal = |messages: Value| {
        let case = json!({ "hosts": 2, "links": [{ "bandwidth": 1 }], "routes": [{ "src": 0, "dst": 1, "links": [0] }], "messages": messages });
        simulate_flows(&serde_json::from_value::<Case>(case).unwrap()).unwrap_err()
    };
    assert!(
        refusal(json!([{ "src": 1, "dst": 0, "bytes": 1 }]))
            .to_string()
            .contains("entry 0 goes from host 1 to 0, which no route")
    );
    assert!(
        refusal(json!([{ "src": 0, "dst": 2, "bytes": 1 }]))
            .to_string()
            .contains("there are 2 hosts")
    );
    assert!(
        refusal(json!([{ "src": 0, "dst": 1, "bytes": -1 }])).to_string().contains("size of -1")
    );
    assert!(
        refusal(json!([{ "src": 0, "dst": 1, "bytes": 1, "after": [1] }]))
            .to_string()
            .contains("has 1 in after")
    );
    assert_eq!(
        refusal(json!([{ "src": 0, "dst": 1, "bytes": 1, "after": [0] }])).code,
        Code::Deadlock
    );
}

#[case]
fn the_courses_cases_come_out() {
    let (line, ring) = (
        "topology=line&ranks=8&bytes=1GB&bandwidth=1000GB/s",
        "ranks=8&bytes=1GB&bandwidth=100GB/s",
    );
    let eight = "ranks=8&bytes=1e8&bandwidth=50GB/s";
    let cases = [
        ("algorithm=bidirectional-ring&topology=ring&bytes=524288&bandwidth=45GB/s".into(), "0.00874"),
        ("collective=allgather&topology=line&bytes=32MiB&bandwidth=45GB/s".into(), "0.5592"),
        ("collective=allgather&algorithm=bidirectional-ring&topology=ring&bytes=256&bandwidth=45GB/s&latency=1us".into(), "0.00200"),
        (line.into(), "1.7500"),
        (format!("{line}&algorithm=halving-doubling"), "3.0000"),
        (format!("{line}&algorithm=halving-doubling:order=far"), "5.2500"),
        (ring.into(), "17.500"),
        (format!("{ring}&slow=h3>sw:10"), "175.000"),
        (format!("{ring}&late=3:5ms"), "22.500"),
        (eight.into(), "3.5000"),
        (format!("{eight}&algorithm=two-shot"), "3.5000"),
        (format!("{eight}&algorithm=two-shot&topology=full-mesh"), "0.5000"),
        (format!("{eight}&topology=full-mesh"), "3.5000"),
    ];
    for (link, milliseconds) in cases {
        assert_prints(simulated(&format!("{link}&alpha=0")).seconds * 1e3, milliseconds);
    }
    let busiest = simulated(&format!("{eight}&algorithm=two-shot&alpha=0")).busiest_link.unwrap();
    assert_eq!((&*busiest.name, busiest.bytes, busiest.flows), ("h0>sw", 175e6, 7));
}

#[case]
fn bus_bandwidth_can_exceed_the_card() {
    let link = "topology=cluster:local-bandwidth=inf,local-latency=0&ranks=16&bandwidth=12.5GB/s&alpha=0&bytes=1e9";
    let figures = |algorithm| {
        let simulation = simulated(&format!("{link}&algorithm={algorithm}"));
        format!(
            "{:.1} {:.2} {:.1}",
            simulation.seconds * 1e3,
            simulation.algbw.unwrap() / 1e9,
            simulation.busbw.unwrap() / 1e9
        )
    };
    assert_eq!(figures("ring"), "150.0 6.67 12.5");
    assert_eq!(
        [figures("hierarchical"), figures("hierarchical:form=leader")],
        ["80.0 12.50 23.4"; 2]
    );
}

#[case]
fn the_bottleneck_is_named() {
    let cases = [
        (
            "ranks=8&slow=h3>sw:10",
            "Link h3>sw, slowed 10 times, is the bottleneck: it is busy 100% of the time.",
        ),
        ("ranks=8&late=3:5ms", "Rank 3 is the bottleneck: its late start takes 53% of the time."),
        ("bytes=64", "Start-up is the bottleneck: α and the links' delays take 100% of the time."),
        ("gamma=1ns/B", "Combining is the bottleneck: it takes 93% of the time."),
        (
            "topology=ring",
            "Link h0>h1 is the bottleneck: it is busy 99% of the time, as are 3 others.",
        ),
        (
            "algorithm=naive&collective=reduce",
            "Link sw>h0 is the bottleneck: up to 3 messages share it, and it is busy 100% of the time.",
        ),
        (
            "algorithm=recursive-doubling&topology=hypercube&ranks=16",
            "The links' rate is the bottleneck: transfer, one link after another, takes 100% of the time.",
        ),
        (
            "ranks=8&algorithm=binomial&slow=h3>sw:3",
            "Link h3>sw, slowed 3 times, is the bottleneck: it is busy 43% of the time.",
        ),
        (
            "ranks=8&algorithm=bidirectional-ring",
            "Link h0>sw is the bottleneck: up to 2 messages share it, and it is busy 100% of the time, as are 15 others.",
        ),
        (
            "topology=ring&placement=1,2,3,0",
            "Link h0>h1 from rank 3 to rank 0 is the bottleneck: it is busy 99% of the time, as are 3 others.",
        ),
        ("ranks=1", "Nothing takes any time, so there is no bottleneck."),
    ];
    for (link, sentence) in cases {
        assert_eq!(simulated(link).bottleneck.to_string(), sentence);
    }
}

#[case]
fn shuffling_a_ring_puts_many_messages_on_one_card() {
    let link = "topology=cluster&ranks=64&bytes=1GiB&bandwidth=12.5GB/s";
    let [linear, shuffled] =
        ["linear", "shuffled"].map(|placement| simulated(&format!("{link}&placement={placement}")));
    assert!((7.0..=8.0).contains(&(shuffled.seconds / linear.seconds)));
    assert!(linear.parts.contention == 0.0 && shuffled.parts.contention > shuffled.seconds / 2.0);
    assert!(
        shuffled.bottleneck_link.is_some_and(|link| link.flows == 8 && link.name.contains("sw"))
    );
}

#[case]
fn spraying_evens_out_what_a_hash_piles_up() {
    let link = "algorithm=halving-doubling&topology=fat-tree&ranks=16&placement=shuffled";
    let [hashed, sprayed] = ["hashed", "sprayed"]
        .map(|routing| simulated(&format!("{link}&routing={routing}")).seconds);
    assert!(is_close(sprayed, costed(link).seconds) && hashed > 1.3 * sprayed);
}

#[case]
fn without_sharing_the_network_agrees_with_the_textbook() {
    for algorithm in [
        "ring",
        "binomial",
        "recursive-doubling",
        "halving-doubling",
        "circulant",
        "swing",
        "torus",
        "chain:segments=4",
    ] {
        let link = format!("algorithm={algorithm}&ranks=16&gamma=0.01ns/B");
        let (simulation, textbook) = (simulated(&link), costed(&link).seconds);
        // A chain's ranks combine one segment while they send the one before.
        assert!(
            is_close(simulation.seconds, textbook)
                || (algorithm.starts_with("chain") && simulation.seconds < textbook),
            "{link}"
        );
    }
}

#[case]
fn the_parts_the_path_and_the_bars_add_up_to_the_time() {
    let impairments = "gamma=0.02ns/B&latency=1us&late=1:20us&bytes=1MB";
    for link in cases([2, 7, 12].into_iter()) {
        let link = format!("topology=leaf-spine:hosts=3,spines=1&{link}&{impairments}");
        let SimulationReport { simulation, timeline, .. } =
            api::simulation_report(&scenario(&link), &mut |_| true).unwrap();
        let (parts, seconds) = (simulation.parts, simulation.seconds);
        assert!(
            is_close(
                parts.late + parts.startup + parts.transfer + parts.contention + parts.combining,
                seconds
            ),
            "{link}"
        );
        assert_eq!(simulation.messages, costed(&link).volume.unwrap().messages, "{link}");
        assert!(timeline.path.is_sorted_by_key(|point| point.0), "{link}");
        assert_eq!(
            [timeline.path.last().unwrap().0, *timeline.bar_ends.last().unwrap()],
            [seconds as f32; 2],
            "{link}"
        );
        for bar in timeline.rows.iter().flat_map(|row| row.bars.chunks(7)) {
            assert!(
                bar[2..6].iter().sum::<f32>() <= (bar[1] - bar[0]) + 1e-5 * bar[1],
                "{link}: {bar:?}"
            );
        }
    }
}

#[case]
fn a_long_simulation_reports_progress_and_stops_when_told() {
    let mut shares = Vec::new();
    let stopped = simulate_with(&scenario("ranks=255"), &mut |share| {
        shares.push(share);
        share < 0.5
    });
    assert_eq!(stopped.unwrap_err().code, Code::Cancelled);
    assert!(shares.len() > 3 && shares.is_sorted() && shares[shares.len() - 1] < 0.7);
}

#[case]
fn a_step_shows_which_links_are_shared() {
    let shared = |link: &str| {
        let flows = api::snapshot(&scenario(link), 2).unwrap().loads.unwrap().flows;
        flows.into_iter().max().unwrap()
    };
    assert_eq!(shared("topology=line&ranks=8"), -1);
    assert_eq!(shared("topology=line&ranks=8&algorithm=halving-doubling"), 4);
}

#[case]
fn a_ranking_leaves_out_small_segments_only_where_they_have_no_chance() {
    let takes_part = |algorithm: &str, bytes| {
        let own = scenario(&format!("algorithm={algorithm}"));
        let mut reports = 0;
        let ranking = Ranking::at(&own, 3, bytes, TimeModel::Network, &mut |_| {
            reports += 1;
            reports < 100
        });
        ranking.unwrap().entries.iter().any(|entry| entry.algorithm == algorithm)
    };
    assert!(!takes_part("double-binary-tree:segment=8B", 1 << 24));
    assert!(takes_part("double-binary-tree:segment=8B", 256));
    assert!(takes_part("double-binary-tree:segment=256KiB", 1 << 28));
}

#[case]
fn on_shared_links_the_ring_wins_large_messages() {
    let line = scenario("topology=line:16&ranks=6");
    assert_eq!(MapAxes::of(&line).ranks, [2, 4, 6, 8, 16]);
    let [small, large] = [1024, 1 << 30]
        .map(|bytes| Ranking::at(&line, 16, bytes, TimeModel::Network, &mut |_| true).unwrap());
    assert_eq!(
        [&small.entries[0].algorithm, &large.entries[0].algorithm],
        ["recursive-doubling", "ring"]
    );
    assert!(
        large
            .libraries
            .iter()
            .all(|(_, entry)| entry.algorithm == "halving-doubling" && entry.ratio > 2.0)
    );
    let points = marks(&line, Some(&["binomial"]), Axis::Size, &mut |_| true).unwrap();
    assert_eq!(
        points[1].points[5],
        [
            (1 << 30) as f64,
            simulated("topology=line&ranks=6&algorithm=binomial&bytes=1GiB").seconds
        ]
    );
    assert_eq!(points[0].ratio[5][1], 1.0);
}
