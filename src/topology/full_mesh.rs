use super::{Generator, Point, Topology, places};

pub static FULL_MESH: Generator = Generator {
    name: "full-mesh",
    title: "a full mesh",
    idea: "Every pair of ranks has a cable of its own.",
    options: &[],
    build: |endpoints, _| Ok(Box::new(FullMesh(endpoints))),
};

struct FullMesh(usize);

impl Topology for FullMesh {
    fn endpoints(&self) -> usize {
        self.0
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        (0..self.0).flat_map(|low| (low + 1..self.0).map(move |high| [low, high])).collect()
    }

    fn route(&self, from: usize, to: usize) -> Vec<usize> {
        vec![from, to]
    }

    fn positions(&self, aspect: f64) -> Vec<Point> {
        if self.0 <= 4 { places::perimeter(self.0, aspect) } else { places::ellipse(self.0) }
    }
}
