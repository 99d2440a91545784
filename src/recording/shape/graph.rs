//! Who talks to whom.

/// The pairs of participants that exchange any of some messages.
#[derive(Clone, PartialEq)]
pub struct Graph {
    /// Each participant's peers, in the order of their numbers.
    pub peers: Vec<Vec<usize>>,
}

impl Graph {
    pub fn of(participants: usize, pairs: &mut dyn Iterator<Item = (usize, usize)>) -> Self {
        let mut is_joined = vec![false; participants * participants];
        for (from, to) in pairs.filter(|(from, to)| from != to) {
            is_joined[from * participants + to] = true;
            is_joined[to * participants + from] = true;
        }
        let peers = |row: &[bool]| (0..participants).filter(|&peer| row[peer]).collect();
        Self { peers: is_joined.chunks(participants).map(peers).collect() }
    }

    /// Each pair once, the lower first.
    pub fn edges(&self) -> Vec<[usize; 2]> {
        let mut edges = Vec::new();
        for (one, peers) in self.peers.iter().enumerate() {
            edges.extend(peers.iter().filter(|&&other| other > one).map(|&other| [one, other]));
        }
        edges
    }

    /// The same participants, with only the edges that pass a test.
    pub fn keeping(&self, is_kept: &dyn Fn(usize, usize) -> bool) -> Self {
        let kept = self.edges().into_iter().filter(|&[one, other]| is_kept(one, other));
        Self::of(self.peers.len(), &mut kept.map(|[one, other]| (one, other)))
    }

    /// Those that a participant is joined to, depth first from it, each with the one that it was reached from.
    pub fn walk(&self, start: usize) -> Vec<(usize, Option<usize>)> {
        let (mut is_seen, mut walk) = (vec![false; self.peers.len()], Vec::new());
        let mut pending = vec![(start, None)];
        while let Some((here, above)) = pending.pop() {
            if !std::mem::replace(&mut is_seen[here], true) {
                walk.push((here, above));
                pending.extend(self.peers[here].iter().rev().map(|&peer| (peer, Some(here))));
            }
        }
        walk
    }

    /// The participants of [`Self::walk`].
    pub fn order_from(&self, start: usize) -> Vec<usize> {
        self.walk(start).into_iter().map(|(participant, _)| participant).collect()
    }

    /// The parts that are not joined to each other, each in the order of its numbers.
    pub fn parts(&self) -> Vec<Vec<usize>> {
        let mut parts: Vec<Vec<usize>> = Vec::new();
        for start in 0..self.peers.len() {
            if !parts.iter().any(|part| part.contains(&start)) {
                let reached = self.order_from(start);
                parts.push((0..self.peers.len()).filter(|each| reached.contains(each)).collect());
            }
        }
        parts
    }

    /// Whether it is some separate trees that leave nobody out.
    pub fn is_forest_of(&self, trees: usize) -> bool {
        self.parts().len() == trees && self.edges().len() + trees == self.peers.len()
    }

    pub fn is_cycle(&self) -> bool {
        self.parts().len() == 1 && self.peers.iter().all(|peers| peers.len() == 2)
    }
}
