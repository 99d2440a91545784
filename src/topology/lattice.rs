//! A grid with any number of axes, wrapped or not. The first axis changes fastest.

use super::{Facts, Point, Topology, Way, places, product};
use crate::error::Result;
use crate::scenario::Setting;

/// The option that gives a grid its axes.
pub const SIZE: Setting =
    Setting::new("size", "as square as the ranks allow", "The length of each axis, such as 8x4");

/// The two axes that are nearest to equal and give exactly `count`, the longer first.
pub fn squarest(count: usize) -> Vec<usize> {
    let shorter = (1..=count.isqrt()).rfind(|&side| count.is_multiple_of(side)).unwrap_or(1);
    vec![count / shorter, shorter]
}

pub struct Lattice {
    axes: Vec<usize>,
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
    pub fn boxed(mut axes: Vec<usize>, wraps: bool) -> Result<Box<dyn Topology>> {
        axes.retain(|&length| length > 1);
        Ok(Box::new(Self { endpoints: product(&axes)?, axes, wraps }))
    }

    fn each_axis(&self) -> impl Iterator<Item = Axis> + '_ {
        self.axes.iter().scan(1, |stride, &length| {
            let axis = Axis { length, stride: *stride, is_ring: self.wraps && length > 2 };
            *stride *= length;
            Some(axis)
        })
    }

    fn to_correct(&self, from: usize, to: usize) -> Vec<Axis> {
        self.each_axis().filter(|axis| axis.of(from) != axis.of(to)).collect()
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
        for axis in self.each_axis() {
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
        axes.len() << usize::from(axes.iter().any(is_tie))
    }

    fn route(&self, from: usize, to: usize, Way { path, .. }: Way) -> Vec<usize> {
        let (axes, mut route, mut here) = (self.to_correct(from, to), vec![from], from);
        for turn in 0..axes.len() {
            let axis @ Axis { length, stride, .. } = axes[(path + turn) % axes.len()];
            let (mut at, goal) = (axis.of(from), axis.of(to));
            let goes_up = match axis.is_ring {
                true => 2 * axis.upward(from, to) + usize::from(path >= axes.len()) <= length,
                false => at < goal,
            };
            let start = here - at * stride;
            while at != goal {
                at = (at + if goes_up { 1 } else { length - 1 }) % length;
                here = start + at * stride;
                route.push(here);
            }
        }
        route
    }

    fn facts(&self) -> Facts {
        let (mut links, mut diameter) = (0, 0);
        for Axis { length, is_ring, .. } in self.each_axis() {
            links += (self.endpoints / length * (length - usize::from(!is_ring))) as u64;
            diameter += if is_ring { length / 2 } else { length - 1 };
        }
        let bisection = bisection(self.each_axis().collect(), self.endpoints);
        Facts { links, diameter, bisection: Some(bisection as u64) }
    }

    fn positions(&self, aspect: f64) -> Vec<Point> {
        match self.axes[..] {
            [] | [_] if self.wraps => places::perimeter(self.endpoints, aspect),
            [] | [_] => places::snake(self.endpoints, aspect),
            [columns, rows, ..] => {
                places::planes(columns, rows, self.endpoints / (columns * rows), aspect)
            }
        }
    }

    fn axes(&self) -> &[usize] {
        &self.axes
    }
}
