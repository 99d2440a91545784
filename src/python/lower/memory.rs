//! Puts one rank's values into buffers. What the rank builds up stays in the data buffer, where the stage shows it.

use super::values::Values;
use crate::schedule::{Buffer, Merge};

/// An element of a buffer.
pub type Place = (Buffer, usize);

/// The buffer that nothing writes to. It gets its number last.
pub const UNWRITTEN: Buffer = Buffer(usize::MAX);

/// How many earlier writes an element's is tried against, to become part of one.
const LOOK_BACK: usize = 32;

pub enum Origin {
    Message(usize),
    Local(Vec<Place>),
}

/// A write of the schedule, by element.
pub struct Write {
    pub origin: Origin,
    pub places: Vec<Place>,
    pub merge: Merge,
    pub line: Option<usize>,
}

pub struct Memory {
    values: Values,
    /// The buffer of each value that has been made.
    buffers: Vec<Option<Buffer>>,
    /// For each element, the value that each buffer was last given.
    slots: Vec<Vec<Option<usize>>>,
    /// The writes of the step that is open.
    writes: Vec<Write>,
    /// The writes of the steps before it.
    earlier: usize,
    /// For each element, how many writes there were once it was last touched.
    touched: Vec<usize>,
}

impl Memory {
    pub fn new(values: Values, count: usize) -> Self {
        let mut buffers = vec![None; values.all.len()];
        buffers[..count].fill(Some(Buffer::DATA));
        let slots = (0..count).map(|input| vec![Some(input)]).collect();
        Self { values, buffers, slots, writes: Vec::new(), earlier: 0, touched: vec![0; count] }
    }

    pub fn has_writes(&self) -> bool {
        !self.writes.is_empty()
    }

    /// Ends the open step, and gives its writes.
    pub fn take_writes(&mut self) -> Vec<Write> {
        self.earlier += self.writes.len();
        std::mem::take(&mut self.writes)
    }

    /// Where a value is, for one of its uses.
    pub fn read(&mut self, value: usize) -> Place {
        self.values.all[value].uses -= 1;
        self.place(value)
    }

    /// Receives the values of the event `at`.
    pub fn receive(&mut self, at: usize, message: usize, length: usize, line: usize) {
        let arriving = self.values.firsts[at]..self.values.firsts[at] + length;
        let (places, merge, line) = match self.sums_of(arriving.clone(), at) {
            Some((sums, merge)) => {
                let line = sums.first().and_then(|&(sum, _)| self.values.all[sum].line);
                arriving.for_each(|value| self.values.all[value].uses -= 1);
                let target = |(sum, own): (usize, usize)| {
                    self.values.all[own].uses -= 1;
                    self.take_over(sum, own)
                };
                (sums.into_iter().map(target).collect(), merge, line)
            }
            None => (self.store(arriving), Merge::Overwrite, Some(line)),
        };
        self.push(Write { origin: Origin::Message(message), places, merge, line });
    }

    /// Receives a message whose values are never looked at.
    pub fn discard(&mut self, message: usize, elements: &[usize], line: usize) {
        let buffer = self.free_buffer(elements, Buffer::SCRATCH);
        let places = elements.iter().map(|&element| (buffer, element)).collect();
        self.push(Write {
            origin: Origin::Message(message),
            places,
            merge: Merge::Overwrite,
            line: Some(line),
        });
    }

    /// Makes the combinations that are due once so many events have happened.
    pub fn combine_due(&mut self, happened: usize) {
        for sum in std::mem::take(&mut self.values.due[happened]) {
            if self.buffers[sum].is_none() {
                self.combine(sum);
            }
            self.settle(sum);
        }
    }

    /// Moves the values of the event `at` that are part of the result into the data buffer, where there is room.
    pub fn settle_received(&mut self, at: usize, length: usize) {
        let first = self.values.firsts[at];
        (first..first + length).for_each(|value| self.settle(value));
    }

    /// Puts the result into the data buffer.
    pub fn finish(&mut self, output: &[Option<usize>]) {
        let mut copies = Vec::new();
        for (element, held) in output.iter().enumerate() {
            let (mut from, line) = held.map_or(((UNWRITTEN, element), None), |held| {
                (self.place(held), self.values.all[held].line)
            });
            if from.1 != element {
                // By way of a free buffer, since elements may trade places.
                let staged = (self.free_buffer(&[element], Buffer::SCRATCH), element);
                self.local(from, staged, Merge::Overwrite, line);
                from = staged;
            }
            copies.extend((from.0 != Buffer::DATA).then_some((from, line)));
        }
        for (from, line) in copies {
            self.local(from, (Buffer::DATA, from.1), Merge::Overwrite, line);
        }
    }

    fn place(&self, value: usize) -> Place {
        (self.buffers[value].unwrap_or(UNWRITTEN), self.values.all[value].element)
    }

    fn is_free(&self, (Buffer(buffer), element): Place) -> bool {
        let held = self.slots[element].get(buffer).copied().flatten();
        held.is_none_or(|held| self.values.all[held].uses == 0)
    }

    /// The first buffer from `least` on that is free at all of some elements.
    fn free_buffer(&self, elements: &[usize], least: Buffer) -> Buffer {
        let is_free =
            |&buffer: &Buffer| elements.iter().all(|&element| self.is_free((buffer, element)));
        (least.0..usize::MAX).map(Buffer).find(is_free).unwrap_or(least)
    }

    fn put(&mut self, value: usize, buffer: Buffer) -> Place {
        let element = self.values.all[value].element;
        let slots = &mut self.slots[element];
        slots.resize(slots.len().max(buffer.0 + 1), None);
        if let Some(Buffer(before)) = self.buffers[value].replace(buffer) {
            slots[before] = None;
        }
        slots[buffer.0] = Some(value);
        (buffer, element)
    }

    /// Finds room for arriving values: one buffer for all, and a further one each time that an element comes again.
    fn store(&mut self, arriving: std::ops::Range<usize>) -> Vec<Place> {
        let mut by_element: Vec<_> =
            arriving.clone().map(|value| (self.values.all[value].element, value)).collect();
        by_element.sort_unstable();
        let mut layers: Vec<Vec<(usize, usize)>> = Vec::new();
        for same in by_element.chunk_by(|one, other| one.0 == other.0) {
            layers.resize(layers.len().max(same.len()), Vec::new());
            layers.iter_mut().zip(same).for_each(|(layer, &each)| layer.push(each));
        }
        for layer in layers {
            let is_needed = layer.iter().any(|&(_, value)| self.values.all[value].uses > 0);
            let elements: Vec<_> = layer.iter().map(|&(element, _)| element).collect();
            let buffer =
                self.free_buffer(&elements, if is_needed { Buffer::DATA } else { Buffer::SCRATCH });
            for (_, value) in layer {
                self.put(value, buffer);
            }
        }
        arriving.map(|value| self.place(value)).collect()
    }

    /// `(sum, own value)` for each arriving value, if a receive that combines is all that becomes of them.
    fn sums_of(
        &self,
        arriving: std::ops::Range<usize>,
        at: usize,
    ) -> Option<(Vec<(usize, usize)>, Merge)> {
        let (all, mut sums, mut merge) = (&self.values.all, vec![None; arriving.len()], None);
        for &sum in &self.values.due[at + 1] {
            let (own, incoming, order) = match all[sum].operands? {
                [Some(own), Some(incoming)] if arriving.contains(&incoming) => {
                    (own, incoming, Merge::Append)
                }
                [Some(incoming), Some(own)] if arriving.contains(&incoming) => {
                    (own, incoming, Merge::Prepend)
                }
                _ => continue,
            };
            let is_in_place = all[own].element == all[sum].element
                && (self.buffers[own]? == Buffer::DATA || all[own].uses == 1);
            (is_in_place && all[incoming].uses == 1 && *merge.get_or_insert(order) == order)
                .then_some(())?;
            sums[incoming - arriving.start] = Some((sum, own));
        }
        let sums: Vec<_> = sums.into_iter().collect::<Option<_>>()?;
        let mut owns: Vec<_> = sums.iter().map(|&(_, own)| own).collect();
        owns.sort_unstable();
        owns.windows(2).all(|pair| pair[0] != pair[1]).then_some((sums, merge?))
    }

    /// Gives a sum the place of one of its operands, which is first copied aside if it is still needed.
    fn take_over(&mut self, sum: usize, own: usize) -> Place {
        let place = self.place(own);
        if self.values.all[own].uses > 0 {
            let aside = self.put(own, self.free_buffer(&[place.1], Buffer::SCRATCH));
            self.local(place, aside, Merge::Overwrite, self.values.all[sum].line);
        }
        self.put(sum, place.0)
    }

    fn combine(&mut self, sum: usize) {
        let value = &self.values.all[sum];
        let (element, line, operands) =
            (value.element, value.line, value.operands.unwrap_or_default());
        let rank_of = |side: &usize| {
            let own = operands[*side].filter(|&own| self.values.all[own].element == element);
            own.map(|own| (self.buffers[own] == Some(Buffer::DATA), self.values.all[own].uses == 1))
        };
        let side = [1, 0].into_iter().max_by_key(rank_of).unwrap_or(0);
        let (Some(own), Some((is_data, is_last))) = (operands[side], rank_of(&side)) else {
            return;
        };
        // The other operand stays in use until it has been read, so that nothing is copied over it.
        self.values.all[own].uses -= 1;
        let target = if is_data || is_last {
            self.take_over(sum, own)
        } else {
            let target = self.put(sum, self.free_buffer(&[element], Buffer::DATA));
            self.local(self.place(own), target, Merge::Overwrite, line);
            target
        };
        let source = operands[1 - side].map_or((UNWRITTEN, element), |other| self.read(other));
        self.local(source, target, [Merge::Append, Merge::Prepend][side], line);
    }

    fn settle(&mut self, value: usize) {
        let from @ (buffer, element) = self.place(value);
        if self.values.in_output[value] == Some(element)
            && buffer != Buffer::DATA
            && self.is_free((Buffer::DATA, element))
        {
            let to = self.put(value, Buffer::DATA);
            self.local(from, to, Merge::Overwrite, self.values.all[value].line);
        }
    }

    fn push(&mut self, write: Write) {
        let done = self.earlier + self.writes.len() + 1;
        write.places.iter().for_each(|&(_, element)| self.touched[element] = done);
        self.writes.push(write);
    }

    /// Copies or combines one element, as part of a like write of the step if nothing since has touched it.
    fn local(&mut self, from: Place, to: Place, merge: Merge, line: Option<usize>) {
        let first = self.touched[from.1].max(self.touched[to.1]).saturating_sub(self.earlier);
        let is_like = |write: &Write| {
            matches!(&write.origin, Origin::Local(sources) if sources[0].0 == from.0)
                && (write.places[0].0, write.merge, write.line) == (to.0, merge, line)
        };
        let like = self.writes[first..].iter().take(LOOK_BACK).position(is_like);
        let index = like.map_or(self.writes.len(), |offset| first + offset);
        if like.is_none() {
            self.writes.push(Write {
                origin: Origin::Local(Vec::new()),
                places: Vec::new(),
                merge,
                line,
            });
        }
        let write = &mut self.writes[index];
        write.places.push(to);
        if let Origin::Local(sources) = &mut write.origin {
            sources.push(from);
        }
        (self.touched[from.1], self.touched[to.1]) =
            (self.earlier + index + 1, self.earlier + index + 1);
    }
}
