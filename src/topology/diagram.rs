//! How a network is drawn so that it looks like its hardware. Lengths are shares of the frame.

use super::Point;
use crate::base::msg::Msg;
use serde::Serialize;

/// More enclosures than this could not be told apart.
const MOST_ENCLOSURES: usize = 1024;

/// The frame that a network is drawn in.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// Its width over its height.
    pub aspect: f64,
    /// How many endpoints fit side by side as small marks. None where each is a rank's card.
    pub marks: Option<usize>,
}

impl Room {
    /// How many endpoints fit side by side.
    pub(super) fn across(self) -> usize {
        self.marks.unwrap_or(((3.0 * self.aspect) as usize).max(3))
    }
}

/// A network's picture, apart from who sits where.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagram {
    /// The place of each vertex.
    #[serde(skip)]
    pub places: Vec<Point>,
    /// Its width over its height, where stretching would spoil its shape.
    pub aspect: Option<f64>,
    /// Whether its vertices stand in rows. Their heights then only share out the room between the rows.
    pub is_tiered: bool,
    /// How far an endpoint may reach sideways, and up and down, without hiding the cables that pass it.
    pub clearance: Option<Point>,
    /// The length of each axis, if it is a grid.
    pub axes: Vec<usize>,
    /// The switches that are as wide as what they serve.
    pub bars: Vec<Bar>,
    /// The names of rows, each with one of its vertices.
    pub rows: Vec<(usize, Label)>,
    /// Its nodes, pods, groups or planes.
    pub enclosures: Vec<Enclosure>,
    /// The cables that do not run straight.
    pub courses: Vec<(usize, usize, Course)>,
}

/// A switch that the cables from lower vertices meet at right angles.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Bar {
    /// The switch.
    pub vertex: usize,
    /// How far across the first and the last endpoint under it are.
    pub span: [f64; 2],
    /// Whether it is a line, which the cables of other rails cross.
    pub is_rail: bool,
}

/// A name, and what stands for it where there is little room.
pub type Label = [Msg; 2];

/// Vertices that belong together.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Enclosure {
    /// What it is.
    pub housing: Housing,
    /// Its outermost vertices, at least.
    pub members: Vec<usize>,
    /// Its name.
    pub label: Label,
    /// The direction in which its name stands.
    pub side: Point,
}

/// The kinds of enclosure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Housing {
    /// A machine. Each cable leaves it through a NIC.
    Node,
    /// A pod of a fat tree.
    Pod,
    /// A group of a dragonfly.
    Group,
    /// A plane of a grid.
    Plane,
}

/// The way that a cable takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Course {
    /// Along the circle that the endpoints stand on.
    Arc,
    /// Bent towards the middle of that circle, past the vertices between its ends.
    Bow,
    /// Out of one end of a line of a torus, and in at the other.
    Wrap,
    /// Round the outside of the picture, past the vertices between its ends.
    Bridge,
}

impl Diagram {
    /// Vertices joined by straight cables.
    pub(super) fn of(places: Vec<Point>) -> Self {
        Self { places, ..Self::default() }
    }

    /// Keeps it within some widths over its height. Cards need all the room that there is.
    pub(super) fn shaped(mut self, room: Room, least: f64, most: f64) -> Self {
        self.aspect = room.marks.map(|_| room.aspect.max(least).min(most));
        self
    }

    /// Adds `count` enclosures, given the members and the side of each.
    pub(super) fn enclose(
        &mut self,
        housing: Housing,
        count: usize,
        each: &dyn Fn(usize) -> (Vec<usize>, Point),
    ) {
        for index in 0..if count > MOST_ENCLOSURES { 0 } else { count } {
            let name = match housing {
                Housing::Node => msg!("Node {0}", index),
                Housing::Pod => msg!("Pod {0}", index),
                Housing::Group => msg!("Group {0}", index),
                Housing::Plane => msg!("Plane {0}", index),
            };
            let ((members, side), label) = (each(index), [name, Msg::verbatim(index.to_string())]);
            self.enclosures.push(Enclosure { housing, members, label, side });
        }
    }
}
