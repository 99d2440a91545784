use std::collections::BTreeMap;
use std::ops::Range;

/// A value forevery chunk, kept once for each run of chunks that share it.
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
        let after = self.value(end).clone();
        while end > start + 1
            && let Some((&inside, _)) = self.starts.range(start + 1..end).next()
        {
            self.starts.remove(&inside);
        }
        match after == value {
            true => self.starts.remove(&end),
            false => self.starts.insert(end, after),
        };
        match start > 0 && *self.value(start - 1) == value {
            true => self.starts.remove(&start),
            false => self.starts.insert(start, value),
        };
    }
}
