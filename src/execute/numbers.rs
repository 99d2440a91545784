use super::payload::{Payload, PayloadPool, TILE_BYTES};
use crate::data::{Block, Dtype, Op, combine};
use crate::schedule::{Buffer, Layout, Merge, Span};
use std::ops::Range;

/// One participant's buffers of numbers.
///
/// Rings and chains send on what they have just received. Then the payload that came in goes out
/// again, which spares a pass over memory.
pub struct Numbers {
    dtype: Dtype,
    op: Op,
    layout: Layout,
    buffers: Vec<Block>,
    tile: Block,
    /// The span written last, and a payload with the same bytes if there is one.
    latest: Option<(Span, Option<Box<dyn Payload>>)>,
    /// Whether the last send was of the span written last, and so the next probably is.
    is_relaying: bool,
}

impl Numbers {
    pub fn new(dtype: Dtype, op: Op, layout: Layout) -> Self {
        let tile = Block::zeroed(TILE_BYTES.min(layout.bytes() as usize));
        Self { dtype, op, layout, buffers: Vec::new(), tile, latest: None, is_relaying: false }
    }

    /// A buffer, which takes memory only from its first use.
    fn buffer(&mut self, Buffer(index): Buffer) -> &mut Block {
        if self.buffers.len() <= index {
            self.buffers.resize_with(index + 1, || Block::zeroed(self.layout.bytes() as usize));
        }
        &mut self.buffers[index]
    }

    pub fn data(&self) -> &Block {
        &self.buffers[Buffer::DATA.0]
    }

    /// The data buffer, to change outside the schedule.
    pub fn data_mut(&mut self, pool: &mut PayloadPool) -> &mut Block {
        self.forget_latest(pool);
        self.buffer(Buffer::DATA)
    }

    fn forget_latest(&mut self, pool: &mut PayloadPool) {
        if let Some((_, Some(payload))) = self.latest.take() {
            pool.put(payload);
        }
    }

    fn bytes_of(&self, chunks: &Range<usize>) -> Range<usize> {
        let (Range { start, end }, size) = (self.layout.range(chunks), self.dtype.bytes());
        start as usize * size..end as usize * size
    }

    pub fn read(&mut self, span: &Span, pool: &mut PayloadPool) -> Box<dyn Payload> {
        let relayed = self.latest.as_mut().filter(|(latest, _)| latest == span);
        self.is_relaying = relayed.is_some();
        if let Some(payload) = relayed.and_then(|(_, payload)| payload.take()) {
            return payload;
        }
        self.forget_latest(pool);
        let mut payload = pool.take(self.layout.bytes_in(span) as usize);
        span.pieces().fold(0, |offset, (buffer, chunks)| {
            let bytes = self.bytes_of(chunks);
            payload.write(offset, &self.buffer(buffer)[bytes.clone()]);
            offset + bytes.len()
        });
        payload
    }

    pub fn write(
        &mut self,
        span: &Span,
        merge: Merge,
        mut payload: Box<dyn Payload>,
        pool: &mut PayloadPool,
    ) {
        self.forget_latest(pool);
        let mut offset = 0;
        for (buffer, chunks) in span.pieces() {
            self.buffer(buffer);
            let bytes = self.bytes_of(chunks);
            let piece = if merge == Merge::Overwrite { usize::MAX } else { TILE_BYTES };
            for own in self.buffers[buffer.0][bytes].chunks_mut(piece) {
                if merge == Merge::Overwrite {
                    payload.read(offset, own);
                } else {
                    combine(
                        self.dtype,
                        self.op,
                        own,
                        payload.peek(offset, &mut self.tile[..own.len()]),
                    );
                    if self.is_relaying {
                        payload.write(offset, own);
                    }
                }
                offset += own.len();
            }
        }
        let mut mirror = Some(payload);
        if let Some(stale) = mirror.take_if(|_| merge != Merge::Overwrite && !self.is_relaying) {
            pool.put(stale);
        }
        self.latest = Some((span.clone(), mirror));
    }

    /// The first few elements of a chunk, as text.
    pub fn first_values(&mut self, buffer: Buffer, chunk: usize, most: usize) -> Vec<String> {
        let (Range { start, end }, dtype) = (self.bytes_of(&(chunk..chunk + 1)), self.dtype);
        dtype.texts(&self.buffer(buffer)[start..end.min(start + most * dtype.bytes())])
    }
}
