//! How many ranks there are and how much each holds, where several keys can each say so.

use super::fields::Fields;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::units;
use crate::base::words::{grouped, size};
use crate::data::{Block, Dtype, Shape};
use crate::topology::Placement;

const DEFAULT_RANKS: u64 = 4;
/// The size per rank where neither `bytes` nor the data gives one.
pub const DEFAULT_BYTES: u64 = 64 << 20;

/// The number on which all the keys that give one agree.
fn agreed(counted: fn(u64) -> Msg, claims: &[(&str, Option<u64>)]) -> Result<Option<u64>> {
    let mut given = claims.iter().filter_map(|&(key, number)| Some((key, number?)));
    let Some((first_key, first)) = given.next() else { return Ok(None) };
    match given.find(|&(_, number)| number != first) {
        None => Ok(Some(first)),
        Some((key, number)) => Err(Error::conflict(
            key,
            msg!(
                "this gives {0} but {1} gives {2}. Make them agree, or leave one out.",
                counted(number),
                first_key,
                grouped(first)
            ),
        )),
    }
}

pub fn ranks(
    fields: &Fields,
    ids: Option<&[String]>,
    rows: Option<&[Block]>,
    placement: &Placement,
    in_a_node: Option<usize>,
) -> Result<usize> {
    let listed = if let Placement::Listed(endpoints) = placement { Some(endpoints) } else { None };
    let claims = [
        ("inputs", rows.map(|rows| rows.len() as u64)),
        ("ids", ids.map(|ids| ids.len() as u64)),
        ("ranks", fields.read("ranks", units::whole)?),
        ("placement", listed.map(|endpoints| endpoints.len() as u64)),
    ];
    match agreed(|count| plural!(count, "{0} rank", "{0} ranks"), &claims)?
        .or(fields.preset_ranks())
        .or(in_a_node.map(|gpus| gpus as u64))
        .unwrap_or(DEFAULT_RANKS)
    {
        0 => Err(Error::invalid("ranks", msg!("there must be at least 1."))),
        ranks if ranks > limits::RANKS as u64 => Err(Error::limit(
            "ranks",
            msg!("the limit is {0} ranks (2^20).", grouped(limits::RANKS as u64)),
        )),
        ranks => Ok(ranks as usize),
    }
}

pub fn shape(fields: &Fields) -> Result<Option<Shape>> {
    let Some(axes) = fields.read("shape", units::axes)? else { return Ok(None) };
    // Without its empty axes too, so that no partial product overflows.
    let elements = axes.iter().fold(1u64, |product, &axis| product.saturating_mul(axis.max(1)));
    if axes.len() > limits::AXES || elements > limits::BYTES {
        let limit =
            msg!("the limit is {0} axes and {1} per rank.", limits::AXES, size(limits::BYTES));
        return Err(Error::limit("shape", limit));
    }
    Ok(Some(Shape(axes)))
}

/// The elements per rank that are run, if any key says.
pub fn count(
    fields: &Fields,
    shape: Option<&Shape>,
    rows: Option<&[Block]>,
    dtype: Dtype,
) -> Result<Option<u64>> {
    let claims = [
        ("inputs", rows.map(|rows| (rows[0].len() / dtype.bytes()) as u64)),
        ("shape", shape.map(Shape::elements)),
        ("count", fields.read("count", units::whole)?),
    ];
    let count = agreed(|count| plural!(count, "{0} element", "{0} elements"), &claims)?;
    let key = if shape.is_some() { "shape" } else { "count" };
    within_limit(key, count.unwrap_or(0).saturating_mul(dtype.bytes() as u64))?;
    Ok(count)
}

/// The elements per rank that are costed.
pub fn costed_elements(fields: &Fields, count: Option<u64>, dtype: Dtype) -> Result<u64> {
    let bytes = fields.read("bytes", units::bytes)?;
    within_limit("bytes", bytes.unwrap_or(0))?;
    let elements = |bytes: u64| bytes.div_ceil(dtype.bytes() as u64);
    Ok(bytes.map(elements).or(count).unwrap_or(elements(DEFAULT_BYTES)))
}

fn within_limit(key: &str, bytes: u64) -> Result<()> {
    if bytes > limits::BYTES {
        return Err(Error::limit(key, msg!("the limit is {0} per rank.", size(limits::BYTES))));
    }
    Ok(())
}

/// The costed elements of an alltoall, whose blocks trade places and so must be equally long.
pub fn in_equal_blocks(ranks: usize, count: Option<u64>, elements: u64) -> Result<u64> {
    match count.filter(|count| !count.is_multiple_of(ranks as u64)) {
        None => Ok(elements.next_multiple_of(ranks as u64)),
        Some(count) => Err(Error::conflict(
            "count",
            msg!(
                "an alltoall sends each rank an equal block, and {0} elements do not divide among {1} ranks.",
                count,
                ranks
            ),
        )),
    }
}
