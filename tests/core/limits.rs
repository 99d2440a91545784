//! What would take minutes or gigabytes is refused at once, or answered by less work.

use crate::support::*;
use allreduce_playground::{Code, prove};

#[case]
fn a_closed_form_does_not_wait_for_a_long_schedule() {
    let cost = costed("ranks=4096");
    assert_eq!((cost.exact, cost.seconds), (None, cost.formula.seconds));
    assert!(costed("ranks=64").exact.is_some());
    // Here the closed form is only a bound, and the schedule is too wide to follow.
    assert_eq!(costed("algorithm=two-shot&ranks=1500&bytes=8").exact, None);
}

#[case]
fn a_proof_names_the_limit_that_it_exceeds() {
    for (link, limit) in [
        ("ranks=2500", "12,000,000 messages"),
        ("algorithm=chain:segments=3000000", "12,000,000 messages"),
        ("algorithm=one-shot&ranks=1449", "2,097,152 messages on their way at once"),
    ] {
        let error = prove(&scenario(link)).unwrap_err();
        assert_eq!(error.code, Code::Limit);
        assert!(error.to_string().contains(limit), "{link}: {error}");
    }
}

#[case]
fn a_run_is_admitted_by_its_memory_and_its_work() {
    let admitted = |link: &str| scenario(link).job().and_then(|job| job.admit_to_hosts(64));
    for link in [
        "ranks=4&count=67108864",
        "ranks=64&count=4194304",
        "ranks=8&count=1000000&repeat=1000",
        "ranks=1024",
        "ranks=700&algorithm=one-shot&count=100",
        "ranks=16&algorithm=whole-vector-ring&count=1000000",
    ] {
        assert!(admitted(link).is_ok(), "{link}");
    }
    for (link, limit) in [
        ("ranks=2&count=134217728", "1.8 GiB"),
        ("ranks=4&count=67108864&algorithm=recursive-doubling", "1.8 GiB"),
        ("ranks=2&count=50000000&op=concat", "1.8 GiB"),
        ("ranks=8&count=10000000&repeat=1000", "96 GiB"),
        ("ranks=64&algorithm=whole-vector-ring&count=1000000", "96 GiB"),
        ("ranks=1024&repeat=6", "12,000,000 messages"),
        ("ranks=64&repeat=1000", "1,048,576 messages between Workers"),
        ("ranks=1000&algorithm=one-shot&count=100", "1.8 GiB"),
        ("ranks=800&algorithm=two-shot", "1,048,576 messages between Workers"),
    ] {
        let error = admitted(link).unwrap_err();
        assert_eq!(error.code, Code::Limit);
        assert!(error.to_string().contains(limit), "{link}: {error}");
    }
    assert!(scenario("ranks=64&repeat=1000").job().unwrap().admit_to_hosts(1).is_ok());
}

#[case]
fn wide_steps_take_the_time_of_their_closed_forms() {
    for algorithm in ["two-shot", "one-shot", "naive&root=5", "parameter-server:servers=70"] {
        let cost = costed(&format!("algorithm={algorithm}&ranks=70&bytes=280000"));
        assert!(is_close(cost.exact.unwrap(), cost.formula.seconds), "{algorithm}");
    }
}
