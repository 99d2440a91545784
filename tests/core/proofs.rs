use crate::support::*;
use allreduce_playground::execute::Verdict;
use allreduce_playground::proof::{Kind, Proof};
use allreduce_playground::{Code, prove, run};

fn proved(link: &str) -> Proof {
    prove(&scenario(link)).unwrap_or_else(|error| panic!("{link}: {error}"))
}

#[case]
fn the_whole_catalogue_is_proved_without_any_buffering() {
    let ranks = (1..=33).filter(|ranks| sized(matches!(ranks, 1..=9 | 16 | 17), true));
    let fewer = ranks.clone().filter(|&ranks| sized(ranks <= 9, true));
    for link in cases(ranks).into_iter().chain(other_collectives(fewer)) {
        let ranks = scenario(&link).ranks;
        let counts = [0, 1, 5, ranks - 1, ranks, ranks + 1, 100]
            .into_iter()
            .filter(|count| !link.contains("alltoall") || count % ranks == 0);
        for count in counts {
            let proof = proved(&format!("{link}&count={count}&buffered=0"));
            assert!(proof.correct, "{link} with {count} elements: {:?}", proof.problems[0]);
        }
    }
}

#[case]
fn order_and_bits_are_as_published() {
    let table = [
        ("naive", true, true),
        ("ring", false, true),
        ("binomial", true, true),
        ("recursive-doubling", true, true),
        ("halving-doubling", true, true),
        ("halving-doubling:order=far", false, true),
        ("tree", false, true),
        ("chain", true, true),
        ("double-binary-tree", false, true),
        ("circulant", false, true),
        ("swing", false, true),
        ("swing:form=latency", false, false),
        ("whole-vector-ring", false, false),
        ("one-shot", true, true),
        ("recursive-multiplying:radix=4", true, true),
        ("recursive-multiplying:radix=3", false, true),
    ];
    for (algorithm, ordered, same_bits) in table {
        let proof = proved(&format!("algorithm={algorithm}&ranks=16"));
        assert_eq!((proof.ordered, proof.same_bits), (ordered, same_bits), "{algorithm}");
    }
    assert!(proved("algorithm=swing:form=latency&ranks=4").same_bits);
}

#[case]
fn order_and_bits_agree_with_real_runs() {
    for link in cases(1..=12).into_iter().chain(other_collectives(1..=6)) {
        let link = format!("{link}&count=120");
        let proof = proved(&link);
        let in_order = run(&scenario(&format!("{link}&op=concat")))
            .unwrap()
            .checks
            .iter()
            .all(|&check| check == Verdict::Equal);
        assert_eq!(proof.ordered, in_order, "{link}");
        assert_eq!(
            proof.same_bits,
            run(&scenario(&format!("{link}&inputs=random"))).unwrap().agree,
            "{link}"
        );
    }
}

#[case]
fn the_verdict_on_every_mutant_agrees_with_running_it() {
    let (mut sound, mut broken) = (0, 0);
    let others = other_collectives([5].into_iter()).into_iter().step_by(sized(2, 1));
    for link in cases([4, 5].into_iter()).into_iter().chain(others) {
        // Large enough that no two sums agree by chance, and uneven where the collective allows.
        let count = if link.contains("alltoall") { 40 } else { 43 };
        let link = format!("{link}&dtype=i64&inputs=random&count={count}");
        let places =
            (0..5).flat_map(|rank| (1..=costed(&link).steps.min(8)).map(move |step| (rank, step)));
        for (rank, step) in places {
            for kind in ["drop", "double", "lose", "misaddress", "misplace", "reorder"] {
                let mutant = scenario(&format!("{link}&flaw={kind}:rank={rank},step={step}"));
                let Ok(proof) = prove(&mutant) else { continue };
                let is_right = run(&mutant).is_ok_and(|outcome| {
                    outcome.checks.iter().all(|&check| check == Verdict::Equal)
                });
                assert_eq!(
                    proof.correct,
                    is_right,
                    "{link} with {kind} at rank {rank}, step {step}: {:?}",
                    proof.problems.first()
                );
                *(if is_right { &mut sound } else { &mut broken }) += 1;
            }
        }
    }
    assert!(sound > 100 && broken > 5000, "{sound} sound and {broken} broken mutants");
}

#[case]
fn a_problem_names_the_rank_the_chunk_and_the_step() {
    let problems = [
        (
            "flaw=double:rank=1,step=2",
            Kind::Duplicate,
            "rank 0, chunk 0: rank 0 is counted twice, first at step 2 on rank 2",
        ),
        ("flaw=drop:rank=2,step=1", Kind::Missing, "rank 0, chunk 2: rank 2 is missing"),
        (
            "flaw=misplace:rank=0,step=1",
            Kind::Misplaced,
            "rank 0, chunk 0: data of chunk 1 is mixed in, first at step 1 on rank 1",
        ),
        (
            "flaw=lose:rank=1,step=3",
            Kind::Unmatched,
            "rank 2: it waits for 6 messages from rank 1, which sends 5; they first differ at step 3",
        ),
        (
            "flaw=race:rank=0,step=2",
            Kind::Race,
            "rank 1, chunk 3: lane 1 at step 2 and lane 0 at step 3 use it in no fixed order",
        ),
    ];
    for (link, kind, message) in problems {
        let proof = proved(link);
        assert!(!(proof.correct || proof.ordered || proof.same_bits), "{link}");
        assert_eq!(
            (proof.problems[0].kind, proof.problems[0].message.to_string()),
            (kind, message.into())
        );
    }
}

#[case]
fn sending_first_deadlocks_once_the_message_is_too_large_to_buffer() {
    let link = |count: usize, flaw| {
        let inputs = ["1 ", "2 "].map(|value| value.repeat(count)).join(";");
        format!("algorithm=recursive-doubling&dtype=i32&buffered=2048&flaw={flaw}&inputs={inputs}")
    };
    for (count, flaw) in [(512, "send-first"), (512, ""), (513, "")] {
        assert!(proved(&link(count, flaw)).correct);
        assert_eq!(outputs(&link(count, flaw)), vec![vec!["3"; count].join(","); 2]);
    }
    let problem = proved(&link(513, "send-first")).problems.remove(0);
    assert_eq!(problem.kind, Kind::Deadlock);
    assert!(
        problem.message.to_string().contains("0 → 1 → 0, as a send above 2 KiB"),
        "{}",
        problem.message
    );
    assert_eq!(run(&scenario(&link(513, "send-first"))).unwrap_err().code, Code::Deadlock);
}

#[case]
fn thousands_of_ranks_are_proved_and_more_are_refused() {
    for algorithm in [
        "halving-doubling",
        "halving-doubling:order=far",
        "circulant",
        "bruck",
        "tree",
        "recursive-doubling",
    ] {
        assert!(proved(&format!("algorithm={algorithm}&ranks=3000")).correct, "{algorithm}");
    }
    for link in ["algorithm=binomial&ranks=16385", "algorithm=ring&ranks=5001"] {
        assert_eq!(prove(&scenario(link)).unwrap_err().code, Code::Limit);
    }
}

#[case]
fn a_proof_covers_what_is_run_even_where_less_is_costed() {
    assert!(!proved("bytes=4").ordered);
    assert!(!proved("algorithm=whole-vector-ring&bytes=0").same_bits);
    assert!(!proved("bytes=4&flaw=double:rank=2,step=1").correct);
}

#[case]
fn a_flaw_without_a_place_goes_where_it_does_harm() {
    for algorithm in ["binomial", "naive", "tree", "chain", "parameter-server", "intercomm-serial"]
    {
        assert_eq!(
            proved(&format!("algorithm={algorithm}&flaw=double")).problems[0].kind,
            Kind::Duplicate
        );
    }
}
