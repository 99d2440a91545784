use crate::support::*;
use allreduce_playground::algorithms::{Accuracy, Plan};
use allreduce_playground::cost::Curves;

#[case]
fn small_segments_keep_the_curves_short_and_true() {
    for algorithm in
        ["double-binary-tree:segment=8B", "in-network:segment=4B", "in-network:segments=50000"]
    {
        let link = |bytes| format!("ranks=5&algorithm={algorithm}&bytes={bytes}");
        for (bytes, most_messages) in [(256, 3_000_000), (1 << 22, 30_000_000)] {
            let work = Curves::work(&scenario(&link(bytes)), Some(&[])).unwrap();
            assert!(work < most_messages, "{}: {work}", link(bytes));
        }
    }
    // With an odd number of ranks the closed form is half as long again, so it cannot stand in.
    let link = "ranks=5&algorithm=double-binary-tree:segment=8B";
    let curves = Curves::of(&scenario(&format!("{link}&bytes=256")), Some(&[])).unwrap();
    let [bytes, seconds] = *curves.by_size.series[0].points.last().unwrap();
    assert!(bytes > 10_000.0);
    assert!(is_close(seconds, costed(&format!("{link}&bytes={bytes}")).exact.unwrap()));
}

#[case]
fn small_segments_shorten_no_rival_and_usual_ones_reach_the_end() {
    let ends = |segment: &str| {
        let link = format!("ranks=3&algorithm=double-binary-tree:segment={segment}&bytes=256");
        let chart = Curves::of(&scenario(&link), Some(&["ring"])).unwrap().by_size;
        Vec::from_iter(chart.series.iter().map(|series| series.points.last().unwrap()[0] as u64))
    };
    assert_eq!(ends("8B"), [1 << 18, 1 << 30]);
    assert_eq!(ends("64KiB"), [1 << 30, 1 << 30]);
}

#[case]
fn two_groups_in_turn_number_their_reductions_in_order() {
    let phases = costed("ranks=8&algorithm=intercomm-serial").phases;
    let names: Vec<_> = phases.iter().map(|phase| phase.name.to_string()).collect();
    assert_eq!(names, ["first reduce", "send across", "second reduce", "reply", "broadcast"]);
}

#[case]
fn ring_and_naive_match_the_answer_key() {
    let key = [
        (8, "1e6", "0.60", "2.34"),
        (64, "1e6", "0.78", "21.06"),
        (512, "1e6", "1.69", "170.84"),
        (512, "64e6", "43.61", "10901.84"),
    ];
    for (ranks, count, ring, gather) in key {
        let link = format!("alpha=1us&bandwidth=24GB/s&dtype=f64&ranks={ranks}&count={count}");
        assert_prints(costed(&link).seconds * 1e3, ring);
        let naive = costed(&format!("{link}&algorithm=naive"));
        assert_eq!(naive.phases[0].name.to_string(), "gather");
        assert_prints(naive.phases[0].seconds * 1e3, gather);
        assert!(is_close(naive.seconds, 2.0 * naive.phases[0].seconds));
    }
}

#[case]
fn four_algorithms_match_the_answer_key_for_long_and_short_messages() {
    let key = [
        ("ring", "4.445", "70.27"),
        ("binomial", "15.03", "30.92"),
        ("recursive-doubling", "7.515", "15.46"),
        ("halving-doubling", "4.405", "30.27"),
    ];
    for (name, long_ms, short_us) in key {
        assert_prints(costed(&format!("algorithm={name}&ranks=8")).seconds * 1e3, long_ms);
        assert_prints(
            costed(&format!("algorithm={name}&ranks=8&bytes=4KiB")).seconds * 1e6,
            short_us,
        );
    }
}

#[case]
fn the_ring_passes_two_rivals_and_never_the_third() {
    let rivals = ["binomial", "recursive-doubling", "halving-doubling"];
    let crossovers = Curves::of(&scenario("ranks=8"), Some(&rivals)).unwrap().by_size.crossovers;
    let found: Vec<_> =
        crossovers.iter().map(|each| (each.at.round(), each.faster, each.slower)).collect();
    assert_eq!(found, [(252_645.0, 0, 1), (1_181_116.0, 0, 2)]);
}

#[case]
fn two_groups_in_turn_take_twice_as_long_as_at_once() {
    for (name, seconds) in [("intercomm-serial", 4.0), ("intercomm-exchange", 2.0)] {
        let cost = costed(&format!(
            "algorithm={name}&ranks=8&alpha=0&bandwidth=inf&dtype=u8&bytes=1&gamma=1"
        ));
        assert_eq!((cost.seconds, cost.exact), (seconds, Some(seconds)));
    }
}

const HARDWARE: [&str; 5] =
    ["gamma=0", "gamma=0.03ns/B", "alpha=0&bandwidth=inf&gamma=1ns/B", "bandwidth=inf", "alpha=0"];

/// The scenario with a size that its chunks divide evenly.
fn with_even_chunks(link: &str) -> String {
    let chunks = |link: &str| Plan::of(&scenario(link)).unwrap().schedule.split.chunks();
    let sizes =
        (1..).map(|step| if link.contains("bytes") { 16 * step } else { 1_176_215_040 / step });
    let mut links = sizes.take(2000).map(|bytes| format!("{link}&dtype=u8&bytes={bytes}"));
    links
        .find(|link| {
            scenario(link).elements.is_multiple_of(chunks(link) as u64)
                && scenario(link).elements > 1000
        })
        .unwrap()
}

#[case]
fn closed_forms_hold_to_their_schedules_and_the_lower_bound() {
    let some = (1..=18).filter(|ranks| sized(matches!(ranks, 1..=9 | 12 | 16), true));
    for link in cases(1..=18).into_iter().chain(other_collectives(some)) {
        for hardware in HARDWARE {
            let link = with_even_chunks(&format!("{link}&{hardware}"));
            let cost = costed(&link);
            let (exact, form) = (cost.exact.unwrap(), cost.formula.seconds);
            let holds = match cost.formula.accuracy {
                Accuracy::Exact => false,
                Accuracy::Bound => exact < form,
                Accuracy::Estimate => exact > form / 2.0 && exact < form * 1.5,
            };
            assert!(holds || is_close(exact, form), "{link}: {exact} against {form}");
            assert!(is_close(cost.seconds, exact), "{link}");
            assert!(
                is_close(cost.phases.iter().map(|phase| phase.seconds).sum(), cost.seconds),
                "{link}"
            );
            assert!(cost.lower_bound <= exact * (1.0 + 1e-9), "{link}");
        }
    }
}

#[case]
fn no_allreduce_among_ranks_beats_any_term_of_the_lower_bound() {
    for link in cases(2..=18).iter().filter(|link| {
        ["intercomm", "server", "in-network", "nvls"].iter().all(|helped| !link.contains(helped))
    }) {
        let ranks = scenario(link).ranks as f64;
        let terms = [
            ("alpha=1&bandwidth=inf", ranks.log2().ceil()),
            ("alpha=0&bandwidth=1000", 2.0 * (ranks - 1.0) / ranks),
            ("alpha=0&bandwidth=inf&gamma=1ms", (ranks - 1.0) / ranks),
        ];
        for (hardware, least) in terms {
            let cost = costed(&format!("{link}&{hardware}&dtype=u8&bytes=1000"));
            assert!(
                cost.exact.unwrap() >= least * (1.0 - 1e-9) && is_close(cost.lower_bound, least),
                "{link} {hardware}"
            );
        }
    }
}

#[case]
fn the_courses_cases_come_out() {
    let cases = [
        ("algorithm=naive&bytes=160MB&bandwidth=16GB/s", "60.000"),
        ("algorithm=parameter-server:servers=1&bytes=160MB&bandwidth=16GB/s", "80.000"),
        ("algorithm=two-shot&bytes=160MB&bandwidth=16GB/s", "15.000"),
        ("ranks=8&bytes=160MB&bandwidth=54GB/s", "5.19"),
        ("collective=allgather&ranks=8&bytes=32MiB&bandwidth=450GB/s", "0.065"),
        ("bytes=1GB&bandwidth=100GB/s", "15.000"),
        ("algorithm=whole-vector-ring&bytes=1GB&bandwidth=100GB/s", "30.000"),
    ];
    for (link, milliseconds) in cases {
        let cost = costed(&format!("{link}&alpha=0"));
        assert_prints(cost.seconds * 1e3, milliseconds);
        assert_prints(cost.exact.unwrap() * 1e3, milliseconds);
    }
    let folded = costed("algorithm=halving-doubling&ranks=6");
    assert_eq!(
        (folded.steps, folded.formula.startup.factor, folded.formula.transfer.factor),
        (6, 6.0, 3.5)
    );
}

#[case]
fn pipelines_tend_to_twice_the_vector() {
    for algorithm in ["chain:segments=2000", "double-binary-tree:segments=1000"] {
        let vectors =
            costed(&format!("algorithm={algorithm}&ranks=16&alpha=0&bytes=1GB&bandwidth=1GB/s"))
                .seconds;
        assert!((1.99..2.05).contains(&vectors), "{algorithm}: {vectors}");
    }
}

#[case]
fn a_tree_is_costed_from_its_schedule() {
    // Rank 2 is a leaf and goes up while 3 does, so four ranks need 2 messages up and 2 down, not 4 and 4.
    let cost = costed("algorithm=tree&ranks=4&alpha=1&bandwidth=inf");
    assert_eq!(
        (cost.seconds, cost.formula.seconds, cost.formula.accuracy),
        (4.0, 8.0, Accuracy::Bound)
    );
}

#[case]
fn uneven_chunks_cost_what_the_longest_does() {
    let cost = costed("ranks=4&dtype=u8&bytes=5&alpha=0&bandwidth=1");
    assert_eq!((cost.seconds, cost.formula.seconds, cost.formula.even_chunks), (12.0, 7.5, false));
    // One element more in some chunks does not throw the ranks out of step.
    let cost = costed("algorithm=two-shot&ranks=17");
    assert!((cost.seconds / cost.formula.seconds - 1.0).abs() < 1e-5);
}

#[case]
fn the_largest_scenario_has_a_closed_form_and_no_exact_time() {
    // Seating a million ranks takes a while, so it is done once for each algorithm.
    let variants = variants().into_iter().filter(|variant| !variant.contains("topology"));
    for variant in variants.map(|variant| variant.replace("16B", "4KiB")) {
        let cost = costed(&format!("{variant}&ranks=1048576&bytes=1TiB"));
        assert!(
            cost.exact.is_none() && cost.seconds.is_finite() && cost.seconds >= cost.lower_bound,
            "{variant}"
        );
    }
}

#[case]
fn bus_bandwidth_is_the_link_rate_for_a_ring_without_start_up() {
    let cost = costed("ranks=8&alpha=0&bandwidth=100GB/s&bytes=1GB");
    assert!(is_close(cost.busbw.unwrap(), 100e9) && is_close(cost.algbw.unwrap(), 1e9 / 17.5e-3));
    assert_eq!(costed("ranks=1").algbw, None);
}

#[case]
fn the_large_p_shortcut_is_that_of_the_answer_keys() {
    let shortcut = |link| costed(link).formula.shortcut.map(|term| term.seconds);
    assert_prints(shortcut("ranks=8&bytes=160MB&bandwidth=54GB/s").unwrap() * 1e3, "5.93");
    assert_prints(
        shortcut("collective=allgather&ranks=8&bytes=32MiB&bandwidth=450GB/s").unwrap() * 1e6,
        "75",
    );
    let two_way = simulated(
        "algorithm=bidirectional-ring&topology=ring&bytes=524288&bandwidth=45GB/s&alpha=0",
    );
    assert_prints(two_way.shortcut.unwrap() * 1e6, "11.65");
    assert_eq!(
        ["algorithm=binomial", "algorithm=halving-doubling&ranks=6", "ranks=1"].map(shortcut),
        [None; 3]
    );
    assert!(is_close(costed("bandwidth=0.04ns/B").seconds, costed("bandwidth=25GB/s").seconds));
}
