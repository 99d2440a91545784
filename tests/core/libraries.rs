use crate::support::*;
use allreduce_playground::execute::Traffic;
use allreduce_playground::run;
use serde_json::Value;

fn ours(theirs: &str) -> &'static str {
    match theirs {
        "basic_linear" => "naive",
        "nonoverlapping" => "binomial",
        "recursive_doubling" => "recursive-doubling",
        "ring" | "segmented_ring" | "tsp_ring" => "ring",
        "segmented_ring_64B" => "ring:segment=64B",
        "rabenseifner" | "reduce_scatter_allgather" => "halving-doubling",
        "tsp_tree_kary2" => "tree:arity=2",
        "auto" => "auto",
        _ => panic!("{theirs} is not mapped"),
    }
}

fn records(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn fnv(bytes: &[u8]) -> String {
    let hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

#[case]
fn every_record_has_our_bits_and_our_traffic() {
    let mut checked = 0;
    for record in records(include_str!("../data/mpi-runs.jsonl")) {
        let (library, algorithm) =
            (record["lib"].as_str().unwrap(), ours(record["alg"].as_str().unwrap()));
        let (ranks, count, seed) = (&record["P"], &record["count"], &record["seed"]);
        let link = format!(
            "library={library}&algorithm={algorithm}&ranks={ranks}&count={count}&inputs=random&seed={seed}"
        );
        let outcome = run(&scenario(&link)).unwrap();
        assert_eq!(fnv(&outcome.outputs[0]), record["fnv"], "{link}");
        assert_eq!(outcome.agree, record["agree"], "{link}");
        assert_eq!(
            outcome.traffic,
            serde_json::from_value::<Vec<Traffic>>(record["traffic"].clone()).unwrap(),
            "{link}"
        );
        checked += 1;
    }
    assert_eq!(checked, 592);
}

#[case]
fn auto_chooses_what_open_mpi_did() {
    for record in records(include_str!("../data/openmpi-choices.jsonl")) {
        let link = format!(
            "library=openmpi&algorithm=auto&ranks={}&count={}",
            record["P"], record["count"]
        );
        let matches: Vec<_> = record["matches"]
            .as_array()
            .unwrap()
            .iter()
            .map(|name| ours(name.as_str().unwrap()))
            .collect();
        assert!(
            matches.contains(&costed(&link).algorithm),
            "{link}: {} is not in {matches:?}",
            costed(&link).algorithm
        );
    }
}

#[case]
fn silent_fallbacks_and_approximations_are_explained() {
    let cases = [
        (
            "library=openmpi&algorithm=ring&ranks=6&count=5",
            "recursive-doubling",
            "silently runs recursive doubling",
        ),
        (
            "library=openmpi&algorithm=auto&ranks=32&count=16&dtype=f64",
            "naive",
            "silently runs naive",
        ),
        (
            "library=mpich&algorithm=halving-doubling&op=concat",
            "recursive-doubling",
            "does not commute",
        ),
        (
            "library=openmpi&algorithm=auto&ranks=256&bytes=1KiB",
            "binomial",
            "only approximates Open MPI 4.1.4's nonoverlapping",
        ),
        ("library=mpich&algorithm=ring:direction=down", "ring", "no longer MPICH 4.0.2's tsp_ring"),
        (
            "library=openmpi&ranks=8&count=3&bytes=1MiB",
            "ring",
            "ring for 1 MiB. Leave out the key bytes",
        ),
        ("library=mpich&algorithm=swing", "swing", "the playground's own conventions"),
    ];
    for (link, algorithm, explanation) in cases {
        let cost = costed(link);
        assert_eq!(cost.algorithm, algorithm, "{link}");
        assert!(
            crate::support::english(&cost.notes).concat().contains(explanation),
            "{link}: {:?}",
            cost.notes
        );
    }
    assert!(run(&scenario("algorithm=auto")).unwrap_err().to_string().contains("Set library"));
}
