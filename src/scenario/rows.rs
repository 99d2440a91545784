//! Rank inputs as people type or paste them: lines, nested brackets or spreadsheet cells.

use crate::base::compact;
use crate::base::error::{Code, Error, Result};
use crate::base::msg::{Msg, StaticMsg};
use crate::base::units::Read;
use crate::base::words::quoted;
use crate::data::{Block, Dtype, Element, with_element};

/// One rank's numbers, and where they stand in the text for a message to point at.
struct Row {
    place: Msg,
    cells: Vec<String>,
}

fn split(text: &str) -> Read<Vec<Row>> {
    if text.contains('\0') {
        return Err(msg!("this looks like UTF-16 or a binary file. Save it as UTF-8 text."));
    }
    if let Some(at) = text.find('\x1b') {
        let line = text[..at].matches('\n').count() + 1;
        return Err(msg!("line {0} has a terminal's colour codes. Copy it as plain text.", line));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('−', "-");
    let text = text.replace(['\u{feff}', '\u{200b}'], "");
    // Blanked rather than removed, so that lines keep their numbers.
    let text = text
        .lines()
        .map(|line| if is_decoration(line.trim()) { "" } else { line })
        .collect::<Vec<_>>()
        .join("\n");
    let rows = if is_nested(&text) { bracketed(&text)? } else { lined(&text)? };
    match rows.is_empty() {
        true => Err(msg!("there are no rows. Give one row of numbers per rank.")),
        false => Ok(rows),
    }
}

/// Reads one row per rank. All rows have the same length. A note names the first value that the type rounds.
pub fn parse(text: &str, dtype: Dtype, notes: &mut Vec<Msg>) -> Result<Vec<Block>> {
    let invalid = |why| Error::invalid("inputs", why);
    let rows = split(text).map_err(invalid)?;
    let mut rounded = None;
    let blocks = rows
        .iter()
        .map(|row| elements(row, dtype, &mut rounded))
        .collect::<Read<_>>()
        .map_err(invalid)?;
    notes.extend(rounded);
    // The first row is the odd one if the next two agree against it.
    let length = |rank: usize| rows.get(rank).map(|row| row.cells.len());
    let usual = usize::from(length(1).is_some() && length(1) == length(2));
    let Some(odd) = (0..rows.len()).find(|&rank| length(rank) != length(usual)) else {
        return Ok(blocks);
    };
    let why = msg!(
        "rank {0} ({1}) has {2} but rank {3} ({4}) has {5}. Give every rank the same number.",
        odd,
        rows[odd].place,
        plural!(rows[odd].cells.len(), "{0} value", "{0} values"),
        usual,
        rows[usual].place,
        rows[usual].cells.len()
    );
    Err(Error::at(Code::IncoherentTensor, "inputs", why).blaming(odd))
}

fn elements(row: &Row, dtype: Dtype, rounded: &mut Option<Msg>) -> Read<Block> {
    let mut block = Block::zeroed(row.cells.len() * dtype.bytes());
    with_element!(dtype, T => {
        let elements = bytemuck::cast_slice_mut::<u8, T>(&mut block);
        for (element, cell) in elements.iter_mut().zip(&row.cells) {
            *element = T::parse(cell).map_err(|why| rejection(row, cell, why, dtype))?;
            if rounded.is_none() && is_rounded(cell, *element) {
                *rounded = Some(rounding(cell, &element.text(), dtype));
            }
        }
    });
    Ok(block)
}

/// Whether a value no longer reads as it was typed. So 0.1 fits f32, and 16777217 does not.
fn is_rounded(cell: &str, element: impl Element) -> bool {
    compact::float(cell).is_some_and(|typed| {
        typed.is_finite()
            && typed != element.wide()
            && compact::float(&element.text()) != Some(typed)
    })
}

fn rounding(cell: &str, kept: &str, dtype: Dtype) -> Msg {
    msg!(
        "The input {0} does not fit {1}, so it is rounded to {2}. The exact result is that of the rounded inputs.",
        quoted(cell),
        dtype.as_ref(),
        kept
    )
}

fn rejection(row: &Row, cell: &str, why: StaticMsg, dtype: Dtype) -> Msg {
    let remedy = match compact::float(cell) {
        Some(_) => msg!(", so it does not fit {0}. Change it or the dtype.", dtype.as_ref()),
        None => msg!(". Give one row of numbers per rank, or digits, or random."),
    };
    msg!("{0} in {1} {2}{3}", quoted(cell), row.place, why, remedy)
}

/// A comment, a Markdown fence or rule, or a spreadsheet's row of bare separators. `#N/A` is a cell.
fn is_decoration(line: &str) -> bool {
    let only = |marks: &str| line.chars().all(|character| marks.contains(character));
    ["# ", "//", "```", "sep="].iter().any(|start| line.starts_with(start))
        || only("#,;\t ")
        || (line.contains("--") && only("|-: "))
}

fn is_nested(text: &str) -> bool {
    text.trim_start().starts_with('[') && text.matches('[').nth(1).is_some()
}

/// `[[1, 2], [3, 4]]` as JSON and NumPy print it, or `[1, 2] [3, 4]`. Deeper brackets are a
/// tensor's, and are flattened.
fn bracketed(text: &str) -> Read<Vec<Row>> {
    let text = text.trim();
    let row_depth = if text[1..].trim_start().starts_with('[') { 2 } else { 1 };
    let (mut rows, mut depth, mut start) = (Vec::new(), 0usize, 0);
    for (at, character) in text.char_indices() {
        match character {
            '[' => {
                depth += 1;
                if depth == row_depth {
                    start = at;
                }
            }
            ']' => {
                if depth == row_depth {
                    let place = msg!("row {0}", rows.len() + 1);
                    let inside = text[start..at].replace(['[', ']'], " ");
                    rows.push(Row { cells: cells(inside.trim(), &place)?, place });
                }
                depth = depth
                    .checked_sub(1)
                    .ok_or(msg!("a ] has no [ before it. Balance the brackets."))?;
            }
            _ if depth >= row_depth || character.is_whitespace() || ",;".contains(character) => {}
            _ => {
                let line = text[..at].matches('\n').count() + 1;
                return Err(msg!(
                    "{0} in line {1} is outside the rows' brackets.",
                    quoted(&text[at..]),
                    line
                ));
            }
        }
    }
    if depth == 0 { Ok(rows) } else { Err(msg!("a [ is never closed. Balance the brackets.")) }
}

/// A row per line; on a single line, semicolons separate the rows.
fn lined(text: &str) -> Read<Vec<Row>> {
    let numbered = (1..).zip(text.lines()).filter(|(_, line)| !line.is_empty());
    let mut lines: Vec<(Msg, &str)> =
        numbered.map(|(number, line)| (msg!("line {0}", number), line.trim())).collect();
    if let [(_, only)] = lines[..] {
        let parts = only.split(';').filter(|part| !part.trim().is_empty());
        lines = (1..).zip(parts).map(|(number, part)| (msg!("row {0}", number), part)).collect();
    }
    let semicolons = lines.iter().any(|(_, line)| line.trim_end_matches(';').contains(';'));
    let has_commas = lines.iter().any(|(_, line)| line.contains(','));
    let rows = lines.into_iter().map(|(place, line)| {
        let line = without_label(line).trim().trim_matches(['|', '[', ']', ';']).trim();
        let cells = match [';', '\t', '|'].into_iter().find(|&mark| line.contains(mark)) {
            Some(mark) if semicolons || !line.contains(",\t") => {
                columns(line, mark, has_commas, &place)?
            }
            _ => cells(line, &place)?,
        };
        Ok(Row { place, cells })
    });
    rows.collect()
}

/// Drops a leading `rank 0:`, but not a clock time's `12:`.
fn without_label(line: &str) -> &str {
    match line.split_once(':') {
        Some((label, rest)) if label.trim_start().starts_with(char::is_alphabetic) => rest,
        _ => line,
    }
}

/// Cells separated by commas or spaces.
fn cells(line: &str, place: &Msg) -> Read<Vec<String>> {
    let line = line.strip_suffix(',').unwrap_or(line);
    if line.is_empty() {
        return Ok(Vec::new());
    }
    let parts: Vec<Vec<&str>> =
        line.split(',').map(|part| part.split_whitespace().collect()).collect();
    if parts.iter().any(Vec::is_empty) {
        return Err(empty_cell(place));
    }
    let is_group = |part: &&Vec<&str>| {
        part[0].starts_with('0') && part[0].bytes().take_while(u8::is_ascii_digit).count() == 3
    };
    if let Some(group) = parts[1..].iter().find(is_group) {
        return Err(msg!(
            "the comma before {0} in {1} seems to mark thousands. Remove it.",
            quoted(group[0]),
            place
        ));
    }
    if parts.len() > 1 && parts.iter().any(|part| part.len() > 1) {
        return Err(msg!(
            "{0} separates values with both commas and spaces. Use one of them, and write decimals as 2.5.",
            place
        ));
    }
    Ok(parts.into_iter().flatten().map(|cell| cell.trim_matches('"').to_owned()).collect())
}

/// A spreadsheet's cells, in which a comma is a decimal mark.
fn columns(line: &str, mark: char, has_commas: bool, place: &Msg) -> Read<Vec<String>> {
    let cells = line.split(mark).map(|cell| cell.trim().trim_matches('"')).map(|cell| {
        match cell.split_once(',') {
            _ if cell.is_empty() => Err(empty_cell(place)),
 _ if has_commas && cell.contains('.') => Err(msg!("{0} in {1} has a point, though other cells have commas. Use one decimal mark and no thousands marks.", quoted(cell), place)),
            Some((whole, rest)) if mark != ';' && rest.len() == 3 && whole.trim_start_matches('-') != "0" => {
                Err(msg!("the comma of {0} in {1} could mark thousands or decimals. Remove it or write a point.", quoted(cell), place))
            }
            _ => Ok(cell.replacen(',', ".", 1)),
        }
    });
    cells.collect()
}

fn empty_cell(place: &Msg) -> Msg {
    msg!("{0} has an empty cell. Fill it in or remove it.", place)
}
