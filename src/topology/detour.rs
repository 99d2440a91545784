//! Shortest paths, for what a generator's own routes do not cover: cut cables, and messages to a switch.

use crate::base::table::{Table, position};

pub struct Graph {
    neighbours: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(vertices: usize, cables: &[[usize; 2]]) -> Self {
        let mut neighbours = vec![Vec::new(); vertices];
        for &[one, other] in cables {
            neighbours[one].push(other);
            neighbours[other].push(one);
        }
        Self { neighbours }
    }

    /// Each vertex found from `start` before `goal`, with the one that it was reached from.
    pub fn search(&self, start: usize, goal: Option<usize>) -> Table {
        let (mut before, mut found, mut next) = (Table::default(), vec![start], 0);
        before.insert(start as u64, start as u32);
        while let Some(&vertex) = found.get(next) {
            for &neighbour in &self.neighbours[vertex] {
                position(&mut before, neighbour as u64, vertex);
                if before.len() > found.len() {
                    found.push(neighbour);
                }
                if Some(neighbour) == goal {
                    return before;
                }
            }
            next += 1;
        }
        before
    }

    /// The vertices of a shortest path, both ends included, between two that are connected.
    pub fn shortest(&self, from: usize, to: usize) -> Vec<usize> {
        // A host finds its switch at once, where the switch would look through all its hosts.
        let is_turned = self.neighbours[from].len() < self.neighbours[to].len();
        let (start, mut vertex) = if is_turned { (from, to) } else { (to, from) };
        let (before, mut path) = (self.search(start, Some(vertex)), vec![vertex]);
        while let Some(&earlier) = before.get(&(vertex as u64)).filter(|_| vertex != start) {
            vertex = earlier as usize;
            path.push(vertex);
        }
        if is_turned {
            path.reverse();
        }
        path
    }
}
