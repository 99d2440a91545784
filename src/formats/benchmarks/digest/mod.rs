//! A series as a short readable table that gives the same series back, which is how a link carries a log.

mod placement;
mod reader;
mod thinning;

pub use reader::read;

use super::Measurements;
use crate::schedule::Collective;

const MARK: &str = "allreduce-log";
const VERSION: &str = "1";
/// Stands for a time that a row does not have.
const NO_TIME: &str = "-";

/// A size, with its out-of-place and its in-place time.
type Row = (f64, [Option<f64>; 2]);

impl Measurements {
    /// The series as a table of at most 400 rows, with everything else in comments. [`read`](crate::formats::read)
    /// gives it back. Host names are private, and matter only beside a topology that names the same hosts.
    pub fn digest(&self, with_host_names: bool) -> String {
        let count = |count: usize| (count > 0).then(|| count.to_string());
        let list = |words: Vec<String>| Some(words.join(" "));
        let names = self.host_names.iter().filter(|_| with_host_names);
        let single = [
            (MARK, Some(VERSION.into())),
            ("tool", self.tool.map(|_| self.format().into())),
            (
                "collective",
                (self.collective != Collective::Allreduce).then(|| self.collective.as_ref().into()),
            ),
            ("ranks", self.ranks.and_then(count)),
            ("ranks-hint", self.ranks_hint.and_then(count)),
            ("hosts", self.hosts.and_then(count)),
            ("device", self.device.clone()),
            ("per-process", self.per_process.and_then(count)),
            ("host-names", list(names.map(|name| name.replace(' ', "_")).collect())),
            ("host-of-rank", list(placement::write(&self.host_of_rank))),
            ("devices", list(self.devices.iter().map(usize::to_string).collect())),
            ("zero-size-rows", count(self.zero_size_rows)),
            ("wrong-rows", count(self.wrong_rows)),
            ("runs", count(self.runs)),
            ("line", count(self.line)),
            ("failure", self.failure.clone()),
        ];
        let hidden = if with_host_names { &[][..] } else { &self.host_names };
        let notes =
            self.notes.iter().map(|note| ("note", Some(without_names(&note.to_string(), hidden))));
        let log = self.log_lines.iter().map(|line| ("log", Some(line.clone())));
        let comments = single.into_iter().chain(log).chain(notes).filter_map(|(key, value)| {
            let value = value.filter(|value| !value.is_empty())?;
            Some(format!("# {key}: {}", value.replace(char::is_control, " ")))
        });
        let columns = if self.in_place.is_empty() { 1 } else { 2 };
        let header = ["bytes", "time(us)", "in-place(us)"][..=columns].join(" ");
        let rows = thinning::thinned(self.rows()).into_iter().map(|(bytes, times)| {
            let times =
                times[..columns].iter().map(|time| time.map_or(NO_TIME.into(), microseconds));
            format!("{bytes} {}", Vec::from_iter(times).join(" "))
        });
        Vec::from_iter(comments.chain([header]).chain(rows)).join("\n")
    }

    /// Both columns side by side, each in its own order.
    fn rows(&self) -> Vec<Row> {
        let mut in_place = self.in_place.iter().peekable();
        let mut rows = Vec::from_iter(self.points.iter().map(|&[bytes, seconds]| {
            (bytes, [Some(seconds), in_place.next_if(|own| own[0] == bytes).map(|own| own[1])])
        }));
        rows.extend(in_place.map(|&[bytes, seconds]| (bytes, [None, Some(seconds)])));
        rows
    }
}

/// The fewest digits that give exactly this time. A time that no count of microseconds gives is written in seconds.
fn microseconds(seconds: f64) -> String {
    let rounded =
        (0..17).filter_map(|digits| format!("{:.digits$e}", seconds * 1e6).parse::<f64>().ok());
    let exact = rounded.into_iter().find(|micros| micros / 1e6 == seconds);
    exact.map_or_else(|| format!("{seconds:e}s"), |micros| micros.to_string())
}

/// A note may quote a torn cell, in which a host's name is joined to a number.
fn without_names(note: &str, hosts: &[String]) -> String {
    let hide = |quote: &str| {
        let names =
            hosts.iter().filter_map(|host| host.split('.').next()).filter(|name| name.len() > 2);
        names.fold(quote.to_owned(), |quote, name| quote.replace(name, "…"))
    };
    let parts = note
        .split('"')
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { hide(part) } else { part.into() });
    Vec::from_iter(parts).join("\"")
}
