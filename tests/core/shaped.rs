//! The algorithms that use a network's shape, and the grid of large runs.

use crate::support::*;
use allreduce_playground::algorithms::Plan;
use allreduce_playground::execute::Verdict;
use allreduce_playground::recording::{Overview, Recording};
use allreduce_playground::topology::PRESETS;
use allreduce_playground::{prove, run};

const HALVES: [&str; 2] = ["reduce-scatter", "allgather"];

#[track_caller]
fn assert_right(link: &str) {
    let scenario = scenario(&format!("{link}&dtype=i32&inputs=random&bytes=64KiB"));
    let proof = prove(&scenario).unwrap_or_else(|error| panic!("{link}: {error}"));
    assert!(proof.correct, "{link}: {:?}", proof.problems.first());
    let outcome = run(&scenario).unwrap();
    assert!(outcome.agree && outcome.checks.iter().all(|&check| check == Verdict::Equal), "{link}");
    assert_eq!(simulated(&format!("{link}&bytes=64KiB")).messages, proof.messages, "{link}");
}

#[case]
fn any_algorithm_can_be_a_level() {
    for level in allreduces().filter(|name| !name.starts_with("intercomm")) {
        for form in ["sharded", "leader"] {
            for (option, ranks) in [("inner", 9), ("inner", 11), ("outer", 9)] {
                let link = format!(
                    "algorithm=hierarchical:form={form},{option}={level}&topology=cluster:per-node=3&ranks={ranks}&placement=shuffled"
                );
                assert_right(&link);
                for half in HALVES {
                    assert_right(&format!("{link}&collective={half}"));
                }
            }
        }
    }
}

#[case]
fn a_level_that_lacks_its_part_is_stood_in_for() {
    let notes =
        |link: &str| english(&costed(&format!("ranks=16&algorithm=hierarchical:{link}")).notes);
    assert_eq!(
        notes("inner=tree,outer=swing&collective=allgather"),
        [
            "swing has no allgather, so the allgather between nodes is ring's.",
            "tree has no allgather, so the local allgather is ring's."
        ]
    );
    assert_eq!(
        notes("form=leader,inner=chain&collective=reduce-scatter"),
        ["chain has no scatter, so the local scatter is binomial's."]
    );
    let error = run(&scenario("algorithm=hierarchical:outer=scatter-allgather")).unwrap_err();
    assert!(error.to_string().contains("Name an allreduce"), "{error}");
}

#[case]
fn two_halves_send_and_cost_what_the_allreduce_does() {
    for link in [
        "algorithm=torus&topology=torus:6x4&ranks=24&placement=shuffled",
        "algorithm=torus:ports=all&topology=torus:4x4&ranks=16&placement=shuffled",
        "algorithm=torus:size=4x6&topology=cluster:per-node=4&ranks=24",
        "algorithm=hierarchical&topology=cluster:per-node=4&ranks=24&placement=shuffled",
        "algorithm=hierarchical:inner=direct,outer=halving-doubling&topology=rail&ranks=32",
        "algorithm=parallel-rings&topology=rail:per-node=4&ranks=12&placement=shuffled",
        "algorithm=parallel-rings&topology=dgx-1&ranks=8",
        "algorithm=halving-doubling&topology=ring&ranks=16",
        "algorithm=halving-doubling:order=far&topology=ring&ranks=16",
    ] {
        let [whole, first, second] = ["allreduce", HALVES[0], HALVES[1]].map(|collective| {
            let link = format!("{link}&collective={collective}&count=576&bytes=576KiB");
            let (cost, traffic) = (costed(&link), run(&scenario(&link)).unwrap().traffic);
            let sent = traffic.iter().filter(|pair| pair.0 == 5).map(|pair| pair.3).sum::<u64>();
            [cost.seconds, cost.formula.seconds, simulated(&link).seconds, sent as f64]
        });
        // In the network model, each half pays for the delay of its last messages.
        for (at, slack) in [1e-9, 1e-9, 0.01, 0.0].into_iter().enumerate() {
            let excess = (first[at] + second[at]) / whole[at] - 1.0;
            assert!(excess.abs() <= slack, "{link}: {first:?} {second:?} {whole:?}");
        }
        let ranks = scenario(link).ranks as f64;
        assert!(is_close(second[3], 576.0 * 4.0 * (ranks - 1.0) / ranks), "{link}");
    }
}

#[case]
fn a_hierarchical_half_sends_one_shard_between_nodes() {
    for half in HALVES {
        let link =
            format!("algorithm=hierarchical:per-node=4&ranks=12&count=120&collective={half}");
        let mut between = [0; 12];
        for (from, to, _, bytes) in run(&scenario(&link)).unwrap().traffic {
            between[from] += if from / 4 == to / 4 { 0 } else { bytes };
        }
        assert_eq!(between, [480 / 4 * 2 / 3; 12], "{half}");
    }
}

#[case]
fn an_allgather_on_a_torus_matches_the_answer_key() {
    let simulation = simulated(
        "collective=allgather&algorithm=torus:ports=all&topology=torus:size=4x4&ranks=16&bytes=8MiB&bandwidth=45GB/s&alpha=0",
    );
    assert_prints(simulation.seconds * 1e6, "43.7");
    assert_prints(simulation.shortcut.unwrap() * 1e6, "46.6");
}

#[case]
fn blocks_that_are_listed_one_by_one_count_as_work() {
    for algorithm in ["torus", "hierarchical", "halving-doubling", "halving-doubling:order=far"] {
        let link = |ranks| format!("collective=allgather&algorithm={algorithm}&ranks={ranks}");
        let asked = scenario(&link(64));
        let plan = Plan::of(&asked).unwrap();
        let layout = plan.layout(&asked, asked.elements);
        let steps = (0..64).flat_map(|rank| plan.schedule.steps(&layout, rank, 0));
        let ranges: usize =
            steps.flat_map(|step| step.sends).map(|send| send.span.ranges.len()).sum();
        assert!((ranges..2 * ranges).contains(&(plan.schedule.work() as usize)), "{algorithm}");
        let largest = costed(&link(sized(1 << 15, 1 << 20)));
        assert!(largest.exact.is_none() && largest.seconds >= largest.lower_bound, "{algorithm}");
    }
}

#[case]
fn nccl_has_both_halves_on_every_machine() {
    let presets = PRESETS.iter().map(|preset| format!("preset={}", preset.name));
    let odd = [
        "gpu=h100&ranks=1",
        "gpu=a100&ranks=20",
        "gpu=h100&topology=cluster:per-node=4,nics=2&ranks=7&placement=shuffled",
        "gpu=gb200&ranks=12",
        "gpu=a100&topology=torus:3x4&ranks=12",
    ];
    for machine in presets.chain(odd.map(str::to_owned)) {
        let machine = format!("{machine}&ranks={}", scenario(&machine).ranks.min(sized(24, 128)));
        for half in HALVES {
            assert_right(&format!("{machine}&algorithm=nccl&collective={half}"));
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
        for (ports, half) in ["one", "all"].into_iter().zip(HALVES) {
            assert_right(&format!(
                "algorithm=torus:size={size},ports={ports}&ranks={ranks}&collective={half}"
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
