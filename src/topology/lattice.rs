//! A grid with any number of axes, wrapped or not. The first axis changes fastest.

use super::diagram::Course;
use super::{Diagram, Facts, Room, Topology, Way, grids, product};
use crate::base::error::Result;
use crate::base::options::Setting;

/// The option that gives a grid its axes.
pub const SIZE: Setting = Setting::new(
    "size",
    static_msg!("as square as the ranks allow"),
    description!("The length of each axis, such as 8x4"),
);

/// The two axes that are nearest to equal and give exactly `count`, the longer first.
pub fn squarest(count: usize) -> Vec<usize> {
    let shorter = (1..=count.isqrt()).rfind(|&side| count.is_multiple_of(side)).unwrap_or(1);
    vec![count / shorter, shorter]
}

pub struct Lattice {
    lengths: Vec<usize>,
    axes: Vec<Axis>,
    wraps: bool,
    endpoints: usize,
}

/// One axis, and how far apart its neighbours' numbers are.
#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    stride: usize,
    is_ring: bool,
}

impl Axis {
    fn of(self, endpoint: usize) -> usize {
        endpoint / self.stride % self.length
    }

    /// The hops from one endpoint's coordinate to another's, going upward and round.
    fn upward(self, from: usize, to: usize) -> usize {
        (self.of(to) + self.length - self.of(from)) % self.length
    }

    /// The cables that a cut across it meets in each of its lines.
    fn crossings(self) -> usize {
        1 + usize::from(self.is_ring)
    }
}

impl Lattice {
    pub fn boxed(mut lengths: Vec<usize>, wraps: bool) -> Result<Box<dyn Topology>> {
        lengths.retain(|&length| length > 1);
        let (endpoints, mut stride) = (product(&lengths)?, 1);
        let axis = |&length: &usize| {
            stride *= length;
            Axis { length, stride: stride / length, is_ring: wraps && length > 2 }
        };
        Ok(Box::new(Self { axes: lengths.iter().map(axis).collect(), lengths, wraps, endpoints }))
    }

    /// The axes on which two endpoints differ.
    fn to_correct(&self, from: usize, to: usize) -> Vec<usize> {
        (0..self.axes.len()).filter(|&at| self.axes[at].of(from) != self.axes[at].of(to)).collect()
    }
}

/// Cuts straight across an even axis, or beside the middle layer of the longest and then through that layer.
fn bisection(mut axes: Vec<Axis>, endpoints: usize) -> usize {
    let across = |axis: &Axis| endpoints / axis.length * axis.crossings();
    let straight = axes.iter().filter(|axis| axis.length % 2 == 0).map(across).min();
    let odd = (0..axes.len()).filter(|&at| axes[at].length % 2 == 1);
    let stepped = odd.max_by_key(|&at| axes[at].length).map(|at| {
        let axis = axes.swap_remove(at);
        across(&axis) + bisection(axes, endpoints / axis.length)
    });
    straight.into_iter().chain(stepped).min().unwrap_or(0)
}

impl Topology for Lattice {
    fn endpoints(&self) -> usize {
        self.endpoints
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        let mut cables = Vec::new();
        for &axis in &self.axes {
            for endpoint in 0..self.endpoints {
                match axis.of(endpoint) {
                    at if at + 1 < axis.length => cables.push([endpoint, endpoint + axis.stride]),
                    at if axis.is_ring => cables.push([endpoint, endpoint - at * axis.stride]),
                    _ => {}
                }
            }
        }
        cables
    }

    /// A path starts with any axis, and takes its ties upward or downward.
    fn paths(&self, from: usize, to: usize) -> usize {
        let axes = self.to_correct(from, to);
        let is_tie = |axis: &Axis| axis.is_ring && 2 * axis.upward(from, to) == axis.length;
        axes.len() << usize::from(self.axes.iter().any(is_tie))
    }

    fn route(&self, from: usize, to: usize, Way { path, .. }: Way, stops: &mut Vec<usize>) {
        let (mut first_axis, mut ties_go_down, mut here) = (0, false, from);
        if path > 0 {
            let axes = self.to_correct(from, to);
            (first_axis, ties_go_down) = (axes[path % axes.len()], path >= axes.len());
        }
        stops.push(from);
        for turn in 0..self.axes.len() {
            let axis @ Axis { length, stride, .. } =
                self.axes[(first_axis + turn) % self.axes.len()];
            let (mut at, goal) = (axis.of(from), axis.of(to));
            let goes_up = match axis.is_ring {
                true => 2 * axis.upward(from, to) + usize::from(ties_go_down) <= length,
                false => at < goal,
            };
            let (start, hop) = (here - at * stride, if goes_up { 1 } else { length - 1 });
            while at != goal {
                at = if at + hop < length { at + hop } else { at + hop - length };
                here = start + at * stride;
                stops.push(here);
            }
        }
    }

    fn facts(&self) -> Facts {
        let (mut links, mut diameter) = (0, 0);
        for &Axis { length, is_ring, .. } in &self.axes {
            links += (self.endpoints / length * (length - usize::from(!is_ring))) as u64;
            diameter += if is_ring { length / 2 } else { length - 1 };
        }
        let bisection = bisection(self.axes.clone(), self.endpoints);
        Facts { links, diameter, bisection: Some(bisection as u64) }
    }

    fn diagram(&self, room: Room) -> Diagram {
        let count = self.endpoints;
        let mut diagram = match self.lengths[..] {
            [] | [_] if self.wraps => return grids::ring(count, room),
            [] | [_] => grids::line(count, room),
            [columns, rows] => grids::flat(columns, rows, room),
            _ if count == 1 << self.lengths.len() => grids::cube(self.lengths.len(), room),
            [columns, rows, across, ..] => {
                grids::planes(columns, rows, across, count / (columns * rows))
            }
        };
        diagram.axes.clone_from(&self.lengths);
        for axis in self.axes.iter().filter(|axis| axis.is_ring) {
            for first in (0..count).filter(|&endpoint| axis.of(endpoint) == 0) {
                diagram.courses.push((
                    first,
                    first + (axis.length - 1) * axis.stride,
                    Course::Wrap,
                ));
            }
        }
        diagram
    }

    fn axes(&self) -> &[usize] {
        &self.lengths
    }
}
