//! Numbers with units. Each reader returns the reason for an error, which its caller files under a key.

use crate::base::compact;
use crate::base::limits;
use crate::base::msg::{Msg, StaticMsg};
use crate::base::words::{grouped, quoted};
use std::ops::RangeInclusive;

pub type Read<T> = Result<T, Msg>;

/// Splits `5 µs` into 5 and `µs`.
fn number_and_unit(text: &str) -> Read<(f64, &str)> {
    let text = text.trim();
    let numeric = text.bytes().take(400).take_while(|b| b"0123456789.+-eE".contains(b)).count();
    let (number, unit) = (1..=numeric)
        .rev()
        .find_map(|end| Some((compact::float(&text[..end])?, text[end..].trim())))
        .ok_or_else(|| msg!("{0} does not start with a number.", quoted(text)))?;
    if unit.starts_with(',') {
        return Err(msg!(
            "{0} has a comma. Write decimals as 2.5 and thousands as 2500.",
            quoted(text)
        ));
    }
    if number < 0.0 {
        return Err(msg!("{0} is negative. Use 0 or more.", quoted(text)));
    }
    Ok((number.abs(), unit))
}

/// Reads a quantity whose `scale(unit)` is a fraction, so that `5us` is the same float as `5e-6`.
fn scaled(
    text: &str,
    examples: StaticMsg,
    scale: impl Fn(&str) -> Option<(f64, f64)>,
) -> Read<f64> {
    let (number, unit) =
        number_and_unit(text).map_err(|why| msg!("{0} Write it like {1}.", why, examples))?;
    let (times, over) =
        if unit.is_empty() { Some((1.0, 1.0)) } else { scale(unit) }.ok_or_else(|| {
            msg!("{0} is not a unit here. Write it like {1}.", quoted(unit), examples)
        })?;
    let value = number * times / over;
    // Far beyond any machine, and low enough that no product of quantities overflows.
    if value > 1e30 { Err(msg!("{0} is too large.", quoted(text))) } else { Ok(value) }
}

fn per_second(unit: &str) -> Option<f64> {
    match unit {
        "s" => Some(1.0),
        "ms" => Some(1e3),
        "us" | "µs" | "μs" => Some(1e6),
        "ns" => Some(1e9),
        "ps" => Some(1e12),
        _ => None,
    }
}

/// The bytes in a unit such as `MiB`, `GB` or `Gb`.
fn unit_bytes(unit: &str) -> Option<f64> {
    let (prefix, base) = [("B", 1.0), ("bytes", 1.0), ("byte", 1.0), ("bit", 0.125), ("b", 0.125)]
        .iter()
        .find_map(|&(suffix, base)| Some((unit.strip_suffix(suffix)?, base)))?;
    let (letter, radix) =
        prefix.strip_suffix('i').map_or((prefix, 1000f64), |letter| (letter, 1024.0));
    let power = match letter {
        "" if prefix.is_empty() => 0,
        "k" | "K" => 1,
        "M" => 2,
        "G" => 3,
        "T" => 4,
        "P" => 5,
        _ => return None,
    };
    Some(base * radix.powi(power))
}

pub fn seconds(text: &str) -> Read<f64> {
    scaled(text, static_msg!("5us, 0.2ms or 1e-6"), |unit| Some((1.0, per_second(unit)?)))
}

/// A time that somebody will really wait for.
pub fn wait(text: &str, least: f64) -> Read<f64> {
    match seconds(text)? {
        seconds if (least..=limits::WAIT).contains(&seconds) => Ok(seconds),
        _ => Err(msg!("{0} is not from {1} s to {2} s.", quoted(text), least, limits::WAIT)),
    }
}

pub fn factor(text: &str) -> Read<f64> {
    scaled(text, StaticMsg::verbatim("1000"), |unit| {
        ["x", "×"].contains(&unit).then_some((1.0, 1.0))
    })
}

/// A number of things, such as `7B`, `124M` or `8k`. Its multiples are powers of ten.
pub fn amount(text: &str) -> Read<f64> {
    scaled(text, static_msg!("4096, 25M or 7B"), |unit| {
        let power = match &*unit.to_ascii_lowercase() {
            "k" | "thousand" => 3,
            "m" | "million" => 6,
            "b" | "g" | "billion" => 9,
            "t" | "trillion" => 12,
            "p" => 15,
            _ => return None,
        };
        Some((10f64.powi(power), 1.0))
    })
}

pub fn seconds_per_byte(text: &str) -> Read<f64> {
    scaled(text, static_msg!("0.1ns/B or 1e-10"), |unit| {
        let (time, size) = unit.split_once('/').unwrap_or((unit, "B"));
        Some((1.0, per_second(time.trim())? * unit_bytes(size.trim())?))
    })
}

/// A size, rounded up to whole bytes.
pub fn bytes(text: &str) -> Read<u64> {
    let bytes =
        scaled(text, static_msg!("64MiB, 1GB or 4096"), |unit| Some((unit_bytes(unit)?, 1.0)))?;
    // 1.1 kB is 1100.0000000000002 in binary, which must not round up.
    Ok((bytes * (1.0 - 4.0 * f64::EPSILON)).ceil() as u64)
}

fn is_infinite(text: &str) -> bool {
    ["inf", "infinity", "∞"].contains(&text.trim().to_ascii_lowercase().as_str())
}

pub fn bytes_or_infinite(text: &str) -> Read<Option<u64>> {
    if is_infinite(text) { Ok(None) } else { bytes(text).map(Some) }
}

pub fn bandwidth(text: &str) -> Read<f64> {
    if is_infinite(text) {
        return Ok(f64::INFINITY);
    }
    // β, the time for a byte.
    if text.trim().ends_with("s/B") {
        return Ok(1.0 / seconds_per_byte(text)?);
    }
    let rate = scaled(text, static_msg!("25GiB/s, 400Gb/s or inf"), |unit| {
        let size = unit.strip_suffix("/s").or_else(|| unit.strip_suffix("ps"))?;
        Some((unit_bytes(size.trim())?, 1.0))
    })?;
    if rate < 1e-30 {
        Err(msg!("{0} would never deliver anything. Use a rate above 0.", quoted(text)))
    } else {
        Ok(rate)
    }
}

/// A whole number, which may be written like `1e6`.
pub fn whole(text: &str) -> Read<u64> {
    text.trim().parse().or_else(|_| match number_and_unit(text) {
        Ok((number, "")) if number.fract() == 0.0 || number.is_infinite() => Ok(number as u64),
        _ => Err(msg!("{0} is not a whole number of 0 or more.", quoted(text))),
    })
}

pub fn whole_in(text: &str, range: RangeInclusive<u64>) -> Read<u64> {
    whole(text).ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = (grouped(*range.start()), grouped(*range.end()));
        msg!("{0} is not a whole number from {1} to {2}.", quoted(text), least, most)
    })
}

/// The axes of a shape such as `3x8x5`.
pub fn axes(text: &str) -> Read<Vec<u64>> {
    let bare = text.trim().trim_matches(['(', ')', '[', ']']).trim_end_matches(',');
    let axes: Read<Vec<u64>> = bare.split(['x', 'X', '×', ',']).map(whole).collect();
    axes.map_err(|_| msg!("{0} is not a shape. Write it like 3x8x5.", quoted(text)))
}
