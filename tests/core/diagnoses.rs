//! Verdicts on logs, and the causes that they name.

use crate::support::{assert_prints, case};
use allreduce_playground::cluster::CauseKind::*;
use allreduce_playground::cluster::Health::{Healthy, Slow, Unknown};
use allreduce_playground::cluster::{CauseKind, Diagnosis, Source, diagnose};
use allreduce_playground::formats::{Measurements, read};
use allreduce_playground::schedule::Collective;
use allreduce_playground::{Error, Scenario, predict};

macro_rules! sample {
    ($name:literal) => {
        include_str!(concat!("../data/diagnosis/", $name))
    };
}

/// `link` is `key=value&key=value`.
fn tried(series: &Measurements, topology: &str, link: &str) -> Result<Diagnosis, Error> {
    let pairs = link.split('&').filter_map(|pair| pair.split_once('='));
    let pairs = [("topology", topology)].into_iter().chain(pairs);
    diagnose(series, pairs.map(|(key, text)| (key.into(), text.into())).collect())
}

fn series_in(log: &str) -> Measurements {
    read(log).unwrap().series.remove(0)
}

fn diagnosed(log: &str, topology: &str, link: &str) -> Diagnosis {
    tried(&series_in(log), topology, link).unwrap()
}

/// A log of some hosts of eight that levels off at a busbw in GB/s, with some lines of NCCL's own.
fn made_up(device: &str, hosts: usize, busbw: f64, lines: &[&str]) -> Measurements {
    let ranks = 8 * hosts;
    let point = |power: i32| {
        let bytes = 2f64.powi(power);
        [bytes, 40e-6 + bytes * 2.0 * (1.0 - 1.0 / ranks as f64) / (busbw * 1e9)]
    };
    Measurements {
        ranks: Some(ranks),
        hosts: Some(hosts),
        device: Some(device.into()),
        points: (10..=33).map(point).collect(),
        log_lines: lines.iter().map(|&line| line.into()).collect(),
        ..Measurements::default()
    }
}

fn kinds(diagnosis: &Diagnosis) -> Vec<CauseKind> {
    diagnosis.causes.iter().map(|cause| cause.kind).collect()
}

/// Every sentence of a diagnosis.
fn words(diagnosis: &Diagnosis) -> String {
    let Diagnosis {
        summary,
        causes,
        next,
        measured,
        modelled,
        assumptions,
        warnings,
        what_ifs,
        ..
    } = diagnosis;
    let lists = [measured, modelled, assumptions, warnings].into_iter().flatten();
    let all = lists
        .chain([summary])
        .chain(causes.iter().flat_map(|cause| [&cause.evidence, &cause.advice]))
        .chain(next.iter().map(|next| &next.text))
        .chain(what_ifs.iter().map(|what_if| &what_if.change));
    all.map(|sentence| sentence.to_string()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_says(diagnosis: &Diagnosis, said: &[&str], unsaid: &[&str]) {
    let words = words(diagnosis);
    said.iter().for_each(|text| assert!(words.contains(text), "no {text} in:\n{words}"));
    unsaid.iter().for_each(|text| assert!(!words.contains(text), "{text} in:\n{words}"));
}

const MORE_CARDS: &str = "Give each node";
const H100: &str = "NVIDIA H100 80GB HBM3";
const CARDS: &str = "nics=8&bandwidth=400Gb/s";

#[case]
fn a_sick_cluster_is_told_what_to_check_and_not_to_buy_cards() {
    let sick = diagnosed(sample!("sick-a.log"), sample!("sick-a.smi"), "bandwidth=200Gb/s");
    assert_eq!((sick.verdict, kinds(&sick)), (Slow, vec![NoGpudirect, Acs, DegradedLink]));
    assert_says(&sick, &["30 GB/s", "about 95", "30% of the 100 GB/s"], &[MORE_CARDS, "busy"]);
    assert!(sick.causes[1].check.contains("lspci"));
}

#[case]
fn the_level_of_the_plateau_points_to_its_cause() {
    for (hosts, busbw, cause) in [
        (2, 4.0, Sockets),
        (4, 96.0, FewerCards),
        (4, 120.0, NoGpudirect),
        (4, 216.0, Acs),
        (1, 14.0, P2pOff),
        (1, 200.0, DegradedLink),
    ] {
        let own = tried(&made_up(H100, hosts, busbw, &[]), "", CARDS).unwrap();
        assert_eq!((own.verdict, own.causes[0].kind), (Slow, cause), "{busbw}");
    }
}

#[case]
fn a_fault_that_the_log_shows_is_quoted() {
    let sockets = diagnosed(sample!("evidence-a.log"), "", "bandwidth=200Gb/s");
    assert_eq!((sockets.verdict, kinds(&sockets)), (Slow, vec![Sockets]));
    assert_says(
        &sockets,
        &["NET/Socket", "not InfiniBand", "No device found"],
        &["192.0.2", "box01"],
    );
    for (line, cause) in [
        ("Channel 00/0 : 0[0] -> 1[1] via SHM/direct/direct", P2pOff),
        ("NCCL_P2P_LEVEL set by environment to LOC", P2pOff),
        ("Channel 00/0 : 7[7] -> 8[0] [send] via NET/IB/0", NoGpudirect),
        ("NET/IB : Using [0]mlx5_0:1/IB [RO]; OOB eth0:…", FewerCards),
        ("NCCL_MAX_NCHANNELS set by environment to 2", Settings),
    ] {
        let own = tried(&made_up(H100, 2, 40.0, &[line]), "", CARDS).unwrap();
        assert_eq!((own.verdict, kinds(&own)), (Slow, vec![cause]), "{line}");
        assert_says(&own, &[line], &[]);
    }
}

#[case]
fn the_log_rules_out_what_it_shows_to_work() {
    let direct = ["Using network IB", "Channel 00/0 : 7[7] -> 8[0] [send] via NET/IB/0/GDRDMA"];
    assert_eq!(
        kinds(&tried(&made_up(H100, 2, 5.0, &direct), "", CARDS).unwrap()),
        [Acs, DegradedLink]
    );
    // Sockets are no fault on plain Ethernet, nor is shared memory without NVLink.
    let sockets = made_up(H100, 2, 2.7, &["Using network Socket"]);
    for link in ["nics=1&bandwidth=25Gb/s", "nics=1&bandwidth=100Gb/s&fabric=tcp"] {
        assert_eq!(tried(&sockets, "", link).unwrap().verdict, Healthy, "{link}");
    }
    let shared = made_up(
        "NVIDIA GeForce RTX 4090",
        1,
        15.0,
        &["Channel 00 : 0[0] -> 1[1] via SHM/direct/direct"],
    );
    assert_eq!(tried(&shared, "", "").unwrap().verdict, Healthy);
}

#[case]
fn a_narrow_slot_is_the_limit_and_is_named() {
    let own = diagnosed(sample!("pcie-a.log"), sample!("pcie-a.xml"), "");
    assert_prints(own.share_of_link.unwrap(), "0.78");
    assert_eq!(kinds(&own), [Pcie]);
    assert_says(&own, &["15.75 GB/s", "PCIe 4.0 x8 slot"], &[MORE_CARDS]);
}

#[case]
fn healthy_machines_are_told_their_ceilings() {
    for (log, topology, link, share, said) in [
        (
            sample!("link-rate-a.log"),
            sample!("link-rate-a.smi"),
            "bandwidth=900GB/s",
            "0.92",
            "900 GB/s",
        ),
        (sample!("over-100-a.log"), sample!("over-100-a.smi"), "", "1.06", "NVLS"),
        (
            sample!("healthy-a.log"),
            sample!("healthy-a.smi"),
            "",
            "0.77",
            "ceiling: NVLink delivers about 80%",
        ),
        (sample!("b200.log"), sample!("b200.smi"), "", "0.94", "900 GB/s"),
        (
            sample!("nvl72.log"),
            sample!("gb200.smi"),
            "bandwidth=400Gb/s",
            "0.93",
            "NVLink joins these hosts",
        ),
    ] {
        let own = diagnosed(log, topology, link);
        assert_eq!((own.verdict, kinds(&own)), (Healthy, vec![]), "{said}");
        assert_prints(own.share_of_link.unwrap(), share);
        assert_says(&own, &[said], &[MORE_CARDS]);
    }
    let two_nodes =
        tried(&made_up("A100-SXM4-40GB", 2, 78.0, &[]), "", "nics=4&bandwidth=100Gb/s").unwrap();
    assert_eq!(two_nodes.verdict, Healthy);
    assert_says(&two_nodes, &["exceed the NICs' rate on two nodes", MORE_CARDS], &[]);
}

#[case]
fn no_guess_is_blamed() {
    let full = diagnosed(sample!("guessed-a.log"), "", "");
    assert_eq!((full.verdict, full.share_of_link), (Healthy, None));
    assert_eq!(words(&diagnosed(sample!("guessed-a.log"), "", "bandwidth=inf")), words(&full));
    assert_says(&full, &["8 NICs of 400 Gb/s"], &["300 GB/s", "bottleneck", MORE_CARDS]);

    let open = diagnosed(sample!("sick-a.log"), "", "bandwidth=200Gb/s");
    let deciding: Vec<_> =
        open.facts.iter().filter(|fact| fact.decides).map(|fact| (fact.key, fact.source)).collect();
    assert_eq!(
        (open.verdict, kinds(&open), deciding),
        (Unknown, vec![], vec![("nics", Source::Guessed)])
    );
    assert_says(&open, &["Give the number of NICs"], &[MORE_CARDS, "bottleneck"]);

    // An H800 has fewer NVLinks than the H100 that stands in for it, and GB/s gets typed for Gb/s.
    assert_eq!(tried(&made_up("NVIDIA H800", 1, 170.0, &[]), "", "").unwrap().verdict, Unknown);
    assert_eq!(
        tried(&made_up(H100, 4, 48.0, &[]), "", "nics=1&bandwidth=400GB/s").unwrap().verdict,
        Unknown
    );
}

#[case]
fn links_that_no_file_shows_are_not_blamed() {
    let verdict = |device, ranks: usize, busbw: f64, link| {
        let points =
            [1e9, 2e9].map(|bytes| [bytes, bytes * (2.0 - 2.0 / ranks as f64) / (busbw * 1e9)]);
        let series = Measurements {
            ranks: Some(ranks),
            points: points.into(),
            ..made_up(device, 1, 1.0, &[])
        };
        tried(&series, "", link).unwrap().verdict
    };
    // Two A100s of a board of four have a third of their links between them.
    assert_eq!(verdict("A100-SXM4-40GB", 2, 75.0, ""), Unknown);
    assert_eq!(verdict("A100-SXM4-40GB", 2, 75.0, "gpu=a100:inside=nvswitch"), Slow);
    assert_eq!(verdict("A100-SXM4-40GB", 2, 15.0, ""), Slow);
    assert_eq!(
        [16.0, 7.0, 2.0].map(|busbw| verdict("NVIDIA L40S", 8, busbw, "")),
        [Healthy, Unknown, Slow]
    );
}

#[case]
fn a_healthy_ring_is_told_what_a_tree_would_gain() {
    let own = tried(&made_up("A100-SXM4-40GB", 2, 44.0, &[]), "", "fabric=efa").unwrap();
    assert_eq!(own.verdict, Healthy);
    assert_says(&own, &["4 NICs of 100 Gb/s", "a ring's ceiling"], &[MORE_CARDS]);
    assert!(
        own.what_ifs[0].change.to_string() == "Let NCCL use trees" && own.what_ifs[0].ratio < 0.7
    );
}

#[case]
fn the_cards_that_nccl_lists_are_not_taken_for_those_that_are_installed() {
    let one_listed = made_up(H100, 4, 46.0, &["NET/IB : Using [0]mlx5_0:1/IB [RO]; OOB eth0:…"]);
    let judged = |link| tried(&one_listed, "", link).unwrap();
    let open = judged("bandwidth=400Gb/s");
    assert_eq!((open.verdict, kinds(&open)), (Unknown, vec![FewerCards]));
    assert_says(&open, &["usually have 8", "Give the number of NICs in a node."], &[MORE_CARDS]);
    assert_eq!(
        [judged(CARDS).verdict, judged("nics=1&bandwidth=400Gb/s").verdict],
        [Slow, Healthy]
    );
    // A card that is missed is mentioned even where the rate is good.
    let fast = Measurements { points: made_up(H100, 4, 370.0, &[]).points, ..one_listed };
    assert_says(&tried(&fast, "", CARDS).unwrap(), &["lists 1 of the 8 NICs"], &[]);
}

#[case]
fn missing_nvlinks_do_not_lower_the_bar() {
    let own = tried(&made_up(H100, 1, 245.0, &[]), sample!("healthy-a.smi"), "").unwrap();
    assert_eq!((own.verdict, kinds(&own)), (Slow, vec![DegradedLink]));
    let other = diagnosed(sample!("b200.log"), sample!("healthy-a.smi"), "");
    assert_says(&other, &["18 links, and the topology shows 12", "94% of the 900 GB/s"], &[]);
}

#[case]
fn a_run_that_broke_down_is_not_healthy_but_one_that_was_stopped_may_be() {
    let ended = |warning, failure: &str| {
        let series =
            Measurements { failure: Some(failure.into()), ..made_up(H100, 2, 480.0, &[warning]) };
        tried(&series, "", CARDS).unwrap()
    };
    let broken =
        ended("NCCL WARN NET/IB : Got completion with error 12", "Test NCCL failure common.cu:1");
    assert_eq!((broken.verdict, kinds(&broken)), (Slow, vec![Failure]));
    assert_says(&broken, &["error 12"], &[]);
    assert_eq!(
        ended("NCCL WARN Cuda failure 'out of memory'", "Test NCCL failure").verdict,
        Healthy
    );
    assert_eq!(ended("NCCL version 2.27", "JOB 7 CANCELLED AT 12:00").verdict, Healthy);
}

#[case]
fn half_speed_is_slow_and_the_low_end_is_not_offered_cards() {
    for (device, hosts, busbw) in
        [(H100, 1, 280.0), ("NVIDIA B200", 1, 470.0), ("NVIDIA GB200", 9, 430.0)]
    {
        assert_ne!(
            tried(&made_up(device, hosts, busbw, &[]), "", "").unwrap().verdict,
            Healthy,
            "{device}"
        );
    }
    let low = tried(&made_up("A100-SXM4", 2, 72.0, &[]), "", "nics=4&bandwidth=200Gb/s").unwrap();
    assert_eq!(low.headline.to_string(), "Healthy, but at the low end");
    assert_says(&low, &["ACS"], &[MORE_CARDS]);
    let typo = tried(&made_up("A100-SXM4", 4, 47.0, &[]), "", "nics=4&bandwidth=100GB/s").unwrap();
    assert_eq!(typo.verdict, Unknown);
    assert_says(&typo, &["Did you mean 100 Gb/s?"], &[]);
}

#[case]
fn a_given_figure_stands_even_where_the_log_belies_it() {
    let own = diagnosed(sample!("guessed-a.log"), "", "nics=1&bandwidth=400Gb/s");
    assert_eq!(own.verdict, Unknown);
    assert_says(&own, &["more than the links"], &[]);
    assert!(own.expected_for.unwrap().to_string().contains("1 NIC of 400 Gb/s"));
    assert_says(
        &diagnosed(sample!("healthy-a.log"), "", "bandwidth=200Gb/s"),
        &["rate of a NIC"],
        &[],
    );
}

#[case]
fn the_table_alone_shows_some_faults() {
    let collapse = diagnosed(sample!("collapse-a.log"), "cluster:nics=8", "bandwidth=400Gb/s");
    assert_eq!((collapse.verdict, collapse.causes[0].kind), (Slow, Collapse));
    assert_says(&collapse, &["from 29.5 GB/s", "about 5.3 GB/s from 64 MiB on"], &["larger"]);

    let mut after_a_good_peak = made_up(H100, 1, 480.0, &[]);
    after_a_good_peak.points[22..].iter_mut().for_each(|point| point[1] *= 3.0);
    assert_eq!(kinds(&tried(&after_a_good_peak, "", "").unwrap()), [Collapse]);

    let in_place = diagnosed(sample!("in-place-a.log"), "", "");
    assert_eq!((in_place.verdict, kinds(&in_place)), (Slow, vec![InPlace]));
    assert_says(&in_place, &["14.6 GB/s, 22 times less"], &[]);

    let wrong =
        tried(&Measurements { wrong_rows: 2, ..made_up(H100, 1, 480.0, &[]) }, "", "").unwrap();
    assert_eq!((wrong.verdict, kinds(&wrong)), (Slow, vec![WrongResults]));
}

#[case]
fn one_size_gets_its_share_and_the_command_for_the_rest() {
    let own = diagnosed(sample!("one-size-a.log"), "", "bandwidth=25GB/s");
    assert_says(&own, &["9.95 GB/s", "40%", "no size flags"], &[]);
    assert!(own.verdict == Unknown && own.fit.is_none());
    assert!(own.next.unwrap().command.unwrap().starts_with("all_reduce_perf -b"));
}

#[case]
fn an_mpi_log_is_fitted_as_a_library_would_run_it() {
    let fit = |link| diagnosed(sample!("mpi-ring-a.log"), "", link).fit.unwrap();
    assert_prints(fit("ranks=128&bandwidth=100Gb/s").alpha * 1e6, "1.0");
    assert!(
        fit("ranks=128&algorithm=ring").warnings[0].to_string().contains("fewer steps than ring")
    );
    assert_eq!(fit("ranks=128&library=mpich").library, Some("MPICH 4.0.2"));
}

#[case]
fn a_job_sits_on_its_own_hosts_of_a_slurm_file() {
    let own =
        diagnosed(sample!("slurm-hosts-a.log"), sample!("slurm-hosts-a.conf"), "bandwidth=200Gb/s");
    assert_says(&own, &["box01", "box02", "l0", "as are 3 others"], &["top", "l1"]);
}

#[case]
fn two_ranks_have_only_the_links_between_them() {
    let pair = |devices: [usize; 2]| {
        let points = vec![[1e9, 1e9 / 22e9], [2e9, 2e9 / 22e9]];
        let own = Measurements {
            ranks: Some(2),
            devices: devices.into(),
            points,
            ..made_up("Tesla V100-SXM2", 1, 1.0, &[])
        };
        tried(&own, sample!("mesh-a.smi"), "").unwrap().verdict
    };
    assert_eq!([pair([0, 1]), pair([0, 3])], [Healthy, Slow]);
}

#[case]
fn an_allgather_is_held_against_a_ring_of_its_own() {
    let verdict = |busbw: f64| {
        let own = Measurements {
            collective: Collective::Allgather,
            ..made_up(H100, 1, 2.0 * busbw, &[])
        };
        tried(&own, "", "").unwrap().verdict
    };
    assert_eq!([verdict(360.0), verdict(200.0)], [Healthy, Slow]);
}

#[case]
fn the_keys_of_a_diagnosis_predict_what_it_expects() {
    for (log, topology, link) in [
        (sample!("sick-a.log"), sample!("sick-a.smi"), "bandwidth=200Gb/s&fabric=roce"),
        (sample!("nvl72.log"), sample!("gb200.smi"), ""),
        (sample!("b200.log"), sample!("b200.smi"), ""),
        (sample!("in-place-a.log"), "", ""),
        (sample!("slurm-hosts-a.log"), sample!("slurm-hosts-a.conf"), "bandwidth=200Gb/s&nics=1"),
    ] {
        let own = diagnosed(log, topology, link);
        let keys = own.keys.iter().map(|(key, text)| (&**key, &**text));
        // The model runs a ring where the log looks like one.
        let keys = keys.filter(|pair| pair.0 != "algorithm");
        let scenario = Scenario::parse([("topology", topology)].into_iter().chain(keys)).unwrap();
        assert_prints(
            predict(&scenario).unwrap().expected.seconds / own.expected.last().unwrap()[1],
            "1.000",
        );
    }
}

#[case]
fn what_cannot_be_judged_is_refused_with_its_key() {
    let (log, one_rank) = (
        series_in(sample!("sick-a.log")),
        Measurements { ranks: Some(1), ..Measurements::default() },
    );
    for (series, link, key, said) in [
        (&log, "bandwidth=200", "bandwidth", "200Gb/s"),
        (&log, "bandwidth=200G", "bandwidth", "200Gb/s"),
        (&log, "nics=many", "nics", "many"),
        (&log, "hosts=17", "hosts", "16 ranks"),
        (
            &log,
            &format!("schedule={}", include_str!("../data/schedule-v1.json")),
            "schedule",
            "the log is of 16",
        ),
        (&log, "gpu=h10", "gpu", "h100"),
        (&one_rank, "", "ranks", "MPI=1"),
    ] {
        let error = tried(series, "", link).unwrap_err();
        assert!(error.key.as_deref() == Some(key) && error.to_string().contains(said), "{error}");
    }
}
