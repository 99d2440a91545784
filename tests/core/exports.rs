//! What is written for other programs. tests/node runs the MPI programs, and msccl.rs has MSCCL's files.

use crate::support::*;
use allreduce_playground::api::export;
use allreduce_playground::{cost, simulate};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

#[case]
fn what_a_format_cannot_express_is_refused_with_the_reason() {
    for (format, link, said) in [
        ("mpi", "dtype=f16", "16-bit"),
        ("mpi", "algorithm=in-network", "switches"),
        ("mpi", "flaw=send-first&buffered=0", "never ends"),
        ("goal", "algorithm=in-network", "switches"),
        ("json", "ranks=4096", "limit"),
    ] {
        let error = export(format, &scenario(link)).unwrap_err();
        assert!(error.to_string().contains(said), "{link}: {error}");
    }
}

#[case]
fn goal_has_each_message_at_both_ends_and_names_only_defined_labels() {
    let scenario =
        scenario("algorithm=double-binary-tree:segments=2&ranks=5&bytes=4000&gamma=1ns/B");
    let (mut balance, mut labels, mut rank, mut sent) = (BTreeMap::new(), BTreeSet::new(), "", 0.0);
    let text = export("goal", &scenario).unwrap();
    for line in text.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["num_ranks", "5"] | [""] | ["}"] => labels.clear(),
            ["rank", own, "{"] => rank = own,
            [label, verb, bytes, _, peer, "tag", tag] => {
                let (channel, sign) =
                    if verb == "send" { ((rank, peer), 1) } else { ((peer, rank), -1) };
                *balance.entry((channel, tag, bytes)).or_insert(0) += sign;
                sent += bytes.trim_end_matches('b').parse::<f64>().unwrap() / 2.0;
                assert!(labels.insert(label.trim_end_matches(':')));
            }
            [label, "calc", _] => assert!(labels.insert(label.trim_end_matches(':'))),
            [one, "requires", other] => {
                assert!(labels.contains(one) && labels.contains(other), "{line}")
            }
            _ => panic!("{line}"),
        }
    }
    assert!(balance.values().all(|&surplus| surplus == 0));
    assert_eq!(sent, cost(&scenario).unwrap().volume.unwrap().bytes);
}

#[case]
fn a_trace_ends_when_the_simulation_does_and_has_an_arrow_within_slices_for_each_message() {
    let scenario = scenario("algorithm=two-shot&ranks=5&topology=line&gamma=0.01ns/B&late=2:1ms");
    let trace: Value = serde_json::from_str(&export("trace", &scenario).unwrap()).unwrap();
    let of = |phase: &'static str| {
        trace["traceEvents"].as_array().unwrap().iter().filter(move |event| event["ph"] == phase)
    };
    let during = |slice: &Value| {
        slice["ts"].as_f64().unwrap()
            ..slice["ts"].as_f64().unwrap() + slice["dur"].as_f64().unwrap()
    };
    let simulation = simulate(&scenario).unwrap();
    assert!(
        (of("X").map(|slice| during(slice).end).fold(0.0, f64::max) - simulation.seconds * 1e6)
            .abs()
            < 0.01
    );
    assert_eq!([of("s").count(), of("f").count()], [simulation.messages as usize; 2]);
    for end in of("s").chain(of("f")) {
        let around = of("X").filter(|slice| {
            slice["tid"] == end["tid"] && during(slice).contains(&end["ts"].as_f64().unwrap())
        });
        assert_eq!(around.count(), 1, "{end}");
    }
}
