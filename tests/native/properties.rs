use crate::support::*;
use allreduce_playground::data::{Dtype, Op};
use allreduce_playground::execute::{Status, Verdict, block_payload};
use allreduce_playground::scenario::KEYS;
use allreduce_playground::{Scenario, catalogue, cost, run};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn names(key: &str) -> &'static [&'static str] {
    catalogue().keys.iter().find(|setting| setting.name == key).unwrap().choices
}

prop_compose! {
    fn links()(
        variant in select(variants()),
        ranks in 2..20usize,
        shape in prop::collection::vec(0..9u64, 1..4),
        dtype in select(names("dtype")),
        op in select(names("op")),
        seed in any::<u32>(),
    ) -> String {
        let shape: Vec<_> = shape.iter().map(u64::to_string).collect();
        format!("{variant}&ranks={ranks}&shape={}&dtype={dtype}&op={op}&inputs=random&seed={seed}", shape.join("x"))
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_run_is_judged_wrong(link in links()) {
        let scenario = scenario(&link);
        let worst = run(&scenario).unwrap().checks.into_iter().max().unwrap();
        let is_exact = matches!(scenario.dtype, Dtype::I32 | Dtype::I64) && scenario.op == Op::Sum || matches!(scenario.op, Op::Min | Op::Max);
        prop_assert!(worst == Verdict::Equal || (!is_exact && worst != Verdict::Differs), "{worst:?}");
    }

    #[test]
    fn the_order_of_delivery_does_not_change_a_bit(link in links(), picks in prop::collection::vec(any::<Index>(), 64)) {
        let job = scenario(&link).job().unwrap();
        let schedule = &job.plan.schedule;
        let mut groups: Vec<_> = (0..schedule.participants()).map(|id| job.group(id..id + 1, block_payload, false)).collect();
        let mut in_flight = Vec::new();
        let advance = |group: &mut allreduce_playground::execute::Group<_>, in_flight: &mut Vec<_>| {
            group.advance(job.program(), u64::MAX, &mut |_, _, _| true, &mut |envelope| in_flight.push(envelope))
        };
        groups.iter_mut().for_each(|group| _ = advance(group, &mut in_flight));
        for pick in picks.iter().cycle() {
            if in_flight.is_empty() {
                break;
            }
            // Any pair's messages may overtake another's, but not each other.
            let picked = pick.get(&in_flight);
            let oldest = in_flight.iter().position(|other| (other.from, other.to) == (picked.from, picked.to));
            let envelope = in_flight.remove(oldest.unwrap());
            let group = &mut groups[envelope.to];
            group.deliver(envelope);
            advance(group, &mut in_flight);
        }
        for (rank, (group, expected)) in groups.iter_mut().zip(run(&scenario(&link)).unwrap().outputs).enumerate() {
            prop_assert_eq!(advance(group, &mut in_flight), Status::Ended);
            job.finish(group);
            group.ranks_mut()[0].memory_mut().settle(&job);
            prop_assert_eq!(&*group.ranks()[0].memory().output(&job, rank), &*expected);
        }
    }

    #[test]
    fn no_text_makes_the_parser_panic(
        key in select(KEYS),
        text in r"(ring|tree:arity=|\[|\]|[0-9]{1,2}|[-.,;:x e=\n\t|]|MiB|/s|µs|inf|\PC){0,8}",
    ) {
        match Scenario::parse([(key.name, text.as_str())]) {
            Ok(scenario) if scenario.ranks < 100 => prop_assert!(cost(&scenario).is_ok_and(|cost| cost.seconds.is_finite()) || key.name == "algorithm"),
            Ok(_) => {}
            Err(error) => prop_assert!(error.to_string().starts_with(key.name) && !error.to_string().contains('\n'), "{error}"),
        }
    }
}
