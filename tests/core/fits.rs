//! Fits and diagnoses of measured times.

use crate::support::*;
use allreduce_playground::cluster::{diagnose, fit};
use allreduce_playground::formats::read;

/// The model's times for sizes of 2^powers, each off by up to 1%.
fn noisy(link: &str, powers: std::ops::RangeInclusive<u32>) -> Vec<[f64; 2]> {
    let noise = |power: u32| 1.0 + f64::from(power * 7 % 5) / 200.0 - 0.01;
    powers
        .map(|power| {
            [
                2f64.powi(power as i32),
                noise(power) * costed(&format!("{link}&bytes={}", 1u64 << power)).seconds,
            ]
        })
        .collect()
}

#[case]
fn known_constants_are_recovered_within_2_percent_and_no_change_is_seen() {
    for algorithm in [
        "ring",
        "halving-doubling&ranks=6",
        "tree",
        "binomial",
        "double-binary-tree:segments=4",
        "ring&gamma=0.1ns/B",
    ] {
        let link = format!("ranks=12&algorithm={algorithm}");
        let fitted =
            fit(&scenario(&link), &noisy(&format!("{link}&alpha=7us&bandwidth=11GB/s"), 8..=30))
                .unwrap();
        assert!(
            (fitted.alpha / 7e-6 - 1.0).abs() < 0.02
                && (fitted.bandwidth / 11e9 - 1.0).abs() < 0.02,
            "{algorithm}: {fitted:?}"
        );
        assert!(
            fitted.changes.is_empty() && fitted.warnings.is_empty() && fitted.error < 0.01,
            "{algorithm}"
        );
    }
}

#[case]
fn sizes_that_cannot_determine_a_constant_are_said_to() {
    let determines = |powers| {
        let fitted = fit(&scenario("ranks=8"), &noisy("ranks=8", powers)).unwrap();
        (fitted.determines_alpha, fitted.determines_bandwidth, fitted.warnings.len())
    };
    assert_eq!([determines(5..=10), determines(27..=33)], [(true, false, 1), (false, true, 1)]);
    assert!(
        fit(&scenario("ranks=8"), &[[8.0, 1.0], [8.0, 2.0]])
            .unwrap_err()
            .to_string()
            .contains("two sizes")
    );
}

#[case]
fn a_change_of_algorithm_is_found() {
    let points =
        [noisy("ranks=16&algorithm=recursive-doubling", 6..=15), noisy("ranks=16", 16..=28)]
            .concat();
    assert_eq!(fit(&scenario("ranks=16"), &points).unwrap().changes, [65536.0]);
}

#[case]
fn a_row_gets_the_algbw_and_busbw_that_nccl_tests_prints() {
    let point =
        fit(&scenario("ranks=16"), &[[8.0, 30e-6], [268435456.0, 3378.2e-6]]).unwrap().points[1];
    assert_prints(point.algbw / 1e9, "79.46");
    assert_prints(point.busbw / 1e9, "148.99");
}

#[case]
fn a_diagnosis_names_the_share_of_the_link_the_bottleneck_and_what_would_help() {
    let series = &read(include_str!("../data/files/nccl.txt")).unwrap().series[0];
    let diagnosis =
        diagnose(series, vec![("bandwidth".into(), "100Gb/s".into()), ("nics".into(), "1".into())])
            .unwrap();
    assert_prints(diagnosis.share_of_link.unwrap(), "0.80");
    // 6 × 5 µs of start-ups take as long as 1.5 × 200 kB at 10 GB/s.
    assert!((diagnosis.fit.as_ref().unwrap().balance.unwrap() / 200e3 - 1.0).abs() < 0.01);
    assert!(
        diagnosis.modelled[1].to_string().contains("node0>sw")
            || diagnosis.modelled[1].to_string().contains("sw>node"),
        "{:?}",
        diagnosis.modelled
    );
    assert!(
        diagnosis.what_ifs[0].change.to_string().contains("2 NICs")
            && diagnosis.what_ifs[0].ratio < 0.55,
        "{:?}",
        diagnosis.what_ifs
    );
    assert_eq!(diagnose(series, Vec::new()).unwrap().share_of_link, None);
}
