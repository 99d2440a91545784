use super::*;
use crate::support::*;
use allreduce_playground::formats::{Clues, Tool};
use allreduce_playground::schedule::Collective;

#[case]
fn a_log_says_who_ran_it() {
    let series = only(NCCL);
    assert_eq!(
        (series.tool, series.per_process, series.hosts),
        (Some(Tool::NcclTests), Some(1), Some(2))
    );
    assert_eq!(series.host_names, ["alpha", "beta"]);
    assert_eq!((series.host_of_rank, series.devices), (vec![0, 0, 1, 1], vec![0, 1]));
    assert_eq!((series.notes.len(), series.ranks_hint), (0, None));

    let slow = only(include_str!("../../data/diagnosis/in-place-a.log"));
    assert_eq!(slow.device.as_deref(), Some("AMD Instinct MI300X"));
    assert_eq!(slow.in_place[5], [4294967296.0, 0.514828]);

    let mixed = only(&run(16, 20..=21).replacen("H200", "H100", 3).replace("nGpus 1", "nGpus 8"));
    assert_eq!((mixed.device.as_deref(), mixed.per_process), (Some("NVIDIA H200"), Some(8)));
    assert!(notes(&mixed).contains("some \"NVIDIA H100\""));

    for (text, tool) in [
        (include_str!("../../data/files/osu.txt"), Some(Tool::Osu)),
        (include_str!("../../data/files/imb.txt"), Some(Tool::Imb)),
        (include_str!("../../data/files/table.csv"), None),
    ] {
        assert_eq!(all(text)[0].tool, tool);
    }
}

#[case]
fn a_shortened_list_of_ranks_still_gives_the_hosts() {
    let without = |gone: std::ops::Range<usize>| {
        let is_kept =
            |line: &&str| !gone.clone().any(|rank| line.contains(&format!("Rank {rank} ")));
        only(&Vec::from_iter(run(32, 20..=21).lines().filter(is_kept)).join("\n"))
    };
    for series in [without(10..31), without(10..32)] {
        assert_eq!((series.ranks, series.hosts, series.host_of_rank.len()), (Some(32), Some(4), 0));
    }
    assert_eq!((without(2..31).ranks, without(2..31).hosts), (Some(32), None));
}

#[case]
fn rows_of_several_runs_are_told_apart_by_their_busbw() {
    let gist = |text: &str| {
        Vec::from_iter(all(text).iter().map(|each| (each.ranks, each.hosts, each.points.len())))
    };
    assert_eq!(
        gist(MERGED),
        [(Some(8), Some(1), 2), (Some(16), Some(2), 2), (Some(64), Some(8), 2)]
    );
    let bare = MERGED.lines().filter(|line| !line.contains("machine"));
    assert_eq!(
        gist(&Vec::from_iter(bare.clone()).join("\n")),
        [(Some(8), None, 2), (Some(16), None, 2), (Some(64), None, 2)]
    );
    assert_eq!(
        gist(&Vec::from_iter(bare.step_by(2)).join("\n")),
        [(Some(8), None, 1), (Some(16), None, 1), (Some(64), None, 1)]
    );
    let twice = row(1 << 20, "sum", 90.0, 1.75) + &row(1 << 30, "sum", 99.0, 1.75);
    assert_eq!(
        gist(&format!("before\n{twice}after the upgrade\n{twice}")),
        [(Some(8), None, 2); 2]
    );
}

#[case]
fn of_several_counts_that_fit_the_likeliest_is_named() {
    let slow = |ranks: f64, algbw| row(1 << 30, "sum", algbw, 2.0 - 2.0 / ranks);
    let series = only(&slow(64.0, 10.0));
    assert_eq!(series.ranks, Some(64));
    assert!(notes(&series).contains("of which 64 is the likeliest"), "{}", notes(&series));
    let unsure = only(&slow(256.0, 20.0));
    assert_eq!((unsure.ranks, unsure.ranks_hint), (None, Some(256)));
    assert_eq!(only(&format!("30 nodes:\n{}", slow(240.0, 20.0))).ranks, Some(240));
    assert_eq!(only(&slow(256.0, 0.5)).ranks_hint, None);
}

#[case]
fn rows_that_the_debug_log_tore_are_put_together() {
    let series = only(TORN);
    let times = Vec::from_iter(series.points.iter().map(|point| (point[1] * 1e7).round() / 10.0));
    assert_eq!(
        (times, series.runs, series.ranks),
        (vec![348.4, 29591.0, 41543.0, 998.7], 4, Some(4))
    );
    assert_eq!(notes(&series), "");
    // NCCL prints between any two parts of a row, and its host need not be listed.
    for host in ["alpha", "gamma"] {
        let torn =
            NCCL.replace("    40295", &format!("{host}:1:2 [0] NCCL INFO Launch\n    40295"));
        assert_eq!(only(&torn).points, only(NCCL).points);
    }
    let torn = NCCL.replace("    40291", "alpha:1:2 [0] NCCL INFO Launch\n    40291");
    assert_eq!(only(&torn).in_place, only(NCCL).in_place);
}

#[case]
fn the_fullest_table_is_the_main_one() {
    let reading = read(&[run(8, 25..=25), run(8, 20..=24), run(16, 20..=24)].concat()).unwrap();
    assert_eq!((reading.series.len(), reading.main), (3, 1));
}

#[case]
fn one_size_under_other_settings_is_another_series() {
    let with = |algorithm| format!("NCCL_ALGO={algorithm} ./all_reduce_perf\n{}", run(8, 25..=25));
    let setting = |series: &Measurements| {
        Clues::of(&series.log_lines).setting("NCCL_ALGO").unwrap().value.to_owned()
    };
    assert_eq!(
        Vec::from_iter(all(&(with("Ring") + &with("Tree"))).iter().map(setting)),
        ["Ring", "Tree"]
    );
    assert_eq!(only(&with("Ring").repeat(2)).runs, 2);
}

#[case]
fn halves_of_an_allreduce_are_read_when_there_is_no_whole() {
    let half = |program: &str, operator| {
        format!(
            "./{program}_perf\n{}{}{CLOSING}",
            heading(8, 1 << 30),
            row(1 << 30, operator, 400.0, 0.875)
        )
    };
    for (program, operator, collective) in [
        ("reduce_scatter", "sum", Collective::ReduceScatter),
        ("all_gather", "none", Collective::Allgather),
    ] {
        for text in [half(program, operator), row(1 << 30, operator, 400.0, 0.875)] {
            assert_eq!((only(&text).collective, only(&text).ranks), (collective, Some(8)));
        }
        let beside = read(&(half(program, operator).replace(" 0\n", " 9\n") + NCCL)).unwrap();
        assert_eq!(beside.series.len(), 1);
        let left_out =
            english(&beside.warnings).into_iter().filter(|warning| !warning.contains("size 0"));
        assert_eq!(
            Vec::from_iter(left_out),
            [format!("Tables that are not of an allreduce were left out: \"{program}\".")]
        );
    }
    assert_eq!(only(&row(1 << 30, "sum", 400.0, 63.0 / 64.0)).ranks, Some(64));
    let unchecked = row(1 << 30, "none", 400.0, 0.875).replace(" 0\n", " N/A\n");
    let pairs = heading(8, 1 << 30) + &row(1 << 30, "sum", 300.0, 1.0);
    for other in
        [half("alltoall", "none"), unchecked, pairs, half("reduce", "sum").replace("-1", "0")]
    {
        assert!(read(&other).unwrap_err().to_string().contains("no Allreduce"), "{other}");
    }
}

#[case]
fn rates_stand_in_for_times() {
    let series = only(RATES);
    assert_eq!((series.ranks, series.points.len()), (Some(8), 3));
    assert_eq!(series.points[2], [4294967296.0, 4294967296.0 / 270e9]);
    for text in [
        "# ranks: 8\nsize,busbw (GB/s)\n1MiB,35\n64MiB,350\n4GiB,472.5",
        "The bandwidth of all_reduce over 8 ranks:\n| payload | busbw |\n| 1MiB | 35GBps |\n| 64MiB | 350GBps |\n| 4GiB | 472.5GBps |",
        "size,algbw,busbw\n1M,2.000E+01,3.500E+01\n64M,2.000E+02,3.500E+02\n4G,2.700E+02,4.725E+02",
        "gpus size algbw\n8 1M 160 Gb/s\n8 64M 1600 Gb/s\n8 4G 2160 Gb/s",
        "size time(us) algbw busbw\n1048576 52.4288 20.00 35.00\n67108864 335.54432 200.00 350.00\n4294967296 15907.286281481 270.00 472.50",
    ] {
        let other = only(text);
        assert_eq!((other.ranks, other.points.len()), (Some(8), 3), "{text}");
        assert!(
            other.points.iter().zip(&series.points).all(|(one, other)| is_close(one[1], other[1])),
            "{text}"
        );
    }
    assert!(notes(&only("size algbw\n1M 20")).contains("read as GB/s"));
    assert!(read("size busbw\n1M 20").unwrap_err().to_string().contains("# ranks: 8"));
}

#[case]
fn the_json_report_reads_as_the_printed_table_does() {
    assert_eq!(only(JSON).points, [[1024.0, 30e-6]]);
    let device = |rank, host| {
        format!(
            r#"{{"rank":{rank},"group":0,"pid":9,"hostname":"{host}","device":0,"device_hex":"0000:1a:00","device_info":"NVIDIA H200"}}"#
        )
    };
    let result = |bytes: u64, wrong| {
        let half = |time| {
            format!(
                r#"{{"time":{time},"alg_bw":{0:.6},"bus_bw":{1:.6},"nwrong":{wrong}}}"#,
                bytes as f64 / time / 1e3,
                bytes as f64 / time / 1e3 * 1.75
            )
        };
        format!(
            r#"{{"size":{bytes},"count":{},"type":"float","redop":"sum","root":"    -1","out_of_place":{},"in_place":{},"actual_iterations":20,"experiment_name":""}}"#,
            bytes / 4,
            half(50.5),
            half(60.5)
        )
    };
    let report = format!(
        r#"{{"version":1,"args":["./all_reduce_perf"],"env":["TOKEN=secret","NCCL_COMM_ID=box:1","NCCL_PROTO=LL"],"config":{{"nthreads":1,"ngpus":4,"maximum_bytes":2097152,"step_factor":2,"devices":[{},{}]}},"results":[{},{}],"out_of_bounds":{{"count":1,"okay":false}}}}"#,
        device(0, "a1"),
        device(4, "a2"),
        result(1 << 20, "null"),
        result(1 << 21, "3.0"),
    );
    let series = only(&report);
    assert_eq!(
        (series.ranks, series.hosts, series.per_process, series.wrong_rows),
        (Some(8), Some(2), Some(4), 1)
    );
    assert_eq!((&series.devices, series.in_place[1]), (&vec![0, 1, 2, 3], [2097152.0, 60.5 / 1e6]));
    assert_eq!(
        (series.device.as_deref(), &series.log_lines[..]),
        (Some("NVIDIA H200"), &["NCCL_PROTO=LL".to_owned()][..])
    );
    assert_eq!(only(&report.replace(",\"", ",\n  \"")).points, series.points);
    assert_eq!(all(&format!("{report}\n{report}")).len(), 2);
    assert!(
        read(&JSON.replace("30.0", "NaN"))
            .unwrap_err()
            .to_string()
            .contains("damaged or cut short at line 1")
    );
    let cut = only(&report[..report.rfind("in_place").unwrap()]);
    assert!(
        cut.points.len() == 1 && notes(&cut).contains("stops at 1 MiB, before the 2 MiB"),
        "{cut:?}"
    );
}

#[case]
fn a_table_that_stops_early_says_where_and_why() {
    let whole = run(16, 20..=30);
    let cut = &whole[..whole.find("\n8388608 ").unwrap()];
    let rows = &cut[cut.find("# size").unwrap()..];
    let warned = "box1:1:2 [0] misc/socket.cc:49 NCCL WARN Connection closed by remote peer far.example.org<4711>";
    let died = format!(
        "{cut}\n{warned}\n8388608 2097152 float sum -1box1: Test NCCL failure all_reduce.cu:44 'remote process exited / peer 10.1.2.3<80>'\n .. box1 pid 7: Test failure common.cu:1\n"
    );
    for (text, said) in [
        (cut.into(), "stops at 4 MiB, before the 1 GiB that the run was asked for"),
        (format!("{cut}\n{CLOSING}"), "Its last rows are missing"),
        (rows.into(), "stops at 4 MiB without its closing lines"),
        (died.clone(), "stops at 4 MiB, because the run failed: \"Test NCCL failure all_reduce.cu:44 'remote process exited / peer …<80>'\""),
        (format!("{cut}\nslurmstepd: error: *** JOB 7 ON gpu-9 CANCELLED AT 2026-01-02T03:04:05 ***"), "JOB 7 ON … CANCELLED"),
        ("# OSU MPI Allreduce Latency Test v7.0\n# Size Avg Latency(us)\n4 1.50\n8 1.60\nmpirun noticed that process rank 3 with PID 0 on node c7 exited on signal 9 (Killed).".into(), "stops at 8 B, because the run failed: \"mpirun noticed that process rank 3 with PID 0 on node … exited"),
    ] {
        assert!(notes(&only(&text)).contains(said), "{said}: {}", notes(&only(&text)));
        assert!(english(&read(&text).unwrap().warnings).concat().contains(said));
    }
    assert!(only(&died).failure.is_some_and(|line| line.starts_with("Test NCCL failure")));
    assert_eq!(only(&died).log_lines, ["NCCL WARN Connection closed by remote peer …<4711>"]);
    let reduced = format!("{cut}\n{CLOSING}")
        .replace("# size", "# Reducing maxBytes to 5000000 due to memory limitation\n# size");
    for text in
        [whole.clone(), whole.replace(CLOSING, ""), format!("{whole}Segmentation fault"), reduced]
    {
        assert_eq!((notes(&only(&text)), only(&text).failure), (String::new(), None), "{text}");
    }
    let after_a_death =
        read(&format!("{}Bus error\n{}", &whole[..whole.find("# size").unwrap()], run(8, 20..=21)))
            .unwrap();
    assert_eq!(after_a_death.series[0].ranks, Some(8));
    assert_eq!(
        english(&after_a_death.warnings),
        ["A run in the file failed before its first row: \"Bus error\""]
    );
}

#[case]
fn a_failed_check_counts_as_wrong_results() {
    assert_eq!(only(&NCCL.replace("0 OK", "4 FAILED")).wrong_rows, 1);
    assert_eq!(only(NCCL).wrong_rows, 0);
}
