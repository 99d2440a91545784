use super::circles::Mesh;
use super::diagram::Course;
use super::{Diagram, Facts, Generator, Room, Topology, Way, Wire};
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;

pub static DGX_1: Generator = Generator {
    name: "dgx-1",
    title: static_msg!("a DGX-1"),
    family: static_msg!("GPUs"),
    idea: description!(
        "Eight GPUs in two cliques of four, with a cable from GPU i to GPU i+4. With V100s half the cables \
           are doubled. Other pairs relay through a GPU."
    ),
    options: &[Setting::new(
        "gpu",
        StaticMsg::verbatim("v100"),
        description!("Six NVLinks on a GPU, or four"),
    )
    .one_of(&["v100", "p100"])],
    for_the_stage: ("", 8),
    build: |_, options| {
        Ok(Box::new(Dgx { bonded: if options.text("gpu") == Some("p100") { 1 } else { 2 } }))
    },
};

/// Two circles that make up all the cables. The first is the one that V100s double.
const CIRCLES: [[usize; 8]; 2] = [[0, 3, 2, 1, 5, 6, 7, 4], [0, 1, 3, 7, 5, 4, 6, 2]];

struct Dgx {
    bonded: usize,
}

fn edges(circle: [usize; 8]) -> [[usize; 2]; 8] {
    std::array::from_fn(|at| [circle[at], circle[(at + 1) % 8]])
}

fn are_joined(one: usize, other: usize) -> bool {
    one / 4 == other / 4 || one % 4 == other % 4
}

impl Dgx {
    /// Each circle, once for each of its cables.
    fn laid(&self) -> Vec<[usize; 8]> {
        [vec![CIRCLES[0]; self.bonded], vec![CIRCLES[1]]].concat()
    }
}

impl Topology for Dgx {
    fn endpoints(&self) -> usize {
        8
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        self.laid().into_iter().flat_map(edges).collect()
    }

    fn wire(&self, from: usize, to: usize) -> Wire {
        let is_doubled =
            edges(CIRCLES[0]).iter().any(|&edge| edge == [from, to] || edge == [to, from]);
        Wire { bonded: if is_doubled { self.bonded } else { 1 }, ..Wire::PLAIN }
    }

    fn paths(&self, from: usize, to: usize) -> usize {
        if are_joined(from, to) { 1 } else { 2 }
    }

    fn route(&self, from: usize, to: usize, way: Way, stops: &mut Vec<usize>) {
        match way.path {
            _ if are_joined(from, to) => stops.extend_from_slice(&[from, to]),
            0 => stops.extend_from_slice(&[from, to ^ 4, to]),
            _ => stops.extend_from_slice(&[from, from ^ 4, to]),
        }
    }

    fn facts(&self) -> Facts {
        let circles = self.bonded as u64 + 1;
        Facts { links: 8 * circles, diameter: 2, bisection: Some(2 * circles) }
    }

    fn diagram(&self, room: Room) -> Diagram {
        // As in NVIDIA's drawings: 3 0 4 7 over 2 1 5 6.
        let clique = [[0.32, 0.0], [0.32, 1.0], [0.0, 1.0], [0.0, 0.0]];
        let mut diagram = Diagram::of([clique, clique.map(|[x, y]| [1.0 - x, y])].concat());
        diagram.courses = vec![(3, 7, Course::Bridge), (2, 6, Course::Bridge)];
        diagram.shaped(room, 1.6, 3.0)
    }

    fn mesh(&self) -> Mesh {
        let mut mesh = vec![Vec::new(); 8];
        for [one, other] in CIRCLES.into_iter().flat_map(edges) {
            let links = self.wire(one, other).bonded as f64;
            mesh[one].push((other, links));
            mesh[other].push((one, links));
        }
        mesh
    }

    fn circles(&self) -> Vec<Vec<usize>> {
        let both_ways = |circle: [usize; 8]| [circle.to_vec(), circle.into_iter().rev().collect()];
        self.laid().into_iter().flat_map(both_ways).collect()
    }
}
