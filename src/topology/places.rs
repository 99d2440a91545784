//! Arrangements that several generators draw their endpoints in.

use super::Point;
use crate::base::compact;

/// How much wider than tall a rank's card and its share of the gaps like to be.
const CARD_ASPECT: f64 = 1.6;

/// The place of one of `count` things spread from 0 to 1.
pub fn spread(index: usize, count: usize) -> f64 {
    if count < 2 { 0.5 } else { index as f64 / (count - 1) as f64 }
}

/// The `(columns, rows)` that leave the most room for each card.
fn roomiest(grids: impl Iterator<Item = (usize, usize)>, aspect: f64) -> (usize, usize) {
    let room = |(columns, rows): (usize, usize)| {
        (aspect / CARD_ASPECT / columns as f64).min(1.0 / rows as f64)
    };
    grids.max_by(|a, b| room(*a).total_cmp(&room(*b))).unwrap_or((1, 1))
}

/// Clockwise round the edge of the frame from its top left corner.
pub fn perimeter(count: usize, aspect: f64) -> Vec<Point> {
    if count <= 2 {
        return snake(count, aspect);
    }
    let sides = count.div_ceil(2) + 2;
    let (columns, rows) =
        roomiest((2..=sides - 2).map(|columns| (columns, sides - columns)), aspect);
    let bottom = columns - count % 2;
    let side = || (1..rows - 1).map(|row| spread(row, rows));
    ((0..columns).map(|column| [spread(column, columns), 0.0]))
        .chain(side().map(|y| [1.0, y]))
        .chain((0..bottom).rev().map(|column| [spread(column, bottom), 1.0]))
        .chain(side().rev().map(|y| [0.0, y]))
        .collect()
}

/// Row by row, turning round at the end of each, so that neighbours stay neighbours.
pub fn snake(count: usize, aspect: f64) -> Vec<Point> {
    let (columns, rows) =
        roomiest((1..=count).map(|columns| (columns, count.div_ceil(columns))), aspect);
    let place = |index: usize| {
        let (row, along) = (index / columns, index % columns);
        [spread(if row % 2 == 0 { along } else { columns - 1 - along }, columns), spread(row, rows)]
    };
    (0..count).map(place).collect()
}

/// Clockwise round an ellipse from the top, so that no three are in a line.
pub fn ellipse(count: usize) -> Vec<Point> {
    (0..count).map(|index| orbit(index as f64 / count as f64, 1.0)).collect()
}

/// A place some `turns` clockwise from the top, on an ellipse that fills a `share` of the frame.
pub fn orbit(turns: f64, share: f64) -> Point {
    let (sine, cosine) = compact::sin_cos(turns);
    [0.5 + share * sine / 2.0, 0.5 - share * cosine / 2.0]
}
