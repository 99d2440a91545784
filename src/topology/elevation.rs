//! Draws groups of endpoints side by side, under tiers of switches. Where they do not fit in one row,
//! half of the groups hang from the top edge, and the switches that all share are in the middle.

use super::diagram::{Bar, Diagram, Housing, Room};
use super::places::spread;
use crate::base::msg::Msg;

/// Two rows of more endpoints than this are no clearer than one.
const MOST_FOLDED: usize = 256;

/// Tiers are added in the order of their vertices. A `depth` runs from 0 at the edge to 1 at the shared switches.
pub struct Elevation {
    groups: usize,
    /// The endpoints of a group.
    size: usize,
    /// The groups that hang from the top.
    hanging: usize,
    /// The first vertex of each tier that the groups divide, and how many each group has.
    tiers: Vec<(usize, usize)>,
    /// Whether the groups that stand are right under those that hang, even if they are one fewer.
    pub is_aligned: bool,
    pub diagram: Diagram,
}

impl Elevation {
    pub fn new(groups: usize, size: usize, room: Room) -> Self {
        let is_folded = groups > 1 && (room.across() + 1..=MOST_FOLDED).contains(&(groups * size));
        let hanging = if is_folded { groups.div_ceil(2) } else { 0 };
        let diagram = Diagram { is_tiered: true, ..Diagram::default() };
        Self { groups, size, hanging, tiers: Vec::new(), is_aligned: false, diagram }
    }

    /// How far across a place in a group is, which is counted in endpoints.
    fn across(&self, group: usize, place: f64) -> f64 {
        let columns = if self.hanging > 0 { self.hanging } else { self.groups };
        let pitch = self.size as f64 * 1.04 + 0.5;
        let width = (columns - 1) as f64 * pitch + (self.size - 1) as f64;
        let is_indented = group >= columns && self.groups % 2 == 1 && !self.is_aligned;
        let column = (group % columns) as f64 + if is_indented { 0.5 } else { 0.0 };
        if width > 0.0 { (column * pitch + place) / width } else { 0.5 }
    }

    fn down(&self, is_hanging: bool, depth: f64) -> f64 {
        match self.hanging {
            0 => 1.0 - depth,
            _ if is_hanging => depth / 2.0,
            _ => 1.0 - depth / 2.0,
        }
    }

    /// Adds `each` vertices to every group, which as bars divide its endpoints among them.
    pub fn tier(&mut self, each: usize, depth: f64, are_bars: bool) -> &mut Self {
        self.tiers.push((self.diagram.places.len(), each));
        let served = self.size / each;
        for index in 0..self.groups * each {
            let (group, first) = (index / each, index % each * served);
            let span = [first, first + served - 1].map(|place| self.across(group, place as f64));
            if are_bars {
                let vertex = self.diagram.places.len();
                self.diagram.bars.push(Bar { vertex, span, is_rail: false });
            }
            let place = [(span[0] + span[1]) / 2.0, self.down(group < self.hanging, depth)];
            self.diagram.places.push(place);
        }
        self
    }

    /// Names the rows of the last tier.
    pub fn named(&mut self, name: Msg, short: Msg) -> &mut Self {
        let (label, last) = ([name, short], self.diagram.places.len() - 1);
        let first = self.tiers[self.tiers.len() - 1].0;
        if self.diagram.places[first][1] != self.diagram.places[last][1] {
            self.diagram.rows.push((first, label.clone()));
        }
        self.diagram.rows.push((last, label));
        self
    }

    /// Puts a box round each group, with the tiers so far.
    pub fn boxed(&mut self, housing: Housing) -> &mut Self {
        self.diagram.enclose(housing, self.groups, &|group| {
            let mut members = Vec::new();
            for &(first, each) in &self.tiers {
                members.extend([first + group * each, first + (group + 1) * each - 1]);
            }
            (members, [0.0, if group < self.hanging { -1.0 } else { 1.0 }])
        });
        self
    }

    /// Adds a row of switches that all groups share.
    pub fn shared(&mut self, count: usize) -> &mut Self {
        self.tiers.push((self.diagram.places.len(), count));
        for index in 0..count {
            let place = [(index as f64 + 0.5) / count as f64, self.down(true, 1.0)];
            self.diagram.places.push(place);
        }
        self
    }

    /// Adds one switch that reaches over all groups.
    pub fn bus(&mut self) -> &mut Self {
        let vertex = self.diagram.places.len();
        self.diagram.bars.push(Bar { vertex, span: [0.0, 1.0], is_rail: false });
        self.shared(1)
    }

    /// Adds parallel rails, the nearest of them at `depth`.
    pub fn rails(&mut self, count: usize, depth: f64) -> &mut Self {
        let (top, bottom) = match self.hanging {
            0 => (0.0, self.down(false, depth)),
            _ => (self.down(true, depth), self.down(false, depth)),
        };
        for rail in 0..count {
            let vertex = self.diagram.places.len();
            let down = top + (bottom - top) * spread(rail, count);
            self.diagram.places.push([(rail as f64 + 0.5) / count as f64, down]);
            self.diagram.bars.push(Bar { vertex, span: [0.0, 1.0], is_rail: true });
            let label = [msg!("Rail {0}", rail), Msg::verbatim(rail.to_string())];
            self.diagram.rows.push((vertex, label));
        }
        self
    }
}
