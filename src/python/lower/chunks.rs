//! The chunks of a trace: the longest runs of elements that no message and no write separates.

use super::memory::Place;
use crate::schedule::{Buffer, Span, Split};

/// The cuts between elements. Cut i is the one before element i.
pub struct Cuts {
    is_made: Vec<bool>,
    /// Cuts that data moves between are made together. This leads to the one that stands for each such set.
    leaders: Vec<usize>,
    has_moves: bool,
}

/// The chunk that each element is in.
pub struct Chunks {
    of_element: Vec<usize>,
    has_moves: bool,
}

impl Cuts {
    pub fn new(count: usize) -> Self {
        Self { is_made: vec![false; count + 1], leaders: (0..=count).collect(), has_moves: false }
    }

    fn leader(&mut self, mut cut: usize) -> usize {
        while self.leaders[cut] != cut {
            self.leaders[cut] = self.leaders[self.leaders[cut]];
            cut = self.leaders[cut];
        }
        cut
    }

    /// Cuts wherever either end of a message or a copy jumps.
    pub fn add(&mut self, from: &[Place], to: &[Place]) {
        let follows = |places: &[Place], at: usize| {
            at > 0 && at < places.len() && places[at] == (places[at - 1].0, places[at - 1].1 + 1)
        };
        let is_jump = |at| !follows(from, at) || !follows(to, at);
        for (at, (&(_, source), &(_, target))) in from.iter().zip(to).enumerate() {
            for (is_cut, offset) in [(is_jump(at), 0), (is_jump(at + 1), 1)] {
                self.is_made[source + offset] |= is_cut;
                self.is_made[target + offset] |= is_cut;
            }
            if source != target {
                let leader = self.leader(source);
                (self.leaders[leader], self.has_moves) = (self.leader(target), true);
            }
        }
    }

    pub fn chunks(mut self) -> Chunks {
        let count = self.is_made.len() - 1;
        for cut in 0..count {
            let leader = self.leader(cut);
            self.is_made[leader] |= self.is_made[cut];
        }
        let mut chunk = 0;
        let of_element = (0..count).map(|cut| {
            let leader = self.leader(cut);
            chunk += usize::from(cut > 0 && self.is_made[leader]);
            chunk
        });
        Chunks { of_element: of_element.collect(), has_moves: self.has_moves }
    }
}

impl Chunks {
    fn lengths(&self) -> impl Iterator<Item = usize> + '_ {
        self.of_element.chunk_by(usize::eq).map(<[usize]>::len)
    }

    /// Whether all have one length, and no data leaves its own.
    pub fn are_even(&self) -> bool {
        !self.has_moves && self.lengths().min() == self.lengths().max()
    }

    /// Their rule. Padding is counted against listed lengths.
    pub fn split(&self, has_padding: bool) -> Split {
        if self.are_even() && !has_padding {
            return Split::Even(self.lengths().count().max(1));
        }
        Split::listed(self.lengths().map(|length| length as u32))
    }

    /// Some places as chunks. `buffer` renumbers their buffers.
    pub fn span(&self, places: &[Place], buffer: impl Fn(Buffer) -> Buffer) -> Span {
        let is_first = |element: usize| {
            element == 0 || self.of_element[element - 1] != self.of_element[element]
        };
        let firsts = places.iter().filter(|&&(_, element)| is_first(element));
        Span::gathered(firsts.map(|&(own, element)| (buffer(own), self.of_element[element])))
    }
}
