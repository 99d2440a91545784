//! The estimate by which NCCL chooses. The figures are worked out from its formulas.

use crate::support::*;
use allreduce_playground::cost::NcclEstimate;

fn estimated(link: &str, gpus: &str) -> NcclEstimate {
    NcclEstimate::of(&scenario(link), gpus).unwrap_or_else(|error| panic!("{link}: {error}"))
}

#[case]
fn it_follows_the_worked_example_with_the_channels_given_or_found() {
    for gpus in ["ampere:channels=8,bandwidth=24GB/s,cpu=amd", "ampere:cpu=amd"] {
        for (bytes, choice, microseconds) in [
            ("128KiB", "Tree LL", None),
            ("256KiB", "Tree LL128", Some("72.0")),
            ("32MiB", "Ring LL128", Some("556.3")),
            ("256MiB", "Ring Simple", Some("3308.6")),
        ] {
            let link = format!("topology=rail&ranks=32&bandwidth=200Gb/s&bytes={bytes}");
            let estimate = estimated(&link, gpus);
            assert_eq!(estimate.choice, choice);
            microseconds.inspect(|expected| assert_prints(estimate.seconds * 1e6, expected));
        }
    }
}

#[case]
fn it_plans_with_the_machines_shape_and_nccls_own_rates() {
    for (link, gpus, assumed) in [
        ("preset=ethernet-lab", "hopper", "8 nodes of 1 GPU, with 1 channel of 12 GB/s"),
        ("preset=infiniband", "ampere", "16 nodes of 1 GPU, with 1 channel of 24 GB/s"),
        ("preset=dgx-1", "volta", "1 node of 8 GPUs, with 6 channels of 20 GB/s"),
        ("gpu=a100", "ampere", "1 node of 8 GPUs, with 12 channels of 20 GB/s"),
        ("preset=h100-node", "hopper:nvls=off", "1 node of 8 GPUs, with 12 channels of 30 GB/s"),
        ("preset=h100-node", "hopper", "1 node of 8 GPUs, with 8 channels of 40 GB/s"),
        ("gpu=b200", "blackwell:nvls=off", "1 node of 8 GPUs, with 16 channels of 45 GB/s"),
        ("preset=h100-rail", "hopper:nvls=off", "4 nodes of 8 GPUs, with 8 channels of 48 GB/s"),
        ("gpu=l40s", "ampere", "1 node of 8 GPUs, with 2 channels of 12 GB/s"),
        ("bandwidth=0.1Gb/s&ranks=4", "hopper", "4 nodes of 1 GPU, with 1 channel of 0.01 GB/s"),
    ] {
        let estimate = estimated(&format!("{link}&bytes=8GiB"), gpus);
        assert_eq!(estimate.assumptions.to_string(), assumed, "{link}");
    }
}

#[case]
fn nvls_is_chosen_from_2_mib_on_eight_h200s_where_the_switch_can_combine() {
    let choice = |link: &str, gpus| estimated(link, gpus).choice;
    for power in 3..=33 {
        let link = format!("gpu=h200&bytes={}", 1u64 << power);
        assert_eq!(choice(&link, "hopper") == "NVLS Simple", power >= 21, "{link}");
    }
    // 25 µs, and 8 channels of 2 × 40 × 0.85 × 7/8 GB/s as bus bandwidth.
    assert_prints(estimated("gpu=h200&bytes=1GiB", "hopper").seconds * 1e6, "3972.6");
    for (link, gpus) in [
        ("gpu=h200&op=prod", "hopper"),
        ("gpu=h200&op=max&dtype=f32", "hopper"),
        ("gpu=h200", "hopper:inside=pci"),
        ("gpu=gh200", "hopper"),
        ("gpu=a100", "ampere"),
    ] {
        assert_eq!(choice(&format!("{link}&bytes=1GiB"), gpus), "Ring Simple", "{link}");
    }
}

#[case]
fn nvls_tree_is_chosen_on_two_nodes() {
    // 25 + 2 × 20.9 µs, and 8 channels at NCCL's cap of 57.7 GB/s.
    let estimate = estimated("gpu=h100&ranks=16&bytes=1GiB", "hopper");
    assert_eq!(estimate.choice, "NVLSTree Simple");
    assert_prints(estimate.seconds * 1e6, "4428.3");
}
