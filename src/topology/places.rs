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

/// Grids of `columns` × `rows`, themselves in a grid with a little room between them.
pub fn planes(columns: usize, rows: usize, planes: usize, aspect: f64) -> Vec<Point> {
    let grids = (1..=planes).filter(|&across| planes.is_multiple_of(across));
    let across = roomiest(grids.map(|across| (across * columns, planes / across * rows)), aspect).0
        / columns;
    let along = |index: usize, count: usize, plane: usize, planes: usize| {
        spread(plane * (3 * count + 1) + 3 * index, planes * (3 * count + 1) - 3)
    };
    let place = |index: usize| {
        let plane = index / (columns * rows);
        [
            along(index % columns, columns, plane % across, across),
            along(index / columns % rows, rows, plane / across, planes / across),
        ]
    };
    (0..columns * rows * planes).map(place).collect()
}

/// Levels of vertices, as `(count, distance from the edge)`, each shared evenly among `groups`. Half the
/// groups hang from the top edge and half stand on the bottom one, and a level at 0.5 serves both.
pub fn facing(groups: usize, levels: &[(usize, f64)]) -> Vec<Point> {
    let mut places = Vec::new();
    let hosts = levels[0].0 / groups * groups.div_ceil(2);
    for &(count, depth) in levels {
        let upper = if depth == 0.5 { count } else { count / groups * groups.div_ceil(2) };
        for index in 0..count {
            let (at, of, y) = match index.checked_sub(upper) {
                None => (index, upper, if groups == 1 { 2.0 * depth } else { depth }),
                Some(at) => (at, count - upper, 1.0 - depth),
            };
            // Over the middle of its share of the hosts, the outermost of which are at the edges.
            let margin = 0.5 / hosts.max(of).max(2) as f64;
            let x = ((at as f64 + 0.5) / of as f64 - margin) / (1.0 - 2.0 * margin);
            places.push([x.clamp(0.0, 1.0), y]);
        }
    }
    places
}
