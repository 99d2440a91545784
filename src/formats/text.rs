//! A file as people really save it, made plain. Lines keep their numbers.

use super::prefixes::{unprefixed, without_grep_marks};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::{grouped, size};
use std::borrow::Cow;

const MAX_WARNINGS: usize = 20;
/// The start of an ANSI escape, as pagers, shells and editors spell it out.
const SPELT_ESCAPES: [&str; 6] = ["^[[", "\\x1b[", "\\033[", "\\e[", "␛[", "\u{fffd}["];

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
            return Err(Error::limit(key, msg!("the limit for a file is {0}.", most)));
        }
        if given.contains('\0') {
            let why = msg!(
                "it has NUL characters, as UTF-16 and binary files do. Save it as UTF-8 text."
            );
            return Err(Error::invalid(key, why));
        }
        let plain = given.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        let mut whole = String::with_capacity(plain.len());
        for line in plain.split('\n') {
            let line = &*if line.contains('[') {
                Cow::Owned(restore_escapes(line))
            } else {
                Cow::Borrowed(line)
            };
            let start = line.trim_start_matches([' ', '>', '\u{feff}']);
            let is_fence = start.starts_with("```") || start.starts_with("~~~");
            if !is_fence && line.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t')) {
                whole.push_str(line);
            } else if !is_fence {
                // Line by line, so that an escape that never ends takes no more than its line.
                let visible = anstream::adapter::strip_str(line).flat_map(str::chars);
                whole.extend(visible.filter_map(normalised));
            }
            whole.push('\n');
        }
        Ok(Self { key: key.into(), whole: without_grep_marks(without_grep_marks(whole)) })
    }

    /// Each line with its number from 1, trimmed, and without what a launcher or a logger put before it.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.whole.lines().map(unprefixed))
    }

    pub fn error(&self, why: Msg) -> Error {
        Error::invalid(&self.key, why)
    }

    pub fn error_at(&self, line: usize, why: Msg) -> Error {
        self.error(msg!("line {0}: {1}", line, why))
    }

    pub fn past_limit(&self, why: Msg) -> Error {
        Error::limit(&self.key, why)
    }
}

/// The plain form of a character; none if it is invisible.
fn normalised(character: char) -> Option<char> {
    match character {
        '\u{feff}' | '\u{200b}' => None,
        '\u{a0}' | '\u{2009}' | '\u{202f}' => Some(' '),
        '−' => Some('-'),
        // Full-width letters and digits.
        '\u{ff01}'..='\u{ff5e}' => Some(char::from((character as u32 - 0xfee0) as u8)),
        _ => (!character.is_control() || character == '\t').then_some(character),
    }
}

/// Puts back the ESC of the ANSI escapes in which copying has spelt it out or lost it.
fn restore_escapes(text: &str) -> String {
    let text =
        SPELT_ESCAPES.iter().fold(text.to_owned(), |text, spelt| text.replace(spelt, "\x1b["));
    // `[0m` is a colour, but `[5ms]` and `[5m]` are times.
    let is_colour = |part: &str| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        (1..=5).contains(&(part.len() - rest.len()))
            && rest.strip_prefix('m').is_some_and(|after| !after.starts_with(['s', ']']))
    };
    let mut parts = text.split('[');
    let first = parts.next();
    let rest = parts.flat_map(|part| [if is_colour(part) { "\x1b[" } else { "[" }, part]);
    first.into_iter().chain(rest).collect()
}

/// What a warning is about, where other code needs to know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WarningKind {
    SkippedLine,
    UnknownRanks,
    Other,
}

/// What a reader has assumed or left out.
#[derive(Default)]
pub struct Warnings {
    listed: Vec<(WarningKind, Msg)>,
    unlisted: u64,
}

impl Warnings {
    pub fn add(&mut self, message: Msg) {
        self.add_as(WarningKind::Other, message);
    }

    pub fn add_as(&mut self, kind: WarningKind, message: Msg) {
        let warning = (kind, message);
        match self.listed.len() {
            _ if self.listed.contains(&warning) => {}
            ..MAX_WARNINGS => self.listed.push(warning),
            _ => self.unlisted += 1,
        }
    }

    pub fn append(&mut self, more: Self) {
        more.listed.into_iter().for_each(|(kind, message)| self.add_as(kind, message));
        self.unlisted += more.unlisted;
    }

    /// The index of the first warning of a kind.
    pub fn position(&self, kind: WarningKind) -> Option<usize> {
        self.listed.iter().position(|warning| warning.0 == kind)
    }

    pub fn first_skipped(&self) -> Option<&Msg> {
        self.position(WarningKind::SkippedLine).map(|index| &self.listed[index].1)
    }

    pub fn into_list(self) -> Vec<Msg> {
        let more = (self.unlisted > 0)
            .then(|| msg!("There are {0} more like these.", grouped(self.unlisted)));
        self.listed.into_iter().map(|warning| warning.1).chain(more).collect()
    }
}
