use super::{Generator, Point, Topology, places};

pub static SWITCH: Generator = Generator {
    name: "switch",
    title: "a switch",
    idea: "Every rank has one cable to a switch that never blocks.",
    options: &[],
    build: |endpoints, _| Ok(Box::new(Switch(endpoints))),
};

struct Switch(usize);

impl Topology for Switch {
    fn endpoints(&self) -> usize {
        self.0
    }

    fn switches(&self) -> Vec<String> {
        vec!["sw".into()]
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        (0..self.0).map(|endpoint| [endpoint, self.0]).collect()
    }

    fn route(&self, from: usize, to: usize) -> Vec<usize> {
        vec![from, self.0, to]
    }

    fn positions(&self, aspect: f64) -> Vec<Point> {
        if self.0 == 1 {
            return vec![[0.5, 0.2], [0.5, 1.0]];
        }
        [places::perimeter(self.0, aspect), vec![[0.5, 0.5]]].concat()
    }
}
