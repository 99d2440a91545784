//! A number of parameters, or the sizes of some tensors, as people type or paste them.

use super::too_large;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::units::{self, Read};
use crate::base::words::{grouped, quoted};
use crate::formats::{Text, cells, delimiter};

pub enum Counts {
    Parameters(u64),
    Tensors(Vec<u64>),
}

/// So many tensors of one size.
type Run = (u64, u64);

/// What may stand between thousands.
const MARKS: [char; 4] = [',', '.', ' ', '\''];

pub fn read(text: &Text) -> Result<Counts> {
    let whole = text.whole.trim();
    // No size starts with a zero, so `7,000,000` is no list.
    let is_one = whole.split(MARKS).skip(1).any(|group| group.starts_with('0'));
    let lone = if is_one { ungrouped(whole) } else { whole.into() };
    if !lone.contains('\n') && units::amount(&lone).is_ok() {
        return count(&lone).map(Counts::Parameters).map_err(|why| text.error(why));
    }
    let is_content = |line: &str| {
        line.contains(char::is_alphanumeric) && !line.starts_with("# ") && !line.starts_with("//")
    };
    let lines = (1..)
        .zip(text.whole.lines().map(|line| line.trim().trim_end_matches([',', ';'])))
        .filter(|line| is_content(line.1));
    let lines: Vec<_> = lines.collect();
    let runs = match (whole.strip_suffix([']', ')']), &lines[..]) {
        (Some(open), _) if open.matches(['[', '(']).count() == 1 => {
            open.split_once(['[', '(']).map_or(Ok(Vec::new()), |(_, inside)| in_a_row(inside))
        }
        (_, [(_, only)]) => without_thousands(only).and_then(in_a_row),
        _ => in_a_column(&lines),
    };
    let runs = runs.map_err(|why| text.error(why))?;
    if runs.iter().fold(0u64, |sum, run| sum.saturating_add(run.0)) > limits::TENSORS {
        let most = grouped(limits::TENSORS);
        return Err(text.past_limit(msg!("the limit for a list is {0} tensors.", most)));
    }
    if runs.iter().any(|run| run.1 > limits::PARAMETERS) {
        return Err(too_large());
    }
    let sizes =
        runs.into_iter().flat_map(|(times, size)| std::iter::repeat_n(size, times as usize));
    Ok(Counts::Tensors(sizes.collect()))
}

fn count(cell: &str) -> Read<u64> {
    let amount = units::amount(without_thousands(cell)?)?;
    // 1.1B is not quite whole in binary.
    match (amount - amount.round()).abs() <= amount * 1e-12 {
        true => Ok(amount.round() as u64),
        false => Err(msg!("{0} is not a whole number of elements.", quoted(cell))),
    }
}

/// Whether a text is like `2,359,296`.
fn has_thousands(text: &str) -> bool {
    let mut groups = text.trim_matches('"').split(MARKS);
    let has_digits = |group: &str, least: usize| {
        (least..=3).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    groups.next().is_some_and(|first| has_digits(first, 1) && !first.starts_with('0'))
        && groups.clone().next().is_some()
        && groups.all(|group| has_digits(group, 3))
}

/// Rejects `2,359,296`, which could be one tensor or three.
fn without_thousands(text: &str) -> Read<&str> {
    match has_thousands(text) {
        true => Err(msg!(
            "{0} seems to have marks between its thousands. Remove them, or put a list in brackets.",
            quoted(text)
        )),
        false => Ok(text),
    }
}

/// A text that is known to be one number, without its thousands' marks. A lone point may be a decimal one.
fn ungrouped(number: &str) -> String {
    match has_thousands(number) && number.matches('.').count() != 1 {
        true => number.replace(MARKS, ""),
        false => number.into(),
    }
}

/// `768`, or `8x25M` for eight tensors.
fn run(cell: &str) -> Read<Run> {
    match cell.split_once(['x', 'X', '×', '*']) {
        Some((times, size)) if size.contains(char::is_alphabetic) => {
            Ok((units::whole(times)?, count(size.trim())?))
        }
        Some(_) => Err(msg!(
            "{0} could be one tensor's shape or several tensors. Give its number of elements, or write it like 8x25M.",
            quoted(cell)
        )),
        None => Ok((1, count(cell)?)),
    }
}

fn in_a_row(row: &str) -> Read<Vec<Run>> {
    let mut runs = Vec::new();
    for cell in row.split([',', ';', '\t', '\n']).map(|cell| cell.trim().trim_matches('"')) {
        match cell.contains(['x', 'X', '×', '*']) || units::amount(cell).is_ok() {
            true => runs.push(run(cell)?),
            false => {
                cell.split_whitespace().try_for_each(|word| run(word).map(|own| runs.push(own)))?
            }
        }
    }
    match runs.iter().any(|run| run.1 == 0) && row.contains(",00") {
        true => Err(msg!("some commas seem to mark thousands. Remove those.")),
        false => Ok(runs),
    }
}

/// A tensor on each line, perhaps beside its name and under a title.
fn in_a_column(lines: &[(usize, &str)]) -> Read<Vec<Run>> {
    let is_total =
        |line: &str| line.trim_start_matches(['"', '|', ' ']).to_lowercase().starts_with("total");
    let lines: Vec<_> = lines.iter().filter(|line| !is_total(line.1)).collect();
    let mark = lines.last().map_or(' ', |line| delimiter(line.1));
    let is_number = |cell: &String| {
        cell.starts_with(|first: char| first.is_ascii_digit() || first == '-') && !is_name(cell)
    };
    let columns = |line: &str| match run(line) {
        Ok(_) => vec![line.to_owned()],
        Err(_) => cells(line, mark),
    };
    let shape = |line: &str| Vec::from_iter(columns(line).iter().map(is_number));
    let usual = lines.last().map(|line| shape(line.1)).unwrap_or_default();
    let mut is_past_header = false;
    // A first row whose number is missing must not pass for one more title.
    let mut is_title = |line: &str| {
        let (own, is_header) = (shape(line), shape(line) == vec![false; usual.len()]);
        let is_row = columns(line).iter().any(|cell| is_missing(cell))
            || is_past_header && (!is_header || line.contains(|any: char| any.is_ascii_digit()));
        is_past_header |= is_header && usual.len() > 1;
        line.contains(char::is_alphabetic) && own != usual && !own.starts_with(&[true]) && !is_row
    };
    let tensor = |line: &str| {
        let numbers: Vec<_> =
            columns(without_thousands(line)?).into_iter().filter(is_number).collect();
        match &numbers[..] {
            [size] => run(&ungrouped(size)),
            [] => Err(msg!("{0} has no number of elements.", quoted(line))),
            _ => Err(msg!(
                "{0} has several numbers. Keep only each tensor's number of elements, or put the whole list in brackets.",
                quoted(line)
            )),
        }
    };
    let rows = lines.iter().skip_while(|line| is_title(line.1));
    rows.map(|&&(number, line)| tensor(line).map_err(|why: Msg| msg!("line {0}: {1}", number, why)))
        .collect()
}

/// The tensors of a `Sequential` have names such as `0.weight`.
fn is_name(cell: &str) -> bool {
    cell.split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic))
}

fn is_missing(cell: &str) -> bool {
    let names = ["nan", "inf", "infinity", "n/a", "na", "null", "none"];
    cell.starts_with('#') && cell.ends_with(['!', '?', 'A'])
        || names.contains(&&*cell.to_lowercase())
}
