//! The algorithms that use a network's shape, and the grid of large runs.

use crate::support::*;
use allreduce_playground::algorithms::ALGORITHMS;
use allreduce_playground::recording::{Overview, Recording};
use allreduce_playground::{prove, run};

#[track_caller]
fn assert_right(link: &str) {
    let scenario = scenario(&format!("{link}&dtype=i32&inputs=random&bytes=64KiB"));
    let proof = prove(&scenario).unwrap_or_else(|error| panic!("{link}: {error}"));
    assert!(proof.correct, "{link}: {:?}", proof.problems.first());
    assert!(run(&scenario).unwrap().agree, "{link}");
    assert_eq!(simulated(&format!("{link}&bytes=64KiB")).messages, proof.messages, "{link}");
}

#[case]
fn any_algorithm_can_be_a_level() {
    for level in ALGORITHMS
        .iter()
        .map(|algorithm| algorithm.name)
        .filter(|name| !name.starts_with("intercomm"))
    {
        for form in ["sharded", "leader"] {
            for (option, ranks) in [("inner", 9), ("inner", 11), ("outer", 9)] {
                assert_right(&format!(
                    "algorithm=hierarchical:form={form},{option}={level}&topology=cluster:per-node=3&ranks={ranks}&placement=shuffled"
                ));
            }
        }
    }
}

#[case]
fn grids_of_any_shape_are_right() {
    for (size, ranks) in [("6x4", 24), ("2x6x2", 24), ("3x5", 15), ("4x4x2", 32), ("10x6", 60)] {
        for algorithm in
            ["torus", "torus:ports=all", "swing", "swing:ports=all", "swing:form=latency"]
        {
            assert_right(&format!(
                "algorithm={algorithm}&topology=torus:{size}&ranks={ranks}&placement=shuffled"
            ));
        }
    }
}

#[case]
fn switches_reduce_wherever_there_are_any() {
    for topology in [
        "switch",
        "leaf-spine:hosts=3",
        "fat-tree",
        "dragonfly",
        "cluster:per-node=4,nics=2",
        "rail:per-node=4",
    ] {
        assert_right(&format!(
            "algorithm=in-network:segments=2&topology={topology}&ranks=14&placement=shuffled"
        ));
    }
    assert_right(
        "algorithm=in-network&topology=leaf-spine:hosts=2,leaves=5&placement=9,0,8,3&cut=leaf0>spine0",
    );
}

/// In multiples of S/W.
fn vectors(link: &str) -> f64 {
    simulated(&format!("{link}&alpha=0&bytes=384MB&bandwidth=384MB/s")).seconds
}

#[case]
fn each_gains_what_its_shape_promises() {
    let torus = "topology=torus:8x8&ranks=64&placement=shuffled";
    let free = "local-bandwidth=inf,local-latency=0";
    let cases = [
        (format!("algorithm=torus&{torus}"), 2.0 * 63.0 / 64.0),
        (format!("algorithm=torus:ports=all&{torus}"), 2.0 * 63.0 / 64.0 / 4.0),
        ("algorithm=parallel-rings&topology=dgx-1&ranks=8".into(), 1.75 / 6.0),
        (
            format!("algorithm=parallel-rings&topology=rail:{free}&ranks=32&placement=shuffled"),
            2.0 * 31.0 / 32.0 / 8.0,
        ),
        (
            format!("algorithm=parallel-rings&topology=cluster:nics=4,{free}&ranks=16"),
            2.0 * 15.0 / 16.0 / 4.0,
        ),
        (
            format!("algorithm=ring:channels=4&topology=cluster:nics=4,{free}&ranks=16"),
            2.0 * 15.0 / 16.0 / 4.0,
        ),
        (
            format!(
                "algorithm=hierarchical&topology=cluster:nics=8,{free}&ranks=32&placement=shuffled"
            ),
            1.5 / 8.0,
        ),
        (
            format!("algorithm=hierarchical:outer=in-network&topology=rail:{free}&ranks=32"),
            129.0 / 128.0 / 8.0,
        ),
        ("algorithm=in-network:segments=100&ranks=16".into(), 1.01),
        ("algorithm=in-network:segments=100&ranks=16&topology=fat-tree".into(), 1.05),
    ];
    for (link, expected) in cases {
        assert!(is_close(vectors(&link), expected), "{link}: {}", vectors(&link));
    }
    let on_torus =
        |algorithm| vectors(&format!("algorithm={algorithm}&topology=torus:16x16&ranks=256"));
    assert!(
        on_torus("swing") < 0.6 * on_torus("halving-doubling")
            && on_torus("swing:ports=all") < 0.3 * on_torus("swing")
    );
}

#[case]
fn the_overview_counts_what_the_stage_shows() {
    for link in cases([5, 8].into_iter()).into_iter().chain(other_collectives(6..=6)) {
        let scenario = scenario(&format!("{link}&bytes=4KiB"));
        let job = scenario.job().unwrap();
        let logs: Vec<_> =
            job.run_here(true).unwrap().ranks().iter().map(|rank| rank.log().to_vec()).collect();
        let Ok(recording) = Recording::of(&job, &logs, &[]) else { continue };
        let overview = Overview::of(&scenario, &mut |_| true).unwrap();
        let mut shades = vec![vec![0; overview.chunks]; scenario.ranks];
        let changes = [&recording.start]
            .into_iter()
            .chain(recording.frames.iter().map(|frame| &frame.changes));
        for (step, changes) in changes.enumerate() {
            for change in changes
                .iter()
                .filter(|change| change.buffer == 0 && change.participant < scenario.ranks)
            {
                let (held, wanted) = (
                    change.cell.slots.matches('1').count(),
                    job.plan.schedule.goal.inputs_of(change.participant),
                );
                shades[change.participant][change.cell.chunk] =
                    (8 * held / wanted).clamp(held.min(1), 8);
            }
            let expected: String = shades
                .iter()
                .flat_map(|row| overview.columns.iter().map(|&chunk| row[chunk].to_string()))
                .collect();
            assert_eq!(overview.frames[step], expected, "{link}, step {step}");
        }
    }
}
