use super::{ARITY, Generator, Heap, Point, Topology, places};

pub static TREE: Generator = Generator {
    name: "tree",
    title: "a tree",
    idea: "Every rank is a node of a tree, filled level by level. A message climbs to the common ancestor and descends.",
    options: &[ARITY],
    build: |endpoints, options| Ok(Box::new(Heap::with_options(endpoints, options)?)),
};

impl Topology for Heap {
    fn endpoints(&self) -> usize {
        self.nodes()
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        (0..self.nodes()).filter_map(|child| Some([self.parent(child)?, child])).collect()
    }

    fn route(&self, mut from: usize, mut to: usize) -> Vec<usize> {
        let (mut up, mut down) = (Vec::new(), Vec::new());
        while from != to {
            // The higher number is never the other's ancestor.
            let (path, end) = if from > to { (&mut up, &mut from) } else { (&mut down, &mut to) };
            path.push(*end);
            *end = self.parent(*end).unwrap_or(0);
        }
        up.into_iter().chain([from]).chain(down.into_iter().rev()).collect()
    }

    fn positions(&self, aspect: f64) -> Vec<Point> {
        if self.widest() <= 1 {
            return places::snake(self.nodes(), aspect);
        }
        // Leaves take one column each, and a parent sits over the middle of its leaves.
        let mut leaves = vec![1; self.nodes()];
        for node in (0..self.nodes()).rev() {
            leaves[node] = self.children(node).map(|child| leaves[child]).sum::<usize>().max(1);
        }
        let mut first_leaf = vec![0; self.nodes()];
        for node in 0..self.nodes() {
            self.children(node).fold(first_leaf[node], |column, child| {
                first_leaf[child] = column;
                column + leaves[child]
            });
        }
        let place = |node: usize| {
            let half_columns = 2 * first_leaf[node] + leaves[node] - 1;
            [
                places::spread(half_columns, 2 * leaves[0] - 1),
                places::spread(self.depth(node), self.height() + 1),
            ]
        };
        (0..self.nodes()).map(place).collect()
    }
}
