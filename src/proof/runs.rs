use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ops::Range;

/// A value for every chunk, kept once for each run of chunks that share it.
pub struct Runs<T> {
    /// By the first chunk of each run. The last run has no end.
    starts: BTreeMap<usize, T>,
}

impl<T: Clone + PartialEq> Runs<T> {
    pub fn new(value: T) -> Self {
        Self { starts: BTreeMap::from([(0, value)]) }
    }

    /// The value of `chunk`, and where its run ends, but no later than `limit`.
    pub fn at(&self, chunk: usize, limit: usize) -> (&T, usize) {
        let next =
            if limit > chunk + 1 { self.starts.range(chunk + 1..limit).next() } else { None };
        (self.value(chunk), next.map_or(limit, |(&start, _)| start))
    }

    fn value(&self, chunk: usize) -> &T {
        self.starts
            .range(..=chunk)
            .next_back()
            .map(|(_, value)| value)
            .expect("a run starts at chunk 0")
    }

    pub fn iter(
        &self,
        Range { mut start, end }: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &T)> {
        std::iter::from_fn(move || {
            let (value, next) = (start < end).then(|| self.at(start, end))?;
            Some((std::mem::replace(&mut start, next)..next, value))
        })
    }

    pub fn set(&mut self, Range { start, end }: Range<usize>, value: T) {
        if start == end {
            return;
        }
        // One search finds all the runs that it touches, from the last to the first.
        let mut runs = self.starts.range_mut(..=end).rev().peekable();
        let (last, after) = runs.peek().expect("a run starts at chunk 0");
        let joins_next = **after == value;
        let rest = (**last < end && !joins_next).then(|| (**after).clone());
        let mut covered = SmallVec::<[usize; 4]>::new();
        while let Some((&inside, _)) = runs.next_if(|&(&first, _)| first > start) {
            covered.extend((inside < end || joins_next).then_some(inside));
        }
        let own = runs.next_if(|&(&first, _)| first == start);
        match (own, runs.next().is_some_and(|(_, before)| *before == value)) {
            (Some((_, own)), false) => *own = value,
            (Some(_), true) => covered.push(start),
            (None, false) => drop(self.starts.insert(start, value)),
            (None, true) => {}
        }
        covered.iter().for_each(|first| drop(self.starts.remove(first)));
        self.starts.extend(rest.map(|rest| (end, rest)));
    }
}
