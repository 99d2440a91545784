//! A plain table of sizes and times, as a script or a spreadsheet writes it.

use super::busbw::Ratio;
use super::debug::{self, Gathered};
use super::header::{Layout, RANKS, is_rate, size_unit};
use super::numbers::{self, DecimalMarks, Read, RowError, starts_as_number, with_unit};
use super::rates::rate_unit;
use super::{Measurements, note_gaps, number_after, unit};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::base::words::quoted;
use crate::formats::cells::{cells, delimiter};
use crate::formats::text::{Text, Warnings};
use crate::schedule::Collective;

const OTHER_COLLECTIVES: [&str; 7] =
    ["gather", "scatter", "bcast", "broadcast", "toall", "barrier", "sendrecv"];

struct Row {
    line: usize,
    /// What a comment above it says.
    ranks: Option<usize>,
    cells: Vec<String>,
}

/// The cells of a line. Between blanks, a unit belongs to what is before it.
fn split(line: &str, mark: char) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for cell in cells(line, mark) {
        let cell: String = cell.trim_end_matches(':').into();
        let is_unit = |last: &str| {
            cell.starts_with(['(', '['])
                || (starts_as_number(last)
                    && (size_unit(&cell).is_some()
                        || numbers::per_second(&cell).or(rate_unit(&cell)).is_some()))
        };
        match joined.last_mut() {
            Some(last) if mark == ' ' && is_unit(last) => *last += &cell,
            _ => joined.push(cell),
        }
    }
    joined
}

fn is_row(cells: &[String]) -> bool {
    cells.iter().filter(|cell| starts_as_number(cell)).count() >= 2
}

/// The mark between a row's cells. Commas between blanks are decimal ones.
fn mark_of(line: &str) -> char {
    let has_decimal_commas = || {
        let cells = split(line, ' ');
        !line.contains(['"', '\t'])
            && !line.contains(", ")
            && is_row(&cells)
            && cells.iter().all(|cell| starts_as_number(cell) && !cell.contains("B,"))
    };
    Some(delimiter(line)).filter(|&mark| mark != ',' || !has_decimal_commas()).unwrap_or(' ')
}

/// The number in "over 8 ranks", but not in "8 ranks per node".
fn ranks_in_title(line: &str) -> Option<usize> {
    let (before, after) = line.split_once(" ranks")?;
    let count = before.rsplit([' ', '(']).next()?.parse::<u16>().ok().filter(|&count| count > 0)?;
    (![" per", " each", " on each", "/"].iter().any(|word| after.starts_with(word)))
        .then_some(count.into())
}

pub fn read(text: &Text, warnings: &mut Warnings) -> Result<Vec<Measurements>> {
    let (mut headers, mut names, mut ranks, mut hosts) = (Vec::new(), Vec::new(), None, None);
    let mut titled = None;
    let (mut rows, mut chosen) = (Vec::new(), None::<(Option<Layout>, char)>);
    for (number, line) in text
        .lines()
        .filter(|(_, line)| line.contains(char::is_alphanumeric) && !line.starts_with("sep="))
        .filter(|(_, line)| debug::start_in(line).is_none())
    {
        let bare = line.trim_start_matches(['#', '%', '/', ' ']);
        let is_comment = bare.len() < line.len();
        let mark = chosen
            .as_ref()
            .map(|chosen| chosen.1)
            .filter(|&mark| mark == ' ' || bare.contains(mark))
            .unwrap_or_else(|| mark_of(bare));
        let cells = split(bare, mark);
        if rows.is_empty() {
            titled = ranks_in_title(line).or(titled);
        }
        let is_numeric = cells.iter().any(|cell| starts_as_number(cell));
        if let Some(layout) = (!is_numeric).then(|| Layout::of(&cells)).flatten() {
            headers.extend((rows.is_empty() && headers.len() < 100).then_some((layout, mark)));
        } else if let Some(count) =
            number_after(line, &RANKS[..5]).filter(|_| !starts_as_number(bare) && !is_row(&cells))
        {
            ranks = Some(count);
        } else if let Some(count) = is_comment.then(|| number_after(line, &["hosts"])).flatten() {
            hosts = Some(count);
        } else if rows.is_empty() && (is_comment || !is_numeric) {
            names = cells;
        } else if !is_comment {
            // A title can read like a header, but does not have the first row's shape.
            let is_blank = |mark: char| " \t".contains(mark);
            let fits = |(layout, own): &&(Layout, char)| {
                if is_blank(*own) {
                    is_blank(mark) && layout.names.len() == cells.len()
                } else {
                    bare.contains(*own)
                }
            };
            let header = headers.iter().rfind(fits).filter(|_| chosen.is_none());
            if chosen.is_none()
                && (header.is_some()
                    || (is_row(&cells) && cells.iter().all(|cell| starts_as_number(cell))))
            {
                chosen = Some((
                    header.map(|header| header.0.clone()),
                    header.map(|header| header.1).filter(|&own| !is_blank(own)).unwrap_or(mark),
                ));
            }
            rows.extend(chosen.as_ref().map(|&(_, own)| Row {
                line: number,
                ranks,
                cells: if own != mark && bare.contains(own) { split(bare, own) } else { cells },
            }));
        }
    }
    let (Some(first), Some((layout, mark))) = (rows.first(), chosen) else {
        let known = msg!(
            "nccl-tests, OSU or IMB output, a table of sizes and times, nvidia-smi topo -m, topology.conf, NCCL's topology XML, a list of links, MSCCL XML or a JSON schedule"
        );
        let (number, line) = text.lines().find(|(_, line)| !line.is_empty()).unwrap_or((1, ""));
        return Err(match headers.is_empty() {
            true => text.error_at(
                number,
                msg!(
                    "{0} is not in a format that the playground reads. Use {1}.",
                    quoted(line),
                    known
                ),
            ),
            false => text.error(msg!("it has a header, but no rows with as many cells under it.")),
        });
    };
    let is_unnamed = first.cells.len() == 2 && !names.iter().any(|name| is_rate(name));
    let layout = layout.or(is_unnamed.then_some(Layout {
        time: 1,
        names: vec![String::new(); 2],
        ..Layout::default()
    }));
    let layout = layout.ok_or_else(|| text.error_at(first.line, msg!("it is not clear which columns are the size and the time. Put a header above them, like: bytes, time (us).")))?;
    if layout.counts_elements {
        return Err(text.error(msg!(
            "its column {0} counts elements, whose size it does not say. Give the sizes in bytes.",
            quoted(&layout.names[layout.size])
        )));
    }
    if !layout.other_times.is_empty() {
        warnings.add(msg!(
            "Several columns have times. Only {0} was read.",
            quoted(&layout.names[layout.time])
        ));
    }
    if layout.is_from_rates {
        rows.iter_mut().for_each(|row| row.ranks = row.ranks.or(titled));
    }
    let mut all = series(text, &layout, mark, &rows, warnings)?;
    let mut log = Gathered::default();
    // With several runs in the table, NCCL's lines could belong to any.
    text.whole.lines().filter(|_| all.len() == 1).for_each(|line| log.read(line));
    for series in &mut all {
        (series.hosts, series.log_lines) = (hosts, log.lines());
    }
    Ok(all)
}

fn series(
    text: &Text,
    layout: &Layout,
    mark: char,
    rows: &[Row],
    warnings: &mut Warnings,
) -> Result<Vec<Measurements>> {
    let times: Vec<_> = rows
        .iter()
        .filter_map(|row| row.cells.get(layout.time))
        .map(|cell| with_unit(cell))
        .collect();
    let marks = DecimalMarks::among(times.iter().map(|time| time.0));
    let width = layout.names.len();
    let point = |row: &[String], ranks: Option<usize>, per_second: f64| -> Read<[f64; 2]> {
        // Between blanks an empty cell leaves no trace, and would shift the rest.
        if row.len() > width || (row.len() < width && " \t".contains(mark)) {
            return Err(
                msg!("it has {0} cells, and the table has {1} columns.", row.len(), width).into()
            );
        }
        let is_other = |name: &str| {
            name == "reduce"
                || OTHER_COLLECTIVES
                    .iter()
                    .any(|other| name.replace(['_', '-'], "").contains(other))
        };
        if let Some(other) = layout
            .groups
            .iter()
            .filter_map(|&at| row.get(at))
            .find(|name| is_other(&name.to_ascii_lowercase()))
        {
            return Err(msg!("{0} is not an allreduce.", quoted(other)).into());
        }
        let cell = |at: usize| {
            row.get(at)
                .filter(|cell| !cell.is_empty())
                .ok_or_else(|| msg!("its size or its time is missing."))
        };
        let ((size, unit), (time, time_unit)) =
            (with_unit(cell(layout.size)?), with_unit(cell(layout.time)?));
        let unknown = |at: usize| msg!("{0} is not a size or a time.", quoted(&row[at]));
        let bytes = match unit
            .map(size_unit)
            .unwrap_or(layout.size_unit.or(Some(1.0)))
            .ok_or_else(|| unknown(layout.size))?
        {
            1.0 => numbers::whole(size)?,
            unit => (marks.decimal(size)? * unit).round(),
        };
        if layout.is_from_rates {
            return Ok([bytes, layout.rates.seconds(bytes, row, ranks, marks)?]);
        }
        Ok([
            bytes,
            marks.decimal(time)?
                / time_unit
                    .map_or(Some(per_second), numbers::per_second)
                    .ok_or_else(|| unknown(layout.time))?,
        ])
    };
    let is_bare = |row: &&Row| {
        layout.per_second.is_none()
            && row.cells.get(layout.time).is_some_and(|time| with_unit(time).1.is_none())
    };
    let bare = rows
        .iter()
        .filter(|_| !layout.is_from_rates)
        .filter(is_bare)
        .filter_map(|row| point(&row.cells, None, 1.0).ok());
    let bare: Vec<_> = bare.filter(|&[_, time]| time > 0.0).collect();
    let mut per_second = layout.per_second.unwrap_or(1.0);
    let mut assumed = Vec::new();
    if let Some(source) = layout.rates.source().filter(|_| layout.is_from_rates) {
        let name = quoted(&layout.names[source.at]);
        assumed.push(msg!(
            "The table has no times, so they were worked out from the sizes and {0}.",
            name
        ));
        if source.unit.is_none() && times.iter().any(|(_, unit)| unit.is_none()) {
            assumed.push(msg!("No unit was found for {0}, so it was read as GB/s. If it is not, name it in the header, like: algbw (Gb/s).", name));
        }
    }
    if let Some([_, time]) = bare.first() {
        let (name, guessed) = unit::guess(&bare).ok_or_else(|| {
            text.error(msg!("its times, such as {0}, have no unit, and the sizes do not show which it is. Name it in a header, like: bytes, time (ms).", time))
        })?;
        assumed.push(msg!("No unit was found for the times, so they were read as {0}. If they are not, name it in a header, like: bytes, time (ms).", name));
        per_second = guessed;
    }
    assumed.iter().for_each(|note| warnings.add(note.clone()));
    let mut ratios = Vec::new();
    let (mut all, mut places) = (Vec::<Measurements>::new(), std::collections::BTreeMap::new());
    for Row { line, ranks: stated, cells } in rows {
        let ranks = layout
            .ranks
            .and_then(|at| numbers::whole(cells.get(at)?).ok())
            .filter(|ranks| (1.0..=1e6).contains(ranks));
        let ranks = ranks.map(|ranks| ranks as usize).or(*stated);
        let point = point(cells, ranks, per_second);
        if let Err(why @ RowError::AmbiguousComma { .. }) = point {
            return Err(text.error_at(*line, why.into()));
        }
        let place = *places
            .entry((ranks, Vec::from_iter(layout.groups.iter().map(|&at| cells.get(at)))))
            .or_insert(all.len());
        if place == all.len() {
            all.push(Measurements { notes: assumed.clone(), ..Measurements::new(*line, ranks) });
            ratios.push(Ratio::ANY);
        }
        if point.is_ok() {
            ratios[place].narrow(layout.rates.ratio(cells, marks));
        }
        all[place].push(*line, point, warnings);
    }
    for (series, ratio) in all.iter_mut().zip(ratios) {
        if ratio.is_below(1.0) {
            series.collective = Collective::ReduceScatter;
            series.note(msg!("The busbw of the table at line {0} is below its algbw, which no allreduce gives. It was read as a reduce-scatter.", series.line), warnings);
        }
        series.settle_ranks(ratio, None, warnings);
    }
    all.retain(|series| !series.points.is_empty());
    if all.is_empty() {
        return Err(text.error(msg!(
            "it has no row with a size above 0 and a time. {0}",
            warnings.first_skipped().unwrap_or(&Msg::empty())
        )));
    }
    note_gaps(&all, warnings);
    Ok(all)
}
