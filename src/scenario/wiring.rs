//! The keys that say where ranks sit and what is wrong with the network.

use crate::base::compact;
use crate::base::limits;
use crate::base::units::{self, Read};
use crate::base::words::quoted;
use crate::topology::{LinkName, Placement};

/// The entries of a list. Spaces separate them too, except beside `>` and `:` and before a unit.
pub fn entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for part in text.replace("->", ">").replace('→', ">").split(|c| ",;\n[]{}".contains(c)) {
        let first = entries.len();
        for word in part
            .split(|c: char| c.is_whitespace() || "\"'".contains(c))
            .filter(|word| !word.is_empty())
        {
            let is_unit = word.ends_with('s') && word.chars().count() <= 2;
            match entries[first..].last_mut() {
                Some(last)
                    if is_unit || last.ends_with(['>', ':']) || word.starts_with(['>', ':']) =>
                {
                    *last += word
                }
                _ => entries.push(word.into()),
            }
        }
    }
    entries
}

pub fn placement(text: &str) -> Read<Placement> {
    let (mut endpoints, mut is_taken) = (Vec::new(), Vec::new());
    match text.trim().to_ascii_lowercase().as_str() {
        "linear" => return Ok(Placement::Linear),
        "shuffled" => return Ok(Placement::Shuffled),
        list => {
            for entry in entries(list) {
                let endpoint = units::whole_in(entry.strip_prefix('h').unwrap_or(&entry), 0..=4 * limits::RANKS as u64)
                    .map_err(|_| msg!("{0} is not an endpoint. Use linear, shuffled, or each rank's endpoint, like 0, 2, 1, 3.", quoted(&entry)))?
                    as usize;
                is_taken.resize(is_taken.len().max(endpoint + 1), false);
                if std::mem::replace(&mut is_taken[endpoint], true) {
                    return Err(msg!(
                        "endpoint {0} is there twice. Give each rank its own.",
                        endpoint
                    ));
                }
                endpoints.push(endpoint);
            }
        }
    }
    match endpoints.is_empty() {
        true => Err(msg!("there are no endpoints. List each rank's, like 0, 2, 1, 3.")),
        false => Ok(Placement::Listed(endpoints)),
    }
}

pub fn link(text: &str, example: &str) -> Read<LinkName> {
    let lower = text.to_ascii_lowercase();
    let (ends, card) =
        lower.split_once('@').map_or((&*lower, None), |(ends, card)| (ends, Some(card)));
    let (from, to) = ends
        .split_once('>')
        .ok_or_else(|| msg!("{0} is not a link. Write it like {1}.", quoted(text), example))?;
    let card = card
        .map(|card| units::whole_in(card, 0..=limits::CARDS as u64 - 1))
        .transpose()
        .map_err(|why| msg!("the NIC {0}", why))?;
    Ok(LinkName { from: from.into(), to: to.into(), card: card.map(|card| card as usize) })
}

fn few_entries(text: &str) -> Read<Vec<String>> {
    Some(entries(text))
        .filter(|entries| entries.len() <= limits::NAMED_LINKS)
        .ok_or_else(|| msg!("the limit is {0} links.", limits::NAMED_LINKS))
}

pub fn slow(text: &str) -> Read<Vec<(LinkName, f64)>> {
    const EXAMPLE: &str = "h3>sw:10";
    let mut links = Vec::new();
    for entry in few_entries(text)? {
        let (name, times) = entry.split_once(':').unwrap_or((&entry, ""));
        let link = link(name, EXAMPLE)?;
        let times = compact::float(times.trim_end_matches(['x', '×']))
            .filter(|times| (1e-6..=1e12).contains(times));
        links.push((
            link,
            times.ok_or_else(|| {
                msg!(
                    "{0} needs a factor from 1e-6 to 1e12, like {1}. To take a link away, use cut.",
                    quoted(&entry),
                    EXAMPLE
                )
            })?,
        ));
    }
    Ok(links)
}

pub fn cut(text: &str) -> Read<Vec<LinkName>> {
    few_entries(text)?.iter().map(|entry| link(entry, "h0>h1")).collect()
}

pub fn late(text: &str, ranks: usize) -> Read<Vec<(usize, f64)>> {
    let mut delays = Vec::new();
    for entry in entries(text) {
        let (rank, delay) = entry.split_once(':').ok_or_else(|| {
            msg!("{0} is not a rank and a delay. Write it like 3:5ms.", quoted(&entry))
        })?;
        let rank =
            units::whole_in(rank, 0..=ranks as u64 - 1).map_err(|why| msg!("the rank {0}", why))?;
        delays.push((rank as usize, units::seconds(delay)?));
    }
    Ok(delays)
}
