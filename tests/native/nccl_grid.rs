//! The simulation of `nccl` against the prediction, over every kind of machine.

use crate::support::*;
use allreduce_playground::algorithms::Plan;
use allreduce_playground::api::predict;
use allreduce_playground::gpu::GPUS;
use allreduce_playground::network;

/// The cards of a host, and the rate of each.
const CARDS: [(usize, &str); 5] =
    [(1, "200Gb/s"), (4, "400Gb/s"), (8, "200Gb/s"), (16, "200Gb/s"), (32, "100Gb/s")];

fn machines() -> Vec<String> {
    let mut machines = vec!["gpu=v100&topology=dgx-1&ranks=8".to_string()];
    for gpu in GPUS.iter().map(|gpu| gpu.name) {
        machines.extend([2, 4, 8].map(|ranks| format!("gpu={gpu}&topology=switch&ranks={ranks}")));
        for (nodes, gpus) in [1, 2, 4, 8, 16].into_iter().flat_map(|n| [1, 2, 4, 8].map(|g| (n, g)))
        {
            let mut hosts = vec![format!("rail:per-node={gpus}")];
            hosts.extend(CARDS.map(|(cards, rate)| {
                format!("cluster:per-node={gpus},nics={cards}&bandwidth={rate}")
            }));
            let fabrics = ["infiniband", "roce", "efa", "slingshot", "tcp"];
            // One node uses neither cards nor a fabric.
            let (hosts, fabrics) =
                if nodes == 1 { (&hosts[..2], &fabrics[..1]) } else { (&hosts[..], &fabrics[..]) };
            for host in hosts.iter().filter(|_| nodes * gpus > 1) {
                machines.extend(fabrics.iter().map(|fabric| {
                    format!("gpu={gpu}&fabric={fabric}&ranks={}&topology={host}", nodes * gpus)
                }));
            }
        }
    }
    for (domain, ranks) in [(72, 72), (72, 144), (36, 144), (8, 64)] {
        machines.extend(["cluster:per-node=4,nics=4", "rail:per-node=4"].map(|topology| {
            format!("gpu=gb200:domain={domain}&topology={topology}&ranks={ranks}")
        }));
    }
    machines
}

#[case]
fn nccl_is_simulated_within_a_quarter_of_its_prediction() {
    let (mut ratios, most_messages) = (Vec::new(), sized(20_000, 200_000));
    let sizes = ["256MiB", "16GiB", "256MiB", "2GiB"];
    for (index, machine) in machines().iter().enumerate().step_by(sized(89, 5)) {
        for bytes in &sizes[index % 2 * 2..][..2] {
            let mut seen = Vec::new();
            for algorithm in ["nccl", "nccl:algo=ring", "nccl:algo=tree", "nccl:algo=nvls"] {
                let link = format!("{machine}&algorithm={algorithm}&bytes={bytes}");
                let scenario = scenario(&link);
                let (plan, expected) =
                    (Plan::of(&scenario).unwrap(), predict(&scenario).unwrap().expected);
                if !seen.contains(&expected.choice) && plan.schedule.messages() <= most_messages {
                    let ratio = network::seconds(&scenario, &plan).unwrap() / expected.seconds;
                    ratios.push((ratio, link));
                    seen.push(expected.choice);
                }
            }
        }
    }
    ratios.sort_by(|one, other| one.0.total_cmp(&other.0));
    let [least, middle, most] = [0, ratios.len() / 2, ratios.len() - 1].map(|at| &ratios[at]);
    println!("{} cases, from {least:?} over {middle:?} to {most:?}", ratios.len());
    assert!(ratios.len() > sized(150, 500));
    assert!(least.0 >= 0.75 && most.0 <= 1.25, "{least:?} to {most:?}");
}
