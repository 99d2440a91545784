use super::{Generator, Point, Topology, places};

pub static LINE: Generator = Generator {
    name: "line",
    title: "a line",
    idea: "Each rank has a cable to the next. A message passes through every rank between its ends.",
    options: &[],
    build: |endpoints, _| Ok(Box::new(Line(endpoints))),
};

struct Line(usize);

impl Topology for Line {
    fn endpoints(&self) -> usize {
        self.0
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        (1..self.0).map(|endpoint| [endpoint - 1, endpoint]).collect()
    }

    fn route(&self, from: usize, to: usize) -> Vec<usize> {
        if from < to { (from..=to).collect() } else { (to..=from).rev().collect() }
    }

    fn positions(&self, aspect: f64) -> Vec<Point> {
        places::snake(self.0, aspect)
    }
}
