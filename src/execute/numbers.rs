use super::payload::{Payload, PayloadPool, TILE_BYTES};
use super::relay::{Relay, only_piece};
use crate::data::{Block, Dtype, Op, combine};
use crate::schedule::{Buffer, Layout, Merge, Span, Step};
use std::ops::Range;

/// One participant's buffers of numbers.
pub struct Numbers {
    dtype: Dtype,
    op: Op,
    layout: Layout,
    buffers: Vec<Block>,
    tile: Block,
    relays: Vec<Relay>,
    /// The payloads that are filled for the next step's sends, each with its relay.
    filled: Vec<(usize, Box<dyn Payload>)>,
}

impl Numbers {
    pub fn new(dtype: Dtype, op: Op, layout: Layout, relays: Vec<Relay>) -> Self {
        let tile = Block::zeroed(TILE_BYTES.min(layout.bytes() as usize));
        Self { dtype, op, layout, buffers: Vec::new(), tile, relays, filled: Vec::new() }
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
    pub fn data_mut(&mut self) -> &mut Block {
        self.filled.clear();
        self.buffer(Buffer::DATA)
    }

    fn bytes_of(&self, chunks: &Range<usize>) -> Range<usize> {
        let (Range { start, end }, size) = (self.layout.range(chunks), self.dtype.bytes());
        start as usize * size..end as usize * size
    }

    pub fn read(&mut self, step: &Step, span: &Span, pool: &mut PayloadPool) -> Box<dyn Payload> {
        let filled = self.filled.iter().position(|&(relay, _)| {
            let Relay { step: (lane, _), buffer, chunks, .. } = &self.relays[relay];
            *lane == step.lane && only_piece(span) == Some((*buffer, chunks))
        });
        if let Some(at) = filled {
            return self.filled.swap_remove(at).1;
        }
        let mut payload = pool.take(self.layout.bytes_in(span) as usize);
        span.pieces().fold(0, |offset, (buffer, chunks)| {
            let bytes = self.bytes_of(chunks);
            payload.write(offset, &self.buffer(buffer)[bytes.clone()]);
            offset + bytes.len()
        });
        payload
    }

    /// `span` is that of one of the step's writes.
    pub fn write(
        &mut self,
        step: &Step,
        span: &Span,
        merge: Merge,
        mut payload: Box<dyn Payload>,
        pool: &mut PayloadPool,
    ) {
        let place = (step.lane, step.tick);
        let relay = (self.relays.partition_point(|relay| relay.step < place)..self.relays.len())
            .take_while(|&at| self.relays[at].step == place)
            .find(|&at| std::ptr::eq(span, &step.writes[self.relays[at].write].span));
        let (relayed, is_kept) = match relay.map(|at| &self.relays[at]) {
            Some(relay) => (Some(self.bytes_of(&relay.chunks)), relay.is_kept),
            None => (None, true),
        };
        let mut offset = 0;
        for (buffer, chunks) in span.pieces() {
            self.buffer(buffer);
            let Range { start, end } = self.bytes_of(chunks);
            let sent = relayed.clone().unwrap_or(end..end);
            for (bytes, is_sent) in
                [(start..sent.start, false), (sent.clone(), true), (sent.end..end, false)]
            {
                let own = &mut self.buffers[buffer.0][bytes];
                let is_stored = is_kept || !is_sent;
                if merge != Merge::Overwrite {
                    for (index, own) in own.chunks_mut(TILE_BYTES).enumerate() {
                        let (at, tile) = (index * TILE_BYTES, &mut self.tile[..own.len()]);
                        let result = if is_stored {
                            combine(self.dtype, self.op, own, payload.peek(offset + at, tile));
                            own
                        } else {
                            payload.read(offset + at, tile);
                            combine(self.dtype, self.op, tile, own);
                            tile
                        };
                        // This only covers bytes of the payload that have been read.
                        if is_sent {
                            payload.write(at, result);
                        }
                    }
                } else if is_stored && !own.is_empty() {
                    payload.read(offset, own);
                }
                offset += own.len();
            }
        }
        match relay {
            Some(relay) => self.filled.push((relay, payload)),
            None => pool.put(payload),
        }
    }

    /// The first few elements of a chunk, as text.
    pub fn first_values(&mut self, buffer: Buffer, chunk: usize, most: usize) -> Vec<String> {
        let (Range { start, end }, dtype) = (self.bytes_of(&(chunk..chunk + 1)), self.dtype);
        dtype.texts(&self.buffer(buffer)[start..end.min(start + most * dtype.bytes())])
    }
}
