//! The OSU micro-benchmarks. Their tables never give the number of ranks.

use super::numbers::{DecimalMarks, unit_in};
use super::{Columns, Measurements, Scan, failure, number_after, quoted_name};
use crate::formats::cells::words;
use crate::formats::text::{Text, Warnings};

const USUAL_LARGEST: f64 = 1048576.0;

pub fn read(text: &Text, marks: DecimalMarks, warnings: &mut Warnings) -> Scan {
    let (mut found, mut columns) = (Scan::default(), None::<Columns>);
    let (mut is_allreduce, mut hint, mut lists_ranks) = (None, None, false);
    for (number, line) in text.lines() {
        let spaced = if line.contains("OSU") { words(line).join(" ") } else { String::new() };
        if let Some((_, title)) =
            spaced.split_once("OSU ").filter(|(_, title)| title.contains("Test"))
        {
            let name = title.split(" Test").next().unwrap_or(title);
            (is_allreduce, columns, found.is_recognised) =
                (Some(name.to_ascii_lowercase().contains("allreduce")), None, true);
            if is_allreduce == Some(false) {
                found.skip_benchmark(quoted_name(name));
            }
        } else if let Some(header) = header(line) {
            columns = found.is_wanted(is_allreduce, number, warnings).then_some(header);
            found.series.extend(
                columns
                    .map(|_| Measurements { ranks_hint: hint, ..Measurements::new(number, None) }),
            );
        } else if line.contains("Datatype") && columns.is_some() {
            found.series.push(Measurements { ranks_hint: hint, ..Measurements::new(number, None) });
        } else if line.contains("Benchmarking")
            || line.contains("nThread")
            || line.contains("t_avg")
        {
            columns = None;
        } else if let Some((_, said)) = line.split_once("MPI startup():") {
            let rank = said
                .split_whitespace()
                .next()
                .and_then(|rank| rank.parse::<u16>().ok())
                .filter(|_| lists_ranks);
            (hint, lists_ranks) = (
                rank.map(|rank| usize::from(rank) + 1).or(hint),
                rank.is_some() || said.contains("Rank"),
            );
        } else if ["mpirun", "mpiexec", "srun", "jsrun", "aprun"]
            .iter()
            .any(|launcher| line.contains(launcher))
            && failure::in_line(line).is_none()
        {
            (hint, columns) = (
                number_after(line, &["-np", "--np", "--ntasks"]).or(line
                    .split_once(" -n ")
                    .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok())),
                None,
            );
        } else if let Some(slots) = flux_slots(line) {
            found
                .series
                .iter_mut()
                .for_each(|series| series.ranks_hint = series.ranks_hint.or(Some(slots)));
        } else if let Some((columns, series)) = columns.zip(found.series.last_mut()) {
            columns.read((number, line), marks, series, warnings);
            series.watch_for_failure(line, USUAL_LARGEST, warnings);
        }
    }
    found
}

/// Names have spaces in them, and end with their unit unless they are one word.
fn header(line: &str) -> Option<Columns> {
    let lower = line.contains("ize").then(|| line.to_ascii_lowercase())?;
    let all = words(&lower);
    let size = all.iter().position(|word| word.trim_start_matches('#') == "size")?;
    let (mut names, mut name) = (vec!["size".to_owned()], String::new());
    for word in &all[size + 1..] {
        name += word;
        if word.ends_with(')') || ["iterations", "validation"].contains(word) {
            names.push(std::mem::take(&mut name));
        }
    }
    let time = ["purecomm", "avglatency"]
        .iter()
        .find_map(|wanted| names.iter().position(|name| name.starts_with(wanted)))?;
    Some(Columns {
        count: names.len() + usize::from(!name.is_empty()),
        size: 0,
        time,
        per_second: unit_in(&names[time])?,
        wrong: names.iter().position(|name| name == "validation"),
        lead: all[..size].iter().filter(|word| **word != "#").count(),
    })
}

/// Nodes times slots, in the job specification that Flux prints.
fn flux_slots(line: &str) -> Option<usize> {
    let job: serde_json::Value =
        serde_json::from_str(line.starts_with("{\"resources\"").then_some(line)?).ok()?;
    let nodes = &job["resources"][0];
    let slots = nodes["count"].as_u64()?.checked_mul(nodes["with"][0]["count"].as_u64()?)?;
    usize::try_from(slots)
        .ok()
        .filter(|_| nodes["type"] == "node" && nodes["with"][0]["type"] == "slot")
}
