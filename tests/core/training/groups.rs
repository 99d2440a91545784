use super::{sizes, step};
use crate::support::{assert_prints, case, scenario};
use allreduce_playground::algorithms::ALGORITHMS;
use allreduce_playground::predict;
use allreduce_playground::schedule::Collective::{Allgather, Allreduce};
use allreduce_playground::training::{Group, TrainingStep};

fn first(step: &TrainingStep, group: Group) -> f64 {
    step.calls.iter().find(|call| call.group == group).unwrap().seconds
}

#[case]
fn hsdp_shards_in_a_node_and_its_replicas_share_the_nics() {
    let link = |nics| {
        format!(
            "model=[250M]&parallel=hsdp&ranks=16&alpha=0&bandwidth=10GB/s&topology=cluster:per-node=4,local-bandwidth=100GB/s,local-latency=0,nics={nics}"
        )
    };
    let step_with = |nics| step(&link(nics));
    assert_eq!(sizes(&step_with(1), Allgather), [1_000_000_000; 2]);
    assert_eq!(sizes(&step_with(1), Allreduce), [250_000_000]);
    // Three quarters of 1 GB inside a node, and 1.5 times each of four shards between the nodes.
    assert_prints(first(&step_with(1), Group::Data) * 1e3, "7.500");
    assert_prints(first(&step_with(1), Group::Replicas) * 1e3, "150.000");
    assert_prints(first(&step_with(4), Group::Replicas) * 1e3, "37.500");
    // A link of the last group alone, and placement that a launcher would undo.
    assert_prints(first(&step(&(link(4) + "&slow=node2>sw@3:2")), Group::Replicas) * 1e3, "75.000");
    assert_prints(first(&step(&(link(4) + "&placement=shuffled")), Group::Data) * 1e3, "7.500");
}

#[case]
fn tensor_parallelism_waits_for_four_allreduces_a_layer_inside_a_node() {
    let link = "model=llama-3-8b&gpu=h100&ranks=32&dtype=bf16&tokens=1024";
    let (plain, split) = (step(link), step(&format!("{link}&parallel=ddp:tensor=8")));
    let inside = split.calls.iter().find(|call| call.group == Group::Tensor).unwrap();
    assert_eq!((inside.count, inside.ranks, inside.bytes), (4 * 32, 8, 8 * 1024 * 4096 * 2));
    let on_a_node = predict(&scenario(&format!("gpu=h100&bytes={}", inside.bytes))).unwrap();
    assert_eq!(inside.seconds, on_a_node.expected.seconds);
    assert!(split.exposed >= 128.0 * inside.seconds);
    assert_eq!(split.compute, plain.compute);
    let gradients = split.transfers.iter().filter(|transfer| transfer.group == Group::Data);
    assert_eq!(gradients.map(|transfer| transfer.bytes).sum::<u64>(), 2 * plain.parameters / 8);
}

#[case]
fn a_groups_predicted_share_of_the_nics_agrees_with_simulating_all_the_groups() {
    for machine in [
        "gpu=h100&ranks=32",
        "preset=a100-rail",
        "gpu=a100&ranks=32&topology=cluster:nics=1",
        "gpu=h100&ranks=24&fabric=efa&topology=cluster:nics=32&bandwidth=100Gb/s",
        "gpu=h100&ranks=32&fabric=tcp&topology=cluster:nics=1",
    ] {
        for (parallel, group) in [("hsdp", Group::Replicas), ("fsdp:tensor=2", Group::Data)] {
            let link = format!("model=[2B]&{machine}&parallel={parallel}");
            let ratio =
                first(&step(&format!("{link}&timing=network")), group) / first(&step(&link), group);
            assert!((0.75..1.25).contains(&ratio), "{link}: {ratio}");
        }
    }
}

#[case]
fn every_allreduce_runs_in_groups() {
    let among_all = |name: &&str| !name.starts_with("intercomm");
    let able = ALGORITHMS.iter().filter(|algorithm| algorithm.collectives.contains(&Allreduce));
    for name in able.map(|algorithm| algorithm.name).filter(among_all) {
        let step = step(&format!(
            "model=[1M]&ranks=12&topology=cluster:per-node=4,nics=2&parallel=ddp:tensor=2&algorithm={name}"
        ));
        // Half of the gradients must leave each node for each of two groups, over two NICs.
        assert!(first(&step, Group::Data) > 2e6 / (25u64 << 30) as f64, "{name}");
    }
}
