//! Packs directed rings onto direct links. The problem is hard, so the search is a bounded one.

/// No schedule has more channels.
const MOST_CIRCLES: usize = 64;
/// Links that one search looks at, in all and for a single ring.
const WORK: usize = 2_000_000;
const WORK_FOR_ONE: usize = WORK / 50;
/// Times that some rings are taken out and laid anew.
const ROUNDS: usize = 300;

/// For each vertex, its neighbours and the rings that the link to each has room for.
pub type Capacities = Vec<Vec<(usize, usize)>>;

/// Rings through all vertices, and how many of them share one unit of capacity.
/// Some meshes, such as a full one of four, are filled only by rings of half the rate.
pub fn fullest(capacities: &Capacities) -> (Vec<Vec<usize>>, usize) {
    let whole = pack(capacities, 1);
    if !whole.is_empty() && whole.len() < most(capacities, 1) {
        let halves = pack(capacities, 2);
        if halves.len() > 2 * whole.len() {
            return (halves, 2);
        }
    }
    (whole, 1)
}

/// Each ring takes one link out of every vertex.
fn most(capacities: &Capacities, scale: usize) -> usize {
    let mut most = MOST_CIRCLES;
    for links in capacities {
        most = most.min(scale * links.iter().map(|link| link.1).sum::<usize>());
    }
    most
}

/// Lays rings until none fits, then takes a few out and tries again, keeping any result that is no worse.
fn pack(capacities: &Capacities, scale: usize) -> Vec<Vec<usize>> {
    let mut search = Search { left: capacities.clone(), work: WORK, random: 1 };
    search.left.iter_mut().flatten().for_each(|link| link.1 *= scale);
    let (most, mut circles) = (most(capacities, scale), Vec::<Vec<usize>>::new());
    for round in 0..ROUNDS {
        let mut removed = Vec::new();
        for _ in 0..circles.len().min(2 + round % 3) {
            let circle = circles.swap_remove(search.below(circles.len()));
            search.book(&circle, 1);
            removed.push(circle);
        }
        let kept = circles.len();
        while circles.len() < most
            && let Some(circle) = search.circle()
        {
            search.book(&circle, -1);
            // On a sparse mesh the way back is the hardest ring to find.
            let mut back = circle.clone();
            back[1..].reverse();
            circles.push(circle);
            if round % 2 == 0 && circles.len() < most && search.fits(&back) {
                search.book(&back, -1);
                circles.push(back);
            }
        }
        if circles.len() < kept + removed.len() {
            circles.drain(kept..).for_each(|circle| search.book(&circle, 1));
            for circle in removed {
                search.book(&circle, -1);
                circles.push(circle);
            }
        }
        if circles.len() == most || search.work == 0 {
            break;
        }
    }
    circles
}

struct Search {
    left: Capacities,
    work: usize,
    random: u32,
}

impl Search {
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
        let (count, stop) = (self.left.len(), self.work.saturating_sub(WORK_FOR_ONE));
        let (mut path, mut is_on) = (Vec::new(), vec![false; count]);
        // The vertices still to try, each with its depth and its order among its siblings.
        let mut open = vec![(0, 0, 0)];
        while let Some((vertex, depth, _)) = open.pop().filter(|_| self.work > stop) {
            path.drain(depth..).for_each(|left: usize| is_on[left] = false);
            path.push(vertex);
            is_on[vertex] = true;
            if path.len() == count && self.room(&path, depth).is_some_and(|room| *room > 0) {
                return Some(path);
            }
            let (first, mut spent) = (open.len(), 1);
            for index in 0..self.left[vertex].len() {
                let (next, room) = self.left[vertex][index];
                spent += 1;
                if room > 0 && !is_on[next] {
                    let links = &self.left[next];
                    let onward = links.iter().filter(|link| link.1 > 0 && !is_on[link.0]).count();
                    spent += links.len() / 8;
                    let order = 4 * onward.min(3) + self.below(6);
                    let at = first + open[first..].iter().filter(|other| other.2 > order).count();
                    open.insert(at, (next, depth + 1, order));
                }
            }
            self.work = self.work.saturating_sub(spent);
        }
        None
    }
}

/// The groups of vertices that the links join.
pub fn islands(capacities: &Capacities) -> Vec<Vec<usize>> {
    let (mut islands, mut is_seen) = (Vec::new(), vec![false; capacities.len()]);
    for first in 0..capacities.len() {
        let (mut island, mut open) = (Vec::new(), vec![first]);
        while let Some(vertex) = open.pop() {
            if !std::mem::replace(&mut is_seen[vertex], true) {
                island.push(vertex);
                open.extend(capacities[vertex].iter().rev().map(|link| link.0));
            }
        }
        islands.extend((!island.is_empty()).then_some(island));
    }
    islands
}
