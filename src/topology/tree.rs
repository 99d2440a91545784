use super::{ARITY, Diagram, Facts, Generator, KaryTree, Room, Topology, Way, grids, places};

pub static TREE: Generator = Generator {
    name: "tree",
    title: static_msg!("a tree"),
    family: static_msg!("Simple"),
    idea: description!(
        "Every rank is a node of a tree, filled level by level. A message climbs to the common ancestor and descends."
    ),
    options: &[ARITY],
    for_the_stage: ("", 1),
    build: |endpoints, options| Ok(Box::new(KaryTree::with_options(endpoints, options)?)),
};

/// A tree's bisection has no closed form, and finding it takes the square of its nodes.
const MOST_BISECTED: usize = 1024;

fn bisection(kary_tree: KaryTree) -> u64 {
    // For each subtree: the fewest cuts that leave n of its nodes on its root's side.
    let mut cuts = vec![vec![u32::MAX, 0]; kary_tree.nodes()];
    for child in (1..kary_tree.nodes()).rev() {
        let (below, parent) =
            (std::mem::take(&mut cuts[child]), kary_tree.parent(child).unwrap_or(0));
        let mut joined = vec![u32::MAX; cuts[parent].len() + below.len() - 1];
        for (kept, &so_far) in cuts[parent].iter().enumerate() {
            for (more, (&same, &parted)) in below.iter().zip(below.iter().rev()).enumerate() {
                let total = so_far.saturating_add(same.min(parted.saturating_add(1)));
                joined[kept + more] = joined[kept + more].min(total);
            }
        }
        cuts[parent] = joined;
    }
    cuts[0][kary_tree.nodes() / 2].min(cuts[0][kary_tree.nodes().div_ceil(2)]).into()
}

impl Topology for KaryTree {
    fn endpoints(&self) -> usize {
        self.nodes()
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        (0..self.nodes()).filter_map(|child| Some([self.parent(child)?, child])).collect()
    }

    fn route(&self, mut from: usize, mut to: usize, _: Way, stops: &mut Vec<usize>) {
        let mut down = Vec::new();
        while from != to {
            // The higher number is never the other's ancestor.
            let (path, end) =
                if from > to { (&mut *stops, &mut from) } else { (&mut down, &mut to) };
            path.push(*end);
            *end = self.parent(*end).unwrap_or(0);
        }
        stops.push(from);
        down.reverse();
        stops.append(&mut down);
    }

    fn facts(&self) -> Facts {
        // The last node is a deepest one, and the root's second subtree reaches as far or one short.
        let (height, last) = (self.height(), self.nodes() - 1);
        let diameter = match self.widest() {
            ..2 => height,
            _ => {
                2 * height
                    - usize::from(
                        <dyn Topology>::stops(self, last, 1, Way::default()).len() == height,
                    )
            }
        };
        let bisection = (self.nodes() <= MOST_BISECTED).then(|| bisection(*self));
        Facts { links: last as u64, diameter, bisection }
    }

    fn diagram(&self, room: Room) -> Diagram {
        if self.widest() <= 1 {
            return grids::line(self.nodes(), room);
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
        Diagram::of((0..self.nodes()).map(place).collect())
    }
}
