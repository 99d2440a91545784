//! A plain list of links: two names on each line, then perhaps a rate and a delay.

use super::Outline;
use super::builder::{GraphBuilder, UNSPECIFIED};
use super::roles::{self, is_switch};
use crate::base::error::Result;
use crate::base::units;
use crate::base::words::quoted;
use crate::formats::cells::{cells, delimiter};
use crate::formats::text::{Text, Warnings};
use crate::topology::Graph;

const ARROWS: [&str; 7] = ["<->", "<=>", "↔", "→", "->", "--", " - "];
const FIRST_COLUMNS: [&str; 8] = ["from", "src", "source", "a", "node1", "start", "u", "end1"];
const SECOND_COLUMNS: [&str; 10] =
    ["to", "dst", "dest", "destination", "target", "node2", "end", "v", "end2", "b"];

fn starts_as_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit() || c == '.')
}

/// The lines with content, as cells, and whether an arrow separated the first two. A header makes the mark `known`.
fn rows(text: &Text, known: Option<char>) -> impl Iterator<Item = (usize, Vec<String>, bool)> {
    let lines = text.lines().map(|(number, line)| {
        (number, line.split('#').next().unwrap_or("").trim_end_matches([';', ' ']))
    });
    lines
        .filter(|(_, line)| {
            line.contains(char::is_alphanumeric)
                && !line.starts_with("//")
                && !line.starts_with("sep=")
        })
        .map(move |(number, line)| {
            if let Some(mark) = known.filter(|&mark| mark != ' ') {
                return (number, cells(line, mark), false);
            }
            let arrow = ARROWS
                .iter()
                .find_map(|arrow| line.split_once(arrow))
                .or(line.split_once('>').filter(|_| !line.contains('<')));
            let (first, rest) = arrow.map_or((None, line), |(first, rest)| {
                (Some(first.trim().trim_matches('"').to_owned()), rest.trim())
            });
            let is_decimal = rest.contains(' ')
                && !rest.contains(", ")
                && !rest.split(' ').next().unwrap_or("").contains(',');
            let mark =
                Some(delimiter(rest)).filter(|&mark| mark != ',' || !is_decimal).unwrap_or(' ');
            let mut row: Vec<String> = first.into_iter().collect();
            for cell in cells(rest, mark) {
                let count = row.len();
                match row.last_mut() {
                    // A unit belongs to the number or the column's name before it.
                    Some(last)
                        if mark == ' '
                            && count > 2
                            && (cell.starts_with(['(', '['])
                                || (last.ends_with(|c: char| c.is_ascii_digit())
                                    && !starts_as_number(&cell))) =>
                    {
                        *last += &cell
                    }
                    _ => row.push(cell),
                }
            }
            (number, row, arrow.is_some())
        })
}

fn is_header(row: &[String]) -> bool {
    let has = |names: &[&str]| row.iter().find(|cell| names.contains(&&*cell.to_ascii_lowercase()));
    // `a b` alone is a link.
    has(&FIRST_COLUMNS).zip(has(&SECOND_COLUMNS)).is_some_and(|(first, _)| {
        first.len() > 1 || row.get(2).is_some_and(|third| !starts_as_number(third))
    })
}

/// Whether it is more like a list of links than a table of times, or prose.
pub fn is_list_of_links(text: &Text) -> bool {
    let rows: Vec<_> = rows(text, None).take(200).collect();
    let is_link = |row: &[String]| {
        (2..=4).contains(&row.len())
            && row[2..]
                .iter()
                .all(|cell| cell.is_empty() || starts_as_number(cell) || cell == "inf")
    };
    let links: Vec<_> = rows.iter().filter(|(_, row, _)| is_link(row)).collect();
    let is_marked = |(_, row, has_arrow): &&(usize, Vec<String>, bool)| {
        *has_arrow || row.get(2).is_some_and(|rate| rate.ends_with("/s") || rate.ends_with("bps"))
    };
    let is_named = |row: &[String]| {
        row[..2].iter().all(|cell| !starts_as_number(cell) || cell.matches('.').count() == 3)
    };
    let is_small =
        |cell: &String| cell.parse::<usize>().is_ok_and(|number| number <= 2 * links.len());
    let is_reused =
        |end: &String| links.iter().filter(|(_, row, _)| row[..2].contains(end)).count() > 1;
    let is_joined = |(_, row, _): &&(usize, Vec<String>, bool)| {
        (is_named(row) || row[..2].iter().all(is_small)) && row[..2].iter().any(is_reused)
    };
    let is_time = |cell: &String| starts_as_number(cell) && cell.ends_with('s');
    rows.iter().take(4).any(|(_, row, _)| is_header(row))
        || (2 * links.len() >= rows.len().max(1)
            && links
                .iter()
                .filter(|link| (is_marked(link) && !is_time(&link.1[1])) || is_joined(link))
                .count()
                * 2
                > links.len())
}

pub fn read(text: &Text, warnings: &mut Warnings) -> Result<(Graph, Outline)> {
    let (mut builder, mut columns, mut units) = (
        GraphBuilder::default(),
        [Some(0), Some(1), Some(2), Some(3)],
        [String::new(), String::new()],
    );
    let header = rows(text, None).take(4).find(|(_, row, _)| is_header(row));
    let mark = header
        .as_ref()
        .and_then(|header| text.lines().nth(header.0 - 1))
        .map(|(_, line)| delimiter(line));
    let mut rows = rows(text, mark).peekable();
    if let Some((number, names, _)) = &header {
        while rows.next_if(|(other, ..)| other <= number).is_some() {}
        let lower: Vec<String> = names.iter().map(|name| name.to_ascii_lowercase()).collect();
        let exactly = |wanted: &[&str]| lower.iter().position(|name| wanted.contains(&&**name));
        let within = |wanted: &[&str]| {
            lower.iter().position(|name| wanted.iter().any(|part| name.contains(part)))
        };
        columns = [
            exactly(&FIRST_COLUMNS),
            exactly(&SECOND_COLUMNS),
            within(&["bandwidth", "rate", "speed", "bw", "capacity", "/s", "bps"]),
            within(&["latency", "delay"]),
        ];
        let unit = |at: Option<usize>| {
            names[at?].rsplit(['(', '[', '_', ' ']).next().map(|unit| {
                unit.trim_end_matches([')', ']']).replace("gbps", "Gbps").replace("mbps", "Mbps")
            })
        };
        units = [
            unit(columns[2]).filter(|unit| units::bandwidth(&format!("1{unit}")).is_ok()),
            unit(columns[3]).filter(|unit| units::seconds(&format!("1{unit}")).is_ok()),
        ]
        .map(Option::unwrap_or_default);
    }
    // A heading of two words reads like a link, to names that no other line has.
    let is_heading = |(number, first, has_arrow): &(usize, Vec<String>, bool)| {
        let mut others = self::rows(text, mark).filter(|other| other.0 != *number).peekable();
        first.len() == 2
            && !has_arrow
            && others.peek().is_some()
            && others.all(|(_, row, _)| !row.iter().any(|cell| first.contains(cell)))
    };
    if let Some((number, ..)) = rows.next_if(|first| header.is_none() && is_heading(first)) {
        warnings
            .add(msg!("Line {0} is not connected to the rest, and was read as a title.", number));
    }
    for (number, row, _) in rows {
        let [one, other, rate, delay] =
            columns.map(|at| row.get(at?).filter(|cell| !cell.is_empty()));
        let is_link = header.is_some()
            || (row.len() <= 4 && rate.is_none_or(|rate| starts_as_number(rate) || rate == "inf"));
        let Some((one, other)) = one.zip(other).filter(|_| is_link) else {
            if header.is_some() || !builder.cables.is_empty() {
                return Err(text.error_at(
                    number,
                    msg!(
                        "{0} is not a link. Write it like: gpu0 switch 25GB/s 1us.",
                        quoted(&row.join(" "))
                    ),
                ));
            }
            warnings.add(msg!("Line {0} is not a link, and was read as a title.", number));
            continue;
        };
        let quantity = |cell: Option<&String>, unit: &str, read: fn(&str) -> units::Read<f64>| {
            let Some(cell) = cell else { return Ok(UNSPECIFIED) };
            let is_thousands = cell
                .split_once(',')
                .is_some_and(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count() == 3);
            let plain = if is_thousands { cell.clone() } else { cell.replacen(',', ".", 1) };
            read(&format!("{plain}{}", if plain.parse::<f64>().is_ok() { unit } else { "" }))
                .map_err(|why| text.error_at(number, why))
        };
        let (rate, delay) = (
            quantity(rate, &units[0], units::bandwidth)?,
            quantity(delay, &units[1], units::seconds)?,
        );
        if rate < 1e5 {
            return Err(text.error_at(number, msg!("a rate of {0} bytes a second looks like a missing unit. Write it like 25GB/s or 100Gb/s.", rate)));
        }
        if rate.is_nan() {
            warnings.add(msg!("Links without a rate have the scenario's bandwidth."));
        }
        let [one, other] = [one, other].map(|name| builder.vertex(name, !is_switch(name)));
        if one == other || builder.cables.contains_key(&(one.min(other), one.max(other))) {
            warnings.add(msg!("Line {0} repeats a link or joins a name to itself. A link goes both ways, and its last line counts.", number));
        }
        builder.join(one, other, rate, delay);
        builder.check_limits(text)?;
    }
    let doubts = roles::classify_dead_ends(&mut builder);
    doubts.iter().for_each(|doubt| warnings.add(doubt.clone()));
    let switches = builder.is_endpoint.iter().filter(|is_endpoint| !**is_endpoint).count();
    if switches == 0 {
        warnings.add(msg!("No name contains switch, leaf, spine or the like, so every vertex can hold a rank and passes messages on."));
    }
    // Where the names are numbers, rank r sits on number r whatever the order of the lines.
    let mut order: Vec<usize> = (0..builder.names.len()).collect();
    order.sort_by_cached_key(|&vertex| natural(&builder.names[vertex]));
    let sorted = builder.only(order);
    let outline = Outline::new(
        "links",
        [
            ("nodes", builder.names.len() - switches),
            ("switches", switches),
            ("links", builder.cables.len()),
        ],
    );
    Ok((sorted.finish(text, true)?, Outline { doubts, ..outline }))
}

/// A key under which `n2` comes before `n10`.
fn natural(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs =
        name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}
