use crate::support::*;
use allreduce_playground::execute::Verdict;
use allreduce_playground::{Code, run};

/// The sum that `rank` must end with when rank r, element i holds (r+1)² × (i+1) + r.
fn expected(link: &str, ranks: usize, rank: usize, count: usize) -> String {
    let first = if link.contains("first=1") { 1 } else { ranks / 2 };
    let sources = match link.contains("intercomm") {
        true if rank < first => first..ranks,
        true => 0..first,
        false => 0..ranks,
    };
    let sum = |index| sources.clone().map(|source| input(source, index)).sum::<usize>().to_string();
    (0..count).map(sum).collect::<Vec<_>>().join(",")
}

fn input(rank: usize, index: usize) -> usize {
    (rank + 1).pow(2) * (index + 1) + rank
}

#[case]
fn every_algorithm_is_right_for_awkward_ranks_and_counts() {
    for link in cases((1..=17).filter(|&ranks| sized(ranks <= 8 || ranks == 13, true))) {
        let ranks = scenario(&link).ranks;
        for count in [0, 1, 4, 5, ranks - 1, ranks + 1, 100, 1000] {
            let rows: Vec<Vec<_>> = (0..ranks)
                .map(|rank| (0..count).map(|index| input(rank, index)).collect())
                .collect();
            let got = outputs(&format!("{link}&dtype=i64&inputs={rows:?}"));
            let wanted: Vec<_> =
                (0..ranks).map(|rank| expected(&link, ranks, rank, count)).collect();
            assert_eq!(got, wanted, "{link} with {count} elements");
        }
    }
}

#[case]
fn the_ring_of_four_spells_out_its_contributors() {
    assert_eq!(outputs("ranks=4&inputs=digits"), ["1111,2222,3333,4444"; 4]);
    // Six messages of one 4-byte element each.
    let traffic = run(&scenario("ranks=4")).unwrap().traffic;
    assert_eq!(traffic, [(0, 1, 6, 24), (1, 2, 6, 24), (2, 3, 6, 24), (3, 0, 6, 24)]);
}

#[case]
fn the_ring_of_four_sums_twelve_elements() {
    let rows: Vec<Vec<_>> =
        (1..=4).map(|rank| (1..=12).map(|index| rank * index).collect()).collect();
    assert_eq!(outputs(&format!("inputs={rows:?}")), ["10,20,30,40,50,60,70,80,90,100,110,120"; 4]);
}

#[case]
fn one_element_on_four_ranks_is_summed() {
    assert_eq!(outputs("dtype=i32&inputs=1;2;3;4"), ["10"; 4]);
}

#[case]
fn empty_messages_are_not_sent() {
    let traffic = run(&scenario("ranks=4&count=1")).unwrap().traffic;
    assert_eq!(traffic, [(0, 1, 2, 8), (1, 2, 2, 8), (2, 3, 1, 4), (3, 0, 1, 4)]);
    assert_eq!(run(&scenario("ranks=4&count=0")).unwrap().traffic, []);
}

#[case]
fn every_type_has_every_operator() {
    let results = [("sum", "10,7"), ("prod", "21,10"), ("min", "3,2"), ("max", "7,5")];
    for dtype in ["u8", "i32", "i64", "f32", "f64"] {
        for (op, result) in results {
            assert_eq!(
                outputs(&format!("dtype={dtype}&op={op}&inputs=3 5;7 2")),
                [result; 2],
                "{dtype} {op}"
            );
        }
    }
    assert_eq!(outputs("op=mean&inputs=3 5;7 2")[0], "5,3.5");
    assert_eq!(outputs("op=mean&dtype=i32&inputs=3 -5;8 2")[0], "5,-1");
}

#[case]
fn integers_wrap() {
    assert_eq!(outputs("dtype=u8&inputs=200;100")[0], "44");
    assert_eq!(outputs("dtype=i64&inputs=9223372036854775807;1")[0], "-9223372036854775808");
    assert_eq!(
        outputs("dtype=u8&op=mean&ranks=256&count=1&inputs=random&algorithm=binomial")[0],
        "0"
    );
}

#[case]
fn algorithms_that_keep_rank_order_do() {
    let ordered = ["naive", "binomial", "recursive-doubling", "halving-doubling", "tree:arity=1"];
    for link in cases(1..=13)
        .iter()
        .filter(|link| ordered.iter().any(|name| link.starts_with(&format!("algorithm={name}&"))))
    {
        let ranks = scenario(link).ranks;
        let order = (0..ranks).map(|rank| rank.to_string()).collect::<Vec<_>>().join(" ");
        assert_eq!(
            outputs(&format!("{link}&op=concat&count=2")),
            vec![format!("{order},{order}"); ranks],
            "{link}"
        );
    }
    assert_eq!(outputs("ranks=3&op=concat")[0], "0 1 2,1 2 0,2 0 1");
}

#[case]
fn each_group_ends_with_the_size_of_the_other() {
    for name in ["intercomm-serial", "intercomm-exchange"] {
        assert_eq!(
            outputs(&format!("algorithm={name}&inputs=1;1;1;1;1")),
            ["3", "3", "2", "2", "2"]
        );
        assert_eq!(
            outputs(&format!("algorithm={name}:first=3&inputs=1;1;1;1")),
            ["1", "1", "1", "3"]
        );
        assert_eq!(outputs(&format!("algorithm={name}&op=mean&inputs=2;4;8")), ["6", "2", "2"]);
        let error = run(&scenario(&format!("algorithm={name}&ranks=1"))).unwrap_err();
        assert_eq!((error.code, error.key.as_deref()), (Code::Conflict, Some("ranks")));
    }
}

#[case]
fn the_ring_cuts_a_tensor_along_its_longest_axis() {
    // Chunk c's sum starts at rank c, so the order shows which chunk an element was in.
    assert_eq!(outputs("ranks=2&op=concat&shape=2x3")[0], "0 1,0 1,1 0,0 1,0 1,1 0");
    assert_eq!(outputs("ranks=2&op=concat&shape=3x2")[0], "0 1,0 1,0 1,0 1,1 0,1 0");
    assert_eq!(outputs("ranks=2&op=concat&shape=2x2")[0], "0 1,1 0,0 1,1 0");
    assert_eq!(outputs("ranks=3&shape=3x8x5"), outputs("ranks=3&count=120"));
    assert_eq!(
        run(&scenario("ranks=3&shape=3x8x5")).unwrap().traffic[0],
        (0, 1, 4, (3 + 2 + 3 + 3) * 15 * 4)
    );
}

#[case]
fn a_tensor_with_short_axes_runs_the_tree_and_says_so() {
    let outcome = run(&scenario("ranks=4&shape=3x3")).unwrap();
    assert_eq!(outcome.algorithm, "tree");
    assert!(outcome.notes[0].to_string().contains("binary tree"));
    assert_eq!(outcome.traffic, run(&scenario("ranks=4&count=9&algorithm=tree")).unwrap().traffic);
    assert_eq!(costed("ranks=4&shape=3x3").algorithm, "tree");
}

#[case]
fn the_check_tells_rounding_from_a_wrong_result() {
    let verdict = |link: &str, output: f32| scenario(link).job().unwrap().check(0, &block(output));
    let cancelling = "inputs=1e8;1;-1e8;1";
    assert_eq!(verdict(cancelling, 1.0), Verdict::Lossy);
    assert_eq!(verdict(cancelling, 2.0), Verdict::Equal);
    assert_eq!(verdict(cancelling, 1000.0), Verdict::Differs);
    assert_eq!(verdict("inputs=1;2", 3.01), Verdict::Differs);
    assert_eq!(verdict("inputs=1;2", f32::NAN), Verdict::Differs);
    assert_eq!(verdict("inputs=3e38;3e38;-3e38", f32::INFINITY), Verdict::OutOfRange);
    assert_eq!(run(&scenario("op=concat")).unwrap().checks, [Verdict::Reordered; 4]);
}

fn block(value: f32) -> allreduce_playground::data::Block {
    value.to_le_bytes()[..].into()
}

#[case]
fn a_run_past_a_limit_is_refused() {
    for link in
        ["ranks=1025", "ranks=8&count=1e8", "ranks=4&shape=65536x65536", "ranks=1024&op=concat"]
    {
        assert_eq!(run(&scenario(link)).unwrap_err().code, Code::Limit, "{link}");
    }
}
