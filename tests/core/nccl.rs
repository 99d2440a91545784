//! `algorithm=nccl`, and the network model of a GPU machine.

use crate::support::*;
use allreduce_playground::algorithms::Plan;
use allreduce_playground::api::predict;
use allreduce_playground::recording::Recording;
use allreduce_playground::scenario::{Defaults, Prepared};
use allreduce_playground::topology::{PRESETS, TOPOLOGIES};
use allreduce_playground::{prove, run};

fn notes(link: &str) -> String {
    english(&simulated(link).notes).join(" ")
}

fn gpu_presets() -> impl Iterator<Item = &'static str> {
    let has_gpu = |fields: &[(&str, &str)]| fields.iter().any(|field| field.0 == "gpu");
    PRESETS.iter().filter(move |preset| has_gpu(preset.fields)).map(|preset| preset.name)
}

#[case]
fn it_is_right_on_every_topology() {
    let mut machines = vec![
        "gpu=gb200:domain=8&topology=cluster:per-node=4,nics=2&ranks=19".to_string(),
        "gpu=gb200&topology=rail:per-node=2&ranks=7".into(),
        "gpu=h100&topology=cluster:per-node=3,nics=7&ranks=10&bandwidth=10GB/s".into(),
        "gpu=h100&topology=cluster:per-node=4,nodes=3&placement=9,0,4,5,11".into(),
        "gpu=h100&topology=switch&ranks=5".into(),
        "gpu=h100&ranks=1".into(),
    ];
    for topology in TOPOLOGIES.iter().map(|topology| topology.name) {
        machines.extend(
            ["", "&gpu=h100", "&gpu=gb200"]
                .map(|gpu| format!("topology={topology}&ranks=8&placement=shuffled{gpu}")),
        );
    }
    let kinds = ["algo=ring", "algo=tree,segments=2", "algo=nvls,segments=2"]
        .map(|options| format!("algorithm=nccl:{options}"));
    let halves =
        ["allgather", "reduce-scatter"].map(|half| format!("algorithm=nccl&collective={half}"));
    for machine in &machines {
        for kind in kinds.iter().chain(&halves) {
            let link = format!("{machine}&{kind}&dtype=i32&inputs=random&bytes=1MiB");
            let proof = prove(&scenario(&link)).unwrap_or_else(|error| panic!("{link}: {error}"));
            assert!(proof.correct, "{link}: {:?}", proof.problems.first());
            assert!(run(&scenario(&link)).unwrap().agree, "{link}");
            assert_eq!(simulated(&link).messages, proof.messages, "{link}");
        }
    }
}

#[case]
fn a_note_says_what_was_chosen_and_what_was_assumed() {
    let cases = [
        ("preset=h100-node&algorithm=nccl&bytes=1GiB", "NCCL likely runs NVLS here"),
        ("gpu=h100&ranks=16&algorithm=nccl&bytes=1GiB", "NCCL likely runs NVLSTree here"),
        ("preset=a100-rail&algorithm=nccl&bytes=1KiB", "NCCL likely runs Tree here (LL)"),
        ("preset=dgx-1&algorithm=nccl:algo=nvls", "from the H100 on. NCCL likely runs Ring here"),
        ("preset=h100-node&algorithm=nccl:algo=tree&collective=allgather", "Only an allreduce"),
        ("algorithm=nccl", "No gpu is named, so this choice is for A100s."),
        ("preset=h100-node", "of the nominal 450 GB/s inside a node."),
        ("preset=h100-rail", "of the nominal 50 GB/s on a NIC."),
    ];
    for (link, said) in cases {
        assert!(notes(link).contains(said), "{link}: {}", notes(link));
    }
}

#[case]
fn an_algorithm_that_leaves_cards_idle_says_so() {
    let said = "only 1 of a node's 8 NICs. The algorithms nccl and parallel-rings spread";
    for machine in ["preset=h100-rail", "topology=cluster:nics=8&ranks=16"] {
        for algorithm in ["ring", "binomial", "hierarchical:form=leader"] {
            let link = format!("{machine}&algorithm={algorithm}");
            assert!(notes(&link).contains(said), "{link}: {}", notes(&link));
        }
        for algorithm in ["nccl", "parallel-rings", "hierarchical", "halving-doubling"] {
            let link = format!("{machine}&algorithm={algorithm}");
            assert_eq!(simulated(&link).idle_cards, None, "{link}");
        }
    }
    for link in ["preset=h100-rail&ranks=8", "topology=cluster&ranks=16", "preset=infiniband"] {
        assert_eq!(simulated(link).idle_cards, None, "{link}");
    }
}

#[case]
fn every_algorithm_gets_the_achieved_rates() {
    let achieved = |link: &str| scenario(link).machine().unwrap().unwrap().achieved();
    let roce = "gpu=a100&fabric=roce&ranks=16";
    let cases = [
        ("preset=h100-node".to_string(), achieved("preset=h100-node").inside),
        ("preset=dgx-1&algorithm=parallel-rings".into(), achieved("preset=dgx-1").inside),
        (roce.into(), achieved(roce).cards / 8.0),
        (format!("{roce}&algorithm=parallel-rings"), achieved(roce).cards),
        ("preset=h100-node&algorithm=in-network".into(), achieved("preset=h100-node").nvls * 1.75),
    ];
    for (link, rate) in cases {
        let share = simulated(&format!("{link}&bytes=64GiB")).busbw.unwrap() / rate;
        assert!((0.98..=1.0).contains(&share), "{link}: {share}");
    }
    let bottleneck = simulated("preset=h100-node&bytes=1GiB").bottleneck.to_string();
    assert!(bottleneck.contains("at an achieved"), "{bottleneck}");
}

#[case]
fn the_presets_follow_their_predictions_and_the_bound_at_every_size() {
    for preset in gpu_presets() {
        for (bytes, most) in [("1KiB", 1.5), ("1MiB", 1.5), ("256MiB", 1.25), ("4GiB", 1.25)] {
            let link = format!("preset={preset}&algorithm=nccl&bytes={bytes}");
            let (simulation, predicted) = (simulated(&link), predict(&scenario(&link)).unwrap());
            let ratio = simulation.seconds / predicted.expected.seconds;
            assert!((1.0 / most..most).contains(&ratio), "{link}: {ratio}");
            assert!(simulation.textbook_bound.is_none_or(|bound| bound <= simulation.seconds));
            let parts = simulation.parts;
            let sum = parts.startup + parts.transfer + parts.contention;
            assert!((sum / simulation.seconds - 1.0).abs() < 1e-6, "{link}: {parts:?}");
        }
    }
}

#[case]
fn part_of_a_mesh_is_predicted_with_the_rings_that_it_has() {
    for ranks in 2..=8 {
        let link = format!("preset=dgx-1&ranks={ranks}&algorithm=nccl&bytes=1GiB");
        let ratio = simulated(&link).seconds / predict(&scenario(&link)).unwrap().expected.seconds;
        assert!((0.9..1.1).contains(&ratio), "{link}: {ratio}");
    }
}

#[case]
fn it_can_be_harmed() {
    for algo in ["ring", "tree", "nvls"] {
        let link = format!("gpu=h100&ranks=32&bytes=1GiB&algorithm=nccl:algo={algo},segments=8");
        let healthy = simulated(&link).seconds;
        for (harm, least) in
            [("slow=node1>sw@0:10", 3.0), ("slow=h9>node1:10", 3.0), ("late=5:1s", 50.0)]
        {
            let harmed = simulated(&format!("{link}&{harm}"));
            assert!(
                harmed.seconds > least * healthy,
                "{link}&{harm}: {}",
                harmed.seconds / healthy
            );
        }
        assert!(simulated(&format!("{link}&cut=node1>sw@0")).seconds > 1.1 * healthy, "{link}");
        let small =
            format!("gpu=h100&topology=cluster:per-node=3&ranks=6&algorithm=nccl:algo={algo}");
        assert!(!prove(&scenario(&format!("{small}&bytes=4KiB&flaw=drop"))).unwrap().correct);
    }
}

#[case]
fn an_nvlink_domain_is_one_node() {
    let one_rack = simulated("preset=nvl72&bytes=1GiB");
    assert!(one_rack.busbw.unwrap() > 400e9 && one_rack.idle_cards.is_none());
    assert!(notes("preset=nvl72&ranks=144").contains("1 of a node's 72 NICs"));
}

#[case]
fn the_stage_has_room_for_it() {
    for preset in gpu_presets().filter(|&preset| preset != "nvl72") {
        for algorithm in ["nccl", "nccl:algo=ring", "nccl:algo=tree", "nccl:algo=nvls"] {
            let pairs = [("preset", preset), ("algorithm", algorithm), ("bytes", "1GiB")];
            let pairs = pairs.iter().map(|&(key, text)| (key.into(), text.into())).collect();
            let prepared =
                Prepared { pairs, attachments: Default::default(), defaults: Defaults::Stage };
            let job = prepared.scenario().unwrap().job().unwrap();
            let group = job.run_here(true).unwrap();
            let logs: Vec<_> = group.ranks().iter().map(|rank| rank.log().to_vec()).collect();
            assert!(Recording::of(&job, &logs, &[]).is_ok(), "{preset} {algorithm}");
            assert!(job.plan.schedule.split.chunks() <= 64, "{preset} {algorithm}");
        }
    }
}

#[case]
fn the_largest_machines_have_a_closed_form() {
    for algo in ["ring", "tree", "nvls"] {
        let link = format!("gpu=h100&ranks=100000&bytes=1GiB&algorithm=nccl:algo={algo}");
        let cost = costed(&link);
        assert!(cost.exact.is_none() && cost.seconds > cost.lower_bound, "{link}");
        assert!(Plan::of(&scenario(&link)).unwrap().schedule.messages() > 100_000);
    }
}
