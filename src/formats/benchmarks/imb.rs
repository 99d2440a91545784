//! The Intel MPI Benchmarks.

use super::numbers::{DecimalMarks, unit_in};
use super::{Columns, Measurements, Scan, number_after, quoted_name};
use crate::formats::cells::words;
use crate::formats::text::{Text, Warnings};

const USUAL_LARGEST: f64 = 4194304.0;

pub fn read(text: &Text, marks: DecimalMarks, warnings: &mut Warnings) -> Scan {
    let (mut found, mut columns) = (Scan::default(), None::<Columns>);
    let (mut is_allreduce, mut ranks) = (None, None);
    for (number, line) in text.lines() {
        let spaced =
            if line.contains("Benchmarking") { words(line).join(" ") } else { String::new() };
        if let Some((before, title)) = spaced
            .split_once("Benchmarking ")
            .filter(|(before, _)| before.trim_end().ends_with('#'))
        {
            let name = words(title).first().copied().unwrap_or(before);
            (is_allreduce, ranks, columns) =
                (Some(name.to_ascii_lowercase().contains("allreduce")), None, None);
            found.is_recognised |= words(title).len() == 1;
            if is_allreduce == Some(false) && words(title).len() == 1 {
                found.skip_benchmark(quoted_name(name));
            }
        } else if line.contains("#processes") {
            ranks = number_after(line, &["processes"]);
        } else if line.contains("groups") && line.contains("processes") {
            ranks = number_after(line, &["of"]);
        } else if let Some(header) = header(line) {
            columns = found.is_wanted(is_allreduce, number, warnings).then_some(header);
            found.series.extend(columns.map(|_| Measurements::new(number, ranks)));
        } else if line.contains("#---")
            || line.contains("OSU ")
            || line.contains("nThread")
            || line.contains("#bytes")
        {
            columns = columns.filter(|_| {
                line.contains("#---")
                    && found.series.last().is_some_and(|series| series.points.is_empty())
            });
        } else if let Some((columns, series)) = columns.zip(found.series.last_mut()) {
            columns.read((number, line), marks, series, warnings);
            series.watch_for_failure(line, USUAL_LARGEST, warnings);
        }
    }
    found
}

fn header(line: &str) -> Option<Columns> {
    // perftest has the same columns, but counts iterations where IMB counts repetitions.
    let all = words((line.contains("#bytes") && !line.contains("#iterations")).then_some(line)?);
    let lead = all.iter().position(|word| ["Group", "#bytes"].contains(word))?;
    let names = &all[lead..];
    let named = |start: &str| names.iter().position(|name| name.starts_with(start));
    let time = named("t_avg").or(named("t_pure")).or(named("t["))?;
    Some(Columns {
        count: names.len(),
        size: named("#bytes")?,
        time,
        per_second: unit_in(names[time])?,
        wrong: named("defects"),
        lead,
    })
}
