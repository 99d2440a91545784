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
    /// What else there is to the message, which is the same at both its ends but for the buffers.
    pub framing: Option<Box<Framing>>,
}

/// What a traced program's message has besides chunks of one buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Framing {
    /// The buffer of each range, where they differ or the message carries a chunk several times.
    pub buffers: Vec<Buffer>,
    /// What travels with the chunks.
    pub overhead: Overhead,
    /// When its send ends.
    pub mode: SendMode,
}

/// The part of a message that holds no data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overhead {
    /// Elements that grow with the vector, counted as the lengths of [`super::Split::Listed`] are.
    pub padding: u32,
    /// Bytes that do not.
    pub header: u32,
}

/// MPI's modes of a send.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SendMode {
    /// It waits for its receive if it is above the eager limit.
    #[default]
    Standard,
    /// It never does.
    Buffered,
    /// It always does.
    Synchronous,
}

impl SendMode {
    /// Whether a send waits for its receive.
    #[inline(always)]
    pub fn waits(self, is_above_limit: bool) -> bool {
        self == Self::Synchronous || self == Self::Standard && is_above_limit
    }
}

impl Span {
    /// One chunk of the data buffer.
    pub fn chunk(chunk: usize) -> Self {
        Self::chunks(chunk..chunk + 1)
    }

    /// Consecutive chunks of the data buffer.
    #[inline(always)]
    pub fn chunks(range: Range<usize>) -> Self {
        Self { buffer: Buffer::DATA, ranges: SmallVec::from_buf([range]), framing: None }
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
        let mut span = Self { buffer: Buffer::DATA, ranges: SmallVec::new(), framing: None };
        for chunk in chunks {
            span.push(chunk..chunk + 1);
        }
        span
    }

    /// Adds chunks at its end.
    #[inline(always)]
    pub(super) fn push(&mut self, chunks: Range<usize>) {
        match self.ranges.last_mut() {
            Some(last) if last.end == chunks.start => last.end = chunks.end,
            _ => self.ranges.push(chunks),
        }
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

    /// Some chunks, each in a buffer of its own choosing, in this order.
    pub fn gathered(places: impl IntoIterator<Item = (Buffer, usize)>) -> Self {
        let (mut span, mut buffers) = (Self::listed([]), Vec::new());
        for (buffer, chunk) in places {
            match span.ranges.last_mut() {
                Some(last) if last.end == chunk && buffers.last() == Some(&buffer) => last.end += 1,
                _ => {
                    span.ranges.push(chunk..chunk + 1);
                    buffers.push(buffer);
                }
            }
        }
        span.buffer = buffers.first().copied().unwrap_or(Buffer::DATA);
        let repeats = || {
            let mut sorted = span.ranges.to_vec();
            sorted.sort_unstable_by_key(|range| range.start);
            sorted.windows(2).any(|pair| pair[0].end > pair[1].start)
        };
        if buffers.iter().any(|&buffer| buffer != span.buffer) || repeats() {
            span.framing = Some(Box::new(Framing { buffers, ..Framing::default() }));
        }
        span
    }

    /// The same chunks as a message with an overhead and a mode.
    #[must_use]
    pub fn framed(mut self, overhead: Overhead, mode: SendMode) -> Self {
        let buffers = self.framing.map(|framing| framing.buffers).unwrap_or_default();
        let framing = Framing { buffers, overhead, mode };
        self.framing = (framing != Framing::default()).then(|| Box::new(framing));
        self
    }

    /// What travels with its chunks.
    pub fn overhead(&self) -> Overhead {
        self.framing.as_ref().map_or(Overhead::default(), |framing| framing.overhead)
    }

    /// When its send ends.
    #[inline(always)]
    pub fn mode(&self) -> SendMode {
        self.framing.as_ref().map_or(SendMode::Standard, |framing| framing.mode)
    }

    /// Whether it names a buffer for each range.
    pub fn is_scattered(&self) -> bool {
        self.framing.as_ref().is_some_and(|framing| !framing.buffers.is_empty())
    }

    /// Every range with its buffer, in order.
    pub fn pieces(&self) -> impl Iterator<Item = (Buffer, &Range<usize>)> + '_ {
        let buffers = self.framing.as_ref().map_or(&[][..], |framing| &framing.buffers);
        let buffer = move |at: usize| buffers.get(at).copied().unwrap_or(self.buffer);
        self.ranges.iter().enumerate().map(move |(at, range)| (buffer(at), range))
    }

    /// Every chunk with its buffer, in order.
    pub fn places(&self) -> Vec<(Buffer, usize)> {
        let mut places = Vec::new();
        for (buffer, range) in self.pieces() {
            places.extend(range.clone().map(|chunk| (buffer, chunk)));
        }
        places
    }

    /// Every chunk, in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.ranges.iter().flat_map(Range::clone)
    }
}
