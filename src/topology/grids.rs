//! Draws a lattice: as a ring, a line, a flat grid, a row of slanted planes or a cube.

use super::diagram::{Course, Diagram, Housing, Room};
use super::places::{self, spread};

/// The cables of a longer ring are too short to show their bend.
const MOST_ARCS: usize = 64;

pub fn ring(count: usize, room: Room) -> Diagram {
    if room.marks.is_none() || count < 3 {
        return Diagram::of(places::perimeter(count, room.aspect));
    }
    let mut diagram = Diagram::of(places::ellipse(count)).shaped(room, 1.0, 1.0);
    for from in 0..if count > MOST_ARCS { 0 } else { count } {
        diagram.courses.push((from, (from + 1) % count, Course::Arc));
    }
    diagram
}

pub fn line(count: usize, room: Room) -> Diagram {
    // A cable needs as much room as a mark does.
    let is_straight = room.marks.is_some_and(|marks| 2 * count <= marks);
    Diagram::of(places::snake(count, if is_straight { f64::MAX } else { room.aspect }))
}

pub fn flat(columns: usize, rows: usize, room: Room) -> Diagram {
    let place = |index| [spread(index % columns, columns), spread(index / columns, rows)];
    let square = (columns - 1) as f64 / (rows - 1) as f64;
    Diagram::of((0..columns * rows).map(place).collect()).shaped(room, square / 1.5, square * 1.5)
}

/// The planes stand one behind another along the third axis, and further axes make more rows of them.
/// They slant so that each line of the third axis has a height of its own, and passes no other endpoint.
pub fn planes(columns: usize, rows: usize, across: usize, count: usize) -> Diagram {
    let size = columns * rows;
    let (pitch, drop) = (2 * columns + 1, size + size / 2);
    let (width, height) = (across * pitch - 2, (count / across - 1) * drop + size);
    let place = |index: usize| {
        let (column, row, plane) = (index % columns, index % size / columns, index / size);
        [
            spread(plane % across * pitch + 2 * column, width),
            spread(plane / across * drop + row * columns + columns - 1 - column, height),
        ]
    };
    let mut diagram = Diagram::of((0..size * count).map(place).collect());
    diagram.clearance = Some([1.5 * spread(1, width), spread(1, height)]);
    diagram.enclose(Housing::Plane, count, &|plane| {
        let corners = [0, columns - 1, size - columns, size - 1];
        (corners.map(|corner| plane * size + corner).to_vec(), [0.0, 1.0])
    });
    diagram
}

/// A cube seen from above and from the right. Each further axis puts a copy beside or below all that came before,
/// a little out of line so that its cables do not run along others.
pub fn cube(axes: usize, room: Room) -> Diagram {
    let (mut places, mut extent) = (vec![[0.0; 2]], [0.0; 2]);
    for axis in 0..axes {
        let shift = match axis {
            0 => [1.0, 0.0],
            1 => [0.0, 1.0],
            2 => [0.5, -0.36],
            _ if axis % 2 == 1 => [extent[0] * 1.15 + 0.3, extent[1] * 0.22],
            _ => [extent[0] * 0.07, extent[1] * 1.1 + 0.2],
        };
        for index in 0..places.len() {
            places.push([places[index][0] + shift[0], places[index][1] + shift[1]]);
        }
        extent = [extent[0] + shift[0], extent[1] + f64::abs(shift[1])];
    }
    for place in &mut places {
        *place = [(place[0] / extent[0]).min(1.0), ((place[1] + 0.36) / extent[1]).min(1.0)];
    }
    let aspect = extent[0] / extent[1];
    let clearance = (axes <= 5).then(|| [0.27 / extent[0], 0.27 / extent[1]]);
    Diagram { clearance, ..Diagram::of(places) }.shaped(
        room,
        aspect / 1.2,
        aspect * if axes > 4 { 2.0 } else { 1.1 },
    )
}
