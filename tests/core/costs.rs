use crate::support::*;
use allreduce_playground::cost::Curves;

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
        assert_eq!(naive.phases[0].name, "gather");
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

#[case]
fn closed_forms_hold_to_their_schedules_and_the_lower_bound() {
    // Divisible by every number of chunks that occurs, so that the chunks are equally long.
    let size = "dtype=u8&bytes=1176215040";
    for link in cases(1..=18) {
        for hardware in
            ["gamma=0", "gamma=0.03ns/B", "alpha=0&bandwidth=inf&gamma=1ns/B", "bandwidth=inf"]
        {
            let link = format!("{link}&{size}&{hardware}");
            let cost = costed(&link);
            let (exact, form) = (cost.exact.unwrap(), cost.formula.seconds);
            assert!(cost.formula.even_chunks, "{link}");
            assert!(
                is_close(exact, form) || (cost.formula.is_bound && exact < form),
                "{link}: {exact} against {form}"
            );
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
fn a_tree_is_costed_from_its_schedule() {
    // Rank 2 is a leaf and goes up while 3 does, so four ranks need 2 messages up and 2 down, not 4 and 4.
    let cost = costed("algorithm=tree&ranks=4&alpha=1&bandwidth=inf");
    assert_eq!((cost.seconds, cost.formula.seconds, cost.formula.is_bound), (4.0, 8.0, true));
}

#[case]
fn uneven_chunks_cost_what_the_longest_does() {
    let cost = costed("ranks=4&dtype=u8&bytes=5&alpha=0&bandwidth=1");
    assert_eq!((cost.seconds, cost.exact, cost.formula.even_chunks), (7.5, Some(12.0), false));
}

#[case]
fn the_largest_scenario_has_a_closed_form_and_no_exact_time() {
    for variant in variants() {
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
