use super::{Generator, Point, Topology, places};

pub static RING: Generator = Generator {
    name: "ring",
    title: "a ring",
    idea: "A line whose ends are joined. A message goes the shorter way round, and upward on a tie.",
    options: &[],
    build: |endpoints, _| Ok(Box::new(Ring(endpoints))),
};

struct Ring(usize);

impl Topology for Ring {
    fn endpoints(&self) -> usize {
        self.0
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        // Two endpoints share one cable.
        let cables = if self.0 > 2 { self.0 } else { self.0 - 1 };
        (0..cables).map(|endpoint| [endpoint, (endpoint + 1) % self.0]).collect()
    }

    fn route(&self, from: usize, to: usize) -> Vec<usize> {
        let upward = (to + self.0 - from) % self.0;
        if upward <= self.0 - upward {
            (0..=upward).map(|hop| (from + hop) % self.0).collect()
        } else {
            (0..=self.0 - upward).map(|hop| (from + self.0 - hop) % self.0).collect()
        }
    }

    fn positions(&self, aspect: f64) -> Vec<Point> {
        places::perimeter(self.0, aspect)
    }
}
