use super::history::ReductionHistory;
use super::numbers::Numbers;
use super::payload::{NewPayload, Payload, PayloadPool};
use super::relay::relays;
use super::{ChunkPreview, Job, Memory};
use crate::base::words::listed;
use crate::data::{Element, with_element};
use crate::schedule::{Buffer, Merge, Span, Step};
use std::borrow::Cow;
use std::mem::take;

/// The most elements of one chunk that a log shows.
const GLIMPSED: usize = 8;

/// What one participant holds while a scenario runs.
pub struct Values {
    contents: Contents,
    pool: PayloadPool,
}

enum Contents {
    Numbers(Numbers),
    ReductionHistory(ReductionHistory),
}

impl Values {
    /// A participant's buffers, holding its input: numbers, or if `is_symbolic` its rank.
    /// If it is `logged`, every write is stored, so that it can be looked at.
    pub fn new(
        job: &Job,
        participant: usize,
        [is_symbolic, logged]: [bool; 2],
        new_payload: NewPayload,
    ) -> Self {
        let (layout, setup) = (job.layout.clone(), &job.setup);
        let contents = match is_symbolic {
            true => Contents::ReductionHistory(ReductionHistory::new(job, None)),
            false => {
                let relays = if logged { Vec::new() } else { relays(job, participant) };
                Contents::Numbers(Numbers::new(setup.dtype, setup.op, layout, relays))
            }
        };
        let mut values = Self { contents, pool: PayloadPool::new(new_payload) };
        values.load(job, participant);
        values
    }

    /// Puts the input back. Buffers and payloads are kept, so that a repeat allocates nothing.
    pub fn load(&mut self, job: &Job, participant: usize) {
        let rank = Some(participant).filter(|&rank| rank < job.setup.ranks);
        match &mut self.contents {
            Contents::ReductionHistory(orders) => *orders = ReductionHistory::new(job, rank),
            Contents::Numbers(numbers) => {
                let data = numbers.data_mut();
                let Some(rank) = rank else { return };
                job.inputs.fill(job.setup.dtype, rank, 0, data);
                job.divide_before(rank, data);
                if let Some((shape, axis)) = job.cut() {
                    *data = shape.axis_to_front(axis, take(data));
                }
            }
        }
    }

    /// Turns what the schedule left on `rank` into its result.
    pub fn finish(&mut self, job: &Job, rank: usize) {
        let Contents::Numbers(numbers) = &mut self.contents else { return };
        let data = numbers.data_mut();
        job.divide_after(rank, data);
        if let Some((shape, axis)) = job.cut() {
            *data = shape.axis_back(axis, take(data));
        }
    }

    /// After the last repeat: frees the payloads, and gives all NaNs one bit pattern so that results
    /// can be compared byte for byte.
    pub fn settle(&mut self, job: &Job) {
        if let Contents::Numbers(numbers) = &mut self.contents {
            with_element!(job.setup.dtype, T => {
                let elements = bytemuck::cast_slice_mut::<u8, T>(numbers.data_mut());
                elements.iter_mut().for_each(|element| *element = element.canonical()); });
        }
        self.pool.clear();
    }

    /// The result of `rank`: its elements, or under `concat` one line of text for each.
    pub fn output(&self, job: &Job, rank: usize) -> Cow<'_, [u8]> {
        let (elements, size) = (job.output_range(rank), job.setup.dtype.bytes());
        match &self.contents {
            Contents::Numbers(numbers) => {
                Cow::Borrowed(&numbers.data()[elements.start * size..elements.end * size])
            }
            Contents::ReductionHistory(orders) => {
                let chunks = &job.chunk_of_each_element()[elements];
                let lines = chunks.chunk_by(u32::eq).map(|run| {
                    (listed(orders.ranks_in(Buffer::DATA, run[0] as usize)) + "\n")
                        .repeat(run.len())
                });
                Cow::Owned(lines.collect::<String>().into_bytes())
            }
        }
    }

    /// How a chunk of symbolic data came about, in postfix.
    pub(crate) fn history(&self, chunk: usize) -> Vec<u32> {
        match &self.contents {
            Contents::Numbers(_) => Vec::new(),
            Contents::ReductionHistory(orders) => orders.history(Buffer::DATA, chunk),
        }
    }
}

impl Memory for Values {
    type Payload = Box<dyn Payload>;

    fn read(&mut self, step: &Step, span: &Span) -> Self::Payload {
        match &mut self.contents {
            Contents::Numbers(numbers) => numbers.read(step, span, &mut self.pool),
            Contents::ReductionHistory(orders) => orders.read(span, &mut self.pool),
        }
    }

    fn write(&mut self, step: &Step, span: &Span, merge: Merge, payload: Self::Payload) {
        match &mut self.contents {
            Contents::Numbers(numbers) => numbers.write(step, span, merge, payload, &mut self.pool),
            Contents::ReductionHistory(orders) => {
                orders.write(span, merge, &*payload);
                self.pool.put(payload);
            }
        }
    }

    fn preview(&mut self, buffer: Buffer, chunk: usize) -> ChunkPreview {
        match &mut self.contents {
            Contents::Numbers(numbers) => {
                ChunkPreview::Values(numbers.first_values(buffer, chunk, GLIMPSED))
            }
            Contents::ReductionHistory(orders) => ChunkPreview::Ranks(
                orders.ranks_in(buffer, chunk).collect(),
                orders.origin_of(buffer, chunk),
            ),
        }
    }
}
