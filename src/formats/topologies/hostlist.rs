//! Slurm's lists of hosts, such as `n[001-008,051],login`.

use crate::base::error::Error;
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::{grouped, quoted};
use crate::formats::text::Text;

const MAX_NAME_LENGTH: usize = 255;

/// Why a list cannot be expanded.
pub enum HostlistError {
    Malformed(Msg),
    TooLarge(Msg),
}

impl HostlistError {
    /// The error of a list on some line of a file.
    pub fn at(self, text: &Text, line: usize) -> Error {
        match self {
            Self::TooLarge(why) => text.past_limit(msg!("line {0}: {1}", line, why)),
            Self::Malformed(why) => text.error_at(line, why),
        }
    }
}

/// The names of a list. Those of one file may number no more than its cables.
pub fn expand(list: &str) -> Result<Vec<String>, HostlistError> {
    let malformed = || {
        HostlistError::Malformed(msg!(
            "{0} is not a list of hosts. Write it like n[001-008,051].",
            quoted(list)
        ))
    };
    let too_many = || {
        HostlistError::TooLarge(msg!(
            "the limit for a list of hosts is {0} names of {1} letters.",
            grouped(limits::IMPORTED_VERTICES as u64),
            MAX_NAME_LENGTH
        ))
    };
    let (mut all, mut stems, mut rest) = (Vec::new(), vec![String::new()], list);
    loop {
        let end = rest.find(['[', ',', ']']).unwrap_or(rest.len());
        if stems[0].len() + end > MAX_NAME_LENGTH {
            return Err(too_many());
        }
        stems.iter_mut().for_each(|stem| *stem += &rest[..end]);
        match rest.as_bytes().get(end) {
            Some(b'[') => {
                let (ranges, after) = rest[end + 1..].split_once(']').ok_or_else(malformed)?;
                let mut numbers = Vec::new();
                for range in ranges.split(',') {
                    let (first, last) = range.split_once('-').unwrap_or((range, range));
                    let (from, to) = first
                        .parse::<u64>()
                        .ok()
                        .zip(last.parse::<u64>().ok())
                        .filter(|(from, to)| from <= to && first.len() <= 20)
                        .ok_or_else(malformed)?;
                    if (to - from)
                        .saturating_add(numbers.len() as u64 + 1)
                        .saturating_mul(stems.len() as u64)
                        > (limits::IMPORTED_VERTICES - all.len()) as u64
                    {
                        return Err(too_many());
                    }
                    numbers.extend(
                        (from..=to).map(|number| format!("{number:0width$}", width = first.len())),
                    );
                }
                stems = stems
                    .iter()
                    .flat_map(|stem| numbers.iter().map(move |number| format!("{stem}{number}")))
                    .collect();
                rest = after;
            }
            Some(b']') => return Err(malformed()),
            comma => {
                all.extend(
                    std::mem::replace(&mut stems, vec![String::new()])
                        .into_iter()
                        .filter(|name| !name.is_empty()),
                );
                match comma {
                    _ if all.len() > limits::IMPORTED_VERTICES => return Err(too_many()),
                    None => return Ok(all),
                    Some(_) => rest = &rest[end + 1..],
                }
            }
        }
    }
}
