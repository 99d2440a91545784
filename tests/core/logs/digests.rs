use super::*;
use crate::support::*;
use allreduce_playground::Msg;

/// The series with its notes as a digest gives them back.
fn in_english(series: &Measurements) -> Measurements {
    let notes = english(&series.notes).into_iter().map(Msg::verbatim).collect();
    Measurements { notes, ..series.clone() }
}

#[case]
fn a_digest_gives_back_each_kind_of_log_without_new_warnings() {
    let failed =
        NCCL[..NCCL.find("    40295").unwrap()].to_owned() + "beta: Test timeout (60s) common.cu:1";
    let others =
        [include_str!("../../data/files/osu.txt"), include_str!("../../data/files/imb.txt")];
    for text in [EVIDENCE, JSON, MERGED, RATES, TORN, NCCL, &failed].into_iter().chain(others) {
        let reading = read(text).unwrap();
        for series in &reading.series {
            let again = read(&format!("{}\n# link: 200Gb/s", series.digest(true))).unwrap();
            assert_eq!(
                (again.format, &again.series[..]),
                (reading.format, &[in_english(series)][..])
            );
            let mut warnings =
                english(&again.warnings).into_iter().filter(|warning| !warning.contains("size 0"));
            assert!(
                warnings.all(|warning| english(&reading.warnings).contains(&warning)),
                "{text}"
            );
            let private = series.digest(false);
            assert!(
                !["box0", "alpha", "beta", "192.0"].iter().any(|name| private.contains(name)),
                "{private}"
            );
            assert_eq!(only(&private).host_of_rank, series.host_of_rank);
        }
    }
}

#[case]
fn stored_tables_still_open() {
    let plain = only(
        "# ranks: 16\n# hosts: 2\n# link: 200Gb/s\n# network: assumed\nbytes time(us)\n8 20.5\n1024 21",
    );
    let digest = only(
        "# allreduce-log: 1\n# tool: nccl-tests\n# ranks: 16\n# hosts: 2\n# host-of-rank: 0-1*8\n# link: 200Gb/s\nbytes time(us) in-place(us)\n8 20.5 -\n1024 21 2.5e-5s",
    );
    for series in [&plain, &digest] {
        assert_eq!((series.ranks, series.hosts), (Some(16), Some(2)));
        assert_eq!(series.points, [[8.0, 20.5 / 1e6], [1024.0, 21.0 / 1e6]]);
    }
    assert_eq!((digest.host_of_rank[8], digest.in_place), (1, vec![[1024.0, 25e-6]]));
}

#[case]
fn a_damaged_or_newer_digest_is_refused() {
    let digest = only(NCCL).digest(false);
    for (from, to, said) in [
        ("log: 1", "log: 2", "newer release"),
        ("ranks: 4", "ranks: 0", "cannot be read"),
        ("0-1*2", "0-1000000*1000000", "cannot be read"),
        ("187.3", "NaN", "cannot be read"),
        ("bytes time", "", "no rows"),
    ] {
        assert!(read(&digest.replace(from, to)).unwrap_err().to_string().contains(said), "{to}");
    }
}

#[case]
fn a_long_table_keeps_its_peak_its_ends_and_its_slowest_rows() {
    let mut points =
        Vec::from_iter((1..=5000).map(|at| [at as f64 * 1e6, 20e-6 + at as f64 * 1e-5]));
    (points[1234][1], points[77][1], points[4001][1]) = (5e-3, 9e-3, 0.3);
    let thinned =
        only(&Measurements { points: points.clone(), ..Default::default() }.digest(false)).points;
    assert_eq!(thinned.len(), 400);
    assert!([0, 77, 1234, 4001, 4999].iter().all(|&at| thinned.contains(&points[at])));
    assert!(thinned.is_sorted_by_key(|point| point[0] as u64));
}
