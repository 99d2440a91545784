use crate::support::*;
use allreduce_playground::{Code, run};

#[case]
fn every_collective_gives_what_mpi_defines() {
    for link in other_collectives(1..=9) {
        let asked = scenario(&link);
        let (ranks, root, collective) = (asked.ranks, asked.root, asked.collective.as_ref());
        for count in [0, 1, ranks, ranks + 2, 3 * ranks]
            .into_iter()
            .filter(|count| collective != "alltoall" || count % ranks == 0)
        {
            let inputs: Vec<Vec<usize>> = (0..ranks)
                .map(|rank| (0..count).map(|index| 1000 * (rank + 1).pow(2) + index).collect())
                .collect();
            let total: Vec<usize> =
                (0..count).map(|index| inputs.iter().map(|row| row[index]).sum()).collect();
            let start = |block: usize| block * (count / ranks) + block.min(count % ranks);
            let block = |row: &[usize], block| row[start(block)..start(block + 1)].to_vec();
            let expected = |rank| match collective {
                "reduce" | "gather" if rank != root => vec![],
                "reduce" => total.clone(),
                "broadcast" => inputs[root].clone(),
                "reduce-scatter" => block(&total, rank),
                "scatter" => block(&inputs[root], rank),
                "alltoall" => inputs.iter().flat_map(|row| block(row, rank)).collect(),
                _ => (0..ranks).flat_map(|source| block(&inputs[source], source)).collect(),
            };
            let expected: Vec<_> = (0..ranks)
                .map(|rank| {
                    expected(rank).iter().map(usize::to_string).collect::<Vec<_>>().join(",")
                })
                .collect();
            let link = format!("{link}&dtype=i32&inputs={inputs:?}");
            assert_eq!(outputs(&link), expected, "{link}");
            assert!(
                run(&scenario(&link))
                    .unwrap()
                    .checks
                    .iter()
                    .all(|verdict| format!("{verdict:?}") == "Equal"),
                "{link}"
            );
        }
    }
}

#[case]
fn reduce_scatter_matches_the_answer_key() {
    assert_eq!(
        outputs("collective=reduce-scatter&inputs=1 2 1 4 1 8;2 4 4 16 8 64;3 6 9 36 27 216"),
        ["6,12", "14,56", "36,288"]
    );
}

#[case]
fn mpis_forms_for_long_messages_cost_what_the_textbook_says() {
    let cases = [
        ("broadcast&algorithm=scatter-allgather&ranks=8&root=3", [10.0, 1.75, 0.0]),
        ("broadcast&algorithm=scatter-allgather&ranks=5", [7.0, 1.6, 0.0]),
        ("broadcast&algorithm=halving-doubling&ranks=8&root=3", [6.0, 1.75, 0.0]),
        ("allgather&algorithm=recursive-doubling&ranks=8", [3.0, 0.875, 0.0]),
        ("reduce&algorithm=halving-doubling&ranks=8&root=3", [6.0, 1.75, 0.875]),
        ("reduce&algorithm=halving-doubling&ranks=6&root=2", [5.0, 2.5, 1.75]),
    ];
    for (link, expected) in cases {
        let formula = costed(&format!("collective={link}")).formula;
        let factors = [formula.startup.factor, formula.transfer.factor, formula.combine.factor];
        assert!(
            factors.into_iter().zip(expected).all(|(one, other)| is_close(one, other)),
            "{link}"
        );
    }
    let traffic = run(&scenario("collective=allgather&algorithm=recursive-doubling&ranks=8"))
        .unwrap()
        .traffic;
    assert_eq!(traffic[..3], [(0, 1, 1, 4), (0, 2, 1, 8), (0, 4, 1, 16)]);
}

#[case]
fn rabenseifners_reduce_keeps_rank_order_at_every_root() {
    for root in 0..7 {
        let link = format!("collective=reduce&algorithm=halving-doubling&ranks=7&root={root}");
        assert_eq!(
            outputs(&format!("{link}&op=concat&count=4"))[root],
            ["0 1 2 3 4 5 6"; 4].join(",")
        );
    }
}

#[case]
fn a_library_leaves_the_other_collectives_alone() {
    for link in other_collectives(6..=6).iter().filter(|link| link.contains("doubling")) {
        let traffic =
            |library| run(&scenario(&format!("{link}&count=3{library}"))).unwrap().traffic;
        assert_eq!(traffic("&library=openmpi"), traffic(""), "{link}");
        assert_eq!(traffic("&library=mpich"), traffic(""), "{link}");
    }
}

#[case]
fn only_a_reduction_takes_a_mean() {
    assert_eq!(outputs("collective=reduce&op=mean&root=1&inputs=2;4"), ["", "3"]);
    assert_eq!(outputs("collective=allgather&op=mean&inputs=2 0;0 4"), ["2,4"; 2]);
}

#[case]
fn an_impossible_collective_is_refused_with_the_remedy() {
    let error = run(&scenario("collective=alltoall&algorithm=ring")).unwrap_err();
    assert_eq!(
        (error.code, error.to_string().contains("direct, pairwise, bruck")),
        (Code::Conflict, true)
    );
    assert!(
        parse("collective=alltoall&count=5")
            .unwrap_err()
            .to_string()
            .contains("do not divide among 4")
    );
}

#[case]
fn the_ring_follows_the_conventions_asked_for() {
    let orders =
        |options| outputs(&format!("algorithm=ring:{options}&ranks=3&op=concat")).remove(0);
    assert_eq!(orders("owner=own"), "1 2 0,2 0 1,0 1 2");
    assert_eq!(orders("direction=down"), "0 2 1,1 0 2,2 1 0");
    assert_eq!(orders("channels=2"), "0 1 2,1 2 0,2 0 1,0 1 2,1 2 0,2 0 1");
}

#[case]
fn the_double_binary_tree_has_nccls_parents() {
    use allreduce_playground::algorithms::Plan;
    let tables = [
        (12, "- 2 4 2 8 6 4 6 0 10 8 10", "1 3 1 11 5 7 5 3 9 7 9 -"),
        (13, "- 2 4 2 8 6 4 6 0 10 12 10 8", "9 - 3 5 3 9 7 5 7 1 11 0 11"),
        (14, "- 2 4 2 8 6 4 6 0 10 12 10 8 12", "1 5 3 1 3 13 7 9 7 5 11 9 11 -"),
    ];
    for (ranks, first, second) in tables {
        let asked = scenario(&format!("algorithm=double-binary-tree&ranks={ranks}"));
        let plan = Plan::of(&asked).unwrap();
        let layout = plan.layout(&asked, asked.elements);
        let parent = |rank, tree| {
            let mut upward = plan
                .schedule
                .steps(&layout, rank, 0)
                .filter(|step| step.phase == 0)
                .flat_map(|step| step.sends);
            let half = plan.schedule.split.chunks() / 2;
            upward
                .find(|send| send.span.ranges[0].start / half == tree)
                .map_or("-".to_owned(), |send| send.to.to_string())
        };
        assert_eq!(
            [0, 1].map(|tree| (0..ranks)
                .map(|rank| parent(rank, tree))
                .collect::<Vec<_>>()
                .join(" ")),
            [first, second]
        );
    }
}

/// A logged run stores every write, and any other leaves out those that are only sent on.
#[case]
fn relaying_large_chunks_changes_no_bit() {
    let ranks = sized(&[5, 8][..], &[2, 3, 4, 5, 6, 7, 8, 9, 12]).iter().copied();
    let grid = cases(ranks.clone()).into_iter().chain(other_collectives(ranks));
    let small = grid.filter(|link| link.ends_with("root=0") && !link.contains("bytes="));
    // These have several tiles in a chunk, which an uneven split leaves at odd places.
    let large = ["ring", "halving-doubling", "halving-doubling:order=far", "recursive-doubling"]
        .map(|name| format!("algorithm={name}&ranks=4&count=70001"));
    let links = small.map(|link| {
        let job = scenario(&format!("{link}&count=2520")).job().unwrap();
        let chunks = job.layout.split.chunks().next_multiple_of(job.setup.ranks);
        format!("{link}&count={}", 257 * chunks)
    });
    for link in links.chain(large) {
        let job = scenario(&format!("{link}&dtype=f32&inputs=random")).job().unwrap();
        let [stored, relayed] = [true, false].map(|logged| job.run_here(logged).unwrap());
        for (one, other) in stored.ranks().iter().zip(relayed.ranks()).take(job.setup.ranks) {
            let rank = one.id();
            let is_same = one.memory().output(&job, rank) == other.memory().output(&job, rank);
            assert!(is_same, "{link}: rank {rank}");
        }
    }
}
