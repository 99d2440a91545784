//! What one GPU does in a step, in order and without times.

use super::buckets::Buckets;
use super::model::{Model, Tensor};
use super::{Cargo, Group, Job, Parallel, Part, Pass};
use crate::schedule::Collective::{self, Allgather, Allreduce, ReduceScatter};
use std::collections::BTreeMap;

/// A collective that a GPU asks for.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub collective: Collective,
    pub bytes: u64,
    pub group: Group,
    pub carries: Cargo,
    pub part: (Part, usize),
    /// The request whose result it sends on.
    pub after: Option<usize>,
}

/// Requests are named by their position.
#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Compute(Pass, f64),
    Issue(usize),
    Await(usize),
}

pub struct Program {
    pub instructions: Vec<Instruction>,
    pub requests: Vec<Request>,
    /// The time of forward. Backward takes twice as long.
    pub forward: f64,
}

impl Program {
    pub fn of(model: &Model, job: &Job) -> Self {
        let forward = model.flops() * job.tokens / job.flops;
        let program = Self { instructions: Vec::new(), requests: Vec::new(), forward };
        let mut writer = Writer { model, job, program };
        if job.parallel.shards_weights() {
            writer.sharded()
        } else {
            writer.bucketed()
        }
        writer.program
    }

    pub fn compute(&self) -> f64 {
        3.0 * self.forward
    }
}

struct Writer<'a> {
    model: &'a Model,
    job: &'a Job,
    program: Program,
}

impl Writer<'_> {
    fn bytes(&self, elements: u64) -> u64 {
        elements * self.job.dtype.bytes() as u64
    }

    /// The bytes of a GPU's share of a tensor under tensor parallelism.
    fn own_bytes(&self, tensor: &Tensor) -> u64 {
        self.bytes(tensor.elements.div_ceil(self.job.tensor as u64))
    }

    /// Issues a request, unless a GPU is alone in its group.
    fn issue(&mut self, request: Request) -> Option<usize> {
        let index =
            (self.job.members(request.group).size > 1).then_some(self.program.requests.len())?;
        self.program.requests.push(request);
        self.program.instructions.push(Instruction::Issue(index));
        if !self.job.overlap || request.group == Group::Tensor {
            self.wait(Some(index));
        }
        Some(index)
    }

    fn send(&mut self, collective: Collective, bytes: u64, part: (Part, usize)) -> Option<usize> {
        let carries = if collective == Allgather { Cargo::Weights } else { Cargo::Gradients };
        self.issue(Request { collective, bytes, group: Group::Data, carries, part, after: None })
    }

    fn wait(&mut self, request: Option<usize>) {
        self.program.instructions.extend(request.map(Instruction::Await));
    }

    fn wait_for_all(&mut self) {
        let requests = 0..self.program.requests.len();
        self.program.instructions.extend(requests.map(Instruction::Await));
    }

    /// A group of tensor parallelism has all its GPUs' tokens, and each GPU does its share of the work.
    fn compute(&mut self, pass: Pass, tensor: &Tensor) {
        let times = if pass == Pass::Forward { 1.0 } else { 2.0 };
        let seconds = times * tensor.flops * self.job.tokens / self.job.flops;
        self.program.instructions.push(Instruction::Compute(pass, seconds));
        let tokens = (self.job.tokens * self.job.tensor as f64).round();
        let elements = (tokens * self.model.width as f64).min(MOST_ACTIVATIONS) as u64;
        for _ in 0..tensor.allreduces[pass as usize] {
            self.issue(Request {
                collective: Allreduce,
                bytes: self.bytes(elements),
                group: Group::Tensor,
                carries: Cargo::Activations,
                part: tensor.layer,
                after: None,
            });
        }
    }

    fn bucketed(&mut self) {
        let (tensors, mut buckets) = (&self.model.tensors, Buckets::new(self.job.bucket));
        let is_ddp = self.job.parallel == Parallel::Ddp;
        let reduction = if is_ddp { Allreduce } else { ReduceScatter };
        tensors.iter().rev().for_each(|tensor| self.compute(Pass::Forward, tensor));
        for (at, tensor) in tensors.iter().enumerate() {
            self.compute(Pass::Backward, tensor);
            let closed = buckets.add(self.own_bytes(tensor), at + 1 == tensors.len());
            if let Some(bytes) = closed.filter(|_| self.job.overlap) {
                self.send(reduction, bytes, (Part::Bucket, buckets.closed.len()));
            }
        }
        let is_held = !self.job.overlap;
        let mut send_all = |collective, is_due: bool| {
            for (number, &bytes) in (1..).zip(&buckets.closed).filter(|_| is_due) {
                self.send(collective, bytes, (Part::Bucket, number));
            }
            self.wait_for_all();
        };
        send_all(reduction, is_held);
        // The optimiser needs all the gradients, so nothing hides these.
        send_all(Allgather, !is_ddp);
    }

    fn sharded(&mut self) {
        let tensors = &self.model.tensors;
        let mut layers = BTreeMap::<(Part, usize), Layer>::new();
        for (at, tensor) in tensors.iter().enumerate() {
            let layer =
                layers.entry(tensor.layer).or_insert(Layer { bytes: 0, first: at, last: at });
            (layer.bytes, layer.last) = (layer.bytes + self.own_bytes(tensor), at);
        }
        // Tied embeddings are used at both ends of a pass, and stay gathered in between.
        let forward = (0..tensors.len()).rev().map(|at| (Pass::Forward, at));
        let uses: Vec<_> =
            forward.chain((0..tensors.len()).map(|at| (Pass::Backward, at))).collect();
        let starts_layer = |&(pass, at): &(Pass, usize)| {
            let layer = layers[&tensors[at].layer];
            at == if pass == Pass::Forward { layer.last } else { layer.first }
        };
        let mut to_gather =
            uses.iter().copied().filter(starts_layer).map(|(_, at)| tensors[at].layer);
        let mut gather_next = |writer: &mut Self| {
            to_gather.next().and_then(|part| writer.send(Allgather, layers[&part].bytes, part))
        };
        let mut prefetched = if self.job.overlap { gather_next(self) } else { None };
        for &(pass, at) in &uses {
            let (tensor, layer) = (&tensors[at], layers[&tensors[at].layer]);
            if starts_layer(&(pass, at)) {
                self.wait(prefetched);
                prefetched = gather_next(self);
            }
            self.compute(pass, tensor);
            if pass == Pass::Backward && at == layer.last {
                let after = self.send(ReduceScatter, layer.bytes, tensor.layer);
                let elements = layer.bytes / self.bytes(1);
                self.issue(Request {
                    collective: Allreduce,
                    bytes: self.bytes(elements.div_ceil(self.job.shard as u64)),
                    group: Group::Replicas,
                    carries: Cargo::Gradients,
                    part: tensor.layer,
                    after,
                });
            }
        }
        self.wait_for_all();
    }
}

/// Far beyond any machine, and few enough that their bytes stay exact in JavaScript.
const MOST_ACTIVATIONS: f64 = (1u64 << 48) as f64;

/// What is gathered as one, and the positions of its first and last tensors.
#[derive(Clone, Copy)]
struct Layer {
    bytes: u64,
    first: usize,
    last: usize,
}
