//! A plain table of sizes and times, as a script or a spreadsheet writes it.

use super::numbers::{self, Marks};
use super::{Measurements, note_gaps, number_after};
use crate::error::Result;
use crate::formats::text::{Text, Warnings, cells, delimiter};
use crate::scenario::quantity;
use crate::words::quoted;

type Read<T> = std::result::Result<T, String>;

const RANKS: [&str; 10] =
    ["ranks", "p", "np", "nranks", "procs", "processes", "gpus", "ngpus", "world", "nprocs"];

/// What the header says.
struct Layout {
    size: usize,
    time: usize,
    ranks: Option<usize>,
    /// The cells of a row, where an empty one would leave no trace and shift the rest.
    width: Option<usize>,
    size_unit: Option<f64>,
    per_second: Option<f64>,
}

fn starts_as_number(cell: &str) -> bool {
    cell.trim_start_matches(['+', '-', '.']).starts_with(|c: char| c.is_ascii_digit())
}

/// The cells of a line. Between blanks, a unit belongs to what is before it.
fn split(line: &str, mark: char) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for cell in cells(line, mark) {
        let is_unit = |last: &str| {
            cell.starts_with(['(', '['])
                || (starts_as_number(last)
                    && (size_unit(&cell).is_some() || numbers::per_second(&cell).is_some()))
        };
        match joined.last_mut() {
            Some(last) if mark == ' ' && is_unit(last) => *last += &cell,
            _ => joined.push(cell),
        }
    }
    joined
}

/// As benchmarks write them, `K`, `M` and `G` alone are powers of 1024.
fn size_unit(unit: &str) -> Option<f64> {
    let lower = unit.to_ascii_lowercase();
    let spelled = match &*lower {
        "b" | "byte" | "bytes" => "B".into(),
        "k" | "m" | "g" | "kib" | "mib" | "gib" | "tib" => lower[..1].to_ascii_uppercase() + "iB",
        "kb" | "mb" | "gb" | "tb" => lower.to_ascii_uppercase(),
        _ => return None,
    };
    quantity::bytes(&format!("1{spelled}")).ok().map(|bytes| bytes as f64)
}

fn layout(names: &[String]) -> Option<Layout> {
    let lower: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let parts = |at: usize| {
        lower[at].split(|c: char| !c.is_alphabetic() && c != '/').filter(|part| !part.is_empty())
    };
    let is_rate =
        |at: usize| ["/s", "bw", "bandwidth", "bps"].iter().any(|mark| lower[at].contains(mark));
    let find = |is_wanted: &dyn Fn(usize) -> bool| {
        (0..names.len()).find(|&at| !is_rate(at) && is_wanted(at))
    };
    let has = |at: usize, words: &[&str]| words.iter().any(|word| lower[at].contains(word));
    let unit_of_size = |at: usize| parts(at).find_map(size_unit);
    let ranks = find(&|at| {
        parts(at).any(|part| RANKS.contains(&part))
            && !has(at, &["per"])
            && numbers::unit_in(&lower[at]).is_none()
    });
    let size = find(&|at| {
        Some(at) != ranks
            && (has(at, &["size", "byte", "length", "msg", "message"])
                || unit_of_size(at).is_some())
            && numbers::unit_in(&lower[at]).is_none()
    })?;
    let is_time = |at: usize| {
        at != size
            && (has(at, &["time", "latency", "duration", "elapsed"])
                || numbers::unit_in(&lower[at]).is_some())
            && !has(at, &["stamp"])
    };
    let time = (find(&|at| is_time(at) && has(at, &["avg", "mean", "median", "average"])))
        .or(find(&|at| is_time(at) && !has(at, &["min", "max", "std"])))
        .or(find(&is_time))?;
    Some(Layout {
        size,
        time,
        ranks,
        width: None,
        size_unit: unit_of_size(size),
        per_second: numbers::unit_in(&lower[time]),
    })
}

/// A number, and the unit after it if it has one.
fn with_unit(cell: &str) -> (&str, Option<&str>) {
    let digits = cell.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.');
    (digits, Some(cell[digits.len()..].trim()).filter(|unit| !unit.is_empty()))
}

pub fn read(text: &Text, warnings: &mut Warnings) -> Result<Vec<Measurements>> {
    let is_row = |cells: &[String]| cells.iter().filter(|cell| starts_as_number(cell)).count() >= 2;
    let marks_of = |line: &str| match delimiter(line) {
        // Decimal commas between blanks.
        ',' if !line.contains('"')
            && !line.contains(", ")
            && is_row(&split(line, ' '))
            && split(line, ' ').iter().all(|cell| starts_as_number(cell))
            && !split(line, ' ').iter().any(|cell| cell.contains("B,")) =>
        {
            ' '
        }
        mark => mark,
    };
    let (mut header, mut names, mut stated, mut mark) = (None, Vec::new(), None, None);
    let (mut rows, mut hosts) = (Vec::new(), None);
    for (number, line) in text
        .lines()
        .filter(|(_, line)| line.contains(char::is_alphanumeric) && !line.starts_with("sep="))
    {
        let bare = line.trim_start_matches(['#', '%', '/', ' ']);
        let own = split(
            bare,
            mark.filter(|&mark| mark == ' ' || bare.contains(mark))
                .unwrap_or_else(|| marks_of(bare)),
        );
        let is_numeric = own.iter().any(|cell| starts_as_number(cell));
        if let Some(found) = (!is_numeric && rows.is_empty()).then(|| layout(&own)).flatten() {
            let width = " \t".contains(delimiter(bare)).then_some(own.len());
            (header, mark) = (Some(Layout { width, ..found }), Some(delimiter(bare)));
        } else if let Some(ranks) =
            number_after(line, &RANKS[..5]).filter(|_| !starts_as_number(bare) && !is_row(&own))
        {
            stated = Some(ranks);
        } else if let Some(count) =
            number_after(line, &["hosts"]).filter(|_| bare.len() < line.len())
        {
            hosts = Some(count);
        } else if bare.len() < line.len() || (!is_numeric && layout(&own).is_some()) {
            // A comment, or the header again.
        } else if !rows.is_empty()
            || (is_row(&own) && (header.is_some() || own.iter().all(|cell| starts_as_number(cell))))
            || (header.is_some() && is_numeric)
        {
            mark = mark.or(Some(marks_of(bare)));
            rows.push((number, stated, own));
        } else if !is_numeric {
            names = own;
        }
    }
    let Some((first, _, first_row)) = rows.first() else {
        if header.is_some() {
            return Err(text.error("it has a header, but no rows under it."));
        }
        let known = "nccl-tests, OSU or IMB output, a table of sizes and times, nvidia-smi topo -m, topology.conf, NCCL's topology XML, a list of links, MSCCL XML or a JSON schedule";
        let (number, line) = text.lines().find(|(_, line)| !line.is_empty()).unwrap_or((1, ""));
        return Err(text.error_at(
            number,
            format!("{} starts nothing that is known. Use {known}.", quoted(line)),
        ));
    };
    let is_unnamed = first_row.len() == 2
        && !names
            .iter()
            .any(|name| ["/s", "bw", "andwidth"].iter().any(|rate| name.contains(rate)));
    let layout = header.or(is_unnamed.then_some(Layout {
        size: 0,
        time: 1,
        ranks: None,
        width: None,
        size_unit: None,
        per_second: None,
    }));
    let layout = layout.ok_or_else(|| text.error_at(*first, "it is not clear which columns are the size and the time. Put a header above them, like: bytes, time (us)."))?;
    Ok(points(text, &layout, &rows, warnings)?
        .into_iter()
        .map(|series| Measurements { hosts, ..series })
        .collect())
}

fn points(
    text: &Text,
    layout: &Layout,
    rows: &[(usize, Option<usize>, Vec<String>)],
    warnings: &mut Warnings,
) -> Result<Vec<Measurements>> {
    let times =
        || rows.iter().filter_map(|(.., row)| row.get(layout.time)).map(|cell| with_unit(cell));
    let marks = Marks::among(times().map(|(number, _)| number));
    let mut bare = times()
        .filter(|(_, unit)| unit.is_none())
        .filter_map(|(number, _)| marks.decimal(number).ok())
        .filter(|&time| time > 0.0)
        .peekable();
    let per_second = match layout.per_second {
        Some(stated) => stated,
        None if bare.peek().is_none() => 1.0,
        None => {
            // No allreduce takes half a second at its smallest size, or less than half a microsecond.
            let (unit, per_second) =
                if bare.all(|time| time >= 0.5) { ("microseconds", 1e6) } else { ("seconds", 1.0) };
            warnings.add(format!("The times have no unit, and were read as {unit}. If they are not, name it in a header, like: bytes, time (ms)."));
            per_second
        }
    };
    let point = |row: &[String]| -> Read<[f64; 2]> {
        if let Some(width) = layout.width.filter(|&width| width != row.len()) {
            return Err(format!("it has {} cells, and the header names {width}.", row.len()));
        }
        let cell = |at: usize| {
            row.get(at).filter(|cell| !cell.is_empty()).ok_or("its size or its time is missing.")
        };
        let ((size, unit), (time, time_unit)) =
            (with_unit(cell(layout.size)?), with_unit(cell(layout.time)?));
        let unknown = |at: usize| format!("{} is not a size or a time.", quoted(&row[at]));
        let bytes = match unit
            .map(size_unit)
            .unwrap_or(layout.size_unit.or(Some(1.0)))
            .ok_or_else(|| unknown(layout.size))?
        {
            1.0 => numbers::whole(size)?,
            unit => (marks.decimal(size)? * unit).round(),
        };
        Ok([
            bytes,
            marks.decimal(time)?
                / time_unit
                    .map_or(Some(per_second), numbers::per_second)
                    .ok_or_else(|| unknown(layout.time))?,
        ])
    };
    let (mut all, mut places) = (Vec::<Measurements>::new(), std::collections::BTreeMap::new());
    for (number, stated, row) in rows {
        let ranks = layout
            .ranks
            .and_then(|at| numbers::whole(row.get(at)?).ok())
            .filter(|ranks| (1.0..=1e6).contains(ranks));
        let ranks = ranks.map(|ranks| ranks as usize).or(*stated);
        let point = point(row);
        if let Err(why) = &point
            && why.contains("thousands")
        {
            return Err(text.error_at(*number, why));
        }
        let place = *places.entry(ranks).or_insert(all.len());
        all.extend((place == all.len()).then(|| Measurements::new(*number, ranks)));
        all[place].push(*number, point, warnings);
    }
    all.retain(|series| !series.points.is_empty());
    if all.is_empty() {
        let first = warnings.first_skipped();
        return Err(text.error(format!(
            "it has no row with a size above 0 and a time. {}",
            first.unwrap_or_default()
        )));
    }
    note_gaps(&all, warnings);
    Ok(all)
}
