//! A network as a graph for maximum flows. A flow is kept while sources and sinks move, so most searches stay local.

use super::Progress;
use super::budget::cancelled;
use super::driver::REPORT_EFFORT;
use crate::base::error::Result;
use crate::base::table::{Table, key, position};
use crate::topology::{Fabric, Link};

/// Less than this share of the vector is nothing.
const NOTHING: f64 = 1e-11;
/// No cut that matters carries this many vectors, so it stands for no limit.
const PLENTY: f64 = 1e6;
/// After looking at this many arcs the search ends, with the best cut so far.
const MOST_EFFORT: u64 = 40_000_000;

/// The cables that are read between two reports of progress.
const REPORT_CABLES: usize = 4096;

/// All the links from one vertex to a neighbour. Arc `a ^ 1` is the way back.
#[derive(Clone, Copy)]
pub struct Arc {
    pub to: usize,
    pub rate: f64,
    pub latency: f64,
    spare: f64,
}

pub struct Residual<'a> {
    pub arcs: Vec<Arc>,
    /// The arcs that leave each vertex.
    pub leaving: Vec<Vec<usize>>,
    /// What each vertex can still take in.
    pub room: Vec<f64>,
    /// The vertices that the last search found.
    pub reached: Vec<usize>,
    /// 1 where the flow runs against the links, so that each arc has the rate of its way back. Else 0.
    pub turn: usize,
    /// The seconds for each byte of the vector that the arcs are filled for.
    pub pace: f64,
    /// For each vertex, the last search that found it and the arc that led there.
    marks: Vec<(u64, usize)>,
    /// Where each vertex last found room among its arcs. A switch finds the next rank just after that.
    cursors: Vec<usize>,
    searches: u64,
    effort: u64,
    reported: u64,
    progress: Progress<'a>,
}

impl<'a> Residual<'a> {
    pub fn of(fabric: &Fabric, progress: Progress<'a>) -> Result<Self> {
        let vertices = fabric.vertices();
        let (mut arcs, mut leaving) = (Vec::<Arc>::new(), vec![Vec::new(); vertices]);
        let mut known = Table::default();
        for (at, [one, other]) in fabric.topology.cables().into_iter().enumerate() {
            if (at + 1) % REPORT_CABLES == 0 && !progress(1.0) {
                return Err(cancelled());
            }
            // Cables side by side are listed one by one, and make one arc.
            if position(&mut known, key(one.min(other), one.max(other), 0), arcs.len()) < arcs.len()
            {
                continue;
            }
            for (from, to) in [(one, other), (other, one)] {
                let mut arc = Arc { to, rate: 0.0, latency: f64::INFINITY, spare: 0.0 };
                for link in fabric.links(from, to) {
                    let (rate, latency) = fabric.speed(link);
                    (arc.rate, arc.latency) = (arc.rate + rate, latency);
                }
                leaving[from].push(arcs.len());
                arcs.push(arc);
            }
        }
        // What goes round a GPU's link to its own cards is as good as a faster link.
        for &gpu in fabric.seats.iter().filter(|_| fabric.achieved.is_some()) {
            for &up in &leaving[gpu] {
                let node = arcs[up].to;
                let first = Link { from: gpu, to: node, card: 0 };
                for &out in &leaving[node] {
                    for card in fabric.links(node, arcs[out].to) {
                        let back = |link: Link| Link { from: link.to, to: link.from, ..link };
                        if fabric.bypasses(&[first, card], 0) {
                            arcs[up].rate += fabric.speed(card).0;
                        }
                        if fabric.bypasses(&[back(card), back(first)], 1) {
                            arcs[up ^ 1].rate += fabric.speed(back(card)).0;
                        }
                    }
                }
            }
        }
        Ok(Self {
            arcs,
            leaving,
            room: vec![0.0; vertices],
            reached: Vec::new(),
            turn: 0,
            pace: 0.0,
            marks: vec![(0, 0); vertices],
            cursors: vec![0; vertices],
            searches: 0,
            effort: 0,
            reported: 0,
            progress,
        })
    }

    /// Takes all flow away, and leaves `room` at each of some vertices.
    pub fn empty(&mut self, vertices: &[usize], room: f64) {
        self.arcs.iter_mut().for_each(|arc| arc.spare = 0.0);
        vertices.iter().for_each(|&vertex| self.room[vertex] = room);
        let pace = std::mem::take(&mut self.pace);
        self.slow_to(pace.max(f64::MIN_POSITIVE));
    }

    /// Gives the flow more time.
    pub fn slow_to(&mut self, pace: f64) {
        for at in 0..self.arcs.len() {
            let more = self.arcs[at ^ self.turn].rate * (pace - self.pace);
            self.arcs[at].spare += if more < PLENTY { more } else { PLENTY };
        }
        self.effort += self.arcs.len() as u64;
        self.pace = pace;
    }

    pub fn is_spent(&self) -> bool {
        self.effort > MOST_EFFORT
    }

    /// Sends up to `amount` from some vertices to any that have room. If some is left, it gives that,
    /// and [`Self::reached`] is the near side of a full cut.
    pub fn push(&mut self, sources: &[usize], mut amount: f64) -> Result<Option<f64>> {
        while amount > NOTHING {
            if self.effort > self.reported + REPORT_EFFORT {
                self.reported = self.effort;
                (self.progress)(1.0).then_some(()).ok_or_else(cancelled)?;
            }
            let Some(sink) = self.search(sources) else { return Ok(Some(amount)) };
            let mut sent = amount.min(self.room[sink]);
            for is_sending in [false, true] {
                let mut vertex = sink;
                while let Some(arc) = self.arcs.get_mut(self.marks[vertex].1) {
                    let back = self.marks[vertex].1 ^ 1;
                    if is_sending {
                        arc.spare -= sent;
                        self.arcs[back].spare += sent;
                    } else if arc.spare < sent {
                        sent = arc.spare;
                    }
                    vertex = self.arcs[back].to;
                }
            }
            self.room[sink] -= sent;
            amount -= sent;
        }
        Ok(None)
    }

    /// The nearest vertex with room.
    fn search(&mut self, sources: &[usize]) -> Option<usize> {
        self.searches += 1;
        self.reached.clear();
        self.reached.extend_from_slice(sources);
        sources.iter().for_each(|&source| self.marks[source] = (self.searches, usize::MAX));
        let mut next = 0;
        while let Some(&vertex) = self.reached.get(next).filter(|_| !self.is_spent()) {
            let (arcs, first) = (&self.leaving[vertex], self.cursors[vertex]);
            for turn in first..first + arcs.len() {
                let at = arcs[turn % arcs.len()];
                let Arc { to, spare, .. } = self.arcs[at];
                self.effort += 1;
                if spare > NOTHING && self.marks[to].0 != self.searches {
                    self.marks[to] = (self.searches, at);
                    if self.room[to] > NOTHING {
                        self.cursors[vertex] = turn % arcs.len();
                        return Some(to);
                    }
                    self.reached.push(to);
                }
            }
            next += 1;
        }
        None
    }

    pub fn has_reached(&self, vertex: usize) -> bool {
        self.marks[vertex].0 == self.searches
    }

    /// Lists the arcs that leave the vertices reached, and gives the sum of their rates.
    pub fn border(&self, arcs: &mut Vec<usize>) -> f64 {
        let mut rate = 0.0;
        for &vertex in &self.reached {
            for &at in &self.leaving[vertex] {
                if !self.has_reached(self.arcs[at].to) {
                    arcs.push(at ^ self.turn);
                    rate += self.arcs[at ^ self.turn].rate;
                }
            }
        }
        rate
    }

    /// The least delay from one vertex to each.
    pub fn delays(&self, start: usize) -> Vec<f64> {
        let (mut delays, mut queue, mut next) =
            (vec![f64::INFINITY; self.leaving.len()], vec![start], 0);
        delays[start] = 0.0;
        while let Some(&vertex) = queue.get(next) {
            for &at in &self.leaving[vertex] {
                let Arc { to, latency, .. } = self.arcs[at];
                if (delays[vertex] + latency) * (1.0 + NOTHING) < delays[to] {
                    delays[to] = delays[vertex] + latency;
                    queue.push(to);
                }
            }
            next += 1;
        }
        delays
    }
}
