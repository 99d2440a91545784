//! Packs directed rings onto direct links. The problem is hard, so the search is a bounded one.

/// No schedule has more channels.
const MOST_CIRCLES: usize = 64;
/// Links that a search looks at in all.
const WORK: usize = 3_000_000;
/// Times that some rings are taken out and laid anew.
const ROUNDS: usize = 300;
/// The most rings that share a vertex's widest link. Some meshes, such as a full one of four, are
/// filled only by rings that share.
const MOST_SHARING: usize = 6;

/// For each vertex, its neighbours and the rate of the link to each.
pub type Mesh = Vec<Vec<(usize, f64)>>;

/// The part of a mesh among some of its vertices, which are in rising order.
pub fn part(mesh: &Mesh, vertices: &[usize]) -> Mesh {
    let mut part = vec![Vec::new(); vertices.len()];
    for (links, &vertex) in part.iter_mut().zip(vertices) {
        for &(other, rate) in &mesh[vertex] {
            if let Ok(other) = vertices.binary_search(&other) {
                links.push((other, rate));
            }
        }
    }
    part
}

/// The groups of vertices that the links join, each in rising order.
pub fn islands(mesh: &Mesh) -> Vec<Vec<usize>> {
    let (mut islands, mut island_of) = (Vec::new(), vec![usize::MAX; mesh.len()]);
    for first in 0..mesh.len() {
        if island_of[first] == usize::MAX {
            let mut open = vec![first];
            while let Some(vertex) = open.pop() {
                if std::mem::replace(&mut island_of[vertex], islands.len()) == usize::MAX {
                    mesh[vertex].iter().for_each(|link| open.push(link.0));
                }
            }
            islands.push(Vec::new());
        }
        islands[island_of[first]].push(first);
    }
    islands
}

/// Rings of one rate through all vertices that the links have room for, and what they carry together.
pub fn fullest(mesh: &Mesh) -> (Vec<Vec<usize>>, f64) {
    Search::new().fullest(mesh)
}

/// Rings through all vertices that keep to the links wherever they can. Each enters an island at
/// another vertex, so that they spread over whatever joins the islands.
pub fn tours(mesh: &Mesh) -> Vec<Vec<usize>> {
    let (islands, mut search) = (islands(mesh), Search::new());
    if islands.len() == 1 {
        return search.fullest(mesh).0;
    }
    // No more rings help a vertex that has only the slower way out.
    let count = islands.iter().fold(8, |least, island| island.len().min(least));
    let mut tours = vec![Vec::new(); if islands.len() < mesh.len() { count } else { 0 }];
    for island in &islands {
        let circles = search.fullest(&part(mesh, island)).0;
        for (entry, tour) in tours.iter_mut().enumerate() {
            let circle = circles.get(entry % circles.len().max(1));
            let start = circle.and_then(|circle| circle.iter().position(|&own| own == entry));
            for step in 0..island.len() {
                let at = (start.unwrap_or(entry) + step) % island.len();
                tour.push(island[circle.map_or(at, |circle| circle[at])]);
            }
        }
    }
    tours
}

struct Search {
    /// For each vertex, its neighbours and the further rings that the link to each has room for.
    left: Vec<Vec<(usize, usize)>>,
    work: usize,
    random: u32,
}

impl Search {
    fn new() -> Self {
        Self { left: Vec::new(), work: WORK, random: 1 }
    }

    /// Tries ever thinner rings, while those could carry more.
    fn fullest(&mut self, mesh: &Mesh) -> (Vec<Vec<usize>>, f64) {
        let (mut widest, mut narrowest) = (f64::INFINITY, f64::INFINITY);
        for links in mesh {
            widest = widest.min(links.iter().fold(0.0, |most, link| link.1.max(most)));
            narrowest = links.iter().fold(narrowest, |least, link| link.1.min(least));
        }
        let mut best = (Vec::new(), 0.0);
        for sharing in 1..=MOST_SHARING + 1 {
            let rate = if sharing > MOST_SHARING { narrowest } else { widest / sharing as f64 };
            // Each ring takes one link out of every vertex.
            let mut most = MOST_CIRCLES;
            self.left = vec![Vec::new(); mesh.len()];
            for (left, links) in self.left.iter_mut().zip(mesh) {
                let mut total = 0;
                for &(other, own) in links {
                    let room = ((own / rate + 1e-6) as usize).min(MOST_CIRCLES);
                    left.push((other, room));
                    total += room;
                }
                most = most.min(total);
            }
            if most as f64 * rate > 1.02 * best.1 {
                let circles = self.pack(most);
                let total = circles.len() as f64 * rate;
                if total > 1.02 * best.1 {
                    best = (circles, total);
                }
            }
        }
        best
    }

    /// Lays rings until none fits, then takes a few out and tries again, keeping any result that is no worse.
    fn pack(&mut self, most: usize) -> Vec<Vec<usize>> {
        let (mut circles, stop) = (Vec::<Vec<usize>>::new(), self.work / 2);
        for round in 0..ROUNDS {
            let mut removed = Vec::new();
            for _ in 0..circles.len().min(2 + round % 3) {
                let circle = circles.swap_remove(self.below(circles.len()));
                self.book(&circle, 1);
                removed.push(circle);
            }
            let kept = circles.len();
            while circles.len() < most
                && let Some(circle) = self.circle()
            {
                self.book(&circle, -1);
                // On a sparse mesh the way back is the hardest ring to find.
                let mut back = circle.clone();
                back[1..].reverse();
                circles.push(circle);
                if round % 2 == 0 && circles.len() < most && self.fits(&back) {
                    self.book(&back, -1);
                    circles.push(back);
                }
            }
            if circles.len() < kept + removed.len() {
                circles.drain(kept..).for_each(|circle| self.book(&circle, 1));
                for circle in removed {
                    self.book(&circle, -1);
                    circles.push(circle);
                }
            }
            if circles.len() == most || self.work <= stop || (circles.is_empty() && round > 3) {
                break;
            }
        }
        circles
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.random >> 16) as usize % bound
    }

    fn room(&mut self, circle: &[usize], at: usize) -> Option<&mut usize> {
        let next = circle[(at + 1) % circle.len()];
        self.left[circle[at]].iter_mut().find(|link| link.0 == next).map(|link| &mut link.1)
    }

    fn fits(&mut self, circle: &[usize]) -> bool {
        (0..circle.len()).all(|at| self.room(circle, at).is_some_and(|room| *room > 0))
    }

    fn book(&mut self, circle: &[usize], change: isize) {
        for at in 0..circle.len() {
            if let Some(room) = self.room(circle, at) {
                *room = room.saturating_add_signed(change);
            }
        }
    }

    /// One ring from vertex 0, depth first. It goes first where the fewest ways lead on.
    fn circle(&mut self) -> Option<Vec<usize>> {
        let count = self.left.len();
        let stop = self.work.saturating_sub(10_000 + count * (8 + 2 * self.left[0].len()));
        let (mut path, mut is_on) = (Vec::new(), vec![false; count]);
        // The vertices still to try, each with its depth.
        let mut open = vec![(0, 0)];
        while let Some((vertex, depth)) = open.pop().filter(|_| self.work > stop) {
            path.drain(depth..).for_each(|left: usize| is_on[left] = false);
            path.push(vertex);
            is_on[vertex] = true;
            if path.len() == count && self.room(&path, depth).is_some_and(|room| *room > 0) {
                return Some(path);
            }
            let mut least = usize::MAX;
            for index in 0..self.left[vertex].len() {
                let (next, room) = self.left[vertex][index];
                if room > 0 && !is_on[next] {
                    let links = self.left[next].iter().take(16);
                    let onward = links.filter(|link| link.1 > 0 && !is_on[link.0]).count();
                    let order = 4 * onward.min(3) + self.below(6);
                    open.insert(open.len() - usize::from(order >= least), (next, depth + 1));
                    least = least.min(order);
                }
            }
            self.work = self.work.saturating_sub(1 + self.left[vertex].len());
        }
        None
    }
}
