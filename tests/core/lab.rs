//! The lab's verdict on uneven chunks, against real runs at every count.

use crate::support::*;
use allreduce_playground::api::export;
use allreduce_playground::execute::Verdict;
use allreduce_playground::lab::examine;
use allreduce_playground::{Scenario, prove, run};

/// A schedule for one rank that copies its chunks to a scratch buffer and back, as four lists.
fn detour(chunks: usize, [a, b, c, d]: [&[usize]; 4]) -> String {
    let there =
        format!(r#"{{"op": "copy", "buffer": 1, "chunks": {b:?}, "from": {{"chunks": {a:?}}}}}"#);
    let back =
        format!(r#"{{"op": "copy", "chunks": {d:?}, "from": {{"buffer": 1, "chunks": {c:?}}}}}"#);
    format!(
        r#"{{"format": "allreduce-schedule", "version": 1, "chunks": {chunks}, "ranks": [[{{"ops": [{there}]}}, {{"ops": [{back}]}}]]}}"#
    )
}

fn runs_right(schedule: &str, count: usize) -> bool {
    let keys = [("schedule", schedule), ("count", &count.to_string()), ("dtype", "i32")];
    run(&Scenario::parse(keys).unwrap()).is_ok_and(|outcome| outcome.checks == [Verdict::Equal])
}

#[case]
fn a_schedule_passes_only_if_it_runs_right_at_every_count() {
    let pairs = (0..16).map(|pair| [pair / 4, pair % 4]).filter(|[one, other]| one != other);
    let (mut passed, mut failed) = (0, 0);
    for (from, to) in pairs.clone().flat_map(|from| pairs.clone().map(move |to| (from, to))) {
        let [back_from, back_to] = [to, from].map(|[one, other]| [other, one]);
        for schedule in
            [detour(4, [&from, &to, &to, &from]), detour(4, [&from, &to, &back_from, &back_to])]
        {
            let found = examine(&schedule, Vec::new()).unwrap();
            assert_eq!(
                found.score.is_some(),
                (0..22).all(|count| runs_right(&schedule, count)),
                "{schedule}"
            );
            if let Some(count) = found.count {
                assert!(
                    !runs_right(&schedule, count as usize) && !found.findings.is_empty(),
                    "{schedule}"
                );
            }
            *(if found.score.is_some() { &mut passed } else { &mut failed }) += 1;
        }
    }
    assert_eq!((passed, failed), (36, 252));
}

#[case]
fn one_bad_remainder_among_thousands_is_found() {
    let schedule = detour(60_000, [&[30_000], &[30_001], &[30_001], &[30_000]]);
    assert_eq!(examine(&schedule, Vec::new()).unwrap().count, Some(30_001));
    let (pair, swapped) = ([3000, 3001], [3001, 3000]);
    // Two swaps undo each other only while both chunks are equally long.
    let scrambling = detour(6000, [&pair, &swapped, &pair, &swapped]);
    assert_eq!(examine(&scrambling, Vec::new()).unwrap().count, Some(9001));
    let restoring = detour(6000, [&pair, &swapped, &swapped, &pair]);
    assert!(examine(&restoring, Vec::new()).unwrap().score.is_some());
}

#[case]
fn a_schedule_with_too_many_patterns_to_prove_is_refused_rather_than_passed() {
    let (all, reversed) = (Vec::from_iter(0..6000), Vec::from_iter((0..6000).rev()));
    let error = examine(&detour(6000, [&all, &reversed, &reversed, &all]), Vec::new()).unwrap_err();
    assert!(error.to_string().contains("Use fewer chunks"), "{error}");
}

#[case]
fn a_fine_cut_does_not_make_whole_vectors_too_much_to_prove() {
    let copy = r#"{"ops": [{"op": "copy", "buffer": 1, "from": {}}]}"#;
    let steps = [copy; 2000].join(",");
    let schedule = format!(
        r#"{{"format": "allreduce-schedule", "version": 1, "chunks": 65536, "ranks": [[{steps}]]}}"#
    );
    assert!(examine(&schedule, Vec::new()).unwrap().score.is_some());
}

#[case]
fn the_catalogues_schedules_pass() {
    for link in cases([5].into_iter()).into_iter().chain(other_collectives([4].into_iter())) {
        if !link.contains("topology") && !link.contains("in-network") {
            let schedule = export("json", &scenario(&link)).unwrap();
            let found = examine(&schedule, Vec::new()).unwrap();
            assert!(found.score.is_some(), "{link}: {:?} {:?}", found.count, found.findings);
        }
    }
}

#[case]
fn under_concat_the_same_bits_are_the_same_order() {
    let mut disagreements = 0;
    for link in cases([4, 7].into_iter()) {
        let scenario = scenario(&format!("{link}&op=concat&count=120"));
        let agree = run(&scenario).unwrap().agree;
        assert_eq!(prove(&scenario).unwrap().same_bits, agree, "{link}");
        disagreements += usize::from(!agree);
    }
    assert!(disagreements > 0);
}
