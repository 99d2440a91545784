//! A file as people really save it, made plain. Lines keep their numbers.

use crate::error::{Error, Result};
use crate::limits;
use crate::words::{grouped, size};
use std::fmt::Display;

const MOST_WARNINGS: usize = 20;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub struct Text {
    /// The key that errors name.
    key: String,
    /// Without escapes, odd spaces and Markdown's fences, and with `\n` between lines.
    pub whole: String,
}

impl Text {
    pub fn clean(key: &str, given: &str) -> Result<Self> {
        if given.len() > limits::FILE_BYTES {
            let most = size(limits::FILE_BYTES as u64);
            return Err(Error::limit(key, format!("the limit for a file is {most}.")));
        }
        // UTF-16 that was read as UTF-8 has a NUL beside each letter, after a mark that did not decode.
        let unmarked = given.trim_start_matches(['\u{fffd}', 'ÿ', 'þ']).trim_start_matches("ï»¿");
        let plain = unmarked
            .replace('\0', "")
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let mut whole = String::with_capacity(plain.len());
        for line in plain.split('\n') {
            if !["```", "~~~"]
                .iter()
                .any(|fence| line.trim_start_matches([' ', '>', '\u{feff}']).starts_with(fence))
            {
                push_plain(line, &mut whole);
            }
            whole.push('\n');
        }
        Ok(Self { key: key.into(), whole })
    }

    /// Each line with its number from 1, trimmed, and without what a launcher or a logger put before it.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.whole.lines().map(unprefixed))
    }

    pub fn error(&self, why: impl Display) -> Error {
        Error::invalid(&self.key, why)
    }

    pub fn error_at(&self, line: usize, why: impl Display) -> Error {
        self.error(format!("line {line}: {why}"))
    }

    pub fn past_limit(&self, why: impl Display) -> Error {
        Error::limit(&self.key, why)
    }
}

fn push_plain(line: &str, plain: &mut String) {
    let mut rest = line;
    while let Some(character) = rest.chars().next() {
        if let Some(length) = escape_length(rest) {
            rest = &rest[length..];
            continue;
        }
        match character {
            '\u{feff}' | '\u{200b}' => {}
            '\u{a0}' | '\u{2009}' | '\u{202f}' => plain.push(' '),
            '−' => plain.push('-'),
            // Full-width letters and digits.
            '\u{ff01}'..='\u{ff5e}' => plain.push(char::from((character as u32 - 0xfee0) as u8)),
            _ if character.is_control() && character != '\t' => {}
            _ => plain.push(character),
        }
        rest = &rest[character.len_utf8()..];
    }
}

/// A terminal's escape, also where copying has spelt out or lost its first character.
fn escape_length(text: &str) -> Option<usize> {
    if !matches!(text.as_bytes()[0], 0x1b | b'[' | b'^' | b'\\' | 0xe2 | 0xef) {
        return None;
    }
    let lead = ["\x1b", "^[", "\\x1b", "\\033", "\\e", "␛", "\u{fffd}", ""]
        .into_iter()
        .find(|lead| text.starts_with(lead))?;
    let body = text[lead.len()..].strip_prefix('[')?.as_bytes();
    let digits = body
        .iter()
        .take(32)
        .take_while(|byte| byte.is_ascii_digit() || b";?".contains(byte))
        .count();
    let is_end = |&&end: &&u8| {
        if lead.is_empty() {
            end == b'm' && (1..=5).contains(&digits)
        } else {
            end.is_ascii_alphabetic()
        }
    };
    let is_range = lead.is_empty() && body.get(digits + 1).is_some_and(|byte| b"s]".contains(byte));
    body.get(digits).filter(is_end).filter(|_| !is_range).map(|_| lead.len() + digits + 2)
}

fn unprefixed(line: &str) -> &str {
    let mut rest = line.trim();
    for _ in 0..8 {
        match prefix_length(rest) {
            Some(length) => rest = rest[length..].trim_start(),
            None => break,
        }
    }
    rest
}

/// `[1,0]<stdout>:`, `[node01]`, `(pid=7)`, `0:`, `node01:`, `> `, `worker-0 | `, a date or a time of day.
fn prefix_length(line: &str) -> Option<usize> {
    let head = &line[..(0..=line.len().min(96)).rev().find(|&end| line.is_char_boundary(end))?];
    let word = head.split([' ', '\t']).next()?;
    let after = head[word.len()..].trim_start();
    let is_clock = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit()) && word.matches(':').count() >= 2
    };
    let is_date = word.len() >= 8
        && word.starts_with(|c: char| c.is_ascii_digit())
        && ['-', '/'].iter().any(|&mark| word.matches(mark).count() >= 2)
        && word.bytes().all(|byte| b"0123456789-/:.,TZ+".contains(&byte));
    match head.as_bytes().first()? {
        b'[' => head.find(']').map(|end| end + 1),
        b'(' if head.contains("pid=") => head.find(')').map(|end| end + 1),
        b'<' => {
            ["<stdout>", "<stderr>"].iter().find(|tag| head.starts_with(**tag)).map(|tag| tag.len())
        }
        b':' | b'>' => Some(1),
        b'#' | b'{' | b'"' => None,
        _ if is_date || (is_clock(word) && !word.contains('#')) => Some(word.len()),
        _ if MONTHS.contains(&word) && after.split(' ').nth(1).is_some_and(is_clock) => {
            head.find(": ").map(|end| end + 1)
        }
        _ if word.ends_with(':')
            && !word.contains('=')
            && !word.to_ascii_lowercase().starts_with("rank") =>
        {
            Some(word.len())
        }
        _ if after.starts_with("| ")
            && line.matches('|').count() == 1
            && word.ends_with(|c: char| c.is_ascii_digit())
            && word.contains(['-', '_']) =>
        {
            Some(head.len() - after.len() + 1)
        }
        _ => word.find(":#").map(|end| end + 1),
    }
}

/// What a reader has assumed or left out.
#[derive(Default)]
pub struct Warnings {
    listed: Vec<String>,
    further: u64,
}

impl Warnings {
    pub fn add(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        match self.listed.len() {
            _ if self.listed.contains(&warning) => {}
            ..MOST_WARNINGS => self.listed.push(warning),
            _ => self.further += 1,
        }
    }

    pub fn first_skipped(&self) -> Option<&str> {
        self.listed.iter().map(String::as_str).find(|warning| warning.contains("was skipped"))
    }

    pub fn into_list(mut self) -> Vec<String> {
        self.listed.extend(
            (self.further > 0)
                .then(|| format!("There are {} more like these.", grouped(self.further))),
        );
        self.listed
    }
}

/// The mark between the cells of a line: a space stands for any run of blanks.
pub fn delimiter(line: &str) -> char {
    ['|', ';', '\t', ','].into_iter().find(|&mark| line.contains(mark)).unwrap_or(' ')
}

/// A line's cells without their quotes. Empty ones at the end are left out, and between tabs all are.
pub fn cells(line: &str, mark: char) -> Vec<String> {
    let mut cells: Vec<String> = match mark {
        ' ' => line.split_whitespace().map(|cell| cell.trim_matches('"').into()).collect(),
        _ if line.contains('"') && line.len() < 4096 => {
            let mut builder = csv::ReaderBuilder::new();
            let mut reader =
                builder.has_headers(false).delimiter(mark as u8).from_reader(line.as_bytes());
            reader
                .records()
                .flatten()
                .flat_map(|row| {
                    row.iter().map(|cell| cell.trim().trim_matches('"').into()).collect::<Vec<_>>()
                })
                .collect()
        }
        _ => line.split(mark).map(|cell| cell.trim().trim_matches(['*', '`']).into()).collect(),
    };
    if mark == '\t' {
        cells.retain(|cell| !cell.is_empty());
    }
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells.drain(..usize::from(mark == '|' && line.starts_with('|')).min(cells.len()));
    cells
}

/// The words of a tool's own table, also after a spreadsheet or Markdown has had it.
pub fn words(line: &str) -> Vec<&str> {
    let is_csv = !line.contains([';', '|', '\t'])
        && line.contains(',')
        && (!line.contains(' ')
            || line.contains(", ")
            || line.contains("),")
            || line.contains("e,"));
    let words =
        line.split(|c: char| c.is_whitespace() || c == ';' || c == '|' || (is_csv && c == ','));
    words.map(|word| word.trim_matches('"')).filter(|word| !word.is_empty()).collect()
}
