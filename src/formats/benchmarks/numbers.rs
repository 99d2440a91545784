//! Numbers with either decimal mark, and with marks between their thousands.

use crate::base::msg::Msg;
use crate::base::words::quoted;
use crate::formats::text::Text;

pub type Read<T> = Result<T, RowError>;

/// Why a row cannot be read.
pub enum RowError {
    /// A number such as `1,500`, which could be read two ways.
    AmbiguousComma {
        cell: String,
    },
    Other(Msg),
}

impl From<Msg> for RowError {
    fn from(why: Msg) -> Self {
        Self::Other(why)
    }
}

impl From<RowError> for Msg {
    fn from(error: RowError) -> Self {
        match error {
            RowError::AmbiguousComma { cell } => msg!(
                "the comma of {0} could mark thousands or decimals. Remove it or write a point.",
                quoted(&cell)
            ),
            RowError::Other(why) => why,
        }
    }
}

pub const LARGEST: f64 = 1e18;

/// What a file's own numbers show of its decimal mark.
#[derive(Clone, Copy, Default)]
pub struct DecimalMarks {
    has_decimal_commas: bool,
    has_decimal_points: bool,
}

impl DecimalMarks {
    pub fn of(text: &Text) -> Self {
        let cells = text.lines().filter(|(_, line)| {
            line.trim_start_matches(['|', '"', ' ']).starts_with(|c: char| c.is_ascii_digit())
        });
        Self::among(
            cells.flat_map(|(_, line)| {
                line.split(|c: char| c.is_whitespace() || ";|\"".contains(c))
            }),
        )
    }

    pub fn among<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut marks = Self::default();
        for cell in cells {
            let digits = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
            let Some(last) = digits
                .rfind(['.', ','])
                .filter(|_| digits.starts_with(|c: char| c.is_ascii_digit()))
            else {
                continue;
            };
            let mark = char::from(digits.as_bytes()[last]);
            if digits.matches(mark).count() == 1 && !is_grouped(digits, mark) {
                *(if mark == ',' {
                    &mut marks.has_decimal_commas
                } else {
                    &mut marks.has_decimal_points
                }) = true;
            }
        }
        marks
    }

    pub fn decimal(self, cell: &str) -> Read<f64> {
        let bare = cell.replace([' ', '\'', '’', '_'], "");
        let has_decimal_comma = match (bare.rfind(','), bare.rfind('.')) {
            (Some(comma), Some(point)) => comma > point,
            (Some(_), None) if !is_grouped(&bare, ',') => true,
            (Some(_), None) if bare.matches(',').count() > 1 => false,
            (Some(_), None) if self.has_decimal_commas != self.has_decimal_points => {
                self.has_decimal_commas
            }
            (Some(_), None) => return Err(RowError::AmbiguousComma { cell: cell.into() }),
            (None, _) => {
                is_grouped(&bare, '.') && self.has_decimal_commas && !self.has_decimal_points
            }
        };
        let (thousands, decimal) = if has_decimal_comma { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = bare.split_once(decimal).unwrap_or((&bare, "0"));
        let is_sound = !whole.contains(thousands) || is_grouped(whole, thousands);
        let plain = if bare.contains(decimal) {
            format!("{}.{fraction}", whole.replace(thousands, ""))
        } else {
            whole.replace(thousands, "")
        };
        plain
            .parse()
            .ok()
            .filter(|number| is_sound && (0.0..=LARGEST).contains(number))
            .ok_or_else(|| msg!("{0} is not a number of 0 or more.", quoted(cell)).into())
    }
}

/// Whether it could be a whole number with `mark` between its thousands.
fn is_grouped(digits: &str, mark: char) -> bool {
    let mut groups = digits.split(mark);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    digits.contains(mark)
        && groups.next().is_some_and(|first| {
            (1..=3).contains(&first.len()) && !first.starts_with('0') && is_digits(first)
        })
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// A count of bytes. It has no fraction, so `1,024` and `1.024` are both 1024.
pub fn whole(cell: &str) -> Read<f64> {
    let bare = cell.replace([' ', '\'', '’', '_'], "");
    let number = match [',', '.'].into_iter().find(|&mark| is_grouped(&bare, mark)) {
        Some(mark) => DecimalMarks::default().decimal(&bare.replace(mark, "")),
        None => DecimalMarks::default().decimal(&bare),
    };
    number
        .ok()
        .filter(|number| number.fract() == 0.0)
        .ok_or_else(|| msg!("{0} is not a number of bytes.", quoted(cell)).into())
}

/// How many of a unit of time make a second.
pub fn per_second(unit: &str) -> Option<f64> {
    match unit.to_lowercase().trim_end_matches("onds").trim_end_matches("ond") {
        "s" | "sec" | "secs" => Some(1.0),
        "ms" | "msec" | "msecs" | "millisec" => Some(1e3),
        "us" | "µs" | "μs" | "usec" | "usecs" | "µsec" | "μsec" | "microsec" => Some(1e6),
        "ns" | "nsec" | "nanosec" => Some(1e9),
        _ => None,
    }
}

/// The unit of time in a column's name, such as `t_avg[usec]`.
pub fn unit_in(name: &str) -> Option<f64> {
    name.split(|c: char| !c.is_alphabetic() && c != '/').rev().find_map(per_second)
}

pub fn starts_as_number(cell: &str) -> bool {
    cell.trim_start_matches(['+', '-', '.']).starts_with(|c: char| c.is_ascii_digit())
}

/// A number, and the unit after it if it has one.
pub fn with_unit(cell: &str) -> (&str, Option<&str>) {
    let digits = if starts_as_number(cell) {
        cell.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.')
    } else {
        cell
    };
    (digits, Some(cell[digits.len()..].trim()).filter(|unit| !unit.is_empty()))
}
