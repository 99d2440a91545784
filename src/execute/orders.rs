use super::parcel::{Parcel, Spares};
use crate::schedule::{Buffer, Layout, Merge, Span};
use std::collections::BTreeMap;

/// In a history, the combination of the two operands before it.
pub const COMBINE: u32 = u32::MAX;

/// One participant's buffers under `concat`: the ranks in each chunk and their bracketing, in postfix.
///
/// All elements of a chunk share one history, so it is kept once.
pub struct Orders {
    layout: Layout,
    /// What an untouched chunk of the data buffer holds.
    input: Vec<u32>,
    chunks: BTreeMap<(Buffer, usize), Vec<u32>>,
}

impl Orders {
    /// The buffers of `rank`; a helper has no input.
    pub fn new(layout: Layout, rank: Option<usize>) -> Self {
        Self {
            layout,
            input: rank.map(|rank| rank as u32).into_iter().collect(),
            chunks: BTreeMap::new(),
        }
    }

    /// The ranks in a chunk, in the order combined.
    pub fn ranks_in(&self, buffer: Buffer, chunk: usize) -> impl Iterator<Item = u32> {
        self.history(buffer, chunk).iter().copied().filter(|&word| word != COMBINE)
    }

    pub fn history(&self, buffer: Buffer, chunk: usize) -> &[u32] {
        match self.chunks.get(&(buffer, chunk)) {
            Some(ranks) => ranks,
            None if buffer == Buffer::DATA => &self.input,
            None => &[],
        }
    }

    fn filled(&self, span: &Span) -> Vec<usize> {
        span.iter().filter(|&chunk| !self.layout.range(&(chunk..chunk + 1)).is_empty()).collect()
    }

    /// Packs the number of chunks, and then each as its length and its history.
    pub fn read(&self, span: &Span, spares: &mut Spares) -> Box<dyn Parcel> {
        let mut words = vec![0];
        for chunk in self.filled(span) {
            let ranks = self.history(span.buffer, chunk);
            words.push(ranks.len() as u32);
            words.extend(ranks);
        }
        words[0] = self.filled(span).len() as u32;
        let mut parcel = spares.take(size_of_val(&words[..]));
        parcel.write(0, bytemuck::cast_slice(&words));
        parcel
    }

    pub fn write(&mut self, span: &Span, merge: Merge, parcel: &dyn Parcel) {
        let mut offset = 0;
        let mut take = |count: usize| {
            let mut words = vec![0u32; count];
            parcel.read(offset, bytemuck::cast_slice_mut(&mut words));
            offset += size_of_val(&words[..]);
            words
        };
        // A flawed schedule can send as many bytes in fewer chunks.
        let chunks = take(1)[0] as usize;
        for chunk in self.filled(span).into_iter().take(chunks) {
            let length = take(1)[0] as usize;
            let (own, incoming) = (self.history(span.buffer, chunk), take(length));
            let merged = match merge {
                Merge::Overwrite => incoming,
                Merge::Append => [own, &incoming, &[COMBINE]].concat(),
                Merge::Prepend => [&incoming, own, &[COMBINE]].concat(),
            };
            self.chunks.insert((span.buffer, chunk), merged);
        }
    }
}
