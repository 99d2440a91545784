use super::{EIGHT, applied, assert_refused, prepared, sizes, step};
use crate::support::{assert_prints, case, costed, english, is_close, scenario, simulated, sized};
use allreduce_playground::predict;
use allreduce_playground::schedule::Collective::{Allgather, Allreduce, ReduceScatter};
use allreduce_playground::training::{Group, TimedBy, Timings, training_step};

#[track_caller]
fn assert_takes(more: &str, milliseconds: &str) {
    assert_prints(step(&format!("{EIGHT}&{more}")).seconds * 1e3, milliseconds);
}

#[case]
fn eight_buckets_take_what_they_do_by_hand() {
    assert_takes("", "127.000");
    assert_takes("parallel=ddp:overlap=off", "176.000");
    assert_takes("bandwidth=10GB/s", "190.000");
    assert_takes("parallel=ddp:bucket=inf", "176.000");
    assert_takes("topology=switch", "127.000");
    assert_takes("ranks=1", "120.000");
    let step = step(EIGHT);
    let second = step.transfers[1];
    let times = [second.ready, second.start, second.end, step.exposed, step.without_overlap];
    assert_eq!(times.map(|seconds| (seconds * 1e3).round()), [60.0, 60.0, 67.0, 7.0, 176.0]);
}

#[case]
fn sharding_takes_what_it_does_by_hand() {
    // Each half of an allreduce takes 3.5 ms. The last reduce-scatter and all eight allgathers are exposed.
    assert_takes("parallel=zero-1", "151.500");
    // Only the first allgather and the last reduce-scatter are.
    assert_takes("parallel=fsdp", "127.000");
    assert_takes("parallel=fsdp:overlap=off", "204.000");
    // The network never rests from its 24 collectives of 35 ms.
    assert_takes("parallel=fsdp&bandwidth=2.5GB/s", "840.000");
    let step = step(&format!("{EIGHT}&parallel=fsdp"));
    let order = step
        .transfers
        .iter()
        .map(|each| format!("{}{}", &each.collective.as_ref()[..1], each.number));
    assert_eq!(
        Vec::from_iter(order).join(" "),
        "a8 a7 a6 a5 a4 a3 a2 a1 a1 a2 r1 a3 r2 a4 r3 a5 r4 a6 r5 a7 r6 a8 r7 r8"
    );
}

#[case]
fn fsdp_gathers_every_weight_twice_and_reduces_it_once() {
    for (model, layers) in [("gpt2", 13), ("llama-3-8b", 34), ("resnet50", 18), ("7B", 33)] {
        let step = step(&format!("model={model}&parallel=fsdp&dtype=bf16"));
        let (gathered, reduced) = (sizes(&step, Allgather), sizes(&step, ReduceScatter));
        assert_eq!((gathered.len(), reduced.len()), (2 * layers, layers), "{model}");
        assert_eq!(gathered.iter().sum::<u64>(), 4 * step.parameters);
        assert_eq!(reduced.iter().sum::<u64>(), 2 * step.parameters);
    }
}

#[case]
fn memory_is_that_of_the_zero_paper() {
    // Its first figure: 7.5 billion parameters on 64 GPUs.
    for (parallel, gigabytes) in [
        ("ddp", "120.0"),
        ("zero-1", "31.4"),
        ("fsdp", "1.9"),
        ("hsdp", "15.0"),
        ("ddp:tensor=8", "15.0"),
    ] {
        let memory =
            step(&format!("model=7.5B&dtype=bf16&gpu=h100&ranks=64&parallel={parallel}")).memory;
        assert_prints(memory.total / 1e9, gigabytes);
        assert_eq!(memory.fits, Some(parallel != "ddp"));
    }
    let memory = step("model=1B").memory;
    assert_eq!(
        (memory.weights, memory.gradients, memory.optimiser, memory.fits),
        (4e9, 4e9, 8e9, None)
    );
}

#[case]
fn a_late_rank_is_late_once_and_a_slow_link_in_every_bucket() {
    assert_takes("late=3:5ms", "132.000");
    assert_takes("late=3:5ms&parallel=fsdp", "132.000");
    assert_takes("late=3:5ms&parallel=ddp:overlap=off", "181.000");
    assert_takes("late=0:5ms&ranks=1", "125.000");
    assert_takes("slow=h2>h3:10", "610.000");
    let machine = "gpu=h100&ranks=16&model=4x25M&tokens=1000";
    let healthy = step(machine).seconds;
    assert_prints((step(&format!("{machine}&late=9:5ms")).seconds - healthy) * 1e3, "5.000");
    assert!(step(&format!("{machine}&slow=node0>sw@1:10")).seconds > 2.0 * healthy);
    assert!(step(&format!("{machine}&slow=node0>sw@1:1.01")).seconds >= healthy);
}

#[case]
fn each_call_takes_as_long_as_the_scenario_that_it_opens() {
    for (link, timed_by) in [
        ("algorithm=naive&ranks=6", TimedBy::Textbook),
        ("parallel=hsdp:tensor=2&ranks=8", TimedBy::Textbook),
        ("topology=line&algorithm=halving-doubling&ranks=8&timing=textbook", TimedBy::Textbook),
        ("topology=line&algorithm=halving-doubling&ranks=8&parallel=zero-1", TimedBy::Network),
        ("topology=torus&algorithm=torus:ports=all&ranks=16&parallel=fsdp", TimedBy::Network),
        ("topology=cluster:per-node=4,nics=2&ranks=16&parallel=hsdp&alpha=0", TimedBy::Network),
        ("gpu=h100&ranks=16&algorithm=hierarchical&parallel=fsdp", TimedBy::Network),
        ("preset=h100-rail&parallel=hsdp:tensor=2&late=3:1ms", TimedBy::Prediction),
        ("gpu=gb200&ranks=144&parallel=fsdp:tensor=4&bytes=1KiB", TimedBy::Prediction),
    ] {
        let link = format!("model=[30M, 30M, 1M]&{link}");
        let step = step(&link);
        assert_eq!(step.timed_by, timed_by, "{link}");
        for call in &step.calls {
            let alone = applied(&link, &call.changes).replace("timing=", "");
            let seconds = match timed_by {
                TimedBy::Textbook => costed(&alone).seconds,
                TimedBy::Network => simulated(&alone).seconds,
                TimedBy::Prediction => predict(&scenario(&alone)).unwrap().expected.seconds,
            };
            assert!(is_close(seconds, call.seconds), "{alone}: {seconds} and {}", call.seconds);
            assert_eq!(scenario(&alone).bytes(), call.bytes);
        }
    }
}

#[case]
fn every_step_adds_up() {
    let machines =
        ["ranks=4", "gpu=a100&ranks=16", "ranks=8&topology=cluster:per-node=4&late=1:2ms"];
    for model in sized(&["gpt2"][..], &["gpt2", "300M", "[5, 70M, 1k]"]) {
        for (machine, parallel) in machines
            .iter()
            .flat_map(|machine| ["ddp", "zero-1", "fsdp", "hsdp"].map(|kind| (machine, kind)))
        {
            for options in ["", ":overlap=off", ":tensor=2"] {
                let link = format!("model={model}&{machine}&parallel={parallel}{options}");
                let step = step(&link);
                let work: f64 = step.work.iter().map(|work| work.end - work.start).sum();
                let waits: f64 = step.waits.iter().map(|[start, end]| end - start).sum();
                assert!(is_close(work, step.compute) && is_close(waits, step.exposed), "{link}");
                assert!(step.seconds <= step.without_overlap * (1.0 + 1e-9), "{link}");
                assert!(
                    step.transfers.is_sorted_by(|one, other| one.ready <= other.ready),
                    "{link}"
                );
                for group in [Group::Data, Group::Replicas, Group::Tensor] {
                    let mut free = 0.0f64;
                    for transfer in step.transfers.iter().filter(|each| each.group == group) {
                        assert_eq!(transfer.start, transfer.ready.max(free), "{link}");
                        free = transfer.end;
                    }
                    assert!(free <= step.seconds, "{link}");
                }
            }
        }
    }
}

#[case]
fn what_was_simulated_is_not_simulated_again() {
    let run = |link: &str, timings, may_work: bool| {
        let (scenario, _) =
            prepared(&format!("topology=ring&ranks=128&model=4x25M&{link}")).unwrap();
        training_step(&scenario, None, timings, &mut |_| may_work)
    };
    assert!(run("tokens=10", Timings::default(), false).is_err());
    let first = run("tokens=10", Timings::default(), true).unwrap();
    let second = run("tokens=20", first.timings.clone(), false).unwrap().result;
    assert_eq!(second.calls[0].seconds, first.result.calls[0].seconds);
    assert!(run("tokens=20&alpha=1us", first.timings, false).is_err());
}

#[case]
fn kept_timings_are_told_apart_by_more_bits_than_a_usize_has_in_wasm() {
    let (scenario, _) = prepared("ranks=8").unwrap();
    let timings =
        training_step(&scenario, None, Timings::default(), &mut |_| true).unwrap().timings;
    let pairs: Vec<(f64, f64)> =
        serde_json::from_value(serde_json::to_value(timings).unwrap()).unwrap();
    assert!(pairs.iter().any(|(question, _)| *question > 2f64.powi(45)), "{pairs:?}");
}

#[case]
fn only_very_many_sizes_are_scaled_from_others_and_all_stay_true() {
    // Each has whole chunks, so the ring's time is linear in them.
    let list = Vec::from_iter((1..=sized(20, 16_000)).map(|at| (at * 64).to_string())).join(",");
    let step = step(&format!(
        "model=[{list}]&parallel=ddp:bucket=0&ranks=64&topology=ring&alpha=0&bandwidth=1GB/s"
    ));
    assert_eq!(english(&step.notes).join("").contains("scaled"), sized(false, true));
    assert!(step.calls.iter().all(|call| is_close(call.seconds, call.bytes as f64 * 126.0 / 64e9)));
}

#[case]
fn the_cause_names_what_is_waited_for() {
    for (more, words) in [
        ("", "the last 100 MB of gradients"),
        ("bandwidth=10GB/s", "take 140 ms, and only 70 ms of that is hidden"),
        ("parallel=ddp:bucket=inf", "in one bucket"),
        ("parallel=ddp:overlap=off", "Overlap is off"),
        ("parallel=zero-1", "after the optimiser"),
        ("parallel=ddp:tensor=8", "tensor parallelism"),
        ("late=1:20ms", "20 ms late"),
    ] {
        let cause = step(&format!("{EIGHT}&{more}")).cause.unwrap().to_string();
        assert!(cause.contains(words), "{more}: {cause}");
    }
    assert_eq!(step("ranks=1").cause, None);
}

#[case]
fn keys_have_defaults_units_and_clear_errors() {
    assert_eq!(step("gpu=h100").job.flops, 395.6e12);
    assert_eq!(step("gpu=h100").algorithm, "nccl");
    for flops in ["400T", "400 TFLOP/s", "0.4 pflops", "4e14", ""] {
        assert_eq!(step(&format!("flops={flops}")).job.flops, 4e14);
    }
    assert_eq!(
        english(&step("parallel=FSDP:bucket=1MiB").notes),
        ["The option bucket has no effect on FSDP."]
    );
    assert!(english(&step("gpu=a100&alpha=0").notes)[0].contains("ignores alpha"));
    assert_eq!(step("gpu=h100&ranks=1024").outside_data.len(), 1);
    let notes = english(&step("flops=400&parallel=ddp:bucket=25").notes).join(" ");
    assert!(notes.contains("write 400T") && notes.contains("write 25MiB"), "{notes}");
    assert_eq!(sizes(&step("model=[5]&collective=broadcast&count=3"), Allreduce), [20]);
    assert!(english(&costed("model=7B").notes)[0].contains("only on a training step"));
    for (link, words) in [
        ("flops=fast", "Write it like 400T"),
        ("tokens=0", "tokens: \"0\" is not from 1"),
        ("parallel=fdsp", "Did you mean fsdp?"),
        ("parallel=ddp:bucket=big", "parallel: bucket"),
        ("parallel=ddp:tensor=3", "does not divide the 4 GPUs"),
        ("parallel=ddp:tensor=3&gpu=h100&ranks=24", "straddle nodes of 8"),
        ("parallel=hsdp:shard=3", "shard is 3"),
        ("parallel=ddp:tensor=2&model=resnet50", "ResNet-50 has none"),
        (
            "parallel=fsdp&algorithm=tree",
            "tree has no allgather, which FSDP needs. Use one of: ring",
        ),
        ("algorithm=intercomm-serial", "among all"),
        ("topology=ring&ranks=20000", "nccl on a healthy gpu"),
    ] {
        assert_refused(link, words);
    }
}
