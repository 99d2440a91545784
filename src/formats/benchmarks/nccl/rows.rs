//! The rows of one table, and the collective that they show.

use super::run::Run;
use crate::base::msg::Msg;
use crate::formats::benchmarks::busbw::{Ratio, Rounded, factor};
use crate::formats::benchmarks::numbers::{self, DecimalMarks};
use crate::formats::benchmarks::{Measurements, is_wrong, quoted_name};
use crate::formats::text::Warnings;
use crate::schedule::Collective;

const OPERATORS: [&str; 7] = ["sum", "prod", "min", "max", "avg", "mulsum", "none"];
/// The bytes of the widest element.
const WIDEST: f64 = 8.0;

pub struct Table {
    /// The names of its columns, from `size` on.
    pub names: Vec<String>,
    pub lead: usize,
    pub per_second: f64,
    pub has_header: bool,
    pub series: Measurements,
    /// They count only if the table is kept.
    pub warnings: Warnings,
    pub ratio: Ratio,
    /// The machines that the text above it speaks of.
    pub hosts: Option<usize>,
    shape: Shape,
}

/// What tells one collective's rows from another's.
#[derive(Default)]
struct Shape {
    only_moves: bool,
    has_root: bool,
    /// Its count is one rank's share of the size.
    counts_shares: bool,
    /// Its in-place results were checked, which an alltoall's never are.
    checks_in_place: bool,
    has_mismatch: bool,
}

/// The columns of a row that was pasted without its header.
pub fn names_by_shape(cells: &[&str]) -> Option<Vec<String>> {
    let [size, count, _, operator, next, _, _, ..] = cells else { return None };
    (size.parse::<u64>().is_ok() && count.parse::<u64>().is_ok() && OPERATORS.contains(operator))
        .then(|| names(*next == "-1" || [9, 13].contains(&cells.len())))
}

pub fn names(has_root: bool) -> Vec<String> {
    let half = ["time", "algbw", "busbw", if has_root { "#wrong" } else { "error" }];
    let start = ["size", "count", "type", "redop"].into_iter().chain(has_root.then_some("root"));
    start.chain(half).chain(half).map(String::from).collect()
}

impl Table {
    pub fn new(line: usize, names: Vec<String>, lead: usize, has_header: bool) -> Self {
        Self {
            // The first layout, whose size is called bytes, has milliseconds and no line of units.
            per_second: if names[0].ends_with("bytes") { 1e3 } else { 1e6 },
            names,
            lead,
            has_header,
            series: Measurements::new(line, None),
            warnings: Warnings::default(),
            ratio: Ratio::ANY,
            hosts: None,
            shape: Shape::default(),
        }
    }

    pub fn is_row(&self, cells: &[&str]) -> bool {
        let cells = cells.get(self.lead..).unwrap_or_default();
        cells.first().is_some_and(|size| numbers::whole(size).is_ok())
            && cells.get(1).is_none_or(|count| numbers::whole(count).is_ok())
    }

    /// A row's cell in the out-of-place half (0) or the in-place one (1).
    fn cell<'a>(&self, cells: &[&'a str], name: &str, half: usize) -> Option<&'a str> {
        let named = self.names.iter().zip(cells.get(self.lead..)?);
        named.filter(|(own, _)| own.ends_with(name)).nth(half).map(|(_, cell)| *cell)
    }

    fn ratio_in(&self, cells: &[&str], half: usize, marks: DecimalMarks) -> Ratio {
        let rate = |name| {
            let cell = self.cell(cells, name, half)?;
            Some(Rounded::new(marks.decimal(cell).ok()?, cell))
        };
        rate("algbw")
            .zip(rate("busbw"))
            .map_or(Ratio::ANY, |(algbw, busbw)| Ratio::of(algbw, busbw))
    }

    /// Whether a row belongs to another run, whose rows were pasted under these without a header.
    pub fn is_left_by(&self, cells: &[&str], follows_text: bool, marks: DecimalMarks) -> bool {
        let size = cells.get(self.lead).and_then(|size| numbers::whole(size).ok());
        let Some((size, [last, _])) = size.zip(self.series.points.last().copied()) else {
            return false;
        };
        match self.ratio.and(self.ratio_in(cells, 0, marks)) {
            Some(_) => follows_text && size < last,
            None => follows_text || size <= last,
        }
    }

    pub fn read(&mut self, number: usize, cells: &[&str], marks: DecimalMarks) {
        let cell = |name, half| self.cell(cells, name, half);
        let decimal =
            |name, half| marks.decimal(cell(name, half).ok_or_else(|| msg!("it is cut short."))?);
        let point = |half| -> numbers::Read<[f64; 2]> {
            let time = decimal("time", half)?;
            // Without the next cell, the time itself may have lost digits.
            cell("algbw", half).ok_or_else(|| msg!("it is cut short."))?;
            Ok([numbers::whole(cells[self.lead])?, time / self.per_second])
        };
        let (point, in_place) = (point(0), point(1).ok());
        let mismatches = matches!((&point, decimal("algbw", 0)), (Ok([bytes, seconds]), Ok(algbw @ 0.1..))
            if !(0.5..2.0).contains(&(bytes / seconds / 1e9 / algbw)) && cell("cputime", 0).is_none());
        let is_bad = |(name, cell): &(&String, &&str)| {
            (name.ends_with("wrong") && is_wrong(cell)) || cell.ends_with('*')
        };
        let wrong = self.names.iter().zip(&cells[self.lead..]).find(is_bad).map(|(_, cell)| *cell);
        let count = cell("count", 0)
            .and_then(|count| numbers::whole(count).ok())
            .filter(|&count| count > 0.0);
        let old = &self.shape;
        let shape = Shape {
            only_moves: old.only_moves
                || !self.names.iter().any(|name| name.ends_with("op"))
                || cell("op", 0) == Some("none"),
            has_root: old.has_root
                || cell("root", 0).is_some_and(|root| root.parse::<u32>().is_ok()),
            counts_shares: old.counts_shares
                || point
                    .as_ref()
                    .ok()
                    .zip(count)
                    .is_some_and(|([bytes, _], count)| bytes / count > WIDEST),
            checks_in_place: old.checks_in_place
                || cell("wrong", 1).or(cell("error", 1)).is_some_and(|cell| cell != "N/A"),
            has_mismatch: old.has_mismatch || mismatches,
        };
        if mismatches {
            let note = msg!(
                "In line {0}, the size divided by the time does not match the algbw. Check its columns and units.",
                number
            );
            if old.has_mismatch {
                self.warnings.add(note)
            } else {
                self.series.note(note, &mut self.warnings)
            }
        }
        self.shape = shape;
        if let Some(cell) = wrong {
            self.series.note_wrong(number, cell, &mut self.warnings);
        }
        if point.as_ref().is_ok_and(|point| point[0] > 0.0 && point[1] > 0.0) {
            self.series.in_place.extend(in_place.filter(|point| point[1] > 0.0));
            (0..2).for_each(|half| self.ratio.narrow(self.ratio_in(cells, half, marks)));
        }
        self.series.push(number, point, &mut self.warnings);
    }

    /// The collective, or the name of one that is not read. A command further up may belong to another run, so the
    /// rows have the last word.
    pub fn collective(&self, run: &Run) -> Result<Collective, Msg> {
        let (shape, ratio, program) = (&self.shape, self.ratio, run.program.as_deref());
        let named = program.filter(|&program| program != "all_reduce");
        let other = |name: Msg| Err(named.map_or(name, quoted_name));
        let may_be_half = ratio.and(Ratio::UP_TO_ONE).is_some();
        let has_many = run
            .ranks()
            .is_some_and(|ranks| ranks > 2 && !ratio.allows(factor(Collective::Allreduce, ranks)));
        if shape.only_moves {
            let is_gathered = named
                .map_or(shape.checks_in_place && ratio.is_below(1.0), |name| name == "all_gather");
            let quote = || Msg::verbatim("\"");
            return match is_gathered && !shape.has_root {
                true => Ok(Collective::Allgather),
                false => other(Msg::joined(
                    [quote(), msg!("a collective that reduces nothing"), quote()],
                    "",
                )),
            };
        }
        match named {
            _ if shape.has_root => other(quoted_name("reduce")),
            _ if ratio.is_below(1.0) || (may_be_half && shape.counts_shares) => {
                Ok(Collective::ReduceScatter)
            }
            Some("reduce_scatter") if may_be_half => Ok(Collective::ReduceScatter),
            Some("sendrecv") if may_be_half => other(Msg::empty()),
            _ if ratio.allows(1.0)
                && has_many
                && ratio.is_below(factor(Collective::Allreduce, 3)) =>
            {
                other(quoted_name("sendrecv"))
            }
            Some(_) if ratio.allows(0.9) && ratio.allows(1.1) => other(Msg::empty()),
            _ => Ok(Collective::Allreduce),
        }
    }
}
