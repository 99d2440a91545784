use super::Problem;
use super::races::{Clock, RaceDetector};
use super::runs::Runs;
use super::suspects::suspects;
use super::value::{Corruption, Defect, Sum, Value};
use crate::data::Op;
use crate::execute::{Memory, Program};
use crate::schedule::{Buffer, Collective, Goal, Layout, Merge, Span, Step};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// What all participants of a proof have in common.
pub struct Shared {
    goal: Goal,
    layout: Layout,
    lanes: usize,
    op: Op,
    pub ids: Option<Rc<[String]>>,
    /// The participants that have to be watched for races.
    suspects: Vec<usize>,
    /// What [`Value::Finished`] stands for in each chunk.
    finished: RefCell<Runs<Option<Sum>>>,
}

impl Shared {
    pub fn new(program: Program, op: Op) -> Self {
        Self {
            op,
            ids: program.ids.map(Rc::from),
            goal: program.schedule.goal,
            layout: program.layout.clone(),
            lanes: program.schedule.lanes.len(),
            suspects: suspects(program),
            finished: RefCell::new(Runs::new(None)),
        }
    }

    /// A value written out, and the end of the chunks from `chunks.start` for which that holds.
    pub fn resolve(&self, value: &Value, chunks: Range<usize>) -> (Value, usize) {
        if *value != Value::Finished {
            return (value.clone(), chunks.end);
        }
        let finished = self.finished.borrow();
        let (sum, end) = finished.at(chunks.start, chunks.end);
        (sum.clone().map_or(Value::Unwritten, Value::Sum), end)
    }

    /// Abbreviates a value that is what every rank wants in these chunks, if it is like the first such.
    fn abbreviate(&self, value: Value, chunks: &Range<usize>) -> Value {
        let (goal, per_block) = (self.goal, self.layout.split.chunks() / self.goal.blocks());
        let is_same_for_all = goal.first_group.is_none() && goal.collective != Collective::Alltoall;
        let sources = goal.wanted(0, chunks.start / per_block).sources;
        let sum = match &value {
            Value::Sum(sum)
                if is_same_for_all && sum.shift == 0 && sum.contributors.len() == sources.len() =>
            {
                sum
            }
            _ => return value,
        };
        if !sum.contributors.contains(sources.start, goal.ranks)
            || sources != goal.wanted(0, (chunks.end - 1) / per_block).sources
        {
            return value;
        }
        let mut finished = self.finished.borrow_mut();
        let is_like =
            |first: &Sum| (first.bracketing, first.is_ordered) == (sum.bracketing, sum.is_ordered);
        if !finished.iter(chunks.clone()).all(|(_, first)| first.as_ref().is_none_or(is_like)) {
            return value;
        }
        finished.set(chunks.clone(), Some(sum.clone()));
        Value::Finished
    }

    /// The stretches of some ranges in which every chunk has elements.
    pub fn filled(&self, ranges: &[Range<usize>]) -> SmallVec<[Range<usize>; 1]> {
        if self.layout.fills_every_chunk() {
            return ranges.iter().filter(|range| !range.is_empty()).cloned().collect();
        }
        let has_elements = |chunk: &usize| !self.layout.range(&(*chunk..chunk + 1)).is_empty();
        Span::listed(ranges.iter().flat_map(Range::clone).filter(has_elements)).ranges
    }

    /// Those of a span, each with its buffer.
    fn filled_pieces(&self, span: &Span) -> SmallVec<[(Buffer, Range<usize>); 1]> {
        let mut pieces = SmallVec::new();
        for (buffer, range) in span.pieces() {
            pieces.extend(
                self.filled(std::slice::from_ref(range)).into_iter().map(|chunks| (buffer, chunks)),
            );
        }
        pieces
    }
}

/// One participant's buffers in a proof.
pub struct Symbols {
    id: usize,
    shared: Rc<Shared>,
    buffers: Vec<Runs<Value>>,
    detector: Option<RaceDetector>,
}

/// The runs of a message, each with the chunks that it came from.
pub struct SymbolicPayload {
    runs: SmallVec<[(Range<usize>, Value); 1]>,
    clock: Option<Clock>,
}

impl Symbols {
    pub fn new(id: usize, shared: &Rc<Shared>) -> Self {
        let (goal, mut data) = (shared.goal, Runs::new(Value::Unwritten));
        let (blocks, per_block) =
            (goal.input_blocks(id), shared.layout.split.chunks() / goal.blocks());
        if !blocks.is_empty() {
            let chunks = blocks.start * per_block..blocks.end * per_block;
            data.set(chunks.clone(), shared.abbreviate(Value::Sum(Sum::input(id)), &chunks));
        }
        let detector = (!shared.suspects.is_empty())
            .then(|| RaceDetector::new(id, &shared.suspects, shared.lanes, shared.ids.clone()));
        Self { id, shared: shared.clone(), buffers: vec![data], detector }
    }

    pub fn data(&self) -> &Runs<Value> {
        &self.buffers[Buffer::DATA.0]
    }

    pub fn races(&self) -> impl Iterator<Item = Problem> + '_ {
        self.detector.iter().flat_map(|detector| detector.problems.iter().cloned())
    }

    fn buffer(&mut self, Buffer(index): Buffer) -> &mut Runs<Value> {
        if self.buffers.len() <= index {
            self.buffers.resize_with(index + 1, || Runs::new(Value::Unwritten));
        }
        &mut self.buffers[index]
    }

    fn corrupt(&self, defect: Defect, step: &Step) -> Value {
        Value::Corrupt(Rc::new(Corruption { defect, participant: self.id, tick: step.tick }))
    }

    /// Merges a value that came from chunk `source` into as many of `chunks` as take it alike.
    fn merge(
        &mut self,
        step: &Step,
        (buffer, merge): (Buffer, Merge),
        chunks: Range<usize>,
        (source, incoming): (usize, &Value),
    ) -> usize {
        let (start, shared) = (chunks.start, self.shared.clone());
        if merge == Merge::Overwrite && source == start {
            self.buffer(buffer).set(chunks.clone(), incoming.clone());
            return chunks.len();
        }
        let (mut incoming, source_end) = shared.resolve(incoming, source..source + chunks.len());
        if let Value::Sum(sum) = &mut incoming {
            sum.shift += source as i32 - start as i32;
        }
        let mut end = start + source_end - source;
        let merged = if merge == Merge::Overwrite {
            incoming
        } else {
            let (own, own_end) = self.buffer(buffer).at(start, end);
            let own = shared.resolve(own, start..own_end);
            end = own.1;
            match if merge == Merge::Append { (own.0, incoming) } else { (incoming, own.0) } {
                (Value::Sum(left), Value::Sum(right)) => left
                    .then(&right, shared.goal.ranks, shared.op)
                    .map(|sum| Sum { is_ordered: sum.is_ordered && !step.in_arrival_order, ..sum })
                    .map_or_else(|defect| self.corrupt(defect, step), Value::Sum),
                (Value::Corrupt(one), Value::Corrupt(other)) => {
                    Value::Corrupt(if other.tick < one.tick { other } else { one })
                }
                (corrupt @ Value::Corrupt(_), _) | (_, corrupt @ Value::Corrupt(_)) => corrupt,
                _ => self.corrupt(Defect::Garbage, step),
            }
        };
        self.buffer(buffer).set(start..end, shared.abbreviate(merged, &(start..end)));
        end - start
    }
}

impl Memory for Symbols {
    type Payload = SymbolicPayload;
    const HAS_TRAFFIC: bool = false;

    fn begin(&mut self, step: &Step) {
        if let Some(detector) = &mut self.detector {
            detector.begin(step);
        }
    }

    fn read(&mut self, step: &Step, span: &Span) -> SymbolicPayload {
        let clock = self.detector.as_mut().map(|detector| detector.read(step, span));
        let mut runs = SmallVec::new();
        for (buffer, chunks) in self.shared.filled_pieces(span) {
            runs.extend(
                self.buffer(buffer).iter(chunks).map(|(chunks, value)| (chunks, value.clone())),
            );
        }
        SymbolicPayload { runs, clock }
    }

    fn write(
        &mut self,
        step: &Step,
        span: &Span,
        merge: Merge,
        SymbolicPayload { mut runs, clock }: SymbolicPayload,
    ) {
        if let Some((detector, clock)) = self.detector.as_mut().zip(clock) {
            detector.write(step, span, &clock);
        }
        let targets = self.shared.filled_pieces(span);
        let count = targets.iter().map(|(_, chunks)| chunks.len()).sum();
        if runs.iter().map(|(chunks, _)| chunks.len()).sum::<usize>() != count {
            runs = smallvec::smallvec![(0..count, self.corrupt(Defect::Garbage, step))];
        }
        let mut runs = runs.iter_mut().peekable();
        for (buffer, mut target) in targets {
            while !target.is_empty()
                && let Some((source, value)) = runs.peek_mut()
            {
                let chunks = target.start..target.start + target.len().min(source.len());
                let merged = self.merge(step, (buffer, merge), chunks, (source.start, value));
                (target.start, source.start) = (target.start + merged, source.start + merged);
                if source.start == source.end {
                    runs.next();
                }
            }
        }
    }
}
