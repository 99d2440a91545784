use super::numbers::Numbers;
use super::orders::Orders;
use super::parcel::{NewParcel, Parcel, Spares};
use super::{Glimpse, Job, Memory};
use crate::data::{Block, Element, Op, divide, with_element};
use crate::schedule::{Buffer, Merge, Span};
use std::borrow::Cow;
use std::mem::take;

/// The most elements of one chunk that a log shows.
const GLIMPSED: usize = 8;

/// What one participant holds while a scenario runs.
pub struct Values {
    contents: Contents,
    spares: Spares,
}

enum Contents {
    Numbers(Numbers),
    Orders(Orders),
}

impl Values {
    /// A participant's buffers, holding its input.
    pub fn new(job: &Job, participant: usize, new_parcel: NewParcel) -> Self {
        let contents = Contents::Numbers(Numbers::new(
            job.scenario.dtype,
            job.scenario.op,
            job.layout.clone(),
        ));
        let mut values = Self { contents, spares: Spares::new(new_parcel) };
        values.load(job, participant);
        values
    }

    /// Puts the input back. Buffers and parcels are kept, so that a repeat allocates nothing.
    pub fn load(&mut self, job: &Job, participant: usize) {
        let rank = Some(participant).filter(|&rank| rank < job.scenario.ranks);
        match &mut self.contents {
            Contents::Numbers(numbers) if job.scenario.op != Op::Concat => {
                let data = numbers.data_mut(&mut self.spares);
                let Some(rank) = rank else { return };
                job.inputs.fill(job.scenario.dtype, rank, 0, data);
                if let Some((shape, axis)) = job.cut() {
                    *data = shape.axis_to_front(axis, take(data));
                }
            }
            contents => *contents = Contents::Orders(Orders::new(job.layout.clone(), rank)),
        }
    }

    /// Turns what the schedule left on `rank` into its result.
    pub fn finish(&mut self, job: &Job, rank: usize) {
        let Contents::Numbers(numbers) = &mut self.contents else { return };
        let (data, dtype) = (numbers.data_mut(&mut self.spares), job.scenario.dtype);
        if job.scenario.op == Op::Mean {
            divide(dtype, data, job.sources(rank).len() as f64);
        }
        if let Some((shape, axis)) = job.cut() {
            *data = shape.axis_back(axis, take(data));
        }
    }

    /// After the last repeat: frees the parcels, and gives all NaNs one bit pattern so that results
    /// can be compared byte for byte.
    pub fn settle(&mut self, job: &Job) {
        if let Contents::Numbers(numbers) = &mut self.contents {
            with_element!(job.scenario.dtype, T => {
                let elements = bytemuck::cast_slice_mut::<u8, T>(numbers.data_mut(&mut self.spares));
                elements.iter_mut().for_each(|element| *element = element.canonical()); });
        }
        self.spares.clear();
    }

    /// The result: its elements, or under `concat` one line of text for each.
    pub fn output(&self, job: &Job) -> Cow<'_, [u8]> {
        match &self.contents {
            Contents::Numbers(numbers) => Cow::Borrowed(numbers.data()),
            Contents::Orders(orders) => Cow::Owned(lines(orders, job).into_bytes()),
        }
    }
}

fn lines(orders: &Orders, job: &Job) -> String {
    let mut chunk_of = Block::zeroed(job.layout.elements() as usize * size_of::<u32>());
    let mut texts = Vec::new();
    for chunk in 0..job.layout.split.chunks() {
        let elements = job.layout.range(&(chunk..chunk + 1));
        bytemuck::cast_slice_mut(&mut chunk_of)[elements.start as usize..elements.end as usize]
            .fill(chunk as u32);
        let ranks: Vec<_> =
            orders.ranks_in(Buffer::DATA, chunk).iter().map(u32::to_string).collect();
        texts.push(ranks.join(" ") + "\n");
    }
    if let Some((shape, axis)) = job.cut() {
        chunk_of = shape.axis_back(axis, chunk_of);
    }
    bytemuck::cast_slice::<u8, u32>(&chunk_of)
        .iter()
        .map(|&chunk| texts[chunk as usize].as_str())
        .collect()
}

impl Memory for Values {
    type Payload = Box<dyn Parcel>;

    fn read(&mut self, span: &Span) -> Self::Payload {
        match &mut self.contents {
            Contents::Numbers(numbers) => numbers.read(span, &mut self.spares),
            Contents::Orders(orders) => orders.read(span, &mut self.spares),
        }
    }

    fn write(&mut self, span: &Span, merge: Merge, parcel: Self::Payload) {
        match &mut self.contents {
            Contents::Numbers(numbers) => numbers.write(span, merge, parcel, &mut self.spares),
            Contents::Orders(orders) => {
                orders.write(span, merge, &*parcel);
                self.spares.put(parcel);
            }
        }
    }

    fn glimpse(&mut self, buffer: Buffer, chunk: usize) -> Glimpse {
        match &mut self.contents {
            Contents::Numbers(numbers) => {
                Glimpse::Values(numbers.first_values(buffer, chunk, GLIMPSED))
            }
            Contents::Orders(orders) => Glimpse::Ranks(orders.ranks_in(buffer, chunk).to_vec()),
        }
    }
}
