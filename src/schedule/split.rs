use super::{Overhead, Span};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::words::grouped;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A rule that cuts a vector of any length into a fixed number of chunks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Split {
    /// Lengths differ by at most one, the longer first: 5 into 4 gives 2, 1, 1, 1.
    Even(usize),
    /// Each is the length rounded up, until the vector runs out: 5 into 4 gives 2, 2, 1, 0.
    RoundedUp(usize),
    /// Halved this many times, the shorter half first: 5 halved twice gives 1, 1, 1, 2.
    Halved(usize),
    /// Where each chunk ends in a vector of one length. Other lengths are cut in proportion.
    Listed(Vec<u32>),
    /// The first rule, and then each of its chunks by the second.
    Nested(Box<[Split; 2]>),
}

impl Split {
    /// One chunk.
    pub const WHOLE: Self = Self::Even(1);

    /// Each rule cuts the chunks of the one before.
    pub fn nested(rules: impl IntoIterator<Item = Self>) -> Result<Self> {
        rules.into_iter().try_fold(Self::WHOLE, |outer, inner| {
            match (outer.chunks(), inner.chunks()) {
                (many, each) if many as u64 * each as u64 > limits::CHUNKS => Err(Self::too_many()),
                // Even for one chunk, padding is counted against a listed length.
                (1, 1) if matches!(inner, Self::Listed(_)) => Ok(inner),
                (_, 1) => Ok(outer),
                (1, _) => Ok(inner),
                _ => Ok(Self::Nested(Box::new([outer, inner]))),
            }
        })
    }

    /// The rule for chunks of these lengths, whose sum must fit.
    pub fn listed(lengths: impl IntoIterator<Item = u32>) -> Self {
        let end = |end: &mut u32, length| {
            *end += length;
            Some(*end)
        };
        Self::Listed(lengths.into_iter().scan(0, end).collect())
    }

    pub(crate) fn too_many() -> Error {
        Error::limit(
            "algorithm",
            msg!("the limit is {0} chunks. Use larger segments.", grouped(limits::CHUNKS)),
        )
    }

    /// The number of chunks.
    pub fn chunks(&self) -> usize {
        match self {
            Self::Even(chunks) | Self::RoundedUp(chunks) => *chunks,
            Self::Halved(times) => 1 << times,
            Self::Listed(ends) => ends.len(),
            Self::Nested(rules) => rules[0].chunks() * rules[1].chunks(),
        }
    }

    /// The shortest vector that it is written for: one element for each chunk, unless it lists them.
    pub fn units(&self) -> u64 {
        match self {
            Self::Listed(ends) => ends.last().map_or(1, |&end| end.into()),
            _ => self.chunks() as u64,
        }
    }

    /// Where `chunk` starts in a vector of `length`; `length` for the chunk after the last.
    pub fn start(&self, length: u64, chunk: usize) -> u64 {
        let (chunks, index) = (self.chunks() as u64, chunk as u64);
        match self {
            _ if index >= chunks => length,
            Self::Even(_) => index * (length / chunks) + index.min(length % chunks),
            Self::RoundedUp(_) => length.min(index * length.div_ceil(chunks)),
            Self::Listed(ends) => {
                chunk.checked_sub(1).map_or(0, |last| u64::from(ends[last]) * length / self.units())
            }
            Self::Halved(times) => {
                let halve = |(start, length): (u64, u64), bit: usize| match chunk >> bit & 1 {
                    0 => (start, length / 2),
                    _ => (start + length / 2, length - length / 2),
                };
                (0..*times).rev().fold((0, length), halve).0
            }
            Self::Nested(rules) => {
                let ([outer, inner], each) = (&**rules, rules[1].chunks());
                let start = outer.start(length, chunk / each);
                start + inner.start(outer.start(length, chunk / each + 1) - start, chunk % each)
            }
        }
    }

    /// The length of the shortest chunk, or for listed ones a length that none is below.
    fn shortest(&self, length: u64) -> u64 {
        match self {
            Self::Even(_) | Self::Halved(_) | Self::Listed(_) => length / self.units(),
            Self::RoundedUp(chunks) => length - self.start(length, chunks - 1),
            Self::Nested(rules) => rules[1].shortest(rules[0].shortest(length)),
        }
    }
}

/// A split bound to a vector: which elements each chunk has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The rule.
    pub split: Split,
    /// The pieces that the rule shares out: elements, or a tensor's slices along the cut axis.
    pub slices: u64,
    /// Elements in one slice.
    pub slice_elements: u64,
    /// Bytes in one element.
    pub element_bytes: u64,
}

impl Layout {
    /// Elements in the vector.
    pub fn elements(&self) -> u64 {
        self.slices * self.slice_elements
    }

    /// Bytes in the vector.
    pub fn bytes(&self) -> u64 {
        self.elements() * self.element_bytes
    }

    /// The elements of a range of chunks.
    pub fn range(&self, chunks: &Range<usize>) -> Range<u64> {
        let start = |chunk| self.split.start(self.slices, chunk) * self.slice_elements;
        start(chunks.start)..start(chunks.end)
    }

    /// Elements in a span.
    pub fn elements_in(&self, span: &Span) -> u64 {
        span.ranges.iter().map(|chunks| self.range(chunks)).map(|r| r.end - r.start).sum()
    }

    /// Bytes in a span, with its overhead.
    pub fn bytes_in(&self, span: &Span) -> u64 {
        let overhead = span.framing.as_ref().map_or(0, |framing| self.bytes_of(framing.overhead));
        self.elements_in(span) * self.element_bytes + overhead
    }

    /// Bytes in a message's overhead.
    pub fn bytes_of(&self, Overhead { padding, header }: Overhead) -> u64 {
        let padding = u64::from(padding).saturating_mul(self.elements()) / self.split.units();
        padding * self.element_bytes + u64::from(header)
    }

    /// Whether no chunk is empty.
    pub fn fills_every_chunk(&self) -> bool {
        self.slice_elements > 0 && self.split.shortest(self.slices) > 0
    }

    /// Whether all chunks have one length, and it is not zero, as closed forms assume.
    pub fn is_uniform(&self) -> bool {
        self.elements() > 0
            && self.slices.is_multiple_of(self.split.chunks() as u64)
            && !matches!(self.split, Split::Listed(_))
    }
}
