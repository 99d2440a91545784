use super::Job;
use super::payload::{Payload, PayloadPool};
use crate::base::limits;
use crate::base::table::Map;
use crate::schedule::{Buffer, Layout, Merge, Span};

/// In a history, the combination of the two operands before it. Any other word is an input.
pub const COMBINE: u32 = u32::MAX;

/// An input's word has its rank in this many low bits, and as much of its chunk as fits above them.
const RANK_BITS: u32 = limits::RUN_RANKS.ilog2() + 1;
const CHUNK_MASK: usize = (1 << (31 - RANK_BITS)) - 1;

/// The rank of an input's word.
pub fn rank_of(word: u32) -> u32 {
    word & ((1 << RANK_BITS) - 1)
}

/// One participant's buffers under `concat`: the inputs in each chunk and their bracketing, in postfix.
///
/// All elements of a chunk share one history, so it is kept once.
pub struct ReductionHistory {
    layout: Layout,
    rank: Option<usize>,
    /// A history stops growing here. Only a wrong schedule gets so far, and it could double at each step.
    most_words: usize,
    /// The chunks that have been written.
    chunks: Map<Vec<u32>>,
}

fn key(buffer: Buffer, chunk: usize) -> u64 {
    (buffer.0 as u64) << 32 | chunk as u64
}

impl ReductionHistory {
    /// The buffers of `rank`; a helper has no input.
    pub fn new(job: &Job, rank: Option<usize>) -> Self {
        Self {
            layout: job.layout.clone(),
            rank,
            most_words: 16 * job.setup.ranks,
            chunks: Map::default(),
        }
    }

    pub fn history(&self, buffer: Buffer, chunk: usize) -> Vec<u32> {
        let input = self
            .rank
            .filter(|_| buffer == Buffer::DATA)
            .map(|rank| ((chunk & CHUNK_MASK) << RANK_BITS | rank) as u32);
        self.chunks.get(key(buffer, chunk)).cloned().unwrap_or_else(|| input.into_iter().collect())
    }

    fn inputs_in(&self, buffer: Buffer, chunk: usize) -> impl Iterator<Item = u32> {
        self.history(buffer, chunk).into_iter().filter(|&word| word != COMBINE)
    }

    /// The ranks in a chunk, in the order combined.
    pub fn ranks_in(&self, buffer: Buffer, chunk: usize) -> impl Iterator<Item = u32> {
        self.inputs_in(buffer, chunk).map(rank_of)
    }

    /// The chunk that all the inputs in a chunk started in, if they started in one.
    pub fn origin_of(&self, buffer: Buffer, chunk: usize) -> Option<usize> {
        let mut origins = self.inputs_in(buffer, chunk).map(|word| (word >> RANK_BITS) as usize);
        origins.next().filter(|&first| origins.all(|origin| origin == first))
    }

    fn filled(&self, span: &Span) -> Vec<(Buffer, usize)> {
        let mut places = span.places();
        places.retain(|&(_, chunk)| !self.layout.range(&(chunk..chunk + 1)).is_empty());
        places
    }

    /// Packs the number of chunks, and then each as its length and its history.
    pub fn read(&self, span: &Span, pool: &mut PayloadPool) -> Box<dyn Payload> {
        let mut words = vec![0];
        for (buffer, chunk) in self.filled(span) {
            let ranks = self.history(buffer, chunk);
            words.push(ranks.len() as u32);
            words.extend(ranks);
        }
        words[0] = self.filled(span).len() as u32;
        let mut payload = pool.take(size_of_val(&words[..]));
        payload.write(0, bytemuck::cast_slice(&words));
        payload
    }

    pub fn write(&mut self, span: &Span, merge: Merge, payload: &dyn Payload) {
        let mut offset = 0;
        let mut take = |count: usize| {
            let mut words = vec![0u32; count];
            payload.read(offset, bytemuck::cast_slice_mut(&mut words));
            offset += size_of_val(&words[..]);
            words
        };
        // A flawed schedule can send as many bytes in fewer chunks.
        let chunks = take(1)[0] as usize;
        for (buffer, chunk) in self.filled(span).into_iter().take(chunks) {
            let length = take(1)[0] as usize;
            let (own, incoming) = (self.history(buffer, chunk), take(length));
            let merged =
                match merge {
                    Merge::Overwrite => incoming,
                    _ if own.len() + incoming.len() > self.most_words => {
                        if own.len() < incoming.len() { incoming } else { own }
                    }
                    Merge::Append => [own, incoming, vec![COMBINE]].concat(),
                    Merge::Prepend => [incoming, own, vec![COMBINE]].concat(),
                };
            *self.chunks.entry(key(buffer, chunk), Vec::new) = merged;
        }
    }
}
