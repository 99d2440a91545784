//! Small pieces of English for messages and captions.

use crate::base::msg::Msg;

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A size in the largest unit that it fills, where each is 1000 or 1024 times the last.
pub fn in_units(bytes: f64, radix: u64) -> (f64, &'static str) {
    let units = match radix {
        1000 => ["B", "kB", "MB", "GB", "TB", "PB", "EB"],
        _ => ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"],
    };
    let power = (bytes as u64).max(1).ilog(radix);
    (bytes / radix.pow(power) as f64, units[power as usize])
}

/// A size to one decimal, in binary units.
pub fn size(bytes: u64) -> String {
    let (number, unit) = in_units(bytes as f64, 1024);
    format!("{} {unit}", (number * 10.0).round() / 10.0)
}

/// A user's text in quotes, cut short and without control characters so that it fits one line.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("\"{shown}{}\"", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// The remedy for a name that is not one of `known`: the nearest of them, else all of them.
pub fn suggestion(name: &str, known: &[&str]) -> Msg {
    let name: String = name.chars().take(64).map(|c| c.to_ascii_lowercase()).collect();
    let nearest = known.iter().map(|other| (strsim::osa_distance(&name, other), other)).min();
    match nearest {
        Some((distance, other)) if distance <= name.len() / 3 => msg!("Did you mean {0}?", other),
        _ => msg!("Use one of: {0}.", known.join(", ")),
    }
}

/// A participant as a message names it after the word "rank": `2`, `2 (id 40)` or `4 (helper 0)`.
pub fn label(participant: usize, ranks: usize, ids: Option<&[String]>) -> Msg {
    match (participant.checked_sub(ranks), ids) {
        (Some(helper), _) => msg!("{0} (helper {1})", participant, helper),
        (None, Some(ids)) => {
            msg!("{0} (id {1})", participant, quoted(&ids[participant]).trim_matches('"'))
        }
        (None, None) => Msg::verbatim(participant.to_string()),
    }
}

/// Ranks as `concat` lists them: `0 1 2`.
pub fn listed(ranks: impl IntoIterator<Item = u32>) -> String {
    ranks.into_iter().map(|rank| rank.to_string()).collect::<Vec<_>>().join(" ")
}

/// A number to three digits.
pub fn short(number: f64) -> String {
    to_digits(number, 3)
}

/// A number to some digits.
pub fn to_digits(number: f64, digits: i32) -> String {
    let scale = 10f64.powi(digits - 1 - number.abs().log10().floor().clamp(-12.0, 18.0) as i32);
    let rounded = (number * scale).round();
    (if scale >= 1.0 { rounded / scale } else { rounded * scale.recip().round() }).to_string()
}

/// A rate in GB/s, or in MB/s below that.
pub fn rate(bytes_per_second: f64) -> String {
    rate_to(bytes_per_second, 3)
}

/// A predicted rate, whose third digit would mean nothing.
pub fn about(bytes_per_second: f64) -> String {
    rate_to(bytes_per_second, 2)
}

/// A link's nominal rate, such as PCIe's 15.75 GB/s.
pub fn nominal(bytes_per_second: f64) -> String {
    rate_to(bytes_per_second, 4)
}

fn rate_to(bytes_per_second: f64, digits: i32) -> String {
    match bytes_per_second >= 1e9 {
        true => format!("{} GB/s", to_digits(bytes_per_second / 1e9, digits)),
        false => format!("{} MB/s", to_digits(bytes_per_second / 1e6, digits)),
    }
}

/// A network card's rate, as its makers give it.
pub fn gigabits(bytes_per_second: f64) -> String {
    format!("{} Gb/s", short(bytes_per_second * 8.0 / 1e9))
}

/// A time in s, ms or µs.
pub fn time(seconds: f64) -> String {
    time_to(seconds, 3)
}

/// The same with the four digits that the page gives a modelled time.
pub fn modelled_time(seconds: f64) -> String {
    time_to(seconds, 4)
}

fn time_to(seconds: f64, digits: i32) -> String {
    let (scale, unit) = match seconds {
        1.0.. => (1.0, "s"),
        1e-3.. => (1e3, "ms"),
        _ => (1e6, "µs"),
    };
    format!("{} {unit}", to_digits(seconds * scale, digits))
}

/// A share in whole per cent, without the sign.
pub fn percent(share: f64) -> String {
    format!("{:.0}", share * 100.0)
}
