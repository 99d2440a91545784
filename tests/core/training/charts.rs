use super::{EIGHT, applied, prepared, step};
use crate::support::{assert_prints, case, is_close, sized};
use allreduce_playground::training::{Axis, Curve, Timings, TrainingCharts, training_charts};

fn charts(link: &str) -> TrainingCharts {
    let (scenario, timing) = prepared(link).unwrap();
    training_charts(&scenario, timing, Timings::default(), &mut |_| true).unwrap().result
}

fn curve(link: &str, axis: Axis) -> Curve {
    charts(link).curves.into_iter().find(|curve| curve.axis == axis).unwrap()
}

/// Backward takes 4 FLOP a token for each parameter, and the ring sends 4(P−1)/P bytes of it. The tensors divide evenly.
const H100S: &str =
    "model=[3221225472, 3221225472]&dtype=bf16&flops=990T&bandwidth=450GB/s&alpha=0";

#[case]
fn backward_takes_as_long_as_the_ring_at_2200_tokens_times_all_but_one() {
    for (ranks, tokens) in
        sized(&[(8, "1925.0")][..], &[(2, "1100.0"), (8, "1925.0"), (64, "2165.6")])
    {
        let link = format!("{H100S}&ranks={ranks}");
        assert_prints(curve(&link, Axis::Tokens).limit.unwrap().at, tokens);
        let step = step(&format!("{link}&tokens={tokens}"));
        assert_prints(step.calls[0].seconds * 2.0 / step.backward, "1.000");
    }
    // 2,200 × (P−1)/P passes 2,010 between 11 and 12 GPUs.
    let by_ranks = curve(&format!("{H100S}&tokens=2010"), Axis::Ranks);
    assert_eq!(by_ranks.summary.to_string(), "The network stops keeping up at 12 GPUs.");
    // Two TPUs have one link and do not keep up, but that is no limit for 64 of them.
    let torus =
        curve("model=7B&preset=tpu-torus&algorithm=torus:ports=all&parallel=fsdp", Axis::Ranks);
    assert!(torus.limit.is_none());
    let split = curve("gpu=h100&parallel=ddp:tensor=8", Axis::Ranks).summary.to_string();
    assert!(split.ends_with("tensor parallelism are exposed everywhere."), "{split}");
}

#[case]
fn small_buckets_pay_for_start_ups_and_large_ones_wait() {
    let curve = curve(
        "model=1000x250k&flops=10T&gpu=a100&ranks=64&fabric=tcp&topology=cluster:nics=1&tokens=8000",
        Axis::Bucket,
    );
    let (best, last) = (&curve.points[curve.best.unwrap()], curve.points.last().unwrap());
    assert!(best.seconds < curve.points[0].seconds && best.seconds < last.seconds, "{curve:?}");
    assert_eq!(last.changes, [("parallel", Some("ddp:bucket=inf".into()))]);
}

#[case]
fn each_point_and_what_if_is_the_step_that_it_leads_to() {
    let links = [
        "gpu=a100&ranks=32&topology=cluster:nics=1&parallel=zero-1:overlap=off&late=1:9ms",
        "gpu=h100&ranks=64&model=1B&parallel=hsdp:tensor=2,shard=8&tokens=1000",
        "topology=ring:8&ranks=8&model=8x25M&tokens=1000&flops=10T&slow=h0>h1:2",
    ];
    for link in links {
        let (own, charts) = (step(link).seconds, charts(link));
        assert!(!charts.what_ifs.is_empty(), "{link}");
        for what_if in &charts.what_ifs {
            assert!(
                what_if.seconds < own
                    && is_close(what_if.seconds, step(&applied(link, &what_if.changes)).seconds)
            );
        }
        for curve in &charts.curves {
            assert_eq!(curve.points[curve.current].seconds, own, "{link}");
            assert!(
                curve.points.len() > 2 && curve.points.is_sorted_by(|one, other| one.at < other.at)
            );
            for point in &curve.points {
                let other = applied(link, &point.changes);
                assert!(is_close(point.seconds, step(&other).seconds), "{other}");
            }
        }
    }
}

#[case]
fn advice_never_outgrows_the_memory() {
    let changes = |link: &str| {
        Vec::from_iter(charts(link).what_ifs.iter().map(|each| each.change.to_string()))
    };
    let slow = "gpu=a100&ranks=64&dtype=bf16&topology=cluster:nics=1&parallel=fsdp&tokens=1024";
    assert!(changes(&format!("{slow}&model=1B")).contains(&"Use DDP".into()));
    assert_eq!(changes(&format!("{slow}&model=llama-3-70b")), ["Double the rate of each NIC"]);
    assert_eq!(
        changes(&format!("{slow}&model=llama-3-70b&parallel=ddp")),
        ["Use FSDP, so that the model fits"]
    );
    let ring = changes(&format!("{EIGHT}&topology=ring:8&bandwidth=10GB/s"));
    assert_eq!(ring, ["Send bf16 instead of f32", "Double the rate of each link"]);
}
