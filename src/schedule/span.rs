use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::ops::Range;

/// One of a participant's vectors. All have the same chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Buffer(pub usize);

impl Buffer {
    /// Holds the input at the start and the output at the end.
    pub const DATA: Self = Self(0);
    /// The first of the working buffers, which start empty.
    pub const SCRATCH: Self = Self(1);
}

/// Ranges of chunks in one buffer, in the order in which a message carries them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The buffer that the chunks are in.
    pub buffer: Buffer,
    /// The chunks.
    pub ranges: SmallVec<[Range<usize>; 1]>,
}

impl Span {
    /// One chunk of the data buffer.
    pub fn chunk(chunk: usize) -> Self {
        Self::chunks(chunk..chunk + 1)
    }

    /// Consecutive chunks of the data buffer.
    #[inline(always)]
    pub fn chunks(range: Range<usize>) -> Self {
        Self { buffer: Buffer::DATA, ranges: SmallVec::from_buf([range]) }
    }

    /// `count` chunks from `first`, going round to 0 after the last of `chunks`.
    pub fn wrapping(first: usize, count: usize, chunks: usize) -> Self {
        let (start, end) = (first % chunks, first % chunks + count);
        let mut span = Self::chunks(start..end.min(chunks));
        span.ranges.extend((end > chunks).then(|| 0..end - chunks));
        span
    }

    /// Some chunks of the data buffer, in this order.
    pub fn listed(chunks: impl IntoIterator<Item = usize>) -> Self {
        let mut ranges: SmallVec<[Range<usize>; 1]> = SmallVec::new();
        for chunk in chunks {
            match ranges.last_mut() {
                Some(last) if last.end == chunk => last.end += 1,
                _ => ranges.push(chunk..chunk + 1),
            }
        }
        Self { buffer: Buffer::DATA, ranges }
    }

    /// The whole of a vector that is not cut.
    pub fn whole() -> Self {
        Self::chunk(0)
    }

    /// The same chunks of another buffer.
    #[must_use]
    pub fn of(self, buffer: Buffer) -> Self {
        Self { buffer, ..self }
    }

    /// Every chunk, in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.ranges.iter().flat_map(Range::clone)
    }
}
