//! The readers of benchmarks and topologies, on our own small samples.

use crate::support::*;
use allreduce_playground::api;
use allreduce_playground::api::export;
use allreduce_playground::formats::{Reading, read};
use allreduce_playground::topology::Room;
use allreduce_playground::{Code, Scenario, prove, run, simulate};

const NCCL: &str = include_str!("../data/files/nccl.txt");
const OSU: &str = include_str!("../data/files/osu.txt");
const IMB: &str = include_str!("../data/files/imb.txt");
const TABLE: &str = include_str!("../data/files/table.csv");
const SMI: &str = include_str!("../data/files/smi.txt");
const SLURM: &str = include_str!("../data/files/topology.conf");
const SYSTEM: &str = include_str!("../data/files/system.xml");
const LINKS: &str = include_str!("../data/files/links.csv");
const MSCCL: &str = include_str!("../data/files/msccl.xml");
const JSON: &str = include_str!("../data/schedule-v1.json");
const ALL: [&str; 10] = [NCCL, OSU, IMB, TABLE, SMI, SLURM, SYSTEM, LINKS, MSCCL, JSON];

const LOGS: [&str; 5] = [
    include_str!("../data/diagnosis/evidence-a.log"),
    include_str!("../data/diagnosis/merged-a.log"),
    include_str!("../data/diagnosis/nccl-tests.json"),
    include_str!("../data/diagnosis/refused-log-a.md"),
    include_str!("../data/diagnosis/torn-a.log"),
];

fn gist(text: &str) -> String {
    let Reading { format, series, endpoints, topology, ranks, .. } =
        read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let series: Vec<_> = series.iter().map(|each| (each.ranks, &each.points)).collect();
    format!(
        "{format} {series:?} {endpoints:?} {:?} {ranks:?}",
        topology.map(|outline| outline.counts)
    )
}

fn on(topology: &str, more: &[(&str, &str)]) -> Scenario {
    Scenario::parse(
        [("topology", topology), ("alpha", "0"), ("bytes", "3GB")]
            .into_iter()
            .chain(more.iter().copied()),
    )
    .unwrap()
}

#[case]
fn each_log_gives_its_allreduce_times() {
    let last = |text| {
        read(text)
            .unwrap()
            .series
            .iter()
            .map(|each| (each.ranks, each.points.len(), *each.points.last().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(last(NCCL), [(Some(4), 5, [268435456.0, 0.040295])]);
    assert_eq!(last(OSU), [(None, 3, [1048576.0, 1310.75 / 1e6])]);
    assert_eq!(
        last(IMB),
        [(Some(2), 2, [65536.0, 21.2 / 1e6]), (Some(4), 2, [65536.0, 41.2 / 1e6])]
    );
    assert_eq!(last(TABLE), [(None, 3, [4194304.0, 1830.5 / 1e6])]);
    assert_eq!(
        last("P  median [ms]  min [ms]  size\n2 1.5 1 4 KiB\n4 3 2 1M"),
        [(Some(2), 1, [4096.0, 0.0015]), (Some(4), 1, [1048576.0, 0.003])]
    );
}

#[case]
fn files_as_people_save_them_read_the_same() {
    let prefixed = |prefix: &'static str| {
        move |text: &str| text.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>()
    };
    let prefixes = [
        "[1,0]<stdout>:",
        " 0: ",
        "2026-01-02T03:04:05.678Z ",
        "[2026-01-02 03:04:05] ",
        "2026-01-02 03:04:05,123 ",
        "node-1: ",
        "> ",
        "    ",
        "worker-0 | ",
        "x1000c0s0b0n0 0: ",
        "Mar 05 10:11:12 ",
        "Mar  5 10:11:12 login job[7]: [1,0]<stdout>:",
        "Tue Mar  5 10:11:12 2024<stdout>:",
        "2024-03-05 10:11:12,123 INFO ",
        "slurm-12.out:",
    ];
    for text in &ALL[..9] {
        let mut forms: Vec<String> =
            prefixes.into_iter().map(|prefix| prefixed(prefix)(text)).collect();
        forms.extend([
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            format!("Results of our cluster\n\n```text\n{text}```\n"),
            text.replace('\t', "\t\t"),
            text.lines().enumerate().map(|(at, line)| format!("{}:{line}\n", at + 1)).collect(),
        ]);
        for escape in ["\x1b", "^[", "\\x1b", "\\033", "\\e", "␛", "\u{fffd}", ""] {
            forms.push(
                text.lines().map(|line| format!("{escape}[1;4m {line}{escape}[0m\n")).collect(),
            );
        }
        forms.push(text.lines().map(|line| format!("\x1b[4m{line}\x1b[0m\n")).collect());
        forms.iter().for_each(|form| assert_eq!(gist(form), gist(text), "{form}"));
    }
    for form in [
        "Run 7;\nbytes;time (us)\n1.024;12,5\n65.536;40,25\n4.194.304;1.830,5\n",
        "| bytes | time (us) |\n|--:|--:|\n| 1,024 | 12.5 |\n| 65,536 | 40.25 |\n| 4,194,304 | 1,830.5 |",
        "\"time_us\",\"size\"\n\"12,5\",1024\n\"40,25\",65536\n\"1830,5\",4194304",
        "Latency by message size\n1024,12.5\n65536,40.25\n4194304,1830.5",
        "1K: 12.5us\n64K: 40.25us\n4M: 1830.5us",
        "batch_size,op,sizeKiB,timeUs\n8,allreduce,1,12.5\n8,allreduce,64,40.25\n8,all_gather,64,9\n8,allreduce,4096,1830.5",
        "1024 12,5\n65536 40,25\n4194304 1830,5",
        "1 KiB\t12.5 µs\n64 KiB\t40.25 µs\n4 MiB\t1830.5 µs",
    ] {
        assert_eq!(gist(form), gist(TABLE), "{form}");
    }
    assert_eq!(gist(&NCCL.replace('.', ",")), gist(NCCL));
    assert_eq!(
        gist(&NCCL.replace("-1    187.3", "-1alpha:11:11 [0] NCCL INFO Launch\n 187.3")),
        gist(NCCL)
    );
    assert_eq!(
        gist(&NCCL.replace(
            "     1048576     262144",
            "beta:1:1 [0] NCCL INFO Connected  1048576 262144"
        )),
        gist(NCCL)
    );
    assert_eq!(read("# bytes N type op time algbw busbw res\n10000000 10000000 char sum 1.5 6.67 10.00 0e+00").unwrap().series[0].points, [[1e7, 1.5e-3]]);
    assert_eq!(read("My cluster\nn0 sw\nn1 sw").unwrap().endpoints, Some(2));
    assert_eq!(
        gist(
            &NCCL.replace(
                "-1    187.3",
                "-1 alpha:11:11 [0] NCCL INFO Launch mode Parallel\n   187.3"
            )
        ),
        gist(NCCL)
    );
}

#[case]
fn what_is_skipped_or_assumed_is_reported() {
    for (text, said) in [
        (NCCL.replace("8.40      0", "8.40     17"), "Line 14 reports wrong elements (\"17\")"),
        (NCCL.replace("187.3", "nan"), "Line 14 was skipped"),
        (NCCL[..NCCL.find("295").unwrap()].into(), "Line 16 was skipped: it is cut short"),
        (
            IMB.replace("640        21.10        21.30        21.20", "time-out."),
            "Line 8 was skipped",
        ),
        (format!("{TABLE}8388608,\n"), "Line 5 was skipped"),
        ("bytes\tus\tother\n8\t1\t2\n16\t\t3".into(), "Line 3 was skipped"),
        ("bytes,us,other\n8,1,2\n,4,3".into(), "Line 3 was skipped"),
        ("1024 12.5\n2048 13".into(), "read as microseconds"),
        ("8 1.5\n1048576 120".into(), "read as microseconds"),
        ("1024 0.000035\n1073741824 0.12".into(), "read as seconds"),
        (OSU.into(), "number of ranks"),
        ("# Size Avg Latency(us)\n4 120.50\n8 13".into(), "Line 3 was skipped"),
        ("bytes,ring_us,tree_us\n4,1,2".into(), "Only \"ring_us\""),
        (format!("{SMI}{SMI}"), "more than one matrix"),
        ("268435456 67108864 float sum -1 3378.2 79.46 148.99 0".into(), "suggests 16"),
        (SLURM.replace("SwitchName=spine", "#"), "no common root"),
        (SLURM.replace("004-007", "003-007"), "several leaves"),
        (MSCCL.replace("hasdep=\"1\"", "hasdep=\"0\""), "can hang"),
    ] {
        let warnings = read(&text).unwrap().warnings;
        assert!(
            warnings.iter().any(|warning| warning.to_string().contains(said)),
            "{said}: {warnings:?}"
        );
    }
}

#[case]
fn the_warning_that_ranks_are_not_given_can_be_told_from_the_others() {
    let reading = read("bytes,us\n4,nan\n8,2\n16,3").unwrap();
    assert_eq!(reading.ranks_warning, Some(1));
    assert!(reading.warnings[1].to_string().contains("number of ranks"));
    assert_eq!(read(NCCL).unwrap().ranks_warning, None);
}

#[case]
fn look_alikes_and_files_past_a_limit_are_refused_with_the_reason() {
    for (text, said) in [
        (NCCL.replace("all_reduce", "alltoall").replace(" sum", "none"), "only \"alltoall\""),
        (OSU.replace("Allreduce", "Reduce"), "no Allreduce"),
        (IMB.replace("Allreduce", "Reduce"), "no Allreduce"),
        (SMI.replace("NV8", "OK"), "peer-to-peer"),
        (OSU.chars().flat_map(|c| [c, '\0']).collect(), "Save it as UTF-8"),
        (SMI.replacen("NV8", "NV2", 1), "line 3"),
        ("<graphs version=\"1\"><gpu dev=\"0\"/></graphs>".into(), "<graphs>"),
        ("bytes;time (us)\n1024;1,500\n2048;2,500".into(), "line 2: the comma"),
        ("size MB/s\n1024 15.5\n2048 25.5".into(), "which columns"),
        ("# Size  Bandwidth (MB/s)\n4 1.0\n8 2.0".into(), "which columns"),
        ("1024 0.35\n1048576 0.9\n1073741824 120".into(), "such as 0.35, have no unit"),
        ("size,time\n1M,0.35\n2M,0.9\n4M,120".into(), "have no unit"),
        ("1024 0.6\n1048576 0.9\n67108864 120".into(), "have no unit"),
        ("8 0.02\n1048576 0.3".into(), "have no unit"),
        ("8 35000\n4096 41000".into(), "have no unit"),
        ("count,time_us\n4,1.5".into(), "counts elements"),
        ("a -- b\nc -- d".into(), "disconnected"),
        ("Dear team,\nthe cluster is slow.".into(), "not in a format that the playground reads"),
        (SYSTEM.replace("</cpu>", ""), "line 10"),
        (MSCCL.replace("rrs", "ra"), "line 10"),
        ("SwitchName=s Nodes=n[0-99999999999]".into(), "limit"),
        ("SwitchName=s Nodes=r[0-999]n[0-999]".into(), "limit"),
        (format!("<system>{}", "<pci>".repeat(100_000)), "limit"),
        (format!("<!DOCTYPE a [<!ENTITY x \"y\">]>\n{SYSTEM}"), "entities"),
    ] {
        let error = read(&text).unwrap_err();
        assert!(error.to_string().contains(said), "{said}: {error}");
    }
    assert_eq!(read(&" ".repeat(33 << 20)).unwrap_err().code, Code::Limit);
}

#[case]
fn a_switchs_name_at_a_dead_end_is_settled_and_named_in_every_result() {
    for (links, ranks, said) in [
        (
            "core01 switch\ncore02 switch\nn1 switch\nn2 switch",
            4,
            "\"core01\", \"core02\". They were treated as hosts",
        ),
        ("hub-1 sw\nhub-2 sw", 2, "\"hub-1\", \"hub-2\". They were treated as hosts"),
        (
            "core01 tor1\ncore02 tor1\nn1 tor1\nn2 tor1",
            2,
            "\"core01\", \"core02\". They were treated as switches",
        ),
        ("n1 sw1\nn2 sw1\nsw1 core", 2, "\"core\". They were treated as switches"),
        ("n1 sw1\nn2 sw2\nsw1 core1\nsw2 core1", 2, ""),
        ("n1 sw1\nn2 sw1\nsw1 sw2", 2, ""),
    ] {
        let (reading, simulation) = (read(links).unwrap(), simulate(&on(links, &[])).unwrap());
        assert_eq!((reading.endpoints, on(links, &[]).ranks), (Some(ranks), ranks), "{links}");
        for notes in [english(&reading.warnings).concat(), english(&simulation.notes).concat()] {
            assert!(
                notes.contains(said) && notes.contains("treated as") != said.is_empty(),
                "{notes}"
            );
        }
    }
}

#[case]
fn a_result_names_a_line_of_its_topology_that_was_skipped() {
    let notes = simulate(&on("SwitchName=a Nodes=n[1-2]\nNodes=n[3-4]\n", &[])).unwrap().notes;
    assert!(english(&notes).concat().contains("Line 2 was skipped"), "{notes:?}");
}

#[case]
fn an_imported_topology_is_simulated_like_the_generated_one() {
    for more in [
        &[("algorithm", "halving-doubling")][..],
        &[("algorithm", "hierarchical")],
        &[("algorithm", "two-shot"), ("routing", "sprayed")],
    ] {
        let generated = on("leaf-spine:hosts=4,spines=2", &[more, &[("ranks", "8")]].concat());
        assert!(
            is_close(
                simulate(&on(SLURM, more)).unwrap().seconds,
                simulate(&generated).unwrap().seconds
            ),
            "{more:?}"
        );
    }
    // A ring of 3 sends 4 GB over each link: the slowest is c's, and then the x16 link of PCIe 3.
    let links = simulate(&on(LINKS, &[])).unwrap();
    assert_prints(links.seconds, "1.600");
    assert!(
        links.bottleneck.to_string().contains("c>switch")
            || links.bottleneck.to_string().contains("switch>c"),
        "{}",
        links.bottleneck
    );
    assert_prints(simulate(&on(SYSTEM, &[])).unwrap().seconds, "0.2539");
    assert!(
        simulate(&on(SLURM, &[("slow", "N051>leaf0:10")]))
            .unwrap()
            .bottleneck
            .to_string()
            .contains("n051>leaf0")
    );
    let switched = SMI
        .replace("SYS\tPIX", "NV18\tPIX")
        .replace("SYS\tPHB", "NV18\tPHB")
        .replace("SYS\tSYS", "NV18\tNV18")
        .replace("NV8", "NV18");
    assert_eq!(
        api::drawing(&on(&switched, &[]), Room { aspect: 1.0, marks: None }, 99).unwrap().cables,
        [[0, 3], [1, 3], [2, 3]]
    );
    assert_prints(simulate(&on(&switched, &[])).unwrap().seconds * 450.0, "4.000");
}

#[case]
fn an_msccl_file_that_works_out_of_place_is_proved_and_run() {
    let scenario = Scenario::parse([("schedule", MSCCL)]).unwrap();
    assert!(prove(&scenario).unwrap().correct);
    assert_eq!(
        scenario.dtype.texts(&run(&scenario).unwrap().outputs[1]),
        ["111", "222", "333", "444"]
    );
    let unordered = MSCCL.replace("depid=\"0\" deps=\"1\"", "depid=\"-1\" deps=\"-1\"");
    assert!(!prove(&Scenario::parse([("schedule", &*unordered)]).unwrap()).unwrap().correct);
}

/// Cuts, doubles and overwrites stretches of a text, the same way for each seed.
fn mangled(text: &str, seed: u64) -> String {
    const BITS: [&str; 16] = [
        "0",
        "1",
        "2",
        "7",
        "-1",
        "99999999999999999999",
        "1e308",
        "\n",
        ",",
        "[",
        "\"",
        "<",
        "é",
        " ",
        "65535",
        "NaN",
    ];
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit.max(1)
    };
    let mut letters: Vec<char> = text.chars().collect();
    for _ in 0..1 + below(3) {
        let digits: Vec<usize> =
            (0..letters.len()).filter(|&at| letters[at].is_ascii_digit()).collect();
        let start =
            digits.get(below(2 * digits.len())).copied().unwrap_or_else(|| below(letters.len()));
        let end = letters.len().min(start + [0, 1, 1, 1, 8, 200][below(6)]);
        let with: Vec<char> = if below(5) == 0 {
            letters[start..end].repeat(2)
        } else {
            BITS[below(BITS.len())].chars().collect()
        };
        letters.splice(start..end, with);
    }
    letters.into_iter().collect()
}

#[case]
fn mangled_files_and_scenarios_are_read_or_refused_and_never_panic() {
    let rounds = option_env!("FUZZ_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap());
    let link = "algorithm=ring:segment=64B&ranks=6&topology=cluster:per-node=2,nics=2&bytes=1.5KiB&slow=h1>node0:10&late=3:5ms&inputs=1 2;3 4;5 6;7 8;9 0;1 1&fault=kill:rank=2,step=3";
    let mut accepted = 0;
    for seed in 0..rounds {
        let use_all_of = |scenario: Scenario| {
            let _ = (
                prove(&scenario),
                simulate(&scenario),
                api::drawing(&scenario, Room { aspect: 1.5, marks: Some(40) }, 999),
            );
            let _ =
                ["json", "mpi", "msccl", "goal", "trace"].map(|format| export(format, &scenario));
            let _ = (scenario.ranks < 9).then(|| run(&scenario));
        };
        for text in ALL.map(|text| mangled(text, seed)) {
            let Ok(reading) = read(&text) else { continue };
            accepted += 1;
            for series in &reading.series {
                assert!(
                    series
                        .points
                        .as_flattened()
                        .iter()
                        .all(|number| number.is_finite() && *number > 0.0),
                    "{text}"
                );

                let _ = allreduce_playground::cluster::diagnose(series, Vec::new());
            }
            let key = if reading.endpoints.is_some() { "topology" } else { "schedule" };
            if reading.endpoints.or(reading.ranks).is_some_and(|ranks| ranks <= 16)
                && reading.chunks.is_none_or(|chunks| chunks <= 64)
            {
                let _ = Scenario::parse([(key, &*text)]).map(use_all_of);
            }
        }
        let text = mangled(link, seed);
        let _ = Scenario::parse(text.split('&').filter_map(|pair| pair.split_once('=')))
            .map(|scenario| allreduce_playground::api::cost_within(&scenario, 1000));
    }
    assert!(accepted > 3 * rounds);
}

#[case]
fn whatever_is_read_from_a_mangled_log_survives_its_digest() {
    let rounds = option_env!("FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    let texts = (0..rounds)
        .flat_map(|seed| LOGS.iter().chain(&ALL[..4]).map(move |text| mangled(text, seed)));
    let mut accepted = 0;
    for series in texts.filter_map(|text| read(&text).ok()).flat_map(|reading| reading.series) {
        let again = &read(&series.digest(false)).unwrap().series[0];
        assert_eq!(
            (&again.points, again.ranks, &again.log_lines),
            (&series.points, series.ranks, &series.log_lines)
        );
        accepted += 1;
    }
    assert!(accepted > 5 * rounds);
}

#[case]
fn hosts_whose_names_did_not_decode_are_not_merged() {
    let error =
        Scenario::parse([("topology", "n\u{fffd} sw\nn\u{fffd} sw\nother sw\n")]).unwrap_err();
    assert!(error.to_string().contains("Save the file as UTF-8"), "{error}");
}
