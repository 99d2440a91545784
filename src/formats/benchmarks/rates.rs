//! The columns algbw and busbw of a plain table, which may stand in for its times.

use super::busbw::{Ratio, Rounded, factor};
use super::numbers::{DecimalMarks, Read, with_unit};
use crate::base::words::quoted;
use crate::formats::text::Text;
use crate::schedule::Collective;

/// Bytes a second in `GB/s`, `GBps`, `Gb/s` or `MiB/s`.
pub fn rate_unit(unit: &str) -> Option<f64> {
    let unit = ["/sec", "/s", "ps"].iter().find_map(|per| unit.strip_suffix(per))?;
    let (prefix, bytes) = unit
        .strip_suffix('B')
        .map(|prefix| (prefix, 1.0))
        .or(unit.strip_suffix('b').map(|prefix| (prefix, 0.125)))?;
    let (prefix, base) = prefix.strip_suffix('i').map_or((prefix, 1e3), |prefix| (prefix, 1024f64));
    // Scripts write `gbps` for either, so a small letter says nothing.
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == prefix)?;
    Some(bytes * base.powi(power as i32))
}

/// Whether a text has such columns. Their rows have the shape of links with rates.
pub fn names_rates(text: &Text) -> bool {
    let lower = text.whole.to_ascii_lowercase();
    lower.contains("algbw") || lower.contains("busbw")
}

#[derive(Clone, Copy)]
pub struct Column {
    pub at: usize,
    /// The unit in its name.
    pub unit: Option<f64>,
}

#[derive(Clone, Copy, Default)]
pub struct Rates {
    pub algbw: Option<Column>,
    pub busbw: Option<Column>,
}

impl Column {
    /// Without a unit it is in GB/s, as nccl-tests prints it.
    fn read(self, row: &[String], marks: DecimalMarks) -> Read<Rounded> {
        let cell = row.get(self.at).ok_or_else(|| msg!("its size or its time is missing."))?;
        let (digits, unit) = with_unit(cell);
        let scale = unit
            .map_or(self.unit.or(Some(1e9)), rate_unit)
            .ok_or_else(|| msg!("{0} is not a rate, like 25 GB/s.", quoted(cell)))?;
        Ok(Rounded::new(marks.decimal(digits)?, digits).times(scale))
    }
}

impl Rates {
    pub fn among(names: &[String]) -> Self {
        let column = |kind: &str| {
            let at = names.iter().position(|name| {
                super::header::is_rate(name) && name.to_lowercase().contains(kind)
            })?;
            let unit =
                names[at].split(|c: char| !c.is_alphabetic() && c != '/').find_map(rate_unit);
            Some(Column { at, unit })
        };
        Self { algbw: column("alg"), busbw: column("bus") }
    }

    /// The column that times are worked out from.
    pub fn source(self) -> Option<Column> {
        self.algbw.or(self.busbw)
    }

    pub fn seconds(
        self,
        bytes: f64,
        row: &[String],
        ranks: Option<usize>,
        marks: DecimalMarks,
    ) -> Read<f64> {
        let algbw = match (self.algbw, self.busbw.zip(ranks.filter(|&ranks| ranks > 1))) {
            (Some(algbw), _) => algbw.read(row, marks)?.value,
            (None, Some((busbw, ranks))) => busbw.read(row, marks)?.value / factor(Collective::Allreduce, ranks),
            (None, None) => return Err(msg!("a busbw gives a time only with the number of ranks. Put a line above the table, like: # ranks: 8").into()),
        };
        match bytes / algbw {
            _ if bytes == 0.0 => Ok(0.0),
            seconds if seconds.is_finite() => Ok(seconds),
            _ => Err(msg!("its rate is 0, which gives no time.").into()),
        }
    }

    pub fn ratio(self, row: &[String], marks: DecimalMarks) -> Ratio {
        let rate = |column: Option<Column>| column?.read(row, marks).ok();
        rate(self.algbw)
            .zip(rate(self.busbw))
            .map_or(Ratio::ANY, |(algbw, busbw)| Ratio::of(algbw, busbw))
    }
}
