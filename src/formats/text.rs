//! A file as people really save it, made plain. Lines keep their numbers.

use super::prefixes::{unprefixed, without_grep_marks};
use crate::error::{Error, Result};
use crate::limits;
use crate::words::{grouped, size};
use std::fmt::Display;

const MOST_WARNINGS: usize = 20;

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
        Ok(Self { key: key.into(), whole: without_grep_marks(without_grep_marks(whole)) })
    }

    /// Each line with its number from 1, trimmed, and without what a launcher or a logger put before it.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.whole.lines().map(unprefixed))
    }

    pub fn error(&self, why: impl Display) -> Error {
        Error::invalid(&self.key, why.to_string())
    }

    pub fn error_at(&self, line: usize, why: impl Display) -> Error {
        self.error(format!("line {line}: {why}"))
    }

    pub fn past_limit(&self, why: impl Display) -> Error {
        Error::limit(&self.key, why.to_string())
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
