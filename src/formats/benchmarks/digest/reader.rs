//! Reads a digest back. Comments that it does not know are left to whoever added them.

use super::{MARK, NO_TIME, VERSION, placement};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::quoted;
use crate::formats::benchmarks::{Measurements, Tool, debug, note_gaps, numbers};
use crate::formats::text::{Text, Warnings};
use crate::schedule::Collective;
use strum::VariantArray;

fn comment(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.strip_prefix('#')?.split_once(':')?;
    Some((key.trim(), value.trim()))
}

/// The series of a digest; none if the text is not one.
pub fn read(text: &Text, warnings: &mut Warnings) -> Option<Result<Measurements>> {
    let lines = || text.lines().filter(|(_, line)| !line.is_empty());
    let (_, version) = text
        .whole
        .contains(MARK)
        .then(|| lines().filter_map(|(_, line)| comment(line)).find(|(key, _)| *key == MARK))??;
    if version != VERSION {
        let why = msg!(
            "it is a table of version {0}, and this release reads version {1}. Open it in a newer release.",
            quoted(version),
            VERSION
        );
        return Some(Err(text.error(why)));
    }
    let (mut series, mut has_header) = (Measurements::default(), false);
    for (number, line) in lines() {
        let understood = match comment(line) {
            Some((key, value)) => set(&mut series, key, value),
            None if line.starts_with('#') => Some(()),
            None if has_header => add_row(&mut series, line),
            // What stands before the header is a title.
            None => {
                has_header = line.split_whitespace().take(2).eq(["bytes", "time(us)"]);
                Some(())
            }
        };
        if understood.is_none() {
            return Some(Err(text.error_at(
                number,
                msg!("{0} cannot be read. Was the table edited or cut short?", quoted(line)),
            )));
        }
    }
    if series.points.is_empty() {
        return Some(Err(text.error(msg!(
            "it has no rows under the header \"bytes time(us)\". Was the table edited or cut short?"
        ))));
    }
    let is_listed = |&host: &usize| {
        series.hosts.is_some_and(|hosts| host < hosts)
            && (series.host_names.is_empty() || host < series.host_names.len())
    };
    if series.ranks != Some(series.host_of_rank.len()) || !series.host_of_rank.iter().all(is_listed)
    {
        series.host_of_rank.clear();
    }
    series.notes.iter().for_each(|note| warnings.add(note.clone()));
    note_gaps(std::slice::from_ref(&series), warnings);
    Some(Ok(series))
}

fn set(series: &mut Measurements, key: &str, value: &str) -> Option<()> {
    let number = |text: &str| text.parse::<u32>().ok().map(|number| number as usize);
    let count = || number(value).filter(|count| (1..=limits::RANKS).contains(count));
    match key {
        "tool" => series.tool = Some(value.parse::<Tool>().ok()?),
        "collective" => {
            series.collective = *Collective::VARIANTS.iter().find(|each| each.as_ref() == value)?
        }
        "ranks" => series.ranks = Some(count()?),
        "ranks-hint" => series.ranks_hint = Some(count()?),
        "hosts" => series.hosts = Some(count()?),
        "device" => series.device = Some(value.into()),
        "per-process" => series.per_process = Some(count()?),
        "host-names" => series.host_names = value.split_whitespace().map(String::from).collect(),
        "host-of-rank" if series.host_of_rank.is_empty() => {
            series.host_of_rank = placement::read(value)?
        }
        "devices" => {
            series.devices = value.split_whitespace().map(number).collect::<Option<_>>()?
        }
        "zero-size-rows" => series.zero_size_rows = number(value)?,
        "wrong-rows" => series.wrong_rows = number(value)?,
        "runs" => series.runs = number(value)?,
        "line" => series.line = number(value)?,
        "failure" => series.failure = Some(value.into()),
        "log" if series.log_lines.len() < debug::MAX_LINES => series.log_lines.push(value.into()),
        "note" => series.keep_note(Msg::verbatim(value)),
        _ => {}
    }
    Some(())
}

fn add_row(series: &mut Measurements, line: &str) -> Option<()> {
    let positive =
        |cell: &str| cell.parse().ok().filter(|&number| number > 0.0 && number <= numbers::LARGEST);
    let cells = Vec::from_iter(line.split_whitespace());
    let (bytes, times) = cells.split_first().filter(|(_, times)| (1..=2).contains(&times.len()))?;
    for (&time, points) in times.iter().zip([&mut series.points, &mut series.in_place]) {
        let seconds = match time.strip_suffix('s') {
            _ if time == NO_TIME => continue,
            Some(seconds) => positive(seconds),
            None => positive(time).map(|micros| micros / 1e6).filter(|&seconds| seconds > 0.0),
        };
        points.push([positive(bytes)?, seconds?]);
    }
    Some(())
}
