use allreduce_playground::Msg;
use allreduce_playground::formats::{Measurements, Tool, read};
use allreduce_playground::schedule::Collective;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Lines with the marks of other formats and of the digest itself.
fn lines() -> impl Strategy<Value = String> {
    let words = vec![
        "NCCL INFO",
        "#",
        "ranks: 3",
        "<algo",
        "<system>",
        "…",
        "\"",
        "GPU0 GPU1",
        "SwitchName=a",
        "8 2",
        "é",
        "|",
        "[0]",
    ];
    vec(select(words), 1..6).prop_map(|words| words.join(" "))
}

prop_compose! {
    fn series()(
        tool in option::of(select(vec![Tool::NcclTests, Tool::Osu, Tool::Imb])),
        collective in select(vec![Collective::Allreduce, Collective::ReduceScatter, Collective::Allgather]),
        rows in vec((1..1u64 << 40, 1e-7..100.0, option::of(1..1u32 << 30)), 1..40),
        blocks in vec((0..4usize, 1..4usize), 1..9),
        (device, failure, log_lines, note) in (option::of(lines()), option::of(lines()), vec(lines(), 0..5), option::of(lines())),
        (ranks_hint, per_process, devices) in (option::of(1..999usize), option::of(1..9usize), vec(0..8usize, 0..8)),
        [zero_size_rows, wrong_rows, runs, line] in [0..3usize, 0..3, 0..3, 0..99],
    ) -> Measurements {
        let host_of_rank = Vec::from_iter(blocks.iter().flat_map(|&(host, ranks)| vec![host; ranks]));
        Measurements {
            ranks: Some(host_of_rank.len()),
            hosts: Some(4),
            points: rows.iter().map(|row| [row.0 as f64, row.1]).collect(),
            in_place: rows.iter().filter_map(|row| Some([row.0 as f64, f64::from(row.2?) / 100.0 / 1e6])).collect(),
            host_names: (0..4).map(|host| format!("gpu-{host}.example")).collect(),
            notes: note.into_iter().map(Msg::verbatim).collect(),
            tool, collective, ranks_hint, device, per_process, host_of_rank, devices, log_lines, failure,
            zero_size_rows, wrong_rows, runs, line,
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_digest_gives_its_series_back_bit_for_bit(series in series()) {
        let reading = read(&series.digest(true)).unwrap();
        prop_assert_eq!(reading.warnings.len(), series.notes.len() + usize::from(series.zero_size_rows > 0));
        prop_assert_eq!(reading.series, [series]);
    }
}
