/// A queue of numbered items by key, in which an item's key can change.
///
/// Equal keys never pass each other, so the simultaneous events of a symmetric schedule cost no search.
#[derive(Default)]
pub struct Heap {
    entries: Vec<(f64, u32)>,
    /// Where each item is in `entries`.
    positions: Vec<u32>,
}

const ABSENT: u32 = u32::MAX;
const ARITY: usize = 4;

impl Heap {
    #[inline(always)]
    pub fn least(&self) -> Option<f64> {
        self.entries.first().map(|entry| entry.0)
    }

    /// Adds an item, or moves it.
    pub fn set(&mut self, item: u32, key: f64) {
        if self.positions.len() <= item as usize {
            self.positions.resize(item as usize + 1, ABSENT);
        }
        let mut at = self.positions[item as usize] as usize;
        if at == ABSENT as usize {
            at = self.entries.len();
            self.entries.push((key, item));
        } else if key > self.entries[at].0 {
            return self.sink(at, (key, item));
        }
        while at > 0 && self.entries[(at - 1) / ARITY].0 > key {
            self.put(at, self.entries[(at - 1) / ARITY]);
            at = (at - 1) / ARITY;
        }
        self.put(at, (key, item));
    }

    /// Takes the item with the least key, if that is at most `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: f64) -> Option<u32> {
        let &(_, item) = self.entries.first().filter(|entry| entry.0 <= limit)?;
        let last = self.entries.pop()?;
        if !self.entries.is_empty() {
            self.sink(0, last);
        }
        self.positions[item as usize] = ABSENT;
        Some(item)
    }

    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|(_, item)| self.positions[item as usize] = ABSENT);
    }

    fn sink(&mut self, mut at: usize, entry: (f64, u32)) {
        loop {
            let (mut best, mut least, first) = (at, entry.0, ARITY * at + 1);
            for child in first..self.entries.len().min(first + ARITY) {
                if self.entries[child].0 < least {
                    (best, least) = (child, self.entries[child].0);
                }
            }
            if best == at {
                return self.put(at, entry);
            }
            self.put(at, self.entries[best]);
            at = best;
        }
    }

    #[inline(always)]
    fn put(&mut self, at: usize, entry: (f64, u32)) {
        self.entries[at] = entry;
        self.positions[entry.1 as usize] = at as u32;
    }
}
