use super::Span;
use std::ops::Range;

/// A rule that cuts a vector of any length into a fixed number of chunks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Split {
    /// Lengths differ by at most one, the longer first: 5 into 4 gives 2, 1, 1, 1.
    Even(usize),
}

impl Split {
    /// One chunk.
    pub const WHOLE: Self = Self::Even(1);

    /// The number of chunks.
    pub fn chunks(&self) -> usize {
        match self {
            Self::Even(chunks) => *chunks,
        }
    }

    /// Where `chunk` starts in a vector of `length`; `length` for the chunk after the last.
    pub fn start(&self, length: u64, chunk: usize) -> u64 {
        match self {
            Self::Even(chunks) => {
                let (chunks, chunk) = (*chunks as u64, chunk as u64);
                chunk * (length / chunks) + chunk.min(length % chunks)
            }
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

    /// Bytes in a span.
    pub fn bytes_in(&self, span: &Span) -> u64 {
        self.elements_in(span) * self.element_bytes
    }

    /// Whether no chunk is empty.
    pub fn fills_every_chunk(&self) -> bool {
        self.slice_elements > 0 && self.slices >= self.split.chunks() as u64
    }

    /// Whether all chunks have one length, and it is not zero, as closed forms assume.
    pub fn is_uniform(&self) -> bool {
        self.elements() > 0 && self.slices.is_multiple_of(self.split.chunks() as u64)
    }
}
