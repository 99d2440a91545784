//! A set of ranks. Rings, butterflies and most trees only ever make evenly spaced ones, which take
//! no more room than a pointer; a ring of 1,024 ranks holds a million at once.

use std::borrow::Cow;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contributors {
    /// `count` ranks `stride` apart from `first`, round the circle of ranks at most once.
    Spaced { first: u16, count: u16, stride: u16 },
    /// A bit for each rank.
    Any(Rc<Vec<u64>>),
}

impl Contributors {
    pub fn one(rank: usize) -> Self {
        Self::Spaced { first: rank as u16, count: 1, stride: 1 }
    }

    /// `(first, count, stride)`, if it is spaced.
    pub fn spacing(&self) -> Option<(usize, usize, usize)> {
        match *self {
            Self::Spaced { first, count, stride } => {
                Some((first.into(), count.into(), stride.into()))
            }
            Self::Any(_) => None,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Spaced { count, .. } => usize::from(*count),
            Self::Any(words) => words.iter().map(|word| word.count_ones() as usize).sum(),
        }
    }

    pub fn contains(&self, rank: usize, ranks: usize) -> bool {
        match (self, self.spacing()) {
            (Self::Any(words), _) => words[rank / 64] >> (rank % 64) & 1 == 1,
            (_, spacing) => spacing.is_some_and(|(first, count, stride)| {
                let distance = (rank + ranks - first) % ranks;
                distance.is_multiple_of(stride) && distance / stride < count
            }),
        }
    }

    /// The union, or the lowest rank that is in both.
    pub fn join(&self, other: &Self, ranks: usize) -> Result<Self, usize> {
        let spaced = self.spacing().zip(other.spacing());
        // The closer spacing, since two single ranks can be read from either end.
        let joined = spaced
            .into_iter()
            .flat_map(|(one, two)| [continued(one, two, ranks), continued(two, one, ranks)]);
        if let Some((first, count, stride)) = joined.flatten().min_by_key(|&(.., stride)| stride) {
            let first = if count * stride == ranks { first % stride } else { first };
            return Ok(Self::Spaced {
                first: first as u16,
                count: count as u16,
                stride: stride as u16,
            });
        }
        let (mut words, others) = (self.words(ranks).into_owned(), other.words(ranks));
        for (index, (word, incoming)) in words.iter_mut().zip(others.iter()).enumerate() {
            if *word & incoming != 0 {
                return Err(index * 64 + (*word & incoming).trailing_zeros() as usize);
            }
            *word |= incoming;
        }
        Ok(Self::Any(Rc::new(words)))
    }

    fn words(&self, ranks: usize) -> Cow<'_, [u64]> {
        if let Self::Any(words) = self {
            return Cow::Borrowed(words);
        }
        let (mut words, (first, count, stride)) =
            (vec![0; ranks.div_ceil(64)], self.spacing().unwrap_or_default());
        for index in 0..count {
            let rank = first + index * stride;
            let rank = if rank < ranks { rank } else { rank - ranks };
            words[rank / 64] |= 1 << (rank % 64);
        }
        Cow::Owned(words)
    }
}

type Spacing = (usize, usize, usize);

/// The two as one spacing, if the second carries on from the first or falls halfway between its ranks.
fn continued(
    (first, count, stride): Spacing,
    (other_first, other_count, other_stride): Spacing,
    ranks: usize,
) -> Option<Spacing> {
    let distance = (other_first + ranks - first) % ranks;
    let stride = match (count, other_count) {
        (1, 1) => distance,
        (1, _) => other_stride,
        (_, 1) => stride,
        _ => Some(stride).filter(|&stride| stride == other_stride)?,
    };
    let total = count + other_count;
    let stride = match distance {
        0 => return None,
        _ if distance == count * stride => stride,
        _ if count == other_count && 2 * distance == stride => distance,
        _ => return None,
    };
    ((total - 1) * stride < ranks).then_some((first, total, stride))
}
