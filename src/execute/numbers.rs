use super::parcel::{Parcel, Spares, TILE_BYTES};
use crate::data::{Block, Dtype, Op, combine};
use crate::schedule::{Buffer, Layout, Merge, Span};
use std::ops::Range;

/// One participant's buffers of numbers.
pub struct Numbers {
    dtype: Dtype,
    op: Op,
    layout: Layout,
    buffers: Vec<Block>,
    tile: Block,
}

impl Numbers {
    pub fn new(dtype: Dtype, op: Op, layout: Layout) -> Self {
        let tile = Block::zeroed(TILE_BYTES.min(layout.bytes() as usize));
        Self { dtype, op, layout, buffers: Vec::new(), tile }
    }

    /// A buffer, which takes memory only from its first use.
    pub fn buffer(&mut self, Buffer(index): Buffer) -> &mut Block {
        if self.buffers.len() <= index {
            self.buffers.resize_with(index + 1, || Block::zeroed(self.layout.bytes() as usize));
        }
        &mut self.buffers[index]
    }

    pub fn data(&self) -> &Block {
        &self.buffers[Buffer::DATA.0]
    }

    fn bytes_of(&self, chunks: &Range<usize>) -> Range<usize> {
        let (Range { start, end }, size) = (self.layout.range(chunks), self.dtype.bytes());
        start as usize * size..end as usize * size
    }

    pub fn read(&mut self, span: &Span, spares: &mut Spares) -> Box<dyn Parcel> {
        let mut parcel = spares.take(self.layout.bytes_in(span) as usize);
        span.ranges.iter().fold(0, |offset, chunks| {
            let bytes = self.bytes_of(chunks);
            parcel.write(offset, &self.buffer(span.buffer)[bytes.clone()]);
            offset + bytes.len()
        });
        parcel
    }

    pub fn write(&mut self, span: &Span, merge: Merge, parcel: &dyn Parcel) {
        self.buffer(span.buffer);
        span.ranges.iter().fold(0, |offset, chunks| {
            let bytes = self.bytes_of(chunks);
            let (own, end) =
                (&mut self.buffers[span.buffer.0][bytes.clone()], offset + bytes.len());
            if merge == Merge::Overwrite {
                parcel.read(offset, own);
            } else if let Some(incoming) = parcel.in_place() {
                combine(self.dtype, self.op, own, &incoming[offset..end]);
            } else {
                for (index, own) in own.chunks_mut(TILE_BYTES).enumerate() {
                    let tile = &mut self.tile[..own.len()];
                    parcel.read(offset + index * TILE_BYTES, tile);
                    combine(self.dtype, self.op, own, tile);
                }
            }
            end
        });
    }

    /// The first few elements of a chunk, as text.
    pub fn first_values(&mut self, buffer: Buffer, chunk: usize, most: usize) -> Vec<String> {
        let (Range { start, end }, dtype) = (self.bytes_of(&(chunk..chunk + 1)), self.dtype);
        dtype.texts(&self.buffer(buffer)[start..end.min(start + most * dtype.bytes())])
    }
}
